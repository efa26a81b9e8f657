import psycopg
import pytest
from psycopg.rows import dict_row

from spotter import Forbidden, InvalidInput, NotFound, Spotter
from spotter.db.connection import connect
from spotter.db.privileges import change_levels
from spotter.runtime.worker import routing
from testbed.processes import eventually


def on(event, task="job", **more):
    return {"kind": "event", "eventIdentifier": event, "taskIdentifier": task, **more}


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def test_each_matching_trigger_makes_one_task_and_only_in_the_emitting_app(make_app, work):
    heavy = on("lifted", condition="event.data.kg > 99", triggerKey="heavy")
    heavy["dataTemplate"] = {"by": "{{ event.targetUserId }}"}
    app = make_app({"triggers": [on("lifted"), heavy, on("rested")]}, job="pass")
    other = make_app({"triggers": [on("lifted")]}, slug="other", job="pass")
    app.emit("lifted", {"kg": 50})
    targets = {"target_location_folder_id": "f", "target_location_object_key": 'a"b'}
    event_id = app.emit("lifted", {"kg": 100}, target_user_id="u1", **targets)

    work.drain(app, other)

    assert other.tasks() == []
    assert [task["data"] for task in app.tasks()] == [{}, {}, {"by": "u1"}]
    assert app.tasks()[-1]["invocation"] == {
        "kind": "event",
        "invokeContext": {
            "eventId": event_id,
            "emitterId": "gym",
            "eventIdentifier": "lifted",
            "eventData": {"kg": 100},
            "triggerKey": "heavy",
            "targetUserId": "u1",
            "targetLocation": {"folderId": "f", "objectKey": 'a"b'},
        },
    }


def test_an_event_joins_the_callers_transaction_which_survives_a_refusal(dsn, conn, make_app):
    make_app(job="pass")
    with psycopg.connect(dsn, row_factory=dict_row, options="-c search_path=") as host:
        Spotter.emit(host, "gym", "undone")
        Spotter.enqueue(host, "gym", "job")
        host.rollback()
        Spotter.emit(host, "gym", "kept")
        with pytest.raises(NotFound, match="unknown emitter"):
            Spotter.emit(host, "nobody", "kept")
        with pytest.raises(NotFound, match="declares no task"):
            Spotter.enqueue(host, "gym", "nothing")
        with pytest.raises(InvalidInput, match="identifier"):
            Spotter.emit(host, "gym", "Kept\n")
        assert Spotter.list_events(conn) == []
    assert [event["event_identifier"] for event in Spotter.list_events(conn)] == ["kept"]
    assert Spotter.list_tasks(conn) == []


def test_a_role_needs_only_the_level_tasks_to_emit_and_enqueue(conn, make_app):
    make_app(job="pass")
    with conn.transaction(force_rollback=True):
        conn.execute("CREATE ROLE web")
        change_levels(conn, "web", add=["tasks"])
        conn.execute("SET LOCAL ROLE web")
        assert all(
            conn.execute(
                "SELECT spotter.emit('gym', 'x'), spotter.enqueue('gym', 'job')"
            ).fetchone()
        )


