"""Who did what to an item."""

import psycopg
import pytest

from spotter import InvalidInput, NotFound
from testbed.processes import wait_for_blocked
from tests.support.platform import NOW, ago, ahead

KEY = "INACTIVE:c1"


@pytest.fixture
def three(platform):
    platform.crowd(3)
    platform.add("technique_videos", "v1")
    platform.sweep()
    return platform


def history(platform, key=KEY):
    rows = platform.spotter.item_history(platform.conn, "s1", platform.item(key)["id"])
    return [(row["change"], row["actor"], row["note"]) for row in rows]


def test_each_change_is_recorded_with_its_actor(three):
    assert three.rows("SELECT * FROM spotter.item_history") == []
    with three.conn.transaction():
        three.act("snooze", KEY, ahead(1), actor="coach", note="On holiday")
        three.act("reopen", KEY, actor="owner")
        three.act("reassign", KEY, ["other"], actor="owner")
        three.change("clients", "c1", last_seen_at=NOW)
        three.spotter.client_changed(three.conn, "s1", "c1")
        three.act("reopen", KEY, actor="other")
        three.act("close", KEY, actor="other", note="Called")
        three.act("close", KEY, actor="coach")
        for _ in ("too late to change anything", "repeated"):
            three.act("close", KEY, actor="owner", note="Wrote too")
    assert history(three) == [
        ("snoozed", "coach", "On holiday"),
        ("woken", "owner", None),
        ("reassigned", "owner", None),
        ("closed", None, None),
        ("reopened", "other", None),
        ("closed", "other", "Called"),
        ("closed", "owner", "Wrote too"),
    ]
    with pytest.raises(NotFound):
        three.spotter.item_history(three.conn, "s2", three.item(KEY)["id"])


def test_the_items_of_a_coach_who_leaves_are_announced_as_reassigned(three, tmp_path):
    three.listen(tmp_path, "inbox_item_reassigned")
    three.change("coaches", "coach", active=False)
    three.sweep()
    assert [(name, data["ownerIds"]) for name, data in three.events()] == [
        ("inbox_item_reassigned", ["owner"])
    ] * 4
    assert history(three) == [("reassigned", None, None)]


def test_close_items_closes_those_that_fit_in_one_studio(three):
    three.studio("s2")
    three.add("clients", "c1", studio_id="s2", last_seen_at=ago(10))
    three.sweep()

    def close(**filters):
        closed = three.spotter.close_items(three.conn, "s1", **filters, actor="owner")
        return sorted(item["auto_key"] for item in closed)

    assert close(type="inactive", client_id="c2") == ["INACTIVE:c2"]
    assert close(client_id="c1") == [KEY, "TECHNIQUE_VIDEO:v1"]
    assert close(type="INACTIVE") == ["INACTIVE:c3"]
    assert history(three, "INACTIVE:c3") == [("closed", "owner", None)]
    assert three.spotter.count_items(three.conn, "s2") == 1
    for wrong, message in (({}, "a type, a trainee or both"), ({"type": "X"}, "unknown type")):
        with pytest.raises(InvalidInput, match=message):
            close(**wrong)


def test_the_commands_take_an_actor_and_a_note(three, cli):
    id = str(three.item(KEY)["id"])
    cli("inbox", "close", "s1", id, "--actor", "coach", "--note", "Called")
    cli("inbox", "close-many", "s1", "--type", "INACTIVE", "--actor", "owner")
    assert [(row["actor"], row["note"]) for row in cli.json("inbox", "history", "s1", id)] == [
        ("coach", "Called")
    ]
    assert three.open_keys() == ["TECHNIQUE_VIDEO:v1"]


def test_why_shows_an_events_item(three):
    three.add("form_templates", "f1")
    three.add("form_responses", "r1")
    three.spotter.form_filled(three.conn, "s1", "r1")
    assert three.reason("FORM_FILLED") == "raised by its event; its item is open"


@pytest.mark.parametrize("tables", [("clients", "coaches"), ("coaches", "clients")])
def test_adding_an_item_is_in_no_deadlock_with_the_hosts_migration(three, dsn, cli, tables):
    with psycopg.connect(dsn) as host:
        host.execute(f"LOCK spotter_source.{tables[0]}")
        adding = cli.start("inbox", "add", "s1", "c1", "Call")
        wait_for_blocked(three.conn)
        host.execute(f"LOCK spotter_source.{tables[1]}")
    assert adding.wait() == 0


def test_one_coachs_id_is_not_read_letter_by_letter(three):
    assert three.act("reassign", KEY, "other")["owner_ids"] == ["other"]
    item = three.spotter.add_item(three.conn, "s1", "c1", "Call", metadata={"at": NOW})
    assert item["metadata"] == {"at": NOW.isoformat()}
    with pytest.raises(InvalidInput, match="metadata: a value of type set"):
        three.spotter.add_item(three.conn, "s1", "c1", "Call", metadata={"at": {1}})


def test_a_manual_item_is_small_and_its_metadata_is_an_object(three):
    add = "SELECT (spotter.add_item('s1', 'c1', %s, %s, metadata => %s::jsonb)).metadata"
    assert three.conn.execute(add, ["Call", None, "null"]).fetchone() == ({},)
    for wrong, cause in [
        (["Call", None, '"{}"'], "metadata: must be a JSON object, not a JSON string"),
        (["Call", None, '{"a": 1e70000}'], "metadata: is larger than 64 kB"),
        (["Call", None, '{"a":' * 300 + "1" + "}" * 300], "nested more than 64 deep"),
        (["x" * 201, None, None], "title: is longer than 200"),
        (["Call", "x" * 4001, None], "detail: is longer than 4000"),
    ]:
        with pytest.raises(psycopg.DataError, match=cause):
            three.conn.execute(add, wrong)
