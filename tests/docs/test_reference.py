"""The reference says what the code does."""

import dataclasses
import re

import spotter
from spotter import AsyncSpotter, Spotter
from spotter.coaching.messages.policy import MessagePolicy
from spotter.coaching.sweep.options import SweepOptions
from tests.docs import reference
from tests.support.docs import ROOT, read

COLUMNS = """SELECT table_name::text, array_agg(column_name::text) FROM information_schema.columns
    WHERE table_schema = 'spotter' GROUP BY 1"""


def names(text):
    return set(re.findall(r"`(\w+)`", text))


def first_cells(text):
    return " ".join(re.findall(r"^\| (.*?) \|", text, re.MULTILINE))


def calls(page):
    return set(re.findall(r"`(\w+\(.*?\))`", first_cells(read(page))))


def section(page, heading):
    return read(page).split(f"# {heading}\n")[1].split("\n#")[0]


def test_the_commands():
    assert reference.COMMANDS_PAGE.read_text("utf-8") == reference.commands_page(), (
        "run .venv/bin/python -m tests.docs.reference"
    )


def test_the_python_api():
    page = "reference/python.md"
    methods = reference.python_signatures(Spotter())
    assert calls(page) == {*methods.values()}
    listed = names(section(page, "`AsyncSpotter`").split("\n\n")[1])
    assert listed == reference.python_signatures(AsyncSpotter()).keys()
    assert [name for name in spotter.__all__ if f"`{name}" not in read(page)] == []
    options = names(re.search(r"`sweep\(.*?\| (.*)", read(page))[1])
    assert set() < options <= {field.name for field in dataclasses.fields(SweepOptions)}


def test_the_sql_interface(conn):
    page = "reference/sql.md"
    assert calls(page) == {*reference.sql_signatures(conn).values()}
    for view, columns in conn.execute(COLUMNS):
        row = re.search(rf"^\| `spotter.{view}` \|(.*)", read(page), re.MULTILINE)
        listed = row[1] if row else first_cells(section(page, f"`spotter.{view}`"))
        assert names(listed) == {*columns}, view


def test_the_settings():
    page = "reference/settings.md"
    models = Spotter().settings_schema()["$defs"]
    fields = section(page, "Fields")
    assert names(first_cells(fields)) == models["Automation"]["properties"].keys()
    in_a_block = names(" ".join(re.findall(r"^\| (.*?) \| yes \|", fields, re.MULTILINE)))
    assert in_a_block | {"ordinal"} == models["Block"]["properties"].keys()
    nodes = [model["properties"] for name, model in models.items() if name.endswith("Node")]
    assert set() < {name for node in nodes for name in node} <= names(section(page, "Flows"))
    policy = MessagePolicy.model_json_schema()["properties"]
    assert names(first_cells(section(page, "The message policy"))) == policy.keys()


def test_the_environment_variables():
    code = "".join(file.read_text("utf-8") for file in (ROOT / "engine").rglob("*.py"))
    variable = r"SPOTTER_[A-Z_]*[A-Z]"
    numbers = re.findall(r'setting\("(?!SPOTTER)([A-Z_]+)"', code)
    used = {*re.findall(variable, code), *(f"SPOTTER_{name}" for name in numbers)}
    used -= {"SPOTTER_PUSH", "SPOTTER_ITEMS"}  # What the names of a webhook's two begin with.
    listed = set(re.findall(variable, read("reference/environment.md")))
    assert listed <= used <= listed | set(re.findall(variable, reference.commands_page()))
