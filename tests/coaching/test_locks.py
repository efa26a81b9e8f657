"""Spotter gives way to the host, and loses nothing by it."""

import re
import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import psycopg
import pytest

from spotter import InvalidInput, SpotterError
from spotter.coaching.gauges import gauges
from spotter.coaching.limits import Timeouts
from spotter.db.connection import connect
from spotter.db.statement import Statement
from spotter.db.templates import SQL_ROOT
from testbed.processes import eventually, wait_for_blocked
from tests.support.platform import NOW, ago, ahead

CLIENTS = (SQL_ROOT / "sources/clients.sql").read_text()
INACTIVE = (SQL_ROOT / "matchers/inactive.sql").read_text()
WAITING = {"nodes": [{"id": "rest", "type": "wait", "value": 1}, {"id": "go", "type": "task"}]}
SLEEPING = """SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event = 'PgSleep' AND query LIKE '%INACTIVE%'"""


def slow_for(studio, seconds):
    return f"WHERE c.studio_id <> '{studio}' OR pg_sleep({seconds})::text = ''"


@pytest.fixture
def forms(platform):
    platform.add("clients", "c1", last_seen_at=ago(9))
    platform.add("form_templates", "f1")
    for n in range(22):
        platform.add("form_responses", f"r{n}")
    return platform


@pytest.fixture
def lock_waits(server, conn):
    """Reads, from the server's log, each wait for a table that has lasted 50 ms."""
    log = Path(server.base_dir, f"{server.name}.log")
    start = log.stat().st_size
    for setting in ("deadlock_timeout = '50ms'", "log_lock_waits = on"):
        conn.execute(f"ALTER DATABASE {conn.info.dbname} SET {setting}; SET {setting}")
    return lambda: re.findall(rb"still waiting for (\w+) on relation", log.read_bytes()[start:])


def test_events_outlast_a_migration_of_any_length(forms, dsn):
    forms.conn.execute("SELECT spotter.form_filled('s1', 'r' || n) FROM generate_series(1, 3) AS n")
    with psycopg.connect(dsn) as migration:
        migration.execute("ALTER TABLE spotter_source.studios ADD note text")
        assert forms.spotter.form_filled(forms.conn, "s1", "r4").queued
        for hours in range(8):
            forms.drain(ahead(hours=hours))
        assert forms.task_statuses("form_filled") == ["queued"] * 4
    forms.drain(ahead(1))
    assert len(forms.open_keys("FORM_FILLED")) == 4
    assert {task["attempts"] for task in forms.rows("SELECT * FROM spotter.tasks")} == {1}


def test_an_event_outlasts_a_broken_source_and_doctor_shows_it(forms, cli):
    forms.conn.execute("SELECT spotter.form_filled('s1', 'r1')")
    forms.conn.execute("ALTER TABLE spotter_source.form_templates RENAME name TO title")
    for hours in range(8):
        forms.drain(ahead(hours=hours))
    assert "core:form_filled being retried" in cli("doctor", code=1).stdout
    forms.conn.execute("ALTER TABLE spotter_source.form_templates RENAME title TO name")
    forms.drain(ahead(1))
    assert forms.open_keys() == ["FORM_FILLED:r1"]


def test_an_event_outlasts_a_restore_of_its_trainee(forms):
    forms.conn.execute("""
        INSERT INTO spotter_private.large_sources VALUES ('clients');
        CREATE TABLE backup AS TABLE spotter_source.clients;
        TRUNCATE spotter_source.clients""")
    assert forms.spotter.form_filled(forms.conn, "s1", "r1").queued
    forms.drain()
    forms.conn.execute("INSERT INTO spotter_source.clients TABLE backup")
    forms.drain(ahead(hours=1))
    assert forms.open_keys() == ["FORM_FILLED:r1"]


