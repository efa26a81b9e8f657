-- A worker claims what it is about to send, and no other takes it until `claimed_until`, by the
-- real clock. Both columns are cleared when the send is recorded.
ALTER TABLE spotter_private.outbox ADD claim uuid, ADD claimed_until timestamptz;

-- The end of the wait of a message that is part of a surge.
ALTER TABLE spotter_private.outbox ADD held_until timestamptz;

-- Each condition is spelled differently, so that a query has one index to choose whatever the
-- statistics say. A message that was dropped while it was being sent still holds its trainee's turn.
CREATE INDEX outbox_turns ON spotter_private.outbox (studio_id, send_after, place) WHERE status = 'pending';
CREATE INDEX outbox_replies ON spotter_private.outbox (studio_id, prompt_until, place)
WHERE status = 'pending' AND prompt_until IS NOT NULL;
DROP INDEX spotter_private.outbox_pending;
CREATE INDEX outbox_pending ON spotter_private.outbox (studio_id, client_id)
WHERE finished_at IS NULL OR claim IS NOT NULL;

-- What is delivered. 'items' has a row only while item webhooks are on.
CREATE TABLE spotter_private.routes (
    paused_at timestamptz,
    -- The receiver's Retry-After.
    resting_until timestamptz,
    name text PRIMARY KEY CHECK (name IN ('messages', 'items'))
);
INSERT INTO spotter_private.routes (name) VALUES ('messages');
