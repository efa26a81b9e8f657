"""Single moments of the chaos run, made to happen every time."""

import json
import pickle
import subprocess
import sys

import psycopg

from spotter import Spotter
from spotter.runtime.worker.options import Options
from testbed.chaos.platform import APP
from testbed.processes import wait_for_blocked

TERMINATE_BLOCKED = """
    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


def test_an_isolated_process_that_loses_the_database_as_it_starts_logs_one_line(conn, dsn):
    Spotter.install_app(conn, APP)
    command = [sys.executable, "-m", "spotter.runtime.worker.suspect_process"]
    with (
        psycopg.connect(dsn) as blocker,
        subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as child,
    ):
        blocker.execute("LOCK spotter_private.task_kinds")
        child.stdin.write(pickle.dumps(Options(dsn, apps=[APP], isolated=True, drain=True)))
        child.stdin.flush()
        wait_for_blocked(conn)
        conn.execute(TERMINATE_BLOCKED)
        [line] = child.stderr.read().splitlines()
    assert json.loads(line)["message"] == "the isolated process could not work"


def test_a_queued_event_function_outlasts_a_crash_loop(platform, conn, cli):
    platform.add("clients", "c1")
    platform.add("form_templates", "f1")
    platform.add("form_responses", "r1")
    conn.execute("SELECT spotter.form_filled('s1', 'r1')")
    for _ in range(6):
        with psycopg.connect(platform.dsn) as blocker:
            blocker.execute("LOCK spotter_private.items IN SHARE MODE")
            worker = cli.start("worker")
            wait_for_blocked(conn)
            worker.kill()
            worker.wait()
            conn.execute(TERMINATE_BLOCKED)
        conn.execute("UPDATE spotter_private.leases SET expires_at = now()")
    cli("worker", "--drain")
    assert platform.task_statuses("form_filled") == ["succeeded"]
    assert platform.open_keys() == ["FORM_FILLED:r1"]
