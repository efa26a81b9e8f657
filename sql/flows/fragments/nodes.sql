{# One node of the flow that `run` began with. #}
{% macro node_of(run, id) %}
LATERAL (
    SELECT found.* FROM spotter_private.flow_nodes AS found
    WHERE found.studio_id = {{ code(run) }}.studio_id AND found.flow = {{ code(run) }}.flow
        AND found.node = {{ code(id) }}
    LIMIT 1
)
{%- endmacro %}

{# What a branch's condition reads as `client`. #}
{% macro client_fields(trainee) %}
{% set t = code(trainee) %}
jsonb_build_object(
    'id', {{ t }}.client_id, 'firstName', {{ t }}.first_name, 'lastName', {{ t }}.last_name,
    'status', {{ t }}.status, 'coachId', {{ t }}.primary_coach_id, 'timezone', {{ t }}.own_zone,
    'birthDate', {{ t }}.birth_date, 'lastSeenAt', {{ t }}.last_seen_at, 'createdAt', {{ t }}.created_at
)
{%- endmacro %}
