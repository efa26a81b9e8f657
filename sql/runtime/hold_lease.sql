SELECT spotter_private.hold_lease({{ bind.task }}, {{ bind.lease }})
