import pytest

from tests.messages.conftest import bodies, flow, in_source, lapse, notes, tell
from tests.support.platform import NOW, ago, ahead

OLD = "the lapse is over 48 hours old"
LATE = "it fell due over 48 hours ago"


def test_switching_a_message_on_tells_nobody_who_lapsed_long_ago(platform):
    platform.crowd(300)
    in_source(
        platform,
        "UPDATE @clients SET last_seen_at = %s - (90 + substr(id, 2)::int) * interval '1 day'",
        NOW,
    )
    platform.configure("INACTIVE", **tell())
    assert platform.sweep().total.raised == 300
    assert platform.drain() + platform.drain(ahead(1)) == []
    assert set(notes(platform)) == {OLD}


def test_news_is_old_after_48_hours_unless_the_automation_says_otherwise(platform):
    platform.studio("s2")
    for studio in ("s1", "s2"):
        platform.add("clients", "just", studio_id=studio, last_seen_at=ago(9))
        platform.add("clients", "past", studio_id=studio, last_seen_at=ago(9, seconds=1))
    platform.configure("INACTIVE", **tell())
    platform.configure("INACTIVE", "s2", messageOldLapses=True, **tell())
    platform.sweep()
    sent = sorted((message.studio_id, message.client_id) for message in platform.drain())
    assert sent == [("s1", "just"), ("s2", "just"), ("s2", "past")]


def test_forms_that_fell_due_long_ago_are_raised_without_a_message(platform):
    platform.crowd(300)
    platform.add("form_templates", "f1")
    in_source(
        platform,
        """INSERT INTO @form_assignments (studio_id, id, client_id, form_template_id, due_at)
        SELECT studio_id, id, id, 'f1', %s FROM @clients""",
        ago(13),
    )
    platform.add("form_assignments", "recent", client_id="c7", due_at=ago(1))
    platform.configure("FORM_SENT", **tell("Please fill this in"))
    platform.sweep(no_messages=True)
    platform.conn.execute("SELECT spotter.enqueue('core', 'check_scheduled_forms')")
    assert [message.client_id for message in platform.drain()] == ["c7"]
    assert len(platform.items("FORM_SENT")) == 301


def test_a_call_is_news_however_old_its_form_and_however_long_it_was_queued(platform):
    platform.add("clients", "c1")
    platform.add("form_templates", "f1")
    platform.add("form_assignments", "a1", due_at=ago(13))
    platform.configure("FORM_SENT", **tell())
    platform.conn.execute("SELECT spotter.form_sent('s1', 'a1')")
    assert len(platform.drain(ahead(3))) == 1


def test_a_flow_on_an_old_lapse_raises_its_items_and_sends_nothing(platform):
    lapse(platform, days=30)
    platform.configure("INACTIVE", **flow("One", 24, "Two", None))
    platform.sweep()
    assert platform.drain() + platform.drain(ahead(1)) == []
    assert (notes(platform), platform.open_keys()) == ([OLD, OLD], ["INACTIVE:c1:fx:n3"])


def test_a_step_that_fell_due_long_ago_is_not_sent_even_behind_a_branch(platform):
    lapse(platform)
    settings = flow(24, "Late", 24, "On time")
    settings["flow"]["nodes"].insert(1, {"id": "if", "type": "branch", "condition": "true"})
    platform.configure("INACTIVE", **settings)
    platform.sweep()
    assert bodies(platform.drain(ahead(4)) + platform.drain(ahead(5))) == ["On time"]
    assert notes(platform) == [LATE, "sent"]


def test_a_flow_that_is_switched_on_again_months_later_does_not_send_its_overdue_step(platform):
    lapse(platform)
    platform.configure("INACTIVE", **flow(24, "Hello", None))
    platform.sweep()
    platform.configure("INACTIVE", enabled=False, **flow(24, "Hello", None))
    platform.drain(ahead(1))
    platform.configure("INACTIVE", **flow(24, "Hello", None))
    platform.sweep(ahead(90))
    assert platform.drain(ahead(90)) == []
    assert (notes(platform), len(platform.items())) == ([LATE], 1)


