import random

import psycopg
import pytest

from spotter import InvalidInput, NotFound
from tests.support.platform import NOW, ago, ahead

FIRST, SECOND = "INACTIVE:c1", "INACTIVE:c1:e2"


@pytest.fixture
def lapsed(platform):
    platform.add("clients", "c1", last_seen_at=ago(10))
    platform.sweep()
    return platform


def visit(platform, when=NOW):
    platform.change("clients", "c1", last_seen_at=when)


def test_an_item_closes_on_return_and_a_second_lapse_is_a_new_episode(lapsed):
    visit(lapsed)
    assert lapsed.sweep(ahead(1)).total.closed == 1
    assert (lapsed.item(FIRST)["resolved_by"], lapsed.item(FIRST)["resolved_at"]) == (
        "auto",
        ahead(1),
    )
    lapsed.sweep(ahead(8))
    assert lapsed.statuses() == {FIRST: "DONE", SECOND: "OPEN"}
    with pytest.raises(InvalidInput, match="later episode"):
        lapsed.act("reopen", FIRST)


def test_repeat_once_raises_no_second_episode(lapsed):
    lapsed.configure("INACTIVE", repeat="once")
    visit(lapsed)
    lapsed.sweep()
    lapsed.sweep(ahead(8))
    assert lapsed.statuses() == {FIRST: "DONE"}


def test_a_dismissal_lasts_until_the_trainee_really_comes_back(lapsed):
    lapsed.act("close", FIRST)
    lapsed.sweep(ahead(30))
    assert lapsed.statuses() == {FIRST: "DONE"}
    visit(lapsed)
    lapsed.sweep(ahead(30))
    assert lapsed.open_keys() == [SECOND]


def test_a_live_episode_takes_a_later_anchor(lapsed):
    visit(lapsed, ago(8))
    assert lapsed.sweep().total.raised == 0
    lapsed.act("close", FIRST)
    lapsed.sweep()
    assert lapsed.statuses() == {FIRST: "DONE"}


def test_a_mistyped_threshold_loses_nothing_and_messages_nobody_twice(platform):
    for client in ("c1", "c2"):
        platform.add("clients", client, last_seen_at=ago(10))
    seen = []
    for days in (7, 70, 7):
        platform.configure("INACTIVE", thresholdValue=days, notify=True, notifyBody="Hi")
        platform.sweep()
        platform.act("close", "INACTIVE:c2")
        seen.append([item["id"] for item in platform.items() if item["status"] == "OPEN"])
    assert seen == [[platform.item(FIRST)["id"]], [], [platform.item(FIRST)["id"]]]
    assert [message["client_id"] for message in platform.messages()] == ["c1", "c2"]


def test_a_snoozed_item_is_left_alone_until_it_wakes(lapsed):
    lapsed.act("snooze", FIRST, ahead(2))
    visit(lapsed)
    lapsed.sweep(ahead(1))
    assert lapsed.statuses() == {FIRST: "SNOOZED"}
    report = lapsed.sweep(ahead(2))
    assert (report.total.woken, report.total.closed) == (0, 1)


def test_reopened_and_manual_items_are_never_closed_by_a_sweep(lapsed):
    visit(lapsed)
    lapsed.sweep()
    lapsed.act("reopen", FIRST)
    manual = lapsed.spotter.add_item(lapsed.conn, "s1", "c1", "Call about the invoice")
    lapsed.sweep()
    assert [item["status"] for item in lapsed.items()] == ["OPEN", "OPEN"]
    assert (manual["source"], manual["auto_key"], manual["owner_ids"]) == (
        "manual",
        None,
        ["coach"],
    )


def test_a_disabled_automation_closes_nothing(lapsed):
    lapsed.configure("INACTIVE", enabled=False)
    visit(lapsed)
    lapsed.sweep()
    assert lapsed.open_keys() == [FIRST]


def test_the_item_of_a_trainee_whose_row_is_gone_closes(lapsed):
    lapsed.conn.execute("DELETE FROM spotter_source.clients")
    assert lapsed.sweep().total.closed == 1


def test_a_videos_threshold_gates_only_raising(platform):
    platform.add("clients", "c1")
    platform.add("technique_videos", "v1")
    platform.sweep()
    platform.configure("TECHNIQUE_VIDEO", thresholdValue=5)
    assert platform.sweep().total.closed == 0
    platform.change("technique_videos", "v1", status="REVIEWED")
    assert platform.sweep().total.closed == 1


def test_ids_that_look_like_suffixes_get_keys_of_their_own(platform):
    for client in ("a", "a:t1", "a%3At1"):
        platform.add("clients", client, last_seen_at=ago(10))
    platform.add("subscriptions", client_id="a:t1", plan_id="p:1", created_at=NOW)
    platform.configure("INACTIVE", tasks=[{}, {}])
    platform.configure("NEW_CLIENT_IN_PLAN")
    platform.sweep()
    entities = ["a", "a%3At1", "a%253At1"]
    assert set(platform.open_keys()) == {
        *(f"INACTIVE:{entity}{suffix}" for entity in entities for suffix in ("", ":t1")),
        "NEW_CLIENT_IN_PLAN:a%3At1:p%3A1",
    }


def test_another_studios_item_cannot_be_touched(lapsed):
    lapsed.studio("s2")
    with pytest.raises(NotFound, match="studio 's2' has no item"):
        lapsed.spotter.close_item(lapsed.conn, "s2", lapsed.item(FIRST)["id"])
    with pytest.raises(NotFound, match="no trainee 'c1'"):
        lapsed.spotter.add_item(lapsed.conn, "s2", "c1", "Hello")
    assert lapsed.statuses() == {FIRST: "OPEN"}


def test_a_reopened_item_shows_todays_facts(platform):
    platform.add("clients", "c1")
    platform.add("subscriptions", "sub")
    for days in (6, 60, 1):
        platform.change("subscriptions", "sub", ends_at=ahead(days))
        platform.sweep()
    assert platform.item("PLAN_EXPIRING:c1")["detail"] == "The plan ends on June 11, 2026."


def test_an_absurd_id_or_threshold_does_not_fail_its_studio(lapsed):
    lapsed.add("clients", random.Random(1).randbytes(1342).hex(), last_seen_at=ago(9))
    lapsed.configure("MILESTONE", thresholdValue=5e6)
    lapsed.change("clients", "c1", birth_date="1990-06-10")
    assert lapsed.sweep().total.raised == 1


def test_inbox_calls_take_integer_ids_and_never_list_every_studio(platform, dsn):
    platform.studio("7")
    platform.add("clients", "8", studio_id="7")
    with psycopg.connect(dsn) as host:
        for studio, limit in [(None, 1), (7, -1)]:
            with pytest.raises(InvalidInput):
                platform.spotter.inbox(host, studio, limit=limit)
        item = platform.spotter.add_item(host, 7, 8, "Call")
        assert platform.spotter.inbox(host, 7, client_id=8) == [item]
        assert platform.spotter.export_automations(host, [7]) == []
