{# Finds an event's trainee from the id of its subject, and which of `catalogue`'s types are on. #}
{% from 'coaching/fragments/lookups.sql' import one_row %}
SELECT
    subject.{% if subjects == 'clients' %}id{% else %}client_id{% endif %} AS client_id,
    to_jsonb(spotter.now()) AS now,
    (
        SELECT coalesce(jsonb_agg(used), '[]') FROM (
            {% include 'coaching/rules_in_use.sql' %}
        ) AS used
    ) AS rules
FROM (SELECT {{ bind.studio_id }}::text AS studio_id, {{ bind.subject_id }}::text AS id) AS asked,
    {{ one_row(subjects, 'asked.studio_id', 'asked.id') }} AS subject
