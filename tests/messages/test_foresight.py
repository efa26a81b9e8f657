"""A preview, a dry run, `why` and a sweep all say what delivery then does."""

import json
from collections import Counter
from datetime import timedelta

from tests.messages.conftest import NIGHT, flow, in_source, lapse, set_policy, tell
from tests.support.platform import NOW, ago
from tests.support.random_platform import CLIENTS, STUDIOS, RandomPlatform
from tests.support.seeds import seeds

TYPES = ("INACTIVE", "NO_WORKOUT", "TECHNIQUE_VIDEO", "TRAINING_PLAN_STALE", "PLAN_EXPIRING")
WRITTEN = "SELECT * FROM spotter.messages WHERE place > %s"
LAST = "SELECT coalesce(max(place), 0) FROM spotter.messages"


def counted(fates):
    total = Counter()
    for each in fates:
        total[each["fate"], each["reason"]] += each.get("count", 1)
    return total


def what_became_of(messages):
    fates = {"sent": "send", "pending": "held", "dropped": "dropped"}
    return Counter((fates[message["status"]], message["note"]) for message in messages)


def talkative(world, studio, type):
    pick = world.pick

    def text():
        return pick("Hello", "Hello", f"{type} {{days}}", f"{type} for {{first name}}")

    blocks = [{"ordinal": n, "thresholdValue": pick(0.5, 2, 5), **tell(text())} for n in (0, 1)]
    steps = flow(text(), *pick([], [text()], [0, text()], [pick(1, 30), text(), None]))
    if pick(True, False):
        steps["flow"]["nodes"].insert(1, {"id": "if", "type": "branch", "condition": "true"})
    return {
        "studioId": studio,
        "type": type,
        "enabled": pick(True, True, True, False),
        "thresholdValue": pick(0.5, 1, 3),
        "messageOldLapses": pick(True, True, False),
        **pick(tell(text()), {"tasks": blocks}, steps),
    }


def change_policy(world):
    policy = {
        "studioId": world.pick(*STUDIOS),
        "quietHours": world.pick(None, None, {"from": "20:00", "until": "09:30"}),
        "quietDays": world.pick([], [], ["saturday"]),
        "maxPerDay": world.pick(None, 1, 1, 2),
        "maxPerWeek": world.pick(None, 2, 5),
    }
    set_policy(world.platform, **policy)


@seeds(0, 1)
def test_every_forecast_agrees_with_what_is_then_written_held_and_dropped(platform, seed):
    world, spotter, conn = RandomPlatform(platform, seed), platform.spotter, platform.conn
    in_source(
        platform,
        """INSERT INTO @clients (studio_id, id, first_name, created_at, last_seen_at)
        SELECT 's2', 'crowd' || n, 'Trainee', %s, %s FROM generate_series(1, 20) AS n""",
        ago(99),
        NOW,
    )
    spotter.save_automations(conn, [talkative(world, s, type) for s in STUDIOS for type in TYPES])
    seen = Counter()
    for _ in range(8):
        world.move_clock()
        world.change_data(12)
        world.keep_habits()
        if world.is_live(*(who := (world.pick(*STUDIOS), world.pick(*CLIENTS)))):
            spotter.mute_client(conn, *who, until=world.now + timedelta(1), messages_only=True)
        change_policy(world)
        if world.pick(True, False, False):
            moment = world.now - timedelta(3.2)
            in_source(platform, "UPDATE @clients SET last_seen_at = %s WHERE id ~ 'crowd'", moment)
        spotter.drain(platform.dsn, now=world.now)  # With no sender, so that due messages pile up.
        document = [
            talkative(world, s, type) for s in STUDIOS for type in world.random.sample(TYPES, 2)
        ]
        keys = {(each["studioId"], each["type"]) for each in document}
        (last,) = conn.execute(LAST).fetchone()

        preview = spotter.preview(conn, document)["messageFates"]
        spotter.save_automations(conn, document)
        asked = world.pick(*STUDIOS), world.pick(*CLIENTS)
        promised = [
            message
            for verdict in spotter.why(conn, *asked)
            for message in verdict["messages"] * (verdict["status"] is None)
        ]
        dry_run = platform.sweep(world.now, dry_run=True).as_json()
        swept = platform.sweep(world.now).as_json()
        assert (dry_run["messages"], dry_run["messageFates"]) == (
            swept["messages"],
            swept["messageFates"],
        )
        places = {message["place"] for message in platform.rows(WRITTEN, last)}
        platform.drain(world.now)

        written = [
            message for message in platform.rows(WRITTEN, last) if message["place"] in places
        ]
        assert counted(swept["messageFates"]) == what_became_of(written)
        own = (m for m in written if (m["studio_id"], m["trigger_type"]) in keys)
        assert counted(preview) == what_became_of(own)
        theirs = [m for m in written if (m["studio_id"], m["client_id"]) == asked]
        assert counted(promised) == what_became_of(theirs)
        seen += what_became_of(written)
    assert {fate for fate, _ in seen} == {"send", "held", "dropped"}
    assert len(seen) >= 6, seen


