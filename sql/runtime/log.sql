SELECT spotter_private.report_log({{ bind.task }}, {{ bind.lease }}, {{ bind.entry }}::jsonb)
