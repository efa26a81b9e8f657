{#
Which trainees a statement covers. `selection` is one of:
  studios   every trainee of some studios
  slice     a range of one huge studio's trainees
  trainee   one trainee, with the subject of an event if there is one
  trainees  a list of those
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

{% macro selected_trainees(selection) %}
{% if selection == 'trainee' %}
{{ one_trainee(bind.studio_id, bind.client_id, bind.subject_id) }}
{%- else %}
(
    SELECT * FROM unnest({{ bind.trainee_studio_ids }}::text[], {{ bind.client_ids }}::text[], {{ bind.subject_ids }}::text[])
        AS listed (studio_id, client_id, subject_id)
)
{%- endif %}
{% endmacro %}

{% macro is_selected(selection, alias, client_id='client_id') %}
{% set studio, client = code(alias ~ '.studio_id'), code(alias ~ '.' ~ client_id) %}
{% if selection == 'trainee' %}
{{ studio }} = {{ bind.studio_id }} AND {{ client }} = {{ bind.client_id }}
{%- elif selection == 'slice' %}
{# One collation for the host's ids and ours, or an item could fall in another slice than its trainee. #}
{{ studio }} = ({{ bind.studio_ids }}::text[])[1]
    AND {{ client }} COLLATE "default" >= {{ bind.from_client_id }}::text
    AND ({{ bind.until_client_id }}::text IS NULL OR {{ client }} COLLATE "default" < {{ bind.until_client_id }})
{%- elif selection == 'studios' %}
{{ studio }} = ANY({{ bind.studio_ids }}::text[])
{%- else %}
{{ studio }} = ANY({{ bind.studio_ids }}::text[]) AND {{ among(alias, ['studio_id', 'client_id'], selected_trainees(selection)) }}
{%- endif %}
{% endmacro %}
