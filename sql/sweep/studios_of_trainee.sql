-- A trainee whose row is gone may still have items to close.
SELECT studio_id FROM unnest({{ bind.studio_ids }}::text[]) AS studio (studio_id)
WHERE (
    SELECT TRUE FROM {{ source('clients') }} AS client
    WHERE client.studio_id = studio.studio_id AND client.id = {{ bind.client_id }}
    UNION ALL
    SELECT TRUE FROM spotter_private.items AS item
    WHERE item.studio_id = studio.studio_id AND item.client_id = {{ bind.client_id }} AND item.resolved_at IS NULL
    LIMIT 1
)
