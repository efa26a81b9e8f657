"""The reading methods that screens are built from."""

import base64
import json
from functools import partial

import pytest

from spotter import InvalidInput, NotFound
from tests.support.platform import NOW, ago, ahead


def every_page(fetch, size):
    rows, cursor = [], None
    while True:
        page = fetch(limit=size, cursor=cursor)
        assert len(page) <= size
        rows += page
        if not (cursor := page.next_cursor):
            return rows


def test_people_are_found_by_any_words_of_their_name_or_by_id(platform):
    names = {"c1": "Maya Demo", "c2": "adam Maya", "c10": "100% Adam", "c3": "נועה הדגמה"}
    for id, name in names.items():
        first, last = name.split()
        platform.add("clients", id, first_name=first, last_name=last, last_seen_at="-infinity")
    platform.add("clients", "gone", first_name="Maya", deleted_at=NOW)
    platform.studio("s2", name="Other gym")
    platform.add("clients", "c9", studio_id="s2", first_name="Maya")
    spotter, conn = platform.spotter, platform.conn

    def found(search):
        rows = every_page(partial(spotter.find_clients, conn, "s1", search=search), 1)
        return [row["id"] for row in rows]

    assert found("MAYA") == ["c2", "c1"]
    assert found(" demo  may ") == ["c1"]
    assert found("c1") == ["c1", "c10"]
    assert found("נוע") == ["c3"]
    assert (found("%"), found("_"), found("\\")) == (["c10"], [], [])
    assert found("gone") == ["gone"]
    assert len(found("")) == 4
    assert spotter.get_client(conn, "s1", "c1")["last_seen_at"] is None
    assert spotter.find_studios(conn, search="gym") == [{"id": "s2", "name": "Other gym"}]
    assert [row["id"] for row in spotter.find_coaches(conn, "s1", search="own")] == ["owner"]
    with pytest.raises(NotFound):
        spotter.get_client(conn, "s1", "c9")


def test_cards_hold_each_trainees_items_with_the_most_urgent_first(platform):
    spotter, conn = platform.spotter, platform.conn
    for client, priorities in {"calm": [3] * 12, "urgent": [3, 1], "other": [2]}.items():
        coach = "other" if client == "other" else "coach"
        platform.add("clients", client, first_name=client.title(), coach_id=coach)
        for priority in priorities:
            spotter.add_item(conn, "s1", client, "Call", priority=priority)

    cards = every_page(partial(spotter.cards, conn, "s1"), 2)
    assert [(card["name"], card["count"], len(card["items"])) for card in cards] == [
        ("Urgent", 2, 2),
        ("Other", 1, 1),
        ("Calm", 12, 10),
    ]
    assert [item["priority"] for item in cards[0]["items"]] == [1, 3]
    assert [card["name"] for card in spotter.cards(conn, "s1", coach_id="other")] == ["Other"]
    assert spotter.cards(conn, "s1", type="inactive") == []

    spotter.snooze_item(conn, "s1", cards[0]["items"][0]["id"], ahead(1))
    platform.remove("clients", "other")
    assert [card["name"] for card in spotter.cards(conn, "s1")] == [None, "Calm", "Urgent"]
    assert [card["count"] for card in spotter.cards(conn, "s1", status="snoozed")] == [1]
    for wrong in ({"status": "DONE"}, {"type": "NOPE"}, {"limit": -1}):
        with pytest.raises(InvalidInput):
            spotter.cards(conn, "s1", **wrong)


@pytest.mark.parametrize(
    "place",
    [[], 7, [1, "x", "c"], [2**40, str(NOW), "c"], [1, str(NOW), "\0"], ["1", str(NOW), ""]],
)
def test_a_made_up_cursor_is_refused(platform, place):
    cursor = base64.urlsafe_b64encode(json.dumps(place).encode()).decode()
    with pytest.raises(InvalidInput):
        platform.spotter.cards(platform.conn, "s1", cursor=cursor)


