from collections import Counter
from decimal import Decimal

import psycopg
import pytest

from spotter import NotFound
from spotter.coaching.fates import about_silent_runs
from tests.support.platform import NOW, ago, ahead
from tests.support.random_platform import CLIENTS, STUDIOS, RandomPlatform
from tests.support.seeds import seeds


def loads(platform, studio):
    live = (
        item
        for item in platform.items()
        if item["status"] != "DONE" and item["studio_id"] == studio
    )
    return Counter(coach for item in live for coach in item["owner_ids"])


@seeds(0, 1)
def test_a_preview_equals_the_save_and_sweep_that_follow(platform, seed):
    world, spotter, seen = RandomPlatform(platform, seed), platform.spotter, Counter()
    for _ in range(40):
        world.move_clock()
        world.change_data(4)
        automation = world.automation(flows=True, type=world.pick("INACTIVE", None, None))
        studio, before = automation["studioId"], platform.items()
        preview = spotter.preview(platform.conn, automation)
        assert platform.items() == before

        saved = spotter.save_automations(platform.conn, automation)
        done = platform.sweep(world.now, studio_ids=[studio], types=[automation["type"]]).total.add(
            saved
        )
        coaches = preview.pop("coaches")
        assert preview.pop("warnings") == saved.warnings
        assert preview.pop("notices") == saved.notices + about_silent_runs(done.silent_runs)
        # Other types' messages share the caps, so what becomes of these takes a whole sweep to say.
        written = sum(each["count"] for each in preview.pop("messageFates"))
        assert written == done.fates.counts.total() >= preview.pop("messages")
        assert len(preview.pop("messageSamples")) >= min(written, 3)
        assert preview == {name: getattr(done, name) for name in preview}
        assert Counter({coach["coachId"]: coach["after"] for coach in coaches}) == loads(
            platform, studio
        )
        seen.update(preview, messages=written)
    assert all(seen[name] for name in ("raised", "closed", "reassigned", "runs", "messages"))


@seeds(0, 1)
def test_why_agrees_with_the_sweep_for_every_trainee(platform, seed):
    world, spotter = RandomPlatform(platform, seed), platform.spotter
    for _ in range(4):
        for _ in range(8):
            spotter.save_automations(platform.conn, world.automation())
        world.move_clock()
        world.change_data(20)
        verdicts = [
            (studio, verdict)
            for studio in STUDIOS
            for client in CLIENTS
            for verdict in spotter.why(platform.conn, studio, client)
        ]
        platform.sweep(world.now)
        on = {
            (rule["studio_id"], rule["type"], rule["block"])
            for rule in spotter.effective_automations(platform.conn)
            if rule["enabled"]
        }
        open_items = {
            (item["studio_id"], item["auto_key"])
            for item in platform.items()
            if item["status"] == "OPEN"
            and item["type"] != "NEW_CLIENT_IN_PLAN"
            and (item["studio_id"], item["type"], item["block"]) in on
        }
        promised = {
            (studio, verdict["key"])
            for studio, verdict in verdicts
            if verdict["type"] != "NEW_CLIENT_IN_PLAN"
            and verdict["reason"].startswith(("the next sweep", "its item is open"))
        }
        assert open_items == promised != set()


def test_why_names_the_gate_with_its_numbers(platform, cli):
    def reason(type, now=NOW):
        (verdict,) = platform.spotter.why(platform.conn, "s1", "c1", type=type, now=now)
        return verdict["reason"]

    platform.add("clients", "c1", last_seen_at=ago(9))
    platform.add("programs", type="NUTRITION", daily_kcal=[Decimal(2000)])
    platform.add("meal_logs", calories=1640, consumed_at=ago(1))
    assert reason("CALORIE_UNDER") == "off"
    platform.configure("CALORIE_UNDER")
    assert reason("CALORIE_UNDER") == "18% under, threshold 20%"

    night = ahead(hours=10)
    platform.configure("INACTIVE", messageOldLapses=True, notify=True, notifyBody="Hi")
    platform.sweep(night)
    assert reason("INACTIVE", night) == "its item is open; message held until 08:00"
    platform.act("close", "INACTIVE:c1")
    assert reason("INACTIVE", ahead(1)) == "closed by a coach on 10 June, same episode"
    platform.change("clients", "c1", status="FROZEN")
    assert cli.json("why", "s1", "c1", "--type", "inactive")[0]["reason"] == "frozen"
    with pytest.raises(NotFound, match="no trainee 'c9'"):
        platform.spotter.why(platform.conn, "s1", "c9")


def test_why_and_preview_need_no_lock_or_write_and_leave_no_setting(platform, dsn):
    platform.crowd(1)
    with psycopg.connect(dsn) as writer, psycopg.connect(dsn) as reader:
        writer.execute("SELECT spotter_private.lock_studio('s1')")
        reader.execute("SET TRANSACTION READ ONLY; SET LOCAL work_mem = '5MB'")
        assert (
            platform.spotter.preview(reader, {"studioId": "s1", "type": "INACTIVE"})["raised"] == 1
        )
        assert platform.spotter.why(reader, "s1", "c1")[0]["key"] == "INACTIVE:c1"
        assert reader.execute("SHOW work_mem").fetchone() == ("5MB",)
