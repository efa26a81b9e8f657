-- AEROBIC_MISSED: last week's cardio credit is short of the weekly goal by at least the threshold.
-- A workout earns its label's minutes, else an even share of the goal. Credit is kept multiplied
-- by the number of shares, so that no division rounds it.
-- Threshold: a percentage. Entity: the trainee. Anchor: the Sunday that began the week.
{% from 'matchers/fragments/clock.sql' import unless_clock_ran %}
{{ uses('training_program') }}
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        WHEN c.training_id IS NULL THEN 'no training program'
        WHEN c.training_is_file THEN 'the training program is a file'
        WHEN week.goal IS NULL OR week.goal <= 0 THEN 'no weekly cardio goal'
        {{ unless_clock_ran('the week of {week}', 'c.last_week_start') }}
        WHEN (week.goal * week.shares - week.credit) * 100 < c.threshold * week.goal * week.shares
            THEN 'did {creditMinutes} of {goalMinutes} minutes, threshold {threshold}% short'
    END AS failed_gate,
    spotter.day_anchor(spotter.sunday(c.today) - 7) AS anchor,
    c.week_start AS due_at,
    jsonb_build_object(
        'week', spotter.sunday(c.today) - 7, 'goalMinutes', week.goal, 'workouts', week.workouts,
        'creditMinutes', trim_scale(round(week.credit / week.shares, 1)),
        'percent', spotter.percent(week.goal * week.shares - week.credit, week.goal * week.shares)
    ) AS evidence,
    '{}'::jsonb AS metadata
FROM candidates AS c
LEFT JOIN LATERAL (
    SELECT * FROM (
        SELECT
            spotter.sane(c.cardio_minutes)
                * CASE c.cardio_per WHEN 'WORKOUT' THEN c.workouts_per_week ELSE 1 END AS goal,
            greatest(c.workouts_per_week, 1)::numeric AS shares
        WHERE c.cardio_minutes IS NOT NULL
        OFFSET 0
    ) AS plan, LATERAL (
        SELECT count(*) AS workouts, coalesce(sum(CASE
            WHEN jsonb_typeof(c.cardio_by_label -> log.label) = 'number'
                THEN spotter.sane((c.cardio_by_label -> log.label)::numeric) * plan.shares
            ELSE plan.goal
        END), 0) AS credit
        FROM {{ source('workout_logs') }} AS log
        WHERE log.studio_id = c.studio_id AND log.client_id = c.client_id
            AND log.completed_at >= c.last_week_start AND log.completed_at < c.week_start
    ) AS done
    OFFSET 0
) AS week ON TRUE
