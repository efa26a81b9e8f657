CREATE INDEX ON pg_temp.spotter_imported (studio_id);
ANALYZE pg_temp.spotter_imported
