import shlex
from functools import partial

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say


@click.command()
@target.target_options
@click.option("--force", is_flag=True, help="Accept sources that have none of the known studios.")
@click.option("--downgrade", is_flag=True, help="Replace newer SQL, if the tables are the same.")
@click.option(
    "--wait",
    type=click.IntRange(0, 86400),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="How long to keep trying while other transactions are in the way.",
)
@json_option
def migrate(force: bool, downgrade: bool, wait: int, as_json: bool) -> None:
    """Create or upgrade the schema, and put the override folder in force."""
    from spotter.app import install
    from spotter.db.privileges import LEGACY, levels_by_role

    conn, note = target.connection(migrated=False), partial(say, err=True)
    applied = install.migrate(
        conn, target.sql_dir(), force=force, downgrade=downgrade, wait=wait, say=note
    )
    for role, levels in levels_by_role(conn).items():
        if LEGACY in levels:
            note(
                f"Note: the role {role} may still call all that Spotter 0.1.0 allowed it, which "
                f"includes sending messages. To narrow it: spotter grant {shlex.quote(role)} "
                "read (or inbox, tasks, python)"
            )
    if as_json:
        print_json({"applied": applied})
        return
    for name in applied:
        say(f"Applied {name}")
    say(f"The database is up to date, with {target.sql_dir() or 'no override folder'} in force.")
