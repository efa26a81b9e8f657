-- Small pure functions for matchers. PostgreSQL inlines each into the statement that calls it.

-- The civil date in a zone; null for a time too far out to be a real one, such as infinity.
CREATE OR REPLACE FUNCTION spotter.local_date(moment timestamptz, zone text) RETURNS date
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN moment BETWEEN '0002-01-01Z' AND '9999-01-01Z' THEN (moment AT TIME ZONE zone)::date
END;

-- The first moment of a civil day. Where midnight comes twice, PostgreSQL picks the second.
CREATE OR REPLACE FUNCTION spotter.day_start(day date, zone text) RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN least(
    day::timestamp AT TIME ZONE zone,
    (day - interval '1 second') AT TIME ZONE zone + interval '1 second'
);

-- The anchor of a rule that judges a day. It ignores zones, so a trainee who travels keeps it.
CREATE OR REPLACE FUNCTION spotter.day_anchor(day date) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN day::timestamp AT TIME ZONE 'UTC';

-- Whole 24-hour days from one time to another; null if either is infinite.
CREATE OR REPLACE FUNCTION spotter.days_between(since timestamptz, until timestamptz) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN isfinite(since) AND isfinite(until)
        THEN floor((date_part('epoch', until) - date_part('epoch', since)) / 86400)::integer
END;

-- A host's number, or null if it is NaN, infinite, or large enough to overflow arithmetic.
CREATE OR REPLACE FUNCTION spotter.sane(amount numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN amount BETWEEN -1e12 AND 1e12 THEN amount END;

-- With `%` and `:` encoded, no id can pass for another id plus a suffix.
CREATE OR REPLACE FUNCTION spotter.key_part(id text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN replace(replace(id, '%', '%25'), ':', '%3A');

-- A share for display, cut to one decimal so that 19.96 never reads as a threshold of 20.
CREATE OR REPLACE FUNCTION spotter.percent(part numeric, whole numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN trim_scale(trunc(part * 100 / greatest(whole, 1e-12), 1));

-- The Sunday that begins a day's week. date_trunc('week') would give the Monday.
CREATE OR REPLACE FUNCTION spotter.sunday(day date) RETURNS date
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN day - (day - date '0001-01-07') % 7;
