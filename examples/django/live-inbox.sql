-- Triggers that keep swept items current within about a second. Put this in one of your migrations,
-- after `spotter migrate`. The functions' owner needs Spotter's level `inbox`; the writers need nothing.

-- For a row that belongs to a member. One that moves is noted for both.
CREATE OR REPLACE FUNCTION public.note_member_of_row() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF tg_op <> 'DELETE' THEN
        PERFORM spotter.client_changed(new.studio_id::text, new.member_id::text);
    END IF;
    IF tg_op <> 'INSERT' AND (old.studio_id::text, old.member_id::text) IS DISTINCT FROM (new.studio_id::text, new.member_id::text) THEN
        PERFORM spotter.client_changed(old.studio_id::text, old.member_id::text);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION public.note_member() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF tg_op <> 'DELETE' THEN
        PERFORM spotter.client_changed(new.studio_id::text, new.id::text);
    END IF;
    IF tg_op <> 'INSERT' AND (old.studio_id::text, old.id::text) IS DISTINCT FROM (new.studio_id::text, new.id::text) THEN
        PERFORM spotter.client_changed(old.studio_id::text, old.id::text);
    END IF;
    RETURN NULL;
END $$;

-- For a row with no studio of its own.
CREATE OR REPLACE FUNCTION public.note_linked_member() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter.client_changed(studio_id::text, id::text) FROM public.gym_member
    WHERE id IN (new.member_id, old.member_id);
    RETURN NULL;
END $$;

-- A coach who comes or goes may change the owners of any live item in the studio.
CREATE OR REPLACE FUNCTION public.note_members_with_items() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter.coaches_changed(studio_id, client_id) FROM spotter.inbox
    WHERE studio_id = coalesce(new.studio_id, old.studio_id)::text AND resolved_at IS NULL
    GROUP BY studio_id, client_id;
    RETURN NULL;
END $$;

-- Whether a coach is active is kept with their account.
CREATE OR REPLACE FUNCTION public.note_members_of_account() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter.coaches_changed(studio_id, client_id) FROM spotter.inbox
    WHERE studio_id = (SELECT coach.studio_id::text FROM public.gym_coach AS coach WHERE coach.user_id = new.id) AND resolved_at IS NULL
    GROUP BY studio_id, client_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION public.note_whole_studio() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM spotter.client_changed(studio_id::text, id::text) FROM public.gym_member WHERE studio_id = new.id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public.gym_member
FOR EACH ROW EXECUTE FUNCTION public.note_member();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public.gym_subscription
FOR EACH ROW EXECUTE FUNCTION public.note_member_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public.gym_trainingplan
FOR EACH ROW EXECUTE FUNCTION public.note_member_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public.gym_mealplan
FOR EACH ROW EXECUTE FUNCTION public.note_member_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public.gym_workout
FOR EACH ROW EXECUTE FUNCTION public.note_member_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public.gym_meal
FOR EACH ROW EXECUTE FUNCTION public.note_member_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public.gym_video
FOR EACH ROW EXECUTE FUNCTION public.note_member_of_row();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public.gym_membercoach
FOR EACH ROW EXECUTE FUNCTION public.note_linked_member();
CREATE OR REPLACE TRIGGER live_inbox AFTER INSERT OR UPDATE OR DELETE ON public.gym_coach
FOR EACH ROW EXECUTE FUNCTION public.note_members_with_items();
CREATE OR REPLACE TRIGGER live_inbox AFTER UPDATE ON public.auth_user
FOR EACH ROW WHEN (old.is_active <> new.is_active)
EXECUTE FUNCTION public.note_members_of_account();
CREATE OR REPLACE TRIGGER live_inbox AFTER UPDATE ON public.gym_studio
FOR EACH ROW WHEN ((old.time_zone, old.deleted_at) IS DISTINCT FROM (new.time_zone, new.deleted_at))
EXECUTE FUNCTION public.note_whole_studio();
