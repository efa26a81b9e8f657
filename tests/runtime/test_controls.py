"""Retries, overlap, pausing, keys, and what a handler can start."""

import time
from datetime import UTC, datetime, timedelta
from itertools import accumulate

import psycopg
import pytest

from spotter import InvalidInput, NotFound, Spotter
from testbed.processes import eventually

JUNE = datetime(2026, 6, 1, 9, tzinfo=UTC)
HOURLY = {
    "kind": "schedule",
    "triggerKey": "hourly",
    "taskIdentifier": "job",
    "config": {"kind": "interval", "interval": 1, "unit": "hours"},
}


def with_retry(app, seconds):
    for task in app.manifest["tasks"]:
        task["retry"] = {"backoffSeconds": seconds}
    app.install()
    return app


def test_a_retry_policy_doubles_its_delay_and_ends_at_five_attempts(make_app, work):
    app = with_retry(make_app(job="1 / 0", final="raise spotter.TaskError('no')"), 10)
    task_id, final = app.enqueue("job"), app.enqueue("final")
    for hour in range(5):
        work.drain(app, now=JUNE + timedelta(hours=hour))

    task = app.task(task_id)
    delays = [entry["delayMs"] for entry in task["system_log"] if entry["type"] == "requeue"]
    assert delays == [10_000, 20_000, 40_000, 80_000]
    assert (task["status"], task["attempts"]) == ("failed", 5)
    assert (app.task(final)["status"], app.task(final)["attempts"]) == ("failed", 1)


def test_a_retry_policy_covers_a_timeout(make_app, work):
    app = make_app({"timeoutSeconds": 0.3}, job="if task.attempt == 1: wait_for('never')")
    task_id = with_retry(app, 0).enqueue("job")
    work.drain(app)
    task = app.task(task_id)
    assert (task["status"], task["system_log"][1]["error"]["code"]) == ("succeeded", "TIMEOUT")


def test_a_schedule_can_skip_a_bucket_while_its_last_task_is_unfinished(make_app, work, set_clock):
    set_clock("2026-05-04T09:30Z")
    triggers = [{**HOURLY, "overlap": "skip"}, {**HOURLY, "triggerKey": "always"}]
    app = make_app({"triggers": triggers}, job="pass")
    for hour, apps in ((10, []), (11, []), (12, [app]), (13, [app])):
        set_clock(f"2026-05-04T{hour}:00Z")
        if apps:
            work.drain(app)
        work.drain(schedules=True)
        app.install()  # An upgrade does not forget the unfinished task.

    fired = {"hourly": [], "always": []}
    for context in (task["invocation"]["invokeContext"] for task in app.tasks()):
        fired[context["triggerKey"]].append(int(context["timestampBucket"][11:13]))
    assert fired == {"hourly": [10, 12, 13], "always": [10, 11, 12, 13]}


def test_a_paused_app_gathers_tasks_and_runs_them_when_resumed(
    conn, cli, make_app, work, set_clock
):
    set_clock("2026-05-04T09:30Z")
    on_go = {"kind": "event", "eventIdentifier": "go", "taskIdentifier": "job"}
    app = make_app({"triggers": [HOURLY, on_go]}, job="pass")
    cli("apps", "pause", "gym")
    app.install()
    app.emit("go")
    set_clock("2026-05-04T10:00Z")
    work.drain(app, schedules=True)
    assert [task["status"] for task in app.tasks()] == ["queued"] * 2
    assert Spotter.list_apps(conn)[0]["paused"]

    work.start(app)
    cli("apps", "resume", "gym")
    eventually(lambda: len(app.tasks(status="succeeded")) == 2)


def test_cancelling_a_task_frees_its_key(conn, make_app, work):
    app = make_app(job="pass")
    Spotter.cancel_task(conn, app.enqueue("job", idempotency_key="june"))
    second = app.enqueue("job", idempotency_key="june")
    work.drain(app)
    assert [task["status"] for task in app.tasks()] == ["cancelled", "succeeded"]
    assert app.enqueue("job", idempotency_key="june") == second


def test_many_tasks_can_be_retried_at_once(conn, cli, make_app, work):
    app, other = make_app(job="1 / 0", rest="1 / 0"), make_app(slug="other", job="1 / 0")
    app.enqueue_many("job", [{}] * 3)
    app.enqueue("rest")
    other.enqueue("job")
    Spotter.cancel_task(conn, app.enqueue("job"))
    unparsed = '[{"taskIdentifier": "job", "condition": "a b"}]'
    conn.execute("SELECT spotter.enqueue('gym', 'rest', on_complete => %s)", [unparsed])
    work.drain(app, other)

    assert "again: 3." in cli("tasks", "retry", "--app", "gym", "--task", "job").stdout
    assert Spotter.retry_tasks(conn, status="cancelled") == 1
    assert Spotter.retry_tasks(conn) == 3
    assert [task["error"]["code"] for task in app.tasks(status="failed")] == ["INVALID_DATA"]
    assert "give either" in cli("tasks", "retry", code=2).stderr
    with pytest.raises(InvalidInput, match="only failed or cancelled"):
        Spotter.retry_tasks(conn, status="succeeded")
    with pytest.raises(NotFound, match="gim"):
        Spotter.retry_tasks(conn, app="gim")


def test_a_handler_enqueues_once_with_its_final_outcome(make_app, work):
    job = """
        task.enqueue("step", {"n": task.attempt}, on_complete=[{"taskIdentifier": "after"}])
        task.enqueue("step", {"n": "later"}, delay=3600)
        for key in ("taken", "new", "new"):
            task.enqueue("step", {"n": key}, idempotency_key=key)
        if task.attempt < 3:
            raise spotter.Retry(0)
    """
    app = make_app(job=job, step="return task.depth", after="pass")
    app.enqueue("step", {"n": "first"}, idempotency_key="taken")
    app.enqueue("job")
    work.drain(app)

    steps = [(task["data"]["n"], task["result"]) for task in app.tasks("step")]
    assert steps == [("first", 1), (3, 2), ("later", None), ("new", 2)]
    assert len(app.tasks("after", "succeeded")) == 1


