{#
Files some studios' staged rows as episodes. A run, or an item that is no flow's, opens an episode;
a flow's item joins the one opened before it.
#}
{% from 'coaching/fragments/owners.sql' import owners %}
{% from 'coaching/fragments/rules.sql' import each_type, effective_rules %}
{% from 'coaching/fragments/selection.sql' import selected_studios %}
{% from 'coaching/fragments/texts.sql' import title %}
{% from 'coaching/fragments/trainees.sql' import trainees %}
WITH
-- The studios' settings, which give each item its title and its owners.
rules AS MATERIALIZED (
    {{ effective_rules(selected_studios(selection), each_type()) }}
),

-- Each row beside what is already here for its entity.
compared AS MATERIALIZED (
    SELECT given.*, past.*
    FROM pg_temp.spotter_imported AS given,
        LATERAL (
            SELECT
                coalesce(max(held.episode), 0) AS past_episode,
                max(held.anchor) AS past_anchor,
                CASE
                    WHEN bool_or(held.kind = given.kind AND held.key = given.key) OR (
                        SELECT TRUE FROM spotter_private.items AS item
                        WHERE given.kind = 'item' AND item.studio_id = given.studio_id AND item.auto_key = given.key
                    ) THEN 'known'
                    WHEN bool_or(NOT held.imported OR held.created_at > given.created_at) THEN 'superseded'
                END AS left_out
            FROM (
                SELECT 'item' AS kind, item.auto_key AS key, item.episode, item.anchor, item.created_at, item.imported
                FROM spotter_private.items AS item
                WHERE item.studio_id = given.studio_id AND item.type = given.type
                    AND item.entity = given.entity AND item.block = given.block
                UNION ALL
                SELECT 'run', run.entity_key, run.episode, run.anchor, run.started_at, run.flow IS NULL
                FROM spotter_private.runs AS run
                WHERE given.block = 0 AND run.studio_id = given.studio_id AND run.type = given.type
                    AND run.entity = given.entity
            ) AS held
        ) AS past
    WHERE given.studio_id = ANY({{ bind.studio_ids }}::text[])
),

-- The new rows, with their rule and their anchor.
placed AS (
    SELECT
        fresh.*,
        trait.priority, trait.days_back, trainee.primary_coach_id, trainee.other_coach_ids,
        coalesce(
            fresh.title, step.name, own_rule.title,
            {{ title('trait.title', "coalesce(first_rule.locale_tag, 'he')") }}
        ) AS shown_title,
        coalesce(step.assignee_mode, own_rule.assignee_mode, first_rule.assignee_mode, 'RESPONSIBLE') AS assignee_mode,
        coalesce(
            step.assignee_coach_ids, own_rule.assignee_coach_ids, first_rule.assignee_coach_ids, '{}'
        ) AS assignee_coach_ids,
        -- The latest fact that the row can have been raised for. Only a later one is a new episode.
        coalesce(fresh.anchor, CASE
            -- A generator may have taken "today" from UTC, which is ahead of the Americas.
            WHEN trait.days_back = 0
                THEN spotter.day_anchor(greatest(made.on_day, spotter.local_date(fresh.created_at, 'UTC')))
            WHEN trait.days_back > 0 THEN spotter.day_anchor(made.on_day - trait.days_back)
            WHEN trait.measure = 'days_ahead' THEN fresh.created_at + coalesce(own_rule.span, first_rule.span)
        END, fresh.created_at) AS own_anchor,
        fresh.kind = 'run' OR fresh.node IS NULL AS opens
    FROM (SELECT * FROM compared WHERE left_out IS NULL) AS fresh
    FULL JOIN (
        {{ trainees(selection) }}
    ) AS trainee ON trainee.studio_id = fresh.studio_id AND trainee.client_id = fresh.client_id
    FULL JOIN jsonb_to_recordset({{ bind.traits }}::jsonb)
        AS trait (type text, priority integer, measure text, days_back integer, title jsonb)
        ON trait.type = fresh.type
    FULL JOIN rules AS own_rule
        ON own_rule.studio_id = fresh.studio_id AND own_rule.type = fresh.type
            AND own_rule.block = coalesce(
                CASE WHEN trait.measure = 'delay' THEN substring(fresh.node FROM '^t([0-4])$')::int END, fresh.block
            )
    FULL JOIN (
        SELECT DISTINCT ON (studio_id, type) * FROM rules ORDER BY studio_id, type, block
    ) AS first_rule ON first_rule.studio_id = fresh.studio_id AND first_rule.type = fresh.type
    LEFT JOIN LATERAL (
        SELECT found.* FROM spotter_private.flow_nodes AS found
        WHERE fresh.node IS NOT NULL AND found.studio_id = fresh.studio_id AND found.flow = first_rule.flow
            AND found.node = fresh.node AND found.kind = 'task'
        LIMIT 1
    ) AS step ON TRUE
    CROSS JOIN LATERAL (
        SELECT spotter.local_date(fresh.created_at, coalesce(trainee.own_zone, first_rule.studio_zone, 'UTC')) AS on_day
    ) AS made
    WHERE coalesce(fresh.line, 0) > 0
),

-- Their episodes, counted in order of time.
counted AS (
    SELECT
        placed.*,
        greatest(past_episode + count(*) FILTER (WHERE opens) OVER history, 1) AS counted_episode,
        greatest(past_anchor, max(own_anchor) FILTER (WHERE opens) OVER history) AS opened_anchor,
        max(created_at) FILTER (WHERE opens) OVER history AS opened_at
    FROM placed
    WINDOW history AS (PARTITION BY studio_id, type, entity, block ORDER BY created_at ASC, opens DESC, line ASC)
),

-- The same, moved up where a key names a later episode.
numbered AS MATERIALIZED (
    SELECT
        counted.*,
        counted_episode + greatest(max(key_episode - counted_episode) OVER history, 0) AS episode,
        coalesce(opened_anchor, max(own_anchor) OVER (PARTITION BY studio_id, type, entity, block)) AS episode_anchor
    FROM counted
    WINDOW history AS (PARTITION BY studio_id, type, entity, block ORDER BY created_at ASC, opens DESC, line ASC)
),

-- The items, marked as imported so that they emit no event.
new_items AS (
    INSERT INTO spotter_private.items (
        studio_id, client_id, type, entity, block, episode, node, auto_key, anchor, imported,
        kept_open, title, detail, priority, metadata, created_at, status, snoozed_until,
        resolved_at, resolved_by, assignee_mode, assignee_coach_ids, owner_ids
    )
    SELECT
        new.studio_id, new.client_id, new.type, new.entity, new.block, new.episode, new.node,
        new.key, new.episode_anchor, TRUE AS imported,
        -- A flow raised it after a wait, so it outlives the day that was judged.
        new.days_back IS NOT NULL AND coalesce(new.created_at > new.opened_at + interval '1 hour', FALSE) AS kept_open,
        new.shown_title, new.detail, new.priority, new.metadata, new.created_at, new.status,
        CASE new.status WHEN 'SNOOZED' THEN new.snoozed_until END AS snoozed_until,
        CASE new.status WHEN 'DONE' THEN coalesce(new.resolved_at, new.created_at) END AS resolved_at,
        CASE new.status WHEN 'DONE' THEN new.resolved_by END AS resolved_by,
        new.assignee_mode, new.assignee_coach_ids, {{ owners('new') }} AS owner_ids
    FROM numbered AS new
    WHERE new.kind = 'item'
    ORDER BY new.studio_id, new.key
    ON CONFLICT (studio_id, auto_key) DO NOTHING
    RETURNING 1
),

-- With no flow, a run never resumes.
new_runs AS (
    INSERT INTO spotter_private.runs (
        studio_id, client_id, type, entity, episode, entity_key, anchor, metadata, started_at,
        finished_at, status, note
    )
    SELECT
        studio_id, client_id, type, entity, episode, key, episode_anchor, metadata, created_at,
        coalesce(resolved_at, created_at) AS finished_at,
        CASE status WHEN 'COMPLETED' THEN 'completed' ELSE 'cancelled' END AS status,
        CASE status WHEN 'RUNNING' THEN 'imported while under way' ELSE 'imported' END AS note
    FROM numbered
    WHERE kind = 'run'
    ORDER BY studio_id, entity
    ON CONFLICT (studio_id, type, entity, episode) DO NOTHING
    RETURNING 1
)

SELECT
    (SELECT count(*) FROM new_items) AS items,
    (SELECT count(*) FROM new_runs) AS runs,
    count(*) FILTER (WHERE left_out = 'known') AS known,
    count(*) FILTER (WHERE left_out = 'superseded') AS superseded
FROM compared
