import pytest

from spotter.db.connection import connect
from tests.upgrade.sequels import RELEASED


@pytest.fixture(scope="session")
def released_template(server):
    with connect(server.conninfo()) as admin:
        admin.execute("CREATE DATABASE released TEMPLATE template0")
    with connect(server.conninfo("released")) as conn:
        conn.execute((RELEASED / "database.sql").read_bytes())
    return "released"


@pytest.fixture
def dsn(new_database, released_template):
    """In this folder, `conn` and `cli` reach a database that version 0.1.0 made and used."""
    with new_database(released_template) as address:
        yield address
