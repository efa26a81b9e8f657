import threading
import time
from datetime import UTC, datetime

import httpx
import pytest

from spotter import Interrupted, NotFound, Spotter, SpotterError
from spotter.runtime.builtins import Bundle, CoreEvent, Gauge, SystemTask, register_builtins
from spotter.runtime.worker.monitoring import monitoring
from spotter.runtime.worker.options import Options
from spotter.runtime.worker.worker import Worker
from testbed.processes import eventually

JUNE = datetime(2026, 6, 1, 9, tzinfo=UTC)


def only(*tasks, **more):
    return [Bundle(tasks=tasks, **more)]


def statuses(conn, task=None):
    return [row["status"] for row in Spotter.list_tasks(conn, app="core", task=task, limit=999)][
        ::-1
    ]


def test_a_core_event_starts_a_system_task_through_condition_and_template(conn, dsn, work):
    trigger = {
        "kind": "event",
        "eventIdentifier": "core:weighed",
        "condition": "event.data.kg > 100",
        "dataTemplate": {"grams": "{{ event.data.kg * 1000 }}"},
        "taskIdentifier": "note",
    }
    seen = []
    note = SystemTask("note", lambda task: seen.append((task.data, task.dsn, task.now, task.depth)))
    bundles = only(note, events=[CoreEvent("weighed")], triggers=[trigger])
    register_builtins(conn, bundles)
    for kg in (80, 120):
        Spotter.emit(conn, "core", "weighed", {"kg": kg})
    with pytest.raises(NotFound, match="no core event 'measured'"):
        Spotter.emit(conn, "core", "measured")

    work.drain(bundles=bundles, now=JUNE)

    assert seen == [({"grams": 120_000}, dsn, JUNE, 1)]


def test_an_optional_event_is_written_only_while_an_app_subscribes(conn, make_app):
    register_builtins(conn, only(events=[CoreEvent("opened", only_if_subscribed=True)]))
    subscribed = "SELECT spotter_private.has_subscribers('opened')"
    assert Spotter.emit(conn, "core", "opened") is None
    assert conn.execute(subscribed).fetchone() == (False,)

    make_app({"subscribedCoreEvents": ["core:opened"]})
    assert Spotter.emit(conn, "core", "opened")
    assert conn.execute(subscribed).fetchone() == (True,)

    Spotter.disable_app(conn, "gym")
    assert Spotter.emit(conn, "core", "opened") is None


def test_events_from_a_handlers_sql_carry_its_depth_and_clock(conn, work):
    def again(task):
        with task.transaction() as db:
            db.execute("SELECT spotter.emit('core', 'ping')")

    trigger = {"kind": "event", "eventIdentifier": "core:ping", "taskIdentifier": "again"}
    bundles = only(SystemTask("again", again), events=[CoreEvent("ping")], triggers=[trigger])
    register_builtins(conn, bundles)
    Spotter.emit(conn, "core", "ping")

    work.drain(bundles=bundles, now=JUNE)

    assert statuses(conn) == ["succeeded"] * 50 + ["failed"]
    assert Spotter.list_tasks(conn)[0]["error"]["code"] == "DEPTH_EXCEEDED"
    assert Spotter.list_events(conn)[0]["created_at"] == JUNE


def test_a_handlers_transaction_does_not_commit_once_its_task_is_cancelled(conn, work):
    conn.execute("CREATE TABLE notes (id int)")

    def write(task):
        with task.transaction() as db:
            db.execute("INSERT INTO notes VALUES (1)")
            Spotter.cancel_task(conn, task.id)

    bundles = only(SystemTask("write", write))
    register_builtins(conn, bundles)
    Spotter.enqueue(conn, "core", "write")
    work.drain(bundles=bundles)

    assert statuses(conn) == ["cancelled"]
    assert conn.execute("SELECT count(*) FROM notes").fetchone() == (0,)


