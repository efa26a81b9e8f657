{#
What a statement covers, by its `scope`:
  studios   every trainee of some studios
  slice     a range of one huge studio's trainees
  trainee   one trainee, with the subject of an event if there is one
  trainees  a list of those: bound as arrays, or the SQL that the statement sets as `listed`
#}
{% set wide = scope in ('studios', 'slice') %}

{% macro studio_ids() %}
{% if scope == 'trainee' %}
(SELECT {{ bind.studio_id }}::text AS studio_id)
{%- elif studio_id is defined %}
(SELECT {{ studio_id }} AS studio_id)
{%- else %}
(SELECT unnest({{ bind.studio_ids }}::text[]) AS studio_id)
{%- endif %}
{% endmacro %}

{% macro listed_trainees() %}
{% if scope == 'trainee' %}
(
    SELECT
        {{ bind.studio_id }}::text AS studio_id,
        {{ bind.client_id }}::text AS client_id,
        {{ bind.subject_id }}::text AS subject_id
)
{%- elif listed is defined %}
{{ listed }}
{%- else %}
(
    SELECT * FROM unnest(
        {{ bind.trainee_studio_ids }}::text[], {{ bind.client_ids }}::text[], {{ bind.subject_ids }}::text[]
    ) AS listed (studio_id, client_id, subject_id)
)
{%- endif %}
{% endmacro %}

{% macro in_scope(alias, client_id='client_id') %}
{% set client = code(alias ~ '.' ~ client_id) %}
{% if scope == 'trainee' %}
{{ code(alias) }}.studio_id = {{ bind.studio_id }} AND {{ client }} = {{ bind.client_id }}
{%- elif scope == 'slice' %}
{# One collation for the host's ids and ours, or an item could fall in another slice than its trainee. #}
{{ code(alias) }}.studio_id = ({{ bind.studio_ids }}::text[])[1]
AND {{ client }} COLLATE "default" >= {{ bind.from_client_id }}::text
AND ({{ bind.until_client_id }}::text IS NULL OR {{ client }} COLLATE "default" < {{ bind.until_client_id }})
{%- elif scope == 'studios' %}
{{ code(alias) }}.studio_id = ANY({{ bind.studio_ids }}::text[])
{%- endif %}
{% endmacro %}

{# For facts: a source's rows, for the whole scope in one scan, or for the trainee at hand. #}
{% macro trainee_rows(name) %}
(
    SELECT own.* FROM {{ source(name) }} AS own
    {% if wide %}
    WHERE {{ in_scope('own') }}
    {% else %}
    WHERE own.studio_id = client.studio_id AND own.client_id = client.client_id
    {% endif %}
)
{%- endmacro %}
