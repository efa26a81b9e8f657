from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from spotter.db.connection import connect
from spotter.db.templates import SQL_ROOT
from spotter.tuning.doctor.checkup import examine, index_script
from testbed import hosts
from tests.support.docs import blocks
from tests.support.platform import NOW, ago, ahead, write_overrides

MEALS = "SELECT studio_id, id, client_id, calories, {} AS consumed_at FROM {}"
SHIPPED_MEALS = MEALS.format("consumed_at", "spotter_source.meal_logs")


def test_a_healthy_platform_has_no_finding(platform, dsn):
    platform.add("clients", "c1", last_seen_at=ago(10))
    platform.sweep()
    assert [found for found in examine(dsn, None, NOW) if found[1].level != "ok"] == []


def test_unknown_zones_are_named_and_are_no_fault(platform, cli):
    for id, zone in enumerate(("Europe/Kyiv", "Asia/Calcutta", "Mars/Phobos", "CET")):
        platform.add("clients", f"c{id}", timezone=zone)
    platform.studio("s2", timezone="UTC+3")
    findings = cli.json("doctor")["findings"]
    assert [found["message"] for found in findings if found["check"] == "zones"] == [
        "'UTC+3' is not a time zone that this server knows: 1 studio, such as 's2'",
        "'Mars/Phobos' is not a time zone that this server knows: 1 trainee, "
        "such as 'c2' in studio 's1'",
    ]


def test_an_unmigrated_database_is_a_fault_and_is_left_empty(empty_dsn, cli):
    assert "run `spotter migrate`" in cli("doctor", "--dsn", empty_dsn, code=1).stdout
    with connect(empty_dsn) as conn:
        assert conn.execute("SELECT FROM pg_namespace WHERE nspname ~ 'spotter'").rowcount == 0


def test_an_unreachable_database_is_a_fault(server, doctor):
    (found,) = doctor("connection", dsn=server.conninfo("nowhere"))
    assert found.level == "fault" and "nowhere" in found.message


def test_a_folder_that_is_not_in_force_is_checked(dsn, tmp_path):
    write_overrides(tmp_path, sources__meal_logs="-- none")
    findings = list(examine(dsn, tmp_path))
    assert {check for check, found in findings if found.level != "ok"} == {"in force", "sweeps"}
    assert all(found.level != "fault" for _, found in findings)
    assert "absent: meal_logs; switched off: CALORIE_UNDER, CALORIE_OVER" in str(findings)


@pytest.mark.parametrize(
    ("check", "text", "said"),
    [
        ("folder", "SELECT\n{{ nonsense }}", "sources/meal_logs.sql, line 2"),
        ("sources", MEALS.format("1", "meals"), "the table's name"),
        (
            "sources",
            SHIPPED_MEALS.replace("calories,", ""),
            "calories is missing; expected numeric",
        ),
        ("sources", SHIPPED_MEALS.replace(" AS", "::timestamp AS"), "AT TIME ZONE 'UTC'"),
        ("values", SHIPPED_MEALS.replace("calories", "id::int AS calories"), "invalid input"),
        ("values", SHIPPED_MEALS + ", generate_series(1, 2)", "more than once"),
    ],
)
def test_a_wrong_source_is_a_fault(platform, doctor, tmp_path, check, text, said):
    platform.add("meal_logs", consumed_at=NOW)
    write_overrides(tmp_path, sources__meal_logs=text)
    (found,) = doctor(check, tmp_path)
    assert found.level == "fault" and said in f"{found.message} {found.advice}"


def test_a_wrong_matcher_is_a_fault(doctor, tmp_path):
    write_overrides(tmp_path, matchers__inactive="SELECT c.*, c.nope FROM candidates AS c")
    (found,) = doctor("matchers", tmp_path)
    assert found.message.startswith("matchers/inactive.sql, line 1: column c.nope")


