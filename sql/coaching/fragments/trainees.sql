{#
Studios and trainees, read from the sources. Where a macro takes `listed`, that is a relation of
studio_id, client_id and subject_id, to use in place of the trainees that are bound.
#}
{% from 'coaching/fragments/lookups.sql' import known_zone, one_row %}
{% from 'coaching/fragments/selection.sql' import WIDE, is_selected, one_trainee, selected_studios, selected_trainees %}
{% from 'coaching/fragments/texts.sql' import locale_tag %}

{# Those of a relation of `studio_id`s that are not deleted. #}
{% macro live_studios(chosen) %}
SELECT
    chosen.studio_id,
    coalesce({{ known_zone('studio.timezone') }}, 'UTC') AS studio_zone,
    studio.locale_tag,
    split_part(studio.locale_tag, '-', 1) AS locale
FROM {{ code(chosen) }} AS chosen,
    LATERAL (
        SELECT found.timezone, {{ locale_tag('found.locale') }} AS locale_tag
        FROM {{ source('studios') }} AS found
        WHERE found.id = chosen.studio_id AND found.deleted_at IS NULL
        LIMIT 1
    ) AS studio
{%- endmacro %}

{% macro is_active_coach(selection, row) %}
EXISTS (
    SELECT FROM {{ source('coaches') }} AS coach
    WHERE coach.studio_id = {{ code(row) }}.studio_id AND coach.id = {{ code(row) }}.coach_id AND coach.active
    {% if selection in WIDE %}
        AND coach.studio_id = ANY({{ bind.studio_ids }}::text[])
    {% endif %}
)
{%- endmacro %}

{# Null if the source has no row for `row`'s studio. #}
{% macro studio_is_deleted(row) %}
(
    SELECT found.deleted_at IS NOT NULL FROM {{ source('studios') }} AS found
    WHERE found.id = {{ code(row) }}.studio_id LIMIT 1
)
{%- endmacro %}

{# Whether `row`'s trainee or studio is marked as deleted. Otherwise null if either's row is missing. #}
{% macro deletion(row) %}
({{ studio_is_deleted(row) }} OR (
    SELECT found.deleted_at IS NOT NULL FROM {{ source('clients') }} AS found
    WHERE found.studio_id = {{ code(row) }}.studio_id AND found.id = {{ code(row) }}.client_id LIMIT 1
))
{%- endmacro %}

{% macro is_deleted(row) %}{{ deletion(row) }} IS TRUE{% endmacro %}

{# A row that is simply gone may be a restore in progress, so it counts as deleted only after this long. #}
{% macro restore_time() %}interval '48 hours'{% endmacro %}

{# Whether the source has `row`'s trainee, or Spotter holds something about them. #}
{% macro is_known(row) %}
(
    SELECT TRUE FROM {{ source('clients') }} AS found
    WHERE found.studio_id = {{ code(row) }}.studio_id AND found.id = {{ code(row) }}.client_id
    {% for table in ('absences', 'mutes', 'items', 'runs') %}
    UNION ALL
    SELECT TRUE FROM spotter_private.{{ code(table) }} AS found
    WHERE found.studio_id = {{ code(row) }}.studio_id AND found.client_id = {{ code(row) }}.client_id
    {% endfor %}
    LIMIT 1
)
{%- endmacro %}

{#
Each selected trainee, with their active coaches and the named grouped facts. With `remembered`,
also what Spotter has noted about them, and their mutes' ends by type, where `*` is every type.
#}
{% macro trainees(selection, facts=(), listed=none, remembered=false) %}
{% set wide = selection in WIDE %}
{% set attach = code('FULL JOIN' if wide else 'LEFT JOIN LATERAL') %}
{# A relation's rows, for the whole selection in one scan, or for the trainee at hand. #}
{% macro own_rows(relation) %}
(
    SELECT own.* FROM {{ code(relation) }} AS own
    {% if wide %}
    WHERE {{ is_selected(selection, 'own') }}
    {% else %}
    WHERE own.studio_id = client.studio_id AND own.client_id = client.client_id
    {% endif %}
)
{%- endmacro %}
{% macro trainee_rows(name) %}{{ own_rows(source(name)) }}{% endmacro %}
SELECT * FROM (
    SELECT
        TRUE AS is_trainee,
        person.studio_id, person.id AS client_id,
        {{ code('NULL::text' if wide else 'listed.subject_id') }} AS subject_id,
        person.deleted_at IS NOT NULL AS deleted,
        person.deleted_at IS NULL AND coalesce(person.status = 'ACTIVE', FALSE) AS active,
        person.last_seen_at, person.created_at, person.birth_date,
        person.first_name, person.last_name, person.status,
        {{ known_zone('person.timezone') }} AS own_zone,
        CASE WHEN {{ is_active_coach(selection, 'person') }} THEN person.coach_id END AS primary_coach_id
    {% if wide %}
    FROM {{ source('clients') }} AS person
    WHERE {{ is_selected(selection, 'person', 'id') }}
    {% else %}
    FROM {{ code(listed or selected_trainees(selection)) }} AS listed,
        {{ one_row('clients', 'listed.studio_id', 'listed.client_id') }} AS person
    {% endif %}
) AS client
{{ attach }} (
    SELECT studio_id, client_id, array_agg(coach_id ORDER BY assigned_at, coach_id) AS other_coach_ids
    FROM {{ trainee_rows('client_coaches') }} AS assignment
    WHERE {{ is_active_coach(selection, 'assignment') }} IS TRUE
    GROUP BY studio_id, client_id
) AS team USING (studio_id, client_id)
{% if remembered %}
{{ attach }} (
    SELECT studio_id, client_id, away AS was_away, returned_at AS last_returned_at, missing_since
    FROM {{ own_rows('spotter_private.absences') }} AS absence
) AS noted USING (studio_id, client_id)
{{ attach }} (
    SELECT studio_id, client_id, jsonb_object_agg(type, coalesce(until, 'infinity') ORDER BY until) AS mute_ends
    FROM {{ own_rows('spotter_private.mutes') }} AS mute, unnest(coalesce(mute.types, '{*}')) AS type
    WHERE NOT messages_only
    GROUP BY studio_id, client_id
) AS muted USING (studio_id, client_id)
{% endif %}
{% for name in facts %}
{{ attach }} (
    {{ fact(name, trainee_rows) }}
) AS {{ code('fact_' ~ name) }} USING (studio_id, client_id)
{% endfor %}
{# A plain IS NOT NULL would let the planner turn the full joins into nested loops. #}
WHERE coalesce(client.is_trainee, FALSE)
{%- endmacro %}

{% set CALENDAR = ('today', 'today_start', 'yesterday_start', 'week_start', 'last_week_start') %}

{% macro in_zone(column, zone) %}
{% set today %}({{ bind.now }}::timestamptz AT TIME ZONE {{ code(zone) }})::date{% endset %}
{% if column == 'today' %}{{ today }}
{%- elif column == 'today_start' %}spotter.day_start({{ today }}, {{ code(zone) }})
{%- elif column == 'yesterday_start' %}spotter.day_start({{ today }} - 1, {{ code(zone) }})
{%- elif column == 'week_start' %}spotter.day_start(spotter.sunday({{ today }}), {{ code(zone) }})
{%- else %}spotter.day_start(spotter.sunday({{ today }}) - 7, {{ code(zone) }})
{%- endif %}
{% endmacro %}

{#
The selected trainees of live studios, with their zone, their calendar and all the `facts`. With
`only_where_used`, each per-trainee fact is worked out only in the studios whose rules use it.
#}
{% macro trainees_with_facts(selection, facts, listed=none, only_where_used=false) %}
SELECT * FROM (
    -- Zone arithmetic is slow, so it is done once for all who share their studio's zone.
    SELECT
        trainee.*,
        coalesce(trainee.own_zone, studio.studio_zone) AS zone,
        {% for column in CALENDAR %}
        CASE
            WHEN trainee.own_zone <> studio.studio_zone THEN {{ in_zone(column, 'trainee.own_zone') }}
            ELSE studio.{{ code(column) }}
        END AS {{ code(column) }}{{ comma(loop) }}
        {% endfor %}
    FROM (
        {{ trainees(selection, facts.grouped, listed, remembered=true) }}
        OFFSET 0
    ) AS trainee
    {{ code('FULL JOIN' if selection in WIDE else 'JOIN') }} (
        SELECT
            live.*,
            {% for column in CALENDAR %}
            {{ in_zone(column, 'live.studio_zone') }} AS {{ code(column) }}{{ comma(loop) }}
            {% endfor %}
        FROM (
            {{ live_studios(selected_studios(selection)) }}
            OFFSET 0
        ) AS live
        OFFSET 0
    ) AS studio ON studio.studio_id = trainee.studio_id
    WHERE coalesce(trainee.is_trainee, FALSE)
    OFFSET 0
) AS c
{%- for name in facts.per_trainee %}

LEFT JOIN LATERAL (
    SELECT * FROM (
        {{ fact(name) }}
    ) AS fact
    {% if only_where_used %}
    WHERE (c.active OR {{ bind['anyone_for_' ~ name] }}::boolean)
        AND c.studio_id = ANY({{ bind['studios_using_' ~ name] }}::text[])
    {% endif %}
    OFFSET 0
) AS {{ code('fact_' ~ name) }} ON TRUE
{%- endfor %}
{% endmacro %}

{# The trainee of a run or a message, with their zone and locale. No row if they or their studio are deleted or missing. #}
{% macro trainee_of(row) %}
LATERAL (
    SELECT found.*, coalesce(found.own_zone, studio.studio_zone) AS zone, studio.locale_tag
    FROM (
        {{ trainees('trainee', listed=one_trainee(row ~ '.studio_id', row ~ '.client_id')) }}
    ) AS found, (
        {{ live_studios('(SELECT ' ~ row ~ '.studio_id)') }}
    ) AS studio
    WHERE NOT found.deleted
    LIMIT 1
)
{%- endmacro %}

{# Whether a mute now stops the run `row` or, with `message`, the message. #}
{% macro is_muted(row, swept, message=false) %}
(
    SELECT TRUE FROM spotter_private.mutes AS mute
    WHERE mute.studio_id = {{ code(row) }}.studio_id AND mute.client_id = {{ code(row) }}.client_id
        AND coalesce(mute.until > {{ bind.now }}::timestamptz, TRUE){{ code('' if message else ' AND NOT mute.messages_only') }}
        AND coalesce({{ code(row) }}.type = ANY(mute.types), {{ code('TRUE' if swept else 'mute.messages_only') }})
    LIMIT 1
)
{%- endmacro %}
