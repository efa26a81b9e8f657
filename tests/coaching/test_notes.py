"""Following changes: SQL `client_changed` notes a trainee, and workers sweep the noted in sets."""

import signal
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psycopg
import pytest

from testbed.processes import eventually
from testbed.row_by_row.rules import DEFAULTS
from tests.support.platform import NOW, ago, ahead
from tests.support.random_platform import STUDIOS, RandomPlatform
from tests.support.seeds import seeds

TRIGGERS = (Path(__file__).parents[2] / "examples/live-inbox.sql").read_text()
NOTE_ALL = "SELECT spotter.client_changed(studio_id, id) FROM spotter_source.clients"
BROKEN = """SELECT c.*, c.client_id AS entity, c.created_at AS anchor,
    (1 / (c.first_name <> 'Poison')::int)::text AS failed_gate,
    '{}'::jsonb AS evidence, '{}'::jsonb AS metadata FROM candidates AS c"""
GATED = """SELECT c.*, c.client_id AS entity, c.created_at AS anchor,
    CASE c.studio_id WHEN 'gym1' THEN pg_advisory_xact_lock_shared(1)::text ELSE '' END
        AS failed_gate,
    '{}'::jsonb AS evidence, '{}'::jsonb AS metadata FROM candidates AS c"""


def notes(platform):
    return platform.conn.execute("SELECT count(*) FROM spotter_private.notes").fetchone()[0]


def test_thousands_of_calls_for_one_studio_take_one_task(platform):
    platform.crowd(5000)
    platform.conn.execute(NOTE_ALL)
    assert platform.events() == []
    platform.drain()
    assert len(platform.open_keys()) == 5000
    assert [task["status"] for task in platform.rows("TABLE spotter.tasks")] == ["succeeded"]


def test_a_subscriber_gets_every_call_as_an_event_once(platform, tmp_path):
    platform.listen(tmp_path, "client_changed")
    platform.override(tmp_path / "sql", matchers__milestone=BROKEN)
    platform.add("clients", "c1", first_name="Poison")
    platform.conn.execute(f"{NOTE_ALL}; {NOTE_ALL}; SELECT spotter.coaches_changed('s1', 'c1')")
    for minutes in (0, 5):  # The second time, it is the note that was put back.
        platform.drain(datetime.now(UTC) + timedelta(minutes=minutes))
    assert platform.events() == [("client_changed", {"studioId": "s1", "id": "c1"})] * 2


def test_a_busy_studios_notes_wait_without_holding_up_another_studio(platform, dsn):
    platform.crowd(2, studios=2)
    platform.conn.execute(NOTE_ALL)
    with psycopg.connect(dsn) as host:
        host.execute("SELECT spotter_private.lock_studio('gym1')")
        platform.drain()
        assert platform.open_keys() == ["INACTIVE:c2"]
    platform.drain()
    assert platform.open_keys() == ["INACTIVE:c1", "INACTIVE:c2"]
    assert platform.task_statuses("follow_changes") == ["succeeded"] * 2


def test_a_note_that_commits_late_is_not_lost_and_waits_for_nobody(platform, dsn):
    platform.crowd(1)
    with psycopg.connect(dsn) as slow:
        slow.execute("UPDATE spotter_source.clients SET last_seen_at = %s", [NOW])
        slow.execute(NOTE_ALL)
        platform.conn.execute("SET lock_timeout = 1")
        platform.conn.execute(NOTE_ALL)
        platform.drain()
        assert platform.open_keys() == ["INACTIVE:c1"]
    platform.drain()
    assert platform.open_keys() == []


def test_a_note_outlasts_a_failing_matcher_and_a_locked_table(platform, dsn, tmp_path):
    platform.override(tmp_path, matchers__milestone=BROKEN)
    platform.crowd(3, studios=3)
    platform.change("clients", "c1", "gym1", first_name="Poison")
    platform.conn.execute(NOTE_ALL)
    platform.drain()
    assert (len(platform.open_keys()), notes(platform)) == (3, 1)

    platform.change("clients", "c1", "gym1", first_name="Cured", last_seen_at=NOW)
    with psycopg.connect(dsn) as migration:
        migration.execute("LOCK spotter_source.clients")
        platform.drain(ahead(3650))
    assert notes(platform) == 1
    platform.change("clients", "c1", "gym1", last_seen_at=ahead(3651))
    platform.drain(ahead(3651))
    assert (platform.open_keys(), notes(platform)) == (["INACTIVE:c2", "INACTIVE:c3"], 0)


