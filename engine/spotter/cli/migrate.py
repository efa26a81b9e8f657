import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say


@click.command()
@target.target_options
@json_option
def migrate(as_json: bool) -> None:
    """Create or upgrade the schema, and put the override folder in force."""
    from spotter.app import install

    applied = install.migrate(target.connection(migrated=False), target.sql_dir())
    if as_json:
        print_json({"applied": applied})
        return
    for name in applied:
        say(f"Applied {name}")
    say("The database is up to date.")