def test_an_exclusive_task_runs_one_at_a_time_outlives_its_lease_and_holds_up_nothing(conn, work):
    go = threading.Event()
    long = SystemTask("long", lambda task: go.wait(), timeout=None, exclusive=True)
    bundles = only(long, SystemTask("short", lambda task: None))
    for _ in range(2):
        work.start(bundles=bundles, lease=1)
    Spotter.enqueue_many(conn, "core", "long", [{}] * 3)
    eventually(lambda: "running" in statuses(conn))

    Spotter.enqueue_many(conn, "core", "short", [{}] * 20)
    eventually(lambda: statuses(conn, "short") == ["succeeded"] * 20)
    time.sleep(2.1)  # A whole lease, and then a round of reaping.
    assert sorted(statuses(conn, "long")) == ["queued", "queued", "running"]

    go.set()
    eventually(lambda: statuses(conn, "long") == ["succeeded"] * 3)
    assert [len(task["system_log"]) for task in Spotter.list_tasks(conn, task="long")] == [2] * 3


def test_shutdown_tells_a_handler_which_hands_its_task_back(conn, work):
    def patient(task):
        task.stopping.wait()
        raise Interrupted

    bundles = only(SystemTask("patient", patient, timeout=None, exclusive=True, at_startup=True))
    for _ in range(2):  # The second start finds the first one's task waiting, and adds none.
        worker = work.start(bundles=bundles, schedules=True)
        eventually(worker.held.running)
        worker.stop()
        worker.thread.join()

    [task] = Spotter.list_tasks(conn)
    assert (task["status"], task["attempts"]) == ("queued", 0)
    assert task["invocation"]["kind"] == "system_action"


def test_a_drain_does_due_work_until_the_probe_says_none_is_left(conn, work):
    due = [JUNE, JUNE, JUNE.replace(day=2)]
    step = SystemTask("step", lambda task: due.pop(0) and None, probe=lambda _, now: due[0] <= now)
    work.drain(bundles=only(step), now=JUNE)
    assert statuses(conn) == ["succeeded"] * 2


def test_a_running_worker_notices_due_work(conn, work):
    due = []
    work.start(bundles=only(SystemTask("step", lambda _: due.pop(), probe=lambda *_: bool(due))))
    due.append(1)
    eventually(lambda: statuses(conn) == ["succeeded"])


def test_a_failing_probe_or_probed_task_does_not_spin(conn, work):
    broken = SystemTask("broken", lambda task: 1 / 0, probe=lambda *_: True)
    blind = SystemTask("blind", print, probe=lambda db, _: db.execute("SELECT nonsense"))
    work.drain(bundles=only(broken, blind))
    assert statuses(conn) == ["failed"]


def test_a_system_task_that_loses_its_connection_is_retried(conn, work):
    def fragile(task):
        with task.connection() as db:
            db.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    bundles = only(SystemTask("fragile", fragile))
    register_builtins(conn, bundles)
    task_id = Spotter.enqueue(conn, "core", "fragile")
    work.drain(bundles=bundles, now=JUNE)

    task = Spotter.get_task(conn, task_id)
    assert (task["status"], task["attempts"]) == ("queued", 0)
    assert "AdminShutdown" in task["system_log"][1]["error"]["message"]


def test_a_bundle_adds_gauges_and_a_broken_one_hides_no_other(work, caplog):
    def answer(db):
        yield Gauge("spotter_answer", "From SQL", db.execute("SELECT 42.0").fetchone()[0])

    caplog.set_level("INFO")
    bundles = [Bundle(gauges=lambda db: db.execute("SELECT nonsense")), Bundle(gauges=answer)]
    with monitoring(work.start(bundles=bundles), "127.0.0.1", 0):
        address = f"http://127.0.0.1:{caplog.records[-1].fields['port']}/metrics"
        for _ in range(2):
            assert "spotter_answer 42.0" in httpx.get(address, trust_env=False).text
    assert caplog.text.count("nonsense") == 1


def test_a_preflight_check_can_refuse(work):
    def refuse(conn):
        raise SpotterError("wrong folder")

    with pytest.raises(SpotterError, match="wrong folder"):
        work.drain(bundles=only(preflight=refuse))


def test_a_worker_refuses_built_ins_that_were_not_registered(dsn):
    with pytest.raises(SpotterError, match="spotter migrate"):
        Worker(Options(dsn, drain=True), only(SystemTask("new", print))).run()


def test_the_shipped_built_ins_drain_in_process(dsn, make_app):
    app = make_app(hello="return 1")
    task_id = app.enqueue("hello")
    Spotter().drain(dsn, apps=[app.folder])
    assert app.task(task_id)["result"] == 1
