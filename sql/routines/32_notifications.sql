-- Runs in the transaction that routes a batch of events, so each event is counted once, at the
-- cost of one statement a batch and no task.
CREATE OR REPLACE FUNCTION spotter_private.collect_for_notifications() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO spotter_private.unfolded_events (
        event_id, created_at, aggregation_key, emitter_id, event_identifier, scope,
        folder_id, object_key, target_user_id
    )
    SELECT
        event.id, event.created_at,
        ROW(
            emitter_id, chosen.scope, event.target_user_id,
            CASE WHEN chosen.scope <> 'SERVER' THEN event.target_location_folder_id END,
            CASE WHEN chosen.scope = 'FOLDER_OBJECT' THEN event.target_location_object_key END
        )::text,
        emitter_id, event_identifier, chosen.scope,
        event.target_location_folder_id, event.target_location_object_key, event.target_user_id
    FROM routed AS event
    INNER JOIN spotter_private.notification_scopes AS chosen USING (emitter_id, event_identifier)
    WHERE chosen.scope IS NOT NULL AND NOT (
        -- A scan that changed nothing is no news.
        (emitter_id, event_identifier) = ('core', 'folder_scanned')
        AND event.data @> '{"added": 0, "updated": 0, "removed": 0}'
    );
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER collect_for_notifications AFTER INSERT ON spotter_private.handled_events
REFERENCING NEW TABLE AS routed
FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.collect_for_notifications();

CREATE OR REPLACE VIEW spotter.notifications AS
SELECT
    notification.id,
    delivery.user_id,
    notification.emitter_id,
    notification.scope,
    notification.folder_id,
    notification.object_keys,
    delivery.counts,
    notification.first_event_at,
    notification.created_at,
    delivery.read_at,
    delivery.email_status,
    delivery.email_error
FROM spotter_private.deliveries AS delivery
INNER JOIN spotter_private.notifications AS notification ON delivery.notification_id = notification.id;

-- Marks these of a user's notifications read, or all of them. Returns how many were unread.
CREATE OR REPLACE FUNCTION spotter.mark_notifications_read(user_id text, ids bigint[] DEFAULT NULL)
RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH marked AS (
        UPDATE spotter_private.deliveries AS delivery SET read_at = spotter.now()
        WHERE delivery.user_id = mark_notifications_read.user_id AND delivery.read_at IS NULL
            AND (ids IS NULL OR delivery.notification_id = ANY(ids))
        RETURNING 1
    )
    SELECT count(*) FROM marked
$$;
