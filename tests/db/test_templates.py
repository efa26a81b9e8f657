import psycopg
import pytest
from psycopg.rows import dict_row

from spotter.db.templates import Templates
from spotter.errors import SpotterError


def statement(text, **structure):
    return Templates({"probe.sql": text}).statement("probe", **structure)


def test_values_are_bound_and_percent_signs_need_no_escape(dsn):
    probe = statement("SELECT {{ bind.a }}::text LIKE '%x%' AS hit, {{ bind.a }} AS a, 7 % 4 AS b")
    with psycopg.connect(dsn, row_factory=dict_row, cursor_factory=psycopg.ClientCursor) as conn:
        assert probe.row(conn, a="'; x %(a)s {{7*7}}") == (True, "'; x %(a)s {{7*7}}", 3)
        assert conn.execute(probe.with_literals(conn, a="it's")).fetchone()["a"] == "it's"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SELECT\n{{ value }}", "line 2: a template may print SQL, never a value"),
        ("SELECT\n{{ 'x' }}", "line 2: a template may print SQL, never a value"),
        ("SELECT\n\n{{ typo }}", "line 3: 'typo' is undefined"),
        ("SELECT\n{% if %}", "line 2: Expected an expression"),
        ("{% include 'gone.sql' %}", "line 1: no file gone.sql"),
    ],
)
def test_template_mistakes_name_the_file_and_line(text, cause):
    with pytest.raises(SpotterError, match=f"probe.sql, {cause}"):
        statement(text, value="x")
