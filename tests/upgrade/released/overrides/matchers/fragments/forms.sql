{% from 'coaching/fragments/lookups.sql' import one_row %}

{# Joins the event's `subject` (a response or an assignment) and its `form` to the candidate. #}
{% macro subject_and_form(subjects) %}
{{ one_row(subjects, 'c.studio_id', 'c.subject_id') }} AS subject,
    {{ one_row('form_templates', 'c.studio_id', 'subject.form_template_id') }} AS form
{% endmacro %}

{% macro scope_gate() %}
CASE
        WHEN c.form_types IS NULL AND c.form_ids IS NULL THEN NULL
        WHEN form.type = ANY(c.form_types) OR form.id = ANY(c.form_ids) THEN NULL
        ELSE 'the form is out of scope'
    END
{%- endmacro %}

{% macro form_metadata() %}
jsonb_build_object('formTemplateId', form.id, 'formName', form.name)
{%- endmacro %}
