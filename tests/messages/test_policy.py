import json

import pytest

from spotter import InvalidInput, NotFound
from tests.messages.conftest import set_policy

NIGHTS = {"from": "21:00", "until": "08:00"}
DEFAULT = {"quietHours": NIGHTS, "quietDays": [], "maxPerDay": 2, "maxPerWeek": 5}
WEEK = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WRONG = [
    ({"maxPerDay": -1}, ("maxPerDay",)),
    ({"maxPerWeek": 2.5}, ("maxPerWeek",)),
    ({"maxPerDay": True}, ("maxPerDay",)),
    ({"maxperday": 1}, ("maxperday",)),
    ({"quietHours": {"from": "25:00", "until": "08:00"}}, ("quietHours", "from")),
    ({"quietHours": {"from": 21, "until": "08:00"}}, ("quietHours", "from")),
    ({"quietHours": {"from": "21:00"}}, ("quietHours", "until")),
    ({"quietDays": ["saturday", "2027-02-30"]}, ("quietDays", 1)),
    ({"quietDays": ["01/02/2027"]}, ("quietDays", 0)),
    ({"quietDays": "saturday"}, ("quietDays",)),
    ({"quietDays": WEEK}, ("quietDays",)),
    ({"studioId": "nowhere"}, ("studioId",)),
    ({"studioId": ""}, ("studioId",)),
    ({"studioId": "s1"}, ()),
    ("policy", ()),
]


def test_a_studio_inherits_each_field_that_it_leaves_out(platform):
    def in_force(*studio, **options):
        return platform.spotter.message_policy(platform.conn, *studio, **options)

    assert (in_force(), in_force("s1")) == (DEFAULT, {"studioId": "s1", **DEFAULT})
    own = {"studioId": "s1", "quietHours": None, "maxPerDay": None}
    assert set_policy(platform, **own) == DEFAULT | own
    set_policy(platform, maxPerDay=3, maxPerWeek=9)
    assert in_force("s1") == DEFAULT | own | {"maxPerWeek": 9}
    assert in_force("s1", effective=False) == own
    assert set_policy(platform, studioId="s1")["maxPerDay"] == 3
    with pytest.raises(NotFound):
        in_force("nowhere")


def test_times_days_and_numbers_are_read_as_people_write_them(platform):
    saved = set_policy(
        platform,
        quietHours={"from": "9:30 PM", "until": "24:00"},
        quietDays=[" Sat", "SATURDAY", "2027-1-5"],
        maxPerDay="3",
        maxPerWeek=4.0,
    )
    assert saved == {
        "quietHours": {"from": "21:30", "until": "00:00"},
        "quietDays": ["saturday", "2027-01-05"],
        "maxPerDay": 3,
        "maxPerWeek": 4,
    }


def test_a_wrong_policy_is_refused_with_its_path_and_nothing_is_saved(platform):
    for policy, path in WRONG:
        with pytest.raises(InvalidInput) as refusal:
            platform.spotter.save_message_policy(
                platform.conn, [{"studioId": "s1", "maxPerDay": 9}, policy]
            )
        assert [problem.path for problem in refusal.value.problems] == [(1, *path)]
    assert platform.spotter.message_policy(platform.conn, "s1")["maxPerDay"] == 2


def test_the_commands_save_and_show_it(platform, cli):
    policy = json.dumps({"quietDays": ["saturday"], "maxPerWeek": None})
    assert cli("messages", "policy", "-", input=policy).stdout.endswith(
        "The platform: quiet from 21:00 to 08:00 and on Saturday; "
        "at most 2 a day for each trainee.\n"
    )
    hours = cli.json("messages", "quiet-hours", "22:00", "07:00")
    assert hours == {"starts": "22:00:00", "ends": "07:00:00"}
    assert cli.json("messages", "policy", "--studio", "s1") == {
        "studioId": "s1",
        "quietHours": {"from": "22:00", "until": "07:00"},
        "quietDays": ["saturday"],
        "maxPerDay": 2,
        "maxPerWeek": None,
    }


def test_a_cap_below_zero_is_refused_in_plain_words(platform):
    with pytest.raises(InvalidInput) as refusal:
        platform.spotter.save_message_policy(platform.conn, {"maxPerDay": -1})
    assert refusal.value.problems == ["maxPerDay: must be at least 0"]
