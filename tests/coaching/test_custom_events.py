"""Types of one's own that `raise_event` raises."""

import json
from datetime import date
from decimal import Decimal
from uuid import UUID

import psycopg
import pytest

from spotter import InvalidInput, NotFound
from spotter.db.privileges import change_levels
from spotter.tuning.gates import filled_gate
from tests.support.platform import NOW, ahead

CATALOGUE = """
[RECORD]
swept = false
enabled = true
title.en = "Personal record"
detail.en = "Lifted {kg} kg in the {lift}."
"""
GATED = CATALOGUE + 'measure = "number"\nthreshold = 100\n'
GATE = """{{ uses('training_program') }}
SELECT c.*,
    CASE WHEN (c.event_evidence ->> 'kg')::numeric < c.threshold THEN 'light' END AS failed_gate,
    jsonb_build_object('weekly', c.workouts_per_week) AS evidence
FROM candidates AS c"""
TELL = {"notify": True, "notifyBody": "Well done, {first name}"}
LIFT = ({"kg": 102.5}, {"lift": "squat", "setId": 2**63 - 1})
IN_SQL = "SELECT spotter.raise_event(%s, %s, %s, %s, %s::jsonb, %s::jsonb)"


@pytest.fixture
def gym(platform, tmp_path):
    platform.add("clients", "c1")
    platform.override(tmp_path, catalogue=CATALOGUE)
    return platform


@pytest.fixture
def gated(platform, tmp_path):
    platform.add("clients", "c1")
    platform.add("programs", "p1", workouts_per_week=3)
    platform.override(tmp_path, catalogue=GATED, matchers__record=GATE)
    return platform


def in_python(platform, entity="set1", payload=LIFT, conn=None):
    conn = conn or platform.conn
    return platform.spotter.raise_event(conn, "s1", "record", "c1", entity, *payload)


def in_sql(platform, entity="set1", payload=LIFT, conn=None):
    arguments = ["s1", "record", "c1", entity, *map(json.dumps, payload)]
    (conn or platform.conn).execute(IN_SQL, arguments)


@pytest.mark.parametrize("call", [in_python, in_sql])
def test_an_event_with_no_matcher_gives_one_item_and_message_for_each_entity(gym, call):
    gym.configure("RECORD", **TELL)
    call(gym)
    call(gym)
    assert [message.body for message in gym.drain()] == ["Well done, Trainee"]
    (item,) = gym.items()
    assert (item["auto_key"], item["owner_ids"]) == ("RECORD:set1", ["coach"])
    assert (item["evidence"], item["metadata"]) == LIFT
    assert item["detail"] == "Lifted 102.5 kg in the squat."
    gym.act("close", "RECORD:set1")
    call(gym)
    call(gym, "set:2")
    gym.drain()
    gym.sweep(ahead(1))
    assert gym.statuses() == {"RECORD:set1": "DONE", "RECORD:set%3A2": "OPEN"}


def test_the_last_two_arguments_are_optional_and_any_live_trainee_counts(gym):
    gym.add("clients", "7", status="FROZEN")
    gym.add("clients", "gone", deleted_at=NOW)
    assert gym.spotter.raise_event(gym.conn, "s1", "RECORD", 7, UUID(int=1)).raised == 1
    assert gym.spotter.raise_event(gym.conn, "s1", "RECORD", "gone", "a").raised == 0
    gym.conn.execute("SELECT spotter.raise_event('s1', 'RECORD', 'c1', 'b')")
    gym.drain()
    assert [item["evidence"] for item in gym.items()] == [{}, {}]
    gym.configure("RECORD", enabled=False)
    assert in_python(gym).raised == 0


def test_a_matcher_turns_the_event_down_block_by_block_and_adds_evidence(gated):
    gated.configure("RECORD", tasks=[{}, {"thresholdValue": 150}])
    for entity, kg in (("light", 99), ("fair", 100), ("heavy", 150)):
        in_python(gated, entity, ({"kg": kg}, None))
    assert gated.open_keys() == ["RECORD:fair", "RECORD:heavy", "RECORD:heavy:t1"]
    assert gated.item("RECORD:fair")["evidence"] == {"kg": 100, "weekly": 3}


