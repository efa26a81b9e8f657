-- MEAL_LOG_STOPPED: has a nutrition program, and last logged a meal at or before the cutoff.
-- Threshold: a span of time. Entity: the trainee. Anchor: that meal.
{{ uses('nutrition_program') }}
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        WHEN c.nutrition_id IS NULL THEN 'no nutrition program'
        WHEN meal.consumed_at IS NULL THEN 'has never logged a meal'
        WHEN meal.consumed_at > c.cutoff THEN 'last meal {days} days ago, threshold {threshold} {unit}'
    END AS failed_gate,
    meal.consumed_at AS anchor,
    jsonb_build_object(
        'days', spotter.days_between(meal.consumed_at, c.now),
        'since', spotter.local_date(meal.consumed_at, c.zone)
    ) AS evidence,
    jsonb_build_object('programId', c.nutrition_id) AS metadata
FROM candidates AS c
LEFT JOIN LATERAL (
    SELECT log.consumed_at
    FROM {{ source('meal_logs') }} AS log
    WHERE log.studio_id = c.studio_id AND log.client_id = c.client_id
    ORDER BY log.consumed_at DESC
    LIMIT 1
) AS meal ON TRUE
