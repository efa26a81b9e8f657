-- Views and functions in `spotter` are the public interface; the tables behind them are private.
CREATE SCHEMA IF NOT EXISTS spotter;
CREATE SCHEMA IF NOT EXISTS spotter_private;

-- What the last `spotter migrate` put in force, so that every process runs the same SQL.
CREATE TABLE spotter_private.installation (
    only_row boolean PRIMARY KEY DEFAULT TRUE CHECK (only_row),
    version integer NOT NULL,
    routines_hash text NOT NULL,
    override_hash text,
    search_path text
);
