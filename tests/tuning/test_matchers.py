import psycopg

from spotter.coaching.library import Library
from spotter.coaching.transaction import Database
from spotter.db.templates import SQL_ROOT
from spotter.tuning.matchers import Workbench
from testbed.processes import wait_for_blocked
from tests.support.platform import NOW, ago

INACTIVE = (SQL_ROOT / "matchers/inactive.sql").read_text()
AT = f"--now={NOW.isoformat()}"


def test_every_matcher_renders_to_sql_that_runs_and_can_be_explained(platform):
    platform.studio("o'brien")
    platform.add("clients", "c1", studio_id="o'brien", last_seen_at=ago(9))
    platform.add("form_templates", "f1", studio_id="o'brien")
    platform.add("form_responses", "r1", studio_id="o'brien")
    library, found = Library.load(None), {}
    for type, trigger in library.catalogue.items():
        workbench = Workbench(Database(platform.conn, library), trigger)
        found[type] = [row["entity"] for row in platform.rows(workbench.render())]
        assert "Execution Time" in workbench.explain()["matching"]
    assert {type: rows for type, rows in found.items() if rows} == {
        "INACTIVE": ["c1"],
        "FORM_FILLED": ["r1"],
        "FORM_FEEDBACK_SENT": ["r1"],
    }
    assert platform.items() == []


def test_the_commands_print_json(platform, cli):
    platform.add("clients", "c1")
    assert cli.json("matchers", "list")[0]["file"] == "matchers/inactive.sql"
    assert "Shared Hit Blocks" in cli.json("matchers", "explain", "inactive")["matching"]["Plan"]
    text = cli.json("matchers", "render", "inactive", "--studio", "s1", "--client", "c1", AT)["sql"]
    assert platform.rows(text)[0]["failed_gate"].startswith("last seen")


def test_compare_exits_1_only_if_matches_differ(platform, cli, tmp_path):
    platform.add("clients", "edge", last_seen_at=ago(7))
    platform.add("clients", "far", last_seen_at=ago(9))
    platform.configure("INACTIVE", enabled=False)
    candidate = tmp_path / "candidate.sql"

    def compare(old, new, code):
        candidate.write_text(INACTIVE.replace(old, new))
        return cli("matchers", "compare", "INACTIVE", candidate, AT, code=code)

    assert (
        "0 of 2 matches differ" in compare("visit.at <= c.cutoff", "c.cutoff >= visit.at", 0).stdout
    )
    assert "edge" in compare("<= c.cutoff", "< c.cutoff", 1).stdout
    assert "candidate.sql, line 9: column c.cutof" in compare("c.cutoff", "c.cutof", 1).stderr


def test_a_running_statement_names_its_trigger(platform, dsn, cli, tmp_path):
    gated = """SELECT c.*, c.client_id AS entity, pg_advisory_xact_lock(1)::text AS failed_gate,
        c.created_at AS anchor, '{}'::jsonb AS evidence, '{}'::jsonb AS metadata
        FROM candidates AS c"""
    platform.override(tmp_path, matchers__no_workout=gated)
    platform.crowd(1)
    with psycopg.connect(dsn) as gate:
        gate.execute("SELECT pg_advisory_xact_lock(1)")
        cli.start("sweep", "--dry-run", "--type", "NO_WORKOUT")
        wait_for_blocked(platform.conn)
        (waiting,) = platform.rows(
            """SELECT query FROM pg_stat_activity
            WHERE wait_event_type = 'Lock' AND datname = current_database()"""
        )
    assert waiting["query"].startswith("/* spotter NO_WORKOUT ")
