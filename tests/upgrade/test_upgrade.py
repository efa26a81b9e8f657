"""A database that version 0.1.0 made and used, migrated by today's code."""

import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from spotter import Spotter
from spotter.app.install import migrate
from spotter.db import schema
from spotter.db.connection import connect
from testbed.processes import eventually, wait_for_blocked
from tests.support.dumps import pg_dump
from tests.upgrade import sequels
from tests.upgrade.sequels import DUMPED_AT, RELEASED

VIEWS = """
    SELECT table_name, string_agg(quote_ident(column_name), ', ' ORDER BY ordinal_position)
    FROM information_schema.columns WHERE table_schema = 'spotter' GROUP BY table_name"""


def rows(conn, view, columns):
    return Counter(conn.execute(f"SELECT ROW({columns})::text FROM spotter.{view}"))


def as_released(sequel):
    return json.loads((RELEASED / f"{sequel}.json").read_text())


def test_every_row_of_every_view_survives_an_upgrade(conn, cli):
    views = conn.execute(VIEWS).fetchall()
    before = {view: rows(conn, view, columns) for view, columns in views}
    assert len(before) == 10 and all(before.values())
    cli("migrate")
    changed = [
        row for view, columns in views for (row,) in before[view] - rows(conn, view, columns)
    ]
    after = [row for view, columns in views for (row,) in rows(conn, view, columns) - before[view]]
    # Workers deliver by themselves now, so the unfinished task that did it is cancelled.
    assert [row.split(",")[2:4] for row in changed + after] == [
        ["deliver_messages", "running"],
        ["deliver_messages", "cancelled"],
    ]


def test_the_first_sweep_after_an_upgrade_repeats_nothing(conn, dsn):
    def written():
        # The items of days with no meal close, so their status is checked apart.
        status = "CASE WHEN evidence ->> 'meals' IS DISTINCT FROM '0' THEN status END"
        views = {"inbox": f"id, {status}, episode", "flow_runs": "id, status", "messages": "id"}
        return {view: rows(conn, view, columns) for view, columns in views.items()}

    def empty_days():
        query = """SELECT status FROM spotter.inbox
            WHERE type = 'CALORIE_UNDER' AND evidence ->> 'meals' = '0'"""
        return {status for (status,) in conn.execute(query)}

    before = written()
    migrate(conn)
    report = Spotter().sweep(dsn, now=DUMPED_AT).as_json()
    assert report["failures"] == [] and report["studios"] == 4
    assert written() == before
    assert empty_days() == {"DONE"}


def test_work_that_waited_through_an_upgrade_is_done(conn, dsn):
    migrate(conn)
    # As 0.1.0 did. By default, the messages about days with no meal are dropped.
    conn.execute(
        "UPDATE spotter_private.automations SET count_empty_days = TRUE WHERE type = %s",
        ["CALORIE_UNDER"],
    )
    assert sequels.next_week(conn, dsn) == as_released("next_week")
    unfinished = """
        SELECT task_identifier FROM spotter.tasks
        WHERE status IN ('queued', 'running') AND owner_id <> 'videoreview'
        UNION ALL SELECT entity_key FROM spotter.flow_runs WHERE status = 'running'
        UNION ALL SELECT body FROM spotter.messages WHERE status = 'pending'
        UNION ALL SELECT event_identifier FROM spotter.events WHERE handled_at IS NULL"""
    assert conn.execute(unfinished).fetchall() == []


def test_an_upgraded_schema_equals_a_new_one(conn, dsn, new_database):
    def schema_of(database):
        # PostgreSQL 18 names each NOT NULL, and a dump made on 15 has no such names.
        return re.sub(r"CONSTRAINT \w+ NOT NULL", "NOT NULL", pg_dump(database, "--schema-only"))

    migrate(conn)
    with new_database() as new:
        assert schema_of(dsn) == schema_of(new)


def test_copies_of_the_released_sql_run_unchanged_as_overrides(conn, dsn):
    conn.execute("SET TimeZone = 'UTC'")
    found = sequels.from_nothing(conn, dsn)
    assert found == as_released("from_nothing")
    matchers = (RELEASED / "overrides" / "matchers").glob("*.sql")
    assert {line.split()[0] for line in found["items"]} == {path.stem.upper() for path in matchers}


def test_the_batch_that_an_old_worker_is_sending_is_left_to_it(conn, dsn):
    due = "SELECT id::text FROM spotter.messages WHERE status = 'pending' AND send_after <= %s"
    batch = {id for (id,) in conn.execute(due, [DUMPED_AT])}
    conn.execute("UPDATE spotter_private.leases SET expires_at = now() + interval '10 minutes'")
    migrate(conn, RELEASED / "overrides")
    sent = []
    Spotter().drain(dsn, now=DUMPED_AT, sender=sent.append)
    assert batch and not batch & {message.id for message in sent}


def test_a_call_that_is_under_way_keeps_the_helpers_of_its_version(conn, dsn, cli):
    add = "SELECT (spotter.close_item(%s, (spotter.add_item(%s, %s, 'Call')).id)).status"
    ids = conn.execute("SELECT studio_id, studio_id, client_id FROM spotter.inbox").fetchone()
    with connect(dsn) as caller, connect(dsn) as gate, ThreadPoolExecutor(1) as pool:
        with gate.transaction():
            gate.execute("LOCK spotter_source.clients")
            call = pool.submit(caller.execute, add, ids)
            wait_for_blocked(conn)
            child = cli.start("migrate")
            eventually(lambda: schema.installed(conn).version == schema.version())
        assert call.result().fetchone() == ("DONE",)
    assert child.wait(30) == 0
    helpers = "SELECT proname FROM pg_proc WHERE proname IN ('shown', 'item_for_update')"
    assert conn.execute(helpers).fetchall() == [("item_for_update",)]
