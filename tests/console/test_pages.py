"""The Inbox, Trainee and Operations pages, with no script."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from spotter.server.console.wording import with_remedies
from tests.console.visitor import S1

OPERATIONS = "/console/operations"


def test_the_inbox_pages_through_every_trainee_once(owner, gym):
    for number in range(30):
        gym.add("clients", f"n{number}", first_name=f"New {number}", coach_id="other")
        gym.spotter.add_item(gym.conn, "s1", f"n{number}", "Call")
    first = owner.get(f"{S1}/inbox")
    names = first.texts("article h2") + first.follow("Next page").texts("article h2")
    assert names[:2] == ["Maya", "Sam"]
    assert len(names) == len(set(names)) == 32
    assert owner.get(f"{S1}/inbox?coach=coach").texts("article h2") == ["Maya", "Sam"]
    assert "Nothing matches" in owner.get(f"{S1}/inbox?coach=other&type=INACTIVE").text
    assert "INACTIVE" not in first.text


def test_a_form_with_a_mistake_keeps_what_was_typed_and_marks_the_field(owner, gym):
    inbox = owner.get(f"{S1}/inbox?coach=coach")
    for action, typed, field in (
        ("Snooze", {"days": "date", "until": "2020-01-01"}, "until"),
        ("Snooze", {"days": "date", "until": "soon"}, "until"),
        ("Snooze", {"note": "x" * 4001}, "note"),
        ("Reassign", {"coaches": []}, "coaches"),
        ("Reassign", {"coaches": "left"}, "coaches"),
    ):
        typed = {"note": "\r\nBack on Monday", **typed}
        page = inbox.follow(action).press(action, **typed)
        assert (page.status, list(page.marked())) == (422, [field])
        assert {name: page.values().get(name, [[]])[0] for name in typed} == typed
    assert gym.rows("SELECT * FROM spotter.item_history") == []

    day = gym.now.date() + timedelta(5)
    after = inbox.follow("Snooze").press("Snooze", days="date", until=str(day))
    assert after.response.url.params["coach"] == "coach"
    until = gym.item("INACTIVE:c1")["snoozed_until"].astimezone(ZoneInfo("Asia/Jerusalem"))
    assert (until.date(), until.hour) == (day, 8)


def test_an_item_can_go_back_to_its_rule(owner, gym):
    inbox = owner.get(f"{S1}/inbox").follow("Reassign").press("Reassign", coaches="other")
    assert gym.item("INACTIVE:c1")["owner_ids"] == ["other"]
    inbox.follow("Reassign").press("Follow its rule again")
    assert gym.item("INACTIVE:c1")["owner_ids"] == ["coach"]
    page = owner.get(f"{S1}/trainees/c1")
    assert page.texts(".timeline .whom") == [
        "From The other to The coach",
        "From The coach to The other",
        "To The coach",
    ]
    assert page.texts(".grounds li") == ["The coach is their coach."]
    assert "Threshold: 7 days" in page.texts(".verdicts li")[0]
    assert page.html.select_one(".item .facts a")["href"] == f"{S1}/automations/INACTIVE"


def test_only_the_engines_own_backticks_are_markup():
    reason = "no `notify` or `x` <b>; message held (see `spotter messages release`)"
    assert with_remedies(reason) == (
        "no `notify` or `x` &lt;b&gt;; message held (see <code>spotter messages release</code>)"
    )


def test_ending_a_mute_keeps_the_trainees_opt_out(owner, gym):
    form = owner.get(f"{S1}/trainees/c1").follow("Mute…")
    assert "only its messages" in form.press("Mute", types="FORM_FILLED").marked()["types"]
    form.press("Mute", what="messages", days="ever")
    page = form.press("Mute", types="INACTIVE", reason="Injured")
    assert "reopened" in page.texts(".notice")[0]
    page = page.press("End the mute")
    gym.set_clock(gym.now + timedelta(1))
    assert [mute["messages_only"] for mute in gym.spotter.mutes(gym.conn, "s1")] == [True]
    assert "Mute ended" in page.press("Allow messages again").text
    assert gym.spotter.mutes(gym.conn, "s1") == []


def test_a_trainee_who_is_deleted_or_missing_still_has_a_timeline(owner, gym):
    gym.change("clients", "c1", deleted_at=gym.now)
    gym.remove("clients", "c2")
    assert owner.get(f"{S1}/inbox").texts("article h2") == ["Maya", "c2 Missing from the source"]
    for id, heading in (("c1", "Maya Deleted"), ("c2", "c2 Missing from the source")):
        page = owner.get(f"{S1}/trainees/{id}")
        assert (page.texts("h1"), page.texts(".timeline b")) == ([heading], ["Raised"])


def test_a_sweeps_failures_are_shown_by_cause(operator, gym):
    gym.conn.execute("ALTER TABLE spotter_source.technique_videos RENAME TO elsewhere")
    gym.sweep(gym.now, failing=True)
    page = operator.get(f"{OPERATIONS}/sweeps").follow("With failures")
    (cause,) = page.texts("#sweeps .alert")
    assert cause.startswith("Technique video to review failed for s1, s2")
    assert "does not exist" in cause
    assert "Had failures" in operator.get(OPERATIONS).text


def test_failing_messages_can_be_paused_retried_and_cancelled(operator, gym):
    for studio, client in (("s1", "c3"), ("s2", "c9")):
        gym.configure("FORM_FILLED", studio, notify=True, notifyBody=f"Thanks from {studio}")
        gym.add("form_templates", "f1", studio_id=studio)
        gym.add("form_responses", "r1", studio_id=studio, client_id=client)
        gym.spotter.form_filled(gym.conn, studio, "r1")
    gym.drain(gym.now, sender=lambda message: 1 / 0)

    page = operator.get(f"{OPERATIONS}/messages?show=retrying&studio=s1")
    assert page.texts(".bubble") == ["Thanks from s1"]
    assert "ZeroDivisionError" in page.text
    assert page.texts(".messages .facts a")[0].startswith("To Leo")
    assert "2 being retried" in operator.get(OPERATIONS).texts("#tiles a")[2]
    advised = operator.get(f"{OPERATIONS}/findings").follow(
        "Messages \N{RIGHTWARDS ARROW} Retrying"
    )
    assert "of Rival gym" in advised.text
    paused = page.press("Pause delivery")
    assert gym.spotter.delivery_status(gym.conn)["paused_at"]
    paused.press("Resume delivery")
    assert not gym.spotter.delivery_status(gym.conn)["paused_at"]
    assert "1 message queued again" in page.follow("Retry all…").press("Retry them").text
    assert (
        "1 message cancelled"
        in page.follow("Waiting").follow("Cancel all…").press("Cancel them").text
    )
    assert [message["status"] for message in gym.messages()] == ["dropped", "pending"]


def test_a_surge_is_shown_and_released(operator, gym):
    gym.spotter.save_message_policy(gym.conn, {"quietHours": None})
    gym.configure("INACTIVE", notify=True, notifyBody="Hello")
    for number in range(20):
        gym.add("clients", f"n{number}", last_seen_at=gym.now - timedelta(8))
    gym.sweep(gym.now)
    assert gym.drain(gym.now) == []
    page = operator.get(f"{OPERATIONS}/messages")
    assert page.texts(".messages .badge") == ["Surge"] * 20
    released = page.follow("Release the held…").press("Release them")
    assert (released.texts(".notice"), released.texts(".badge")) == (["20 messages released."], [])


def test_tasks_are_paged_and_one_can_be_cancelled_and_retried(operator, gym):
    ids = gym.spotter.enqueue_many(gym.conn, "core", "sweep", [{}] * 26)
    page = operator.get(f"{OPERATIONS}/tasks").follow("Earlier").follow(f"core:sweep#{ids[0]}")
    page = page.press("Cancel this task")
    assert gym.spotter.get_task(gym.conn, ids[0])["status"] == "cancelled"
    page.press("Retry")
    assert gym.spotter.get_task(gym.conn, ids[0])["status"] == "queued"
