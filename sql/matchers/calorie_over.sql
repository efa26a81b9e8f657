-- CALORIE_OVER: yesterday's logged calories are over the target by at least the threshold.
-- Threshold: a percentage. Entity: the trainee. Anchor: yesterday, in the trainee's zone.
{% from 'matchers/fragments/clock.sql' import unless_clock_ran %}
{{ uses('nutrition_program', 'calorie_day') }}
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        WHEN c.nutrition_id IS NULL THEN 'no nutrition program'
        WHEN c.nutrition_is_file THEN 'the nutrition program is a file'
        WHEN coalesce(spotter.sane(c.target_kcal), 0) <= 0 THEN 'no calorie target for {day}'
        {{ unless_clock_ran('{day}', 'c.yesterday_start') }}
        WHEN c.eaten_kcal <= c.target_kcal THEN 'logged {eatenKcal} kcal, not over the target of {targetKcal}'
        WHEN (c.eaten_kcal - c.target_kcal) * 100 < c.threshold * c.target_kcal
            THEN '{percent}% over, threshold {threshold}%'
    END AS failed_gate,
    spotter.day_anchor(c.today - 1) AS anchor,
    jsonb_build_object(
        'day', c.today - 1, 'meals', c.meals_logged,
        'targetKcal', trim_scale(round(c.target_kcal, 2)), 'eatenKcal', trim_scale(round(c.eaten_kcal, 2)),
        'percent', spotter.percent(c.eaten_kcal - c.target_kcal, c.target_kcal)
    ) AS evidence,
    '{}'::jsonb AS metadata
FROM candidates AS c
