from tests.messages.conftest import MORNING, NIGHT, bodies, flow, lapse, notes, set_policy, tell
from tests.support.platform import NOW, ago, ahead

DAILY = "the trainee's daily cap is reached"
WEEKLY = "the trainee's weekly cap is reached"
REPEATED = "the trainee has had the same text today"


def send_videos(platform, now, *names):
    for name in names:
        platform.add("technique_videos", name, exercise_name=name, created_at=now)
    platform.sweep(now)
    return bodies(platform.drain(now))


def test_six_videos_and_two_lapses_make_two_different_messages(platform):
    lapse(platform)
    platform.add("programs", updated_at=ago(28.5))
    for type in ("INACTIVE", "TECHNIQUE_VIDEO", "TRAINING_PLAN_STALE"):
        platform.configure(type, **tell(type))
    assert send_videos(platform, NOW, *"abcdef") == ["INACTIVE", "TECHNIQUE_VIDEO"]
    assert sorted(notes(platform)) == ["sent"] * 2 + [REPEATED] * 5 + [DAILY]


def test_the_most_urgent_goes_first_whichever_was_written_first(platform):
    set_policy(platform, maxPerDay=1)
    platform.add("clients", "c1", last_seen_at=ahead(-7, hours=12))
    platform.configure("TECHNIQUE_VIDEO", **tell("Video"))
    platform.configure("INACTIVE", **tell("Inactive"))
    send_videos(platform, NIGHT, "v1")
    platform.sweep(ahead(hours=13))
    assert bodies(platform.drain(MORNING)) == ["Inactive"]


def test_caps_follow_the_trainees_calendar(platform):
    set_policy(platform, quietHours=None)
    platform.add("clients", "c1", timezone="Asia/Tokyo", last_seen_at=ahead(99))
    platform.configure("TECHNIQUE_VIDEO", **tell("{exerciseName}"))
    midnight = 6  # Hours from now, in Tokyo.
    assert send_videos(platform, NOW, "a") == ["a"]
    assert send_videos(platform, ahead(hours=midnight - 0.1), "b", "c") == ["b"]
    assert send_videos(platform, ahead(hours=midnight), "d", "e", "f") == ["d", "e"]
    assert send_videos(platform, ahead(2), "g", "h") == ["g"]
    assert send_videos(platform, ahead(6, hours=midnight - 0.1), "i") == []
    assert send_videos(platform, ahead(6, hours=midnight), "j", "k", "l") == ["j", "k"]
    assert {note for note in notes(platform) if note != "sent"} == {DAILY, WEEKLY}


def test_a_flows_later_messages_count_but_are_always_sent(platform):
    lapse(platform)
    platform.configure("INACTIVE", **flow("One", "Two", 1, "Three"))
    platform.configure("TECHNIQUE_VIDEO", **tell("Video"))
    assert send_videos(platform, NOW, "v1") == ["One", "Two"]
    assert bodies(platform.drain(ahead(hours=1))) == ["Three"]


def test_birthdays_welcomes_and_events_neither_count_nor_are_capped(platform):
    set_policy(platform, maxPerDay=1)
    platform.add("clients", "c1", birth_date=NOW.date().replace(year=1990))
    platform.add("subscriptions", "sub", created_at=NOW)
    for type in ("MILESTONE", "NEW_CLIENT_IN_PLAN", "SUBSCRIPTION_ASSIGNED", "TECHNIQUE_VIDEO"):
        platform.configure(type, **tell(type))
    platform.sweep(types=["NEW_CLIENT_IN_PLAN"])
    platform.spotter.subscription_assigned(platform.conn, "s1", "sub")
    assert len(platform.drain()) == 2
    assert send_videos(platform, NOW, "v1") == ["TECHNIQUE_VIDEO", "MILESTONE"]


def test_an_events_text_may_repeat_and_a_swept_one_may_tomorrow(platform):
    platform.add("clients", "c1")
    platform.add("form_templates", "f1")
    platform.configure("FORM_FILLED", **tell("Thanks"))
    platform.configure("TECHNIQUE_VIDEO", **tell("Thanks"))
    for response in ("r1", "r2"):
        platform.add("form_responses", response)
        platform.spotter.form_filled(platform.conn, "s1", response)
    assert send_videos(platform, NOW, "v1", "v2") == ["Thanks"] * 3
    assert send_videos(platform, ahead(1), "v3") == ["Thanks"]


def test_a_message_that_is_being_retried_keeps_its_place_under_the_cap(platform):
    set_policy(platform, maxPerDay=1)
    platform.add("clients", "c1", last_seen_at=ahead(-7, seconds=1))
    platform.configure("TECHNIQUE_VIDEO", **tell("Video"))
    platform.configure("INACTIVE", **tell("Inactive"))
    platform.add("technique_videos", "v1")
    platform.sweep()
    platform.drain(sender=lambda message: 1 / 0)
    platform.sweep(ahead(seconds=1))
    assert bodies(platform.drain(ahead(hours=1))) == ["Video"]