@pytest.mark.parametrize("anchor", ["c.now", "c.cutoff", "now()"])
def test_an_anchor_that_moves_with_the_clock_is_a_warning(doctor, tmp_path, anchor):
    shipped = (SQL_ROOT / "matchers/inactive.sql").read_text() + "-- Never c.now AS anchor.\n"
    moving = shipped.replace("greatest(visit.at, c.resumed_at) AS anchor", f"{anchor} AS anchor")
    write_overrides(tmp_path, matchers__inactive=moving)
    (found,) = doctor("matchers", tmp_path)
    assert found.level == "warning" and f"inactive.sql has {anchor} as its anchor" in found.message
    write_overrides(tmp_path, matchers__inactive=shipped)
    assert doctor("matchers", tmp_path) == []


def test_words_that_no_matcher_looks_for_are_named(platform, doctor):
    platform.add("clients", "c1", status="enrolled")
    platform.add("technique_videos", status="pending")
    platform.add("technique_videos", status="REVIEWED")
    assert [found.message.split(", where")[0] for found in doctor("values")] == [
        "clients.status holds 'enrolled'",
        "technique_videos.status holds 'pending'",
    ]


def test_the_suggested_indexes_serve_the_look_ups(conn, dsn):
    hosts.create(conn, "django")
    statements = index_script(dsn, hosts.overrides("django"))
    assert blocks("how-to/own-schema.md", "text")[0].strip() in statements
    for statement in statements:
        conn.execute(statement)
    conn.execute("SET enable_seqscan = off; SET enable_bitmapscan = off")
    meals = (hosts.overrides("django") / "sources" / "meal_logs.sql").read_text()
    (plan,) = conn.execute(f"""
        EXPLAIN (FORMAT JSON) SELECT calories FROM ({meals}) AS meal
        WHERE studio_id = '1' AND client_id = '1' AND consumed_at > now()
    """).fetchone()[0]
    assert plan["Plan"]["Node Type"] == "Index Only Scan" and "Filter" not in plan["Plan"]


@pytest.mark.parametrize(
    ("table", "time", "wanted"),
    [
        (
            "CREATE TABLE meals ({})",
            "at",
            "CONCURRENTLY ON public.meals (studio_id, client_id, at)",
        ),
        ("CREATE TABLE meals ({}); CREATE INDEX ON meals (client_id, at DESC)", "at", None),
        (
            "CREATE TABLE meals ({}); CREATE INDEX ON meals (client_id, at) WHERE calories > 0",
            "at",
            "ON public.meals (studio_id, client_id, at)",
        ),
        (
            'CREATE TABLE "a ""%"" b" ({}); CREATE VIEW meals AS TABLE "a ""%"" b"',
            "naive AT TIME ZONE 'UTC'",
            'public."a ""%"" b" (studio_id, client_id, (naive AT TIME ZONE \'UTC\'::text)) '
            "INCLUDE (calories, naive)",
        ),
        (
            "CREATE TABLE meals ({}) PARTITION BY HASH (id);"
            "CREATE TABLE even PARTITION OF meals FOR VALUES WITH (MODULUS 2, REMAINDER 0);"
            "CREATE TABLE odd PARTITION OF meals FOR VALUES WITH (MODULUS 2, REMAINDER 1)",
            "at",
            "INDEX ON public.meals (studio_id, client_id, at)",
        ),
    ],
)
def test_a_missing_index_is_printed_until_it_is_built(conn, doctor, tmp_path, table, time, wanted):
    columns = "studio_id text, id text, client_id varchar(9), calories int, at timestamptz"
    conn.execute(table.format(columns + ", naive timestamp"))
    write_overrides(tmp_path, sources__meal_logs=MEALS.format(time, "meals"))
    if wanted:
        (found,) = doctor("indexes", tmp_path)
        assert wanted in found.ddl[0]
        conn.execute(found.ddl[0])
    assert doctor("indexes", tmp_path) == []


@pytest.mark.parametrize(
    "text", [SHIPPED_MEALS + " LIMIT 9", SHIPPED_MEALS.replace(" AS", "::date::timestamptz AS")]
)
def test_a_source_that_cannot_be_indexed_is_named(doctor, tmp_path, text):
    write_overrides(tmp_path, sources__meal_logs=text)
    (found,) = doctor("indexes", tmp_path)
    assert found.message.startswith("no index can serve meal_logs") and not found.ddl


