import shutil
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest

from testbed.processes import Cli, eventually, wait_for_blocked
from tests.support.serving import SECRET, TOKENS

WITH_SECRET = {"SPOTTER_API_SECRET": SECRET}


def start(cli, *arguments, **env):
    child = cli.start("serve", "--port", 0, *arguments, env=WITH_SECRET | env)
    return child, child.stdout.readline().split()[-1]


@pytest.mark.parametrize("command", ["serve", "token"])
def test_a_short_secret_is_refused(command):
    error = Cli(None)(command, env={"SPOTTER_API_SECRET": "hunter2" * 4}, code=1).stderr
    assert "at least 32" in error and "hunter2" not in error


def test_the_token_command():
    printed = Cli(None)("token", "--studio", "s1", "--actor", "dana", env=WITH_SECRET).stdout
    caller = TOKENS.read(printed.strip())
    assert (caller.studio_id, caller.actor) == ("s1", "dana")


def test_on_the_embedded_database_it_stops_that_too(tmp_path):
    cli = Cli(None)
    try:
        child, url = start(cli, SPOTTER_DATA_DIR=str(tmp_path))
        assert httpx.get(f"{url}/health", trust_env=False).status_code == 204
        assert (tmp_path / "server/data/postmaster.pid").exists()
        child.send_signal(signal.SIGINT)
        assert "Traceback" not in child.communicate(timeout=30)[1] and child.returncode == 0
        assert not (tmp_path / "server/data/postmaster.pid").exists()
    finally:
        cli.kill_children()
        shutil.rmtree((tmp_path / "server").resolve(), ignore_errors=True)


def test_a_shutdown_finishes_what_it_can_and_abandons_the_rest(cli, gyms, dsn):
    child, url = start(cli, "--grace-seconds", 1)
    quick, stuck, *_ = gyms.items()

    def close(item):
        address = f"{url}/v1/studios/s1/items/{item['id']}/close"
        headers = {"Authorization": f"Bearer {TOKENS.issue()}"}
        return httpx.post(address, headers=headers, trust_env=False, timeout=15).status_code

    def refuses_connections():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", httpx.URL(url).port))

    with psycopg.connect(dsn) as one, psycopg.connect(dsn) as two, ThreadPoolExecutor() as pool:
        for host, item in ((one, quick), (two, stuck)):
            gyms.spotter.reassign_item(host, "s1", item["id"], "other")
        statuses = pool.map(close, (quick, stuck))
        wait_for_blocked(gyms.conn, 2)
        child.send_signal(signal.SIGTERM)
        eventually(refuses_connections)
        one.rollback()
        assert list(statuses) == [200, 503]
        assert "Traceback" not in child.communicate(timeout=30)[1] and child.returncode == 0
        assert not gyms.rows("SELECT FROM pg_locks WHERE NOT granted")
    assert [item["status"] for item in gyms.items()[:2]] == ["DONE", "OPEN"]


def test_it_says_why_it_cannot_start(cli, empty_dsn):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        error = cli("serve", "--port", taken.getsockname()[1], env=WITH_SECRET, code=1).stderr
    assert "Address already in use" in error
    assert "spotter migrate" in cli("serve", "--dsn", empty_dsn, env=WITH_SECRET, code=1).stderr
