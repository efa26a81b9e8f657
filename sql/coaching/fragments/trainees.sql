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

{# With `wide`, all of a studio's rows are set against one hashed list of its coaches. #}
{% macro is_active_coach(row, studio_id, wide) %}
{% set coaches %}FROM {{ source('coaches') }} AS coach WHERE coach.studio_id = {{ code(studio_id if wide else row ~ '.studio_id') }} AND coach.active{% endset %}
{% if wide %}
({{ code(row) }}.coach_id IN (SELECT coach.id {{ coaches }})) IS TRUE
{%- else %}
(SELECT TRUE {{ coaches }} AND coach.id = {{ code(row) }}.coach_id LIMIT 1)
{%- endif %}
{% endmacro %}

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
Given `studio_id`, only that studio's. A wide selection is always read a studio at a time, which
keeps its hash tables in the processor's cache.
#}
{% macro trainees(selection, facts=(), listed=none, remembered=false, studio_id=none) %}
{% if selection in WIDE and not studio_id %}
SELECT trainee.* FROM {{ selected_studios(selection) }} AS studio,
    LATERAL (
        {{ trainees(selection, facts, remembered=remembered, studio_id='studio.studio_id') }}
        OFFSET 0
    ) AS trainee
{%- else %}
{{ joined_rows(selection, facts, listed, remembered, studio_id) }}
{%- endif %}
{% endmacro %}

{% macro joined_rows(selection, facts, listed, remembered, studio_id) %}
{% set wide = selection in WIDE %}
{% set attach = code('FULL JOIN' if wide else 'LEFT JOIN LATERAL') %}
{# A relation's rows, for the whole studio in one scan, or for the trainee at hand. #}
{% macro own_rows(relation) %}
(
    SELECT own.* FROM {{ code(relation) }} AS own
    {% if wide %}
    WHERE {{ is_selected(selection, 'own', studio_id=studio_id) }}
    {% else %}
    WHERE own.studio_id = client.studio_id AND own.client_id = client.client_id
    {% endif %}
)
{%- endmacro %}
{% macro trainee_rows(name) %}{{ own_rows(source(name)) }}{% endmacro %}
{% set client %}
(
    SELECT
        TRUE AS is_trainee,
        person.studio_id, person.id AS client_id,
        {{ code('NULL::text' if wide else 'listed.subject_id') }} AS subject_id,
        person.deleted_at IS NOT NULL AS deleted,
        person.deleted_at IS NULL AND coalesce(person.status = 'ACTIVE', FALSE) AS active,
        person.last_seen_at, person.created_at, person.birth_date,
        person.first_name, person.last_name, person.status,
        {{ known_zone('person.timezone') }} AS own_zone,
        CASE WHEN {{ is_active_coach('person', studio_id, wide) }} THEN person.coach_id END AS primary_coach_id
    {% if wide %}
    FROM {{ source('clients') }} AS person
    WHERE {{ is_selected(selection, 'person', 'id', studio_id) }}
    {% else %}
    FROM {{ code(listed or selected_trainees(selection, studio_id)) }} AS listed,
        {{ one_row('clients', 'listed.studio_id', 'listed.client_id') }} AS person
    {% if listed and studio_id %}
    WHERE listed.studio_id = {{ code(studio_id) }}
    {% endif %}
    {% endif %}
) AS client
{%- endset %}
{% set team %}
(
    SELECT client_id, array_agg(coach_id ORDER BY assigned_at, coach_id) AS other_coach_ids
    {# Inside a source that is a join, the test below would make a full scan for each studio look cheapest. #}
    FROM (SELECT studio_id, client_id, coach_id, assigned_at FROM {{ trainee_rows('client_coaches') }} AS link OFFSET 0) AS assignment
    WHERE {{ is_active_coach('assignment', studio_id, wide) }}
    GROUP BY client_id
) AS team
{%- endset %}
{# In a scan, what few trainees have is joined first, and so meets them all only once. #}
SELECT * FROM {{ team if wide else client }}
{% if remembered %}
{{ attach }} (
    SELECT client_id, away AS was_away, returned_at AS last_returned_at, missing_since
    FROM {{ own_rows('spotter_private.absences') }} AS absence
    OFFSET 0
) AS noted USING (client_id)
{{ attach }} (
    SELECT client_id, jsonb_object_agg(type, coalesce(until, 'infinity') ORDER BY until) AS mute_ends
    FROM {{ own_rows('spotter_private.mutes') }} AS mute, unnest(coalesce(mute.types, '{*}')) AS type
    WHERE NOT messages_only
    GROUP BY client_id
) AS muted USING (client_id)
{% endif %}
{{ attach }} {{ client if wide else team }} USING (client_id)
{% for name in facts %}
{{ attach }} (
    {{ fact(name, trainee_rows) }}
) AS {{ code('fact_' ~ name) }} USING ({{ code('studio_id, ' if names_the_studio(name) else '') }}client_id)
{% endfor %}
{# A plain IS NOT NULL would let the planner turn the full joins into nested loops. #}
WHERE coalesce(client.is_trainee, FALSE)
{%- endmacro %}

{# Whether a trainee has gone away, come back or been found again since Spotter last noted it. #}
{% macro is_unnoted(row) %}
{% set r = code(row) %}
(NOT {{ r }}.deleted AND ({{ r }}.active = coalesce({{ r }}.was_away, FALSE) OR {{ r }}.missing_since IS NOT NULL))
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

{# The live ones of a relation of `studio_id`s. Zone arithmetic is slow, so it is done once for each. #}
{% macro studios_with_calendar(chosen) %}
SELECT
    live.*,
    {% for column in CALENDAR %}
    {{ in_zone(column, 'live.studio_zone') }} AS {{ code(column) }}{{ comma(loop) }}
    {% endfor %}
FROM (
    {{ live_studios(chosen) }}
    OFFSET 0
) AS live
OFFSET 0
{%- endmacro %}

{#
The selected trainees of the row `studio` of those, with their zone, their calendar and all the
`facts`. `needed` maps a per-trainee fact to the condition under which it is worked out.
#}
{% macro trainees_of(studio, selection, facts, listed=none, needed={}) %}
{% set s = code(studio) %}
SELECT * FROM (
    SELECT
        trainee.*,
        coalesce(trainee.own_zone, {{ s }}.studio_zone) AS zone,
        {% for column in CALENDAR %}
        CASE
            WHEN trainee.own_zone <> {{ s }}.studio_zone THEN {{ in_zone(column, 'trainee.own_zone') }}
            ELSE {{ s }}.{{ code(column) }}
        END AS {{ code(column) }}{{ comma(loop) }}
        {% endfor %}
    FROM (
        {{ trainees(selection, facts.grouped, listed, remembered=true, studio_id=studio ~ '.studio_id') }}
        OFFSET 0
    ) AS trainee
    OFFSET 0
) AS c
{%- for name in facts.per_trainee %}

LEFT JOIN LATERAL (
    SELECT * FROM (
        {{ fact(name) }}
    ) AS fact
    {% if name in needed %}
    WHERE {{ needed[name] }}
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
