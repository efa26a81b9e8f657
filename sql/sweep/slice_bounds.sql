-- The ids at which a huge studio is cut into slices of `size` trainees.
SELECT id FROM (
    SELECT id, row_number() OVER (ORDER BY id COLLATE "default") AS place
    FROM {{ source('clients') }} AS client
    WHERE studio_id = {{ bind.studio_id }}
) AS ranked
WHERE place > 1 AND (place - 1) % {{ bind.size }}::int = 0
ORDER BY place
