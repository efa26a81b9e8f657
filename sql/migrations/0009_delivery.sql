-- A worker claims what it is about to send, and no other takes it until `claimed_until`, by the
-- real clock. Both columns are cleared when the send is recorded.
ALTER TABLE spotter_private.outbox ADD claim uuid, ADD claimed_until timestamptz;

-- A worker of 0.1.0 that is delivering now has marked nothing. Its batch is its own while its lease lasts.
UPDATE spotter_private.outbox SET claim = gen_random_uuid(), claimed_until = lease.expires_at
FROM spotter_private.leases AS lease
INNER JOIN spotter_private.task_kinds AS kind ON lease.exclusive_kind_id = kind.id
WHERE kind.identifier = 'deliver_messages' AND lease.expires_at BETWEEN now() AND now() + interval '1 day'
    AND (outbox.studio_id, outbox.place) IN (
        SELECT batch.studio_id, batch.place FROM spotter_private.outbox AS batch
        WHERE batch.finished_at IS NULL ORDER BY batch.send_after, batch.place LIMIT 200
    );

-- The end of the wait of a message that is part of a surge.
ALTER TABLE spotter_private.outbox ADD held_until timestamptz;

-- The two lines that workers claim from. Their condition is spelled unlike that of the older
-- indexes, so that the planner cannot mistake one for another.
CREATE INDEX outbox_turns ON spotter_private.outbox (studio_id, send_after, place) WHERE status = 'pending';
CREATE INDEX outbox_replies ON spotter_private.outbox (studio_id, prompt_until, place)
WHERE status = 'pending' AND prompt_until IS NOT NULL;
-- A message that was dropped while it was being sent still holds its trainee's turn.
CREATE INDEX outbox_claimed ON spotter_private.outbox (studio_id, client_id) WHERE claim IS NOT NULL;

-- What stops a route on every worker: an operator's pause, or the receiver's Retry-After.
CREATE TABLE spotter_private.route_stops (
    paused_at timestamptz,
    resting_until timestamptz,
    route text PRIMARY KEY CHECK (route IN ('messages', 'items'))
);

-- Has a row while the item webhook is on.
CREATE TABLE spotter_private.item_webhook_on (only_row boolean PRIMARY KEY DEFAULT TRUE CHECK (only_row));

-- Changes of items that the host's webhook has yet to accept.
CREATE TABLE spotter_private.item_webhooks (
    place bigint GENERATED ALWAYS AS IDENTITY,
    id uuid NOT NULL DEFAULT gen_random_uuid(),
    item_id bigint NOT NULL,
    created_at timestamptz NOT NULL,
    send_after timestamptz NOT NULL,
    claimed_until timestamptz,
    claim uuid,
    attempts integer NOT NULL DEFAULT 0,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    event text NOT NULL,
    note text,
    data jsonb NOT NULL,
    PRIMARY KEY (studio_id, place)
);
CREATE INDEX item_webhooks_turns ON spotter_private.item_webhooks (studio_id, send_after, place);
CREATE INDEX item_webhooks_order ON spotter_private.item_webhooks (studio_id, item_id, place);
