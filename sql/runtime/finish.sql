SELECT spotter_private.finish_tasks(
    {{ bind.ids }}::bigint[], {{ bind.leases }}::bigint[], {{ bind.results }}::jsonb,
    {{ bind.errors }}::jsonb, {{ bind.children }}::jsonb, {{ bind.events }}::jsonb,
    {{ bind.spent }}::bigint[], {{ bind.now }}
)
