-- One trainee's past, and a studio's recent past, without reading all that the studio has ever had.
-- Raising an item or starting a run writes nothing to these.
CREATE INDEX items_of_trainee ON spotter_private.items (studio_id, client_id, resolved_at) WHERE resolved_at IS NOT NULL;
CREATE INDEX runs_of_trainee ON spotter_private.runs (studio_id, client_id, finished_at) WHERE finished_at IS NOT NULL;

-- The few messages that have failed, across all studios.
CREATE INDEX outbox_failed ON spotter_private.outbox (place) WHERE status = 'failed';
