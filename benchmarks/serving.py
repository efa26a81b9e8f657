"""What the benchmarks of `spotter serve` share."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks import year
from benchmarks.platform import NOW, build, server, settle
from spotter import Spotter
from spotter.db.connection import BULK_SECONDS, Connection, connect, deadline
from spotter.server.tokens import Tokens


@contextmanager
def platform_with_a_past(**size: int) -> Iterator[tuple[Connection, str]]:
    with server() as dsn, connect(dsn) as conn, deadline(conn, BULK_SECONDS):
        build(conn, **size)
        year.add_closed_items(conn, NOW)
        year.add_what_they_left(conn)
        Spotter().sweep(dsn, now=NOW)
        year.repeat_sweep(conn)
        settle(conn)
        yield conn, dsn


@contextmanager
def served(dsn: str) -> Iterator[tuple[str, Tokens]]:
    """One process with the default settings. Yields its URL, and what makes its tokens."""
    secret = secrets.token_hex(32)
    command = [sys.executable, "-m", "spotter", "serve", "--port=0"]
    env = os.environ | {"SPOTTER_DSN": dsn, "SPOTTER_API_SECRET": secret}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child.stdout.readline().split()[-1], Tokens(secret)
        finally:
            child.terminate()
