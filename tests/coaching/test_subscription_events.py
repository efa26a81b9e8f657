"""The event of a subscription, with its delays and its new-trainee flow."""

import pytest

from tests.support.events import TASK, TELL, call, keys
from tests.support.platform import NOW, ahead


@pytest.fixture
def subscribed(platform):
    platform.add("clients", "c1")
    platform.add("subscriptions", "sub", created_at=NOW, starts_at=ahead(5))
    return platform


def test_each_subscription_block_is_due_its_own_delay_after_the_event(subscribed):
    blocks = [
        {"thresholdValue": 3, "name": "Later"},
        {"thresholdValue": 0, **TELL},
        {"thresholdValue": 1},
    ]
    subscribed.configure("SUBSCRIPTION_ASSIGNED", tasks=blocks, planIds=["p1"])
    assert keys(call(subscribed, "subscription_assigned", "sub")) == [
        "SUBSCRIPTION_ASSIGNED:sub:fx:t1"
    ]
    counts = []
    for days in (0.9, 2, 3):
        subscribed.drain(ahead(days))
        counts.append(len(subscribed.items()))
    assert counts == [1, 2, 3]
    assert subscribed.item("SUBSCRIPTION_ASSIGNED:sub:fx:t0")["title"] == "Later"


@pytest.mark.parametrize("settings", [None, {}, {"flow": TASK}, {"tasks": [{"name": "Call"}]}])
def test_the_catalogues_delay_holds_whatever_was_saved_before_it(subscribed, tmp_path, settings):
    if settings is not None:
        subscribed.configure("SUBSCRIPTION_ASSIGNED", **settings)
    subscribed.override(
        tmp_path, catalogue="[SUBSCRIPTION_ASSIGNED]\nenabled = true\nthreshold = 2"
    )
    outcome = call(subscribed, "subscription_assigned", "sub")
    assert (outcome.raised, outcome.runs) == (0, 1)
    subscribed.drain(ahead(1.9))
    assert subscribed.items() == []
    subscribed.drain(ahead(2))
    assert len(subscribed.items()) == 1


def test_a_save_renames_a_delayed_blocks_item_and_spares_its_run(subscribed):
    blocks = [{"enabled": False}, {"thresholdValue": 0}, {"thresholdValue": 1}]
    subscribed.configure("SUBSCRIPTION_ASSIGNED", tasks=blocks)
    call(subscribed, "subscription_assigned", "sub")
    blocks[1]["name"] = "Welcome"
    subscribed.configure("SUBSCRIPTION_ASSIGNED", tasks=blocks)
    subscribed.drain(ahead(1))
    assert [item["title"] for item in subscribed.items()] == ["Welcome", "Subscription assigned"]


def test_a_run_is_cancelled_when_its_subscription_ends(subscribed):
    subscribed.configure("SUBSCRIPTION_ASSIGNED", thresholdValue=1, flow=TASK)
    call(subscribed, "subscription_assigned", "sub")
    subscribed.change("subscriptions", "sub", status="CANCELLED")
    subscribed.drain(ahead(1))
    assert ([run["status"] for run in subscribed.runs()], subscribed.items()) == (["cancelled"], [])


def test_a_new_client_flow_starts_at_once_and_blocks_wait_for_the_sweep(subscribed):
    subscribed.configure("NEW_CLIENT_IN_PLAN")
    assert keys(call(subscribed, "subscription_assigned", "sub")) == []
    subscribed.configure("NEW_CLIENT_IN_PLAN", flow=TASK)
    assert keys(call(subscribed, "subscription_assigned", "sub")) == [
        "NEW_CLIENT_IN_PLAN:c1:p1:fx:go"
    ]
    assert subscribed.sweep().total.raised == 0


def test_a_failure_in_one_subscription_trigger_stops_neither_the_other_nor_the_caller(subscribed):
    subscribed.configure("SUBSCRIPTION_ASSIGNED")
    subscribed.configure("NEW_CLIENT_IN_PLAN", flow=TASK)
    subscribed.conn.execute(
        "ALTER TABLE spotter_private.items ADD CONSTRAINT fault CHECK (node <> 't0')"
    )
    outcome = call(subscribed, "subscription_assigned", "sub")
    assert (keys(outcome), outcome.queued) == (["NEW_CLIENT_IN_PLAN:c1:p1:fx:go"], True)
    subscribed.conn.execute("ALTER TABLE spotter_private.items DROP CONSTRAINT fault")
    subscribed.drain()
    assert subscribed.open_keys("SUBSCRIPTION_ASSIGNED") == ["SUBSCRIPTION_ASSIGNED:sub:fx:t0"]


def test_a_subscription_cancelled_before_the_worker_runs_raises_nothing(subscribed):
    subscribed.configure("SUBSCRIPTION_ASSIGNED", **TELL)
    subscribed.conn.execute("SELECT spotter.subscription_assigned('s1', 'sub')")
    subscribed.change("subscriptions", "sub", status="CANCELLED")
    assert subscribed.drain() == subscribed.items() == []
