"""A claim's cost does not grow with the backlog, even when the statistics know nothing of it."""

import pytest

from spotter.coaching.delivery import item_webhook
from spotter.coaching.delivery.messages import MessageOutbox
from spotter.runtime.sending.route import Outcome, Wish
from tests.delivery.conftest import miss
from tests.support.platform import NOW

ROWS_READ = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = %s"


@pytest.mark.parametrize(
    ("table", "outbox"), [("outbox", MessageOutbox), ("item_webhooks", item_webhook.ItemOutbox)]
)
def test_a_claim_and_its_record_read_only_the_front_of_a_backlog(platform, conn, table, outbox):
    conn.execute(f"ALTER TABLE spotter_private.{table} SET (autovacuum_enabled = off)")
    item_webhook.switch_on(conn)
    miss(platform, 3000, studios=2, task=True)
    with conn.transaction():
        [(before,)] = conn.execute(ROWS_READ, [table])
        parcels = outbox().claimers[0](conn, Wish(10, {}, 30, NOW))
        outbox().renew(conn, parcels, 30)
        outbox().record(conn, [Outcome(parcel, "sent") for parcel in parcels], NOW, True)
        [(after,)] = conn.execute(ROWS_READ, [table])
    assert len(parcels) == 10 and after - before < 500


def two_each(platform):
    """The less urgent of each trainee's two messages is written first."""
    miss(platform, 3000)
    platform.conn.execute("""
        INSERT INTO spotter_private.outbox (
            created_at, send_after, expires_at, block, episode, recheck, studio_id, client_id,
            type, entity, status, body, place
        ) OVERRIDING SYSTEM VALUE
        SELECT created_at, send_after, expires_at, 0, 1, FALSE, studio_id, client_id,
            'TRAINING_PLAN_STALE', entity, status, 'stale', place - 10000
        FROM spotter_private.outbox""")


def test_the_urgent_message_is_found_without_passing_all_the_others(platform, conn):
    two_each(platform)
    with conn.transaction():
        [(before,)] = conn.execute(ROWS_READ, ["outbox"])
        parcels = MessageOutbox().claimers[0](conn, Wish(10, {}, 30, NOW))
        [(after,)] = conn.execute(ROWS_READ, ["outbox"])
    assert [parcel.content.body for parcel in parcels] == ["We miss you"] * 10
    assert after - before < 500


def test_a_message_behind_a_retry_is_not_looked_at_again_before_it(platform, conn):
    miss(platform, bodies="12")
    platform.drain(sender=lambda message: 1 / 0)
    first, second = platform.messages()
    assert second["send_after"] == first["send_after"] > NOW
    assert not MessageOutbox().any_due(conn, NOW)
    assert platform.spotter.retry_messages(conn) == 1
    assert [message.body for message in platform.drain()] == ["1", "2"]
