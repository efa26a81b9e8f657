"""Each level, held to the table in docs/how-to/roles.md."""

import re
from datetime import UTC, datetime

import psycopg
import pytest
from psycopg.errors import InsufficientPrivilege

from spotter import Spotter
from spotter.app.install import migrate
from spotter.db.connection import connect
from spotter.db.privileges import change_levels, declared
from testbed.chaos.platform import APP
from testbed.versions import OtherVersion
from tests.support.docs import read
from tests.support.platform import NOW, ago, write_overrides
from tests.support.privileges import attempts, what_succeeds

# Whoever can write one of these can have a worker run their SQL, or give themselves a level.
GUARDED = ("installation", "routines", "versions", "grants", "overrides")


def documented(level):
    page = read("how-to/roles.md")
    includes, uses = re.search(rf"^\| `{level}` \|(.*?)\|(.*)\|$", page, re.MULTILINE).groups()
    own = {f"spotter.{name}" for name in re.findall(r"`(\w+)`", uses) if name != "core"}
    return own.union(*map(documented, re.findall(r"`(\w+)`", includes)))


@pytest.fixture
def at(conn, new_role):
    """The DSN of a new role with these levels."""

    def role(*levels):
        dsn = new_role("web")
        change_levels(conn, "web", add=levels)
        return dsn

    return role


def test_every_object_has_a_decision(conn):
    listed = {name for level in declared().values() for names in level.values() for name in names}
    needing_one = """
        SELECT oid::regclass::text FROM pg_class
        WHERE relnamespace::regnamespace::text ~ '^spotter(_private)?$'
            AND relkind IN ('r', 'p', 'v', 'm')
        UNION SELECT oid::regproc::text FROM pg_proc WHERE pronamespace = 'spotter'::regnamespace
            OR (pronamespace = 'spotter_private'::regnamespace AND prosecdef)"""
    present = {name for (name,) in conn.execute(needing_one)}
    assert present - listed == set(), "give each its level in sql/privileges.toml"
    assert {name for name in listed if "." in name} - present == set()


def test_no_function_is_open_to_public_or_to_a_callers_search_path(conn):
    query = """
        SELECT proname FROM pg_proc WHERE pronamespace::regnamespace::text ~ '^spotter' AND (
            has_function_privilege('public', oid, 'EXECUTE')
            OR (prosecdef AND coalesce(proconfig::text, '') !~ 'search_path=[^=]*pg_temp"')
        )"""
    assert conn.execute(query).fetchall() == []


def test_a_role_with_no_level_can_use_nothing(conn, new_role):
    dsn = new_role("web")
    assert what_succeeds(dsn, attempts(conn)) == set()
    conn.execute("GRANT USAGE ON SCHEMA spotter, spotter_private, spotter_source TO web")
    assert what_succeeds(dsn, attempts(conn)) == set()


@pytest.mark.parametrize("level", ["read", "inbox", "tasks"])
def test_a_level_can_use_what_the_manual_lists_and_nothing_else(conn, at, level):
    assert what_succeeds(at(level), attempts(conn)) == {("use", n) for n in documented(level)}


def test_the_python_level_owns_nothing_and_cannot_reach_the_hosts_tables(conn, at):
    tried = attempts(conn)
    allowed = what_succeeds(at("python"), tried)
    public = {each for each in allowed if not each[1].startswith("spotter_private.")}
    assert public == {("use", name) for name in documented("python")}
    assert {action for action, _ in allowed} == {"use", "insert", "update", "delete"}
    written = {name.partition(".")[2] for action, name in allowed if action != "use"}
    assert "items" in written and written.isdisjoint(GUARDED)