def test_a_note_outlasts_a_coachs_hold_on_the_item(platform, dsn):
    platform.crowd(1)
    platform.sweep()
    with psycopg.connect(dsn) as coach:
        platform.spotter.reassign_item(coach, "s1", platform.items()[0]["id"], ["other"])
        platform.change("clients", "c1", last_seen_at=ahead(3650))
        platform.conn.execute(NOTE_ALL)
        platform.drain()
    platform.drain(ahead(3650))
    assert platform.open_keys() == []


def test_a_note_that_keeps_failing_is_tried_ever_less_often(platform, tmp_path):
    platform.override(tmp_path, matchers__milestone=BROKEN)
    platform.add("clients", "c1", first_name="Poison")
    platform.conn.execute(NOTE_ALL)
    now, waits = datetime.now(UTC) + timedelta(seconds=100), []
    for _ in range(3):
        platform.drain(now)
        (due_at,) = platform.conn.execute("SELECT due_at FROM spotter_private.notes").fetchone()
        waits.append((due_at - now).total_seconds())
        now = due_at
    assert waits == pytest.approx([50, 75, 112], abs=3)


def test_a_slow_studio_holds_up_no_other_studios_notes(platform, dsn, tmp_path, cli):
    platform.override(tmp_path, matchers__milestone=GATED)
    platform.crowd(4, studios=2)
    with psycopg.connect(dsn) as gate:
        gate.execute("SELECT pg_advisory_xact_lock(1)")
        cli.start("worker", env={"SPOTTER_LOCK_TIMEOUT": "60"})
        for slow, quick in (("c1", "c2"), ("c3", "c4")):
            platform.conn.execute(f"{NOTE_ALL} WHERE id IN ('{slow}', '{quick}')")
            eventually(lambda quick=quick: f"INACTIVE:{quick}" in platform.open_keys(), 15)
    eventually(lambda: len(platform.open_keys()) == 4)


def test_an_unknown_trainee_is_passed_over_and_a_null_is_refused(platform):
    platform.conn.execute(
        "SELECT spotter.client_changed('s1', 'x'), spotter.client_changed('', '')"
    )
    platform.drain()
    assert (platform.task_statuses("follow_changes"), notes(platform)) == (["succeeded"], 0)
    with pytest.raises(psycopg.errors.NullValueNotAllowed, match="needs a studio and an id"):
        platform.conn.execute("SELECT spotter.client_changed('s1', NULL)")


@seeds(0, 1)
def test_with_the_example_triggers_a_sweep_finds_nothing_left_to_do(platform, seed):
    world = RandomPlatform(platform, seed)
    for type in DEFAULTS:
        for studio in STUDIOS:
            platform.spotter.save_automations(platform.conn, world.automation(False, type, studio))
    platform.sweep()
    platform.conn.execute(TRIGGERS)
    platform.conn.execute(TRIGGERS)
    before = platform.items()
    for _ in range(6):
        world.change_data(8)
        world.keep_habits()
        platform.drain()
        assert platform.sweep(dry_run=True).quiet
    assert platform.items() != before


def test_a_writer_of_the_tables_needs_no_rights_in_spotter(platform, new_role):
    platform.conn.execute(TRIGGERS)
    with psycopg.connect(new_role("web"), autocommit=True) as web:
        platform.crowd(1)
        platform.conn.execute("GRANT USAGE ON SCHEMA spotter_source TO web")
        platform.conn.execute("GRANT UPDATE ON spotter_source.clients TO web")
        web.execute("UPDATE spotter_source.clients SET last_seen_at = %s", [ago(1)])
    assert notes(platform) == 2


def test_sweep_every_looks_at_the_clock_often_and_logs_only_what_matters(platform, cli):
    platform.crowd(1)
    scheduler = cli.start("run", "--sweep-every", "1s")
    eventually(lambda: platform.task_statuses("sweep").count("succeeded") >= 3)
    platform.conn.execute("UPDATE spotter_source.clients SET last_seen_at = now()")
    logged = "SELECT sum(raised) AS raised, sum(closed) AS closed FROM spotter.sweep_runs"
    logged += " GROUP BY sweep_id ORDER BY sweep_id"
    eventually(lambda: len(platform.rows(logged)) > 1)
    scheduler.send_signal(signal.SIGTERM)
    assert scheduler.wait() == 0
    assert platform.rows(logged) == [{"raised": 1, "closed": 0}, {"raised": 0, "closed": 1}]


@pytest.mark.parametrize(
    ("interval", "code", "cause"),
    [("often", 2, "is not a time such as"), ("2h", 1, "from 1s to 1h")],
)
def test_a_wrong_interval_is_refused(cli, interval, code, cause):
    assert cause in cli("run", "--sweep-every", interval, code=code).stderr
