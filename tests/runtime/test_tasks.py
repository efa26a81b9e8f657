from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from spotter import InvalidInput, Spotter
from spotter.db.connection import connect
from testbed.processes import eventually, wait_for_blocked

AFTER = [{"taskIdentifier": "after", "dataTemplate": {"error": "{{ task.error.code }}"}}]


def entry_types(task):
    return [entry["type"] for entry in task["system_log"]]


@pytest.mark.parametrize("pause", ["pass", "await asyncio.sleep(0)"])
def test_a_handler_reports_progress_logs_and_a_result(make_app, work, pause):
    app = make_app(
        job=f"""
        {pause}
        task.progress(percent=50, message="half")
        for line in range(205):
            task.log(f"line {{line}}")
        return [task.data, task.attempt, task.invocation["kind"]]
        """
    )
    task_id = app.enqueue("job", {"name": "נועה"})
    work.drain(app)

    task = app.task(task_id)
    assert task["result"] == [{"name": "נועה"}, 1, "app_action"]
    assert task["progress"]["details"] == {"percent": 50}
    assert task["progress"]["executorMetadata"]["type"] == "runtime"
    assert [entry["message"] for entry in task["task_log"]] == [f"line {n}" for n in range(5, 205)]
    assert entry_types(task) == ["started", "success"]


def test_two_workers_run_each_of_many_tasks_once(make_app, work):
    app = make_app(
        plain="mark('ran', task.id)", waiting="await asyncio.sleep(0); mark('ran', task.id)"
    )
    for _ in range(2):
        work.start(app)
    ids = app.enqueue_many("plain", [{}] * 4000) + app.enqueue_many("waiting", [{}] * 2000)
    eventually(
        lambda: (
            not app.conn.execute("SELECT FROM spotter_private.leases").rowcount
            and len(app.marks("ran")) >= 6000
        )
    )
    assert sorted(map(int, app.marks("ran"))) == ids


def test_unstorable_errors_and_results_fail_only_their_own_tasks(make_app, work):
    app = make_app(
        job="""
        if task.data["n"] == 3:
            raise ValueError("bad\\0byte")
        return float("nan") if task.data["n"] == 7 else "fine"
        """,
        quits="raise SystemExit(3)",
    )
    app.enqueue_many("job", [{"n": n} for n in range(10)])
    app.enqueue("quits")
    work.drain(app)

    assert len(app.tasks(status="succeeded")) == 8
    nul, nan, quit = (task["error"] for task in app.tasks(status="failed"))
    assert nul["message"] == "ValueError: bad\\x00byte"
    assert "job.py" in nul["details"]["traceback"]
    assert (nan["code"], quit["message"]) == ("INVALID_RESULT", "SystemExit: 3")
    assert "nan is not a JSON number" in nan["message"]


def test_retries_end_at_five_attempts_and_only_the_last_has_effects(conn, make_app, work):
    app = make_app(
        job="task.emit('tried', {'n': task.attempt}); raise spotter.Retry(0)", after="pass"
    )
    task_id = app.enqueue("job", on_complete=AFTER)
    work.drain(app)

    task = app.task(task_id)
    assert (task["status"], task["attempts"]) == ("failed", 5)
    assert entry_types(task) == ["started", "error", "requeue"] * 4 + ["started", "error"]
    assert [child["data"] for child in app.tasks("after")] == [{"error": "RETRY"}]
    assert [event["data"] for event in Spotter.list_events(conn)] == [{"n": 5}]


def test_an_impossible_retry_delay_is_a_clear_error(make_app, work):
    app = make_app(job="raise spotter.Retry(task.data['delay'])")
    app.enqueue_many("job", [{"delay": delay} for delay in (-0.001, 10**15, "soon")])
    work.drain(app)
    assert [task["error"]["code"] for task in app.tasks()] == ["INVALID_RETRY_DELAY"] * 3


def test_delays_follow_the_workers_clock(make_app, work):
    app = make_app(job="if task.attempt == 1: raise spotter.Retry(3600)")
    task_id = app.enqueue("job", delay=3600)
    seen = []
    for minutes in (59, 61, 120, 122):
        work.drain(app, now=datetime.now(UTC) + timedelta(minutes=minutes))
        seen.append((app.task(task_id)["status"], app.task(task_id)["attempts"]))
    assert seen == [("queued", 0), ("queued", 1), ("queued", 1), ("succeeded", 2)]
    for delay in (-1, 1e18, float("nan")):
        with pytest.raises(InvalidInput, match="delay"):
            app.enqueue("job", delay=delay)


