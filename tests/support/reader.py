"""Follows a page of the manual from top to bottom, as its reader would.

A block after a line such as "`a.json`:" is that file. Any other `sh`, `sql` or `python` block is
run. A `text` block right after one holds lines that it must print, where `...` is anything.
"""

import contextlib
import io
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest
from click.testing import CliRunner

from spotter.cli.main import cli
from spotter.db.postgres import Postgres
from testbed.processes import Cli, eventually
from tests.support.docs import ROOT, read

_BLOCK = re.compile(
    r"^(?:`([\w./-]+)`:\n\n)?```(\w+)\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.MULTILINE | re.DOTALL
)
# Most commands run in this process, which is far quicker. A worker takes its process over.
_IN_PROCESS = re.compile(r"spotter (?!worker)[^|$&]*")


class Reader:
    def __init__(self, dsn, folder, monkeypatch):
        self.names = {}
        """What the Python examples share."""
        self._patch, self._services = monkeypatch, Cli(None)
        self._port = None
        (folder / "examples").symlink_to(ROOT / "examples")
        monkeypatch.chdir(folder)
        for name in os.environ.keys() - self._services.env.keys() - {"SPOTTER_TEMPLATE_CACHE"}:
            monkeypatch.delenv(name)
        path = [Path(sys.executable).parent, Postgres.find().bin, os.environ["PATH"]]
        self.export(PATH=os.pathsep.join(map(str, path)), no_proxy="127.0.0.1")
        self.export(SPOTTER_DSN=dsn, OWNER_DSN=dsn)

    def export(self, **variables):
        for name, value in variables.items():
            self._patch.setenv(name, value)

    def follow(self, page, languages=("sh", "sql", "python")):
        """Returns all that was printed."""
        text, printed = read(page), []
        for program in ("curl", "openssl"):
            if f"{program} " in text and not shutil.which(program):
                pytest.skip(f"{program} is not installed")
        if listens := re.search(r"port (\d+) &", text):
            with socket.create_server(("127.0.0.1", 0)) as free:
                self._port = free.getsockname()[1]
            text = text.replace(listens[1], str(self._port))
        run = {"sh": self.shell, "sql": self._sql, "python": self._python}
        for file, language, body, expected in _BLOCK.findall(text):
            if file:
                Path(file).parent.mkdir(parents=True, exist_ok=True)
                Path(file).write_text(body, "utf-8")
            elif language in languages:
                printed.append(run[language](body))
                for line in expected.splitlines():
                    parts = (map(re.escape, part.split()) for part in line.split("..."))
                    pattern = ".*".join(" +".join(words) for words in parts)
                    assert re.search(pattern, printed[-1]), f"{line}\nis not in\n{printed[-1]}"
        assert printed, f"{page} has nothing to run"
        return "".join(printed)

    def close(self):
        self._services.kill_children()
        if conn := self.names.get("conn"):
            conn.close()

    def _sql(self, text):
        with psycopg.connect(os.environ["SPOTTER_DSN"]) as conn:
            cursor = conn.execute(text)
            assert not text.startswith("SELECT") or cursor.fetchall(), f"no rows from {text}"
        return ""

    def _python(self, text):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(text, self.names)
        return printed.getvalue()

    def shell(self, text):
        return "".join(map(self._command, text.splitlines()))

    def _command(self, line):
        if exported := re.match(r"export (\w+)=", line):
            self.export(**{exported[1]: _bash(f'{line}; printf %s "${exported[1]}"')})
            return ""
        if line.endswith("&"):
            service = self._services.start(*shlex.split(line)[1:-1], env=dict(os.environ))
            eventually(lambda: service.poll() is not None or self._listening())
            assert service.poll() is None, service.communicate()
            return ""
        if not _IN_PROCESS.fullmatch(line):
            return _bash(line)
        result = CliRunner().invoke(
            cli, shlex.split(line, comments=True)[1:], catch_exceptions=False
        )
        assert result.exit_code == 0, f"{line}\n{result.output}"
        return result.output

    def _listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0


def _bash(line):
    done = subprocess.run(["bash", "-euo", "pipefail", "-c", line], capture_output=True, text=True)
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout
