"""Remakes the folder `released` with the code of version 0.1.0. It needs PostgreSQL 15.

.venv/bin/python -m tests.upgrade.make_released
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from spotter.db.connection import connect
from testbed.server import Server
from tests.support.docs import ROOT
from tests.support.dumps import pg_dump
from tests.upgrade.sequels import RELEASED

COMMIT = "7a752d7"
_HERE = Path(__file__).parent


def main(code):
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", code], input=archive.stdout, check=True)
    shutil.rmtree(RELEASED, ignore_errors=True)
    shutil.copytree(code / "examples" / "checkins", RELEASED / "checkins")
    for folder in ("matchers", "sources", "facts"):
        shutil.copytree(code / "sql" / folder, RELEASED / "overrides" / folder)
    (RELEASED / "overrides" / "catalogue.toml").write_text("[FORM_FILLED_OVERDUE]\n")

    def run_released(script, *arguments):
        environment = os.environ | {"PYTHONPATH": f"{code}/engine:{code}"}
        command = [sys.executable, "-B", _HERE / script, *arguments]
        return subprocess.check_output(command, cwd=code, env=environment)

    with Server() as server, connect(server.conninfo()) as admin:
        assert admin.info.server_version < 160000, "a later server's dump may not load on 15"
        admin.execute("CREATE DATABASE used")
        run_released("history.py", server.conninfo("used"))
        dump = pg_dump(server.conninfo("used"), "--rows-per-insert=1000")
        (RELEASED / "database.sql").write_text(dump, "utf-8")
        for sequel in ("next_week", "from_nothing"):
            admin.execute(f"CREATE DATABASE {sequel} TEMPLATE used")
            outcome = json.loads(run_released("sequels.py", sequel, server.conninfo(sequel)))
            (RELEASED / f"{sequel}.json").write_text(json.dumps(outcome, indent=0) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
