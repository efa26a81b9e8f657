SELECT spotter.enqueue_many(
    {{ bind.app }}, {{ bind.task }}, {{ bind.data }}::jsonb, {{ bind.delay }}::interval,
    {{ bind.idempotency_keys }}::text[], {{ bind.on_complete }}::jsonb, {{ bind.on_progress }}::jsonb
)
