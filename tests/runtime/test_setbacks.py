"""Passing faults, errors that are retried for ever, and another version's `migrate`."""

import threading
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from spotter import NotFound, Spotter, SpotterError, TaskError
from spotter.db.faults import PassingFault
from spotter.db.templates import sql
from spotter.runtime.builtins import Bundle, SystemTask, register_builtins
from spotter.runtime.worker import endings
from testbed.processes import eventually

JUNE = datetime(2026, 6, 1, 9, tzinfo=UTC)


def enqueue(conn, handler, count=1, **options):
    bundles = [Bundle(tasks=[SystemTask("job", handler, **options)])]
    register_builtins(conn, bundles)
    return bundles, Spotter.enqueue_many(conn, "core", "job", [{}] * count)


def raising(error):
    def handler(task):
        raise error

    return handler


def test_a_lock_uses_no_attempt_and_makes_one_log_line(conn, dsn, work, monkeypatch, caplog):
    monkeypatch.setattr(endings, "_LONGEST_PASSING_DELAY", 0.01)
    conn.execute("CREATE TABLE notes (id bigint)")

    def write(task):
        with task.transaction() as db:
            db.execute("SET LOCAL lock_timeout = 1")
            db.execute("INSERT INTO notes VALUES (%s)", [task.id])

    bundles, ids = enqueue(conn, write, count=3)
    with psycopg.connect(dsn) as migration:
        migration.execute("ALTER TABLE notes ADD COLUMN text text")
        work.start(bundles=bundles)
        eventually(lambda: all(task["setbacks"] > 6 for task in Spotter.list_tasks(conn)))
        assert "lock timeout" in Spotter.get_task(conn, ids[0])["error"]["message"]
        [held_up] = sql("runtime/tasks#held_up").rows(conn)
        assert (held_up.identifier, held_up.tasks) == ("job", 3)
        assert "lock timeout" in held_up.error

    eventually(lambda: len(Spotter.list_tasks(conn, status="succeeded")) == 3)
    assert conn.execute("SELECT id FROM notes ORDER BY id").fetchall() == [(id,) for id in ids]
    for task in Spotter.list_tasks(conn):
        assert (task["attempts"], task["error"], len(task["system_log"])) == (1, None, 5)
        assert task["setbacks"] > 6
    assert caplog.text.count("lock timeout") == 1


@pytest.mark.parametrize(
    ("error", "longest"), [(PassingFault("busy"), 3), (ZeroDivisionError(), 60)]
)
def test_setbacks_wait_ever_longer_up_to_a_cap(conn, work, error, longest):
    bundles, [task_id] = enqueue(conn, raising(error), never_gives_up=True)
    conn.execute("UPDATE spotter_private.queue SET run_at = %s", [JUNE])
    waits = []
    for earlier in (0, 1, 2, 5000):
        now = JUNE + timedelta(hours=len(waits))
        conn.execute("UPDATE spotter_private.queue SET setbacks = %s", [earlier])
        work.drain(bundles=bundles, now=now)
        task = Spotter.get_task(conn, task_id)
        assert (task["status"], task["attempts"], task["setbacks"]) == ("queued", 0, earlier + 1)
        waits.append((task["run_at"] - now).total_seconds())
    assert waits == [0.1, 0.2, 0.4, longest]


@pytest.mark.parametrize(
    ("error", "never_gives_up", "status"),
    [
        (SpotterError("a bad matcher"), True, "queued"),
        (SpotterError("a bad matcher"), False, "failed"),
        (NotFound("no such form"), True, "failed"),
        (TaskError("no data"), True, "failed"),
    ],
)
def test_which_errors_end_a_system_task(conn, work, error, never_gives_up, status):
    bundles, [task_id] = enqueue(conn, raising(error), never_gives_up=never_gives_up)
    work.drain(bundles=bundles, now=JUNE)
    task = Spotter.get_task(conn, task_id)
    assert (task["status"], task["error"]["message"]) == (status, str(error))


def test_a_column_that_changes_type_under_a_prepared_statement_is_a_setback(conn, work):
    conn.execute("CREATE TABLE notes (id int)")

    def read(task):
        with task.connection() as db:
            db.execute("SELECT id FROM notes", prepare=True)
            conn.execute("ALTER TABLE notes ALTER id TYPE bigint")
            db.execute("SELECT id FROM notes", prepare=True)

    bundles, _ = enqueue(conn, read)
    work.start(bundles=bundles)
    [task] = eventually(lambda: Spotter.list_tasks(conn, status="succeeded"))
    assert (task["attempts"], task["setbacks"]) == (1, 1)


def test_an_apps_own_database_error_is_no_setback(make_app, work):
    app = make_app(job="import psycopg; raise psycopg.OperationalError('its own database')")
    task_id = app.enqueue("job")
    work.drain(app)
    assert app.task(task_id)["status"] == "failed"


def test_a_worker_of_another_version_claims_nothing_more_and_hands_back(conn, make_app, work):
    app = make_app(
        job="mark('ran')", held="mark('began'); task.stopping.wait(); raise spotter.Interrupted"
    )
    held, worker = app.enqueue("held"), work.worker([app])

    def upgrade():
        eventually(lambda: app.marks("began"))
        with conn.transaction():
            conn.execute("UPDATE spotter_private.installation SET version = version + 1")
            app.enqueue("job")

    threading.Thread(target=upgrade).start()
    with pytest.raises(SpotterError, match="upgrade spotter-engine"):
        worker.run()
    assert app.marks("ran") == []
    assert (app.task(held)["status"], app.task(held)["attempts"]) == ("queued", 0)


def test_a_migrate_of_the_same_version_stops_no_worker(conn, make_app, work):
    app = make_app(job="pass")
    work.start(app)
    conn.execute("UPDATE spotter_private.installation SET version = version")
    app.wait(app.enqueue("job"))