def test_the_python_level_is_enough_for_the_whole_api(platform, at, tmp_path):
    dsn, spotter = at("python"), Spotter()
    platform.add("clients", "c1", last_seen_at=ago(8))
    platform.add("form_templates", "f1")
    platform.add("form_responses", "r1")
    platform.conn.execute("""
        GRANT USAGE ON SCHEMA spotter_source TO web;
        GRANT SELECT ON ALL TABLES IN SCHEMA spotter_source TO web""")
    (tmp_path / "note.txt").write_text("hello")
    settings = {"studioId": "s1", "type": "INACTIVE", "notify": True, "notifyBody": "Hello"}
    with connect(dsn) as conn:
        spotter.save_message_policy(conn, {"studioId": "s1", "maxPerDay": 1})
        spotter.preview(conn, settings)
        spotter.save_automations(conn, settings)
        assert not spotter.sweep(dsn, now=NOW).failures
        assert spotter.why(conn, "s1", "c1") and spotter.effective_automations(conn)
        (item,) = spotter.form_filled(conn, "s1", "r1")
        spotter.reassign_item(conn, "s1", item["id"], ["other"])
        spotter.install_app(conn, APP)
        spotter.emit(conn, "chaos", "counted", {"number": 1})
        spotter.retry_task(conn, _cancelled(spotter, conn))
        spotter.add_folder(conn, "notes", tmp_path)
        spotter.add_user(conn, "coach")
        spotter.add_members(conn, "notes", ["coach"])
        spotter.queue_reindex(conn, "notes")
        sent = []
        spotter.drain(dsn, apps=[APP], now=NOW, sender=sent.append)
        assert len(sent) == 1 and spotter.list_objects(conn, "notes")
        assert {task["status"] for task in spotter.list_tasks(conn)} == {"succeeded"}
        spotter.uninstall_app(conn, "chaos")


def _cancelled(spotter, conn):
    id = spotter.enqueue(conn, "chaos", "third", {"number": 2}, idempotency_key="once")
    spotter.cancel_task(conn, id)
    return id


def test_the_tasks_level_cannot_act_as_core(conn, at):
    Spotter.install_app(conn, APP)
    with psycopg.connect(at("tasks"), autocommit=True) as web:
        web.execute("SELECT spotter.emit('chaos', 'counted'), spotter.enqueue('chaos', 'first')")
        for call in (
            "emit('core', 'client_changed')",
            "enqueue('core', 'sweep')",
            "enqueue_many('core', 'sweep', '[{}]')",
        ):
            with pytest.raises(InsufficientPrivilege, match="not for core"):
                web.execute(f"SELECT spotter.{call}")
        conn.execute("GRANT EXECUTE ON FUNCTION spotter.may_act_as_core TO web")
        web.execute("SELECT spotter.enqueue('core', 'sweep')")


@pytest.mark.parametrize("by_set_role", [False, True])
def test_the_first_three_levels_cannot_move_the_clock(platform, at, by_set_role):
    platform.add("clients", "c1")
    Spotter.add_user(platform.conn, "coach", "coach@example.com")
    platform.conn.execute(
        """INSERT INTO spotter_private.email_tokens (token_hash, user_id, email, expires_at)
        VALUES (sha256('expired'), 'coach', 'coach@example.com', '2020-01-02')"""
    )
    dsn, moved = at("read", "inbox", "tasks"), datetime(2020, 1, 1, tzinfo=UTC)
    with psycopg.connect(platform.dsn if by_set_role else dsn, autocommit=True) as web:
        web.execute(f"SET spotter.now = '{moved}'; SET ROLE {'web' if by_set_role else 'NONE'}")
        query = """SELECT spotter.verify_email('expired'), spotter.now(), created_at
            FROM spotter.add_item('s1', 'c1', 'Call')"""
        user, *times = web.execute(query).fetchone()
        assert user is None and moved not in times
        change_levels(platform.conn, "web", add=["python"])
        assert web.execute(query).fetchone() == ("coach", moved, moved)


def test_the_inbox_level_changes_items_that_apps_hear_of(platform, at):
    platform.add("clients", "c1")
    platform.conn.execute(
        """INSERT INTO spotter_private.apps (slug, manifest, subscriptions)
        VALUES ('listener', '{}', '{core:inbox_item_opened,core:inbox_item_closed}')"""
    )
    with psycopg.connect(at("inbox")) as web:
        [(id,)] = web.execute("SELECT id FROM spotter.add_item('s1', 'c1', 'Call')")
        for call in (
            "reassign_item('s1', %s, '{other}')",
            "snooze_item('s1', %s, '2100-01-01')",
            "close_item('s1', %s)",
            "reopen_item('s1', %s)",
        ):
            web.execute(f"SELECT spotter.{call}", [id])
    assert len(platform.rows("SELECT FROM spotter.events")) == 3


