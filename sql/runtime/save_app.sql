INSERT INTO spotter_private.apps (slug, manifest, subscriptions)
VALUES ({{ bind.slug }}, {{ bind.manifest }}::jsonb, {{ bind.subscriptions }}::text[])
ON CONFLICT (slug) DO UPDATE
SET manifest = excluded.manifest, subscriptions = excluded.subscriptions, installed_at = now()
