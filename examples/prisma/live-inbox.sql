-- Triggers that keep swept items current within about a second. Put this in one of your migrations,
-- after `spotter migrate`. The functions' owner needs Spotter's level `inbox`; the writers need nothing.

-- For a row that belongs to a client. One that moves is noted for both.
CREATE OR REPLACE FUNCTION public.note_client_of_row() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF tg_op <> 'DELETE' THEN
        PERFORM spotter.client_changed(new."studioId", new."clientId");
    END IF;
    IF tg_op <> 'INSERT' AND (old."studioId", old."clientId") IS DISTINCT FROM (new."studioId", new."clientId") THEN
        PERFORM spotter.client_changed(old."studioId", old."clientId");
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION public.note_client() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF tg_op <> 'DELETE' THEN
        PERFORM spotter.client_changed(new."studioId", new."id");
    END IF;
    IF tg_op <> 'INSERT' AND (old."studioId", old."id") IS DISTINCT FROM (new."studioId", new."id") THEN
        PERFORM spotter.client_changed(old."studioId", old."id");
    END IF;
    RETURN NULL;
END $$;

-- For a row with no studio of its own.
CREATE OR REPLACE FUNCTION public.note_linked_client() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter.client_changed("studioId", "id") FROM public."Client"
    WHERE "id" IN (new."clientId", old."clientId");
    RETURN NULL;
END $$;

-- A coach who comes or goes may change the owners of any live item in the studio.
CREATE OR REPLACE FUNCTION public.note_clients_with_items() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter.coaches_changed(studio_id, client_id) FROM spotter.inbox
    WHERE studio_id = coalesce(new."studioId", old."studioId") AND resolved_at IS NULL
    GROUP BY studio_id, client_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION public.note_whole_studio() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter.client_changed("studioId", "id") FROM public."Client" WHERE "studioId" = new."id";
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public."Client"
FOR EACH ROW EXECUTE FUNCTION public.note_client();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public."Subscription"
FOR EACH ROW EXECUTE FUNCTION public.note_client_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public."Program"
FOR EACH ROW EXECUTE FUNCTION public.note_client_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public."TechniqueVideo"
FOR EACH ROW EXECUTE FUNCTION public.note_client_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public."ClientCoach"
FOR EACH ROW EXECUTE FUNCTION public.note_linked_client();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public."WorkoutLog"
FOR EACH ROW EXECUTE FUNCTION public.note_linked_client();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public."MealLog"
FOR EACH ROW EXECUTE FUNCTION public.note_linked_client();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OF "isActive", "role" OR DELETE ON public."Coach"
FOR EACH ROW EXECUTE FUNCTION public.note_clients_with_items();
CREATE OR REPLACE TRIGGER live_inbox AFTER UPDATE ON public."Studio"
FOR EACH ROW WHEN ((old."timezone", old."deletedAt") IS DISTINCT FROM (new."timezone", new."deletedAt"))
EXECUTE FUNCTION public.note_whole_studio();
