-- What people do to items. Each function returns the item as it then stands.

CREATE OR REPLACE FUNCTION spotter_private.item_for_update(studio_id text, id bigint)
RETURNS spotter_private.items
LANGUAGE plpgsql AS $$
DECLARE
    item spotter_private.items;
BEGIN
    SELECT i.* INTO item FROM spotter_private.items AS i
    WHERE i.studio_id = $1 AND i.id = $2 FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RAISE no_data_found USING MESSAGE = format('studio %L has no item %s', studio_id, id);
    END IF;
    RETURN item;
END $$;

CREATE OR REPLACE FUNCTION spotter_private.shown(studio_id text, id bigint) RETURNS spotter.inbox
LANGUAGE sql AS $$
    SELECT item.* FROM spotter.inbox AS item WHERE item.studio_id = $1 AND item.id = $2
$$;

CREATE OR REPLACE FUNCTION spotter_private.chosen_owners(
    studio_id text, client_id text, mode text, rule_coach_ids text[], coach_ids text[]
) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    owners text[];
    strangers text[];
BEGIN
    IF cardinality(coach_ids) > 50 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'an item can be given to at most 50 coaches';
    END IF;
    owners := spotter_private.owners(studio_id, client_id, mode, rule_coach_ids, coach_ids);
    strangers := ARRAY(SELECT unnest(coach_ids) EXCEPT SELECT unnest(owners));
    IF strangers <> '{}' THEN
        RAISE no_data_found
            USING MESSAGE = format('studio %L has no active coach %L', studio_id, strangers[1]);
    END IF;
    RETURN owners;
END $$;

-- Closing what the engine has just closed makes it the coach's decision, so it will not reopen.
CREATE OR REPLACE FUNCTION spotter.close_item(studio_id text, id bigint) RETURNS spotter.inbox
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter_private.item_for_update(studio_id, id);
    UPDATE spotter_private.items AS i
    SET status = 'DONE', snoozed_until = NULL, resolved_by = 'coach',
        resolved_at = coalesce(i.resolved_at, spotter.now())
    WHERE i.studio_id = $1 AND i.id = $2 AND i.resolved_by IS DISTINCT FROM 'coach';
    RETURN spotter_private.shown(studio_id, id);
END $$;

CREATE OR REPLACE FUNCTION spotter.snooze_item(studio_id text, id bigint, until timestamptz)
RETURNS spotter.inbox
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF (spotter_private.item_for_update(studio_id, id)).status = 'DONE' THEN
        RAISE invalid_parameter_value USING MESSAGE = format('item %s is closed: reopen it first', id);
    ELSIF until IS NULL OR until NOT BETWEEN '1970-01-01Z' AND '9999-01-01Z' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'a snooze needs a time to end, before the year 9999';
    END IF;
    UPDATE spotter_private.items AS i SET status = 'SNOOZED', snoozed_until = until
    WHERE i.studio_id = $1 AND i.id = $2;
    RETURN spotter_private.shown(studio_id, id);
END $$;

-- A closed item that a person reopens is theirs to close. A snoozed one just wakes.
CREATE OR REPLACE FUNCTION spotter.reopen_item(studio_id text, id bigint) RETURNS spotter.inbox
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    item spotter_private.items;
BEGIN
    -- Keeps a sweep from starting the next episode between the check and the update.
    PERFORM spotter_private.lock_studio(studio_id);
    item := spotter_private.item_for_update(studio_id, id);
    IF item.status = 'DONE' AND EXISTS (
        SELECT FROM spotter_private.items AS i
        WHERE (i.studio_id, i.type, i.entity, i.block) = (item.studio_id, item.type, item.entity, item.block)
            AND i.episode > item.episode
        UNION ALL
        SELECT FROM spotter_private.runs AS r
        WHERE (r.studio_id, r.type, r.entity, 0) = (item.studio_id, item.type, item.entity, item.block)
            AND r.episode > item.episode
    ) THEN
        RAISE invalid_parameter_value
            USING MESSAGE = format('item %s cannot be reopened: a later episode exists', id);
    END IF;
    -- Saves and sweeps passed the item by while it was closed.
    IF item.node IS NULL THEN
        SELECT
            coalesce(rule.title, item.title),
            coalesce(rule.assignee_mode, item.assignee_mode),
            coalesce(rule.assignee_coach_ids, item.assignee_coach_ids)
        INTO item.title, item.assignee_mode, item.assignee_coach_ids
        FROM (SELECT) AS always
        LEFT JOIN spotter_private.current_rule(item.studio_id, item.type, item.block) AS rule ON TRUE;
    END IF;
    UPDATE spotter_private.items AS i
    SET status = 'OPEN', snoozed_until = NULL, resolved_at = NULL, resolved_by = NULL,
        kept_open = i.kept_open OR i.status = 'DONE',
        title = item.title, assignee_mode = item.assignee_mode, assignee_coach_ids = item.assignee_coach_ids,
        owner_ids = spotter_private.owners(
            i.studio_id, i.client_id, item.assignee_mode, item.assignee_coach_ids, i.pinned_coach_ids
        )
    WHERE i.studio_id = $1 AND i.id = $2 AND i.status <> 'OPEN';
    RETURN spotter_private.shown(studio_id, id);
END $$;

-- An empty list hands the item back to its automation's rule.
CREATE OR REPLACE FUNCTION spotter.reassign_item(studio_id text, id bigint, coach_ids text[])
RETURNS spotter.inbox
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    item spotter_private.items := spotter_private.item_for_update(studio_id, id);
BEGIN
    UPDATE spotter_private.items AS i
    SET pinned_coach_ids = nullif(coach_ids, '{}'),
        owner_ids = spotter_private.chosen_owners(
            i.studio_id, i.client_id, i.assignee_mode, i.assignee_coach_ids, coach_ids
        )
    WHERE i.studio_id = item.studio_id AND i.id = item.id;
    RETURN spotter_private.shown(studio_id, id);
END $$;

CREATE OR REPLACE FUNCTION spotter.add_item(
    studio_id text, client_id text, title text, detail text DEFAULT NULL,
    priority integer DEFAULT 2, coach_ids text[] DEFAULT '{}', metadata jsonb DEFAULT '{}'
) RETURNS spotter.inbox
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    new_id bigint;
BEGIN
    IF NOT spotter_private.trainee_exists(studio_id, client_id) THEN
        RAISE no_data_found USING MESSAGE = format('studio %L has no trainee %L', studio_id, client_id);
    ELSIF coalesce(title, '') !~ '\S' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'an item needs a title';
    ELSIF priority IS NULL OR priority NOT BETWEEN 1 AND 3 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'priority must be 1, 2 or 3';
    END IF;
    INSERT INTO spotter_private.items (
        studio_id, client_id, type, title, detail, priority, metadata, created_at, kept_open,
        assignee_mode, assignee_coach_ids, pinned_coach_ids, owner_ids
    )
    VALUES (
        studio_id, client_id, 'MANUAL', title, detail, priority, coalesce(metadata, '{}'), spotter.now(), TRUE,
        'RESPONSIBLE', '{}', nullif(coach_ids, '{}'),
        spotter_private.chosen_owners(studio_id, client_id, 'RESPONSIBLE', '{}', coach_ids)
    )
    RETURNING id INTO new_id;
    RETURN spotter_private.shown(studio_id, new_id);
END $$;
