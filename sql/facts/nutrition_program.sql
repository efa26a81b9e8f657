-- Each trainee's current nutrition program: the active one that was updated last.
SELECT DISTINCT ON (client_id)
    client_id,
    id AS nutrition_id,
    updated_at AS nutrition_updated_at,
    is_file AS nutrition_is_file,
    daily_kcal
FROM {{ trainee_rows('programs') }} AS program
WHERE status = 'ACTIVE' AND type = 'NUTRITION'
ORDER BY client_id ASC, updated_at DESC, id DESC
