"""`spotter matchers test`, and `spotter init --matcher`."""

import pytest
from psycopg.conninfo import make_conninfo

from spotter import InvalidInput, NotFound, Spotter
from spotter.coaching.library import Library
from spotter.coaching.transaction import Database
from spotter.db import schema
from spotter.db.connection import connect
from spotter.db.templates import SQL_ROOT
from spotter.tuning.rule_tests.running import Suite
from testbed.hosts import EXAMPLES
from tests.support import mutants
from tests.support.docs import blocks
from tests.support.platform import write_overrides

AT = "now = 2026-06-10T09:00:00Z\n"
AWAY = 'rows.clients = [{ last_seen_at = "now - 9 days" }]\n'


def write_test(folder, name, text):
    (folder / "tests").mkdir(exist_ok=True)
    (folder / "tests" / f"{name}.toml").write_text(text)


@pytest.fixture(scope="module")
def read_only(new_database):
    with new_database() as dsn:
        options = "-c default_transaction_read_only=on"
        with connect(make_conninfo(dsn, options=options)) as conn:
            yield conn


@pytest.fixture
def run(read_only, tmp_path):
    """Runs one file, and gives all that is wrong in its cases."""

    def differences(text, name="inactive", conn=read_only):
        write_test(tmp_path, name, text)
        db = Database(conn, Library.load(tmp_path))
        results = list(Suite.load(db, tmp_path, [name]).run(db))
        assert results
        return [line for r in results for line in ([r.error] if r.error else r.differences)]

    return differences


def test_a_copied_matcher_passes_until_a_gate_is_broken(cli, tmp_path):
    cli("init", tmp_path, "--matcher", "no_workout")
    assert "no_workout.sql" in cli("init", tmp_path, "--matcher", "NO_WORKOUT", code=1).stderr
    matcher, test = tmp_path / "matchers/no_workout.sql", tmp_path / "tests/no_workout.toml"
    assert sorted(tmp_path.rglob("*.*")) == [matcher, test]
    report = cli.json("matchers", "test", "--sql-dir", tmp_path)
    assert report["passed"] > 150 and report["failed"] == []

    matcher.write_text(matcher.read_text().replace("completed_at > all", "completed_at >= all"))
    test.write_text(*blocks("reference/rule-tests.md", "toml"))
    failed = cli("matchers", "test", test, "--sql-dir", tmp_path, code=1)
    assert failed.stdout == blocks("reference/rule-tests.md", "text")[0]


def test_the_shipped_tests_judge_an_edited_matcher_but_not_a_new_default(read_only, tmp_path):
    edited = (SQL_ROOT / "matchers/inactive.sql").read_text().replace("<= c.cutoff", "< c.cutoff")
    write_overrides(tmp_path, matchers__inactive=edited, catalogue="[PLAN_EXPIRING]\nthreshold = 3")
    db = Database(read_only, Library.load(tmp_path))
    results = Suite.load(db, tmp_path, ["INACTIVE", "plan_expiring"]).run(db)
    assert {each.file for each in results if not each.passed} == {"tests/inactive.toml (shipped)"}
    with pytest.raises(NotFound, match=r"write tests/nope\.toml"):
        Suite.load(db, tmp_path, ["nope"])


def test_the_mutation_check_reports_what_the_tests_miss(read_only):
    db = Database(read_only)
    suite = Suite.load(db, None, ["PLAN_EXPIRING"])
    every = mutants.mutants_of("matchers/plan_expiring.sql")
    (moved,) = [each for each in every if each.new == "c.plan_ends_at >= c.now + c.span"]
    assert mutants.is_caught(db, suite, moved, ["PLAN_EXPIRING"])
    suite.cases[:] = [case for case in suite.cases if case.name != "ends at the horizon"]
    assert not mutants.is_caught(db, suite, moved, ["PLAN_EXPIRING"])


def test_the_examples_test_passes(read_only):
    folder = EXAMPLES / "custom-trigger"
    db = Database(read_only, Library.load(folder))
    suite = Suite.load(db, folder, ["MEAL_LOG_STOPPED"])
    assert [result.passed for result in suite.run(db)] == [True] * 4
    assert [each.type for each in Suite.load(db, None, ["INACTIVE"]).untested] == [
        "MEAL_LOG_STOPPED"
    ]


