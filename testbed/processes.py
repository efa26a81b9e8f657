"""Running the real command, and waiting for states instead of sleeping."""

import json
import os
import subprocess
import sys
import time


class Cli:
    """`spotter` as a child process, pointed at one database."""

    def __init__(self, dsn):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("SPOTTER_")
            or name in ("SPOTTER_PG_BIN", "SPOTTER_TEMPLATE_CACHE")
        }
        self.env = inherited | ({"SPOTTER_DSN": dsn} if dsn else {})
        self.children = []

    def start(self, *arguments, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        command = [sys.executable, "-m", "spotter", *map(str, arguments)]
        child = subprocess.Popen(command, env=self.env | (env or {}), text=True, **options)
        self.children.append(child)
        return child

    def __call__(self, *arguments, code=0, input=None, **options):
        """Run to the end, expecting this exit code and no traceback."""
        done = self._run(arguments, input, **options)
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def _run(self, arguments, input, **options):
        child = self.start(*arguments, stdin=subprocess.PIPE, **options)
        stdout, stderr = child.communicate(input, timeout=120)
        return subprocess.CompletedProcess(child.args, child.returncode, stdout, stderr)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def kill_children(self):
        for child in self.children:
            child.kill()
            child.wait()


def eventually(probe, timeout=30):
    """Return the first truthy result of `probe`."""
    deadline = time.monotonic() + timeout
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"still false after {timeout} s: {probe}")
        time.sleep(0.02)
    return result


def wait_for_blocked(conn, count=1):
    """Wait until this many sessions of the database are queued on a lock."""
    query = """
        SELECT count(*) FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock'
    """
    eventually(lambda: conn.execute(query).fetchone()[0] >= count)
