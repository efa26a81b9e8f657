SELECT pg_advisory_xact_lock(hashtextextended('spotter migrate', 0));
