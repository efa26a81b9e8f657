-- FORM_RATING_BELOW: a rating answer is a whole number, or its digits as text, from 1 up to just
-- under the threshold. The metadata names the lowest, the first in the form on a tie.
-- Threshold: a rating. Entity: the response.
{% import 'matchers/fragments/forms.sql' as forms %}
SELECT
    c.*,
    subject.id AS entity,
    coalesce(
        {{ forms.scope_gate() }},
        CASE WHEN low.hits = 0 THEN 'no rating is under {threshold}' END
    ) AS failed_gate,
    c.now AS anchor,
    jsonb_build_object('rating', low.lowest -> 'ratingValue', 'lowRatings', low.hits) AS evidence,
    {{ forms.form_metadata() }} || low.lowest
        || jsonb_build_object('formResponseId', subject.id, 'ratingSummary', low.summary) AS metadata
FROM candidates AS c, {{ forms.subject_and_form('form_responses') }},
    LATERAL (
        SELECT
            count(*) AS hits,
            string_agg(label || ': ' || rating, ', ' ORDER BY place) AS summary,
            (array_agg(
                jsonb_build_object('ratingFieldKey', key, 'ratingLabel', label, 'ratingValue', rating)
                ORDER BY rating, place
            ))[1] AS lowest
        FROM (
            SELECT
                field.place,
                field.spec ->> 'key' AS key,
                coalesce(field.spec ->> 'label', field.spec ->> 'key') AS label,
                substring(subject.answers ->> (field.spec ->> 'key') FROM CASE
                    jsonb_typeof(subject.answers -> (field.spec ->> 'key'))
                    WHEN 'number' THEN '^([1-9])(?:[.]0+)?$'
                    WHEN 'string' THEN '^0*([1-9])$'
                END)::int AS rating
            FROM jsonb_array_elements(
                CASE WHEN jsonb_typeof(form.fields) = 'array' THEN form.fields END
            ) WITH ORDINALITY AS field (spec, place)
            WHERE field.spec ->> 'type' = 'rating'
        ) AS answer
        WHERE rating < c.threshold
    ) AS low
