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
