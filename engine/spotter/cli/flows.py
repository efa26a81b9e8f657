from typing import Any

import click

from spotter.cli import target
from spotter.cli.output import json_option, limit_option, print_rows


@click.command()
@click.argument("action", type=click.Choice(["list"]), required=False, expose_value=False)
@click.option("--studio", "studio_id", metavar="ID")
@click.option("--client", "client_id", metavar="ID")
@click.option("--type", metavar="TYPE")
@click.option(
    "--status", type=click.Choice(["running", "completed", "cancelled"], case_sensitive=False)
)
@limit_option
@json_option
@target.target_options
def flows(type: str | None, limit: int | None, as_json: bool, **filters: Any) -> None:
    """List flow runs, and the node that each waits at."""
    from spotter.coaching.flows.due import list_runs

    rows = list_runs(target.connection(), type=type and type.upper(), limit=limit, **filters)
    columns = ("studio_id", "entity_key", "client_id", "status", "node", "due_at", "note")
    print_rows(rows, columns, as_json, limit)
