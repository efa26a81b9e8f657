SELECT spotter.emit(
    {{ bind.emitter }}, {{ bind.identifier }}, {{ bind.data }}::jsonb,
    {{ bind.user_id }}, {{ bind.folder_id }}, {{ bind.object_key }}
)
