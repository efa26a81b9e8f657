"""Sends that fail, and what the receiver says about them."""

import asyncio
import time

import pytest

from tests.delivery.conftest import miss, statuses
from tests.support.platform import NOW, ahead


def drain(platform, now=NOW, **options):
    platform.spotter.drain(platform.dsn, now=now, **options)


def test_retry_after_stops_all_sends_for_that_long(platform, receiver):
    miss(platform, 100)
    receiver.answer = lambda request: time.sleep(0.05) or request.reply(429, retry_after=600)
    for seconds in (0, 30, 599):
        drain(platform, ahead(seconds=seconds))
    assert 0 < len(receiver.received) <= 64
    receiver.answer = lambda request: request.reply()
    drain(platform, ahead(seconds=600))
    assert statuses(platform) == ["sent"] * 100


def test_all_are_sent_when_the_receiver_is_back_after_seven_hours(platform):
    miss(platform, 3)
    for minutes in (0, 1, 2, 5, 10, 30, *range(90, 451, 60)):
        platform.drain(ahead(minutes=minutes), lambda message: 1 / 0)
    platform.drain(ahead(hours=8.5))
    assert statuses(platform) == ["sent"] * 3


def test_a_failed_send_is_retried_alone(platform):
    miss(platform, 3)
    attempts = []

    def flaky(message):
        attempts.append(message.client_id)
        if len(attempts) == 2:
            raise asyncio.CancelledError("https://push.example/?key=hunter2")

    platform.drain(sender=flaky)
    assert "hunter2" not in str(platform.messages())
    platform.drain(ahead(seconds=5), flaky)
    assert attempts == ["c1", "c2", "c3", "c2"]
    assert statuses(platform) == ["sent"] * 3


def test_a_sender_that_never_works_is_tried_until_the_message_is_too_late(platform):
    miss(platform)
    platform.conn.execute("UPDATE spotter_private.outbox SET attempts = 500")
    platform.drain(ahead(hours=47), lambda message: 1 / 0)
    [message] = platform.messages()
    assert (message["status"], message["attempts"]) == ("pending", 501)
    assert ahead(hours=47, minutes=12) <= message["send_after"] <= ahead(hours=47, minutes=15)
    assert (platform.drain(ahead(2)), statuses(platform)) == ([], ["dropped"])


def test_a_410_fails_that_message_alone_and_for_good(platform, receiver):
    miss(platform, bodies="12")
    receiver.answer = lambda request: request.reply(410 if request.payload["body"] == "1" else 204)
    drain(platform)
    drain(platform, ahead(hours=1))
    assert (statuses(platform), len(receiver.received)) == (["failed", "sent"], 2)


@pytest.mark.parametrize(
    ("status", "retry_after", "rest", "wait"),
    [
        (503, "120", 120, 120),
        (429, "9" * 400, 3600, 3600),
        (429, "Fri, 31 Dec 2100 23:59:59 GMT", 3600, 3600),
        (429, "Thu, 01 Jan 1970 00:00:00 GMT", None, 5),
        (503, "soon", None, 5),
        (500, "120", None, 120),
        (307, "", None, 5),
    ],
    ids=lambda value: str(value)[:10],
)
def test_what_an_answer_asks_for(platform, receiver, status, retry_after, rest, wait):
    miss(platform)
    receiver.answer = lambda request: request.reply(status, retry_after=retry_after, location="/")
    drain(platform)
    [message] = platform.messages()
    assert (len(receiver.received), message["note"]) == (1, f"the webhook answered {status}")
    assert ahead(seconds=wait - 1) <= message["send_after"] <= ahead(seconds=wait)
    resting_until = platform.spotter.delivery_status(platform.conn)["resting_until"]
    assert resting_until == (rest and ahead(seconds=rest))


@pytest.mark.parametrize(("status", "most"), [(502, range(1, 5)), (500, range(5, 33))])
def test_an_overloaded_receiver_gets_fewer_requests_at_once(platform, receiver, status, most):
    miss(platform, 72)
    open_now, crowds = set(), []

    def answer(request):
        open_now.add(request)
        crowds.append(len(open_now))
        time.sleep(0.05)
        open_now.remove(request)
        request.reply(status)

    receiver.answer = answer
    drain(platform, send_concurrency=32)
    assert max(crowds[-24:]) in most
