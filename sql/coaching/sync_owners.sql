{# Points live items at the owners their stored rule gives today. Only rows that differ are written. #}
{% from 'coaching/fragments/scope.sql' import in_scope with context %}
{% from 'coaching/fragments/writes.sql' import unchanged_items with context %}
WITH live AS (
    SELECT item.* FROM spotter_private.items AS item
    WHERE {{ in_scope('item') }} AND item.type = ANY({{ bind.types }}::text[]) AND item.resolved_at IS NULL
),

{% include 'coaching/fragments/resolved.sql' %},

moved AS MATERIALIZED (
    SELECT studio_id, id, pinned_coach_ids, new_owner_ids FROM resolved WHERE new_owner_ids <> owner_ids
)
{%- if not dry_run %},

reassigned AS (
    UPDATE spotter_private.items AS item
    SET owner_ids = due.new_owner_ids
    FROM (
        {% call unchanged_items('moved') %}
        item.status <> 'DONE' AND item.pinned_coach_ids IS NOT DISTINCT FROM planned.pinned_coach_ids
        {% endcall %}

    ) AS due
    WHERE item.studio_id = due.studio_id AND item.id = due.id
    RETURNING item.id
)
{%- endif %}


SELECT count(*) FROM {% if dry_run %}moved{% else %}reassigned{% endif %}

