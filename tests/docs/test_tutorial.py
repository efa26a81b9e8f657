from psycopg.conninfo import conninfo_to_dict

from spotter.db.connection import connect
from tests.support.docs import ROOT, blocks


def test_the_tutorial_leads_from_nothing_to_a_delivered_message(reader, server, conn):
    address = conninfo_to_dict(server.conninfo())
    reader.export(**{f"PG{name.upper()}": address[name] for name in ("host", "port", "user")})
    try:
        reader.follow("tutorial.md")
        with connect(server.conninfo("tutorial")) as made:
            items = made.execute(
                "SELECT auto_key, owner_ids, resolution FROM spotter.inbox ORDER BY id"
            )
            assert items.fetchall() == [
                ("INACTIVE:c1", ["k1"], "recovered"),
                ("WEIGH_IN_STOPPED:c1", ["k1"], None),
            ]
            assert made.execute("SELECT status FROM spotter.messages").fetchall() == [("sent",)]
    finally:
        conn.execute("DROP DATABASE IF EXISTS tutorial WITH (FORCE)")


def test_the_readmes_matcher_is_the_shipped_one():
    (shown,) = blocks("../README.md", "sql")
    assert (ROOT / "sql/matchers/training_plan_stale.sql").read_text().endswith(shown)
