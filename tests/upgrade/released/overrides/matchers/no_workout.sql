-- NO_WORKOUT: has a training program, signed up by the cutoff, and completed no workout since.
-- Threshold: a span of time, or the days set for the program's workouts a week.
-- Entity: the trainee. Anchor: the last completed workout, else the sign-up.
{{ uses('training_program') }}
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        WHEN c.training_id IS NULL THEN 'no training program'
        WHEN c.created_at > allowed.cutoff THEN 'signed up less than {allowedDays} days ago'
        WHEN workout.completed_at > allowed.cutoff
            THEN 'last workout {days} days ago, threshold {allowedDays} days'
    END AS failed_gate,
    coalesce(workout.completed_at, c.created_at) AS anchor,
    jsonb_build_object(
        'days', spotter.days_between(coalesce(workout.completed_at, c.created_at), c.now),
        'since', spotter.local_date(coalesce(workout.completed_at, c.created_at), c.zone),
        'allowedDays', trim_scale(round(extract(EPOCH FROM c.now - allowed.cutoff) / 86400, 2))
    ) AS evidence,
    '{}'::jsonb AS metadata
FROM candidates AS c
CROSS JOIN LATERAL (
    SELECT coalesce(
        c.now - interval '24 hours' * (c.days_by_frequency -> CASE
            WHEN c.workouts_per_week >= 5 THEN 'high'
            WHEN c.workouts_per_week >= 3 THEN 'medium'
            WHEN c.workouts_per_week >= 1 THEN 'low'
        END)::float8,
        c.cutoff
    ) AS cutoff
) AS allowed
LEFT JOIN LATERAL (
    SELECT log.completed_at
    FROM {{ source('workout_logs') }} AS log
    WHERE c.training_id IS NOT NULL
        AND log.studio_id = c.studio_id AND log.client_id = c.client_id
        AND log.completed_at IS NOT NULL
    ORDER BY log.completed_at DESC
    LIMIT 1
) AS workout ON TRUE
