SELECT trigger.owner_id, trigger.event_identifier, trigger.definition::text AS definition
FROM spotter_private.triggers AS trigger
INNER JOIN spotter_private.apps AS app ON trigger.owner_id = app.slug
WHERE
    app.enabled
    AND trigger.event_identifier = ANY({{ bind.identifiers }}::text[])
    AND (trigger.event_identifier NOT LIKE 'core:%' OR trigger.event_identifier = ANY(app.subscriptions))
ORDER BY trigger.id
