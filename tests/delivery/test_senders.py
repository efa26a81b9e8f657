"""The kinds of sender, and setting them up."""

import asyncio
import json
import socket
import threading
import time

import pytest
from standardwebhooks import Webhook

from spotter import InvalidInput, Spotter
from spotter.coaching.delivery.senders import webhook
from testbed.receiver import SECRET
from tests.delivery.conftest import WORKER, miss, statuses
from tests.support.platform import NOW

DRAIN = (*WORKER, "--drain")


class Crowd:
    """Holds each call until `expected` have been in at once, and counts the most that were."""

    def __init__(self, expected):
        self.inside, self.most, self.loops = set(), 0, set()
        self._expected, self._lock, self._until = expected, threading.Lock(), float("inf")

    def plain(self, message):
        while self._stays(message):
            time.sleep(0.01)

    async def __call__(self, message):
        self.loops.add(asyncio.get_running_loop())
        while self._stays(message):
            await asyncio.sleep(0.01)

    def _stays(self, message):
        with self._lock:
            self.inside.add(message)
            self.most = max(self.most, len(self.inside))
            linger = 0.1 if self.most >= self._expected else 10
            self._until = min(self._until, time.monotonic() + linger)
            if time.monotonic() > self._until:
                self.inside.remove(message)
            return message in self.inside


@pytest.mark.parametrize(
    ("kind", "option", "most"),
    [
        ("plain", None, 1),
        ("plain", 5, 5),
        ("async", None, 64),
        ("async", 3, 3),
        ("lambda", None, 1),
    ],
)
def test_how_many_sends_are_in_flight(platform, kind, option, most):
    miss(platform, 80, studios=80 if most == 64 else 0)
    crowd = Crowd(most)
    send = {"plain": crowd.plain, "async": crowd, "lambda": lambda message: crowd(message)}[kind]
    platform.spotter.drain(platform.dsn, now=NOW, sender=send, send_concurrency=option)
    assert (crowd.most, statuses(platform)) == (most, ["sent"] * 80)
    assert len(crowd.loops) == (kind != "plain")


@pytest.mark.parametrize("error", [SystemExit, KeyboardInterrupt, asyncio.CancelledError])
def test_whatever_an_async_sender_raises_fails_only_that_send(platform, error):
    miss(platform, 2)

    async def send(message):
        if message.client_id == "c1":
            raise error

    platform.drain(sender=send)
    notes = [message["note"] for message in platform.messages()]
    assert notes == [f"the sender raised {error.__name__}", None]


def test_the_print_sender_writes_a_line_for_each(platform, cli):
    miss(platform, bodies=["שלום\n\x1b[2J"])
    printed = cli(*DRAIN, "--sender", "print", "--send-concurrency", 2).stdout
    assert printed == "To c1 of s1 (INACTIVE): שלום\\n\\x1b[2J\n"
    assert statuses(platform) == ["sent"]


def test_without_a_sender_messages_wait_and_the_operator_is_told(platform, cli):
    miss(platform)
    assert "there is no sender" in cli(*DRAIN).stderr
    assert statuses(platform) == ["pending"]
    wrong = {"SPOTTER_PUSH_URL": "http://127.0.0.1:1/"}
    assert "SPOTTER_PUSH_SECRET" in cli(*DRAIN, env=wrong, code=1).stderr


def test_the_webhook_is_signed_with_each_secret_and_logs_none(platform, cli, receiver):
    miss(platform, 2)
    newer, seen = "bmV3ZXIgc2VjcmV0", []

    def answer(request):
        payload = Webhook(newer).verify(request.body, dict(request.headers))
        seen.append((request.headers["webhook-id"], payload))
        request.reply(200 if payload["clientId"] == "c1" else 503)

    receiver.answer = answer
    log = cli(*DRAIN, env=receiver.environment() | {"SPOTTER_PUSH_SECRET": f"{newer}  {SECRET}"})
    first, second = platform.messages()
    assert dict(seen)[str(first["id"])] == {
        "id": str(first["id"]),
        "type": "TRAINER_MESSAGE",
        "studioId": "s1",
        "clientId": "c1",
        "body": "We miss you",
        "triggerType": "INACTIVE",
    }
    assert (first["status"], second["status"]) == ("sent", "pending")
    assert second["note"] == "the webhook answered 503" and second["note"] in log.stderr
    shown = log.stderr + json.dumps(cli.json("messages"))
    assert not any(secret in shown for secret in ("hunter2", newer, SECRET))


def test_a_webhook_that_refuses_connections_is_named_without_its_url(platform, monkeypatch):
    miss(platform)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/hunter2"
        platform.drain(sender=webhook(url, SECRET).send)
    assert platform.messages()[0]["note"] == "the webhook did not answer: ConnectError"


@pytest.mark.parametrize(
    ("url", "secrets", "named"),
    [
        ("hunter2", SECRET, "URL"),
        ("http://127.0.0.1:99999/hunter2", SECRET, "URL"),
        ("http://127.0.0.1:hunter2/", SECRET, "URL"),
        ("http://127.0.0.1:1/", f"{SECRET} hunter2!", "SECRET"),
        ("http://127.0.0.1:1/", " ", "SECRET"),
    ],
)
def test_a_wrong_webhook_is_refused_without_quoting_it(url, secrets, named):
    with pytest.raises(InvalidInput, match=f"SPOTTER_PUSH_{named}") as refusal:
        webhook(url, secrets)
    assert "hunter2" not in str(refusal.value)


def test_a_wrong_concurrency_is_refused():
    with pytest.raises(InvalidInput, match="send_concurrency"):
        Spotter().worker("", send_concurrency=0)
