SELECT
    count(*) FILTER (WHERE status = 'sent') AS sent,
    count(*) FILTER (WHERE status = 'pending') AS pending,
    count(*) FILTER (WHERE status = 'dropped') AS dropped,
    count(*) FILTER (WHERE status = 'failed') AS failed
FROM spotter_private.outbox
WHERE created_at BETWEEN {{ bind.since }} AND {{ bind.until }}
