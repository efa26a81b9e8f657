SELECT
    count(*) AS pending,
    count(*) FILTER (WHERE send_after <= spotter.now()) AS due,
    count(*) FILTER (WHERE attempts > 0) AS retrying,
    greatest(date_part('epoch', spotter.now() - min(send_after)), 0) AS oldest_wait,
    (
        SELECT count(*) FROM spotter_private.outbox AS ended
        WHERE ended.status = 'failed' AND ended.finished_at > spotter.now() - interval '24 hours'
    ) AS failed
FROM spotter_private.outbox
WHERE finished_at IS NULL
