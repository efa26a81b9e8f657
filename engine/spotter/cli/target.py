"""Which database and override folder a command works on."""

from __future__ import annotations

import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from spotter.app.api import Spotter
    from spotter.coaching.transaction import Database
    from spotter.db.connection import Connection

Command = TypeVar("Command", bound=Callable[..., Any])


def target_options(command: Command) -> Command:
    """Accept --dsn and --sql-dir; the functions below read them, wherever they were given."""

    def remember(context: click.Context, option: click.Parameter, value: str | None) -> None:
        if value == "":  # Most likely an unset variable, which must not select another database.
            raise click.BadParameter("it is empty")
        if value is not None:
            context.meta[f"spotter.{option.name}"] = value

    for flag, metavar, text in (
        ("--sql-dir", "DIR", "Override folder. [env: SPOTTER_SQL_DIR]"),
        ("--dsn", "DSN", "PostgreSQL URL or key=value string. [env: SPOTTER_DSN]"),
    ):
        option = click.option(
            flag, metavar=metavar, help=text, callback=remember, expose_value=False
        )
        command = option(command)
    return command


def given_dsn() -> str | None:
    return _setting("dsn")


def sql_dir() -> Path | None:
    folder = _setting("sql_dir")
    return Path(folder) if folder else None


def spotter() -> Spotter:
    from spotter.app.api import Spotter

    return Spotter(sql_dir())


def dsn() -> str:
    """The given DSN, or that of the embedded server, which runs until the command ends."""
    return given_dsn() or _start_embedded()


def connection(*, migrated: bool = True, bulk: bool = False) -> Connection:
    """A connection that closes with the command, by default to a database with our schema.
    `bulk` is for a command whose statements take as long as its data needs."""
    from spotter.db import schema
    from spotter.db.connection import BULK_SECONDS, connect, deadline

    context = click.get_current_context()
    conn = context.with_resource(connect(dsn()))
    if bulk:
        context.with_resource(deadline(conn, BULK_SECONDS))
    if migrated:
        schema.require_current(conn)
    return conn


def database(now: datetime | None = None) -> Database:
    from spotter.coaching.transaction import Database

    folder = spotter().folder
    return Database(connection(), folder, now)


class Moment(click.ParamType):  # type: ignore[type-arg]  # Older clicks take no type argument.
    """An ISO 8601 time, in UTC unless it names an offset."""

    name = "time"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> datetime:
        try:
            moment = datetime.fromisoformat(str(value))
        except ValueError:
            self.fail(f"{value!r} is not an ISO 8601 time such as 2026-06-01T09:00Z", param, ctx)
        if not 1970 <= moment.year < 9000:
            self.fail("the year must be from 1970 to 8999", param, ctx)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


now_option = click.option("--now", type=Moment(), help="Act as if it were this time (ISO 8601).")
studios_option = click.option(
    "--studio", "studios", metavar="ID", multiple=True, help="Only this studio. Repeatable."
)


def _setting(name: str) -> str | None:
    given = click.get_current_context().meta.get(f"spotter.{name}")
    return given or os.environ.get(f"SPOTTER_{name.upper()}") or None


def _start_embedded() -> str:
    from spotter.app.install import migrate
    from spotter.db import schema
    from spotter.db.connection import connect
    from spotter.db.embedded import EmbeddedServer, default_folder

    context = click.get_current_context()
    if "spotter.embedded" not in context.meta:
        server = EmbeddedServer(default_folder())
        click.echo(f"No DSN given: using the embedded PostgreSQL in {server.folder}", err=True)
        address = context.find_root().with_resource(server.running())
        context.meta["spotter.embedded"] = address
        with connect(address) as conn:
            if schema.installed(conn) is None:
                migrate(conn)
    return str(context.meta["spotter.embedded"])
