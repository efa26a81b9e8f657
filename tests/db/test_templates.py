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
        ("{{ bind.a.__class__.__mro__ }}", "line 1: access to attribute '__class__'"),
        ("{% include 'gone.sql' %}", "line 1: no file gone.sql"),
    ],
)
def test_template_mistakes_name_the_file_and_line(text, cause):
    with pytest.raises(SpotterError, match=f"probe.sql, {cause}"):
        statement(text, value="x")


def test_named_queries_share_a_file_and_its_imports():
    templates = Templates(
        {
            "macros.sql": "{% macro one() %}1{% endmacro %}",
            "probe.sql": "-- About the file.\n{% from 'macros.sql' import one %}\n\n"
            "-- name: first\nSELECT {{ one() }}\n\n-- name: second\nSELECT {{ one() }} + 1\n",
        }
    )
    assert templates.statement("probe#first").text == "SELECT 1\n"
    assert templates.statement("probe#second").text == "SELECT 1 + 1\n"
    with pytest.raises(SpotterError, match=r"no file probe\.sql#third"):
        templates.statement("probe#third")


def test_a_macro_is_indented_to_its_caller_and_quoted_text_is_left_alone(conn):
    inner = "SELECT -- it's\n'a\nb', E'\\'\nc',\n$x$'\nd$x$ AS \"e\nf\""
    macro = "{% macro inner() %}" + inner + "{% endmacro %}"
    probe = statement(macro + "SELECT * FROM (\n    {{ inner() }}\n) AS t")
    assert "it's\n    'a" in probe.text
    assert ",\n    $x$" in probe.text
    assert conn.execute(probe.text).fetchone() == conn.execute(inner).fetchone()
    assert conn.execute(probe.text).description[2].name == "e\nf"
