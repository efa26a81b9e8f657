"""Random platforms, changes and clock moves: the engine must agree with the plain Python model."""

from datetime import timedelta
from functools import partial
from itertools import product
from operator import itemgetter

import pytest

from spotter import SpotterError
from testbed.row_by_row.rules import DEFAULTS
from testbed.row_by_row.sweep import RowByRow
from tests.support.random_platform import COACHES, STUDIOS, RandomPlatform
from tests.support.seeds import seeds

# The model sets owners only when it sweeps a trainee, so not while their row is missing.
_SHARED = """studio_id, auto_key, client_id, status, resolved_by, anchor,
    CASE WHEN status <> 'DONE' AND (studio_id, client_id) IN (
        SELECT s.id, c.id FROM spotter_source.studios AS s
        JOIN spotter_source.clients AS c ON c.studio_id = s.id
    ) THEN owner_ids END AS owners"""
DIFFERENCES = f"""
    WITH engine AS (
        SELECT {_SHARED}, resolution, coalesce(
            evidence ->> 'since', evidence ->> 'endsOn', evidence ->> 'endedOn',
            evidence ->> 'updatedOn', evidence ->> 'day', evidence ->> 'week') AS date
        FROM spotter.inbox JOIN (SELECT id, anchor FROM spotter_private.items) AS hidden USING (id)
    ), model AS (
        SELECT {_SHARED}, coalesce(resolution, resolved_by), evidence ->> 'date'
        FROM row_by_row.items
    )
    SELECT 'engine' AS side, * FROM (TABLE engine EXCEPT TABLE model) AS extra
    UNION ALL SELECT 'model', * FROM (TABLE model EXCEPT TABLE engine) AS lacking"""

# When the model lets a coach act on `item`. The engine must refuse exactly the rest.
ALLOWED = {
    "close": "TRUE",
    "snooze": "status <> 'DONE'",
    "reassign": """%(coaches)s::text[] <@ ARRAY(
        SELECT id FROM spotter_source.coaches WHERE studio_id = item.studio_id AND active)""",
    "reopen": """status <> 'DONE' OR episode = (
        SELECT max(episode) FROM row_by_row.items
        WHERE (studio_id, type, entity, block)
            = (item.studio_id, item.type, item.entity, item.block))""",
}


def save(world, model, **which):
    automation = world.automation(**which)
    if not world.is_live(automation["studioId"]):
        return
    world.platform.spotter.save_automations(world.platform.conn, automation)
    key = automation["studioId"], automation["type"]
    ordinals = [block["ordinal"] for block in automation["tasks"]] or [0]
    model.db.execute(
        """UPDATE row_by_row.items
        SET status = 'DONE', snoozed_until = NULL, resolved_by = 'settings', resolved_at = now()
        WHERE studio_id = %s AND type = %s AND block <> ALL(%s::int[]) AND status <> 'DONE'""",
        [*key, ordinals],
    )


def act_as_a_coach(world, model):
    platform, place = world.platform, itemgetter("studio_id", "type", "block")
    blocks = set(map(place, platform.spotter.effective_automations(platform.conn)))
    if not (items := [item for item in platform.items() if place(item) in blocks]):
        return
    item = world.pick(*items)
    until, coaches = world.now + timedelta(2), [world.pick(*COACHES)]
    action, arguments, change = world.pick(
        (
            "close",
            [],
            """status = 'DONE', snoozed_until = NULL, resolved_at = now(),
            resolved_by = 'coach', resolution = NULL""",
        ),
        ("snooze", [until], "status = 'SNOOZED', snoozed_until = %(until)s"),
        ("reassign", [coaches], "pinned_coach_ids = %(coaches)s"),
        (
            "reopen",
            [],
            """kept_open = kept_open OR status = 'DONE', status = 'OPEN',
            snoozed_until = NULL, resolved_at = NULL, resolved_by = NULL, resolution = NULL""",
        ),
    )
    act = partial(
        getattr(platform.spotter, f"{action}_item"), platform.conn, item["studio_id"], item["id"]
    )
    allowed = model.db.execute(
        f"""UPDATE row_by_row.items AS item SET {change}
        WHERE studio_id = %(studio_id)s AND auto_key = %(auto_key)s AND ({ALLOWED[action]})""",
        {**item, "until": until, "coaches": coaches},
    ).rowcount
    if allowed:
        act(*arguments)
    else:
        with pytest.raises(SpotterError):
            act(*arguments)


@seeds(0, 1, 2, 4)
def test_the_engine_agrees_with_the_model(platform, seed):
    world, model = RandomPlatform(platform, seed), RowByRow(platform.dsn)
    platform.spotter.save_message_policy(platform.conn, {"quietHours": None})
    with model.db:
        for studio, type in product(STUDIOS, DEFAULTS):
            save(world, model, studio=studio, type=type)
        for _ in range(15):
            platform.sweep(world.now, batch_size=world.pick(3, 100, 100, 100))
            platform.drain(world.now)
            model.sweep(world.now)
            assert platform.rows(DIFFERENCES) == []
            # A mute that is made before the clock moves can be over by the next sweep.
            for step in world.random.sample([world.move_clock, world.change_standing], 2):
                step()
            world.change_data(14)
            world.keep_habits()
            for _ in range(3):
                save(world, model)
            for _ in range(6):
                act_as_a_coach(world, model)
    sent = "SELECT studio_id, client_id, body FROM spotter.messages WHERE status = 'sent'"
    assert sorted(platform.conn.execute(sent)) == sorted(each[:3] for each in model.outbox.sent)
    assert max(item["episode"] for item in platform.items()) > 1
