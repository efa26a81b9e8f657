-- Triggers that keep swept items current within about a second, for the shipped tables.
-- Run it as the tables' owner, after `spotter migrate`. It can be run again.
--
-- Each write notes its trainee with one small insert, and a worker does the rest. The functions run
-- with their owner's rights, so the roles that write these tables need none of Spotter's.
BEGIN;

-- For a row that belongs to a trainee. One that moves is noted for both.
CREATE OR REPLACE FUNCTION spotter_source.note_trainee_of_row() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF tg_op <> 'DELETE' THEN
        PERFORM spotter.client_changed(new.studio_id, new.client_id);
    END IF;
    IF tg_op <> 'INSERT' AND (old.studio_id, old.client_id) IS DISTINCT FROM (new.studio_id, new.client_id) THEN
        PERFORM spotter.client_changed(old.studio_id, old.client_id);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION spotter_source.note_trainee() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF tg_op <> 'DELETE' THEN
        PERFORM spotter.client_changed(new.studio_id, new.id);
    END IF;
    IF tg_op <> 'INSERT' AND (old.studio_id, old.id) IS DISTINCT FROM (new.studio_id, new.id) THEN
        PERFORM spotter.client_changed(old.studio_id, old.id);
    END IF;
    RETURN NULL;
END $$;

-- A coach who comes or goes may change the owners of any live item in the studio.
CREATE OR REPLACE FUNCTION spotter_source.note_trainees_with_items() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter.coaches_changed(studio_id, client_id) FROM spotter.inbox
    WHERE studio_id = coalesce(new.studio_id, old.studio_id) AND resolved_at IS NULL
    GROUP BY studio_id, client_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION spotter_source.note_whole_studio() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter.client_changed(studio_id, id) FROM spotter_source.clients WHERE studio_id = new.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON spotter_source.clients
FOR EACH ROW EXECUTE FUNCTION spotter_source.note_trainee();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON spotter_source.client_coaches
FOR EACH ROW EXECUTE FUNCTION spotter_source.note_trainee_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON spotter_source.subscriptions
FOR EACH ROW EXECUTE FUNCTION spotter_source.note_trainee_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON spotter_source.programs
FOR EACH ROW EXECUTE FUNCTION spotter_source.note_trainee_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON spotter_source.workout_logs
FOR EACH ROW EXECUTE FUNCTION spotter_source.note_trainee_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON spotter_source.meal_logs
FOR EACH ROW EXECUTE FUNCTION spotter_source.note_trainee_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON spotter_source.technique_videos
FOR EACH ROW EXECUTE FUNCTION spotter_source.note_trainee_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OF active, is_owner OR DELETE ON spotter_source.coaches
FOR EACH ROW EXECUTE FUNCTION spotter_source.note_trainees_with_items();
CREATE OR REPLACE TRIGGER live_inbox AFTER UPDATE ON spotter_source.studios
FOR EACH ROW WHEN ((old.timezone, old.deleted_at) IS DISTINCT FROM (new.timezone, new.deleted_at))
EXECUTE FUNCTION spotter_source.note_whole_studio();

COMMIT;