def test_a_locked_table_that_no_rule_reads_delays_nothing(forms, dsn, lock_waits):
    forms.configure("FORM_FILLED", notify=True, notifyBody="Thanks")
    forms.conn.execute("INSERT INTO spotter_private.large_sources VALUES ('meal_logs')")
    with psycopg.connect(dsn) as migration:
        migration.execute("LOCK spotter_source.meal_logs")
        assert not forms.spotter.form_filled(forms.conn, "s1", "r1").queued
        assert not forms.spotter.client_changed(forms.conn, "s1", "c1").queued
        assert len(forms.drain()) == 1
        forms.sweep()
    assert lock_waits() == []


def test_a_sweep_never_queues_for_a_table_and_comes_back_to_it(platform, dsn, tmp_path, lock_waits):
    platform.crowd(4, studios=4)
    platform.add("technique_videos", "v1", studio_id="gym1")
    platform.conn.execute("CREATE TABLE public.notes ()")
    milestone = (SQL_ROOT / "matchers/milestone.sql").read_text()
    platform.override(tmp_path, matchers__milestone=f"{milestone}WHERE NOT EXISTS (TABLE notes)")
    with ThreadPoolExecutor() as pool, psycopg.connect(dsn) as migration:
        migration.execute("LOCK spotter_source.technique_videos, notes")
        sweep = pool.submit(platform.sweep, timeouts=Timeouts(lock=60))
        eventually(lambda: len(platform.items("INACTIVE")) == 4)
        migration.execute("LOCK spotter_source.clients")
        migration.commit()
        assert sweep.result().total.raised == 5
    assert b"AccessShareLock" not in lock_waits()


def test_runs_and_messages_wait_for_a_table_without_holding_up_other_types(forms, dsn):
    forms.add("programs", updated_at=ago(30))
    forms.configure("NO_WORKOUT", notify=True, notifyBody="Train", messageOldLapses=True)
    forms.configure("TRAINING_PLAN_STALE", flow=WAITING)
    forms.configure("INACTIVE", notify=True, notifyBody="Hello")
    forms.sweep()
    with psycopg.connect(dsn) as migration:
        migration.execute("LOCK spotter_source.programs")
        assert [message.body for message in forms.drain(ahead(1))] == ["Hello"]
    assert [message.body for message in forms.drain(ahead(1, seconds=10))] == ["Train"]
    assert [run["status"] for run in forms.runs()] == ["completed"]


@pytest.mark.parametrize("frozen", ["in a statement", "between statements"])
def test_a_frozen_sweeper_lets_the_hosts_migration_through(platform, tmp_path, cli, dsn, frozen):
    platform.crowd(1)
    seconds = 25 if frozen == "in a statement" else 0.3
    platform.override(tmp_path, matchers__inactive=INACTIVE + slow_for("s1", seconds))
    sweeper = cli.start("sweep", env={"SPOTTER_BLOCKING_TIMEOUT": "0.3"})
    eventually(lambda: platform.rows(SLEEPING))
    sweeper.send_signal(signal.SIGSTOP)
    with psycopg.connect(dsn, options="-c lock_timeout=15s") as migration:
        migration.execute("ALTER TABLE spotter_source.clients ADD note text")
    if frozen == "between statements":
        sweeper.send_signal(signal.SIGCONT)
        assert sweeper.wait() == 0
        assert platform.open_keys() == ["INACTIVE:c1"]


def test_a_worker_ends_another_process_that_blocks_the_host(platform, tmp_path, cli, dsn):
    platform.crowd(1)
    platform.override(tmp_path, matchers__inactive=INACTIVE + slow_for("s1", 25))
    cli.start("worker", env={"SPOTTER_BLOCKING_TIMEOUT": "0.1"})
    asking = cli.start("why", "s1", "c1")
    eventually(lambda: platform.rows(SLEEPING))
    with psycopg.connect(dsn, options="-c lock_timeout=15s") as migration:
        migration.execute("ALTER TABLE spotter_source.clients ADD note text")
    assert asking.wait() == 1