def test_a_callers_temporary_table_cannot_stand_in_for_a_source(platform, at, tmp_path):
    platform.conn.execute("CREATE TABLE public.people (LIKE spotter_source.clients)")
    write_overrides(tmp_path, sources__clients="SELECT * FROM people")
    migrate(platform.conn, tmp_path)
    with psycopg.connect(at("inbox")) as web:
        web.execute("""CREATE TEMP TABLE people AS
            SELECT 's1' AS studio_id, 'c1' AS id, NULL::timestamptz AS deleted_at""")
        with pytest.raises(psycopg.errors.NoDataFound, match="no trainee"):
            web.execute("SELECT spotter.add_item('s1', 'c1', 'Call')")


def test_levels_are_added_printed_and_revoked(conn, cli, new_role):
    name = 'Web "app"'
    dsn, tried = new_role(name), [each for each in attempts(conn) if each[0] == "use"]

    def usable():
        return {name for _, name in what_succeeds(dsn, tried)}

    statements = cli("grant", name, "inbox", "--sql").stdout
    assert usable() == set()
    conn.execute(statements)
    assert "inbox, tasks" in cli("grant", name, "tasks").stdout
    assert usable() == documented("inbox") | documented("tasks")
    cli("revoke", name, "inbox")
    migrate(conn)
    assert usable() == documented("tasks")
    cli("revoke", name)
    assert usable() == set()
    assert "no role 'public'" in cli("grant", "public", "read", code=1).stderr
    assert "that owns" in cli("grant", name, "python", "--dsn", dsn, code=1).stderr


def test_a_level_gains_new_objects_but_a_new_role_of_the_same_name_gains_nothing(
    conn, cli, at, new_role, tmp_path
):
    at("read")
    new_role("gone")
    change_levels(conn, "gone", add=["read"])
    conn.execute("DROP OWNED BY gone; DROP ROLE gone; CREATE ROLE gone")
    later = OtherVersion(tmp_path)
    later.write("routines/90_badges.sql", "CREATE OR REPLACE VIEW spotter.badges AS SELECT 1 AS n;")
    later.replace("privileges.toml", '"spotter.inbox",', '"spotter.inbox", "spotter.badges",')
    cli("migrate", env=later.environment)
    query = "SELECT has_table_privilege(%s, 'spotter.badges', 'SELECT')"
    assert conn.execute(query, ["web"]).fetchone() == (True,)
    assert conn.execute(query, ["gone"]).fetchone() == (False,)


def test_an_administrators_migrate_leaves_everything_with_the_owner(empty_dsn, cli, tmp_path):
    later = OtherVersion(tmp_path)
    later.widen_the_inbox()
    with connect(empty_dsn) as admin:
        admin.execute(f"CREATE ROLE engine; GRANT CREATE ON DATABASE {admin.info.dbname} TO engine")
        try:
            admin.execute("SET ROLE engine")
            migrate(admin)
            cli("migrate", "--dsn", empty_dsn, env=later.environment)
            owners = """SELECT DISTINCT proowner::regrole::text FROM pg_proc
                WHERE pronamespace = 'spotter'::regnamespace"""
            assert admin.execute(owners).fetchall() == [("engine",)]
        finally:
            admin.execute("RESET ROLE; DROP OWNED BY engine CASCADE; DROP ROLE engine")


def test_a_plain_grant_of_select_is_enough_to_read_the_inbox(conn, new_role):
    with psycopg.connect(new_role("analyst")) as analyst:
        conn.execute("GRANT pg_read_all_data TO analyst")
        assert analyst.execute("SELECT * FROM spotter.inbox").fetchall() == []
