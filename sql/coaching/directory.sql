{% from 'coaching/fragments/lookups.sql' import known_zone, one_row %}
{% from 'coaching/fragments/names.sql' import found_by_name, full_name, trainees_shown %}
{% from 'coaching/fragments/texts.sql' import locale_tag %}

-- name: studios
-- The live studios that a search finds.
{% call found_by_name() %}
SELECT id, name FROM {{ source('studios') }} AS studio WHERE deleted_at IS NULL
{%- endcall %}

-- name: studio
-- One studio, with the zone and the language that Spotter uses for it.
SELECT
    id, name, deleted_at IS NOT NULL AS deleted,
    coalesce({{ known_zone('studio.timezone') }}, 'UTC') AS zone,
    {{ locale_tag('studio.locale') }} AS locale
FROM {{ source('studios') }} AS studio
WHERE id = {{ bind.studio_id }}
LIMIT 1

-- name: clients
-- The studio's trainees that a search finds. A deleted one is found only by their id.
{% call found_by_name() %}
{{ trainees_shown() }} AND (deleted_at IS NULL OR id = {{ bind.search }})
{%- endcall %}

-- name: client
-- One trainee.
{{ trainees_shown() }} AND id = {{ bind.client_id }}
LIMIT 1

-- name: names
-- Some trainees of any studios, by name. One that the source lacks has none.
SELECT
    asked.studio_id, asked.client_id, nullif({{ full_name('client') }}, '') AS name,
    (SELECT studio.name FROM {{ source('studios') }} AS studio WHERE studio.id = asked.studio_id LIMIT 1) AS studio_name
FROM unnest({{ bind.studio_ids }}::text[], {{ bind.client_ids }}::text[]) WITH ORDINALITY AS asked (studio_id, client_id, place)
LEFT JOIN {{ one_row('clients', 'asked.studio_id', 'asked.client_id') }} AS client ON TRUE
ORDER BY asked.place

-- name: coaches
-- The studio's coaches that a search finds, those who have left too.
{% call found_by_name() %}
SELECT id, name, is_owner, active FROM {{ source('coaches') }} AS coach WHERE studio_id = {{ bind.studio_id }}
{%- endcall %}

-- name: forms
-- The studio's forms that a search finds.
{% call found_by_name() %}
SELECT id, name, type FROM {{ source('form_templates') }} AS form WHERE studio_id = {{ bind.studio_id }}
{%- endcall %}

-- name: plans
-- The studio's plans that a search finds. A plan is known only by its subscriptions, and has no other name.
{% call found_by_name() %}
SELECT DISTINCT plan_id AS id, plan_id AS name FROM {{ source('subscriptions') }} AS held
WHERE studio_id = {{ bind.studio_id }} AND plan_id IS NOT NULL
{%- endcall %}
