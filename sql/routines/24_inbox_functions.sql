-- What people do to items. Each function returns the item as it then stands.

-- The error's column is the path of the argument that is wrong.
CREATE OR REPLACE FUNCTION spotter_private.refuse(path text, problem text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    RAISE invalid_parameter_value USING MESSAGE = format('%s: %s', path, problem), COLUMN = path;
END $$;

CREATE OR REPLACE FUNCTION spotter_private.require_trainee(studio_id text, client_id text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM spotter_private.lock_sources();
    IF NOT spotter_private.trainee_exists(studio_id, client_id) THEN
        RAISE no_data_found USING MESSAGE = format('studio %L has no trainee %L', studio_id, client_id), COLUMN = 'client_id';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION spotter_private.known_type(name text, path text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM spotter.types WHERE type = upper(name)) THEN
        PERFORM spotter_private.refuse(path, format(
            'unknown type %L; the types are %s', left(name, 70), (SELECT string_agg(type, ', ') FROM spotter.types)
        ));
    END IF;
    RETURN upper(name);
END $$;

-- Says who makes the changes that follow, for their history. Nulls hand back to the engine.
CREATE OR REPLACE FUNCTION spotter_private.act_as(actor text, note text) RETURNS jsonb
LANGUAGE plpgsql AS $$
BEGIN
    IF length(actor) > 255 THEN
        PERFORM spotter_private.refuse('actor', 'is longer than 255 characters');
    ELSIF length(note) > 4000 THEN
        PERFORM spotter_private.refuse('note', 'is longer than 4000 characters');
    END IF;
    RETURN set_config('spotter.action', jsonb_strip_nulls(jsonb_build_object('actor', actor, 'note', note))::text, TRUE);
END $$;

-- An argument that must be a JSON object. A null of either kind stands for an empty one.
CREATE OR REPLACE FUNCTION spotter_private.given_object(argument text, given jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF jsonb_typeof(given) NOT IN ('object', 'null') THEN
        PERFORM spotter_private.refuse(argument, format('must be a JSON object, not a JSON %s', jsonb_typeof(given)));
    END IF;
    RETURN coalesce(nullif(given, 'null'), '{}');
END $$;

-- Locks an item for a person's change.
CREATE OR REPLACE FUNCTION spotter_private.item_for_update(studio_id text, id bigint, actor text, note text)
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
    PERFORM spotter_private.act_as(actor, note);
    RETURN item;
END $$;

-- A call that comes too late to change anything writes no history, but its note must not be lost.
CREATE OR REPLACE FUNCTION spotter_private.keep_note(studio_id text, id bigint, change text, actor text, note text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF note <> '' THEN
        INSERT INTO spotter_private.item_history (studio_id, item_id, at, change, actor, note)
        SELECT $1, $2, spotter.now(), $3, $4, $5
        WHERE NOT EXISTS (
            SELECT FROM (
                SELECT h.actor, h.note FROM spotter_private.item_history AS h
                WHERE h.studio_id = $1 AND h.item_id = $2 ORDER BY h.id DESC LIMIT 1
            ) AS latest
            WHERE (latest.actor, latest.note) IS NOT DISTINCT FROM ($4, $5)
        );
    END IF;
END $$;

-- Ends a person's change.
CREATE OR REPLACE FUNCTION spotter_private.changed_item(studio_id text, id bigint) RETURNS spotter.inbox
LANGUAGE sql AS $$
    SELECT spotter_private.act_as(NULL, NULL);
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
            USING MESSAGE = format('studio %L has no active coach %L', studio_id, strangers[1]), COLUMN = 'coach_ids';
    END IF;
    RETURN owners;
END $$;

-- Closing what the engine has just closed makes it the coach's decision, so it will not reopen.
CREATE OR REPLACE FUNCTION spotter_private.close_for_coach(studio_id text, ids bigint[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE spotter_private.items AS i
    SET status = 'DONE', snoozed_until = NULL, resolved_by = 'coach', resolved_at = coalesce(i.resolved_at, spotter.now())
    WHERE i.studio_id = $1 AND i.id = ANY(ids) AND i.resolved_by IS DISTINCT FROM 'coach';
END $$;

CREATE OR REPLACE FUNCTION spotter.close_item(studio_id text, id bigint, actor text DEFAULT NULL, note text DEFAULT NULL)
RETURNS spotter.inbox
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter_private.item_for_update(studio_id, id, actor, note);
    PERFORM spotter_private.close_for_coach(studio_id, ARRAY[id]);
    PERFORM spotter_private.keep_note(studio_id, id, 'closed', actor, note);
    RETURN spotter_private.changed_item(studio_id, id);
END $$;

-- Closes the live items of a type, of a trainee, or of both. Returns them.
CREATE OR REPLACE FUNCTION spotter.close_items(
    studio_id text, type text DEFAULT NULL, client_id text DEFAULT NULL, actor text DEFAULT NULL, note text DEFAULT NULL
) RETURNS SETOF spotter.inbox
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    named text := CASE WHEN type IS NOT NULL THEN spotter_private.known_type(type, 'type') END;
    ids bigint[];
BEGIN
    IF studio_id IS NULL THEN
        PERFORM spotter_private.refuse('studio_id', 'is required');
    ELSIF coalesce(type, client_id) IS NULL THEN
        PERFORM spotter_private.refuse('type', 'give a type, a trainee or both');
    END IF;
    -- In one order, so that two such calls cannot deadlock.
    ids := ARRAY(
        SELECT i.id FROM spotter_private.items AS i
        WHERE i.studio_id = $1 AND i.resolved_at IS NULL AND (named IS NULL OR i.type = named) AND ($3 IS NULL OR i.client_id = $3)
        ORDER BY i.id FOR NO KEY UPDATE
    );
    PERFORM spotter_private.act_as(actor, note);
    PERFORM spotter_private.close_for_coach(studio_id, ids);
    PERFORM spotter_private.act_as(NULL, NULL);
    RETURN QUERY SELECT i.* FROM spotter.inbox AS i WHERE i.studio_id = $1 AND i.id = ANY(ids) ORDER BY i.id;
END $$;

CREATE OR REPLACE FUNCTION spotter.snooze_item(
    studio_id text, id bigint, until timestamptz, actor text DEFAULT NULL, note text DEFAULT NULL
)
RETURNS spotter.inbox
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF (spotter_private.item_for_update(studio_id, id, actor, note)).status = 'DONE' THEN
        RAISE invalid_parameter_value USING MESSAGE = format('item %s is closed: reopen it first', id);
    ELSIF until IS NULL OR until NOT BETWEEN '1970-01-01Z' AND '9999-01-01Z' THEN
        PERFORM spotter_private.refuse('until', 'a snooze needs a time to end, before the year 9999');
    END IF;
    UPDATE spotter_private.items AS i SET status = 'SNOOZED', snoozed_until = until
    WHERE i.studio_id = $1 AND i.id = $2;
    PERFORM spotter_private.keep_note(studio_id, id, 'snoozed', actor, note);
    RETURN spotter_private.changed_item(studio_id, id);
END $$;

-- A closed item that a person reopens is theirs to close. A snoozed one just wakes.
CREATE OR REPLACE FUNCTION spotter.reopen_item(studio_id text, id bigint, actor text DEFAULT NULL, note text DEFAULT NULL)
RETURNS spotter.inbox
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    item spotter_private.items;
BEGIN
    -- Keeps a sweep from starting the next episode between the check and the update.
    PERFORM spotter_private.lock_studio(studio_id);
    PERFORM spotter_private.lock_sources();
    item := spotter_private.item_for_update(studio_id, id, actor, note);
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
    PERFORM spotter_private.keep_note(studio_id, id, 'reopened', actor, note);
    RETURN spotter_private.changed_item(studio_id, id);
END $$;

-- An empty list hands the item back to its automation's rule.
CREATE OR REPLACE FUNCTION spotter.reassign_item(
    studio_id text, id bigint, coach_ids text[], actor text DEFAULT NULL, note text DEFAULT NULL
)
RETURNS spotter.inbox
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter_private.lock_sources();
    PERFORM spotter_private.item_for_update(studio_id, id, actor, note);
    UPDATE spotter_private.items AS i
    SET pinned_coach_ids = nullif(coach_ids, '{}'),
        owner_ids = spotter_private.chosen_owners(
            i.studio_id, i.client_id, i.assignee_mode, i.assignee_coach_ids, coach_ids
        )
    WHERE i.studio_id = $1 AND i.id = $2;
    PERFORM spotter_private.keep_note(studio_id, id, 'reassigned', actor, note);
    RETURN spotter_private.changed_item(studio_id, id);
END $$;

-- Adding writes no history, so the actor and the note become the item's evidence.
CREATE OR REPLACE FUNCTION spotter.add_item(
    studio_id text, client_id text, title text, detail text DEFAULT NULL,
    priority integer DEFAULT 2, coach_ids text[] DEFAULT '{}', metadata jsonb DEFAULT '{}',
    actor text DEFAULT NULL, note text DEFAULT NULL
) RETURNS spotter.inbox
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    new_id bigint;
BEGIN
    PERFORM spotter_private.require_trainee(studio_id, client_id);
    IF coalesce(title, '') !~ '\S' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'an item needs a title';
    ELSIF priority IS NULL OR priority NOT BETWEEN 1 AND 3 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'priority must be 1, 2 or 3';
    ELSIF length(title) > 200 THEN
        PERFORM spotter_private.refuse('title', 'is longer than 200 characters');
    ELSIF length(detail) > 4000 THEN
        PERFORM spotter_private.refuse('detail', 'is longer than 4000 characters');
    ELSIF octet_length(metadata::text) > 65536 THEN
        -- Each page of items carries it, and jsonb writes a number such as 1e308 out in full.
        PERFORM spotter_private.refuse('metadata', 'is larger than 64 kB');
    END IF;
    metadata := spotter_private.checked_data(spotter_private.given_object('metadata', metadata));
    INSERT INTO spotter_private.items (
        studio_id, client_id, type, title, detail, priority, metadata, created_at, kept_open,
        evidence, assignee_mode, assignee_coach_ids, pinned_coach_ids, owner_ids
    )
    VALUES (
        studio_id, client_id, 'MANUAL', title, detail, priority, metadata, spotter.now(), TRUE,
        spotter_private.act_as(actor, note), 'RESPONSIBLE', '{}', nullif(coach_ids, '{}'),
        spotter_private.chosen_owners(studio_id, client_id, 'RESPONSIBLE', '{}', coach_ids)
    )
    RETURNING id INTO new_id;
    RETURN spotter_private.changed_item(studio_id, new_id);
END $$;
