-- FORM_FILLED: a response to a form in scope was submitted. Entity: the response.
{% import 'matchers/fragments/forms.sql' as forms %}
SELECT
    c.*,
    subject.id AS entity,
    {{ forms.scope_gate() }} AS failed_gate,
    c.now AS anchor,
    '{}'::jsonb AS evidence,
    {{ forms.form_metadata() }} || jsonb_build_object('formResponseId', subject.id) AS metadata
FROM candidates AS c, {{ forms.subject_and_form('form_responses') }}