def test_a_flow_waits_and_then_branches_on_the_event_and_on_the_present(gated):
    condition = "current.kg > 100 && current.weekly == 5 && evidence.weekly == 3"
    nodes = [
        {"id": "rest", "type": "wait", "value": 1},
        {"id": "ask", "type": "branch", "condition": condition},
        {"id": "call", "type": "task"},
    ]
    gated.configure("RECORD", flow={"nodes": nodes})
    assert in_python(gated).runs == 1
    gated.change("programs", "p1", workouts_per_week=5)
    gated.drain(ahead(1))
    assert gated.open_keys() == ["RECORD:set1:fx:call"]


def test_a_delay_counts_from_the_call(gym, tmp_path):
    gym.override(tmp_path, catalogue=CATALOGUE + 'measure = "delay"\nthreshold = 2\n')
    in_sql(gym)
    gym.drain(ahead(1.9))
    assert gym.items() == []
    gym.drain(ahead(2))
    assert gym.item("RECORD:set1:fx:t0")["evidence"] == LIFT[0]


@pytest.mark.parametrize("call", [in_python, in_sql])
def test_a_rollback_leaves_nothing(gym, dsn, call):
    gym.configure("RECORD", **TELL)
    with psycopg.connect(dsn) as host:
        call(gym, conn=host)
        host.rollback()
    assert gym.drain() == gym.items() == []


def test_what_cannot_be_done_at_once_is_queued_whole(gym, dsn):
    with psycopg.connect(dsn) as migration:
        migration.execute("LOCK spotter_source.clients")
        outcome = in_python(gym)
    assert (outcome.raised, outcome.queued) == (0, True)
    gym.drain()
    assert gym.item("RECORD:set1")["metadata"] == LIFT[1]


@pytest.mark.parametrize("level", ["READ COMMITTED", "SERIALIZABLE"])
def test_a_wrong_call_names_its_argument_and_leaves_the_transaction_usable(gym, dsn, level):
    right = {"studio_id": "s1", "type": "RECORD", "client_id": "c1", "entity": "e"}
    with psycopg.connect(dsn) as host:
        host.execute(f"SET TRANSACTION ISOLATION LEVEL {level}")
        for name, value, cause in [
            ("type", "RECROD", "unknown type 'RECROD'; the custom events are RECORD.*catalogue"),
            ("type", "inactive", "INACTIVE is swept"),
            ("type", "FORM_RATING_BELOW", "is raised by calling form_filled"),
            ("type", "MANUAL", "is raised by calling add_item"),
            ("entity", None, "is required"),
            ("entity", "x" * 799, "is too long"),
            ("client_id", "", "is required"),
            ("evidence", [1], "must be a JSON object, not a JSON array"),
            ("metadata", '{"a": 1}', "must be a JSON object, not a JSON string"),
        ]:
            with pytest.raises(InvalidInput, match=cause) as refusal:
                gym.spotter.raise_event(host, **right | {name: value})
            assert [problem.path for problem in refusal.value.problems] == [(name,)]
        for wrong in (
            {"evidence": {"at": {1}}},
            {"entity": "\0"},
            {"metadata": {"a": "x" * 2**20}},
        ):
            with pytest.raises(InvalidInput, match=next(iter(wrong))):
                gym.spotter.raise_event(host, **right | wrong)
        gym.spotter.raise_event(host, **right)
    gym.drain()
    assert gym.open_keys() == ["RECORD:e"]
    assert "failed" not in gym.task_statuses("raise_event")


def test_sql_refuses_a_wrong_call_at_once_and_a_worker_an_unknown_trainee_or_type(gym, tmp_path):
    with pytest.raises(psycopg.DataError, match="evidence: must be a JSON object"):
        in_sql(gym, payload=(3, None))
    with pytest.raises(NotFound, match="studio 's1' has no trainee 'c9'"):
        gym.spotter.raise_event(gym.conn, "s1", "RECORD", "c9", "e")
    gym.conn.execute("SELECT spotter.raise_event('s1', 'RECORD', 'c9', 'e')")
    gym.drain()
    gym.drain(ahead(2.1))
    in_sql(gym)
    gym.override(tmp_path, catalogue="")
    gym.drain(ahead(2.1))
    assert gym.task_statuses("raise_event") == ["failed", "failed"]


def test_a_worker_waits_for_the_trainee_to_reach_the_source(gym):
    gym.conn.execute("SELECT spotter.raise_event('s1', 'RECORD', 'late', 'e')")
    gym.drain()
    gym.add("clients", "late")
    gym.drain(ahead(1))
    assert gym.open_keys() == ["RECORD:e"]


