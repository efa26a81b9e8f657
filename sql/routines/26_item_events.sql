-- `inbox_item_opened` and `inbox_item_closed`, from whichever statement changed the items.
CREATE OR REPLACE FUNCTION spotter_private.announce_item(item spotter_private.items) RETURNS bigint
LANGUAGE sql
RETURN spotter.emit(
    'core',
    CASE item.status WHEN 'DONE' THEN 'inbox_item_closed' ELSE 'inbox_item_opened' END,
    jsonb_build_object(
        'id', item.id, 'studioId', item.studio_id, 'clientId', item.client_id, 'type', item.type,
        'autoKey', item.auto_key, 'title', left(item.title, 1000), 'priority', item.priority,
        'ownerIds', item.owner_ids, 'resolvedBy', item.resolved_by
    )
);

CREATE OR REPLACE FUNCTION spotter_private.announce_items() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM new_rows) THEN
        RETURN NULL;
    ELSIF TG_OP = 'INSERT' THEN
        IF spotter_private.has_subscribers('inbox_item_opened') THEN
            PERFORM spotter_private.announce_item(new_rows) FROM new_rows WHERE NOT new_rows.imported;
        END IF;
    ELSIF spotter_private.has_subscribers('inbox_item_opened')
        OR spotter_private.has_subscribers('inbox_item_closed') THEN
        PERFORM spotter_private.announce_item(new_rows) FROM new_rows
        WHERE ((new_rows.id, new_rows.status = 'DONE') IN (SELECT id, status = 'DONE' FROM old_rows)) IS FALSE;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce_new AFTER INSERT ON spotter_private.items
REFERENCING NEW TABLE AS new_rows
FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.announce_items();

CREATE OR REPLACE TRIGGER announce_changed AFTER UPDATE ON spotter_private.items
REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.announce_items();
