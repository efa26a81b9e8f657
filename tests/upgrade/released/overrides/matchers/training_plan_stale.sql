-- TRAINING_PLAN_STALE: the current training program was last updated at or before the cutoff.
-- Threshold: a span of time. Entity: the trainee. Anchor: that update.
{{ uses('training_program') }}
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        WHEN c.training_id IS NULL THEN 'no training program'
        WHEN c.training_updated_at <= c.cutoff THEN NULL
        ELSE 'updated {days} days ago, threshold {threshold} {unit}'
    END AS failed_gate,
    c.training_updated_at AS anchor,
    jsonb_build_object(
        'days', spotter.days_between(c.training_updated_at, c.now),
        'updatedOn', spotter.local_date(c.training_updated_at, c.zone)
    ) AS evidence,
    jsonb_build_object('programId', c.training_id) AS metadata
FROM candidates AS c
