-- Workers ask this several times a second. It reads only the front of the index.
CREATE OR REPLACE FUNCTION spotter_private.any_message_due(clock timestamptz) RETURNS boolean
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_sort = off SET jit = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    disabled text[] := ARRAY(SELECT type FROM spotter_private.disabled_types);
BEGIN
    PERFORM FROM spotter_private.outbox
    WHERE finished_at IS NULL AND send_after <= clock AND type <> ALL(disabled)
        AND coalesce(claimed_until <= statement_timestamp(), TRUE)
    ORDER BY send_after, place
    LIMIT 1;
    RETURN FOUND;
END $$;

-- Recording how sends ended. Each function takes a JSON array of outcomes, and returns the
-- positions in it, from 0, of those whose rows are locked: a host's open transaction must not keep
-- the others from being recorded. Recording an outcome twice changes nothing.
-- A row is looked up in the order of the primary key, so that no plan can pick another index.

CREATE OR REPLACE FUNCTION spotter_private.send_outcomes(outcomes jsonb)
RETURNS TABLE (number integer, studio_id text, place bigint, claim uuid, result text, error text, retry_in interval)
LANGUAGE sql STABLE AS $$
    SELECT given.number::integer - 1, given.studio_id, given.place, given.claim, given.result, given.error,
        make_interval(secs => given.retry_in)
    FROM ROWS FROM (
        jsonb_to_recordset(outcomes) AS (studio_id text, place bigint, claim uuid, result text, error text, retry_in float8)
    ) WITH ORDINALITY AS given (studio_id, place, claim, result, error, retry_in, number)
$$;

-- A message that arrived is `sent` even if it was dropped meanwhile, or the claim on it was lost.
CREATE OR REPLACE FUNCTION spotter_private.record_messages(outcomes jsonb, clock timestamptz, flush boolean)
RETURNS integer[]
LANGUAGE plpgsql SET enable_seqscan = off SET enable_sort = off SET jit = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    at timestamptz := coalesce(clock, spotter.now());
    outcome record;
    message record;
    ours boolean;
    locked integer[] := '{}';
BEGIN
    IF NOT flush THEN
        SET LOCAL synchronous_commit = off;
    END IF;
    FOR outcome IN SELECT * FROM spotter_private.send_outcomes(outcomes) LOOP
        SELECT m.ctid, m.status, m.claim INTO message FROM spotter_private.outbox AS m
        WHERE m.studio_id = outcome.studio_id AND m.place BETWEEN outcome.place AND outcome.place
        ORDER BY m.place FOR NO KEY UPDATE SKIP LOCKED;
        ours := message.claim = outcome.claim;
        IF NOT FOUND THEN
            PERFORM FROM spotter_private.outbox AS m WHERE m.studio_id = outcome.studio_id AND m.place = outcome.place;
            locked := locked || CASE WHEN FOUND THEN ARRAY[outcome.number] END;
        ELSIF outcome.result = 'sent' AND message.status <> 'sent' THEN
            UPDATE spotter_private.outbox
            SET status = 'sent', finished_at = at, note = NULL, attempts = attempts + 1,
                claim = CASE WHEN NOT ours THEN claim END, claimed_until = CASE WHEN NOT ours THEN claimed_until END
            WHERE ctid = message.ctid;
        ELSIF ours AND (outcome.result = 'untried' OR message.status <> 'pending') THEN
            UPDATE spotter_private.outbox SET claim = NULL, claimed_until = NULL WHERE ctid = message.ctid;
        ELSIF ours THEN
            UPDATE spotter_private.outbox
            SET claim = NULL, claimed_until = NULL, attempts = attempts + 1, note = outcome.error,
                status = CASE outcome.result WHEN 'failed' THEN 'failed' ELSE 'pending' END,
                finished_at = CASE outcome.result WHEN 'failed' THEN at END,
                send_after = coalesce(at + outcome.retry_in, send_after)
            WHERE ctid = message.ctid;
        END IF;
    END LOOP;
    RETURN locked;
END $$;

-- An item webhook is kept only until its receiver has accepted it, or refused it for good.
CREATE OR REPLACE FUNCTION spotter_private.record_item_webhooks(outcomes jsonb, clock timestamptz, flush boolean)
RETURNS integer[]
LANGUAGE plpgsql SET enable_seqscan = off SET enable_sort = off SET jit = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    outcome record;
    webhook record;
    locked integer[] := '{}';
BEGIN
    IF NOT flush THEN
        SET LOCAL synchronous_commit = off;
    END IF;
    FOR outcome IN SELECT * FROM spotter_private.send_outcomes(outcomes) LOOP
        SELECT w.ctid, w.claim INTO webhook FROM spotter_private.item_webhooks AS w
        WHERE w.studio_id = outcome.studio_id AND w.place BETWEEN outcome.place AND outcome.place
        ORDER BY w.place FOR UPDATE SKIP LOCKED;
        IF NOT FOUND THEN
            PERFORM FROM spotter_private.item_webhooks AS w WHERE w.studio_id = outcome.studio_id AND w.place = outcome.place;
            locked := locked || CASE WHEN FOUND THEN ARRAY[outcome.number] END;
        ELSIF webhook.claim IS DISTINCT FROM outcome.claim THEN
            CONTINUE; -- Another worker is repeating it, and the item's next must wait for that.
        ELSIF outcome.result IN ('sent', 'failed') THEN
            DELETE FROM spotter_private.item_webhooks WHERE ctid = webhook.ctid;
        ELSE
            UPDATE spotter_private.item_webhooks
            SET claim = NULL, claimed_until = NULL, note = coalesce(outcome.error, note),
                attempts = attempts + (outcome.result = 'retry')::integer,
                send_after = coalesce(coalesce(clock, spotter.now()) + outcome.retry_in, send_after)
            WHERE ctid = webhook.ctid;
        END IF;
    END LOOP;
    RETURN locked;
END $$;
