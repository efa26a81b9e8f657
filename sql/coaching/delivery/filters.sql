{# The messages that a command is about. A filter that is null lets everything through. #}
{% macro chosen(in_view=false) %}
({{ bind.studio_id }}::text IS NULL OR studio_id = {{ bind.studio_id }})
AND ({{ bind.client_id }}::text IS NULL OR client_id = {{ bind.client_id }})
AND ({{ bind.type }}::text IS NULL OR {% if in_view %}trigger_{% endif %}type = {{ bind.type }})
{%- endmacro %}
