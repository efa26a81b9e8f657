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
