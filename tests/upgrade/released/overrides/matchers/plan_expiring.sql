-- PLAN_EXPIRING: the last of the active subscriptions ends after now and within the threshold.
-- Threshold: days. Entity: the trainee. Anchor: that end.
{{ uses('active_subscriptions') }}
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        WHEN c.plan_ends_at IS NULL THEN 'no active subscription'
        WHEN c.plan_ends_at = 'infinity' THEN 'has an open-ended subscription'
        WHEN c.plan_ends_at <= c.now THEN 'the plan ended on {endsOn}'
        WHEN c.plan_ends_at > c.now + c.span THEN '{days} days left, threshold {threshold} days'
    END AS failed_gate,
    c.plan_ends_at AS anchor,
    jsonb_build_object(
        'days', spotter.days_between(c.now, c.plan_ends_at),
        'endsOn', spotter.local_date(c.plan_ends_at, c.zone)
    ) AS evidence,
    '{}'::jsonb AS metadata
FROM candidates AS c