@pytest.mark.parametrize(
    ("expect", "said"),
    [
        ('{ anchor = 2026-06-01T12:00:00+03:00, evidence.since = "now - 9 days" }', []),
        ("{ matches = false }", ["expect: expected no match, but got a match"]),
        ('{ raise_gate = "new" }', ['expect: expected raise_gate "new", but got a match']),
        ("{ evidence.days = 8 }", ["expect.evidence.days: expected 8, but got 9"]),
        ("{ evidence.weeks = 1 }", ["expect.evidence.weeks: expected 1, but got null"]),
        ("{ active = 1 }", ["expect.active: expected 1, but got true"]),
        ("[{}, {}]", ["expect[1]: no row is left for it"]),
        (
            '{ anchor = "now" }',
            ['expect.anchor: expected "now", but got "2026-06-01T09:00:00+00:00"'],
        ),
    ],
)
def test_a_difference_names_its_place(run, expect, said):
    assert run(f"{AT}{AWAY}expect = {expect}") == said


def test_rows_come_in_any_order_and_each_must_be_expected(run):
    rows = f'{AT}rows.clients = [{{ id = 7 }}, {{ id = 8, status = "FROZEN" }}]\n'
    assert run(rows + 'expect = [{ ineligible = "frozen" }, { entity = 7 }]') == []
    assert run(rows + "expect = {}") == ['a row that is not expected: ineligible "frozen" for "8"']


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("rows.client = [{}]", "rows.client: no such source; is it clients?"),
        ("rows.clients = [{}, { zzz = 1 }]", "rows.clients[1].zzz: no such column; the columns"),
        ('rows.clients.created_at = "last week"', 'created_at: "last week" is not a time: write'),
        ('rows.clients.created_at = "now - 9999999999 days"', "is not a time"),
        ("rows.clients.status = true", "status: true does not fit a column of type text"),
        ('rows.clients.studio_id = "x"', "rows.clients: none of them is in the first studio"),
        ('rows.meal_logs.calories = "lots"', 'calories: invalid input syntax for type numeric: "l'),
        ("rows.meal_logs.calories = nan", "calories: nan is not a JSON number"),
        ("rows.programs.workouts_per_week = 2.5", "workouts_per_week: invalid input syntax"),
        ("rows.programs.daily_kcal = 2000", "daily_kcal: must be a list"),
        ("rows.programs.copies = 1000000", "copies: must be from 1 to 10000"),
        ("rows.programs = 3", "rows.programs: must be a list"),
        ("settings.thresholdValue = 0", "settings.thresholdValue: must be above 0"),
        ("settings.threshold = 1", "settings.threshold: unknown field"),
        ('event.entity = "e"', "event: is only for a custom event"),
        ("expected = {}", "expected: unknown field"),
        ("expect = []", "expect: is empty"),
        ('expect.matches = "no"', "expect.matches: must be true or false"),
        ("expect.ancor = 1", "expect.ancor: no such column; is it anchor?"),
        ('rows.clients.status = "FROZEN"\nexpect.gate = "x"', "expect.gate: no such column"),
        ('now = "soon"', 'now: "soon" is not a time'),
    ],
)
def test_a_mistake_is_named_with_its_file_place_and_cause(run, text, said):
    with pytest.raises(InvalidInput) as refusal:
        run(f'{AT}expect = {{}}\n[case.right]\n[case."a slip"]\n{text}')
    (problem,) = refusal.value.problems
    assert problem.startswith('tests/inactive.toml: case."a slip".') and said in problem


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("inactive", "now = \n", "is not valid TOML: Invalid value (at line 1"),
        ("inactive", "expect = {}", "now: is required"),
        ("inactive", AT + "[case.a]", "case.a.expect: is required"),
        ("mine", AT, "type: unknown type 'MINE'. Name the file after its type"),
    ],
)
def test_a_file_that_is_wrong_as_a_whole_is_named(run, name, text, said):
    with pytest.raises(InvalidInput) as refusal:
        run(text, name)
    assert refusal.value.problems[0].startswith(f"tests/{name}.toml: {said}")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("AS anchor", "AS since", "matchers/inactive.sql: it returns no column `anchor`"),
        ("c.resumed_at) AS", "c.resumd) AS", "matchers/inactive.sql, line 14: column c.resumd "),
    ],
)
def test_a_matcher_that_cannot_run_is_named_with_the_place(run, tmp_path, dsn, old, new, said):
    shipped = (SQL_ROOT / "matchers/inactive.sql").read_text()
    write_overrides(tmp_path, matchers__inactive=shipped.replace(old, new))
    assert run(AT + "expect.threshold = 7")[0].startswith(said)
    with pytest.raises(InvalidInput) as refusal:
        Spotter(tmp_path).migrate(dsn)
    assert refusal.value.problems[0].startswith(said)


