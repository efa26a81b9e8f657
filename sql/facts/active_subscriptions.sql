-- When a trainee's last active subscription ends (infinity if one is open-ended), and when the
-- newest was made.
SELECT
    client_id,
    max(coalesce(ends_at, 'infinity')) AS plan_ends_at,
    max(created_at) AS last_subscribed_at
FROM {{ trainee_rows('subscriptions') }} AS subscription
WHERE status = 'ACTIVE'
GROUP BY client_id
