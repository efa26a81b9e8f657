{# Keys, and what a match means given its entity's latest episode. `row` is a matcher's row. #}

{% macro entity_key(trigger, row) %}
{% set r = code(row) %}
{{ r }}.type || ':' || {{ code(('%s.entity' if trigger.compound_entity else 'spotter.key_part(%s.entity)') % row) }}
    || CASE WHEN {{ r }}.episode > 1 THEN ':e' || {{ r }}.episode ELSE '' END
{%- endmacro %}

{% macro block_suffix(row) %}
CASE WHEN {{ code(row) }}.block > 0 THEN ':t' || {{ code(row) }}.block ELSE '' END
{%- endmacro %}

{# Spares a studio's first sweep a look-up for each match. min() is sure to use the index. #}
{% macro has_history(studio_id, type=none) %}
coalesce(
    {% for table in ('items', 'runs') %}
    (
        SELECT min(earlier.{{ code('entity' if type else 'type') }}) FROM spotter_private.{{ code(table) }} AS earlier
        WHERE earlier.studio_id = {{ code(studio_id) }}{{ code(' AND earlier.type = %s' % type if type else '') }}
    ){{ comma(loop) }}
    {% endfor %}
) IS NOT NULL
{%- endmacro %}

{# An episode is its item, or its run and the run's items. This picks the row that speaks for it. #}
{% macro latest_episode(row, only_if=none) %}
{% set r = code(row) %}
LATERAL (
    SELECT past.* FROM (
        (
            SELECT
                item.episode, item.anchor, item.resolved_at, item.auto_key AS key, item.status, item.client_id,
                item.resolved_by IN ('auto', 'settings') AS ended_by_engine
            FROM spotter_private.items AS item
            WHERE item.studio_id = {{ r }}.studio_id AND item.type = {{ r }}.type
                AND item.entity = {{ r }}.entity AND item.block = {{ r }}.block
            ORDER BY item.episode DESC
            FETCH FIRST 1 ROW WITH TIES
        )
        UNION ALL
        (
            SELECT
                run.episode, run.anchor, run.finished_at, run.entity_key, run.status, run.client_id,
                run.status = 'cancelled' AND run.flow IS NOT NULL
            FROM spotter_private.runs AS run
            WHERE {{ r }}.block = 0 AND run.studio_id = {{ r }}.studio_id AND run.type = {{ r }}.type
                AND run.entity = {{ r }}.entity
            ORDER BY run.episode DESC
            LIMIT 1
        )
    ) AS past
    {% if only_if %}
    WHERE {{ only_if }}
    {% endif %}
    ORDER BY
        past.episode DESC, past.resolved_at IS NULL DESC, past.anchor DESC, past.ended_by_engine DESC, past.key DESC
    LIMIT 1
)
{%- endmacro %}

{#
True only if the latest episode is an item that a coach closed, with no flow, and the match is no later. That
is the usual case, and one index entry settles it, however long the history.
#}
{% macro is_dealt_with(row, studio_id) %}
{% set r, studio = code(row), code(studio_id) %}
{% set runs %}FROM spotter_private.runs AS run WHERE run.studio_id = {{ studio }}{% endset %}
CASE WHEN {{ has_history(studio_id) }} THEN (
    SELECT newest.resolved_by = 'coach' AND NOT {{ is_later(row ~ '.anchor', 'newest.anchor') }}
    FROM spotter_private.items AS newest
    WHERE newest.studio_id = {{ studio }} AND newest.type = {{ r }}.type AND newest.entity = {{ r }}.entity AND newest.block = {{ r }}.block
    ORDER BY newest.episode DESC
    LIMIT 1
) AND (
    (SELECT min(run.type) {{ runs }}) IS NULL
    OR (SELECT max(run.episode) {{ runs }} AND run.type = {{ r }}.type AND run.entity = {{ r }}.entity) IS NULL
) END IS TRUE
{%- endmacro %}

{# The flow run of a row's `latest_episode`, if it has one. #}
{% macro run_of(row) %}
{% set r = code(row) %}
LATERAL (
    SELECT found.* FROM spotter_private.runs AS found
    WHERE {{ r }}.block = 0 AND found.studio_id = {{ r }}.studio_id AND found.type = {{ r }}.type
        AND found.entity = {{ r }}.entity AND found.episode = {{ r }}.latest_episode
    LIMIT 1
)
{%- endmacro %}

{# Rounding a column must not start a new lapse. #}
{% macro is_later(anchor, than) %}{{ code(anchor) }} > {{ code(than) }} + interval '1 second'{% endmacro %}

{# Whether a live item must be described afresh: the anchor has passed its latest, or left the one that it describes. #}
{% macro has_moved(anchor, latest, described) %}
({{ is_later(anchor, latest) }} OR {{ is_later(anchor, described) }} OR {{ is_later(described, anchor) }})
{%- endmacro %}

{# When the cooldown that began with a row's latest episode ends. #}
{% macro cooldown_end(row, latest) %}
{% set r, l = code(row), code(latest) %}
{{ r }}.cooldown + least(
    (
        SELECT min(item.created_at) FROM spotter_private.items AS item
        WHERE item.studio_id = {{ r }}.studio_id AND item.type = {{ r }}.type
            AND item.entity = {{ r }}.entity AND item.block = {{ r }}.block AND item.episode = {{ l }}.episode
    ),
    (
        SELECT run.started_at FROM spotter_private.runs AS run
        WHERE {{ r }}.block = 0 AND run.studio_id = {{ r }}.studio_id AND run.type = {{ r }}.type
            AND run.entity = {{ r }}.entity AND run.episode = {{ l }}.episode
    )
)
{%- endmacro %}

{% macro action(trigger, row, latest) %}
{% set r, l = code(row), code(latest) %}
CASE
    WHEN {{ r }}.raise_gate_if_any IS NOT NULL THEN NULL
    WHEN {{ l }}.episode IS NULL THEN 'start'
    {% if trigger.repeats %}
    WHEN {{ is_later(r ~ '.anchor', l ~ '.anchor') }} THEN CASE
        WHEN {{ l }}.resolved_at IS NULL OR {{ r }}.once THEN NULL
        WHEN {{ r }}.cooldown > '0' AND {{ bind.now }}::timestamptz < {{ cooldown_end(row, latest) }} THEN 'cool down'
        ELSE 'start'
    END
    -- A run that is under way may have items that the engine closed meanwhile.
    WHEN {{ l }}.status = 'running' THEN 'reopen'
    {% endif %}
    {% if trigger.swept %}
    WHEN {{ l }}.resolved_at IS NOT NULL AND {{ l }}.ended_by_engine THEN 'reopen'
    {% endif %}
END
{%- endmacro %}
