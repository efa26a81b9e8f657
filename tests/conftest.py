"""One server for each test process, and one database for each test, cloned from a template."""

import gc
import itertools
import signal
from contextlib import closing, contextmanager

import pytest
from hypothesis import HealthCheck, settings
from psycopg.conninfo import make_conninfo
from psycopg.sql import SQL, Identifier

from spotter.app.install import migrate
from spotter.db.connection import connect
from testbed.forking import ForkingCli
from testbed.server import Server
from tests.support.platform import Platform
from tests.support.reader import Reader

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A shell starts a background job with SIGINT ignored, which the tests' children would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
gc.set_threshold(20_000)  # As the command does.

_numbers = itertools.count()


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        with connect(running.conninfo()) as admin:
            admin.execute("CREATE DATABASE migrated")
        with connect(running.conninfo("migrated")) as conn:
            migrate(conn)
        yield running


@pytest.fixture(scope="session")
def new_database(server):
    @contextmanager
    def clone(template="migrated"):
        name = f"test_{next(_numbers)}"
        with connect(server.conninfo()) as admin:
            admin.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY file_copy")
            try:
                yield server.conninfo(name)
            finally:
                admin.execute(f"DROP DATABASE {name} WITH (FORCE)")

    return clone


@pytest.fixture
def dsn(new_database):
    with new_database() as address:
        yield address


@pytest.fixture
def empty_dsn(new_database):
    with new_database("template0") as address:
        yield address


@pytest.fixture
def conn(dsn):
    """An autocommit connection to a migrated database."""
    with connect(dsn) as connection:
        yield connection


@pytest.fixture
def cli(dsn):
    command = ForkingCli(dsn)
    yield command
    command.kill_children()


@pytest.fixture
def reader(dsn, tmp_path, monkeypatch):
    """Follows pages of the manual, in an empty folder."""
    with closing(Reader(dsn, tmp_path, monkeypatch)) as following:
        yield following


@pytest.fixture
def platform(conn, dsn):
    """The studio `s1`, with its coaches and no trainees."""
    host = Platform(conn, dsn)
    host.studio()
    return host


@pytest.fixture
def new_role(conn, dsn):
    """Makes roles, which belong to the whole server and so must be dropped again."""
    made = []

    def create(name):
        made.append(Identifier(name))
        conn.execute(SQL("CREATE ROLE {} LOGIN").format(made[-1]))
        return make_conninfo(dsn, user=name)

    yield create
    for role in made:
        conn.execute(SQL("RESET ROLE; DROP OWNED BY {0} CASCADE; DROP ROLE {0}").format(role))
