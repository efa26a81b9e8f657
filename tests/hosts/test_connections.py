"""The connections that hosts really hold."""

import inspect
from contextlib import closing, suppress
from datetime import timedelta

import django.db
import psycopg
import psycopg2
import pytest
from django.db import transaction
from django.test import override_settings
from sqlalchemy import event, orm, text

from spotter import NotFound, Spotter, SpotterError, dsn_of
from spotter.db.privileges import change_levels
from testbed.frameworks import django_database, sqlalchemy_engine, sqlalchemy_url
from tests.support.platform import NOW

spotter = Spotter()


def test_django_commits_and_rolls_back_what_spotter_did(gym, dsn):
    with django_database(dsn) as connection:
        with suppress(ZeroDivisionError), transaction.atomic():
            assert spotter.form_filled(connection, "s1", "r1").raised == 1
            raise ZeroDivisionError
        assert gym.items() == []
        with transaction.atomic():
            with pytest.raises(NotFound):
                spotter.close_item(connection, "s1", 0)
            spotter.form_filled(connection, "s1", "r1")
            assert gym.items() == []
        assert gym.open_keys() == ["FORM_FILLED:r1"]
        spotter.add_item(connection, "s1", "c1", "With no transaction of Django's")
        assert len(gym.items()) == 2


@pytest.mark.parametrize("use_tz", [True, False])
def test_djangos_adapters_change_no_result(gym, dsn, use_tz):
    gym.sweep()
    spotter.add_item(gym.conn, "s1", "c1", "Call", metadata={"kg": 80})

    def read(conn):
        page = spotter.inbox(conn, "s1", limit=1)
        rest = spotter.inbox(conn, "s1", cursor=page.next_cursor)
        return page, rest, spotter.cards(conn, "s1"), spotter.timeline(conn, "s1", "c1")

    with django_database(dsn) as connection, override_settings(USE_TZ=use_tz):
        assert read(connection) == read(gym.conn)
        assert spotter.inbox(connection, "s1")[0]["created_at"] - NOW == timedelta(0)


def test_djangos_own_rules_hold(gym, dsn):
    with django_database(dsn, CONN_MAX_AGE=None) as connection:
        with transaction.atomic():
            transaction.set_rollback(True)
            with pytest.raises(transaction.TransactionManagementError):
                spotter.form_filled(connection, "s1", "r1")
        process = connection.connection.info.backend_pid
        gym.conn.execute("SELECT pg_terminate_backend(%s, 5000)", [process])
        with pytest.raises(django.db.OperationalError):
            spotter.inbox(connection, "s1")
        connection.close_if_unusable_or_obsolete()  # As at the end of each request.
        assert spotter.inbox(connection, "s1") == []


@pytest.mark.parametrize(
    "opened",
    [
        lambda engine: engine.connect(),
        orm.Session,
        lambda engine: closing(orm.scoped_session(orm.sessionmaker(engine))),
    ],
    ids=["connection", "session", "scoped session"],
)
def test_sqlalchemy_commits_and_rolls_back_though_it_sent_no_statement(gym, dsn, opened):
    with sqlalchemy_engine(dsn) as engine, opened(engine) as host:
        spotter.add_item(host, "s1", "c1", "Rolled back")
        host.rollback()
        spotter.form_filled(host, "s1", "r1")
        assert gym.items() == []
        host.commit()
        assert [item["auto_key"] for item in gym.items()] == ["FORM_FILLED:r1"]


def test_a_session_is_flushed_and_its_savepoints_hold(gym, dsn):
    class Base(orm.DeclarativeBase):
        pass

    class Response(Base):
        __tablename__, __table_args__ = "form_responses", {"schema": "spotter_source"}
        id: orm.Mapped[str] = orm.mapped_column(primary_key=True)
        studio_id: orm.Mapped[str] = orm.mapped_column(default="s1")
        client_id: orm.Mapped[str] = orm.mapped_column(default="c1")
        form_template_id: orm.Mapped[str] = orm.mapped_column(default="f1")

    with sqlalchemy_engine(dsn) as engine, orm.Session(engine) as session, session.begin():
        session.add(Response(id="r2"))
        spotter.form_filled(session, "s1", "r2")
        savepoint = session.begin_nested()
        spotter.form_filled(session, "s1", "r1")
        savepoint.rollback()
        event.listen(session, "after_flush", lambda *_: spotter.form_filled(session, "s1", "r3"))
        session.add(Response(id="r3"))
    assert gym.open_keys() == ["FORM_FILLED:r2", "FORM_FILLED:r3"]


def test_sqlalchemy_learns_of_a_connection_that_broke(gym, dsn):
    with sqlalchemy_engine(dsn) as engine, engine.connect() as host:
        process = host.scalar(text("SELECT pg_backend_pid()"))
        gym.conn.execute("SELECT pg_terminate_backend(%s, 5000)", [process])
        with pytest.raises(psycopg.OperationalError):
            spotter.inbox(host, "s1")
        host.rollback()
        assert spotter.inbox(host, "s1") == []


