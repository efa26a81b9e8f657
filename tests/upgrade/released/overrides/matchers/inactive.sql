-- INACTIVE: the last visit, or the sign-up if there was none, is at or before the cutoff.
-- Threshold: a span of time. Entity: the trainee. Anchor: that visit.
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        WHEN visit.at <= c.cutoff THEN NULL
        ELSE 'last seen {days} days ago, threshold {threshold} {unit}'
    END AS failed_gate,
    visit.at AS anchor,
    jsonb_build_object(
        'days', spotter.days_between(visit.at, c.now),
        'since', spotter.local_date(visit.at, c.zone)
    ) AS evidence,
    '{}'::jsonb AS metadata
FROM candidates AS c,
    LATERAL (SELECT coalesce(c.last_seen_at, c.created_at) AS at) AS visit
