-- Yesterday in the trainee's zone: the nutrition program's target for it, and the meals logged.
{{ uses('nutrition_program') }}
SELECT
    c.daily_kcal[array_lower(c.daily_kcal, 1) + CASE cardinality(c.daily_kcal)
        WHEN 1 THEN 0
        WHEN 7 THEN c.today - 1 - spotter.sunday(c.today - 1)
    END] AS target_kcal,
    meals.eaten_kcal,
    meals.meals_logged
FROM (
    SELECT coalesce(sum(spotter.sane(meal.calories)), 0) AS eaten_kcal, count(*) AS meals_logged
    FROM {{ source('meal_logs') }} AS meal
    WHERE meal.studio_id = c.studio_id AND meal.client_id = c.client_id
        AND meal.consumed_at >= c.yesterday_start AND meal.consumed_at < c.today_start
) AS meals
WHERE NOT c.nutrition_is_file
