{% from 'coaching/fragments/lookups.sql' import one_row %}
{% from 'coaching/fragments/names.sql' import full_name %}

-- name: page
-- The trainees who have such items, each in the place of their most urgent one.
WITH cards AS (
    SELECT
        client_id,
        count(*) AS count,
        min(priority) AS priority,
        (array_agg(created_at ORDER BY priority, created_at, id))[1] AS since,
        (array_agg(id ORDER BY priority, created_at, id))[1:{{ bind.most_items }}::int] AS item_ids
    FROM spotter.inbox
    WHERE studio_id = {{ bind.studio_id }} AND resolved_at IS NULL AND status = {{ bind.status }}
        AND ({{ bind.coach_id }}::text IS NULL OR {{ bind.coach_id }} = ANY(owner_ids))
        AND ({{ bind.type }}::text IS NULL OR type = {{ bind.type }})
    GROUP BY client_id
)

SELECT card.*, nullif({{ full_name('client') }}, '') AS name, client.id IS NULL AS missing
FROM (
    SELECT * FROM cards
    WHERE {{ bind.after_client_id }}::text IS NULL
        OR (priority, since, client_id) > ({{ bind.after_priority }}::int, {{ bind.after_since }}::timestamptz, {{ bind.after_client_id }})
    ORDER BY priority, since, client_id
    LIMIT {{ bind.limit }}::bigint
) AS card
LEFT JOIN {{ one_row('clients', bind.studio_id, 'card.client_id') }} AS client ON TRUE
ORDER BY card.priority, card.since, card.client_id

-- name: items
-- The items on a page of cards.
SELECT * FROM spotter.inbox WHERE studio_id = {{ bind.studio_id }} AND id = ANY({{ bind.ids }}::bigint[])
