from dataclasses import asdict
from typing import BinaryIO

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, print_rows, say

studios_option = click.option(
    "--studio", "studios", metavar="ID", multiple=True, help="Only this studio. Repeatable."
)


@click.group()
@target.target_options
def automations() -> None:
    """Save and show each studio's settings."""


@automations.command("import")
@click.argument("file", type=click.File("rb"))
@json_option
@target.target_options
def import_(file: BinaryIO, as_json: bool) -> None:
    """Save the automations in a JSON FILE (- for standard input), all or none."""
    from spotter.documents import read_json

    document = read_json(file)
    saved = target.spotter().save_automations(target.connection(), document)
    if as_json:
        print_json(asdict(saved))
    else:
        say(
            f"Saved {saved.saved} automations: {saved.closed} items closed, "
            f"{saved.reassigned} reassigned."
        )


@automations.command()
@studios_option
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
@target.target_options
def export(studios: tuple[str, ...]) -> None:
    """Print the stored automations in the form that `import` takes."""
    print_json(target.spotter().export_automations(target.connection(), list(studios) or None))


@automations.command("list")
@studios_option
@json_option
@target.target_options
def list_(studios: tuple[str, ...], as_json: bool) -> None:
    """Show what is in force, block by block, defaults included."""
    rows = target.spotter().effective_automations(target.connection(), list(studios) or None)
    columns = (
        "studio_id",
        "type",
        "block",
        "enabled",
        "threshold",
        "unit",
        "assignee_mode",
        "has_flow",
        "title",
    )
    print_rows(rows, columns, as_json)
