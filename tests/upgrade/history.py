"""Three weeks in the life of a database. Only version 0.1.0 runs this: see make_released.py."""

import io
import multiprocessing
import os
import shutil
import sys
from pathlib import Path

from PIL import Image
from sequels import RELEASED
from spotter.coaching.importing import import_history

from spotter import Spotter
from spotter.app.demo.platform import make_platform
from spotter.db.connection import connect
from tests.support.platform import NOW, Platform, ago, ahead

UPLOADS = Path("/tmp/spotter-uploads")
NOTIFY = {"notify": True, "notifyBody": "Hello {first name}"}
FLOW = {
    "nodes": [
        {"id": "hello", "type": "message", "body": "שלום {שם פרטי}"},
        {"id": "rest", "type": "wait", "value": 2},
        {"id": "fork", "type": "branch", "condition": "client.id.endsWith('1')", "else": "write"},
        {"id": "call", "type": "task", "name": "Call", "assign": "owner", "next": "goodbye"},
        {"id": "write", "type": "task"},
        {"id": "goodbye", "type": "message", "body": "Goodbye"},
    ]
}
SETTINGS = {
    "s1": {
        "INACTIVE": {"tasks": [{"thresholdValue": 4, **NOTIFY}, {"thresholdValue": 12}]},
        "NO_WORKOUT": {"thresholdByFrequency": {"low": 9, "high": 2}, "repeat": "once"},
        "FORM_FILLED": NOTIFY,
        "FORM_RATING_BELOW": {"assigneeMode": "SPECIFIC", "assigneeCoachIds": ["other"]},
        "FORM_FEEDBACK_SENT": {"formTypes": ["CHECK_IN"]},
        "FORM_SENT": {},
        "SUBSCRIPTION_ASSIGNED": {
            "tasks": [{"thresholdValue": days, **NOTIFY} for days in (0, 2, 5)]
        },
    },
    "s2": {
        "INACTIVE": {"flow": FLOW},
        "FORM_FILLED": {"flow": FLOW},
        "NEW_CLIENT_IN_PLAN": {"flow": FLOW, "planIds": ["p1"]},
        "SUBSCRIPTION_ASSIGNED": {"thresholdValue": 36, "thresholdUnit": "hours", "flow": FLOW},
        "NO_WORKOUT": {"enabled": False},
    },
    "demo1": {"CALORIE_UNDER": NOTIFY, "CALORIE_OVER": {}, "NEW_CLIENT_IN_PLAN": {}},
    "demo2": {"AEROBIC_MISSED": {}, "PLAN_EXPIRING": {"thresholdValue": 30, **NOTIFY}},
}
IMPORTED = """\
kind,studio_id,client_id,key,type,entity,status,created_at,snoozed_until,resolved_by
item,s1,old1,legacy-1,INACTIVE,old1,OPEN,2026-05-19 09:00+00,,
item,s1,old2,INACTIVE:old2,INACTIVE,old2,DONE,2026-05-19 09:00+00,,coach
item,s1,old3,INACTIVE:old3:t1,INACTIVE,old3,SNOOZED,2026-05-19 09:00+00,2026-07-01 09:00+00,
run,s2,old1,INACTIVE:old1,INACTIVE,old1,COMPLETED,2026-05-19 09:00+00,,
"""
STUDIOS = ("s1", "s2")
ACTIVE = ("c1", "c2", "c:3")


def open_the_studios(host):
    host.studio("s1")
    host.studio("s2", timezone="America/New_York", locale="he")
    for studio in STUDIOS:
        for id in ("old1", "old2", "old3", "returns", "lapses", "frozen", "deleted"):
            host.add("clients", id, studio_id=studio, last_seen_at=ago(40))
        for id in ACTIVE:
            host.add("clients", id, studio_id=studio, birth_date="1990-06-10")
        host.add("clients", "late", studio_id=studio, last_seen_at=ago(7, hours=1))
        host.add("clients", "night", studio_id=studio, timezone="Pacific/Honolulu")
        host.add("form_templates", "f1", studio_id=studio, fields=[{"key": "q", "type": "rating"}])
        # Moved here from another system, with logs that are older than the sign-up.
        host.add("clients", "moved", studio_id=studio, created_at=ago(25), last_seen_at=ago(90))
        own = {"studio_id": studio, "client_id": "moved"}
        host.add("programs", **own, updated_at=ago(120), workouts_per_week=3)
        host.add("subscriptions", **own, ends_at=ahead(3))
        host.add("workout_logs", **own, completed_at=ago(80))
        host.add("meal_logs", **own, calories=900, consumed_at=ago(80))
        host.add("technique_videos", **own, created_at=ago(22))
        host.add("programs", **own, type="NUTRITION", daily_kcal=[2000], updated_at=ago(120))
        host.add("meal_logs", **own, calories=3000, consumed_at=ago(1))
    host.spotter.save_automations(
        host.conn,
        [
            {"studioId": studio, "type": type, **fields}
            for studio, automations in SETTINGS.items()
            for type, fields in automations.items()
        ],
    )
    host.set_clock(ago(21))
    import_history(host.conn, host.spotter.library, io.StringIO(IMPORTED))


def a_day(host, days_ago):
    """Only the two studios made here: the demo's data describes the last day."""
    host.set_clock(ago(days_ago))
    host.sweep(ago(days_ago), studio_ids=list(STUDIOS))
    host.drain(ago(days_ago))


