{% from 'coaching/fragments/trainees.sql' import is_known %}

-- name: count_sources
-- Remembers which sources are large. One that has emptied stays remembered until it is forced.
WITH counted (name, size) AS (
    VALUES
    {% for name in names %}
    ('{{ code(name) }}', (
        SELECT count(*) FROM (SELECT FROM {{ source(name) }} AS present LIMIT 1000) AS sample
    )){{ comma(loop) }}
    {% endfor %}
),

forgotten AS (
    DELETE FROM spotter_private.large_sources
    WHERE name IN (SELECT counted.name FROM counted WHERE size < 1000 AND (size > 0 OR {{ bind.force }}::boolean))
)

INSERT INTO spotter_private.large_sources (name)
SELECT name FROM counted WHERE size = 1000 ORDER BY name
ON CONFLICT DO NOTHING

-- name: studio_sizes
-- How many trainees each studio has, to cut batches of even size.
SELECT studio_id, count(*) AS trainees
FROM {{ source('clients') }} AS client
WHERE studio_id = ANY({{ bind.studio_ids }}::text[])
GROUP BY studio_id

-- name: slice_bounds
-- The ids at which a huge studio is cut into slices of `size` trainees.
SELECT id FROM (
    SELECT id, row_number() OVER (ORDER BY id COLLATE "default") AS place
    FROM {{ source('clients') }} AS client
    WHERE studio_id = {{ bind.studio_id }}
) AS ranked
WHERE place > 1 AND (place - 1) % {{ bind.size }}::int = 0
ORDER BY place

-- name: studios_of_trainee
-- The studios that have this trainee. One whose row is gone may still have items to close.
SELECT asked.studio_id
FROM (SELECT unnest({{ bind.studio_ids }}::text[]) AS studio_id, {{ bind.client_id }}::text AS client_id) AS asked
WHERE {{ is_known('asked') }}

-- name: studios_with_live_work
-- A studio that is deleted or missing is swept for as long as it is among these.
SELECT studio_id FROM spotter_private.items WHERE resolved_at IS NULL
UNION
SELECT studio_id FROM spotter_private.runs WHERE finished_at IS NULL
UNION
SELECT studio_id FROM spotter_private.outbox WHERE finished_at IS NULL
