-- FORM_SENT: an assignment of a form in scope became visible. Entity: the assignment.
{% import 'matchers/fragments/forms.sql' as forms %}
SELECT
    c.*,
    subject.id AS entity,
    {{ forms.scope_gate() }} AS failed_gate,
    c.now AS anchor,
    '{}'::jsonb AS evidence,
    {{ forms.form_metadata() }} || jsonb_build_object('assignmentId', subject.id) AS metadata
FROM candidates AS c, {{ forms.subject_and_form('form_assignments') }}
