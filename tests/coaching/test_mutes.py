"""Mutes, opt-outs, and the clock that starts again after one."""

import psycopg
import pytest

from spotter import InvalidInput, NotFound
from tests.support.platform import ago, ahead

TELL = {"notify": True, "notifyBody": "Hello"}
KEY = "INACTIVE:c1"


@pytest.fixture
def lapsing(platform):
    platform.add("clients", "c1", last_seen_at=ago(10))
    platform.add("technique_videos", "v1")
    platform.add("form_templates", "f1")
    platform.add("form_responses", "r1")
    for type in ("INACTIVE", "FORM_FILLED"):
        platform.configure(type, **TELL)
    return platform


def mute(platform, **options):
    return platform.spotter.mute_client(platform.conn, "s1", "c1", **options)


def test_a_mute_closes_items_and_drops_their_messages_without_a_sweep(lapsing):
    lapsing.sweep()
    mute(lapsing, types=["inactive"])
    assert lapsing.drain() == []
    assert lapsing.resolutions() == {KEY: "ineligible", "TECHNIQUE_VIDEO:v1": None}


def test_the_clock_starts_again_when_a_mute_ends(lapsing):
    mute(lapsing, until=ahead(3))
    lapsing.sweep()
    assert lapsing.items() == []
    assert lapsing.reason("INACTIVE") == "muted until 13 June"
    lapsing.sweep(ahead(10, seconds=-1))
    assert lapsing.open_keys() == ["TECHNIQUE_VIDEO:v1"]
    lapsing.sweep(ahead(10))
    assert KEY in lapsing.open_keys()


def test_an_opt_out_stops_every_message_and_nothing_else(lapsing):
    steps = [{"id": "hi", "type": "message", "body": "Hi"}, {"id": "go", "type": "task"}]
    lapsing.configure("TECHNIQUE_VIDEO", flow={"nodes": steps})
    mute(lapsing, messages_only=True, until=ahead(1))
    lapsing.sweep()
    lapsing.spotter.form_filled(lapsing.conn, "s1", "r1")
    assert lapsing.drain() == []
    assert [message["status"] for message in lapsing.messages()] == ["dropped"] * 3
    lapsing.sweep(ahead(2))
    assert lapsing.open_keys() == ["FORM_FILLED:r1", KEY, "TECHNIQUE_VIDEO:v1:fx:go"]


def test_a_mute_is_for_one_trainee_of_one_studio(lapsing):
    lapsing.studio("s2")
    lapsing.add("clients", "c1", studio_id="s2", last_seen_at=ago(10))
    lapsing.add("clients", "c2", last_seen_at=ago(10))
    mute(lapsing)
    lapsing.sweep()
    assert [(item["studio_id"], item["client_id"]) for item in lapsing.items()] == [
        ("s1", "c2"),
        ("s2", "c1"),
    ]


def test_mutes_from_the_command_line(lapsing, cli):
    cli("clients", "mute", "s1", "c1", "--type", "inactive", "--reason", "Injured")
    cli("clients", "mute", "s1", "c1", "--type", "INACTIVE", "--reason", "Abroad")
    cli("clients", "mute", "s1", "c1", "--messages-only")
    listed = cli.json("clients", "mutes", "--studio", "s1")
    assert [(row["types"], row["reason"]) for row in listed] == [
        (["INACTIVE"], "Abroad"),
        (None, None),
    ]
    cli("clients", "unmute", "s1", "c1", "--keep-opt-out")
    assert [row["messages_only"] for row in cli.json("clients", "mutes")] == [True]
    assert cli("clients", "unmute", "s1", "c1").stdout == "Mutes ended: 1.\n"
    assert cli.json("clients", "mutes") == []


@pytest.mark.parametrize(
    ("options", "path"),
    [
        ({"types": ["INACTIVE", "INACTVE"]}, ("types", 1)),
        ({"types": ["FORM_FILLED"]}, ("types", 0)),
        ({"types": []}, ("types",)),
        ({"until": ago(1)}, ("until",)),
        ({"until": ahead(1).replace(tzinfo=None)}, ("until",)),
        ({"reason": "x" * 4001}, ("reason",)),
    ],
)
def test_a_wrong_mute_is_refused_with_its_path(lapsing, options, path):
    with lapsing.conn.transaction():
        with pytest.raises(InvalidInput) as refusal:
            mute(lapsing, **options)
        assert lapsing.rows("SELECT * FROM spotter.mutes") == []
    assert [problem.path for problem in refusal.value.problems] == [path]


def test_a_mute_needs_a_trainee_of_that_studio(lapsing):
    lapsing.studio("s2")
    with pytest.raises(NotFound, match="studio 's2' has no trainee 'c1'"):
        lapsing.spotter.mute_client(lapsing.conn, "s2", "c1")
    with pytest.raises(psycopg.errors.NoDataFound):
        lapsing.conn.execute("SELECT spotter.mute_client('s1', NULL)")
