{% from 'coaching/fragments/candidates.sql' import by_its_rule %}
{% from 'coaching/fragments/episodes.sql' import action, has_history, has_moved, is_dealt_with, is_later, latest_episode %}
{% from 'coaching/fragments/owners.sql' import owners %}
{% from 'coaching/fragments/selection.sql' import live_rows, selected_studios %}
{% from 'coaching/fragments/trainees.sql' import is_unnoted, studios_with_calendar %}
{% from 'coaching/sweep/pass.sql' import every_matcher %}
{% from 'coaching/sweep/plan.sql' import is_closable, items_of_episode %}
-- The trainees for whom a step of a sweep might change something. It may name too many, but never too few.
SELECT chosen.studio_id, found.suspects, found.ticks
FROM {{ selected_studios(selection) }} AS chosen
-- All nulls, and so no rules and no trainees, for a studio that is deleted or missing.
LEFT JOIN LATERAL (
    {{ studios_with_calendar('(SELECT chosen.studio_id)') }}
) AS studio ON TRUE
CROSS JOIN LATERAL (
    WITH
    {{ every_matcher(triggers, selection, all_on) }},

    -- Each match beside its live item. Either may have none.
    paired AS MATERIALIZED (
        SELECT
            item.id, hit.repeats IS NOT NULL AS matched, hit.repeats, hit.anchor, item.anchor AS latest_anchor,
            coalesce(item.described_anchor, item.anchor) AS described_anchor, item.kept_open, item.snoozed_until,
            block, hit.once, hit.cooldown, hit.raise_gate_if_any, type, client_id, entity, hit.primary_coach_id, hit.other_coach_ids,
            item.assignee_mode, item.assignee_coach_ids, item.pinned_coach_ids, item.owner_ids
        FROM findings AS hit
        FULL JOIN {{ live_rows(selection, 'items', studio_id='chosen.studio_id') }} AS item USING (client_id, type, block, entity)
    ),

    -- What is live, but has no match to say that its trainee is there.
    others AS MATERIALIZED (
        SELECT id, client_id, assignee_mode, assignee_coach_ids, pinned_coach_ids, owner_ids FROM paired
        WHERE id IS NOT NULL AND NOT matched
        {% for table in ('runs', 'outbox') %}
        UNION ALL
        SELECT NULL, client_id, NULL, NULL, NULL, NULL FROM {{ live_rows(selection, table, studio_id='chosen.studio_id') }} AS held
        {% endfor %}
    ),

    -- Each of those with its trainee.
    held AS MATERIALIZED (
        SELECT other.*, NOT trainee.deleted AS present, trainee.primary_coach_id, trainee.other_coach_ids
        FROM others AS other
        FULL JOIN selected_trainees AS trainee USING (client_id)
        WHERE EXISTS (SELECT FROM others) AND coalesce(other.client_id IS NOT NULL, FALSE)
    ),

    -- A step is a type, or one of the three that all types share.
    suspects (step, client_id) AS (
        -- A match with no live item. Most are episodes that a coach has closed, and need nothing.
        SELECT hit.type, hit.client_id
        FROM (
            SELECT chosen.studio_id, * FROM paired
            WHERE CASE WHEN id IS NULL AND matched THEN NOT ({{ is_dealt_with('paired', 'chosen.studio_id') }}) END
        ) AS hit
        LEFT JOIN {{ latest_episode('hit', has_history('chosen.studio_id')) }} AS latest ON TRUE
        WHERE CASE CASE
            WHEN hit.repeats THEN {{ action({'swept': true, 'repeats': true}, 'hit', 'latest') }}
            ELSE {{ action({'swept': true, 'repeats': false}, 'hit', 'latest') }}
        END
            WHEN 'start' THEN TRUE
            WHEN 'reopen' THEN latest.ended_by_engine OR EXISTS (
                SELECT FROM {{ items_of_episode("past.resolved_by IN ('auto', 'settings')", 'latest.episode') }} AS closed
            )
        END
            OR (latest.resolved_at IS NULL AND ({{ is_later('hit.anchor', 'latest.anchor') }} OR hit.client_id <> latest.client_id))
        UNION ALL
        -- A live item whose anchor has moved, or whose rule is on and no longer matches.
        SELECT item.type, item.client_id FROM paired AS item
        WHERE item.id IS NOT NULL AND CASE
            WHEN item.matched THEN item.repeats AND {{ has_moved('item.anchor', 'item.latest_anchor', 'item.described_anchor') }} IS NOT FALSE
            WHEN item.type = ANY({{ bind.repeating_types }}::text[]) AND {{ is_closable('item') }}
                THEN {{ by_its_rule('item', 'enabled_rules', ['type']) }}
                    AND NOT {{ by_its_rule('item', '(SELECT * FROM paired WHERE matched)', ['type'], ['client_id', 'entity']) }}
        END
        UNION ALL
        SELECT 'owners', item.client_id
        FROM (SELECT * FROM (
            {% for relation, condition in (('paired', 'matched'), ('held', 'present')) %}
            SELECT chosen.studio_id, client_id, assignee_mode, assignee_coach_ids, pinned_coach_ids, owner_ids, primary_coach_id, other_coach_ids
            FROM {{ code(relation) }} WHERE id IS NOT NULL AND {{ code(condition) }}
            {{ code('' if loop.last else 'UNION ALL') }}
            {% endfor %}
        ) AS live OFFSET 0) AS item
        WHERE item.owner_ids <> {{ owners('item', pinnable=true) }}
        UNION ALL
        SELECT 'standing', client_id FROM selected_trainees AS trainee WHERE {{ is_unnoted('trainee') }}
        UNION ALL
        SELECT 'standing', client_id FROM held WHERE present IS NOT TRUE
        UNION ALL
        SELECT 'snoozes', client_id FROM paired WHERE snoozed_until <= {{ bind.now }}::timestamptz
    )

    SELECT
        json_object_agg(step, client_ids) AS suspects,
        ARRAY(SELECT date_part('epoch', anchor - now()) FROM paired WHERE id IS NULL AND NOT matched ORDER BY anchor) AS ticks
    FROM (SELECT step, json_agg(DISTINCT client_id) AS client_ids FROM suspects GROUP BY step) AS by_step
) AS found
