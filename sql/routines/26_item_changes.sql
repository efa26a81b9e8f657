-- An item's `updated_at`, its history, its events and its webhooks, from whichever statement changed it.

CREATE OR REPLACE FUNCTION spotter_private.stamp_item() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    new.updated_at := spotter.now();
    RETURN new;
END $$;

CREATE OR REPLACE TRIGGER stamp BEFORE UPDATE ON spotter_private.items
FOR EACH ROW WHEN (
    (old.status, old.snoozed_until, old.resolved_by, old.client_id, old.owner_ids, old.title, old.detail, old.evidence, old.metadata)
    IS DISTINCT FROM
    (new.status, new.snoozed_until, new.resolved_by, new.client_id, new.owner_ids, new.title, new.detail, new.evidence, new.metadata)
)
EXECUTE FUNCTION spotter_private.stamp_item();

-- What an event or a webhook says of an item.
CREATE OR REPLACE FUNCTION spotter_private.item_data(item spotter_private.items) RETURNS jsonb
LANGUAGE sql AS $$
SELECT jsonb_build_object(
    'id', item.id, 'studioId', item.studio_id, 'clientId', item.client_id, 'type', item.type,
    'autoKey', item.auto_key, 'title', left(item.title, 1000), 'priority', item.priority,
    'ownerIds', item.owner_ids, 'resolvedBy', item.resolved_by,
    'resolution', (
        SELECT shown.resolution FROM spotter.inbox AS shown
        WHERE item.resolved_by IS NOT NULL AND shown.studio_id = item.studio_id AND shown.id = item.id
    )
)
$$;

CREATE OR REPLACE FUNCTION spotter_private.announce_new_items() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM new_rows) THEN
        RETURN NULL;
    END IF;
    IF spotter_private.has_subscribers('inbox_item_opened') THEN
        PERFORM spotter.emit('core', 'inbox_item_opened', spotter_private.item_data(new_rows))
        FROM new_rows WHERE NOT new_rows.imported;
    END IF;
    IF EXISTS (SELECT FROM spotter_private.item_webhook_on) THEN
        INSERT INTO spotter_private.item_webhooks (studio_id, client_id, item_id, event, data, created_at, send_after)
        SELECT studio_id, client_id, id, 'inbox_item_opened', spotter_private.item_data(new_rows), at, at
        FROM new_rows, spotter.now() AS at WHERE NOT imported;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce_new AFTER INSERT ON spotter_private.items
REFERENCING NEW TABLE AS new_rows
FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.announce_new_items();

-- FULL JOIN rules out a nested loop, which a plan cached for one row would keep for 20,000.
CREATE OR REPLACE FUNCTION spotter_private.record_item_changes() RETURNS trigger
LANGUAGE plpgsql AS $$
DECLARE
    action jsonb := nullif(current_setting('spotter.action', TRUE), '');
    heard text[];
    posted boolean;
    announced bigint;
BEGIN
    IF NOT EXISTS (SELECT FROM new_rows) THEN
        RETURN NULL;
    END IF;
    heard := ARRAY(
        SELECT name FROM unnest('{inbox_item_opened,inbox_item_closed,inbox_item_reassigned}'::text[]) AS name
        WHERE spotter_private.has_subscribers(name)
    );
    posted := EXISTS (SELECT FROM spotter_private.item_webhook_on);
    WITH changes AS MATERIALIZED (
        SELECT
            new_rows.studio_id, new_rows.id, found.change, found.event,
            CASE WHEN moved THEN old_rows.owner_ids END AS old_owner_ids,
            CASE WHEN moved THEN new_rows.owner_ids END AS new_owner_ids,
            CASE WHEN posted OR found.event = ANY(heard) THEN spotter_private.item_data(new_rows) END AS data
        FROM new_rows
        FULL JOIN old_rows ON old_rows.id = new_rows.id
        CROSS JOIN LATERAL (
            VALUES
            (
                new_rows.status = 'DONE' AND new_rows.resolved_by IS DISTINCT FROM old_rows.resolved_by,
                'closed', CASE WHEN old_rows.status <> 'DONE' THEN 'inbox_item_closed' END
            ),
            (old_rows.status = 'DONE' AND new_rows.status <> 'DONE', 'reopened', 'inbox_item_opened'),
            (new_rows.status = 'SNOOZED' AND new_rows.snoozed_until IS DISTINCT FROM old_rows.snoozed_until, 'snoozed', NULL),
            (old_rows.status = 'SNOOZED' AND new_rows.status = 'OPEN', 'woken', 'inbox_item_opened'),
            (
                (old_rows.status = 'DONE') = (new_rows.status = 'DONE')
                    AND (old_rows.owner_ids, old_rows.pinned_coach_ids) IS DISTINCT FROM (new_rows.owner_ids, new_rows.pinned_coach_ids),
                'reassigned', CASE WHEN old_rows.owner_ids <> new_rows.owner_ids THEN 'inbox_item_reassigned' END
            )
        ) AS found (happened, change, event)
        CROSS JOIN LATERAL (
            SELECT found.change = 'reassigned'
                OR (found.change IN ('closed', 'reopened') AND old_rows.owner_ids <> new_rows.owner_ids) AS moved
        ) AS owners
        WHERE found.happened
    ),

    recorded AS (
        INSERT INTO spotter_private.item_history (studio_id, item_id, at, change, actor, note, old_owner_ids, new_owner_ids)
        SELECT studio_id, id, (SELECT spotter.now()), change, action ->> 'actor', action ->> 'note', old_owner_ids, new_owner_ids
        FROM changes
    ),

    kept_for_the_webhook AS (
        INSERT INTO spotter_private.item_webhooks (studio_id, client_id, item_id, event, data, created_at, send_after)
        SELECT studio_id, data ->> 'clientId', id, event, data, at, at
        FROM changes, spotter.now() AS at WHERE posted AND event IS NOT NULL
    )

    SELECT count(spotter.emit('core', event, data)) INTO announced FROM changes WHERE event = ANY(heard);
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce_changed AFTER UPDATE ON spotter_private.items
REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.record_item_changes();
