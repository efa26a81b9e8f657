"""What only the platform may do."""

from testbed.receiver import Receiver
from tests.support.openapi import validate
from tests.support.platform import NOW

RECORD = """[RECORD]
title.en = "Record"
enabled = true
swept = false
repeats = false
measure = "none"
"""


def test_shipped_and_custom_events(operator, gyms, tmp_path):
    gyms.override(tmp_path, catalogue=RECORD)
    for name, body, key in [
        ("form_filled", {"id": "r1"}, "FORM_FILLED:r1"),
        ("RECORD", {"clientId": "c1", "entity": 7, "evidence": {"kg": 90}}, "RECORD:7"),
    ]:
        first, again = (operator.post(f"/studios/s1/events/{name}", json=body) for _ in range(2))
        assert [item["autoKey"] for item in first.json()["items"]] == [key]
        assert (again.json()["raised"], again.json()["queued"]) == (0, False)
    assert gyms.item("RECORD:7")["evidence"] == {"kg": 90}


def test_tasks_and_sweeps(operator, gyms):
    ids = [str(gyms.spotter.enqueue(gyms.conn, "core", "sweep")) for _ in range(3)]
    first = operator.get("/tasks?app=core&task=sweep&limit=2").json()
    last = operator.get("/tasks", params={"task": "sweep", "cursor": first["nextCursor"]}).json()
    assert [task["id"] for task in first["tasks"] + last["tasks"]] == ids[::-1]
    assert operator.post(f"/tasks/{ids[0]}/cancel").json()["status"] == "cancelled"
    assert operator.post(f"/tasks/{ids[0]}/retry").json()["status"] == "queued"
    [sweep] = operator.get("/sweeps?failed=false").json()["sweeps"]
    assert sum(step["raised"] for step in sweep["steps"]) == 6


def test_the_webhooks_are_as_the_document_says(platform, monkeypatch):
    platform.add("clients", "c1")
    platform.add("form_templates", "f1")
    platform.add("form_responses", "r1")
    platform.configure("FORM_FILLED", notify=True, notifyBody="Thanks")
    with Receiver().listening() as receiver:
        for name, value in (receiver.environment() | receiver.environment("ITEMS")).items():
            monkeypatch.setenv(name, value)
        platform.spotter.migrate(platform.dsn)
        platform.conn.execute("SELECT spotter.form_filled('s1', 'r1')")
        platform.spotter.drain(platform.dsn, now=NOW)
    for payload, name in zip(
        sorted(receiver.received, key=len), ("ItemWebhook", "MessageWebhook"), strict=True
    ):
        validate(payload, {"$ref": f"#/components/schemas/{name}"})
