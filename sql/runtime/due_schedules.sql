SELECT
    trigger.id, trigger.owner_id, trigger.definition::text AS definition, trigger.next_bucket,
    coalesce({{ bind.now }}::timestamptz, spotter.now()) AS now
FROM spotter_private.triggers AS trigger
INNER JOIN spotter_private.apps AS app ON trigger.owner_id = app.slug
WHERE app.enabled AND trigger.next_bucket <= coalesce({{ bind.now }}::timestamptz, spotter.now())
FOR UPDATE OF trigger SKIP LOCKED
