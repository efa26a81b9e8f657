{#
The one owner resolver. `row` has studio_id, assignee_mode and assignee_coach_ids, and the
trainee's active primary_coach_id and other_coach_ids. With `pinnable`, it also has
the pinned_coach_ids that a person chose.
#}
{% from 'coaching/fragments/lookups.sql' import one_row %}
{% from 'coaching/fragments/trainees.sql' import trainees %}

{% macro active_among(row, wanted) %}
(
    SELECT array_agg(coach.id ORDER BY asked.place)
    FROM (SELECT {{ wanted }} AS ids) AS wanted,
        unnest(wanted.ids) WITH ORDINALITY AS asked (id, place),
        {{ one_row('coaches', row ~ '.studio_id', 'asked.id') }} AS coach
    WHERE coach.active AND asked.place = array_position(wanted.ids, asked.id)
)
{%- endmacro %}

{% macro owners(row, pinnable=false) %}
{% set r = code(row) %}
{% set by_rule %}
CASE {{ r }}.assignee_mode
    WHEN 'RESPONSIBLE' THEN {{ r }}.primary_coach_id || {{ r }}.other_coach_ids || {{ r }}.assignee_coach_ids
    WHEN 'SPECIFIC' THEN {{ r }}.assignee_coach_ids
END
{%- endset %}
{% set pinned %}{{ r }}.pinned_coach_ids{% endset %}
coalesce(
    {% if pinnable %}
    CASE WHEN {{ pinned }} IS NOT NULL THEN {{ active_among(row, pinned) }} END,
    {% endif %}
    CASE
        WHEN {{ r }}.assignee_mode = 'OWNER' THEN NULL
        -- Most items go to one or two coaches who are known to be active, and need no look-up.
        WHEN {{ r }}.assignee_mode = 'RESPONSIBLE' AND cardinality({{ r }}.assignee_coach_ids) = 0
            AND coalesce(cardinality({{ r }}.other_coach_ids), 0) <= 1
            THEN CASE
                WHEN {{ r }}.primary_coach_id IS NULL THEN {{ r }}.other_coach_ids
                ELSE {{ r }}.primary_coach_id || array_remove({{ r }}.other_coach_ids, {{ r }}.primary_coach_id)
            END
        ELSE {{ active_among(row, by_rule) }}
    END,
    ARRAY(
        SELECT coach.id FROM {{ source('coaches') }} AS coach
        WHERE coach.studio_id = {{ r }}.studio_id AND coach.is_owner AND coach.active
        GROUP BY coach.id
        ORDER BY min(coach.created_at), coach.id
    )
)
{%- endmacro %}

{# Each row of a relation of `items` with its `new_owner_ids`: those that it should have today.
The items of a trainee who is deleted or missing keep theirs. #}
{% macro with_due_owners(items, selection) %}
SELECT
    paired.*,
    CASE WHEN NOT paired.deleted THEN {{ owners('paired', pinnable=true) }} ELSE paired.owner_ids END AS new_owner_ids
FROM (
    SELECT item.*, trainee.deleted, trainee.primary_coach_id, trainee.other_coach_ids
    FROM {{ code(items) }} AS item
    FULL JOIN (
        {{ trainees(selection) }}
    ) AS trainee
        ON trainee.studio_id = item.studio_id AND trainee.client_id = item.client_id
    WHERE coalesce(item.id, 0) > 0
) AS paired
OFFSET 0
{%- endmacro %}