def test_neglected_work_is_found(platform, dsn):
    platform.conn.execute("UPDATE spotter_source.coaches SET active = FALSE")
    platform.add("clients", "c1", last_seen_at=ago(8))
    platform.configure("INACTIVE", notify=True, notifyBody="Come back")
    platform.sweep()
    platform.conn.execute("""
        INSERT INTO spotter_private.scheduler_seen DEFAULT VALUES;
        SELECT spotter.enqueue('core', 'sweep', '{}', delay => interval '1 hour');
        SELECT spotter.form_sent('s1', 'a1'), spotter.client_changed('s1', 'c1');
        UPDATE spotter_private.notes SET due_at = spotter.now();
    """)
    assert [
        (found.level, found.message)
        for _, found in examine(dsn, None, ahead(hours=3))
        if found.level != "ok"
    ] == [
        ("warning", "studio 's1' has 1 live item that nobody owns"),
        ("fault", "the last whole sweep was 3 hours ago"),
        ("fault", "1 task of core:sweep queued, the oldest due for 2 hours"),
        ("fault", "1 event waiting for a worker"),
        ("fault", "1 change noted, and waiting for a worker"),
        ("fault", "1 message due and unsent, the oldest for 3 hours"),
    ]


def test_a_task_whose_worker_is_gone_is_a_fault(conn, doctor):
    conn.execute("""
        SELECT spotter.enqueue('core', 'sweep', '{}');
        INSERT INTO spotter_private.leases VALUES (1, now() - interval '1 hour', 'w', NULL, '{}');
        UPDATE spotter_private.queue SET lease_id = 1, started_at = now();
    """)
    (found,) = doctor("tasks")
    assert found.message == "1 task still marked running for a worker that is gone"


def test_a_failure_in_the_last_sweep_is_a_fault(platform, doctor, tmp_path):
    platform.add("clients", "c1")
    platform.override(
        tmp_path,
        matchers__inactive="""
            SELECT c.*, c.client_id AS entity, c.client_id::int::text AS failed_gate,
                c.now AS anchor, '{}'::jsonb AS evidence, '{}'::jsonb AS metadata
            FROM candidates AS c""",
    )
    platform.sweep(failing=True)
    (found,) = doctor("sweeps", tmp_path)
    assert found.message.startswith("INACTIVE failed in it for 1 studio: invalid input")


def test_a_joined_table_that_gives_the_studio_needs_an_index_on_it(conn, doctor, tmp_path):
    conn.execute("""
        CREATE TABLE sites (id int PRIMARY KEY, gym text);
        CREATE TABLE teams (site int, client_id text, coach_id text, assigned_at timestamptz);
        CREATE INDEX ON teams (client_id)""")
    joined = "SELECT gym AS studio_id, teams.* FROM teams JOIN sites ON sites.id = site"
    write_overrides(tmp_path, sources__client_coaches=joined)
    (found,) = doctor("indexes", tmp_path)
    assert found.ddl[0] == "CREATE INDEX CONCURRENTLY ON public.sites (gym);"
    conn.execute(found.ddl[0])
    assert doctor("indexes", tmp_path) == []


def test_row_security_is_named_until_a_policy_shows_every_row(conn, doctor, new_role):
    dsn = new_role("sweeper")
    conn.execute("""
        GRANT pg_read_all_data TO sweeper;
        GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA spotter, spotter_private TO sweeper;
        ALTER TABLE spotter_source.clients ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON spotter_source.clients USING (studio_id = current_user)""")
    (found,) = doctor("row security", dsn=dsn)
    assert "spotter_source.clients" in found.message
    conn.execute(found.advice)
    assert doctor("row security", dsn=dsn) == []


def test_a_forgotten_transaction_is_named(doctor, dsn):
    with psycopg.connect(dsn) as forgotten:
        forgotten.execute("SELECT txid_current()")
        assert doctor("transactions", now=None) == []
        (found,) = doctor("transactions", now=datetime.now(UTC) + timedelta(hours=1))
        assert f"process {forgotten.info.backend_pid} " in found.message
