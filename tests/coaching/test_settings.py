import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spotter import InvalidInput
from spotter.coaching.library import Library
from spotter.coaching.settings.parsing import parse_settings
from spotter.coaching.settings.rows import SettingsRows
from spotter.db.connection import connect
from testbed.processes import eventually
from tests.support.platform import NOW, ago

FULL = {
    "studioId": "s1",
    "type": "INACTIVE",
    "enabled": True,
    "thresholdValue": 7,
    "thresholdUnit": "days",
    "planIds": [],
    "repeat": "episode",
    "assigneeMode": "RESPONSIBLE",
    "assigneeCoachIds": [],
    "tasks": [
        {"ordinal": 0, "thresholdValue": 2.5, "notify": True, "notifyBody": "שלום {שם פרטי}"},
        {"ordinal": 3, "name": "Phone", "thresholdValue": 20, "assigneeMode": "OWNER"},
    ],
    "flow": None,
}
TASK = {"id": "a", "type": "task"}


def flow(*nodes):
    return {"flow": {"nodes": list(nodes)}}


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"type": "SLEEPY"}, "type: unknown type 'SLEEPY'"),
        ({"type": "FORM_FILLED_OVERDUE"}, "type: unknown type"),
        ({"threshold": 3}, "threshold: unknown field"),
        ({"enabled": "maybe"}, "enabled: must be true or false"),
        ({"thresholdValue": -1}, "thresholdValue: must be"),
        ({"thresholdValue": 0}, "thresholdValue: must be above 0"),
        ({"type": "TRAINING_PLAN_STALE", "tasks": [{"thresholdValue": 0}]}, "tasks[0].thresholdV"),
        (
            {"type": "NO_WORKOUT", "thresholdByFrequency": {"low": 3, "high": 0}},
            "thresholdByFrequency.high: must be above 0",
        ),
        ({"thresholdValue": 1e6}, "thresholdValue: must be at most 100 years"),
        ({"thresholdValue": float("nan")}, "thresholdValue: nan is not a JSON number"),
        ({"thresholdUnit": "weeks"}, "thresholdUnit: must be minutes, hours or days"),
        (
            {"type": "PLAN_EXPIRING", "tasks": [{"thresholdUnit": "hours"}]},
            "tasks[0].thresholdUnit: PLAN_EXPIRING counts only in days",
        ),
        ({"type": "CALORIE_OVER", "thresholdValue": 0}, "a percentage must be above 0"),
        ({"type": "FORM_RATING_BELOW", "thresholdValue": 11}, "from 2 to 10"),
        ({"tasks": [{}] * 6}, "tasks: must have at most 5"),
        ({"tasks": [{"ordinal": 1}, {}]}, "two blocks have the same ordinal"),
        ({"name": "a\0b"}, "name: text holds a NUL"),
        (flow(TASK | {"next": "b"}), "flow.nodes[0].next: no node has the id 'b'"),
        (flow(TASK, TASK), "flow.nodes[1].id: 'a' is used twice"),
        (flow(TASK, {"id": "b", "type": "task", "next": "a"}), "a cycle: "),
        (
            flow(*({"id": str(n), "type": "task"} for n in range(51))),
            "flow.nodes: must have at most 50",
        ),
        (flow({"id": "a", "type": "branch", "condition": "a and b"}), "flow.nodes[0].condition: "),
        (flow({"id": "a", "type": "wait"}), "flow.nodes[0].value: is required"),
        (flow({"id": "a", "type": "email"}), "flow.nodes[0]: "),
        (flow(TASK | {"assign": "boss"}), "flow.nodes[0].assign: must be"),
    ],
)
def test_a_mistake_is_named_with_its_path(change, problem):
    with pytest.raises(InvalidInput) as refusal:
        parse_settings({"studioId": "s1", "type": "INACTIVE"} | change, Library.load(None))
    assert problem in str(refusal.value)


WORDS = st.sampled_from(
    [
        "INACTIVE",
        "SUBSCRIPTION_ASSIGNED",
        "FORM_RATING_BELOW",
        "task",
        "wait",
        "branch",
        "message",
        "a",
        "b",
        "days",
        "coach",
    ]
)
FIELDS = st.sampled_from(
    [
        *FULL,
        *[
            "nodes",
            "id",
            "next",
            "then",
            "else",
            "value",
            "unit",
            "body",
            "assign",
            "condition",
            "ordinal",
            "trigger",
        ],
    ]
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(FIELDS, inner, max_size=4),
    max_leaves=8,
)
TARGET = st.sampled_from(["a", "b", "c", None])
NODE = st.one_of(
    st.fixed_dictionaries(
        {"id": st.sampled_from("abc"), "type": st.just(kind), **required}, optional=optional
    )
    for kind, required, optional in [
        ("task", {}, {"next": TARGET, "assign": JUNK}),
        ("wait", {"value": st.floats() | st.integers(0, 9)}, {"next": TARGET}),
        ("branch", {"condition": WORDS | st.text(max_size=5)}, {"then": TARGET, "else": TARGET}),
    ]
)


@settings(max_examples=400)
@given(
    st.sampled_from(list(Library.load(None).catalogue)),
    st.dictionaries(FIELDS, JUNK, max_size=2)
    | st.lists(NODE, max_size=3).map(lambda nodes: flow(*nodes)),
)
def test_any_document_is_either_storable_or_refused_clearly(type, change):
    try:
        automations = parse_settings(FULL | {"type": type} | change, Library.load(None))
    except InvalidInput as refusal:
        assert refusal.problems
    else:
        (row,) = json.loads(
            SettingsRows.of(automations.values(), {}, Library.load(None)).binds["automations"]
        )
        assert parse_settings(row["document"], Library.load(None)) == automations


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_export_gives_back_what_was_imported(platform, cli, tmp_path, encoding):
    file = tmp_path / "settings.json"
    file.write_text(json.dumps(FULL, indent=1, ensure_ascii=False), encoding, newline="\r\n")
    cli("automations", "import", file)
    assert cli.json("automations", "export") == [FULL]