@pytest.mark.parametrize("slow", ["matchers__inactive", "sources__clients"])
def test_a_slow_studio_is_set_aside_and_the_others_are_free(platform, tmp_path, monkeypatch, slow):
    platform.crowd(256, studios=256)
    slow_source = CLIENTS + " AS c " + slow_for("gym7", 9)
    text = INACTIVE + slow_for("gym7", 9) if slow == "matchers__inactive" else slow_source
    platform.override(tmp_path, **{slow: text})
    run, shared = Statement.run, []

    def count_timeouts(statement, conn, /, **values):
        try:
            return run(statement, conn, **values)
        except psycopg.errors.QueryCanceled:
            shared.append(len(values.get("studio_ids", ())) > 1)
            raise

    monkeypatch.setattr(Statement, "run", count_timeouts)
    report = platform.sweep(failing=True, types=["INACTIVE"], timeouts=Timeouts(statement=0.4))
    assert {failure.studio_id for failure in report.failures} == {"gym7"}
    assert len(platform.open_keys()) == 255
    assert sum(shared) <= 3


def test_a_large_save_waits_for_a_forgotten_transaction_and_holds_nothing(platform, dsn, cli):
    platform.crowd(600, studios=600)
    platform.sweep()
    platform.act("close", "INACTIVE:c2")
    settings = [{"studioId": f"gym{n}", "type": "INACTIVE", "name": "New"} for n in range(1, 601)]
    with ThreadPoolExecutor() as pool, psycopg.connect(dsn) as forgotten, connect(dsn) as admin:
        platform.spotter.client_changed(forgotten, "gym1", "c1")
        assert platform.spotter.save_automations(admin, settings[1:]).saved == 599
        saving = pool.submit(platform.spotter.save_automations, admin, settings)
        for n in (1, 3):
            platform.change("clients", f"c{n}", f"gym{n}", last_seen_at=NOW)
        report = platform.sweep(failing=True, types=["INACTIVE"], timeouts=Timeouts(statement=1))
        assert [failure.studio_id for failure in report.failures] == ["gym1"]
        assert platform.act("reopen", "INACTIVE:c2")["status"] == "OPEN"
        assert not saving.done()
        forgotten.rollback()
        assert saving.result().saved == 600


def test_a_save_names_the_studio_that_it_gave_up_on(platform, dsn, monkeypatch):
    monkeypatch.setenv("SPOTTER_STATEMENT_TIMEOUT", "0.5")
    with psycopg.connect(dsn) as forgotten:
        forgotten.execute("SELECT spotter_private.lock_studio('s1')")
        with pytest.raises(SpotterError, match="kept studio 's1' locked"):
            platform.configure("INACTIVE")


def test_an_event_function_takes_one_subtransaction_at_most(forms, dsn):
    forms.configure("FORM_FILLED", notify=True, notifyBody="Thanks")
    forms.configure("FORM_RATING_BELOW")
    forms.add("technique_videos")
    forms.conn.execute("ALTER TABLE spotter_private.items ADD CHECK (type <> 'INACTIVE')")
    held = "SELECT count(DISTINCT xmin::text), max(xmin::text::bigint) FROM spotter_private.items"
    with psycopg.connect(dsn) as host:
        (first,) = host.execute("SELECT txid_current()").fetchone()
        for n in range(22):
            forms.spotter.form_filled(host, "s1", f"r{n}")
        assert host.execute(held).fetchone() == (22, first + 22)
        outcome = forms.spotter.client_changed(host, "s1", "c1")
        assert (outcome.raised, outcome.queued) == (1, True)
        newest = "SELECT max(xmin::text::bigint) FROM spotter_private.notes"
        assert host.execute(newest).fetchone()[0] == host.execute(held).fetchone()[1]


def branch(condition):
    return {"nodes": [{"id": "ask", "type": "branch", "condition": condition}]}


