{% from 'coaching/fragments/settings.sql' import settings with context %}
SELECT * FROM {{ settings('flow_nodes') }} AS node
WHERE studio_id = ANY({{ bind.studio_ids }}::text[]) AND flow = ANY({{ bind.flows }}::text[])