def test_the_commands_count_messages_by_fate_and_give_the_remedy(platform, cli, tmp_path):
    lapse(platform, "a", "b", "c", timezone="America/New_York")
    lapse(platform, "d", "e")
    lapse(platform, "f", days=30)
    file = tmp_path / "settings.json"
    file.write_text(json.dumps({"studioId": "s1", "type": "INACTIVE", **tell()}))
    said = (
        "Messages: 3 to send, 2 held until 08:00, 1 not sent because the lapse is over 48 hours "
        "old (see `messageOldLapses`).\n"
    )
    at = ("--now", NIGHT.isoformat())
    assert said in cli("automations", "preview", str(file), *at).stdout
    assert "already open get none" in cli("automations", "import", str(file)).stdout
    platform.spotter.pause_messages(platform.conn)
    assert "paused" in cli("sweep", "--dry-run", *at).stderr
    platform.spotter.resume_messages(platform.conn)
    printed = cli("sweep", *at).stdout
    assert said in printed and "`spotter messages policy`" in printed
    platform.change("clients", "a", last_seen_at=NIGHT)
    worker = cli("worker", "--drain", "--sender", "print", *at)
    assert worker.stdout.count("We miss you") == 2
    assert "2 held until 11 June at 05:00 UTC" in worker.stderr
    assert "1 not sent because the rule no longer matches" in worker.stderr


def test_an_events_outcome_says_what_becomes_of_its_messages(platform):
    platform.add("clients", "c1")
    platform.add("form_templates", "f1")
    platform.configure("FORM_SENT", **flow("One", "Two"))
    platform.spotter.mute_client(platform.conn, "s1", "c1", until=NIGHT, messages_only=True)
    told = []
    for id, now in (("a1", NOW), ("a2", NIGHT)):
        platform.add("form_assignments", id)
        platform.set_clock(now)
        outcome = platform.spotter.form_sent(platform.conn, "s1", id)
        told.append((outcome.messages, str(outcome.fates)))
    assert told == [
        (0, "2 not sent because the trainee is muted (see `spotter clients unmute`)"),
        (2, "2 held until 08:00"),
    ]


def test_a_save_that_adds_a_message_says_that_open_items_get_none_and_so_does_why(platform):
    lapse(platform, "c1", "c2")
    platform.sweep()
    (notice,) = platform.configure("INACTIVE", **tell()).notices
    assert "already open get none (2 now)" in notice
    assert platform.configure("INACTIVE", **tell("Reworded")).notices == []
    assert "only a new item gets one" in platform.reason("INACTIVE")
    assert len(platform.configure("NO_WORKOUT", **flow("Hello")).notices) == 1
    assert platform.configure("MILESTONE", **flow(None)).notices == []
    (notice,) = platform.configure("INACTIVE", thresholdValue=5).notices
    assert "removes the message of INACTIVE" in notice


def test_why_follows_a_message_from_before_the_sweep_to_its_end(platform):
    def told():
        (verdict,) = platform.spotter.why(platform.conn, "s1", "c1", type="INACTIVE")
        return [(each["fate"], each["body"]) for each in verdict["messages"]]

    lapse(platform)
    platform.configure("INACTIVE", **tell("{days} days"))
    assert told() == [("send", "7 days")]
    platform.sweep()
    set_policy(platform, maxPerDay=0)
    assert platform.reason("INACTIVE").startswith("its item is open; message not sent because the")
    set_policy(platform)
    platform.drain()
    assert told() == [("sent", "7 days")]
