"""pg_dump's output as plain SQL. To remake docs/schema.sql: bin/dump-schema"""

import re
import subprocess

from spotter.app.install import migrate
from spotter.db.connection import connect
from spotter.db.postgres import Postgres
from testbed.server import Server
from tests.support.docs import ROOT

SCHEMA_FILE = ROOT / "docs" / "schema.sql"
_HEADING = "-- The tables and views that `spotter migrate` leaves. Made by bin/dump-schema.\n"
# What differs between builds of pg_dump, or is for psql alone.
_NOISE = re.compile(r"^(--\n(-- .*\n)+--|-- Dumped .*|\\(un)?restrict .*)\n", re.MULTILINE)


def pg_dump(dsn, *options):
    command = [Postgres.find().bin / "pg_dump", "--no-owner", *options, dsn]
    text = subprocess.check_output(command, encoding="utf-8")
    return re.sub(r"\n{3,}", "\n\n", _NOISE.sub("", text)).strip() + "\n"


def tables_and_views(dsn):
    """Functions are left out, since sql/routines already shows each as it stands."""
    text = pg_dump(dsn, "--schema-only", "--table=spotter(|_private|_source).*")
    return _HEADING + re.sub(r"^(SET|SELECT pg_catalog).*\n+", "", text, flags=re.MULTILINE)


def all_rows(conn):
    """What each of Spotter's tables holds."""
    tables = conn.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'spotter_private'")
    query = "SELECT held::text FROM spotter_private.{} AS held ORDER BY 1"
    return {name: conn.execute(query.format(name)).fetchall() for (name,) in tables.fetchall()}


if __name__ == "__main__":
    with Server() as server, connect(server.conninfo()) as conn:
        if conn.info.server_version >= 160000:
            raise SystemExit("The dump is PostgreSQL 15's: name its bin folder in SPOTTER_PG_BIN.")
        migrate(conn)
        SCHEMA_FILE.write_text(tables_and_views(server.conninfo()), "utf-8")
