import json

import pytest

from spotter.coaching.flows import walking
from spotter.coaching.flows.scope import CLIENT
from spotter.coaching.library import Library
from tests.support.random_platform import RandomPlatform

TELL = {"notify": True, "notifyBody": "Hello"}


def flow(*nodes, **more):
    return {"flow": {"nodes": list(nodes), **more}}


def branch(condition):
    return flow({"id": "a", "type": "branch", "condition": condition})


DOUBTFUL = [
    ("INACTIVE", {"assigneeCoachIds": ["coach", "x"]}, "assigneeCoachIds[1]: the studio has no"),
    ("INACTIVE", {"tasks": [{"assigneeCoachIds": ["left"]}]}, "tasks[0].assigneeCoachIds[0]: "),
    ("INACTIVE", flow({"id": "a", "type": "task", "assign": ["x"]}), "flow.nodes[0].assign[0]: "),
    ("INACTIVE", {"planIds": ["p1", "theirs"]}, "planIds[1]: no subscription"),
    ("FORM_SENT", {"formIds": ["f1", "f2"]}, "formIds[1]: the studio has no form 'f2'"),
    (
        "FORM_SENT",
        flow({"id": "a", "type": "task"}, trigger={"formIds": ["f2"]}),
        "flow.trigger.formIds[0]: ",
    ),
    ("INACTIVE", {"formIds": ["f2"]}, "formIds: does not apply to INACTIVE"),
    ("INACTIVE", {"tasks": [{"formTypes": ["SURVEY"]}]}, "tasks[0].formTypes: does not apply"),
    ("INACTIVE", {"thresholdByFrequency": {"low": 0}}, "thresholdByFrequency: does not apply"),
    ("TECHNIQUE_VIDEO", {"planIds": ["p1"]}, "planIds: does not apply"),
    ("MILESTONE", {"thresholdValue": 3}, "thresholdValue: does not apply"),
    ("CALORIE_OVER", {"thresholdUnit": "days"}, "thresholdUnit: does not apply"),
    ("FORM_SENT", {"cooldownDays": 3}, "cooldownDays: does not apply"),
    ("INACTIVE", {"tasks": [{"countEmptyDays": True}]}, "tasks[0].countEmptyDays: does not apply"),
    ("FORM_SENT", {"repeat": "episode"}, "repeat: does not apply"),
    ("INACTIVE", {"tasks": [{}], **branch("true")}, "tasks: are not used"),
    ("INACTIVE", {"notifyBody": "Hello"}, "notifyBody: will never be sent"),
    ("INACTIVE", {**TELL, **branch("true")}, "notifyBody: will never be sent: a flow"),
    ("INACTIVE", {**TELL, "tasks": [{"notifyBody": "Hi"}]}, "notifyBody: will never be sent"),
    ("INACTIVE", {"tasks": [TELL, {"notifyBody": "Hi"}]}, "tasks[1].notifyBody: will never"),
    ("INACTIVE", {"notify": True}, "notify: sends nothing"),
    ("INACTIVE", branch("trainee.id"), "flow.nodes[0].condition: there is no 'trainee'"),
    ("INACTIVE", branch("client['name']"), "flow.nodes[0].condition: client has no 'name'"),
    ("INACTIVE", branch("current?.day > 1"), "flow.nodes[0].condition: current has no 'day'"),
    ("INACTIVE", branch("metadata.days"), "flow.nodes[0].condition: metadata has no 'days'"),
]
SOUND = [
    ("INACTIVE", {"planIds": ["p1"], "formIds": [], "thresholdByFrequency": {}, **TELL}),
    ("INACTIVE", {"notifyBody": "Hello", "tasks": [{}, {"notify": True}]}),
    ("NO_WORKOUT", {"thresholdByFrequency": {"low": 9}}),
    ("NEW_CLIENT_IN_PLAN", {"planIds": ["p1"]}),
    ("CALORIE_UNDER", {"countEmptyDays": True, "cooldownDays": 3}),
    ("TECHNIQUE_VIDEO", {"thresholdValue": 0, **branch("metadata.videoId.length && current.days")}),
    ("FORM_FILLED", {"formTypes": ["SURVEY"], "formIds": ["f1"], "assigneeCoachIds": ["other"]}),
]


@pytest.fixture
def studio(platform):
    platform.studio("s2")
    platform.add("coaches", "left", active=False)
    for studio_id, plan in (("s1", "p1"), ("s2", "theirs")):
        platform.add("clients", "c1", studio_id=studio_id)
        platform.add("subscriptions", studio_id=studio_id, plan_id=plan)
    platform.add("form_templates", "f1")
    return platform


def test_a_save_and_a_preview_warn_of_what_cannot_work(studio):
    for type, fields, start in DOUBTFUL:
        document = {"studioId": "s1", "type": type, **fields}
        previewed = studio.spotter.preview(studio.conn, document)["warnings"]
        assert [warning[: len(start)] for warning in previewed] == [start]
        assert studio.configure(type, **fields).warnings == previewed
        studio.spotter.delete_automations(studio.conn, "s1")


def test_sound_settings_get_no_warning(studio):
    for type, fields in SOUND:
        assert studio.configure(type, **fields).warnings == []


@pytest.mark.parametrize("command", ["import", "preview"])
def test_commands_print_warnings_with_their_paths(studio, cli, command):
    document = json.dumps([{"studioId": "s1", "type": "INACTIVE", "assigneeCoachIds": ["x"]}])
    message = "the studio has no active coach 'x'"
    printed = cli("automations", command, "-", input=document)
    assert printed.stderr == f"Warning: [0].assigneeCoachIds[0]: {message}\n"
    assert cli.json("automations", command, "-", input=document)["warnings"] == [
        {"path": [0, "assigneeCoachIds", 0], "message": message}
    ]


def test_the_known_names_are_those_that_a_branch_is_given(platform, monkeypatch):
    scopes = []
    monkeypatch.setattr(walking, "_holds", lambda _, scope: bool(scopes.append(scope)))
    platform.crowd(1)
    platform.configure("INACTIVE", **branch("true"))
    platform.sweep()
    (scope,) = scopes
    assert set(scope["client"]) == set(CLIENT)
    everything = " || ".join(f"{name}.{field}" for name in scope for field in scope[name])
    assert platform.configure("INACTIVE", **branch(everything)).warnings == []


def test_the_catalogue_lists_the_names_that_items_carry(platform):
    library, world = Library.load(None), RandomPlatform(platform, 1)
    for trigger in library.swept:
        platform.configure(trigger.type)
    for _ in range(6):
        world.move_clock()
        world.change_data(25)
        platform.sweep(world.now)
    items = platform.items()
    assert len({item["type"] for item in items}) >= 5
    for item in items:
        trigger = library.catalogue[item["type"]]
        assert set(item["evidence"]) <= set(trigger.evidence), trigger.type
        assert set(item["metadata"]) <= set(trigger.metadata), trigger.type
