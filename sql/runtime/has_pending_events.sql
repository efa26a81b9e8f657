SELECT spotter_private.has_pending_events({{ bind.after_id }})
