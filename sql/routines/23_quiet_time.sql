-- `moment`, or the end of the quiet hours and quiet days that a policy puts it in. A save refuses
-- a policy that is quiet on every day of the week, so the loop ends.
CREATE OR REPLACE FUNCTION spotter_private.after_quiet_time(moment timestamptz, zone text, policy jsonb)
RETURNS timestamptz
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    starts time := policy #>> '{quietHours,from}';
    length time := (policy #>> '{quietHours,until}')::time - starts::interval;
    days jsonb := policy -> 'quietDays';
    asked timestamp := moment AT TIME ZONE zone;
    wall timestamp := asked;
    remaining interval;
BEGIN
    LOOP
        remaining := length - (wall - starts::interval)::time;
        IF remaining > interval '0' THEN
            wall := wall + remaining;
        END IF;
        EXIT WHEN days = '[]' OR (days ?| ARRAY[to_char(wall, 'FMday'), to_char(wall, 'YYYY-MM-DD')]) IS NOT TRUE;
        wall := wall::date + 1;
    END LOOP;
    RETURN CASE WHEN wall > asked THEN wall AT TIME ZONE zone ELSE moment END;
END $$;