def test_a_wrong_enqueue_or_emit_raises_in_the_handler(make_app, work):
    calls = {
        "enqueue('absent')": "declares no task",
        "enqueue('job', [])": "JSON object",
        "enqueue('job', delay=-1)": "0 to 3650 days",
        "enqueue('job', idempotency_key='')": "1 to 512",
        "enqueue('job', idempotency_key=chr(0))": "cannot be stored",
        "enqueue('job', on_complete=[{'taskIdentifier': 'absent'}])": "not a declared task",
        "emit('Loud')": "a-z",
        "emit('done', target_user_id='u' * 5000)": "longer than 4096",
    }
    app = make_app(job="eval('task.' + task.data['call'])")
    app.enqueue_many("job", [{"call": call} for call in calls])
    work.drain(app)
    for task, cause in zip(app.tasks(), calls.values(), strict=True):
        assert cause in task["error"]["message"]


def test_a_handlers_transaction_is_covered_by_the_depth_limit(make_app, work):
    job = """
        with task.transaction() as db:
            db.execute("SELECT spotter.enqueue('gym', 'job')")
    """
    app = make_app(job=job)
    app.enqueue("job")
    work.drain(app)
    assert [task["status"] for task in app.tasks()] == ["succeeded"] * 50 + ["failed"]


def test_a_timeout_rolls_back_a_handlers_transaction_and_ends_its_statement(conn, make_app, work):
    conn.execute("CREATE TABLE notes (id int)")
    job = """
        with task.transaction() as db:
            db.execute("INSERT INTO notes VALUES (1)")
            db.execute("SELECT pg_sleep(99)")
    """
    app = make_app({"timeoutSeconds": 0.3}, job=job)
    task_id = app.enqueue("job")
    work.drain(app)
    assert app.task(task_id)["error"]["code"] == "TIMEOUT"
    locks = "SELECT FROM pg_locks WHERE relation = 'notes'::regclass"
    eventually(lambda: not conn.execute(locks).rowcount)
    assert conn.execute("SELECT FROM notes").rowcount == 0


def test_handlers_that_outlive_their_timeout_count_against_the_concurrency(make_app, work):
    job = "try:\n    mark('log', 1); time.sleep(0.7)\nfinally:\n    mark('log', -1)"
    app = make_app({"timeoutSeconds": 0.1}, job=job)
    app.enqueue_many("job", [{}] * 6)
    work.drain(app, concurrency=3)

    assert len(app.tasks(status="failed")) == 6
    assert max(accumulate(map(int, app.marks("log")))) == 3


def test_a_name_that_its_context_lacks_gets_a_warning(cli, make_app):
    trigger = {
        "kind": "event",
        "eventIdentifier": "paid",
        "taskIdentifier": "job",
        "condition": "data.amount > 0 && event.data.data !== undefined",
        "dataTemplate": {"lines": ["{{ {sum: event.data.sum} }} of {{ total }}", 1]},
        "onProgress": [
            {
                "taskIdentifier": "job",
                "condition": "progressReport.code && jobInput.n",
                "onComplete": [{"taskIdentifier": "job", "condition": "task.id && jobInput.n"}],
            }
        ],
    }
    app = make_app({"triggers": [trigger]}, job="pass")
    warnings = app.install()["warnings"]
    assert [warning.partition(" is ")[0] for warning in warnings] == [
        "triggers[0].condition: 'data'",
        "triggers[0].dataTemplate: 'total'",
        "triggers[0].onProgress[0].onComplete[0].condition: 'jobInput'",
    ]
    for command in ("validate", "install"):
        assert f"Warning: {warnings[0]}" in cli("apps", command, app.folder).stderr


def test_a_claim_reads_no_more_while_a_snapshot_stays_open(conn, dsn, make_app, work):
    """A claim from a lane's floor, beside one from the start of the queue."""
    app = make_app(job="pass")
    with psycopg.connect(dsn) as forgotten:
        forgotten.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        forgotten.execute("SELECT")
        app.enqueue_many("job", [{}] * 2000)
        time.sleep(1)  # A floor stays a second behind.
        worker = work.worker([app], drain=True)
        worker.run()

        def entries_read():
            count = (
                "SELECT pg_stat_get_xact_tuples_returned('spotter_private.queue_order'::regclass)"
            )
            with conn.transaction():
                [(before,)] = conn.execute(count)
                worker.held.claim(conn)
                return conn.execute(count).fetchone()[0] - before

        assert entries_read() == 0
        worker.held.lanes[0].floor = (JUNE.replace(year=2000), 0)
        assert entries_read() >= 2000


def test_work_that_commits_below_the_floor_is_found(conn, dsn, make_app, work):
    on_go = {"kind": "event", "eventIdentifier": "go", "taskIdentifier": "job"}
    app = make_app({"triggers": [on_go]}, job="pass")
    worker = work.start(app)
    with psycopg.connect(dsn) as slow:
        task = Spotter.get_task(slow, Spotter.enqueue(slow, "gym", "job"))
        event_id = Spotter.emit(slow, "gym", "go")
        app.emit("unheard")
        eventually(lambda: worker.held.lanes[0].floor[0] > task["run_at"])
        eventually(lambda: worker.router.floor > event_id)
    eventually(lambda: len(app.tasks(status="succeeded")) == 2)
