{% set injected = true %}
{% from 'coaching/fragments/settings.sql' import settings with context %}
WITH new_nodes AS (
    INSERT INTO spotter_private.flow_nodes SELECT * FROM {{ settings('flow_nodes') }}
    ON CONFLICT DO NOTHING
),

new_blocks AS (
    INSERT INTO spotter_private.blocks SELECT * FROM {{ settings('blocks') }}
)

INSERT INTO spotter_private.automations SELECT * FROM {{ settings('automations') }}
