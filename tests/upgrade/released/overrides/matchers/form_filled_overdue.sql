-- FORM_FILLED_OVERDUE: a response was submitted at or before the cutoff and has had no feedback.
-- Parked: it runs only where an override folder's catalogue names it.
-- Threshold: a span of time. Entity: the response.
SELECT
    c.*,
    response.id AS entity,
    CASE
        WHEN response.submitted_at <= c.cutoff THEN NULL
        ELSE 'submitted {days} days ago, threshold {threshold} {unit}'
    END AS failed_gate,
    response.submitted_at AS anchor,
    jsonb_build_object(
        'days', spotter.days_between(response.submitted_at, c.now),
        'submittedOn', spotter.local_date(response.submitted_at, c.zone)
    ) AS evidence,
    jsonb_build_object(
        'formResponseId', response.id, 'formTemplateId', response.form_template_id
    ) AS metadata
FROM candidates AS c,
    LATERAL (
        SELECT waiting.* FROM {{ source('form_responses') }} AS waiting
        WHERE waiting.studio_id = c.studio_id AND waiting.client_id = c.client_id
            AND waiting.feedback_sent_at IS NULL
        OFFSET 0
    ) AS response
