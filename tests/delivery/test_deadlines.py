"""Sends that hang."""

import asyncio
import threading
import time
from contextlib import suppress

import pytest

from spotter.runtime.sending import slots
from testbed.processes import eventually
from tests.delivery.conftest import WORKER, miss, statuses, working
from tests.support.platform import ahead

GIVEN_UP = "the send took over 0.5 s"


@pytest.fixture
def unstuck(monkeypatch):
    monkeypatch.setenv("SPOTTER_SEND_TIMEOUT", "0.5")
    yield (event := threading.Event())
    event.set()


@pytest.mark.parametrize("kind", ["plain", "awaiting", "blocking its loop"])
def test_a_send_that_hangs_is_given_up_and_the_rest_go_on(platform, unstuck, kind):
    miss(platform, 3)

    def plain(message):
        if message.client_id == "c1":
            unstuck.wait(10)

    async def awaiting(message):
        while message.client_id == "c1" and not unstuck.is_set():
            await asyncio.sleep(0.05)

    async def blocking(message):
        plain(message)

    send = {"plain": plain, "awaiting": awaiting}.get(kind, blocking)
    with working(platform, send, grace=0):
        try:
            eventually(lambda: statuses(platform) == ["pending", "sent", "sent"], 5)
            eventually(lambda: platform.messages()[0]["note"] == GIVEN_UP, 5)
        finally:
            unstuck.set()
    assert [message.client_id for message in platform.drain(ahead(seconds=5))] == ["c1"]


@pytest.mark.parametrize(
    "start", [b"HTTP/1.1 200 ", b"HTTP/1.1 200 OK\r\ncontent-length: 999\r\n\r\n"]
)
def test_an_answer_that_trickles_is_given_up(platform, receiver, unstuck, start):
    miss(platform, 3)
    hung_up = threading.Event()

    def answer(request):
        if request.payload["clientId"] != "c1":
            return request.reply()
        with suppress(ConnectionError):
            request.wfile.write(start)
            while not unstuck.is_set():
                request.wfile.write(b"x")
                time.sleep(0.05)
        request.close_connection = True
        return hung_up.set()

    receiver.answer = answer
    with working(platform, grace=0):
        try:
            eventually(lambda: platform.messages()[0]["note"] == GIVEN_UP, 5)
            assert hung_up.wait(5)
        finally:
            unstuck.set()
    assert statuses(platform) == ["pending", "sent", "sent"]


def test_sigterm_ends_a_worker_whose_send_hangs_and_hands_it_back(platform, cli, tmp_path):
    miss(platform, 3)
    (tmp_path / "push.py").write_text(
        "import time\ndef send(message):\n    print('sending', flush=True)\n    time.sleep(600)"
    )
    worker = cli.start(*WORKER, "--sender", "push:send", "--grace-seconds", 0.2, cwd=tmp_path)
    assert worker.stdout.readline() == "sending\n"
    worker.terminate()
    assert worker.wait(20) == 0
    assert len(platform.drain()) == 3


def test_a_worker_is_unhealthy_once_too_many_sends_will_not_end(platform, unstuck, monkeypatch):
    monkeypatch.setattr(slots, "_MOST_STUCK", 2)
    miss(platform, 4)
    with working(platform, lambda message: unstuck.wait(30), send_concurrency=2) as worker:
        eventually(lambda: "stuck past their deadline" in str(worker.ailments()))
        assert statuses(platform) == ["pending"] * 4
        unstuck.set()
        eventually(lambda: statuses(platform).count("sent") == 2 and worker.is_healthy())
