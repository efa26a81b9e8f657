SELECT * FROM spotter_private.claim_tasks(
    {{ bind.wishes }}::jsonb, {{ bind.worker }}, {{ bind.lease_time }}, {{ bind.now }}
)
