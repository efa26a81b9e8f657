-- NO_WORKOUT: has a training program, signed up by the cutoff, and completed no workout since.
-- Their return, or the end of their mute, is by the cutoff too. Someone who has never trained is
-- raised only once their program and their first active subscription are that old as well.
-- Threshold: a span of time, or the days set for the program's workouts a week.
-- Entity: the trainee. Anchor: the last completed workout, else the sign-up; or that return, if later.
{% from 'matchers/fragments/clock.sql' import lapse_evidence %}
{% set first_start %}
(
    SELECT min(held.starts_at) FROM {{ source('subscriptions') }} AS held
    WHERE held.studio_id = c.studio_id AND held.client_id = c.client_id AND held.status = 'ACTIVE'
)
{%- endset %}
{{ uses('training_program') }}
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        WHEN c.training_id IS NULL THEN 'no training program'
        WHEN c.created_at > allowed.cutoff THEN 'signed up less than {allowedDays} days ago'
        WHEN workout.completed_at > allowed.cutoff
            THEN 'last workout {days} days ago, threshold {allowedDays} days'
        WHEN c.resumed_at > allowed.cutoff
            THEN 'returned, or a mute ended, on {resumedOn}, threshold {allowedDays} days'
    END AS failed_gate,
    CASE
        WHEN workout.completed_at IS NOT NULL THEN NULL
        WHEN c.training_updated_at > allowed.cutoff
            THEN 'has never trained, but the program is less than {allowedDays} days old'
        WHEN {{ first_start }} > allowed.cutoff
            THEN 'has never trained, but the subscription has not yet run for {allowedDays} days'
    END AS raise_gate,
    greatest(coalesce(workout.completed_at, c.created_at), c.resumed_at) AS anchor,
    least(c.now, greatest(
        workout.completed_at, c.created_at, c.resumed_at,
        CASE WHEN workout.completed_at IS NULL THEN greatest(c.training_updated_at, {{ first_start }}) END
    )) + (c.now - allowed.cutoff) AS due_at,
    {{ lapse_evidence('workout.completed_at') }}
    || jsonb_build_object(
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
