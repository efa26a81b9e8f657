from typing import TYPE_CHECKING

import click

from spotter.cli import target
from spotter.cli.output import say

if TYPE_CHECKING:
    from spotter.db.privileges import Change

_LEVEL = click.Choice(["read", "inbox", "tasks", "python"])
_sql_option = click.option("--sql", "as_sql", is_flag=True, help="Print the statements instead.")


@click.command()
@click.argument("role")
@click.argument("levels", metavar="LEVEL...", type=_LEVEL, nargs=-1, required=True)
@target.target_options
@_sql_option
def grant(role: str, levels: tuple[str, ...], as_sql: bool) -> None:
    """Give a PostgreSQL role a level: read, inbox, tasks or python."""
    from spotter.db.privileges import change_levels

    conn = target.connection(migrated=False)
    _report(role, change_levels(conn, role, add=levels, dry_run=as_sql), as_sql)


@click.command()
@click.argument("role")
@click.argument("levels", metavar="[LEVEL]...", type=_LEVEL, nargs=-1)
@target.target_options
@_sql_option
def revoke(role: str, levels: tuple[str, ...], as_sql: bool) -> None:
    """Take these levels from a role, or all that it has."""
    from spotter.db.privileges import change_levels, declared

    conn, remove = target.connection(migrated=False), levels or list(declared())
    _report(role, change_levels(conn, role, remove=remove, dry_run=as_sql), as_sql)


def _report(role: str, change: "Change", as_sql: bool) -> None:
    if as_sql:
        click.echo("".join(f"{each.strip()};\n" for each in change.statements), nl=False)
    else:
        say(f"The levels of {role} are now: {', '.join(change.levels) or 'none'}.")
    if owner := change.member_of_owner:
        say(f"Note: {role} can act as {owner}, the owner, so no level limits it.", err=True)
