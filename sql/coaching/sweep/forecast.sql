{% from 'coaching/fragments/owners.sql' import owners %}
{% from 'coaching/messages/drafts.sql' import drafts, listed_drafts %}
{% from 'coaching/sweep/plan.sql' import plan %}
-- One trigger's plan as rows, one for each change. Nothing is written or locked.
WITH
{{ plan(trigger, selection, injected, all_on) }}

SELECT
    'raise' AS change, new.studio_id, NULL::bigint AS id,
    {{ owners('new') }} AS owner_ids,
    NULL::text AS written
FROM starting AS new WHERE new.flow IS NULL
UNION ALL
SELECT CASE WHEN run.old_news THEN 'start silent' ELSE 'start' END, run.studio_id, NULL, NULL, to_json(run)::text FROM new_runs AS run
UNION ALL
SELECT 'tell', NULL, NULL, NULL, {{ listed_drafts(code('(%s)') % drafts('announcing')) }}::text
UNION ALL
SELECT 'reopen', due.studio_id, due.id, {{ owners('due', pinnable=true) }}, NULL
FROM reopening AS due
UNION ALL
SELECT 'resume', resuming.studio_id, resuming.id, NULL, NULL FROM resuming
{% if trigger.repeats %}
UNION ALL
SELECT 'move', due.studio_id, due.id, {{ owners('due', pinnable=true) }}, NULL
FROM following AS due WHERE due.moved
UNION ALL
SELECT 'close', lapsed.studio_id, lapsed.id, NULL, NULL FROM lapsed
{% endif %}
