"""The webhook that tells a host of changes to items."""

from collections import defaultdict

import psycopg
import pytest

from spotter import InvalidInput
from spotter.app.install import migrate
from spotter.coaching.delivery import item_webhook
from spotter.coaching.gauges import gauges
from testbed.processes import eventually
from testbed.receiver import Receiver
from tests.delivery.conftest import working
from tests.support.platform import NOW, ahead


@pytest.fixture
def host(platform, monkeypatch):
    with Receiver().listening() as receiver:
        for name, value in receiver.environment("ITEMS").items():
            monkeypatch.setenv(name, value)
        platform.drain()
        yield receiver


def waiting(platform):
    return item_webhook.status(platform.conn).waiting


def test_each_opening_closing_and_reassignment_is_posted(platform, host):
    platform.crowd(1)
    platform.sweep()
    platform.act("reassign", "INACTIVE:c1", ["other"])
    platform.act("snooze", "INACTIVE:c1", ahead(1))
    platform.drain(ahead(1))
    platform.change("clients", "c1", last_seen_at=ahead(1))
    platform.sweep(ahead(1))
    platform.drain(ahead(1))
    item = platform.item("INACTIVE:c1")
    assert [(each["type"], each["data"]["ownerIds"]) for each in host.accepted] == [
        ("item.opened", ["coach"]),
        ("item.reassigned", ["other"]),
        ("item.opened", ["other"]),
        ("item.closed", ["other"]),
    ]
    assert host.accepted[-1]["timestamp"] == ahead(1).isoformat()
    assert host.accepted[-1]["data"] == {
        "id": str(item["id"]),
        "studioId": "s1",
        "clientId": "c1",
        "type": "INACTIVE",
        "autoKey": "INACTIVE:c1",
        "title": item["title"],
        "priority": item["priority"],
        "ownerIds": ["other"],
        "resolvedBy": "auto",
        "resolution": "recovered",
    }
    assert (len({each["id"] for each in host.accepted}), waiting(platform)) == (4, 0)


def test_none_is_lost_to_a_long_outage_and_each_items_arrive_in_order(platform, host):
    platform.crowd(20, studios=2)
    platform.sweep()
    for action in ("close", "reopen", "close"):
        for number in range(1, 21):
            platform.act(action, f"INACTIVE:c{number}")
    host.answer = lambda request: request.reply(500)
    platform.drain()
    platform.drain(ahead(30))
    assert {each["type"] for each in host.received} == {"item.opened"}
    platform.set_clock(ahead(30))
    assert gauges(platform.conn)[-1].value == 30 * 86_400

    host.answer = lambda request: request.reply()
    with working(platform, now=ahead(31)), working(platform, now=ahead(31)):
        eventually(lambda: not waiting(platform))
    stories = defaultdict(list)
    for each in host.accepted:
        stories[each["data"]["id"]].append(each["type"])
    assert list(stories.values()) == [["item.opened", "item.closed"] * 2] * 20


def test_only_committed_changes_are_posted_however_late(platform, host, dsn):
    platform.add("clients", "c1")
    with psycopg.connect(dsn) as slow, psycopg.connect(dsn) as undone:
        for conn, title in ((slow, "slow"), (undone, "undone"), (platform.conn, "quick")):
            platform.spotter.add_item(conn, "s1", "c1", title)
        with working(platform, now=None):
            eventually(lambda: host.accepted)
            undone.rollback()
            slow.commit()
            eventually(lambda: not waiting(platform))
    assert [each["data"]["title"] for each in host.accepted] == ["quick", "slow"]


def test_its_rest_holds_no_message_and_a_410_ends_one_change(platform, host):
    platform.crowd(1)
    platform.configure("INACTIVE", notify=True, notifyBody="Hi", thresholdValue=9)
    platform.spotter.pause_messages(platform.conn)
    platform.sweep()
    platform.act("close", "INACTIVE:c1")
    host.answer = lambda request: request.reply(429, retry_after=60)
    platform.drain()
    platform.spotter.resume_messages(platform.conn)
    assert (len(platform.drain(ahead(seconds=59))), len(host.received)) == (1, 1)
    host.answer = lambda request: request.reply(410 if "open" in request.payload["type"] else 200)
    platform.drain(ahead(seconds=60))
    assert ([each["type"] for each in host.accepted], waiting(platform)) == (["item.closed"], 0)


def test_nothing_is_kept_until_it_is_switched_on_or_after_it_is_off(platform, cli, monkeypatch):
    platform.crowd(2)
    platform.sweep()
    platform.act("close", "INACTIVE:c1")
    assert waiting(platform) == 0
    monkeypatch.setenv("SPOTTER_ITEMS_URL", "http://127.0.0.1:1/")
    migrate(platform.conn)
    platform.act("close", "INACTIVE:c2")
    assert "1 change waiting for the item webhook" in cli("doctor", code=1).stdout
    assert "discarded: 1" in cli("inbox", "webhook", "off").stderr
    platform.act("reopen", "INACTIVE:c2")
    assert waiting(platform) == 0
    with pytest.raises(InvalidInput, match="SPOTTER_ITEMS_SECRET"):
        platform.drain(NOW)
    assert not item_webhook.status(platform.conn).enabled


def test_forgetting_a_trainee_erases_their_waiting_changes(platform, host):
    platform.crowd(2)
    platform.sweep()
    platform.remove("clients", "c1")
    platform.spotter.forget_client(platform.conn, "s1", "c1")
    platform.drain()
    assert [each["data"]["clientId"] for each in host.accepted] == ["c2"]
