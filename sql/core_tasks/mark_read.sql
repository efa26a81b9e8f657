SELECT spotter.mark_notifications_read({{ bind.user_id }}, {{ bind.ids }}::bigint[])
