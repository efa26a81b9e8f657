-- yoyo's records get a schema of their own, apart from those of a host that also uses yoyo.
DO $$ BEGIN
    IF to_regnamespace('spotter_migrations') IS NULL THEN
        CREATE SCHEMA spotter_migrations;
    END IF;
END $$;

SET LOCAL search_path = spotter_migrations;