def test_an_idempotency_key_makes_one_task_even_in_a_race(dsn, make_app, work):
    app = make_app(job="pass")
    with psycopg.connect(dsn) as first, connect(dsn) as second, ThreadPoolExecutor() as threads:
        task_id = Spotter.enqueue(first, "gym", "job", idempotency_key="a")
        racing = threads.submit(Spotter.enqueue, second, "gym", "job", idempotency_key="a")
        wait_for_blocked(app.conn)
        first.commit()
        assert racing.result() == task_id
    work.drain(app)
    b, a, none, b_again = app.enqueue_many("job", [{}] * 4, idempotency_keys=["b", "a", None, "b"])
    assert (a, b_again) == (task_id, b)
    assert [task["id"] for task in app.tasks()] == [a, b, none]


def test_chains_see_their_parent_and_inherit_its_targets(make_app, work):
    seen = {"seen": "{{ [task.data.n, task.result, executorMetadata.type] }}"}
    trigger = {
        "kind": "event",
        "eventIdentifier": "go",
        "taskIdentifier": "job",
        "dataTemplate": {"n": 1},
        "onComplete": [
            {"taskIdentifier": "after", "dataTemplate": seen, "onComplete": AFTER},
            {"taskIdentifier": "after", "condition": "!task.success"},
        ],
        "onProgress": [
            {
                "taskIdentifier": "step",
                "condition": "progressReport.code !== 'quiet'",
                "dataTemplate": {"code": "{{ progressReport.code }}{{ jobInput.n }}"},
            }
        ],
    }
    job = (
        "task.data.clear()\nfor code in ('a', 'quiet', 'b'): task.progress(code=code)\nreturn 'ok'"
    )
    app = make_app({"triggers": [trigger]}, job=job, after="pass", step="pass")
    app.emit("go", target_user_id="u1")
    work.drain(app)

    parent, *children = app.tasks()
    assert [(task["invocation"]["kind"], task["data"]) for task in children] == [
        ("task_progress_child", {"code": "a1"}),
        ("task_progress_child", {"code": "b1"}),
        ("task_complete_child", {"seen": [1, "ok", "runtime"]}),
        ("task_complete_child", {"error": None}),
    ]
    assert {task["target_user_id"] for task in children} == {"u1"}
    assert children[2]["invocation"]["invokeContext"]["parentTask"]["id"] == parent["id"]


def test_a_wrong_chain_is_refused_or_fails_only_its_child(conn, make_app, work):
    app = make_app(job="pass")
    with pytest.raises(InvalidInput, match=r"onComplete\[0\]\.condition"):
        app.enqueue("job", on_complete=[{"taskIdentifier": "job", "condition": "a b"}])
    call = "SELECT spotter.enqueue('gym', 'job', on_complete => %s)"
    with pytest.raises(psycopg.errors.NoDataFound, match="no task 'absent'"):
        conn.execute(
            call, ['[{"taskIdentifier": "job", "onComplete": [{"taskIdentifier": "absent"}]}]']
        )
    conn.execute(call, ['[{"taskIdentifier": "job", "condition": "a b"}]'])
    conn.execute(call, ['[{"taskIdentifier": "job", "condition": 5}]'])
    work.drain(app)
    assert [task["status"] for task in app.tasks()] == ["succeeded"] * 2 + ["failed"] * 2


@pytest.mark.parametrize("stall", ["wait_for('never')", "await asyncio.sleep(99)"])
def test_a_timeout_stops_the_handler_and_frees_its_slot(make_app, work, stall):
    job = f"try:\n    if task.data: {stall}\nfinally:\n    mark('ended')"
    app = make_app({"timeoutSeconds": 0.1}, job=job, after="pass")
    slow, quick = app.enqueue("job", {"stall": 1}, on_complete=AFTER), app.enqueue("job")
    work.drain(app, concurrency=1)
    assert app.task(slow)["error"] == {
        "code": "TIMEOUT",
        "message": "the task timed out after 0.1 s",
    }
    assert app.task(quick)["status"] == "succeeded"
    assert len(app.tasks("after")) == 1
    eventually(lambda: len(app.marks("ended")) == 2)


def test_slow_handlers_keep_to_their_concurrency_and_hold_up_no_other_task(make_app, work):
    app = make_app(slow="if task.data: mark('began'); wait_for('go')", quick="pass")
    app.enqueue_many("slow", [{}] * 300 + [{"stall": 1}] * 50)
    work.start(app, concurrency=3)
    eventually(lambda: len(app.marks("began")) == 3)

    app.wait(app.enqueue("quick"))
    eventually(lambda: len(app.tasks("slow", "running")) == 3)  # The rest were handed back.
    assert {task["attempts"] for task in app.tasks("slow", "queued")} == {0}
    assert len(app.marks("began")) == 3


def test_a_worker_claims_only_what_it_can_run(make_app, work):
    mine, other = make_app(job="pass"), make_app(slug="other", job="pass")
    task_id = other.enqueue("job")
    work.drain(mine)
    assert other.task(task_id)["status"] == "queued"


