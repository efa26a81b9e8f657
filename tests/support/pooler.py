"""PgBouncer in transaction mode, on a private socket, in front of one test database."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from spotter.db.postgres import Postgres
from testbed.processes import eventually

CONFIG = """\
[databases]
{dbname} = host={host} port={port} user={user}
[pgbouncer]
unix_socket_dir = {folder}
listen_port = {port}
auth_type = any
pool_mode = transaction
default_pool_size = {pool_size}
server_round_robin = 1
"""


@contextmanager
def pgbouncer(dsn, pool_size=4):
    """Yields the DSN through the pooler. Skips the test where PgBouncer is not installed."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        pytest.skip("pgbouncer is not installed")
    postgres = Postgres.find()
    folder = postgres.private_folder(Path("/tmp"))
    config = folder / "pgbouncer.ini"
    config.write_text(CONFIG.format(folder=folder, pool_size=pool_size, **conninfo_to_dict(dsn)))
    pooler = subprocess.Popen([program, "--quiet", config], **postgres.process_options)
    try:
        eventually(lambda: any(folder.glob(".s.PGSQL.*[0-9]")))
        yield make_conninfo(dsn, host=str(folder))
    finally:
        pooler.kill()
        pooler.wait()
        shutil.rmtree(folder)
