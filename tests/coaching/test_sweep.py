"""The sweep as a whole: batches, failures, locks and the command."""

import json
import os
import pty
import select
import subprocess

import psycopg
import pytest

from spotter import NotFound
from spotter.coaching.limits import Timeouts
from spotter.db.connection import connect
from spotter.db.statement import Statement
from spotter.db.templates import SQL_ROOT
from testbed.processes import eventually, wait_for_blocked
from tests.support.platform import NOW, ago, ahead

AT = f"--now={NOW.isoformat()}"


def test_a_sweep_that_finds_nothing_new_writes_nothing(platform):
    def row_versions():
        tables = """SELECT tablename FROM pg_tables
            WHERE schemaname = 'spotter_private' AND tablename <> 'sweeps'"""
        versions = "SELECT xmin::text, xmax::text, ctid::text FROM spotter_private.{} ORDER BY ctid"
        return {
            table: platform.rows(versions.format(table))
            for (table,) in platform.conn.execute(tables).fetchall()
        }

    platform.crowd(1000)
    platform.configure("INACTIVE", messageOldLapses=True, notify=True, notifyBody="Hi")
    platform.sweep()
    platform.change("clients", "c2", status="FROZEN")
    platform.change("clients", "c3", deleted_at=NOW)
    platform.remove("clients", "c4")
    platform.change("clients", "c5", last_seen_at=ago(12))
    platform.act("snooze", "INACTIVE:c6", ahead(9))
    platform.spotter.mute_client(platform.conn, "s1", "c7")
    platform.sweep()
    before = row_versions()
    for hour in (1, 2, 15, 23):
        platform.sweep(ahead(hours=hour))
    assert len(before["items"]) == 1000 and len(before["absences"]) == 2
    assert row_versions() == before
    assert platform.spotter.add_item(platform.conn, "s1", "c1", "Next")["id"] == 1001


def test_statements_are_counted_per_batch(platform, monkeypatch):
    def statements():
        sent = []
        with monkeypatch.context() as patch:
            run = Statement.run
            patch.setattr(
                Statement, "run", lambda self, *a, **k: sent.append(self) or run(self, *a, **k)
            )
            raised = platform.sweep().total.raised
        return raised, sum("watch_for_blockers" not in each.text for each in sent)

    platform.crowd(1)
    _, few = statements()
    platform.crowd(600, studios=100)
    assert statements() == (600, few)


def test_a_huge_studio_is_swept_in_slices_with_the_same_result(platform):
    platform.crowd(50)
    assert platform.sweep(batch_size=7).total.raised == 50
    platform.conn.execute("DELETE FROM spotter_source.clients WHERE id LIKE '%9'")
    platform.conn.execute("UPDATE spotter_source.clients SET coach_id = 'other' WHERE id = 'c1'")
    total = platform.sweep(batch_size=7).total
    assert (total.raised, total.closed, total.reassigned) == (0, 5, 1)


def poisoned(source, column, studio):
    """A source that raises an error for one studio's rows."""
    columns = (SQL_ROOT / f"sources/{source}.sql").read_text()
    poison = f"{column} + interval '0' * (1 / (studio_id <> '{studio}')::int) AS {column}"
    return columns.replace(f"    {column} ", f"    {poison} ")


def test_a_failure_touches_only_its_studio_and_trigger(platform, tmp_path, cli):
    platform.crowd(4, studios=4)
    for n in range(1, 5):
        platform.add("programs", studio_id=f"gym{n}", client_id=f"c{n}", updated_at=ago(40))
    platform.sweep()
    platform.conn.execute("UPDATE spotter_source.clients SET last_seen_at = %s", [NOW])
    platform.conn.execute("UPDATE spotter_source.programs SET updated_at = %s", [NOW])
    platform.override(tmp_path, sources__programs=poisoned("programs", "updated_at", "gym3"))

    report = cli.json("sweep", AT, "--sql-dir", tmp_path, code=1)
    assert sorted(report["failures"], key=str) == [
        {"studioId": "gym3", "type": type, "error": "division by zero"}
        for type in ("NO_WORKOUT", "TRAINING_PLAN_STALE")
    ]
    assert platform.open_keys("TRAINING_PLAN_STALE") == ["TRAINING_PLAN_STALE:c3"]
    assert platform.open_keys("INACTIVE") == []
    logged = platform.rows(
        "SELECT * FROM spotter.sweep_runs WHERE type = 'TRAINING_PLAN_STALE' ORDER BY sweep_id"
    )
    assert [(run["raised"], run["closed"], run["failed"]) for run in logged] == [
        (4, 0, 0),
        (0, 3, 1),
    ]


def test_a_timeout_is_not_a_reason_to_close(platform, dsn):
    platform.crowd(2, studios=2)
    platform.add("technique_videos", "v1", studio_id="gym1")
    platform.sweep()
    with psycopg.connect(dsn) as restore:
        restore.execute(
            "DELETE FROM spotter_source.technique_videos; LOCK spotter_source.technique_videos"
        )
        report = platform.sweep(failing=True, timeouts=Timeouts(lock=0.01))
        restore.rollback()
    assert {failure.type for failure in report.failures} == {"TECHNIQUE_VIDEO"}
    assert platform.open_keys("TECHNIQUE_VIDEO") == ["TECHNIQUE_VIDEO:v1"]


