DELETE FROM spotter_private.watchers WHERE id = {{ bind.watcher }}
