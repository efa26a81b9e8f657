{# A function's row is taken whole, so that a call survives a `migrate` that adds a column to it. #}

-- name: list
-- Items, the most urgent first, or only their counts. A filter that is null lets everything through.
-- Live items are few, and are sorted. Closed ones are read in order from the index `items_closed`,
-- or found in `items_of_trainee`: each has its own spelling of "closed".
SELECT {% if counting %}status, type, priority, count(*){% else %}*{% endif %} FROM (
    {% for closed in ([false] if live_only else [false, true]) %}
    {% if closed %}
    UNION ALL
    {% endif %}
    (
        SELECT * FROM spotter.inbox
        WHERE {% if closed %}CASE WHEN {{ bind.client_id }}::text IS NULL THEN num_nonnulls(resolved_at) = 1 ELSE resolved_at IS NOT NULL END{% else %}resolved_at IS NULL AND status = ANY({{ bind.statuses }}::text[]){% endif +%}
            AND ({{ bind.studio_id }}::text IS NULL OR studio_id = {{ bind.studio_id }})
            AND ({{ bind.client_id }}::text IS NULL OR client_id = {{ bind.client_id }})
            AND ({{ bind.coach_id }}::text IS NULL OR {{ bind.coach_id }} = ANY(owner_ids))
            AND ({{ bind.type }}::text IS NULL OR type = {{ bind.type }})
        {% if not counting %}
            AND ({{ bind.after_id }}::bigint IS NULL
                OR (priority, created_at, id) > ({{ bind.after_priority }}::int, {{ bind.after_created_at }}::timestamptz, {{ bind.after_id }}))
        ORDER BY studio_id, priority, created_at, id
        LIMIT {{ bind.limit }}::bigint
        {% endif %}
    )
    {% endfor %}
) AS found
{% if counting %}
GROUP BY status, type, priority
{% else %}
ORDER BY studio_id, priority, created_at, id
LIMIT {{ bind.limit }}::bigint
{% endif %}

-- name: types
-- The types that a filter may name.
SELECT type FROM spotter.types

-- name: history
-- Who did what to an item, the oldest first.
SELECT studio_id, item_id, at, change, actor, note, old_owner_ids, new_owner_ids FROM spotter.item_history
WHERE studio_id = {{ bind.studio_id }} AND item_id = {{ bind.id }}::bigint
ORDER BY id

-- name: item
-- One item.
SELECT * FROM spotter.inbox WHERE studio_id = {{ bind.studio_id }} AND id = {{ bind.id }}::bigint

-- name: close_many
-- Closes the live items of a type, of a trainee, or of both.
WITH changed AS MATERIALIZED (SELECT spotter.close_items({{ bind.studio_id }}, {{ bind.type }}, {{ bind.client_id }}, {{ bind.actor }}, {{ bind.note }}) AS item)

SELECT (item).* FROM changed

-- name: add
-- Adds a manual item.
WITH changed AS MATERIALIZED (SELECT spotter.add_item(
    {{ bind.studio_id }}, {{ bind.client_id }}, {{ bind.title }}, {{ bind.detail }},
    {{ bind.priority }}::int, {{ bind.coach_ids }}::text[], {{ bind.metadata }}::jsonb, {{ bind.actor }}, {{ bind.note }}
) AS item)

SELECT (item).* FROM changed

-- name: close
-- Closes an item for a coach.
WITH changed AS MATERIALIZED (SELECT spotter.close_item({{ bind.studio_id }}, {{ bind.id }}::bigint, {{ bind.actor }}, {{ bind.note }}) AS item)

SELECT (item).* FROM changed

-- name: snooze
-- Hides an item until a time.
WITH changed AS MATERIALIZED (SELECT spotter.snooze_item({{ bind.studio_id }}, {{ bind.id }}::bigint, {{ bind.until }}::timestamptz, {{ bind.actor }}, {{ bind.note }}) AS item)

SELECT (item).* FROM changed

-- name: reopen
-- Reopens a closed item, or wakes a snoozed one.
WITH changed AS MATERIALIZED (SELECT spotter.reopen_item({{ bind.studio_id }}, {{ bind.id }}::bigint, {{ bind.actor }}, {{ bind.note }}) AS item)

SELECT (item).* FROM changed

-- name: reassign
-- Gives an item to some coaches, or back to its rule.
WITH changed AS MATERIALIZED (SELECT spotter.reassign_item({{ bind.studio_id }}, {{ bind.id }}::bigint, {{ bind.coach_ids }}::text[], {{ bind.actor }}, {{ bind.note }}) AS item)

SELECT (item).* FROM changed

-- name: due_snoozes
-- The trainees whose snoozes ended longest ago, with the types of those items.
SELECT studio_id, client_id, NULL::text AS subject_id, array_agg(DISTINCT type) AS types
FROM (
    SELECT studio_id, client_id, type FROM spotter_private.items
    WHERE snoozed_until <= {{ bind.now }}::timestamptz AND studio_id <> ALL({{ bind.skipped }}::text[])
    ORDER BY snoozed_until
    LIMIT {{ bind.limit }}::int
) AS due
GROUP BY studio_id, client_id
