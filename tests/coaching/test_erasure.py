"""Forgetting a trainee or a studio, and erasing old texts."""

import json

import pytest

from spotter import InvalidInput
from spotter.coaching.inbox.retention import erase_old_texts
from spotter.coaching.transaction import Database
from testbed.processes import eventually
from tests.support.dumps import pg_dump
from tests.support.platform import NOW, ago, ahead

TELL = {"notify": True, "notifyBody": "Hello {first name}"}
FLOW = {
    "nodes": [
        {"id": "hi", "type": "message", "body": "{first name}!"},
        {"type": "task", "id": "go"},
    ]
}
ITEM_EVENTS = [f"core:inbox_item_{name}" for name in ("opened", "closed", "reassigned")]
APP = {
    "slug": "crm",
    "label": "CRM",
    "description": "Copies items.",
    "subscribedCoreEvents": ITEM_EVENTS,
    "runtimeWorkers": {"main": {"description": "Runs.", "entrypoint": "crm.py"}},
    "tasks": [
        {
            "identifier": "copy",
            "label": "Copy",
            "description": "Copies one.",
            "handler": {"type": "runtime", "identifier": "main"},
        }
    ],
    "triggers": [
        {
            "kind": "event",
            "eventIdentifier": event,
            "taskIdentifier": "copy",
            "dataTemplate": {"who": "{{ event.data.clientId }}"},
        }
        for event in ITEM_EVENTS
    ],
}
HANDLER = """
def handle(task):
    task.log(f"copied {task.data}")
    return {"copied": task.data["who"]}
"""


def live_a_while(platform, app, studio, id, name):
    """Leaves a trace of one trainee in every kind of record."""
    spotter, conn, own = platform.spotter, platform.conn, {"studio_id": studio, "client_id": id}
    platform.add("clients", id, studio_id=studio, first_name=name, last_seen_at=ago(10))
    platform.add("technique_videos", f"video-of-{id}", **own)
    platform.add("form_responses", f"form-of-{id}", **own)
    platform.sweep()
    conn.execute("SELECT spotter.form_filled(%s, %s)", [studio, f"form-of-{id}"])
    item = spotter.add_item(conn, studio, id, f"Call {name}", note=f"{name} asked")
    spotter.close_item(conn, studio, item["id"], actor="coach", note=f"{name} is fine")
    spotter.drain(platform.dsn, apps=[app], now=NOW, sender=repr)
    spotter.mute_client(conn, studio, id, types=["NO_WORKOUT"], reason=f"{name} is injured")
    platform.change("clients", id, studio_id=studio, status="FROZEN")
    platform.sweep()
    conn.execute("SELECT spotter.coaches_changed(%s, %s)", [studio, id])


@pytest.fixture
def lived(platform, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(APP))
    (tmp_path / "workers").mkdir()
    (tmp_path / "workers" / "crm.py").write_text(HANDLER)
    platform.spotter.install_app(platform.conn, tmp_path)
    platform.studio("studio-two")
    for studio in ("s1", "studio-two"):
        platform.add("form_templates", "f1", studio_id=studio)
        platform.configure("INACTIVE", studio, **TELL)
        platform.configure("FORM_FILLED", studio, **TELL)
        platform.configure("TECHNIQUE_VIDEO", studio, flow=FLOW)
    live_a_while(platform, tmp_path, "s1", "keeper-77", "Keepname")
    live_a_while(platform, tmp_path, "studio-two", "leaver-42", "Leavename")
    assert "succeeded" in platform.task_statuses("copy")
    return platform


def lines_with(platform, *words):
    dump = pg_dump(platform.dsn, "--exclude-schema=spotter_source")
    return [line for line in dump.splitlines() if any(word in line for word in words)]


@pytest.mark.parametrize("way", ["deleted_at", "missing"])
def test_no_table_holds_a_forgotten_trainee(lived, cli, way):
    kept = lines_with(lived, "keeper-77", "Keepname")
    assert len(lines_with(lived, "leaver-42", "Leavename")) > 20
    assert "delete them first" in cli("clients", "forget", "studio-two", "leaver-42", code=1).stderr
    if way == "missing":
        lived.remove("clients", "leaver-42")
    else:
        lived.change("clients", "leaver-42", "studio-two", deleted_at=NOW)
    assert "Records erased" in cli("clients", "forget", "studio-two", "leaver-42").stdout
    assert lines_with(lived, "keeper-77", "Keepname") == kept
    lived.sweep()
    lived.drain()
    assert lines_with(lived, "leaver-42", "Leavename") == []


def test_a_trainee_with_the_same_id_in_another_studio_is_not_forgotten(lived):
    kept = lines_with(lived, "keeper-77")
    assert lived.spotter.forget_client(lived.conn, "studio-two", "keeper-77") == 0
    assert lines_with(lived, "keeper-77") == kept


def test_no_table_holds_a_forgotten_studio(lived):
    kept = lines_with(lived, "keeper-77", "Keepname")
    with pytest.raises(InvalidInput, match="still live"):
        lived.spotter.forget_studio(lived.conn, "studio-two")
    lived.change("studios", "studio-two", deleted_at=NOW)
    lived.spotter.forget_studio(lived.conn, "studio-two")
    assert lines_with(lived, "keeper-77", "Keepname") == kept
    lived.sweep()
    assert lines_with(lived, "studio-two", "leaver-42", "Leavename") == []


def test_old_texts_are_erased_and_nothing_is_raised_twice(platform):
    platform.crowd(2)
    platform.configure("INACTIVE", **TELL)
    platform.sweep()
    platform.drain()
    platform.act("close", "INACTIVE:c1", note="Has a cold")

    def erase(now):
        return erase_old_texts(Database(platform.conn, now=now), 30, lambda: False).total()

    assert (erase(ahead(30)), erase(ahead(31)), erase(ahead(31))) == (0, 3, 0)
    assert lines_with(platform, "Hello Trainee", "Has a cold") == []
    assert [item["detail"] is None for item in platform.items()] == [True, False]
    total = platform.sweep(ahead(31)).total
    assert (total.raised, total.messages) == (0, 0)


def test_the_scheduler_erases_only_when_it_is_asked_to(platform, cli):
    platform.crowd(1)
    platform.sweep()
    platform.act("close", "INACTIVE:c1")
    cli("worker", "--drain")
    assert platform.item("INACTIVE:c1")["detail"]
    cli.start("run", "--history-days", "30")
    eventually(lambda: platform.item("INACTIVE:c1")["detail"] is None)
