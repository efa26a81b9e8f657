-- Locks the folder. Returns no row if a listing that began later has been stored meanwhile.
UPDATE spotter_private.folders SET listed_at = {{ bind.began_at }}
WHERE id = {{ bind.folder_id }} AND url = {{ bind.url }}
    AND (listed_at IS NULL OR listed_at NOT BETWEEN {{ bind.began_at }} AND clock_timestamp())
RETURNING id
