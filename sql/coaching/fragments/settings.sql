{# A settings table: as stored or, when `injected`, as it would be after a save. #}
{% macro settings(table) %}
{% if injected %}
jsonb_populate_recordset(NULL::spotter_private.{{ code(table) }}, {{ bind[table] }}::jsonb)
{%- else %}
spotter_private.{{ code(table) }}
{%- endif %}
{% endmacro %}
