{% from 'coaching/fragments/outcomes.sql' import outcome_counts, raised_in_period %}

-- name: sweeps
-- The whole sweeps of the period.
SELECT
    count(*) AS count,
    percentile_cont(0.5) WITHIN GROUP (ORDER BY date_part('epoch', finished_at - started_at)) AS median,
    count(*) FILTER (WHERE failures <> '[]') AS failed,
    min(as_of) AS first,
    max(as_of) AS last
FROM spotter_private.sweeps
WHERE whole AND as_of BETWEEN {{ bind.since }} AND {{ bind.until }}

-- name: outcomes
-- What has become of the items that each trigger raised in the period.
SELECT
    type,
    {{ outcome_counts() }}
FROM spotter.inbox AS item
WHERE {{ raised_in_period('item') }}
GROUP BY type
ORDER BY raised DESC, type ASC

-- name: newest_items
-- Each trigger's newest open item.
SELECT item.type, item.studio_id, item.title, item.detail, item.created_at
FROM (
    SELECT DISTINCT ON (type) studio_id, id FROM spotter_private.items
    WHERE resolved_at IS NULL AND status = 'OPEN' AND auto_key IS NOT NULL
        AND created_at BETWEEN {{ bind.since }} AND {{ bind.until }}
    ORDER BY type ASC, created_at DESC, id DESC
) AS newest
JOIN spotter_private.items AS item ON item.studio_id = newest.studio_id AND item.id = newest.id
ORDER BY item.created_at DESC, item.type ASC

-- name: messages
-- The messages written in the period, by status.
SELECT
    count(*) FILTER (WHERE status = 'sent') AS sent,
    count(*) FILTER (WHERE status = 'pending') AS pending,
    count(*) FILTER (WHERE status = 'dropped') AS dropped,
    count(*) FILTER (WHERE status = 'failed') AS failed
FROM spotter_private.outbox
WHERE created_at BETWEEN {{ bind.since }} AND {{ bind.until }}

-- name: ended_tasks
-- The tasks that ended in the period, for each kind.
SELECT
    kind.owner_id, kind.identifier,
    count(*) FILTER (WHERE task.status = 'succeeded') AS succeeded,
    count(*) FILTER (WHERE task.status = 'failed') AS failed
FROM spotter_private.finished_tasks AS task
JOIN spotter_private.task_kinds AS kind ON kind.id = task.kind_id
WHERE task.finished_at BETWEEN {{ bind.since }} AND {{ bind.until }}
GROUP BY kind.id
