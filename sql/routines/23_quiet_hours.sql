-- `moment`, or the end of the quiet hours it falls in. `length` is negative across midnight.
CREATE OR REPLACE FUNCTION spotter_private.after_quiet_hours(
    moment timestamptz, zone text, starts time, length interval
) RETURNS timestamptz
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    wall timestamp := moment AT TIME ZONE zone;
    remaining interval := (time '00:00' + length) - (wall - starts::interval)::time;
BEGIN
    RETURN CASE WHEN remaining > interval '0' THEN (wall + remaining) AT TIME ZONE zone ELSE moment END;
END $$;
