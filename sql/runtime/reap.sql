SELECT spotter_private.reap_leases({{ bind.dead_worker }}, {{ bind.now }})
