SELECT
    slug, manifest ->> 'label' AS label, enabled, installed_at,
    ARRAY(
        SELECT kind.identifier FROM spotter_private.task_kinds AS kind
        WHERE kind.owner_id = app.slug AND kind.declared ORDER BY kind.identifier
    ) AS tasks
FROM spotter_private.apps AS app
WHERE slug <> 'core'
ORDER BY slug
