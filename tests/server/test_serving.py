import signal

import httpx
import pytest

from testbed.processes import Cli
from tests.support.serving import SECRET, TOKENS

WITH_SECRET = {"SPOTTER_API_SECRET": SECRET}


def start(cli, *arguments, **env):
    child = cli.start("serve", "--port", 0, *arguments, env=WITH_SECRET | env)
    return child, child.stdout.readline().split()[-1]


def test_it_starts_with_one_command_and_stops_cleanly(cli):
    child, url = start(cli)
    assert httpx.get(f"{url}/health", trust_env=False).status_code == 204
    child.send_signal(signal.SIGTERM)
    assert child.communicate(timeout=30) == ("", "")
    assert child.returncode == 0


@pytest.mark.parametrize("command", ["serve", "token"])
def test_a_short_secret_is_refused(command):
    error = Cli(None)(command, env={"SPOTTER_API_SECRET": "hunter2" * 4}, code=1).stderr
    assert "at least 32" in error and "hunter2" not in error


def test_the_token_command():
    printed = Cli(None)("token", "--studio", "s1", "--actor", "dana", env=WITH_SECRET).stdout
    caller = TOKENS.read(printed.strip())
    assert (caller.studio_id, caller.actor) == ("s1", "dana")
