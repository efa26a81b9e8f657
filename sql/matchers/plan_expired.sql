-- PLAN_EXPIRED: the subscription that ends last, of any status, ended between the cutoff and now,
-- and no active one is left. `planIds`, if given, must list its plan.
-- Threshold: a span of time. Entity: the trainee. Anchor: that end.
{{ uses('active_subscriptions') }}
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        WHEN cover.is_covered THEN 'has an active subscription'
        WHEN ending.ends_at IS NULL THEN 'no subscription has ended'
        WHEN ending.ends_at > c.now THEN 'the last subscription runs until {endedOn}'
        WHEN ending.ends_at < c.cutoff THEN 'ended {days} days ago, threshold {threshold} {unit}'
        WHEN c.plan_ids <> '{}' AND (ending.plan_id = ANY(c.plan_ids)) IS NOT TRUE THEN 'plan {planId} is not listed'
    END AS failed_gate,
    cover.is_covered AS recovered,
    ending.ends_at AS anchor,
    ending.ends_at AS due_at,
    jsonb_build_object(
        'days', spotter.days_between(ending.ends_at, c.now),
        'endedOn', spotter.local_date(ending.ends_at, c.zone)
    ) AS evidence,
    jsonb_build_object('subscriptionId', ending.id, 'planId', ending.plan_id) AS metadata
FROM candidates AS c
CROSS JOIN LATERAL (SELECT coalesce(c.plan_ends_at > c.now, FALSE) AS is_covered) AS cover
LEFT JOIN LATERAL (
    SELECT held.id, held.plan_id, held.ends_at
    FROM {{ source('subscriptions') }} AS held
    WHERE NOT cover.is_covered
        AND held.studio_id = c.studio_id AND held.client_id = c.client_id AND isfinite(held.ends_at)
    ORDER BY held.ends_at DESC, held.id DESC
    LIMIT 1
) AS ending ON TRUE
