SET LOCAL work_mem = '256MB';
SET LOCAL maintenance_work_mem = '512MB';
SET LOCAL jit = off;

-- A number in [0, 1) that depends only on its arguments, unlike random().
CREATE OR REPLACE FUNCTION pg_temp.dice(seed bigint, subject int, throw int) RETURNS float8
LANGUAGE sql IMMUTABLE AS $$
    SELECT (hashint8extended(subject::bigint * 65537 + throw, seed) & 1073741823) / 1073741824::float8
$$