def test_every_method_says_what_to_do_about_psycopg2(dsn):
    methods = {name: getattr(spotter, name) for name in dir(spotter) if not name.startswith("_")}
    taking = {
        name: method
        for name, method in methods.items()
        if callable(method) and "conn" in inspect.signature(method).parameters
    }
    assert {"form_filled", "raise_event", "inbox", "emit", "why", "add_user"} < taking.keys()
    with closing(psycopg2.connect(dsn)) as old:
        for method in taking.values():
            with pytest.raises(SpotterError, match=r"psycopg2.*SELECT spotter\.form_filled"):
                method(conn=old)


def test_what_is_no_connection_is_named(dsn):
    with sqlalchemy_engine(dsn, "psycopg2") as engine, engine.connect() as old:
        for given, advice in [(old, r"postgresql\+psycopg:"), (engine, "Engine"), (dsn, "str")]:
            with pytest.raises(SpotterError, match=advice) as caught:
                spotter.inbox(given, "s1")
            assert dsn not in str(caught.value)


def test_a_connection_in_place_of_a_dsn_is_pointed_to_dsn_of(dsn):
    with django_database(dsn) as connection:
        for method in (spotter.migrate, spotter.sweep, spotter.drain):
            with pytest.raises(SpotterError, match=r"not a ConnectionProxy.*dsn_of\("):
                method(connection)


def test_an_engine_gives_its_dsn(gym, dsn):
    with sqlalchemy_engine(dsn) as engine:
        assert spotter.sweep(dsn_of(engine), now=NOW).total.raised == 1
        assert engine.pool.checkedout() == 0


def test_sqlalchemys_url_is_a_dsn(dsn):
    assert spotter.migrate(str(sqlalchemy_url(dsn))) == []


def test_pipeline_mode_is_refused_before_anything_is_sent(gym, dsn):
    with psycopg.connect(dsn) as host:
        with host.pipeline():
            host.execute("UPDATE spotter_source.clients SET first_name = 'Kept'")
            with pytest.raises(SpotterError, match="pipeline"):
                spotter.form_filled(host, "s1", "r1")
        assert gym.items() == [] and spotter.form_filled(host, "s1", "r1").raised == 1
    assert gym.rows("SELECT first_name FROM spotter_source.clients") == [{"first_name": "Kept"}]


@pytest.mark.parametrize("level", ["read", "inbox"])
def test_a_role_below_python_is_told_what_to_grant(gym, new_role, level):
    address = new_role("web")
    change_levels(gym.conn, "web", add=[level])
    with psycopg.connect(address, autocommit=True) as web:
        assert spotter.inbox(web, "s1") == []
        for call in (lambda: spotter.why(web, "s1", "c1"), lambda: spotter.list_apps(web)):
            with pytest.raises(SpotterError, match="spotter grant web python"):
                call()
        if level == "inbox":
            outcome = spotter.form_filled(web, "s1", "r1")
            assert outcome.queued and "spotter grant web python" in outcome.errors[0]


def test_a_database_that_was_never_migrated_says_so(empty_dsn):
    with psycopg.connect(empty_dsn) as host, pytest.raises(SpotterError, match="spotter migrate"):
        spotter.inbox(host, "s1")


def test_one_id_stands_for_a_list_of_one(gym, dsn, tmp_path):
    gym.add("coaches", "7")
    gym.configure("INACTIVE")
    assert len(spotter.export_automations(gym.conn, "s1")) == 1
    assert spotter.effective_automations(gym.conn, "s1")
    assert spotter.sweep(dsn, now=NOW, studio_ids="s1", types="INACTIVE").total.raised == 1
    assert gym.act("reassign", "INACTIVE:c1", 7)["owner_ids"] == ["7"]
    assert spotter.mute_client(gym.conn, "s1", "c1", types="inactive")["types"] == ["INACTIVE"]
    assert spotter.delete_automations(gym.conn, "s1", "INACTIVE").deleted == 1
    spotter.add_folder(gym.conn, "notes", tmp_path)
    spotter.add_user(gym.conn, "dana")
    spotter.add_members(gym.conn, "notes", "dana")
    assert gym.rows("SELECT user_id FROM spotter_private.folder_members") == [{"user_id": "dana"}]


@pytest.mark.parametrize(
    ("settings", "reused"),
    [
        ({"CONN_MAX_AGE": 60}, False),
        ({"OPTIONS": {"prepare_threshold": 5}}, False),
        ({"CONN_MAX_AGE": 60, "OPTIONS": {"prepare_threshold": 5}}, True),
        ({"OPTIONS": {"prepare_threshold": 5, "pool": {"min_size": 1, "max_size": 1}}}, True),
    ],
)
def test_django_prepares_only_on_a_connection_that_outlives_a_request(gym, dsn, settings, reused):
    with django_database(dsn, **settings) as connection:
        for _ in range(7):
            with transaction.atomic(), connection.cursor() as cursor:
                spotter.form_filled(connection, "s1", "r1")
                cursor.execute("SELECT FROM pg_prepared_statements WHERE statement ~ 'INSERT'")
                prepared = cursor.rowcount
            connection.close_if_unusable_or_obsolete()
        assert bool(prepared) == reused
