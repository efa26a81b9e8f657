SELECT EXISTS (SELECT FROM spotter_private.scheduler_seen)