def test_data_that_is_too_large_or_unstorable_is_refused(conn, make_app):
    app = make_app(job="pass")
    for data, cause in [
        ({"text": "x" * 2**20}, "larger than 1 MB"),
        ({"text": "a\0b"}, "text: text holds a NUL"),
        ({"text": "\ud800"}, "surrogate"),
        ({"kg": [float("nan")]}, r"kg\[0\]: nan"),
        ({"when": object()}, "not JSON"),
        (nested(65), "nested"),
        ([1], "object"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            app.emit("x", data)
        with pytest.raises(InvalidInput, match=cause):
            app.enqueue_many("job", [{}, data])
    for data, cause in [
        ("jsonb_build_object('a', repeat('x', 1048576))", "larger than 1 MB"),
        ("""(repeat('{"a":', 65) || 1 || repeat('}', 65))::jsonb""", "nested"),
        ("""'{"a": [1e9000]}'""", "number too large"),
        ("NULL", "object"),
    ]:
        for call in ("emit('gym', 'x'", "enqueue('gym', 'job'"):
            with pytest.raises(psycopg.DataError, match=cause):
                conn.execute(f"SELECT spotter.{call}, {data})")
    assert app.tasks() == Spotter.list_events(conn) == []
    assert app.emit("x", nested(64))


def test_an_odd_event_fails_only_its_own_task(conn, make_app, work):
    twice = {"one": "{{ event.data.v }}", "two": "{{ event.data.v }}"}
    app = make_app({"triggers": [on("x", dataTemplate=twice)]}, job="pass")
    app.emit("x", {"v": "x" * 600_000})
    app.emit("x", {"v": 1})
    work.drain(app)

    oversized, plain = conn.execute("SELECT id, status, error FROM spotter.tasks ORDER BY id")
    assert oversized[2] == {
        "code": "INVALID_DATA",
        "message": "the task's data is larger than 1 MB",
    }
    assert plain[1] == "succeeded"
    with pytest.raises(InvalidInput, match="no data to run with"):
        Spotter.retry_task(conn, oversized[0])


def test_a_large_event_or_many_tasks_wake_workers_once(dsn, make_app):
    app = make_app(job="pass")
    with connect(dsn) as listener:
        listener.execute("LISTEN spotter")
        for add in (
            lambda: app.emit("x", {"text": "ש" * 4000}),
            lambda: app.enqueue_many("job", [{}] * 5000),
        ):
            add()
            assert [note.payload for note in listener.notifies(timeout=0.1)] == [""]
    assert len(app.tasks()) == 5000


def test_an_event_that_commits_late_is_still_handled(conn, dsn, make_app, work, monkeypatch):
    """Each handled event brings another, so no batch is short and only a rewind looks back."""
    monkeypatch.setattr(routing, "_BATCH", 1)
    app = make_app({"triggers": [on("late")]}, job="pass")
    conn.execute("""
        CREATE FUNCTION another() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN PERFORM spotter.emit('gym', 'filler'); RETURN NULL; END $$;
        CREATE TRIGGER another AFTER INSERT ON spotter_private.handled_events
        FOR EACH ROW EXECUTE FUNCTION another()
    """)
    with psycopg.connect(dsn) as slow:
        Spotter.emit(slow, "gym", "late")
        app.emit("filler")
        worker = work.start(app)
        eventually(lambda: worker.router.handled)
    eventually(lambda: app.tasks(status="succeeded"))


def test_a_task_that_commits_late_does_not_wait_for_the_backlog(dsn, make_app, work):
    app = make_app(job="time.sleep(0.1)")
    with psycopg.connect(dsn) as slow:
        late = Spotter.enqueue(slow, "gym", "job")
        app.enqueue_many("job", [{}] * 2000)
        work.start(app, concurrency=1)
        eventually(lambda: app.tasks(status="succeeded"))
    app.wait(late)


def test_a_subscriber_hears_of_enqueued_tasks_and_cannot_loop_for_ever(conn, make_app, work):
    app = make_app(job="pass")
    app.enqueue("job")
    assert Spotter.list_events(conn) == []

    event = "core:serverless_task_enqueued"
    spy = make_app({"subscribedCoreEvents": [event], "triggers": [on(event)]}, "spy", job="pass")
    task_id = app.enqueue("job")
    work.drain(app, spy)

    heard = spy.tasks()
    assert heard[0]["invocation"]["invokeContext"]["eventData"]["innerTaskId"] == task_id
    assert [task["status"] for task in heard] == ["succeeded"] * 49 + ["failed"]
    assert "depth limit of 50" in heard[-1]["error"]["message"]


def test_registering_has_the_manifests_checks(conn, make_app, work):
    app = make_app({"triggers": [on("x", triggerKey="taken")]}, job="pass")
    for trigger, cause in [
        (on("y", triggerKey="taken"), "already has"),
        (on("y", "absent"), "not a declared task"),
        (on("core:y"), "subscribedCoreEvents"),
        ({"kind": "user_action", "taskIdentifier": "job"}, "only be declared in the manifest"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            Spotter.register_trigger(conn, "gym", trigger)
    with pytest.raises(InvalidInput, match="in the manifest"):
        Spotter.unregister_trigger(conn, "gym", "taken")

    trigger_id = Spotter.register_trigger(conn, "gym", on("y"))
    app.emit("y")
    work.drain(app)
    Spotter.unregister_trigger(conn, "gym", trigger_id)
    app.emit("y")
    work.drain(app)
    assert len(app.tasks()) == 1


def test_a_user_action_keeps_to_its_scope_and_condition(conn, make_app):
    action = {
        "kind": "user_action",
        "taskIdentifier": "job",
        "scope": {"user": {"permissions": ["READ", "WRITE"]}, "folder": {"folderId": "f"}},
        "condition": "invocation.userId !== 'guest'",
    }
    app = make_app({"triggers": [action]}, job="pass", hidden="pass")

    def invoke(task="job", **changes):
        actor = {"user_id": "u", "permissions": ["READ", "WRITE"], "folder_id": "f", **changes}
        return Spotter.invoke_user_action(conn, "gym", task, **actor)

    for outside in ({"permissions": ["READ"]}, {"folder_id": "g"}, {"folder_id": None}):
        with pytest.raises(Forbidden):
            invoke(**outside)
    with pytest.raises(NotFound):
        invoke("hidden")
    assert invoke(user_id="guest") is None
    assert [invoke()] == [task["id"] for task in app.tasks()]
    [task] = app.tasks()
    assert (task["invocation"]["kind"], task["target_location_folder_id"]) == ("user_action", "f")
