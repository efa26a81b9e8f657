import re
from base64 import urlsafe_b64encode

import httpx

from spotter.app.demo.names import FIRST_NAMES
from spotter.app.demo.platform import make_platform
from spotter.db.connection import connect
from testbed.processes import Cli, eventually
from tests.support.platform import NOW

_NAMES = """SELECT locale, first_name FROM spotter_source.clients
    JOIN spotter_source.studios ON studios.id = studio_id"""
_CLOSED_LAST_WEEK = """SELECT DISTINCT studio_id, resolved_by FROM spotter.inbox
    WHERE resolved_at < now() - interval '7 days' ORDER BY 1, 2"""
_STUDIO_TABLES = """SELECT table_name FROM information_schema.columns
    WHERE table_schema = 'spotter_private' AND column_name = 'studio_id'"""


def test_the_demo_tells_its_story_and_can_run_again(empty_dsn):
    cli = Cli(empty_dsn)
    cli("demo", "--studios", 1, "--trainees", 1, "--days", 1)
    output = cli("demo", "--studios", 3, "--trainees", 300).stdout
    for shown in (
        "Inactive trainee",
        "closed",
        " -> ",
        "Low rating",
        "pause",
        "Your coach will be in touch",
        "fx:follow-up",
    ):
        assert shown in output
    assert {item["studio_id"] for item in cli.json("inbox")} == {"demo1", "demo2", "demo3"}
    with connect(empty_dsn) as conn:
        trainees = conn.execute(_NAMES).fetchall()
        assert {locale for locale, _ in trainees} == {"en", "he"}
        assert all(name in FIRST_NAMES[locale] for locale, name in trainees)
        assert conn.execute(_CLOSED_LAST_WEEK).fetchall() == [("demo1", "auto"), ("demo1", "coach")]

        make_platform(conn, studios=1, trainees=1, seed=1, now=NOW)
        tables = [table for (table,) in conn.execute(_STUDIO_TABLES)]
        assert "items" in tables
        left = [t for t in tables if conn.execute(f"SELECT FROM spotter_private.{t}").rowcount]
        assert left == ["demo_studios"]


def test_the_demo_never_writes_beside_real_data(platform, cli, empty_dsn):
    assert "real data (the studio 's1')" in cli("demo", code=1).stderr
    with connect(empty_dsn) as conn:
        conn.execute("CREATE TABLE customers ()")
        assert "real data (the table customers)" in cli("demo", "--dsn", empty_dsn, code=1).stderr
        assert conn.execute("SELECT to_regnamespace('spotter')").fetchone() == (None,)


def test_the_demo_serves_a_console_with_something_on_every_page(empty_dsn):
    cli = Cli(empty_dsn)
    child = cli.start("demo", "--serve", "--port=0", "--studios=2", "--trainees=200", "--days=2")
    try:
        assert "day 2 of 2" in next(line for line in child.stdout if re.search("2 of|#token", line))
        link = next(line for line in child.stdout if "#token=" in line).strip()
        home, _, token = link.partition("/inbox#token=")
        operations = home.replace("studios/demo1", "operations")
        with httpx.Client(cookies={"spotter_console": token}, trust_env=False) as browser:
            for address, shown in {
                f"{home}/inbox": "Demo",
                f"{home}/trainees/c1": "Recovering from an injury",
                f"{home}/automations": "to a coach",
                f"{home.replace('demo1', 'demo2')}/inbox": 'dir="rtl"',
                f"{operations}/sweeps": "<polyline",
                f"{operations}/tasks?status=failed": "no-such-response",
            }.items():
                eventually(lambda: shown in browser.get(address).text)  # noqa: B023
            too_urgent = urlsafe_b64encode(b'[1099511627776, "2026-01-01T00:00Z", "c1"]').decode()
            assert "log says" in browser.get(f"{home}/inbox", params={"cursor": too_urgent}).text
        child.terminate()
        [logged] = child.communicate(timeout=30)[1].splitlines()
        assert "out of range" in logged and child.returncode == 0
    finally:
        cli.kill_children()
    with connect(empty_dsn) as conn:
        assert conn.execute("SELECT FROM spotter.messages WHERE status = 'sent'").rowcount
