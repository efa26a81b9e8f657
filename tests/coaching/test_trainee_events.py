"""`client_changed` and `coaches_changed`, and the events that items emit."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from spotter.db.connection import connect
from tests.support.events import call
from tests.support.platform import NOW, ago, ahead


def test_client_changed_and_coaches_changed_touch_one_trainee(platform):
    platform.crowd(3)
    platform.sweep()
    platform.conn.execute(
        "UPDATE spotter_source.clients SET coach_id = 'other', last_seen_at = %s", [NOW]
    )
    assert call(platform, "client_changed", "c1").closed == 1
    assert call(platform, "coaches_changed", "c2").reassigned == 1
    assert [(item["status"], item["coach_id"]) for item in platform.items()] == [
        ("DONE", "other"),
        ("OPEN", "other"),
        ("OPEN", "coach"),
    ]


@pytest.mark.parametrize("first", ["host", "sweep"])
def test_a_host_transaction_never_waits_for_a_sweep(platform, dsn, first):
    platform.crowd(3)
    platform.sweep()
    with ThreadPoolExecutor() as pool, connect(dsn) as writer, psycopg.connect(dsn) as host:
        host.execute("UPDATE spotter_source.clients SET last_seen_at = now() WHERE id <> 'c3'")
        with writer.transaction():
            if first == "sweep":
                writer.execute("SELECT spotter_private.lock_studio('s1')")
            assert call(platform, "client_changed", "c1", host).queued == (first == "sweep")
        sweep = pool.submit(platform.sweep)
        call(platform, "client_changed", "c2", host)
        host.commit()
        sweep.result()
    platform.drain()
    assert platform.open_keys() == ["INACTIVE:c3"]


def test_item_events_are_written_only_for_a_subscriber(platform, tmp_path):
    platform.crowd(1)
    platform.sweep()
    platform.listen(tmp_path, "inbox_item_opened", "inbox_item_closed")
    platform.act("snooze", "INACTIVE:c1", ahead(1))
    platform.act("close", "INACTIVE:c1")
    platform.change("clients", "c1", last_seen_at=ago(8))
    platform.sweep()
    events = platform.rows("SELECT * FROM spotter.events ORDER BY id")
    assert [(event["event_identifier"], event["data"]["autoKey"]) for event in events] == [
        ("inbox_item_closed", "INACTIVE:c1"),
        ("inbox_item_opened", "INACTIVE:c1:e2"),
    ]


def test_many_events_of_one_studio_do_not_set_each_other_back(platform):
    platform.crowd(30)
    platform.configure("NEW_CLIENT_IN_PLAN", flow={"nodes": [{"id": "greet", "type": "task"}]})
    for n in range(1, 31):
        platform.add("subscriptions", f"sub{n}", client_id=f"c{n}", created_at=NOW)
    platform.conn.execute(
        "SELECT spotter.subscription_assigned('s1', id) FROM spotter_source.subscriptions"
    )
    platform.drain()
    assert platform.task_statuses("subscription_assigned") == ["succeeded"] * 30
    assert len(platform.items()) == 30
