import pytest

from tests.support.dumps import SCHEMA_FILE, tables_and_views


def test_the_schema_dump_is_true(conn, dsn):
    if conn.info.server_version >= 160000:
        pytest.skip("each version of PostgreSQL words its dumps differently")
    assert SCHEMA_FILE.read_text("utf-8") == tables_and_views(dsn), "run bin/dump-schema"