def test_numbers_keep_their_digits(gym):
    evidence = '{"kg": 19.90, "lift": 0.12345678901234567890}'
    gym.conn.execute(IN_SQL, ["s1", "RECORD", "c1", "e", evidence, None])
    gym.drain()
    assert gym.item("RECORD:e")["detail"] == "Lifted 19.90 kg in the 0.12345678901234567890."


def test_the_inbox_level_may_raise_in_sql_and_the_python_level_at_once(gym, new_role):
    addresses = {level: new_role(f"raises_{level}") for level in ("read", "inbox", "python")}
    for level in addresses:
        change_levels(gym.conn, f"raises_{level}", add=[level])
    gym.conn.execute("GRANT USAGE ON SCHEMA spotter_source TO raises_python")
    gym.conn.execute("GRANT SELECT ON ALL TABLES IN SCHEMA spotter_source TO raises_python")
    with psycopg.connect(addresses["read"]) as conn:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            in_sql(gym, conn=conn)
        conn.rollback()
    with psycopg.connect(addresses["inbox"]) as conn:
        in_sql(gym, "a", conn=conn)
    with psycopg.connect(addresses["python"]) as conn:
        assert in_python(gym, "b", conn=conn).raised == 1
    gym.drain()
    assert gym.open_keys() == ["RECORD:a", "RECORD:b"]


def test_erasure_takes_handled_and_waiting_events_too(gym):
    in_sql(gym)
    gym.drain()
    in_sql(gym, "waiting")
    gym.change("clients", "c1", deleted_at=NOW)
    gym.spotter.forget_client(gym.conn, "s1", "c1")
    assert gym.items() == gym.events() == gym.task_statuses("raise_event") == []


def test_the_command_says_what_was_raised(gym, cli):
    arguments = ("events", "raise", "s1", "RECORD", "c1", "set1", "--evidence", '{"kg": 80}')
    assert "Raised RECORD:set1." in cli(*arguments).stdout
    assert gym.item("RECORD:set1")["evidence"] == {"kg": 80}
    assert cli.json("matchers", "list")[-1]["file"] is None
    assert "set1 has had its item" in cli(*arguments).stdout
    gym.configure("RECORD", enabled=False)
    assert "RECORD is off in studio s1" in cli(*arguments).stdout


def test_a_message_with_a_name_that_its_event_lacks_is_not_sent(gym, tmp_path):
    gym.override(tmp_path, catalogue=CATALOGUE + 'usually_empty = ["cheer"]')
    gym.configure("RECORD", notify=True, notifyBody="{KG} kg{cheer}, {first name} {{x}}")
    assert "lacks a name" in str(in_python(gym, "mistyped", ({"kgs": 80},)).fates)
    in_python(gym, "right", ({"kg": 90},))
    assert [message.body for message in gym.drain()] == ["90 kg, Trainee {x}"]


def test_migrate_says_what_a_new_type_seems_to_have_forgotten(gym, cli, tmp_path):
    entry = CATALOGUE.replace("enabled = true", 'evidence = ["kg"]')
    (tmp_path / "catalogue.toml").write_text(entry)
    said = cli("migrate", "--sql-dir", tmp_path).stderr
    assert "RECORD is off" in said and "RECORD.detail has {lift}" in said


def test_a_gate_leaves_out_a_unit_that_its_type_lacks():
    assert filled_gate("under {threshold} {unit}", 6, None, {}) == "under 6"


def test_evidence_may_hold_what_an_orm_gives(gym):
    evidence = {"kg": Decimal("102.50"), "id": Decimal(2**63 - 1), "on": date(2026, 6, 1)}
    in_python(gym, payload=(evidence, {"lift": "squat", "set": UUID(int=0)}))
    (item,) = gym.items()
    assert item["detail"] == "Lifted 102.5 kg in the squat."
    assert item["evidence"] == {"kg": 102.5, "id": 2**63 - 1, "on": "2026-06-01"}
    assert item["metadata"]["set"] == str(UUID(int=0))


@pytest.mark.parametrize("value", [{1}, Decimal("NaN"), Decimal("1e999999")])
def test_a_value_that_json_cannot_hold_is_named_by_its_key(gym, value):
    with pytest.raises(InvalidInput) as refusal:
        in_python(gym, payload=({"sets": [{"kg": value}]}, {}))
    assert [problem.path for problem in refusal.value.problems] == [("sets", 0, "kg")]