TEN = "[1,1,1,1,1,1,1,1,1,1].join("
MANY = [f"coach{n}" for n in range(51)]


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        (
            {"flow": branch(TEN * 6 + "'a'" + ")" * 6 + ".toLowerCase()" * 260)},
            "flow.nodes: the conditions would take too long",
        ),
        ({"flow": branch(TEN * 6 + "'a'" + ")" * 6)}, "flow.nodes: the conditions"),
        ({"assigneeCoachIds": MANY}, "assigneeCoachIds: may name at most 50"),
        ({"tasks": [{"assigneeCoachIds": MANY}]}, r"tasks\[0\].assigneeCoachIds"),
        ({"flow": {"nodes": [{"id": "a", "type": "task", "assign": MANY}]}}, r"nodes\[0\].assign"),
    ],
)
def test_settings_that_would_slow_other_studios_are_refused(platform, settings, problem):
    platform.configure("INACTIVE", flow=branch("metadata.tags.join(', ').toLowerCase() != 'a, b'"))
    with pytest.raises(InvalidInput, match=problem):
        platform.configure("INACTIVE", **settings)


def test_a_zone_that_the_server_has_lost_counts_as_missing(platform, cli):
    platform.conn.execute("INSERT INTO spotter_private.zones VALUES ('US/Lost')")
    platform.add("clients", "c1", timezone="US/Lost", last_seen_at=ago(9))
    before = cli("doctor").stdout
    assert "1 zone that this server lacks" in before
    assert platform.sweep().total.raised == 1
    for said in (before, cli("doctor").stdout):
        assert "'US/Lost' is not a time zone that this server knows" in said


def test_the_metrics_show_a_failing_sweep_and_waiting_messages(platform, dsn):
    def figures():
        return [gauge.value for gauge in gauges(platform.conn)]

    assert figures() == [0, 0, 0]
    platform.crowd(2, studios=2)
    platform.configure("INACTIVE", "gym1", notify=True, notifyBody="Hi", messageOldLapses=True)
    platform.sweep()
    platform.set_clock(ahead(minutes=10))
    clean, failures, wait = figures()
    assert abs(clean - datetime.now(UTC).timestamp()) < 60 and (failures, wait) == (0, 600)
    platform.conn.execute("DROP TABLE spotter_source.technique_videos")
    report = platform.sweep(NOW, failing=True)
    assert figures() == [clean, 3, 600]
    (line,) = report.causes()
    assert line.startswith("TECHNIQUE_VIDEO failed for studio gym1 and 2 more: relation")


def test_a_hosts_connection_is_never_ended(platform, dsn, tmp_path):
    platform.crowd(1)
    platform.override(tmp_path, matchers__inactive=INACTIVE + slow_for("s1", 1))
    with ThreadPoolExecutor() as pool, psycopg.connect(dsn, autocommit=True) as web:
        call = pool.submit(platform.spotter.client_changed, web, "s1", "c1")
        eventually(lambda: platform.rows(SLEEPING))
        assert platform.rows("SELECT spotter_private.end_blockers('0 s')") == [
            {"end_blockers": None}
        ]
        assert call.result().raised == 1


def test_postgresql_sees_a_deadlock_that_passes_through_an_inbox_function(forms, dsn):
    with (
        psycopg.connect(dsn) as web,
        psycopg.connect(dsn) as migration,
        ThreadPoolExecutor() as pool,
    ):
        web.execute("SET statement_timeout = '10s'; SET deadlock_timeout = '50ms'")
        web.execute("UPDATE spotter_source.clients SET first_name = 'New'")
        migration.execute("SET deadlock_timeout = '1min'; LOCK spotter_source.coaches")
        pool.submit(migration.execute, "LOCK spotter_source.clients")
        wait_for_blocked(forms.conn)
        with pytest.raises(psycopg.errors.DeadlockDetected):
            web.execute("SELECT spotter.add_item('s1', 'c1', 'Call')")
        web.rollback()
