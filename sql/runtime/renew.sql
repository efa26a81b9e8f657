SELECT * FROM spotter_private.renew_leases(
    {{ bind.leases }}::bigint[], {{ bind.lease_time }}, {{ bind.tasks }}::bigint[]
)
