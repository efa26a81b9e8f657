SELECT item.studio_id, owner.id AS coach_id, count(*) AS items
FROM spotter_private.items AS item, unnest(item.owner_ids) AS owner (id)
WHERE item.studio_id = ANY({{ bind.studio_ids }}::text[]) AND item.resolved_at IS NULL
GROUP BY item.studio_id, owner.id
