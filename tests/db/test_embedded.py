import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from spotter.db.postgres import Postgres
from testbed.processes import Cli, eventually

HOLD = """
import pathlib, sys
from spotter.db.embedded import EmbeddedServer
with EmbeddedServer(pathlib.Path(sys.argv[1])).running():
    print("up", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def folder(tmp_path):
    yield tmp_path
    shutil.rmtree((tmp_path / "server").resolve())


def test_the_server_runs_only_while_a_command_uses_it(folder):
    cli = Cli(None)
    cli.env |= {"SPOTTER_DATA_DIR": str(folder), "LC_ALL": "C"}
    running = (folder / "server/data/postmaster.pid").exists

    assert "embedded PostgreSQL" in cli("migrate").stderr
    assert not running()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD, folder], **pipes) as other:
        assert other.stdout.readline() == b"up\n"
        assert cli.json("migrate") == {"applied": []}
        assert running()
        other.kill()
    eventually(lambda: not running())


def test_a_program_named_test_on_the_path_is_not_run(monkeypatch):
    postgres = Postgres.find()
    folder = postgres.private_folder(Path("/tmp"))
    (folder / "test").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(folder))
    reachable = postgres.can_reach(postgres.bin)
    monkeypatch.undo()
    shutil.rmtree(folder)
    assert reachable
