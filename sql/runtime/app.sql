SELECT slug, manifest, enabled FROM spotter_private.apps WHERE slug = {{ bind.slug }}
