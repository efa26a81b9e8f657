DELETE FROM spotter_private.apps WHERE slug = {{ bind.slug }}
