-- Recording how sends ended. Each function takes a JSON array of outcomes, and returns the
-- positions in it, from 0, of those whose rows are locked: a host's open transaction must not keep
-- the others from being recorded. Recording an outcome twice changes nothing.

-- A message that arrived is `sent` even if it was dropped meanwhile, or the claim on it was lost.
CREATE OR REPLACE FUNCTION spotter_private.record_messages(outcomes jsonb, clock timestamptz, flush boolean)
RETURNS integer[]
LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    at timestamptz := coalesce(clock, spotter.now());
    outcome jsonb;
    studio text;
    wanted bigint;
    message record;
    ours boolean;
    locked integer[] := '{}';
BEGIN
    IF NOT flush THEN
        SET LOCAL synchronous_commit = off;
    END IF;
    FOR position IN 0 .. jsonb_array_length(outcomes) - 1 LOOP
        outcome := outcomes -> position;
        studio := outcome ->> 'studio_id';
        wanted := outcome -> 'place';
        SELECT m.ctid, m.status, m.claim INTO message FROM spotter_private.outbox AS m
        WHERE m.studio_id = studio AND m.place = wanted
        FOR NO KEY UPDATE SKIP LOCKED;
        ours := message.claim = (outcome ->> 'claim')::uuid;
        IF NOT FOUND THEN
            IF EXISTS (SELECT FROM spotter_private.outbox AS m WHERE m.studio_id = studio AND m.place = wanted) THEN
                locked := locked || position;
            END IF;
        ELSIF outcome ->> 'result' = 'sent' AND message.status <> 'sent' THEN
            UPDATE spotter_private.outbox
            SET status = 'sent', finished_at = at, note = NULL, attempts = attempts + 1,
                claim = CASE WHEN NOT ours THEN claim END, claimed_until = CASE WHEN NOT ours THEN claimed_until END
            WHERE ctid = message.ctid;
        ELSIF ours AND (outcome ->> 'result' = 'untried' OR message.status <> 'pending') THEN
            UPDATE spotter_private.outbox SET claim = NULL, claimed_until = NULL WHERE ctid = message.ctid;
        ELSIF ours THEN
            UPDATE spotter_private.outbox
            SET claim = NULL, claimed_until = NULL, attempts = attempts + 1, note = outcome ->> 'error',
                status = CASE outcome ->> 'result' WHEN 'failed' THEN 'failed' ELSE 'pending' END,
                finished_at = CASE outcome ->> 'result' WHEN 'failed' THEN at END,
                send_after = coalesce(at + make_interval(secs => (outcome ->> 'retry_in')::float8), send_after)
            WHERE ctid = message.ctid;
        END IF;
    END LOOP;
    RETURN locked;
END $$;
