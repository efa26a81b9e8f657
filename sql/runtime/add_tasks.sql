INSERT INTO spotter_private.queue (
    created_at, kind_id, depth, data, invocation, chains, targets, refusal
)
SELECT
    (SELECT coalesce({{ bind.now }}::timestamptz, spotter.now())),
    kind_id, depth, data, invocation, chains, targets, refusal
FROM spotter_private.new_tasks({{ bind.tasks }}::jsonb)
RETURNING id
