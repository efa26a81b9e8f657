WITH dropped AS (
    DELETE FROM spotter_private.core_events WHERE identifier <> ALL({{ bind.identifiers }}::text[])
)

INSERT INTO spotter_private.core_events (identifier, only_if_subscribed)
SELECT * FROM unnest({{ bind.identifiers }}::text[], {{ bind.optional }}::boolean[])
ON CONFLICT (identifier) DO UPDATE SET only_if_subscribed = excluded.only_if_subscribed
