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
def flows(limit: int | None, as_json: bool, **filters: Any) -> None:
    """List flow runs, and the node that each waits at."""
    from spotter.coaching.inbox.past import flow_runs

    rows = flow_runs(target.connection(), limit=limit, **filters)
    columns = ("studio_id", "entity_key", "client_id", "status", "node", "due_at", "note")
    print_rows(rows, columns, as_json, limit)