def test_the_end_of_a_cooldown_is_the_moment(platform):
    lapse(platform, days=1.5)
    platform.configure("INACTIVE", thresholdValue=1, cooldownDays=10, **tell())
    platform.sweep()
    platform.drain()
    platform.change("clients", "c1", last_seen_at=ahead(1))
    platform.sweep(ahead(1))
    platform.sweep(ahead(11))
    assert len(platform.drain(ahead(11))) == 1


def test_the_end_of_a_mute_is_the_moment(platform):
    platform.add("clients", "c1")
    platform.add("programs", updated_at=ago(90))
    platform.configure("TRAINING_PLAN_STALE", **tell())
    platform.spotter.mute_client(platform.conn, "s1", "c1", until=ahead(1))
    platform.sweep(ahead(2))
    assert len(platform.drain(ahead(2))) == 1


def test_joining_a_listed_plan_is_the_moment_but_renewing_one_is_not(platform):
    lapse(platform, "joined", "renewed", days=30)
    platform.add("subscriptions", client_id="renewed", ends_at=ago(1))
    for client in ("joined", "renewed"):
        platform.add("subscriptions", client_id=client, starts_at=ago(1))
    platform.configure("INACTIVE", planIds=["p1"], **tell())
    assert platform.sweep().total.raised == 2
    assert [message.client_id for message in platform.drain()] == ["joined"]


def test_a_flow_that_will_send_nothing_says_so_from_its_start(platform, cli):
    lapse(platform, days=30)
    platform.add("technique_videos", "v1", created_at=ago(30))
    platform.configure("TECHNIQUE_VIDEO", **flow(24, None))
    settings = {"studioId": "s1", "type": "INACTIVE", **flow(24, "Hello")}
    assert "`messageOldLapses`" in platform.spotter.preview(platform.conn, settings)["notices"][-1]
    platform.spotter.save_automations(platform.conn, settings)
    printed = cli("sweep", "--now", NOW.isoformat()).stdout
    assert "Flow runs that will send no message" in printed and "old: 1 (see" in printed
    assert [bool(run["note"]) for run in platform.runs()] == [True, False]
    assert "`messageOldLapses`" in platform.reason("INACTIVE")


def _never_trained(platform, days):
    platform.add("programs", updated_at=ago(7 + days))


def _trains_rarely(platform, days):
    platform.add("programs", workouts_per_week=1)
    platform.add("workout_logs", completed_at=ago(20 + days))
    return {"thresholdByFrequency": {"low": 20}}


def _trains_often(platform, days):
    platform.add("programs", workouts_per_week=5)
    platform.add("workout_logs", completed_at=ago(2 + days))
    return {"thresholdByFrequency": {"high": 2, "low": 20}}


def _plan_ended(platform, days):
    platform.add("subscriptions", ends_at=ago(days))


def _joined(platform, days):
    platform.add("subscriptions", created_at=ago(days))
    return {"thresholdValue": 10}


@pytest.mark.parametrize(
    ("type", "happened"),
    [
        ("NO_WORKOUT", _never_trained),
        ("NO_WORKOUT", _trains_rarely),
        ("NO_WORKOUT", _trains_often),
        ("PLAN_EXPIRED", _plan_ended),
        ("NEW_CLIENT_IN_PLAN", _joined),
    ],
)
def test_a_matcher_gives_its_own_moment(platform, type, happened):
    platform.add("clients", "c1")
    settings = {"studioId": "s1", "type": type, **tell(), **(happened(platform, 1.9) or {})}
    now, later = (
        platform.spotter.preview(platform.conn, settings, now=at) for at in (NOW, ahead(0.2))
    )
    assert [(each["raised"], each["messages"]) for each in (now, later)] == [(1, 1), (1, 0)]


def test_a_missed_week_is_news_for_two_days_after_its_end(platform):
    platform.add("clients", "c1")
    platform.add("programs", cardio_minutes=90, workouts_per_week=3)
    settings = {"studioId": "s1", "type": "AEROBIC_MISSED", **tell()}
    monday, tuesday = (
        platform.spotter.preview(platform.conn, settings, now=at) for at in (ago(2), ago(1))
    )
    assert [(each["raised"], each["messages"]) for each in (monday, tuesday)] == [(1, 1), (1, 0)]
