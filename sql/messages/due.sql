SELECT type, studio_id, array_agg(place) AS ids
FROM (
    SELECT type, studio_id, place FROM spotter_private.outbox
    WHERE finished_at IS NULL AND send_after <= coalesce({{ bind.now }}::timestamptz, spotter.now())
    ORDER BY send_after, place
    LIMIT {{ bind.limit }}::int
) AS due
GROUP BY type, studio_id
ORDER BY type, studio_id