def call_events(host, client, days_ago):
    now, id = ago(days_ago), f"{client}-{days_ago}"
    host.set_clock(now)
    for studio in STUDIOS:
        own = {"studio_id": studio, "client_id": client}
        host.add("subscriptions", id, **own, starts_at=now, created_at=now)
        host.add("form_assignments", id, **own, due_at=now)
        host.add(
            "form_responses",
            id,
            **own,
            answers={"q": 1},
            submitted_at=now,
            feedback_sent_at=now if client == "c1" else None,
        )
        for event in ("subscription_assigned", "form_sent", "form_filled", "form_feedback_sent"):
            assert not getattr(host.spotter, event)(host.conn, studio, id).queued


def coach_and_sweep(host):
    def change(client, **columns):
        for studio in STUDIOS:
            host.change("clients", client, studio, **columns)

    a_day(host, 20)
    change("deleted", deleted_at=ago(19))
    change("frozen", status="FROZEN")
    change("lapses", last_seen_at=ago(19))
    a_day(host, 19)
    call_events(host, "c1", 17)
    for days_ago in (17, 15, 13, 10):
        a_day(host, days_ago)
    call_events(host, "c2", 3)
    change("returns", last_seen_at=ago(3))
    host.configure("INACTIVE", tasks=[{"thresholdValue": 4, **NOTIFY}, {"thresholdValue": 14}])
    host.configure("FORM_SENT", tasks=[{"ordinal": 1, "name": "A form went out"}])
    for days_ago in (3, 1):
        a_day(host, days_ago)
    host.act("close", "INACTIVE:moved")
    host.act("snooze", "INACTIVE:moved:t1", ahead(2))
    host.act("reopen", "INACTIVE:returns")
    host.act("reassign", "INACTIVE:old1:t1", ["other", "owner"])
    host.spotter.add_item(host.conn, "s1", "c1", "Ask about the knee", metadata={"side": "left"})
    done = host.spotter.add_item(host.conn, "s1", "c2", "Send a card", coach_ids=["owner"])
    host.spotter.close_item(host.conn, "s1", done["id"])


def use_the_runtime(host):
    conn, spotter = host.conn, host.spotter
    spotter.install_app(conn, RELEASED / "checkins")
    spotter.install_app(conn, "examples/video-review")
    spotter.register_trigger(
        conn,
        "checkins",
        {"kind": "event", "eventIdentifier": "asked", "taskIdentifier": "build_report"},
    )
    shutil.rmtree(UPLOADS, ignore_errors=True)
    UPLOADS.mkdir()
    Image.new("RGB", (8, 6), "red").save(UPLOADS / "front.png")
    (UPLOADS / "broken.jpg").write_text("not a picture")
    (UPLOADS / "squat.mp4").write_text("not much of a video")
    spotter.add_folder(conn, "uploads", UPLOADS)
    spotter.add_user(conn, "coach", "coach@example.com", verified=True, email_notifications=True)
    spotter.add_user(conn, "owner", "owner@example.com")
    spotter.add_members(conn, "uploads", ["coach", "owner"])
    spotter.set_notification_scope(conn, "checkins", "report_built", "SERVER")
    spotter.reindex_folder(conn, "uploads")
    spotter.emit(conn, "checkins", "weighed_in", {"name": "c1", "kg": 80, "previousKg": 70})
    spotter.enqueue(conn, "checkins", "build_report", idempotency_key="may")
    spotter.enqueue(conn, "checkins", "review_weigh_in", {"change": "fails"})
    spotter.cancel_task(conn, spotter.enqueue(conn, "checkins", "build_report"))
    for now in (ago(1), ago(hours=23)):
        spotter.drain(host.dsn, apps=[RELEASED / "checkins"], now=now, sender=lambda _: None)
    spotter.mark_notifications_read(conn, "owner")
    spotter.disable_app(conn, "videoreview")
    shutil.rmtree(UPLOADS)


def die_while_sending(dsn):
    Spotter().drain(dsn, now=NOW, sender=lambda _: os._exit(1))


def leave_work_waiting(host):
    conn, spotter = host.conn, host.spotter
    host.change("clients", "night", last_seen_at=ago(5))
    call_events(host, "c:3", 0)
    host.sweep(NOW)
    worker = multiprocessing.get_context("spawn").Process(target=die_while_sending, args=[host.dsn])
    worker.start()
    worker.join()
    host.sweep(NOW)
    for studio in STUDIOS:
        host.add("form_responses", "queued", studio_id=studio)
        conn.execute("SELECT spotter.form_filled(%s, 'queued')", [studio])
    spotter.emit(conn, "checkins", "weighed_in", {"name": "c2", "kg": 60, "previousKg": 70})
    chain = [{"taskIdentifier": "notify_coach", "dataTemplate": {"text": "ready"}}]
    spotter.enqueue(conn, "checkins", "build_report", idempotency_key="june", on_complete=chain)
    spotter.enqueue(conn, "checkins", "notify_coach", {"text": "later"}, delay=86400)
    # These two follow the real clock, which may be behind this one where the dump is loaded.
    conn.execute("UPDATE spotter_private.queue SET run_at = %s WHERE NOT delayed", [NOW])
    conn.execute("UPDATE spotter_private.leases SET expires_at = %s", [NOW])


if __name__ == "__main__":
    with connect(sys.argv[1]) as connection:
        make_platform(connection, studios=2, trainees=36, seed=1, now=NOW, days=10)
        platform = Platform(connection, sys.argv[1])
        for stage in (open_the_studios, coach_and_sweep, use_the_runtime, leave_work_waiting):
            stage(platform)