def test_cancel_stops_a_running_task_and_retry_runs_it_again(conn, make_app, work):
    job = """
        if not task.stopping.wait(0 if (HERE / "go").exists() else 30):
            return "done"
        try:
            task.progress(percent=1)
        except spotter.LeaseLost:
            mark("refused")
    """
    app = make_app(job=job, after="pass")
    worker = work.start(app, lease=1)
    task_id = app.enqueue("job", on_complete=AFTER)
    eventually(worker.held.running)
    Spotter.cancel_task(conn, task_id)
    eventually(lambda: app.marks("refused") and worker.held.is_empty())
    assert [task["status"] for task in app.tasks()] == ["cancelled"]

    app.release()
    Spotter.retry_task(conn, task_id)
    assert app.wait(task_id)["result"] == "done"
    for refused in (Spotter.retry_task, Spotter.cancel_task):
        with pytest.raises(InvalidInput, match="succeeded"):
            refused(conn, task_id)


def test_a_stale_attempt_has_no_effect_beside_its_successor_in_one_batch(conn, dsn, make_app, work):
    app = make_app(
        job="mark('began'); wait_for('go'); task.emit('done')", after="pass", plug="pass"
    )
    worker = work.start(app)
    task_id = app.enqueue("job", on_complete=AFTER)
    eventually(lambda: app.marks("began"))
    Spotter.cancel_task(conn, task_id)
    Spotter.retry_task(conn, task_id)
    eventually(lambda: len(app.marks("began")) == 2)

    with psycopg.connect(dsn) as blocker:  # Holds up one batch, so that the next has both.
        blocker.execute("LOCK spotter_private.finished_tasks IN SHARE MODE")
        app.enqueue("plug")
        wait_for_blocked(conn)
        app.release()
        eventually(lambda: worker.held.endings.qsize() == 2)
    app.wait(task_id)
    assert (len(app.tasks("after")), len(Spotter.list_events(conn))) == (1, 1)


def test_lifecycle_updates_reach_a_watcher_and_are_not_written_without_one(conn, make_app, work):
    job = "task.progress(percent=5)\nif task.attempt == 1: raise spotter.Retry(0)"
    app = make_app(job=job, bad="1 / 0")
    app.enqueue("job")
    work.drain(app)
    assert conn.execute("SELECT FROM spotter_private.task_updates").rowcount == 0

    with Spotter.watch_tasks(conn, app="gym", timeout=0) as updates:
        for name in ("job", "bad"):
            app.enqueue(name)
            work.drain(app)
        assert [update["type"].removeprefix("task_") for update in updates] == [
            *("started", "progress", "requeued", "started", "progress", "completed"),
            *("started", "failed"),
        ]


def test_pruning_removes_only_what_finished_long_ago(conn, make_app, work):
    app = make_app(job="task.log('x')")
    old, waiting = app.enqueue("job", idempotency_key="a"), app.enqueue("job", delay=timedelta(99))
    app.emit("x")
    for days, left in ((0, [old, waiting]), (29, [old, waiting]), (31, [waiting])):
        work.drain(app, now=datetime.now(UTC) + timedelta(days))
        assert [task["id"] for task in app.tasks()] == left
    for table in ("handled_events", "task_logs", "idempotency_keys"):
        assert conn.execute(f"SELECT FROM spotter_private.{table}").rowcount == 0


@pytest.mark.parametrize("analysed", ["when empty", "never"])
def test_rows_read_follow_the_work_not_the_history(conn, make_app, work, analysed):
    trigger = {
        "kind": "event",
        "eventIdentifier": "x",
        "taskIdentifier": "job",
        "onComplete": AFTER,
    }
    app = make_app({"triggers": [trigger]}, job="task.log('x')", after="pass")
    conn.execute(f"ALTER DATABASE {conn.info.dbname} SET plan_cache_mode = force_generic_plan")
    if analysed == "when empty":
        conn.execute("VACUUM ANALYZE")
    conn.execute("""
        INSERT INTO spotter_private.finished_tasks
            (id, created_at, finished_at, kind_id, attempts, status, data, invocation)
        SELECT -n, now(), now(), 1, 1, 'succeeded', '{}', '{}' FROM generate_series(1, 20000) AS n
    """)
    app.enqueue_many("job", [{}] * 5000, delay=3600)
    for _ in range(4):
        app.emit("x")

    def rows_read():
        others = """
            SELECT FROM pg_stat_activity
            WHERE datname = current_database() AND backend_type = 'client backend'
        """
        eventually(lambda: conn.execute(others).rowcount == 1)  # A session reports as it ends.
        conn.execute("SELECT pg_stat_force_next_flush()")
        return conn.execute("""
            SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables)
                + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes)
        """).fetchone()[0]

    before = rows_read()
    work.drain(app)
    assert 8 < rows_read() - before < 2000
    assert len(app.tasks("after", "succeeded")) == 4
