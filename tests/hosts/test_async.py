import asyncio
import inspect

import psycopg
import pytest
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine

from spotter import AsyncSpotter, InvalidInput, NotFound, Spotter, SpotterError
from spotter.app.inbox_api import InboxApi
from spotter.coaching.events.functions import EVENTS
from spotter.db.privileges import change_levels
from testbed.frameworks import django_database, sqlalchemy_url
from tests.support.docs import ROOT
from tests.support.platform import ahead

spotter = AsyncSpotter()


def on_connection(dsn, work, **options):
    async def main():
        async with await psycopg.AsyncConnection.connect(dsn, **options) as conn:
            return await work(conn)

    return asyncio.run(main())


def test_it_has_each_event_and_inbox_function_with_the_same_arguments():
    for name in [*EVENTS, "raise_event", "emit", "enqueue", *vars(InboxApi)]:
        if not name.startswith("_"):
            ours, plain = (inspect.signature(getattr(api, name)) for api in (spotter, Spotter()))
            assert list(ours.parameters) == list(plain.parameters)
            assert inspect.iscoroutinefunction(getattr(spotter, name))


def test_it_joins_the_transaction_and_needs_only_the_sql_levels(gym, new_role):
    dsn = new_role("web")
    change_levels(gym.conn, "web", add=["inbox", "tasks"])
    Spotter.install_app(gym.conn, ROOT / "testbed/chaos/app")

    async def work(conn):
        await spotter.add_item(conn, "s1", "c1", "Rolled back")
        await conn.rollback()
        assert (await spotter.form_filled(conn, "s1", "r1")).queued
        item = await spotter.add_item(conn, "s1", "c1", "Call", metadata={"kg": 80})
        with pytest.raises(NotFound):
            await spotter.close_item(conn, "s2", item["id"])
        with pytest.raises(InvalidInput, match="type"):
            await spotter.raise_event(conn, "s1", "INACTIVE", "c1", "e1")
        await spotter.snooze_item(conn, "s1", item["id"], ahead(9000), actor=7)
        [change] = await spotter.item_history(conn, "s1", item["id"])
        [listed] = await spotter.inbox(conn, "s1", statuses="snoozed")
        assert (change["actor"], listed["metadata"]) == ("7", {"kg": 80})
        assert await spotter.emit(conn, "chaos", "counted", {"number": 1})
        assert gym.items() == []
        return await spotter.enqueue(conn, "chaos", "third", {"number": 2})

    task = on_connection(dsn, work)
    assert Spotter.get_task(gym.conn, task)["data"] == {"number": 2}
    gym.drain()
    assert gym.statuses() == {"FORM_FILLED:r1": "OPEN", None: "SNOOZED"}


@pytest.mark.parametrize("autocommit", [False, True])
def test_a_refusal_undoes_no_call_that_runs_beside_it(gym, dsn, autocommit):
    async def work(conn):
        calls = (spotter.add_item(conn, "s1", id, "Call") for id in ("c1", "nobody", "c1"))
        return await asyncio.gather(*calls, return_exceptions=True)

    assert [*map(type, on_connection(dsn, work, autocommit=autocommit))] == [dict, NotFound, dict]
    assert len(gym.items()) == 2


@pytest.mark.parametrize("opened", [lambda engine: engine.connect(), AsyncSession])
def test_sqlalchemy_commits_and_rolls_back_async_calls(gym, dsn, opened):
    async def main():
        engine = create_async_engine(sqlalchemy_url(dsn))
        async with opened(engine) as host:
            await spotter.add_item(host, "s1", "c1", "Rolled back")
            await host.rollback()
            await spotter.add_item(host, "s1", "c1", "Kept")
            await host.commit()
            with pytest.raises(SpotterError, match="AsyncSpotter takes"):
                Spotter().inbox(host, "s1")
        await engine.dispose()

    asyncio.run(main())
    assert [item["title"] for item in gym.items()] == ["Kept"]


def test_a_plain_connection_is_pointed_to_spotter(conn):
    with pytest.raises(SpotterError, match=r"^AsyncSpotter takes .* not a \w+\. .* use Spotter$"):
        asyncio.run(spotter.inbox(conn, "s1"))


def test_djangos_connection_is_pointed_to_sync_to_async(dsn):
    with django_database(dsn) as connection, pytest.raises(SpotterError, match="sync_to_async"):
        asyncio.run(spotter.inbox(connection, "s1"))