def test_list_shows_blocks_and_defaults(platform, cli):
    platform.configure(**FULL)
    platform.configure("form_response", enabled=False)
    rules = {(rule["type"], rule["block"]): rule for rule in cli.json("automations", "list")}
    assert (rules["INACTIVE", 3]["title"], rules["INACTIVE", 3]["unit"]) == ("Phone", "days")
    assert (rules["NO_WORKOUT", 0]["enabled"], rules["NO_WORKOUT", 0]["threshold"]) == (True, 7)
    assert not rules["FORM_FILLED", 0]["enabled"]


def test_one_wrong_entry_saves_nothing(platform, cli):
    document = json.dumps([FULL, {"studioId": "s9", "type": "MILESTONE"}])
    assert (
        "[1].studioId: there is no studio 's9'"
        in cli("automations", "import", "-", input=document, code=1).stderr
    )
    assert "not valid JSON" in cli("automations", "import", "-", input="{", code=1).stderr
    assert "nested" in cli("automations", "import", "-", input="[" * 100_000, code=1).stderr
    assert cli.json("automations", "export") == []


def test_settings_for_more_studios_than_there_are_locks_save_at_once(platform):
    platform.crowd(0, studios=15_000)
    document = [{"studioId": f"gym{n + 1}", "type": "CALORIE_OVER"} for n in range(15_000)]
    assert platform.spotter.save_automations(platform.conn, document).saved == 15_000


@pytest.fixture
def two_blocks(platform):
    platform.add("clients", "c1", last_seen_at=ago(30))
    platform.configure(**FULL)
    platform.sweep()
    return platform


def test_a_save_renames_and_reassigns_live_items(two_blocks):
    blocks = [
        {"name": "First", "assigneeMode": "SPECIFIC", "assigneeCoachIds": ["other"]},
        {"ordinal": 3},
    ]
    assert two_blocks.configure("INACTIVE", tasks=blocks).reassigned == 2
    assert [(item["title"], item["owner_ids"]) for item in two_blocks.items()] == [
        ("First", ["other"]),
        ("Inactive trainee", ["coach"]),
    ]


def test_removing_a_block_needs_ordinals_and_closes_its_items(two_blocks):
    with pytest.raises(InvalidInput, match="needs its `ordinal`"):
        two_blocks.configure("INACTIVE", tasks=[{"name": "Phone"}])
    assert two_blocks.configure("INACTIVE", tasks=[{"ordinal": 3}]).closed == 1
    assert two_blocks.item("INACTIVE:c1")["resolved_by"] == "settings"
    two_blocks.configure(**FULL)
    assert two_blocks.sweep().total.reopened == 1


def test_a_switch_to_a_flow_strands_no_item_and_repeats_none(two_blocks):
    assert two_blocks.configure("INACTIVE", **flow(TASK)).closed == 0
    two_blocks.sweep()
    assert (two_blocks.open_keys(), two_blocks.runs()) == (["INACTIVE:c1", "INACTIVE:c1:t3"], [])
    two_blocks.change("clients", "c1", last_seen_at=NOW)
    assert two_blocks.sweep().total.closed == 2


def test_a_switch_to_blocks_strands_no_flow_item(platform):
    platform.add("clients", "c1", last_seen_at=ago(30))
    platform.configure("INACTIVE", **flow(TASK))
    platform.sweep()
    platform.configure("INACTIVE", tasks=[{"ordinal": 2}])
    assert platform.sweep().total.closed == 0
    platform.change("clients", "c1", last_seen_at=NOW)
    platform.sweep()
    assert platform.statuses() == {"INACTIVE:c1:fx:a": "DONE", "INACTIVE:c1:t2": "DONE"}


def test_a_save_gives_way_to_a_coach_who_holds_an_item(two_blocks, dsn, caplog):
    spotter, (first, second) = two_blocks.spotter, (item["id"] for item in two_blocks.items())
    with ThreadPoolExecutor() as pool, connect(dsn) as saver, psycopg.connect(dsn) as coach:
        spotter.close_item(coach, "s1", first)
        saving = pool.submit(spotter.save_automations, saver, FULL | {"name": "New"})
        eventually(lambda: "with nothing held: another transaction kept studio 's1'" in caplog.text)
        spotter.reopen_item(coach, "s1", second)
        coach.commit()
        assert saving.result().saved == 1


def test_an_error_carries_its_path_as_data(platform, cli):
    document = [FULL, FULL | {"type": "NO_WORKOUT", "tasks": [{"thresholdValue": -1}]}]
    with pytest.raises(InvalidInput) as refusal:
        platform.spotter.save_automations(platform.conn, document)
    (problem,) = pickle.loads(pickle.dumps(refusal.value)).problems
    assert problem.path == (1, "tasks", 0, "thresholdValue")
    assert problem == f"[1].tasks[0].thresholdValue: {problem.message}"

    printed = cli("automations", "import", "-", "--json", input=json.dumps(document), code=1)
    assert problem in printed.stderr
    assert json.loads(printed.stdout) == {
        "error": "the settings are wrong; nothing was saved",
        "problems": [{"path": [1, "tasks", 0, "thresholdValue"], "message": problem.message}],
    }
