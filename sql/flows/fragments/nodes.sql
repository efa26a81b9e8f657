{# One node of the flow that `run` began with. #}
{% macro node_of(run, id) %}
LATERAL (
    SELECT found.* FROM spotter_private.flow_nodes AS found
    WHERE found.studio_id = {{ code(run) }}.studio_id AND found.flow = {{ code(run) }}.flow
        AND found.node = {{ code(id) }}
    LIMIT 1
)
{%- endmacro %}

{% macro in_utc(moment) %}
to_char({{ code(moment) }} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
{%- endmacro %}

{# What a branch's condition reads as `client`. #}
{% macro client_fields(trainee) %}
{% set t = code(trainee) %}
jsonb_build_object(
    'id', {{ t }}.client_id, 'firstName', {{ t }}.first_name, 'lastName', {{ t }}.last_name,
    'status', {{ t }}.status, 'coachId', {{ t }}.primary_coach_id, 'timezone', {{ t }}.own_zone,
    'birthDate', {{ t }}.birth_date,
    'lastSeenAt', {{ in_utc(t ~ '.last_seen_at') }}, 'createdAt', {{ in_utc(t ~ '.created_at') }}
)
{%- endmacro %}
