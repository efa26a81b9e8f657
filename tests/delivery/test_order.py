"""Which message goes next."""

import asyncio
import random
import threading
import time
from collections import Counter, defaultdict
from functools import partial

from spotter.coaching.delivery import messages as delivery
from spotter.db.templates import SQL_ROOT
from testbed.processes import eventually
from tests.delivery.conftest import fill_a_form, miss, statuses, working
from tests.support.platform import NOW, ago, ahead


def failing_once(sent, body):
    failures = [body]

    def send(message):
        if message.body in failures:
            raise RuntimeError(failures.pop())
        sent.append(message.body)

    return send


def test_no_message_overtakes_one_that_is_being_retried(platform):
    miss(platform, bodies="123")
    sent = []
    send = failing_once(sent, "1")
    platform.drain(sender=send)
    platform.drain(ahead(seconds=5), send)
    assert sent == ["1", "2", "3"]


def test_a_reply_does_not_wait_for_another_studios_backlog(platform):
    miss(platform, 1000, studios=1)
    platform.add("clients", "c1", last_seen_at=ago(0))
    sent = []

    def send(message):
        sent.append(message.body)
        time.sleep(0.1)

    with working(platform, send):
        eventually(lambda: sent)
        fill_a_form(platform)
        before = len(sent)
        eventually(lambda: "Thanks" in sent or len(sent) > before + 20)
    assert "Thanks" in sent[: before + 20]


def test_replies_keep_their_own_order_and_overtake_the_rest(platform):
    miss(platform, bodies="12")
    sent = []
    platform.drain(sender=failing_once(sent, "1"))
    fill_a_form(platform, bodies="ab")
    platform.drain(ahead(seconds=1), failing_once(sent, "a"))
    assert sent == []
    platform.spotter.retry_messages(platform.conn, type="FORM_FILLED")
    platform.drain(ahead(seconds=2), failing_once(sent, None))
    assert sent == ["a", "b"]
    platform.drain(ahead(seconds=5), failing_once(sent, None))
    assert sent == ["a", "b", "1", "2"]


def test_the_most_urgent_of_a_trainees_messages_goes_first(platform):
    platform.add("clients", "c1", last_seen_at=ago(8))
    platform.add("technique_videos", "v1")
    for type in ("TECHNIQUE_VIDEO", "INACTIVE"):
        platform.configure(type, notify=True, notifyBody=type)
        platform.sweep(types=[type])
    urgency = {item["type"]: item["priority"] for item in platform.items()}
    assert urgency["INACTIVE"] < urgency["TECHNIQUE_VIDEO"]
    assert [message.body for message in platform.drain()] == ["INACTIVE", "TECHNIQUE_VIDEO"]


def test_a_message_that_is_held_back_is_not_overtaken_by_its_sequel(platform):
    miss(platform, bodies="12")
    platform.conn.execute(
        "UPDATE spotter_private.outbox SET send_after = %s WHERE body = '1'", [ahead(hours=1)]
    )
    assert platform.drain() == []
    assert [message.body for message in platform.drain(ahead(hours=1))] == ["1", "2"]


def test_a_sequel_that_waits_holds_up_nothing_else_and_follows_a_release(platform):
    miss(platform, bodies="12")
    hold = "UPDATE spotter_private.outbox SET send_after = %s, held_until = %s WHERE body = '1'"
    platform.conn.execute(hold, [ahead(hours=6)] * 2)
    platform.configure("FORM_SENT", notify=True, notifyBody="form")
    platform.add("form_templates", "f1")
    platform.add("form_assignments", "a1")
    platform.spotter.form_sent(platform.conn, "s1", "a1")
    assert [message.body for message in platform.drain()] == ["form"]
    assert platform.spotter.release_messages(platform.conn) == 1
    assert [message.body for message in platform.drain()] == ["1", "2"]


def test_one_that_is_cancelled_in_flight_keeps_its_turn_and_is_recorded_as_sent(platform):
    miss(platform, bodies="12")
    sent, meanwhile = [], []

    def send(message):
        if message.body == "1":
            platform.conn.execute("""
                UPDATE spotter_private.outbox SET status = 'dropped', finished_at = now()
                WHERE body = '1'""")
            meanwhile.extend(platform.drain())
        sent.append(message.body)

    platform.drain(sender=send)
    assert (meanwhile, sent, statuses(platform)) == ([], ["1", "2"], ["sent", "sent"])


def test_two_workers_share_the_work_and_keep_each_trainees_order(platform):
    miss(platform, 60, studios=2, bodies="123")
    steps, both_at_work, senders = defaultdict(list), threading.Event(), set()

    def send(worker, message):
        steps[message.client_id].append(message.body)
        senders.add(worker)
        if len(senders) == 2:
            both_at_work.set()
        both_at_work.wait(20)
        time.sleep(random.random() / 100)
        steps[message.client_id].append("ended")

    with (
        working(platform, partial(send, "a"), send_concurrency=8),
        working(platform, partial(send, "b"), send_concurrency=8),
    ):
        eventually(lambda: statuses(platform) == ["sent"] * 180)
    assert senders == {"a", "b"}
    assert {" ".join(each) for each in steps.values()} == {"1 ended 2 ended 3 ended"}


def test_studios_take_turns(platform):
    miss(platform, 90, studios=3)
    platform.conn.execute(
        "UPDATE spotter_private.outbox SET send_after = %s WHERE studio_id = 'gym1'", [ago(hours=1)]
    )
    first = Counter(message.studio_id for message in platform.drain()[:30])
    assert min(first[f"gym{n}"] for n in (1, 2, 3)) >= 8


def test_a_studio_whose_sends_all_hang_leaves_room_for_the_others(platform):
    miss(platform, 200, studios=2)
    hold = "UPDATE spotter_private.outbox SET send_after = %s WHERE studio_id = 'gym2'"
    platform.conn.execute(hold, [ahead(1)])
    started = Counter()

    async def send(message):
        started[message.studio_id] += 1
        await asyncio.sleep(60 if message.studio_id == "gym1" else 0)

    with working(platform, send, grace=0):
        eventually(lambda: started["gym1"] >= 60)
        platform.conn.execute(hold, [NOW])
        eventually(lambda: started["gym2"] == 100, 20)
    assert started["gym1"] == 60


def test_a_studio_that_is_slow_to_check_goes_by_itself(platform, tmp_path, monkeypatch):
    monkeypatch.setattr(delivery, "QUICK_CHECK", 0.2)
    miss(platform, 6, studios=2)
    gate = "SELECT TRUE FROM pg_advisory_xact_lock_shared(7) WHERE c.studio_id = 'gym1'"
    inactive = (SQL_ROOT / "matchers/inactive.sql").read_text()
    platform.override(tmp_path, matchers__inactive=f"{inactive}WHERE ({gate}) IS NOT FALSE")
    platform.conn.execute("SELECT pg_advisory_lock(7)")
    with working(platform, lambda message: None):
        eventually(lambda: statuses(platform) == ["pending", "sent"] * 3)
        platform.conn.execute("SELECT pg_advisory_unlock(7)")
        eventually(lambda: statuses(platform) == ["sent"] * 6)
