from spotter.db.connection import connect
from testbed.processes import Cli


def test_the_demo_tells_its_story_and_can_run_again(empty_dsn):
    cli = Cli(empty_dsn)
    cli("demo", "--studios", 1, "--trainees", 1)
    output = cli("demo", "--studios", 3, "--trainees", 300).stdout
    for shown in (
        "Inactive trainee",
        "closed",
        " -> ",
        "Low rating",
        "pause",
        "Thanks, Trainee",
        "fx:follow-up",
    ):
        assert shown in output
    assert {item["studio_id"] for item in cli.json("inbox")} == {"demo1", "demo2", "demo3"}


def test_the_demo_never_writes_beside_real_data(platform, cli, empty_dsn):
    assert "real data (the studio 's1')" in cli("demo", code=1).stderr
    with connect(empty_dsn) as conn:
        conn.execute("CREATE TABLE customers ()")
        assert "real data (the table customers)" in cli("demo", "--dsn", empty_dsn, code=1).stderr
        assert conn.execute("SELECT to_regnamespace('spotter')").fetchone() == (None,)
