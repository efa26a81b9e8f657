-- SUBSCRIPTION_ASSIGNED: an active subscription was assigned, to one of `planIds` if given.
-- Threshold: a delay, which the flow waits out. Entity: the subscription.
{% from 'coaching/fragments/lookups.sql' import one_row %}
SELECT
    c.*,
    subject.id AS entity,
    CASE
        WHEN coalesce(subject.status, '') <> 'ACTIVE' THEN 'the subscription is not active'
        WHEN c.plan_ids <> '{}' AND subject.plan_id <> ALL(c.plan_ids) THEN 'plan {planId} is not listed'
    END AS failed_gate,
    c.now AS anchor,
    jsonb_build_object('startsOn', spotter.local_date(subject.starts_at, c.zone)) AS evidence,
    jsonb_build_object('subscriptionId', subject.id, 'planId', subject.plan_id) AS metadata
FROM candidates AS c, {{ one_row('subscriptions', 'c.studio_id', 'c.subject_id') }} AS subject
