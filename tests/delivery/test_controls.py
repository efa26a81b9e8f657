"""Listing, pausing, cancelling, retrying and releasing."""

import pytest

from spotter import InvalidInput
from testbed.processes import eventually
from tests.delivery.conftest import fill_a_form, miss, statuses, working
from tests.support.platform import NOW, ahead


def test_messages_are_listed_in_pages_the_newest_first(platform):
    miss(platform, 2, studios=2, bodies="123")
    spotter, conn = platform.spotter, platform.conn
    first = spotter.messages(conn, "gym1", type="inactive", status="PENDING", limit=2)
    last = spotter.messages(conn, "gym1", limit=2, cursor=first.next_cursor)
    assert ([row["body"] for row in first + last], last.next_cursor) == (["3", "2", "1"], None)
    platform.drain(sender=lambda message: 1 / (message.client_id == "c1"))
    retrying = spotter.messages(conn, retrying=True)
    assert [(row["client_id"], row["body"]) for row in retrying] == [("c2", "1")]


@pytest.mark.parametrize("wrong", [{"status": "lost"}, {"type": "NOPE"}, {"cursor": "x"}])
def test_a_wrong_filter_is_refused_with_its_path(platform, wrong):
    with pytest.raises(InvalidInput) as refusal:
        platform.spotter.messages(platform.conn, **wrong)
    assert [problem.path for problem in refusal.value.problems] == [tuple(wrong)]


def test_a_pause_stops_all_delivery_until_it_is_resumed(platform, cli):
    miss(platform)
    fill_a_form(platform)
    cli("messages", "pause")
    assert platform.drain() == []
    assert "has been paused since" in cli("messages").stderr
    assert "delivery has been paused" in cli("doctor").stdout
    with working(platform, lambda message: None):
        assert cli.json("messages", "resume") == {"paused_at": None, "resting_until": None}
        eventually(lambda: statuses(platform) == ["sent", "sent"])


def test_cancel_drops_the_pending_messages_that_it_is_told_to(platform, cli):
    miss(platform, 4, studios=2)
    assert "give either --all" in cli("messages", "cancel", code=2).stderr
    assert "unknown type" in cli("messages", "cancel", "--type", "NOPE", code=1).stderr
    assert "no studio 'GYM1'" in cli("messages", "cancel", "--studio", "GYM1", code=1).stderr
    assert cli.json("messages", "cancel", "--studio", "gym1", "--client", "c1") == {"cancelled": 1}
    assert platform.spotter.cancel_messages(platform.conn, type="NO_WORKOUT") == 0
    assert platform.spotter.cancel_messages(platform.conn, "gym2", type="INACTIVE") == 2
    assert [message.client_id for message in platform.drain()] == ["c3"]
    assert platform.spotter.cancel_messages(platform.conn) == 0
    assert [row["note"] for row in platform.messages()].count("cancelled") == 3


def test_retry_revives_what_failed_lately_but_not_what_was_dropped_for_a_reason(platform, receiver):
    miss(platform, 3)
    spotter, conn = platform.spotter, platform.conn
    receiver.answer = lambda request: request.reply(
        410 if request.payload["clientId"] == "c1" else 500
    )
    spotter.drain(platform.dsn, now=NOW)
    assert spotter.retry_messages(conn, client_id="c2") == 1
    spotter.cancel_messages(conn, client_id="c3")
    platform.drain(ahead(3))
    assert statuses(platform) == ["failed", "dropped", "dropped"]
    platform.set_clock(ahead(11))
    assert spotter.retry_messages(conn) == 0
    platform.set_clock(ahead(4))
    assert spotter.retry_messages(conn) == 2
    assert sorted(message.client_id for message in platform.drain(ahead(4))) == ["c1", "c2"]


def test_release_sends_what_is_held_as_a_surge(platform):
    miss(platform, 4, studios=2)
    platform.conn.execute(
        "UPDATE spotter_private.outbox SET held_until = %(end)s, send_after = %(end)s",
        {"end": ahead(hours=6)},
    )
    assert platform.spotter.release_messages(platform.conn, "gym2") == 2
    assert platform.spotter.release_messages(platform.conn, "gym2") == 0
    assert [message.client_id for message in platform.drain()] == ["c2", "c4"]
