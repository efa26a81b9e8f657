"""What a host's deploy and test suite call."""

import json
import subprocess
import sys

import jsonschema_rs
import pytest
from psycopg.conninfo import make_conninfo

from spotter import InvalidInput, Spotter, SpotterError, dsn_of
from spotter.db.connection import connect
from spotter.db.privileges import change_levels
from testbed.frameworks import django_database
from tests.support.docs import ROOT, blocks
from tests.support.platform import write_overrides

spotter = Spotter()
CUSTOM = ROOT / "examples/custom-trigger"


def contents(conn):
    """The rows of each of Spotter's tables."""
    tables = conn.execute(
        "SELECT schemaname, tablename FROM pg_tables WHERE schemaname ~ 'spotter'"
    )
    return {
        name: conn.execute(f"SELECT count(*) FROM {schema}.{name}").fetchone()[0]
        for schema, name in tables.fetchall()
    }


def test_migrate_installs_the_schema_and_the_folder(empty_dsn):
    with django_database(empty_dsn) as connection:
        assert Spotter(CUSTOM).migrate(dsn_of(connection))[0] == "0001_installation"
        assert "MEAL_LOG_STOPPED" in [each["type"] for each in spotter.catalogue(connection)]
    with pytest.raises(InvalidInput, match="no override folder"):
        Spotter(CUSTOM).migrate(empty_dsn, shipped=True)


def test_emptying_leaves_what_a_new_database_has(gym, new_database, new_role):
    gym.configure("INACTIVE", notify=True, notifyBody="Hello")
    gym.configure("FORM_FILLED", flow={"nodes": [{"id": "rest", "type": "wait", "value": 1}]})
    gym.sweep()
    gym.act("close", "INACTIVE:c1")
    spotter.form_filled(gym.conn, "s1", "r1")
    spotter.mute_client(gym.conn, "s1", "c1")
    spotter.add_user(gym.conn, "dana", "dana@example.com")
    address = new_role("web")
    change_levels(gym.conn, "web", add=["python"])
    with connect(address) as web:
        spotter.empty_tables(web)
    assert gym.items() == [] and contents(gym.conn)["clients"] == 1
    spotter.empty_tables(gym.conn, sources=True)
    with new_database() as other, connect(other) as fresh:
        assert contents(gym.conn) == contents(fresh) | {"grants": 1}


def test_emptying_refuses_what_may_be_production(gym, server):
    gym.sweep()
    with pytest.raises(SpotterError, match="not 'other'"):
        spotter.empty_tables(gym.conn, database="other")
    gym.conn.execute("INSERT INTO spotter_private.scheduler_seen DEFAULT VALUES")
    with pytest.raises(SpotterError, match="in real use"):
        spotter.empty_tables(gym.conn, database=gym.conn.info.dbname)
    assert gym.items()

    gym.conn.execute("CREATE DATABASE latest_contest TEMPLATE migrated STRATEGY file_copy")
    with connect(make_conninfo(gym.dsn, dbname="latest_contest")) as conn:
        with pytest.raises(SpotterError, match="the word 'test'"):
            spotter.empty_tables(conn)
        spotter.empty_tables(conn, database="latest_contest")
    gym.conn.execute("DROP DATABASE latest_contest WITH (FORCE)")


def test_the_catalogue_agrees_with_what_a_save_accepts(gym):
    def accepts(type, **fields):
        try:
            return not gym.configure(type, **fields).warnings
        except InvalidInput:
            return False

    for entry in spotter.catalogue():
        type, allowed = entry["type"], entry["range"]
        assert accepts(type, **entry["defaults"])
        assert accepts(type, cooldownDays=3) == ("cooldownDays" in entry["fields"])
        if allowed:
            assert accepts(type, thresholdValue=allowed["maximum"])
            assert not accepts(type, thresholdValue=allowed["maximum"] + 1)
            assert accepts(type, thresholdValue=allowed["minimum"]) != allowed["above_minimum"]


def test_the_catalogue_is_whole_as_the_first_call_of_a_process():
    program = "import json, spotter; print(json.dumps(spotter.Spotter().catalogue()))"
    printed = subprocess.check_output([sys.executable, "-c", program])
    inactive = next(entry for entry in json.loads(printed) if entry["type"] == "INACTIVE")
    assert "thresholdValue" in {*inactive["fields"]} & {*inactive["block_fields"]}


def test_the_catalogue_says_which_types_lack_a_source(tmp_path):
    write_overrides(tmp_path, sources__meal_logs="-- We have none.")
    lacking = {
        entry["type"]: entry["absent_sources"]
        for entry in Spotter(tmp_path).catalogue()
        if not entry["available"]
    }
    assert lacking == {"CALORIE_UNDER": ["meal_logs"], "CALORIE_OVER": ["meal_logs"]}


def test_the_schema_accepts_the_manuals_settings_and_no_slip(cli):
    schema = json.loads(cli("automations", "schema").stdout)
    assert jsonschema_rs.meta.is_valid(schema)
    is_valid = jsonschema_rs.validator_for(schema).is_valid
    examples = [json.loads(example) for example in blocks("how-to/automations.md", "json")[:2]]
    assert is_valid(examples) and is_valid(examples[0])
    for slip in (
        {"type": "SLEEPY"},
        {"treshold": 3},
        {"thresholdValue": -1},
        {"flow": {"nodes": [{"id": "go", "type": "task", "assign": "anyone"}]}},
    ):
        assert not is_valid(examples[0] | slip)
