-- A third of one studio's inactive trainees open the app and work out, and one changes trainer.
WITH away AS (
    SELECT client_id, row_number() OVER (ORDER BY coach_id, id) AS place
    FROM spotter.inbox
    WHERE studio_id = {{ bind.studio_id }} AND type = 'INACTIVE' AND status = 'OPEN'
),

returned AS (
    UPDATE spotter_source.clients SET last_seen_at = {{ bind.now }}
    WHERE studio_id = {{ bind.studio_id }} AND id IN (SELECT client_id FROM away WHERE place % 3 = 2 AND place < 15)
    RETURNING studio_id, id
),

worked_out AS (
    INSERT INTO spotter_source.workout_logs (studio_id, id, client_id, completed_at)
    SELECT studio_id, 'back-' || id, id, {{ bind.now }} FROM returned
)

UPDATE spotter_source.clients
SET coach_id = CASE coach_id WHEN 'coach2' THEN 'coach1' ELSE 'coach2' END
WHERE studio_id = {{ bind.studio_id }} AND id IN (SELECT client_id FROM away WHERE place = 1)
