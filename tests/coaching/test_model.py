"""Random platforms, changes and clock moves: the engine must agree with the plain Python model."""

from datetime import timedelta
from functools import partial
from operator import itemgetter

import pytest

from spotter import SpotterError
from testbed.row_by_row.sweep import RowByRow
from tests.support.random_platform import COACHES, RandomPlatform

STATE = """SELECT studio_id, auto_key, status, resolved_by, anchor,
    CASE WHEN status <> 'DONE' THEN owner_ids END AS owners FROM {} ORDER BY 1, 2"""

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


def save(world, model):
    automation = world.automation()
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
    item = world.pick(*(item for item in platform.items() if place(item) in blocks))
    until, coaches = world.now + timedelta(2), [world.pick(*COACHES)]
    action, arguments, change = world.pick(
        (
            "close",
            [],
            "status = 'DONE', snoozed_until = NULL, resolved_at = now(), resolved_by = 'coach'",
        ),
        ("snooze", [until], "status = 'SNOOZED', snoozed_until = %(until)s"),
        ("reassign", [coaches], "pinned_coach_ids = %(coaches)s"),
        (
            "reopen",
            [],
            """kept_open = kept_open OR status = 'DONE', status = 'OPEN',
            snoozed_until = NULL, resolved_at = NULL, resolved_by = NULL""",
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


@pytest.mark.parametrize("seed", range(4))
def test_the_engine_agrees_with_the_model(platform, seed):
    world, model = RandomPlatform(platform, seed), RowByRow(platform.dsn)
    with model.db:
        for _ in range(20):
            save(world, model)
        for _ in range(15):
            platform.sweep(world.now, batch_size=world.pick(3, 100, 100, 100))
            model.sweep(world.now)
            assert platform.rows(STATE.format("spotter_private.items")) == platform.rows(
                STATE.format("row_by_row.items")
            )
            world.move_clock()
            world.change_data(12)
            for _ in range(3):
                save(world, model)
                act_as_a_coach(world, model)
    sent = [(each["studio_id"], each["client_id"], each["body"]) for each in platform.messages()]
    assert sorted(sent) == sorted(model.messages)
    assert max(item["episode"] for item in platform.items()) > 1
