UPDATE spotter_private.apps SET enabled = {{ bind.enabled }} WHERE slug = {{ bind.slug }}