def test_the_timeline_tells_a_trainees_story_in_order(platform):
    spotter, conn = platform.spotter, platform.conn
    nodes = [
        {"id": "call", "type": "task"},
        {"id": "tell", "type": "message", "body": "Hello"},
        {"id": "rest", "type": "wait", "value": 5},
        {"id": "again", "type": "task"},
    ]
    platform.configure("INACTIVE", flow={"nodes": nodes})
    for client in ("c1", "c2"):
        platform.add("clients", client, last_seen_at=ago(7, hours=1))
    platform.sweep()
    platform.drain()
    platform.set_clock(ahead(hours=1))
    platform.act("close", "INACTIVE:c1:fx:call", actor="coach", note="Phoned")
    platform.set_clock(ahead(hours=2))
    spotter.mute_client(conn, "s1", "c1", ahead(9), messages_only=True, reason="Asked")

    entries = every_page(partial(spotter.timeline, conn, "s1", "c1"), 2)
    assert [(entry["kind"], entry["change"]) for entry in entries] == [
        ("opt-out", "started"),
        ("item", "closed"),
        ("message", "sent"),
        ("item", "raised"),
        ("flow", "started"),
    ]
    assert [entries[1][name] for name in ("actor", "note", "status")] == [
        "coach",
        "Phoned",
        "coach",
    ]
    assert (entries[-1]["node"], entries[-1]["until"]) == ("rest", ahead(5))
    assert spotter.timeline(conn, "s2", "c1") == []


def test_each_owner_of_a_live_item_has_a_reason(platform):
    spotter, conn = platform.spotter, platform.conn
    platform.configure("INACTIVE", assigneeCoachIds=["other"])
    platform.add("clients", "c1", last_seen_at=ago(10))
    platform.sweep()

    def reasons():
        return [(row["coach_id"], row["reason"]) for row in spotter.why_owners(conn, "s1", "c1")]

    assert reasons() == [("coach", "coach"), ("other", "named")]
    assert spotter.why_owners(conn, "s2", "c1") == []
    platform.configure("INACTIVE", assigneeMode="OWNER")
    assert reasons() == [("owner", "owner")]
    platform.configure("INACTIVE", assigneeMode="RESPONSIBLE")
    platform.change("coaches", "coach", active=False)
    assert reasons() == [("coach", "outdated")]
    platform.sweep()
    assert reasons() == [("owner", "fallback")]
    platform.act("reassign", "INACTIVE:c1", ["other"])
    assert reasons() == [("other", "chosen")]
    platform.act("close", "INACTIVE:c1")
    assert reasons() == []

    platform.change("coaches", "other", active=False)
    platform.act("reopen", "INACTIVE:c1")
    entries = spotter.timeline(conn, "s1", "c1")
    assert [(each["change"], each["old_owner_ids"], each["new_owner_ids"]) for each in entries] == [
        ("reopened", ["other"], ["owner"]),
        ("closed", None, None),
        ("reassigned", ["owner"], ["other"]),
        ("reassigned", ["coach"], ["owner"]),
        ("reassigned", ["owner"], ["coach"]),
        ("reassigned", ["coach", "other"], ["owner"]),
        ("raised", None, ["coach", "other"]),
    ]
    platform.remove("clients", "c1")
    assert reasons() == [("owner", "kept")]


def test_outcomes_count_resolutions_and_time_a_coachs_first_action(platform):
    for client in ("closed", "snoozed", "back", "waits"):
        platform.add("clients", client, last_seen_at=ago(10))
    platform.sweep()
    platform.set_clock(ahead(hours=1))
    platform.act("snooze", "INACTIVE:snoozed", ahead(3))
    platform.set_clock(ahead(hours=5))
    platform.act("close", "INACTIVE:closed")
    platform.act("close", "INACTIVE:snoozed")
    platform.spotter.add_item(platform.conn, "s1", "waits", "Manual")
    platform.change("clients", "back", last_seen_at=ahead(1))
    platform.sweep(ahead(1))

    (row,) = platform.spotter.item_outcomes(platform.conn, "s1", now=ahead(2))
    assert (row["raised"], row["closed_by_coaches"], row["resolved_on_their_own"]) == (4, 2, 1)
    assert row["median_seconds_to_action"] == 3 * 3600
    assert platform.spotter.item_outcomes(platform.conn, "s1", days=1, now=ahead(2)) == []

    sweeps = every_page(partial(platform.spotter.list_sweeps, platform.conn), 1)
    assert [sweep["as_of"] for sweep in sweeps] == [ahead(1), NOW]
    assert platform.spotter.list_sweeps(platform.conn, failed=True) == []
    steps = platform.spotter.sweep_times(platform.conn, limit=1)
    assert {tuple(step["times"]) for step in steps} == {(ahead(1),)}
