import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say


@click.command()
@target.target_options
@click.option("--force", is_flag=True, help="Accept sources that have none of the known studios.")
@json_option
def migrate(force: bool, as_json: bool) -> None:
    """Create or upgrade the schema, and put the override folder in force."""
    from spotter.app import install

    applied = install.migrate(target.connection(migrated=False), target.sql_dir(), force=force)
    if as_json:
        print_json({"applied": applied})
        return
    for name in applied:
        say(f"Applied {name}")
    say(f"The database is up to date, with {target.sql_dir() or 'no override folder'} in force.")
