{#
Claiming from an outbox, which is a table with studio_id, place, claim and claimed_until.

A line is the part of an outbox that is taken in one order. `in_line` is a condition on `parcel`
that a partial index on (studio_id, `order`) serves. `may_go` is what else must hold of it.

An outbox fills in a moment, so its statistics are often wrong. Each look-up therefore asks for an
order that only the right index has, and a claim runs with sorting switched off. A range of one
value stands for an equality where that would make the ORDER BY idle.
#}

{% macro is_open(route) %}
NOT EXISTS (
    SELECT FROM spotter_private.route_stops AS stop
    WHERE stop.route = {{ route }}
        AND (stop.paused_at IS NOT NULL OR stop.resting_until > coalesce({{ bind.now }}::timestamptz, spotter.now()))
)
{%- endmacro %}

{% macro next_studio(table, in_line, order, bounds) %}
(
    SELECT parcel.studio_id FROM {{ table }} AS parcel
    WHERE {{ in_line }} AND {{ bounds }}
    ORDER BY parcel.studio_id, {{ order }}
    LIMIT 1
)
{%- endmacro %}

{% macro front_of_line(table, in_line, order, may_go, in_its_place=none) %}
{% if in_its_place %}
SELECT next.* FROM {{ table }} AS parcel, LATERAL (
    {{ in_its_place }}
) AS next
{% else %}
SELECT parcel.* FROM {{ table }} AS parcel
{% endif %}
WHERE parcel.studio_id = studio.studio_id AND {{ in_line }}
    AND coalesce(parcel.claimed_until <= statement_timestamp(), TRUE)
    AND {{ may_go }}
ORDER BY {{ order }}
{%- endmacro %}

{#
The next studios, going round from the last one served, that have something to send. It skips
along the index, so a studio's backlog costs the others nothing.

One transaction at a time claims from a studio. Its next statement then sees every earlier claim.
#}
{% macro studios_in_turn(table, in_line, order, may_go, allowed) %}
{% set past_last %}parcel.studio_id > {{ bind.last_studio }}::text{% endset %}
{% set up_to_last %}parcel.studio_id <= {{ bind.last_studio }}::text{% endset %}
{% set past_found %}parcel.studio_id > found.studio_id{% endset %}
{% set between %}{{ past_found }} AND {{ up_to_last }}{% endset %}
WITH RECURSIVE later (studio_id) AS (
    SELECT {{ next_studio(table, in_line, order, past_last) }}
    UNION ALL
    SELECT {{ next_studio(table, in_line, order, past_found) }}
    FROM later AS found WHERE found.studio_id IS NOT NULL
),

earlier (studio_id) AS (
    SELECT {{ next_studio(table, in_line, order, up_to_last) }}
    UNION ALL
    SELECT {{ next_studio(table, in_line, order, between) }}
    FROM earlier AS found WHERE found.studio_id IS NOT NULL
),

ready AS MATERIALIZED (
    SELECT studio.studio_id
    FROM (SELECT studio_id FROM later UNION ALL SELECT studio_id FROM earlier) AS studio,
        LATERAL (
            {{ front_of_line(table, in_line, order, may_go) }}
            LIMIT 1
        ) AS front
    WHERE {{ allowed }}
    LIMIT {{ bind.most_studios }}::int
)

SELECT studio_id, pg_try_advisory_xact_lock(hashtextextended('{{ table }} ' || studio_id, 0)) AS taken
FROM ready
{%- endmacro %}

{#
Each studio's share, locked, each with its `turn`. What a host's open transaction has changed is passed
over. `in_its_place` may lock another row to take for each `parcel`, and the same one for several.
#}
{% macro shares_in_turn(table, in_line, order, may_go, in_its_place=none) %}
FROM jsonb_to_recordset({{ bind.shares }}::jsonb) AS studio (studio_id text, share int),
    LATERAL (
        SELECT locked.*, row_number() OVER () AS turn
        FROM (
            {{ front_of_line(table, in_line, order, may_go, in_its_place) }}
            LIMIT studio.share
            FOR NO KEY UPDATE OF parcel SKIP LOCKED
        ) AS locked
    ) AS chosen
{%- endmacro %}

{# The rows that `keys` names and that meet a condition on `held` and `named`, locked. #}
{% macro rows_named(table, condition) %}
ARRAY(
    SELECT found.ctid
    FROM jsonb_to_recordset({{ bind.keys }}::jsonb) AS named (studio_id text, place bigint, claim uuid)
    CROSS JOIN LATERAL (
        SELECT held.ctid FROM {{ table }} AS held
        WHERE held.studio_id = named.studio_id AND held.place BETWEEN named.place AND named.place AND {{ condition }}
        ORDER BY held.place
        FOR NO KEY UPDATE SKIP LOCKED
    ) AS found
)
{%- endmacro %}

{% macro claim(table) %}
{% set whatever %}TRUE{% endset %}
UPDATE {{ table }}
SET claim = {{ bind.claim }}::uuid, claimed_until = statement_timestamp() + make_interval(secs => {{ bind.lease }})
WHERE ctid = ANY({{ rows_named(table, whatever) }})
{%- endmacro %}

{% macro renew(table) %}
{% set still_ours %}held.claim = named.claim{% endset %}
UPDATE {{ table }} SET claimed_until = statement_timestamp() + make_interval(secs => {{ bind.lease }})
WHERE ctid = ANY({{ rows_named(table, still_ours) }})
{%- endmacro %}
