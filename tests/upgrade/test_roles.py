"""Roles that were set up for version 0.1.0."""

import psycopg
import pytest

from spotter import Spotter
from spotter.app.install import migrate
from tests.support.privileges import attempts, what_succeeds

AS_THE_MANUAL_SAID = """
    GRANT USAGE ON SCHEMA spotter TO {};
    GRANT SELECT ON spotter.inbox, spotter.flow_runs, spotter.messages TO app;
    GRANT SELECT ON spotter.tasks, spotter.objects TO app"""
CORE_TASK = "SELECT spotter.enqueue('core', 'sweep')"


@pytest.mark.parametrize("grantee", ["app", "PUBLIC"])
def test_an_upgrade_neither_cuts_off_nor_widens_a_role(conn, cli, new_role, grantee):
    dsn = new_role("app")
    conn.execute(AS_THE_MANUAL_SAID.format(grantee))
    before = what_succeeds(dsn, attempts(conn))
    assert {("use", "spotter.emit"), ("use", "spotter.tasks")} < before
    assert "spotter grant app read" in cli("migrate").stderr
    assert what_succeeds(dsn, attempts(conn)) == before | {("use", "spotter.may_act_as_core")}
    with psycopg.connect(dsn, autocommit=True) as app:
        app.execute(CORE_TASK)
        cli("grant", "app", "read")
        app.execute("SELECT * FROM spotter.inbox, spotter.tasks LIMIT 1")
        for call in (CORE_TASK, "SELECT spotter.form_filled('s1', 'queued')"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                app.execute(call)
    assert "role app" not in cli("migrate").stderr


@pytest.mark.parametrize(
    "rights",
    [
        """GRANT USAGE ON SCHEMA spotter, spotter_private, spotter_source TO app;
        GRANT ALL ON ALL TABLES IN SCHEMA spotter, spotter_private, spotter_source TO app""",
        "GRANT pg_read_all_data, pg_write_all_data TO app",
    ],
)
def test_a_role_with_its_own_rights_to_the_tables_keeps_the_python_api(conn, new_role, rights):
    dsn = new_role("app")
    conn.execute(rights)
    migrate(conn)
    with psycopg.connect(dsn) as app:
        assert not Spotter().client_changed(app, "s1", "c1").queued
        assert Spotter().add_item(app, "s1", "c1", "Call")
