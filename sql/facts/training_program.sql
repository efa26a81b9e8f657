-- Each trainee's current training program: the active one that was updated last.
SELECT DISTINCT ON (client_id)
    client_id,
    id AS training_id,
    updated_at AS training_updated_at,
    is_file AS training_is_file,
    workouts_per_week, cardio_minutes, cardio_per, cardio_by_label
FROM {{ trainee_rows('programs') }} AS program
WHERE status = 'ACTIVE' AND type = 'TRAINING'
ORDER BY client_id ASC, updated_at DESC, id DESC
