import shlex
from functools import partial

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say


@click.command()
@target.target_options
@click.option("--shipped", is_flag=True, help="Return to the shipped SQL, with no override folder.")
@click.option(
    "--force", is_flag=True, help="Remove types that are in use, or lose all the known studios."
)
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
def migrate(shipped: bool, force: bool, downgrade: bool, wait: int, as_json: bool) -> None:
    """Create or upgrade the schema, and put the override folder in force."""
    from spotter.app import install
    from spotter.db import schema
    from spotter.db.privileges import LEGACY, levels_by_role

    if shipped and target.sql_dir():
        raise click.UsageError(
            "--shipped takes no folder: drop --sql-dir, or unset SPOTTER_SQL_DIR"
        )
    conn, note = target.connection(migrated=False), partial(say, err=True)
    applied = install.migrate(
        conn,
        target.sql_dir(),
        shipped=shipped,
        force=force,
        downgrade=downgrade,
        wait=wait,
        say=note,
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
    kept = (
        "the stored override folder" if schema.installed(conn).override_hash else "the shipped SQL"
    )
    say(f"The database is up to date, with {target.sql_dir() or kept} in force.")
