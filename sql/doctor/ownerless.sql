SELECT item.studio_id, count(*) AS items, count(*) OVER () AS studios
FROM spotter_private.items AS item
WHERE item.resolved_at IS NULL AND cardinality(item.owner_ids) = 0
    AND item.studio_id IN (SELECT studio.id FROM {{ source('studios') }} AS studio WHERE studio.deleted_at IS NULL)
GROUP BY item.studio_id
ORDER BY count(*) DESC, item.studio_id ASC
LIMIT 10
