{#
Which trainees a statement covers. `selection` is one of:
  studios   every trainee of some studios
  slice     a range of one huge studio's trainees
  trainee   one trainee, with the subject of an event if there is one
  trainees  a list of those, for each of some studios
#}
{% from 'coaching/fragments/lookups.sql' import among %}
{% set WIDE = ('studios', 'slice') %}

{% macro selected_studios(selection) %}
{% if selection == 'trainee' %}
(SELECT {{ bind.studio_id }}::text AS studio_id)
{%- else %}
(SELECT unnest({{ bind.studio_ids }}::text[]) AS studio_id)
{%- endif %}
{% endmacro %}

{% macro one_trainee(studio_id, client_id, subject_id='NULL') %}
(SELECT {{ code(studio_id) }}::text AS studio_id, {{ code(client_id) }}::text AS client_id, {{ code(subject_id) }}::text AS subject_id)
{%- endmacro %}

{# The list of a selection that is not wide: all of it, or one studio's part. #}
{% macro selected_trainees(selection, studio_id=none) %}
{% if selection == 'trainee' %}
{{ one_trainee(studio_id or bind.studio_id, bind.client_id, bind.subject_id) }}
{%- else %}
(
    SELECT part.studio_id, entry ->> 0 AS client_id, entry ->> 1 AS subject_id
    FROM {{ code('(SELECT %s AS studio_id)' % studio_id) if studio_id else selected_studios(selection) }} AS part,
        jsonb_array_elements({{ bind.listed }}::jsonb -> part.studio_id) AS entry
)
{%- endif %}
{% endmacro %}

{# Whether a row is in the selection's studios, or in `studio_id`, and in its slice if it is one. #}
{% macro is_selected(selection, alias, client_id='client_id', studio_id=none) %}
{% set client = code(alias ~ '.' ~ client_id) %}
{{ code(alias) }}.studio_id = {{ code(studio_id or 'ANY(%s::text[])' % bind.studio_ids) }}
{%- if selection == 'slice' %}

    {# One collation for the host's ids and ours, or an item could fall in another slice than its trainee. #}
    AND {{ client }} COLLATE "default" >= {{ bind.from_client_id }}::text
    AND ({{ bind.until_client_id }}::text IS NULL OR {{ client }} COLLATE "default" < {{ bind.until_client_id }})
{%- endif %}
{% endmacro %}

{% set ENDED_AT = {'items': 'resolved_at', 'runs': 'finished_at', 'outbox': 'finished_at'} %}

{#
The selected trainees' items, runs or messages that have not ended, of one `type` or of the bound types.
A list is not looked up trainee by trainee: with no statistics, each might read its whole studio.
#}
{% macro live_rows(selection, table, type=none, studio_id=none) %}
(
    SELECT own.* FROM spotter_private.{{ code(table) }} AS own
    WHERE own.{{ code(ENDED_AT[table]) }} IS NULL AND own.type = {{ code(type or 'ANY(%s::text[])' % bind.types) }}
        {% if selection == 'trainee' %}
        AND own.studio_id = {{ bind.studio_id }} AND own.client_id = {{ bind.client_id }}
        {% else %}
        AND {{ is_selected(selection, 'own', studio_id=studio_id) }}
        {% endif %}
        {% if selection == 'trainees' %}
        AND {{ among('own', ['studio_id', 'client_id'], selected_trainees(selection, studio_id)) }}
        {% endif %}
)
{%- endmacro %}
