import json

import psycopg
import pytest

from spotter import Spotter, SpotterError
from spotter.app.install import migrate
from spotter.db import schema
from spotter.db.templates import SQL_ROOT
from tests.support.platform import SHIPPED, ago, write_overrides

CLIENTS = (SQL_ROOT / "sources/clients.sql").read_text()
ONLY_A = CLIENTS + "WHERE id LIKE 'a%'; -- The rest are staff."


def is_in_force(spotter, conn):
    return schema.installed(conn).override_hash == (spotter.folder and spotter.folder.hash)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"sources__clients": "SELECT\n{% if %}"}, "sources/clients.sql, line 2"),
        ({"sources__clients": "SELECT * FROM nowhere"}, 'sources/clients.sql: relation "nowhere"'),
        (
            {"sources__clients": CLIENTS.replace("coach_id,", "7 AS coach_id,")},
            "coach_id is int4; expected text",
        ),
        (
            {"sources__clients": CLIENTS.replace("created_at,", "created_at::timestamp,")},
            "expected timestamptz",
        ),
        (
            {"sources__clients": CLIENTS.replace("birth_date,", "")},
            "birth_date is missing; expected date",
        ),
        ({"sources__clients": "-- none"}, "is required"),
        ({"sources__clients": "SELECT 1; SELECT 2"}, "one SELECT"),
        ({"sources__client": CLIENTS}, "is it clients.sql?"),
        ({"sources__weigh-ins": "SELECT 1"}, "a source's name is"),
        ({"sources__visits": "SELECT 1 AS client_id"}, "client_id is int4; expected text"),
        ({"sources__visits": "SELECT localtimestamp AS at"}, "expected timestamptz"),
        (
            {"catalogue": "[INACTIVE]\nentity_source = 'visits'"},
            "INACTIVE.entity_source: no source",
        ),
        ({"sources__Clients": CLIENTS}, "lower case"),
        ({"clients": CLIENTS}, "belongs in sources/"),
        (
            {"matchers__inactive": "SELECT c.* FROM candidates AS c"},
            "matchers/inactive.sql: it returns no column",
        ),
        (
            {"matchers__inactive": "\nSELECT {{ source('visits') }}"},
            "line 2: no source is named 'visits'",
        ),
        ({"matchers__inactive": "SELECT {{ source('meal_log') }}"}, "is it meal_logs"),
        ({"matchers__inactiv": "SELECT 1"}, "matches no type"),
        ({"catalogue": "[INACTIVE]\npriority = 9"}, "INACTIVE.priority"),
        (
            {"catalogue": "[MINE]\nthreshold = 1\ntitle = {en = 'a', he = 'b'}"},
            "matchers/mine.sql does not exist",
        ),
    ],
)
def test_a_broken_override_is_named_and_not_put_in_force(conn, tmp_path, files, cause):
    write_overrides(tmp_path, **files)
    with pytest.raises(SpotterError) as refusal:
        migrate(conn, tmp_path)
    assert cause in str(refusal.value)
    assert is_in_force(SHIPPED, conn)


def test_a_bom_and_crlf_make_no_difference(platform, tmp_path):
    platform.override(tmp_path, sources__clients=ONLY_A)
    file = tmp_path / "sources/clients.sql"
    file.write_text(ONLY_A, "utf-8-sig", newline="\r\n")
    assert is_in_force(Spotter(tmp_path), platform.conn)
    file.write_text(ONLY_A, "utf-16")
    with pytest.raises(SpotterError, match="save it as UTF-8"):
        Spotter(tmp_path)


def test_an_absent_source_switches_off_only_the_triggers_that_read_it(platform, tmp_path):
    platform.add("clients", "c1", last_seen_at=ago(9))
    platform.add("programs")
    platform.add("client_coaches", coach_id="other")
    platform.override(
        tmp_path,
        sources__workout_logs="-- We keep none.",
        sources__client_coaches="",
        sources__subscriptions="/* */",
    )
    platform.sweep()
    assert [(item["auto_key"], item["owner_ids"]) for item in platform.items()] == [
        ("INACTIVE:c1", ["coach"])
    ]


def test_unqualified_tables_work_whatever_the_callers_search_path(platform, tmp_path, dsn):
    platform.add("clients", "c1", last_seen_at=ago(9))
    platform.conn.execute("CREATE TABLE public.people AS TABLE spotter_source.clients")
    platform.override(tmp_path, sources__clients="SELECT * FROM people")
    spotter = platform.spotter
    with psycopg.connect(dsn, options="-c search_path=elsewhere") as host:
        spotter.save_automations(host, {"studioId": "s1", "type": "INACTIVE"})
        assert spotter.why(host, "s1", "c1", type="INACTIVE")[0]["matches"]
        assert spotter.client_changed(host, "s1", "c1").raised == 1
        assert spotter.add_item(host, "s1", "c1", "Hello")["owner_ids"] == ["coach"]
        assert host.execute("SHOW search_path").fetchone() == ("elsewhere",)


def test_every_way_in_reads_the_table_that_migrate_read(platform, tmp_path, cli):
    platform.add("clients", "c1", last_seen_at=ago(9))
    platform.add("form_templates", "f1")
    platform.add("form_responses", "r1")
    platform.conn.execute("""
        CREATE SCHEMA gym;
        CREATE TABLE gym.people AS TABLE spotter_source.clients;
        CREATE TABLE public.people AS TABLE spotter_source.clients WITH NO DATA;
        SET search_path = gym""")
    platform.override(tmp_path, sources__clients="SELECT * FROM people")
    platform.conn.execute("RESET search_path; ALTER TABLE public.people DROP status")
    platform.configure("INACTIVE", notify=True, notifyBody="Hi")

    assert platform.spotter.client_changed(platform.conn, "s1", "c1").raised == 1
    assert platform.sweep().total.closed == 0
    platform.conn.execute("SELECT spotter.form_filled('s1', 'r1')")
    assert len(platform.drain()) == 1
    assert platform.open_keys() == ["FORM_FILLED:r1", "INACTIVE:c1"]
    findings = json.loads(cli.start("doctor", "--json", "--sql-dir", tmp_path).communicate()[0])
    assert [f["level"] for f in findings["findings"] if f["check"] == "sources"] == ["ok"]
