{% from 'coaching/fragments/scope.sql' import in_scope with context %}
{% from 'coaching/fragments/writes.sql' import unchanged_items with context %}
WITH rested AS MATERIALIZED (
    SELECT item.studio_id, item.id FROM spotter_private.items AS item
    WHERE {{ in_scope('item') }} AND item.snoozed_until <= {{ bind.now }}::timestamptz
        AND item.type = ANY({{ bind.types }}::text[])
)
{%- if not dry_run %},

woken AS (
    UPDATE spotter_private.items AS item
    SET status = 'OPEN', snoozed_until = NULL
    FROM (
        {% call unchanged_items('rested') %}
        coalesce(item.snoozed_until <= {{ bind.now }}::timestamptz, FALSE)
        {% endcall %}

    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
    RETURNING item.id
)
{%- endif %}


SELECT count(*) FROM {% if dry_run %}rested{% else %}woken{% endif %}

