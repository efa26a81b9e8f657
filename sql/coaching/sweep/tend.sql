{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/fragments/selection.sql' import ENDED_AT, live_rows, selected_studios %}
{% from 'coaching/fragments/trainees.sql' import is_unnoted, restore_time, studio_is_deleted, trainees %}
{% from 'coaching/fragments/writes.sql' import close_items %}
{% set KEY = ['studio_id', 'client_id'] %}
-- Notes who is away, back or missing, and ends all that belongs to those who are deleted.
WITH
-- Null for a studio whose row is missing.
chosen_studios AS MATERIALIZED (
    SELECT chosen.studio_id, {{ studio_is_deleted('chosen') }} AS deleted
    FROM {{ selected_studios(selection) }} AS chosen
),

-- The trainees that the source has.
seen AS MATERIALIZED (
    SELECT studio_id, client_id, deleted, active, was_away, missing_since
    FROM (
        {{ trainees(selection, remembered=true) }}
    ) AS trainee
),

-- Those who are not deleted, in a studio that is live.
present AS NOT MATERIALIZED (
    SELECT * FROM seen
    WHERE NOT deleted AND {{ among('seen', ['studio_id'], '(SELECT * FROM chosen_studios WHERE NOT deleted)') }}
),

-- Anyone else who has a live item, run or message.
absent AS MATERIALIZED (
    SELECT
        holder.*,
        {{ among('holder', ['studio_id'], '(SELECT * FROM chosen_studios WHERE deleted)') }}
            OR {{ among('holder', KEY, '(SELECT * FROM seen WHERE deleted)') }} AS deleted,
        (
            SELECT noted.missing_since FROM spotter_private.absences AS noted
            WHERE noted.studio_id = holder.studio_id AND noted.client_id = holder.client_id
        ) AS missing_since
    FROM (
        SELECT DISTINCT held.studio_id, held.client_id
        FROM (
            SELECT * FROM (
                {% for table in ENDED_AT %}
                SELECT own.studio_id, own.client_id FROM {{ live_rows(selection, table) }} AS own
                {% if not loop.last %}
                UNION ALL
                {% endif %}
                {% endfor %}
            ) AS each_table
            OFFSET 0 -- Hashes `present` once, not for each table.
        ) AS held
        WHERE NOT {{ among('held', KEY, 'present') }}
    ) AS holder
),

-- Those who are deleted, or have been missing for longer than a restore takes.
gone AS MATERIALIZED (
    SELECT studio_id, client_id FROM absent
    WHERE deleted OR missing_since <= {{ bind.now }}::timestamptz - {{ restore_time() }}
),

-- Their live items.
ending AS MATERIALIZED (
    SELECT item.studio_id, item.id, 'deleted' AS resolution
    FROM {{ live_rows(selection, 'items') }} AS item
    WHERE EXISTS (SELECT FROM gone) AND {{ among('item', KEY, 'gone') }}
)
{%- if not dry_run %},

-- Writes only for those whose standing has changed.
noted_present AS (
    INSERT INTO spotter_private.absences AS noted (studio_id, client_id, away)
    SELECT DISTINCT ON (studio_id, client_id) studio_id, client_id, NOT active FROM present
    WHERE {{ is_unnoted('present') }}
    ON CONFLICT (studio_id, client_id) DO UPDATE
    SET away = excluded.away, missing_since = NULL,
        returned_at = CASE WHEN noted.away AND NOT excluded.away THEN {{ bind.now }}::timestamptz ELSE noted.returned_at END
),

-- Starts the 48 hours.
noted_missing AS (
    INSERT INTO spotter_private.absences (studio_id, client_id, missing_since)
    SELECT studio_id, client_id, {{ bind.now }}::timestamptz FROM absent WHERE NOT deleted AND missing_since IS NULL
    ON CONFLICT (studio_id, client_id) DO UPDATE SET missing_since = excluded.missing_since
),

-- Closes them all, whoever made, snoozed or reopened them.
closed AS (
    {{ close_items('ending') }}
),

-- Their runs end.
cancelled AS (
    UPDATE spotter_private.runs AS run
    SET status = 'cancelled', due_at = NULL, finished_at = {{ bind.now }}::timestamptz, note = 'the trainee or studio was deleted'
    WHERE EXISTS (SELECT FROM gone) AND run.studio_id = ANY(ARRAY(SELECT DISTINCT studio_id FROM gone))
        AND run.type = ANY({{ bind.types }}::text[]) AND run.finished_at IS NULL AND {{ among('run', KEY, 'gone') }}
),

-- So do their messages.
dropped AS (
    UPDATE spotter_private.outbox AS message
    SET status = 'dropped', finished_at = {{ bind.now }}::timestamptz, note = 'the trainee or studio was deleted'
    WHERE EXISTS (SELECT FROM gone) AND message.studio_id = ANY(ARRAY(SELECT DISTINCT studio_id FROM gone))
        AND message.type = ANY({{ bind.types }}::text[]) AND message.finished_at IS NULL AND {{ among('message', KEY, 'gone') }}
)
{%- endif %}


SELECT ARRAY(SELECT id FROM {{ code('ending' if dry_run else 'closed') }})