def test_a_column_of_the_matchers_own_can_be_expected(run, tmp_path):
    shipped = (SQL_ROOT / "matchers/inactive.sql").read_text()
    write_overrides(tmp_path, matchers__inactive=shipped.replace("c.*,", "c.*, 3 AS mine,"))
    assert run(f"{AT}{AWAY}expect.mine = 4") == ["expect.mine: expected 4, but got 3"]


def test_with_no_folder_it_says_that_tests_are_not_stored(dsn, cli):
    Spotter(EXAMPLES / "custom-trigger").migrate(dsn)
    assert "--sql-dir" in cli("matchers", "test", "MEAL_LOG_STOPPED", code=1).stderr


def test_it_writes_nothing_and_sees_no_real_row(run, platform):
    platform.add("clients", "c1")
    platform.configure("INACTIVE", thresholdValue=99)
    platform.spotter.mute_client(platform.conn, "s1", "c1")
    same_ids = 'rows.studios.id = "s1"\nrows.clients.id = "c1"\n'
    with platform.conn.transaction():
        assert run(f"{AT}{same_ids}expect.threshold = 7", conn=platform.conn) == []
        assert platform.rows("SELECT pg_current_xact_id_if_assigned() AS id") == [{"id": None}]


def test_a_further_source_has_the_types_of_its_table(run, conn, tmp_path):
    write_overrides(
        tmp_path,
        catalogue='[LIFT]\nswept = false\ntitle.en = "Lift"\ndetail.en = "{kg} kg"',
        sources__lifts="SELECT * FROM lift",
        matchers__lift="""SELECT c.*, CASE WHEN l."Kind" < 'heavy' THEN 'light' END AS failed_gate
            FROM candidates AS c, {{ source('lifts') }} AS l WHERE l.id::text = c.subject_id""",
    )
    case = (
        AT + 'event = { entity = 1, evidence.kg = 5 }\nexpect.detail = "5 kg"\nrows.lifts.Kind = '
    )
    with pytest.raises(InvalidInput, match=r'sources/lifts\.sql: relation "lift" does not exist'):
        run(case + '"heavy"', "lift", conn)
    conn.execute("CREATE TYPE kind AS ENUM ('light', 'heavy')")
    conn.execute('CREATE TABLE lift (id int, "Kind" kind)')
    assert run(case + '"heavy"', "lift", conn) == []
    assert 'got failed_gate "light"' in run(case + '"light"', "lift", conn)[0]
    with pytest.raises(InvalidInput, match=r"lifts\[0\]\.Kind: invalid input value for enum kind"):
        run(case + '"hefty"', "lift", conn)


def test_a_test_file_is_no_part_of_the_sql_in_force(platform, tmp_path):
    write_test(tmp_path, "inactive", AT)
    platform.override(tmp_path, catalogue="[INACTIVE]\nthreshold = 3")
    write_test(tmp_path, "inactive", "not even TOML")
    assert Spotter(tmp_path).folder.hash == schema.installed(platform.conn).override_hash
    assert platform.rows("SELECT path FROM spotter_private.overrides") == [
        {"path": "catalogue.toml"}
    ]
