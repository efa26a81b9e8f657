"""What version 0.1.0 stored about messages."""

import json
from datetime import timedelta

from spotter import Spotter
from spotter.app.install import migrate
from tests.support.platform import Platform, ago
from tests.upgrade.sequels import DUMPED_AT

BODY = "{{first name}} {nickname} {days} :-}}"
AS_IT_READ = "{Trainee} {nickname} 8 :-}}"
STORE = """INSERT INTO spotter_private.automations
    (studio_id, type, enabled, notify, notify_body, plan_ids, once, document)
    VALUES ('old', 'INACTIVE', TRUE, TRUE, %s, '{}', FALSE, %s)"""


def test_quiet_hours_become_the_platforms_policy(conn):
    conn.execute("UPDATE spotter_private.quiet_hours SET starts = '22:30', ends = '06:00'")
    migrate(conn)
    assert Spotter().message_policy(conn, "s1")["quietHours"] == {"from": "22:30", "until": "06:00"}


def test_a_stored_body_sends_as_it_did_and_can_be_saved_again(conn, dsn):
    document = {"studioId": "old", "type": "INACTIVE", "notify": True, "notifyBody": BODY}
    conn.execute(STORE, [BODY, json.dumps(document)])
    migrate(conn)
    platform = Platform(conn, dsn)
    platform.studio("old")
    for client in ("before", "after"):
        platform.add("clients", client, studio_id="old", last_seen_at=ago(8))
        platform.sweep(studio_ids=["old"])
        assert [m.body for m in platform.drain() if m.studio_id == "old"] == [AS_IT_READ]
        exported = platform.spotter.export_automations(conn, ["old"])
        (warning,) = platform.spotter.save_automations(conn, exported).warnings
        assert "{nickname}" in warning
    assert platform.spotter.save_automations(conn, document).saved == 1


def test_a_blocks_message_that_waited_through_the_upgrade_follows_a_save(conn, dsn):
    migrate(conn)
    spotter, sent = Spotter(), []
    blocks = [{"thresholdValue": 4, "notify": True, "notifyBody": "Corrected"}, {}, {}]
    correction = {"studioId": "s1", "tasks": blocks}
    types = ("INACTIVE", "FORM_FILLED", "SUBSCRIPTION_ASSIGNED")
    spotter.save_automations(conn, [{**correction, "type": type} for type in types])
    for hours in (1, 9):
        spotter.drain(dsn, now=DUMPED_AT + timedelta(hours=hours), sender=sent.append)
    own = {(m.trigger_type, m.body) for m in sent if m.studio_id == "s1"}
    assert own >= {(type, "Corrected") for type in types}
