import pytest

from spotter import NotFound
from tests.support.platform import ago

KEY = "INACTIVE:c1"


@pytest.fixture
def team(platform):
    platform.add("coaches", "left", active=False)
    platform.add("coaches", "founder", is_owner=True, created_at=ago(900))
    platform.studio("s2")
    platform.add("coaches", "stranger", studio_id="s2")
    return platform


@pytest.mark.parametrize(
    ("primary", "others", "settings", "owners"),
    [
        ("coach", [], {}, ["coach"]),
        ("coach", ["owner", "other", "coach"], {}, ["coach", "owner", "other"]),
        ("left", ["other"], {"assigneeCoachIds": ["coach", "other"]}, ["other", "coach"]),
        (None, ["left"], {}, ["founder", "owner"]),
        ("stranger", [], {}, ["founder", "owner"]),
        (
            "coach",
            [],
            {"assigneeMode": "SPECIFIC", "assigneeCoachIds": ["other", "left", "owner"]},
            ["other", "owner"],
        ),
        (
            "coach",
            [],
            {"assigneeMode": "SPECIFIC", "assigneeCoachIds": ["stranger"]},
            ["founder", "owner"],
        ),
        (
            "coach",
            [],
            {"assigneeMode": "OWNER", "assigneeCoachIds": ["other"]},
            ["founder", "owner"],
        ),
    ],
)
def test_resolution(team, primary, others, settings, owners):
    team.add("clients", "c1", last_seen_at=ago(9), coach_id=primary)
    for order, coach in enumerate(others):
        team.add("client_coaches", coach_id=coach, assigned_at=ago(9 - order))
    team.configure("INACTIVE", **settings)
    team.sweep()
    assert (team.item(KEY)["owner_ids"], team.item(KEY)["coach_id"]) == (owners, owners[0])
    assert team.sweep().total.reassigned == 0


def test_owners_follow_the_trainer_even_where_the_automation_is_off(team):
    team.add("clients", "c1", last_seen_at=ago(9))
    team.sweep()
    team.configure("INACTIVE", enabled=False)
    team.change("clients", "c1", coach_id="other")
    assert team.sweep().total.reassigned == 1
    assert team.item(KEY)["owner_ids"] == ["other"]


def test_a_persons_choice_holds_while_any_of_those_coaches_is_active(team):
    team.add("clients", "c1", last_seen_at=ago(9))
    team.sweep()
    with pytest.raises(NotFound, match="no active coach 'stranger'"):
        team.act("reassign", KEY, ["other", "stranger"])
    team.act("reassign", KEY, ["other", "owner"])
    history = []
    for leaving in ("left", "other", "owner"):
        team.change("coaches", leaving, active=False)
        team.sweep()
        history.append(team.item(KEY)["owner_ids"])
    assert history == [["other", "owner"], ["owner"], ["coach"]]


def test_reassigning_to_nobody_restores_the_rule(team):
    team.add("clients", "c1", last_seen_at=ago(9))
    team.sweep()
    team.act("reassign", KEY, ["other"])
    assert team.act("reassign", KEY, [])["owner_ids"] == ["coach"]
