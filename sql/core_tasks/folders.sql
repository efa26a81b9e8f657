SELECT id, location, listed_at, members FROM spotter.folders ORDER BY id
