SELECT spotter_private.report_progress(
    {{ bind.task }}, {{ bind.lease }}, {{ bind.report }}::jsonb, {{ bind.children }}::jsonb, {{ bind.now }}
)
