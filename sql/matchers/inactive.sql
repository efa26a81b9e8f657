-- INACTIVE: the last visit, or the sign-up if there was none, is at or before the cutoff. So is
-- their return, or the end of their mute.
-- Threshold: a span of time. Entity: the trainee. Anchor: the later of the two.
{% from 'matchers/fragments/clock.sql' import lapse_evidence %}
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        WHEN greatest(visit.at, c.resumed_at) <= c.cutoff THEN NULL
        WHEN c.resumed_at > visit.at THEN 'returned, or a mute ended, on {resumedOn}, threshold {threshold} {unit}'
        WHEN c.last_seen_at IS NULL THEN 'signed up {days} days ago, threshold {threshold} {unit}'
        ELSE 'last seen {days} days ago, threshold {threshold} {unit}'
    END AS failed_gate,
    greatest(visit.at, c.resumed_at) AS anchor,
    {{ lapse_evidence('c.last_seen_at') }} AS evidence,
    '{}'::jsonb AS metadata
FROM candidates AS c,
    LATERAL (SELECT coalesce(c.last_seen_at, c.created_at) AS at) AS visit
