{# The one line of item webhooks, for the macros of claims.sql. #}

{% macro webhooks() %}spotter_private.item_webhooks{% endmacro %}

{# Only an item's earliest change may go. #}
{% macro from_the_line(statement) %}
{% set in_line %}parcel.send_after <= {{ bind.now }}::timestamptz{% endset %}
{% set order %}parcel.send_after, parcel.place{% endset %}
{% set may_go %}
parcel.place = (
    SELECT other.place FROM spotter_private.item_webhooks AS other
    WHERE other.studio_id = parcel.studio_id AND other.item_id >= parcel.item_id
    ORDER BY other.item_id, other.place
    LIMIT 1
)
{%- endset %}
{{ statement(webhooks(), in_line, order, may_go, *varargs) }}
{%- endmacro %}
