from urllib.parse import quote

from tests.support.platform import ago
from tests.support.serving import TOKENS


def test_pages_give_each_item_once_though_items_close_between_them(studio):
    first = studio.get("/items", params={"coachId": "coach", "limit": 2}).json()
    studio.post(f"/items/{first['items'][0]['id']}/close")
    last = studio.get("/items", params={"limit": 2, "cursor": first["nextCursor"]}).json()
    assert sorted(item["clientId"] for item in first["items"] + last["items"]) == ["c1", "c2", "c3"]
    assert last["nextCursor"] is None
    assert studio.get("/items", params={"coachId": "other"}).json()["items"] == []
    assert studio.get("/items/counts?status=open&status=DONE").json() == {
        "total": 3,
        "byStatus": {"OPEN": 2, "DONE": 1},
        "byType": {"INACTIVE": 3},
        "byPriority": {"1": 3},
    }


def test_each_change_is_recorded_with_the_tokens_subject(studio, gyms):
    added = studio.post("/items", json={"clientId": "c1", "title": "Call", "metadata": {"a_b": 1}})
    assert (added.status_code, added.json()["metadata"]) == (201, {"a_b": 1})
    item = f"/items/{added.json()['id']}"
    snoozed = studio.post(f"{item}/snooze", json={"until": "2999-01-01T02:00:00+02:00"}).json()
    assert snoozed["snoozedUntil"] == "2999-01-01T00:00:00Z"
    reassigned = studio.post(f"{item}/reassign", json={"coachIds": ["other"]}).json()
    assert reassigned["ownerIds"] == ["other"]
    assert studio.post(f"{item}/close", json={"note": "Spoke"}).json()["resolution"] == "coach"
    assert studio.post(f"{item}/reopen").json() == studio.get(item).json()
    changes = studio.get(f"{item}/history").json()["changes"]
    assert [(each["change"], each["actor"], each["note"]) for each in changes] == [
        ("snoozed", "coach", None),
        ("reassigned", "coach", None),
        ("closed", "coach", "Spoke"),
        ("reopened", "coach", None),
    ]
    # A matcher or an earlier version may have stored any JSON.
    gyms.conn.execute("UPDATE spotter_private.items SET metadata = 'null', evidence = '[1]'")
    listed = studio.get("/items").json()["items"][0]
    assert (listed["metadata"], listed["evidence"]) == ({}, {"value": [1]})
    assert studio.post("/items/close", json={"clientId": "c1"}).json() == {"closed": 2}


def test_an_id_may_hold_any_character(site, platform):
    id = "gid://gym/מכון 100%2F?"
    platform.studio(id)
    platform.add("clients", id, studio_id=id, last_seen_at=ago(8))
    escaped = quote(id, safe="")
    own = site.client(TOKENS.issue(id), f"/v1/studios/{escaped}")
    assert own.put(f"/clients/{escaped}/mute", json={}).json()["clientId"] == id


def test_why_mutes_and_erasure(studio, operator, gyms):
    def reason():
        [verdict] = studio.get("/clients/c1/why?type=INACTIVE").json()["verdicts"]
        return verdict["reason"]

    assert "its item is open" in reason()
    mute = studio.put("/clients/c1/mute", json={"types": ["INACTIVE"], "reason": "Abroad"}).json()
    assert studio.get("/clients/c1/mute").json() == {"mutes": [mute]} and "muted" in reason()
    studio.put("/clients/c1/mute", json={"messagesOnly": True})
    [ended] = studio.delete("/clients/c1/mute?keepOptOut=true").json()["mutes"]
    assert ended["reason"] == "Abroad"

    assert operator.post("/studios/s1/clients/c1/forget").status_code == 422
    gyms.change("clients", "c1", deleted_at=ago(1))
    assert operator.post("/studios/s1/clients/c1/forget").json()["erased"] > 0
    gyms.change("studios", "s2", deleted_at=ago(1))
    assert operator.post("/studios/s2/forget").json()["erased"] > 0
    assert [item["auto_key"] for item in gyms.items()] == ["INACTIVE:c2", "INACTIVE:c3"]


def test_messages_and_flow_runs(studio, operator):
    first = studio.get("/messages?limit=2&status=pending").json()
    last = studio.get("/messages", params={"cursor": first["nextCursor"]}).json()
    assert [each["body"] for each in first["messages"] + last["messages"]] == ["Hello Dana"] * 3
    assert studio.post("/messages/cancel", json={"clientId": "c2"}).json() == {"changed": 1}
    for action in ("retry", "release"):
        assert operator.post(f"/studios/s1/messages/{action}", json={}).json() == {"changed": 0}
    [run] = studio.get("/flow-runs?type=form_sent").json()["flowRuns"]
    assert (run["studioId"], run["status"], run["node"]) == ("s1", "running", "rest")
