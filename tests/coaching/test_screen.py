"""The screen names everyone whom a sweep would change, and nobody else for long."""

from contextlib import suppress

import psycopg
import pytest

from spotter import SpotterError
from spotter.coaching.library import Library
from spotter.coaching.library.composing import combines_candidates
from spotter.coaching.limits import Timeouts
from spotter.coaching.selection import Selection
from spotter.coaching.sweep.confirm import Confirm
from spotter.coaching.sweep.screen import screen
from spotter.coaching.sweep.steps import steps_for
from spotter.coaching.transaction import Database
from spotter.db.templates import SQL_ROOT
from testbed.row_by_row.rules import DEFAULTS
from tests.support.platform import NOW, ago, ahead
from tests.support.random_platform import COACHES, STUDIOS, RandomPlatform
from tests.support.seeds import seeds

STATE = " UNION ALL ".join(
    f"SELECT '{table}', (to_jsonb(kept) - '{{id,place}}'::text[])::text"
    f" FROM spotter_private.{table} AS kept"
    for table in ("items", "runs", "outbox", "absences")
)
LEAST_ACTIVE = """SELECT c.*, c.client_id AS entity, c.last_seen_at AS anchor,
    CASE WHEN rank() OVER (ORDER BY c.last_seen_at) > 1
        THEN 'someone is less active' END AS failed_gate,
    '{}'::jsonb AS evidence, '{}'::jsonb AS metadata FROM candidates AS c"""
SLOW = """SELECT c.*, c.client_id AS entity, c.created_at AS anchor,
    pg_sleep(0.1)::text AS failed_gate, '{}'::jsonb AS evidence, '{}'::jsonb AS metadata
    FROM candidates AS c"""


def suspects(platform, now=NOW):
    with Database(platform.conn, now=now).reading() as tx:
        types = tx.library.item_types
        screened = screen(tx, Selection(["s1"]), steps_for(tx.library, types), types)
    assert not screened.unscreened
    return {step: by_studio["s1"] for step, by_studio in screened.suspects.items()}


def after_confirming(world, screened):
    """Spotter's rows, were it to confirm the suspects, or everyone. Nothing is kept."""
    conn, everyone = world.platform.conn, Selection(STUDIOS)
    with (
        conn.transaction(force_rollback=True),
        Database(conn, now=world.now).writing(STUDIOS) as tx,
    ):
        types = tx.library.item_types
        work = dict.fromkeys(steps_for(tx.library, types), everyone)
        if screened:
            screening = screen(tx, everyone, list(work), types)
            assert not screening.unscreened
            work = screening.work(everyone)
        assert Confirm(tx, work, types).run().failures == []
        return sorted(conn.execute(STATE))


def act_as_a_coach(world):
    platform = world.platform
    item = world.pick(*platform.items())
    action, *arguments = world.pick(
        ["close"],
        ["close"],
        ["reopen"],
        ["snooze", world.now],
        ["reassign", [world.pick(*COACHES)]],
    )
    with suppress(SpotterError):  # Such as snoozing an item that is closed.
        getattr(platform.spotter, f"{action}_item")(
            platform.conn, item["studio_id"], item["id"], *arguments
        )


@seeds(0, 1, 2)
def test_confirming_the_suspects_changes_all_that_confirming_everyone_would(platform, seed):
    world = RandomPlatform(platform, seed)
    types = [*world.random.sample(list(DEFAULTS), 4), "INACTIVE", "TECHNIQUE_VIDEO"]
    for _ in range(8):
        for type in world.random.sample(types, 3):
            automation = world.automation(flows=True, type=type)
            if world.is_live(automation["studioId"]):
                platform.spotter.save_automations(platform.conn, automation)
        assert after_confirming(world, screened=True) == after_confirming(world, screened=False)
        platform.sweep(world.now)
        for _ in range(6):
            act_as_a_coach(world)
        world.pick(world.move_clock, world.change_standing)()
        world.change_data(10)
        world.keep_habits()


def test_what_needs_nothing_is_no_suspect(platform):
    platform.crowd(6)
    platform.add("technique_videos", "v1", created_at=ago(1))
    platform.add("programs", client_id="c6", updated_at=ago(9))
    platform.change("clients", "c5", status="FROZEN")
    platform.configure("TECHNIQUE_VIDEO", thresholdValue=3)
    waiting = [{"id": "rest", "type": "wait", "value": 5}, {"id": "call", "type": "task"}]
    platform.configure("NO_WORKOUT", flow={"nodes": waiting})
    assert suspects(platform) == {
        "INACTIVE": ["c1", "c2", "c3", "c4", "c6"],
        "NO_WORKOUT": ["c6"],
        "standing": ["c5"],
    }
    platform.sweep()
    platform.act("close", "INACTIVE:c1")
    platform.act("snooze", "INACTIVE:c2", ahead(1))
    platform.act("reassign", "INACTIVE:c3", ["other"])
    platform.spotter.add_item(platform.conn, "s1", "c5", "Call them")
    platform.configure("INACTIVE", cooldownDays=5)
    platform.change("clients", "c1", last_seen_at=ago(8))
    assert suspects(platform, ahead(hours=1)) == {}
    platform.change("clients", "c4", last_seen_at=NOW)
    platform.change("clients", "c6", coach_id="other")
    assert suspects(platform, ahead(1)) == {"INACTIVE": ["c4"], "owners": ["c6"], "snoozes": ["c2"]}