def test_a_source_emptied_by_a_restore_fails_its_triggers_until_forced(platform):
    platform.add("clients", "c1")
    platform.add("programs", cardio_minutes=60, workouts_per_week=1, updated_at=ago(9))
    platform.conn.execute(
        """INSERT INTO spotter_source.workout_logs
        SELECT 's1', n, 'c1', NULL, %s FROM generate_series(1, 1000) AS n""",
        [ago(5)],
    )
    platform.configure("AEROBIC_MISSED")
    platform.sweep()
    platform.conn.execute("TRUNCATE spotter_source.workout_logs")
    for _ in range(2):
        platform.sweep(force=True, types=["MILESTONE"])
        report = platform.sweep(failing=True)
        assert {failure.type for failure in report.failures} == {"NO_WORKOUT", "AEROBIC_MISSED"}
    assert platform.spotter.client_changed(platform.conn, "s1", "c1").queued
    assert platform.items() == []
    assert platform.sweep(force=True).total.raised == 2
    platform.sweep()


def test_a_sweep_returns_to_a_locked_studio_and_reads_it_afresh(platform, dsn, cli):
    platform.crowd(2, studios=2)
    with psycopg.connect(dsn) as host:
        host.execute("SELECT spotter_private.lock_studio('gym1')")
        host.execute("UPDATE spotter_source.clients SET last_seen_at = %s WHERE id = 'c1'", [NOW])
        child = cli.start("sweep", AT, "--json")
        eventually(platform.items)
        assert child.poll() is None
    assert json.loads(child.communicate()[0])["failures"] == []
    assert platform.open_keys() == ["INACTIVE:c2"]


def test_a_studio_that_stays_locked_is_reported(platform, dsn):
    platform.crowd(1)
    with psycopg.connect(dsn) as host:
        host.execute("SELECT spotter_private.lock_studio('s1')")
        (failure,) = platform.sweep(failing=True, timeouts=Timeouts(statement=0.5)).failures
    assert (failure.studio_id, failure.error) == (
        "s1",
        "another transaction kept the studio locked",
    )


def test_a_coachs_uncommitted_change_neither_blocks_a_sweep_nor_loses_to_it(platform, dsn):
    platform.crowd(1)
    platform.sweep()
    platform.change("clients", "c1", last_seen_at=NOW, coach_id="other")
    with psycopg.connect(dsn) as coach:
        platform.spotter.snooze_item(coach, "s1", platform.item("INACTIVE:c1")["id"], ahead(3))
        assert platform.sweep().total.closed == 0
    assert platform.statuses() == {"INACTIVE:c1": "SNOOZED"}


def test_sweeps_a_save_and_an_event_at_once_give_one_item_and_message_per_key(platform, dsn, cli):
    platform.crowd(200)
    settings = {"studioId": "s1", "type": "INACTIVE", "notify": True, "notifyBody": "Hi"}
    platform.configure(**settings)
    with psycopg.connect(dsn) as gate, connect(dsn) as host:
        gate.execute("LOCK spotter_private.outbox IN EXCLUSIVE MODE")
        children = [cli.start("sweep", AT), cli.start("sweep", AT)]
        wait_for_blocked(platform.conn)
        children.append(cli.start("automations", "import", "-", stdin=subprocess.PIPE))
        with children[2].stdin as stdin:
            json.dump(settings | {"name": "Renamed"}, stdin)
        assert "studio 's1'" in children[2].stderr.readline()
        assert platform.spotter.coaches_changed(host, "s1", "c1").queued
    assert [child.wait() for child in children] == [0, 0, 0]
    assert [item["title"] for item in platform.items()] == ["Renamed"] * 200
    assert (
        len({message["client_id"] for message in platform.messages()})
        == len(platform.messages())
        == 200
    )


def test_a_dry_run_reports_what_the_sweep_then_does(platform, cli):
    platform.crowd(3)
    platform.sweep()
    platform.change("clients", "c1", last_seen_at=NOW)
    platform.change("clients", "c2", coach_id="other")
    platform.add("technique_videos")
    before = platform.items()
    counts = ("raised", "closed", "reassigned")
    planned = cli.json("sweep", AT, "--dry-run")
    assert platform.items() == before
    done = cli.json("sweep", AT)
    assert [planned[name] for name in counts] == [done[name] for name in counts] == [1, 1, 1]


def test_a_sweep_can_be_narrowed(platform):
    platform.crowd(4, studios=2)
    assert platform.sweep(types=["no_workout"]).total.raised == 0
    assert platform.sweep(client_id="c1").total.raised == 1
    assert platform.sweep(studio_ids=["gym2"]).total.raised == 2
    for wrong in (
        {"studio_ids": ["gym9"]},
        {"types": ["NOPE"]},
        {"studio_ids": ["gym2"], "client_id": "c1"},
    ):
        with pytest.raises(NotFound):
            platform.sweep(**wrong)


def test_a_role_without_temporary_tables_gets_the_same_sweep(platform, new_role):
    platform.crowd(3)
    database, platform.dsn = platform.conn.info.dbname, new_role("no_temp")
    platform.conn.execute(f"""
        GRANT pg_read_all_data, pg_write_all_data TO no_temp;
        GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA spotter, spotter_private TO no_temp;
        REVOKE TEMPORARY ON DATABASE {database} FROM PUBLIC""")
    assert platform.sweep().total.raised == 3


def test_a_terminal_gets_a_progress_bar_and_a_table(platform, cli):
    platform.crowd(1)
    screen, terminal = pty.openpty()
    assert cli.start("sweep", stdout=terminal, stderr=terminal, env={"TERM": "xterm"}).wait() == 0
    shown = b""
    while select.select([screen], [], [], 0.2)[0]:
        shown += os.read(screen, 65536)
    assert b"Sweeping" in shown and b"INACTIVE" in shown
    os.close(screen)
    os.close(terminal)


def test_an_unmigrated_database_gets_one_clear_message(empty_dsn, cli):
    for command in (["sweep"], ["inbox"], ["automations", "list"], ["why", "s1", "c1"]):
        error = cli(*command, "--dsn", empty_dsn, code=1).stderr
        assert error == "Error: the database has no Spotter schema: run `spotter migrate`\n"
