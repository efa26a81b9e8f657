"""The override folder is stored in the database, and every process uses what is stored."""

import json

import pytest

from spotter import InvalidInput
from spotter.app.install import migrate
from spotter.db.templates import SQL_ROOT
from testbed.processes import eventually
from tests.support.platform import SHIPPED, ago, ahead, write_overrides

CLIENTS = (SQL_ROOT / "sources/clients.sql").read_text()
INACTIVE = (SQL_ROOT / "matchers/inactive.sql").read_text()
MINE = "[MINE]\nenabled = true\nthreshold = 1\ntitle = {en = 'Mine', he = 'Mine'}"
WAITING = {"nodes": [{"id": "rest", "type": "wait", "value": 1}, {"id": "go", "type": "task"}]}


def only(prefix):
    return f"{CLIENTS}WHERE id LIKE '{prefix}%'"


@pytest.fixture
def two(platform):
    for client in ("a1", "b1"):
        platform.add("clients", client, last_seen_at=ago(9))
    return platform


def test_a_process_with_no_folder_uses_the_stored_one(two, tmp_path, cli):
    two.override(tmp_path, sources__clients=only("a"))
    assert cli.json("sweep", "--dry-run")["raised"] == 1
    assert "no trainee 'b1'" in cli("why", "s1", "b1", code=1).stderr
    outcome = SHIPPED.client_changed(two.conn, "s1", "a1")
    assert (outcome.raised, outcome.queued) == (1, False)
    assert cli.json("sweep")["raised"] == 0


def test_another_folder_is_tried_by_readers_and_ignored_by_writers(two, tmp_path, cli):
    two.override(tmp_path, sources__clients=only("a"))
    write_overrides(tmp_path, sources__clients=CLIENTS)
    assert cli.json("sweep", "--dry-run", "--sql-dir", tmp_path)["raised"] == 2
    assert cli("sweep", "--sql-dir", tmp_path).stderr.count("differs from the SQL in force") == 1
    assert two.open_keys() == ["INACTIVE:a1"]


def test_a_running_worker_takes_up_an_edit_and_fails_nothing(two, tmp_path, cli):
    two.override(tmp_path, matchers__inactive=f"{INACTIVE}WHERE c.client_id = 'a1'")
    worker = cli.start("run", "--sql-dir", tmp_path)
    eventually(lambda: two.task_statuses("sweep") == ["succeeded"])
    two.override(tmp_path, matchers__inactive=f"{INACTIVE}WHERE c.client_id = 'b1'")
    two.conn.execute("RESET spotter.now; SELECT spotter.enqueue('core', 'sweep')")
    eventually(lambda: two.task_statuses("sweep") == ["succeeded"] * 2)
    assert two.open_keys() == ["INACTIVE:b1"]
    assert worker.poll() is None


def test_migrate_keeps_what_is_stored_and_its_search_path_until_told_otherwise(two, tmp_path, cli):
    two.conn.execute("""
        CREATE SCHEMA gym;
        CREATE TABLE gym.people AS SELECT * FROM spotter_source.clients WHERE id = 'a1';
        SET search_path = gym""")
    two.override(tmp_path, sources__clients="SELECT * FROM people")
    assert "the stored override folder" in cli("migrate").stdout
    assert cli.json("sweep")["raised"] == 1
    cli("inbox", "add", "s1", "a1", "Call")
    cli("migrate", "--shipped", "--sql-dir", tmp_path, code=2)
    cli("migrate", "--shipped")
    assert cli.json("sweep")["raised"] == 1


def test_the_first_upgrade_needs_the_folder_that_was_in_force(two, tmp_path):
    two.override(tmp_path, sources__clients=only("a"))
    two.conn.execute("DELETE FROM spotter_private.overrides")
    with pytest.raises(InvalidInput, match="Give it this once"):
        migrate(two.conn)
    migrate(two.conn, tmp_path)
    migrate(two.conn)


def test_sources_with_none_of_the_known_studios_need_force(platform, tmp_path, cli):
    platform.override(tmp_path, sources__studios="SELECT * FROM spotter_source.studios")
    platform.configure("INACTIVE")
    platform.conn.execute("DELETE FROM spotter_source.studios")
    assert "none of the studios" in cli("migrate", "--shipped", code=1).stderr
    cli("migrate", "--shipped", "--force")


def test_pull_writes_out_what_is_stored_and_overwrites_nothing(two, tmp_path, cli):
    assert "nothing to write" in cli("matchers", "pull", tmp_path / "out").stdout
    two.override(tmp_path / "in", catalogue=MINE, matchers__mine=f"-- שלום\n{INACTIVE}")
    cli("matchers", "pull", tmp_path / "out")
    for name in ("catalogue.toml", "matchers/mine.sql"):
        assert (tmp_path / "out" / name).read_text() == (tmp_path / "in" / name).read_text()
    assert "these files exist" in cli("matchers", "pull", tmp_path / "out", code=1).stderr


def test_a_stored_template_cannot_reach_python(two, tmp_path):
    escape = "{{ source.__func__.__globals__['re'].sys.exit(3) }}"
    with pytest.raises(Exception, match=r"matchers/inactive\.sql, line 1: access to attribute"):
        two.override(tmp_path, matchers__inactive=escape)


def test_a_disabled_type_raises_closes_and_sends_nothing_until_enabled(two, cli):
    two.configure("INACTIVE", notify=True, notifyBody="Hi")
    two.sweep()
    cli("matchers", "disable", "inactive")
    two.add("clients", "c1", last_seen_at=ago(9))
    two.change("clients", "a1", last_seen_at=ago())
    total = two.sweep().total
    assert (total.raised, total.closed, two.drain()) == (0, 0, [])
    assert "disabled" in SHIPPED.why(two.conn, "s1", "c1", type="INACTIVE")[0]["reason"]
    findings = json.loads(cli.start("doctor", "--json").communicate()[0])["findings"]
    assert any("INACTIVE is disabled" in finding["message"] for finding in findings)

    cli("matchers", "enable", "INACTIVE")
    total = two.sweep().total
    assert (total.raised, total.closed) == (1, 1)
    assert sorted(message.client_id for message in two.drain()) == ["b1", "c1"]
    assert "unknown type" in cli("matchers", "disable", "nope", code=1).stderr


def test_a_type_in_use_is_removed_only_by_force(two, tmp_path):
    two.override(tmp_path, catalogue=MINE, matchers__mine=INACTIVE)
    two.sweep(client_id="a1")
    two.configure("MINE", flow=WAITING)
    two.sweep()
    with pytest.raises(InvalidInput, match="MINE: 1 live item, 1 run under way, settings in 1"):
        migrate(two.conn, shipped=True)
    assert two.open_keys("MINE") == ["MINE:a1"]

    migrate(two.conn, shipped=True, force=True)
    two.drain(ahead(2))
    assert two.statuses("MINE") == {"MINE:a1": "DONE"}
    assert [run["status"] for run in two.runs()] == ["cancelled"]
    assert SHIPPED.export_automations(two.conn) == []
    assert len(two.open_keys("INACTIVE")) == 2