def test_an_anchor_that_was_only_rounded_makes_no_suspect(platform):
    platform.crowd(1)
    platform.sweep()
    platform.change("clients", "c1", last_seen_at=ago(10, milliseconds=400))
    assert suspects(platform) == {}


def test_each_item_of_a_flow_follows_the_anchor_and_then_rests(platform):
    platform.add("clients", "c1")
    platform.add("subscriptions", "sub", ends_at=ahead(3))
    rest = {"id": "rest", "type": "wait", "value": 1}
    tasks = [{"id": id, "type": "task"} for id in ("first", "second")]
    platform.configure("PLAN_EXPIRING", flow={"nodes": [tasks[0], rest, tasks[1]]})
    platform.sweep()
    platform.change("subscriptions", "sub", ends_at=ahead(6))
    platform.sweep(ahead(hours=1))
    platform.drain(ahead(1))
    platform.sweep(ahead(1))
    assert [item["evidence"]["endsOn"] for item in platform.items()] == ["2026-06-16"] * 2
    assert suspects(platform, ahead(1)) == {}


def test_a_matcher_that_compares_trainees_does_so_block_by_block(platform, tmp_path):
    platform.override(tmp_path, matchers__inactive=LEAST_ACTIVE.replace("> 1", "> 2"))
    for days in (10, 20, 30):
        platform.add("clients", f"c{days}", last_seen_at=ago(days))
    platform.configure("INACTIVE", tasks=[{"thresholdValue": 7}, {"thresholdValue": 14}])
    assert platform.sweep().total.raised == 4
    assert suspects(platform) == {}


def test_a_studio_with_no_suspect_is_never_locked(platform, dsn):
    platform.crowd(2, studios=2)
    platform.sweep()
    platform.change("clients", "c2", "gym2", last_seen_at=NOW)
    with psycopg.connect(dsn) as host:
        host.execute("SELECT spotter_private.lock_studio('gym1')")
        assert platform.sweep(timeouts=Timeouts(statement=1)).total.closed == 1


@pytest.mark.parametrize("batch_size", [2, 100])
def test_a_matcher_that_compares_trainees_always_sees_its_whole_studio(
    platform, tmp_path, batch_size
):
    platform.override(tmp_path, matchers__inactive=LEAST_ACTIVE)
    platform.crowd(8, studios=2)
    platform.change("clients", "c1", "gym1", last_seen_at=ago(30))
    platform.change("clients", "c3", "gym1", last_seen_at=ago(25))
    platform.change("clients", "c8", "gym2", last_seen_at=ago(20))
    platform.sweep(batch_size=batch_size)
    assert platform.open_keys() == ["INACTIVE:c1", "INACTIVE:c8"]
    assert platform.spotter.client_changed(platform.conn, "gym1", "c5").raised == 0
    (why,) = platform.spotter.why(platform.conn, "gym1", "c5", type="INACTIVE", now=NOW)
    assert why["reason"] == "someone is less active"

    platform.change("clients", "c1", "gym1", last_seen_at=NOW)
    platform.conn.execute("SELECT spotter.client_changed('gym1', 'c1')")
    platform.drain()
    assert platform.open_keys() == ["INACTIVE:c3", "INACTIVE:c8"]


@pytest.mark.parametrize(
    ("matcher", "combines"),
    [
        ("SELECT c.*, coalesce(rank() OVER (ORDER BY x), 0) FROM candidates c", True),
        ("SELECT c.*, (SELECT avg(x) FROM candidates) FROM candidates c", True),
        ("SELECT * FROM (SELECT * FROM candidates ORDER BY x LIMIT 3) c", True),
        ("SELECT DISTINCT ON (coach) c.* FROM Candidates c", True),
        ("WITH c AS (TABLE candidates) SELECT * FROM c, c AS d", True),
        ("SELECT c.*, (SELECT rank() OVER () FROM logs LIMIT 1) FROM candidates c", False),
        ("SELECT candidates.*, 'over' -- limit\nFROM candidates WHERE a IS DISTINCT FROM b", False),
        ("SELECT right(c.x, 1) FROM candidates c, unnest(y) WITH ORDINALITY", False),
    ],
)
def test_telling_whether_a_matcher_compares_trainees(matcher, combines):
    assert combines_candidates(matcher) == combines


def test_a_copy_of_a_shipped_matcher_is_screened_like_the_original():
    files = (SQL_ROOT / "matchers").glob("*.sql")
    copies = Library({f"matchers/{file.name}": file.read_text() for file in files})
    assert [type for type, each in copies.types.items() if copies.compares_trainees(each)] == []


def test_the_log_shows_which_matcher_took_the_screens_time(platform, tmp_path):
    platform.override(tmp_path, matchers__milestone=SLOW)
    platform.crowd(3)
    platform.sweep()
    steps = platform.rows("SELECT type, seconds FROM spotter.sweep_runs WHERE type = 'MILESTONE'")
    assert steps[0]["seconds"] >= 0.3  # Its sleeps. It has no suspect, and so no confirm.
