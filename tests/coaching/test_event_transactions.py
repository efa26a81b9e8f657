"""What an event function promises to the caller's transaction."""

import psycopg
import pytest
from psycopg.rows import dict_row

from spotter import NotFound
from spotter.db.statement import Statement
from tests.support.events import TASK, TELL, call, keys
from tests.support.platform import ago


def test_a_rollback_leaves_no_item_run_or_message(forms, dsn):
    forms.configure("FORM_FILLED", **TELL)
    forms.configure("FORM_RATING_BELOW", flow=TASK)
    with psycopg.connect(dsn) as host:
        outcome = call(forms, "form_filled", "r1", host)
        host.rollback()
    assert (outcome.raised, outcome.runs, outcome.messages) == (2, 1, 1)
    assert forms.items() == forms.runs() == forms.messages() == []


def test_two_connections_at_once_leave_one_of_each(forms, dsn):
    forms.configure("FORM_FILLED", **TELL)
    forms.configure("FORM_RATING_BELOW", flow=TASK)
    with psycopg.connect(dsn) as first, psycopg.connect(dsn) as second:
        call(forms, "form_filled", "r1", first)
        assert call(forms, "form_filled", "r1", second).queued
    forms.drain()
    assert (len(forms.items()), len(forms.runs()), len(forms.messages())) == (2, 1, 1)
    assert forms.task_statuses("form_filled") == ["succeeded"]


def test_an_unknown_id_leaves_the_callers_transaction_usable(forms, dsn):
    forms.studio("s2")
    with psycopg.connect(dsn) as host:
        with pytest.raises(NotFound, match="studio 's2' has no form response 'r1'"):
            forms.spotter.form_filled(host, "s2", "r1")
        assert keys(call(forms, "form_filled", "r1", host)) == ["FORM_FILLED:r1"]


def test_the_connections_own_settings_neither_matter_nor_change(forms, dsn):
    forms.change("clients", "c1", status="ACTIVE", last_seen_at=ago(9))
    options = (
        "-c search_path=nowhere -c TimeZone=Pacific/Apia -c DateStyle=German -c lock_timeout=7s"
    )
    with psycopg.connect(
        dsn, options=options, row_factory=dict_row, cursor_factory=psycopg.ClientCursor
    ) as host:
        before = host.execute("SHOW ALL").fetchall()
        assert keys(call(forms, "form_filled", "r1", host)) == ["FORM_FILLED:r1"]
        assert keys(call(forms, "client_changed", "c1", host)) == ["INACTIVE:c1"]
        assert [row for row in host.execute("SHOW ALL") if "plpgsql" not in row["name"]] == before


@pytest.mark.parametrize("level", ["REPEATABLE READ", "SERIALIZABLE"])
def test_a_stricter_transaction_queues_and_still_commits(forms, dsn, level):
    with psycopg.connect(dsn) as host:
        host.execute(f"SET TRANSACTION ISOLATION LEVEL {level}; SELECT 1")
        call(forms, "form_filled", "r1")
        assert call(forms, "form_filled", "r1", host).queued
        assert call(forms, "client_changed", "c1", host).queued
    forms.drain()
    assert forms.open_keys() == ["FORM_FILLED:r1"]


def test_the_sql_functions_queue_for_a_worker(forms):
    forms.conn.execute("SELECT spotter.form_filled('s1', 'r1'), spotter.form_filled('s1', 'nope')")
    assert forms.items() == []
    forms.drain()
    assert forms.open_keys() == ["FORM_FILLED:r1"]
    assert forms.task_statuses("form_filled") == ["succeeded", "failed"]


@pytest.mark.parametrize(("settings", "counts"), [({"flow": TASK}, (1, 1, 0)), (TELL, (1, 0, 1))])
@pytest.mark.parametrize("name", ["form_filled", "client_changed"])
def test_a_save_between_an_events_statements_loses_nothing(
    forms, dsn, monkeypatch, name, settings, counts
):
    forms.change("clients", "c1", status="ACTIVE", last_seen_at=ago(9))
    type, id = ("FORM_FILLED", "r1") if name == "form_filled" else ("INACTIVE", "c1")
    run = Statement.run

    def run_then_save(statement, conn, /, **values):
        cursor = run(statement, conn, **values)
        if "subject */" in statement.text:
            forms.configure(type, messageOldLapses=True, **settings)
        return cursor

    monkeypatch.setattr(Statement, "run", run_then_save)
    with psycopg.connect(dsn) as host:
        outcome = call(forms, name, id, host)
    assert (outcome.raised, outcome.runs, outcome.messages) == counts


def test_another_encoding_does_no_harm(forms, dsn):
    with psycopg.connect(dsn, client_encoding="LATIN1") as host:
        assert call(forms, "form_filled", "r1", host).queued
