-- NEW_CLIENT_IN_PLAN: the trainee's earliest subscription to a plan is active and was made after
-- the cutoff, whether or not it has started. `planIds`, if given, chooses the plans.
-- Threshold: a span of time. Entity: the trainee and the plan.
{{ uses('active_subscriptions') }}
SELECT
    c.*,
    spotter.key_part(c.client_id) || ':' || spotter.key_part(earliest.plan_id) AS entity,
    CASE
        WHEN c.plan_ids <> '{}' AND earliest.plan_id <> ALL(c.plan_ids) THEN 'plan {planId} is not listed'
        WHEN earliest.status <> 'ACTIVE' THEN 'the first subscription to {planId} is not active'
        WHEN earliest.created_at <= c.cutoff THEN 'joined {days} days ago, threshold {threshold} {unit}'
    END AS failed_gate,
    earliest.created_at AS anchor,
    earliest.created_at AS due_at,
    jsonb_build_object(
        'days', spotter.days_between(earliest.created_at, c.now),
        'joinedOn', spotter.local_date(earliest.created_at, c.zone)
    ) AS evidence,
    jsonb_build_object('subscriptionId', earliest.id, 'planId', earliest.plan_id) AS metadata
FROM candidates AS c,
    LATERAL (
        SELECT DISTINCT ON (held.plan_id) held.*
        FROM {{ source('subscriptions') }} AS held
        WHERE held.studio_id = c.studio_id AND held.client_id = c.client_id
        ORDER BY held.plan_id, held.created_at, held.id
    ) AS earliest
WHERE c.last_subscribed_at > c.cutoff
