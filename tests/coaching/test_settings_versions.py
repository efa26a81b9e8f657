from concurrent.futures import ThreadPoolExecutor

import pytest

from spotter import Conflict, NotFound, Spotter
from spotter.db.connection import connect

spotter = Spotter()


def test_saving_what_was_read_changes_no_behaviour(platform):
    before = spotter.effective_automations(platform.conn)
    for read in spotter.list_automations(platform.conn, "s1"):
        assert not read.saved
        spotter.save_automations(platform.conn, read.document, if_version=read.version)
    assert spotter.effective_automations(platform.conn) == before
    with pytest.raises(NotFound, match="no studio"):
        spotter.get_automation(platform.conn, "s9", "INACTIVE")


def test_a_stale_version_saves_nothing(platform):
    conn = platform.conn
    stale = spotter.get_automation(conn, "s1", "inactive")
    platform.configure("INACTIVE", thresholdValue=3)
    current = spotter.get_automation(conn, "s1", "INACTIVE")
    for change in (
        lambda **v: spotter.save_automations(conn, stale.document, **v),
        lambda **v: spotter.update_automation(conn, "s1", "INACTIVE", {"name": "Away"}, **v),
        lambda **v: spotter.delete_automations(conn, "s1", "INACTIVE", **v),
    ):
        with pytest.raises(Conflict):
            change(if_version=stale.version)
    assert spotter.get_automation(conn, "s1", "INACTIVE") == current
    assert change(if_version=current.version).deleted == 1


def test_updates_of_different_fields_at_once_all_stay(platform, dsn):
    platform.configure("NO_WORKOUT", cooldownDays=2, thresholdByFrequency={"low": 9})
    changes = [
        {"name": "Away"},
        {"thresholdValue": 3},
        {"cooldownDays": None},
        {"thresholdByFrequency": {"high": 2}},
    ]

    def update(change):
        with connect(dsn) as conn:
            spotter.update_automation(conn, "s1", "NO_WORKOUT", change)

    with ThreadPoolExecutor(len(changes)) as pool:
        list(pool.map(update, changes))
    assert spotter.get_automation(platform.conn, "s1", "NO_WORKOUT").document == {
        "studioId": "s1",
        "type": "NO_WORKOUT",
        "enabled": True,
        "name": "Away",
        "thresholdValue": 3,
        "thresholdByFrequency": {"low": 9, "high": 2},
    }
