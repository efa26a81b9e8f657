from dataclasses import asdict
from datetime import datetime
from typing import BinaryIO

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, print_rows, print_table, say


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
            f"Automations saved: {saved.saved}. Items closed: {saved.closed}. "
            f"Items reassigned: {saved.reassigned}."
        )


@automations.command()
@target.studios_option
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
@target.target_options
def export(studios: tuple[str, ...]) -> None:
    """Print the stored automations in the form that `import` takes."""
    print_json(target.spotter().export_automations(target.connection(), list(studios) or None))


@automations.command("list")
@target.studios_option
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


@automations.command()
@click.argument("file", type=click.File("rb"))
@target.now_option
@json_option
@target.target_options
def preview(file: BinaryIO, now: datetime | None, as_json: bool) -> None:
    """Show what saving FILE, and the sweep after it, would do. Writes nothing."""
    from spotter.documents import read_json

    document = read_json(file)
    result = target.spotter().preview(target.connection(), document, now=now)
    if as_json:
        print_json(result)
        return
    if changed := [coach for coach in result["coaches"] if coach["before"] != coach["after"]]:
        print_table(
            ("studio", "coach", "items now", "items after"),
            (list(coach.values()) for coach in changed),
        )
    say(
        "Would raise {raised:,} items, reopen {reopened:,}, close {closed:,} and reassign "
        "{reassigned:,}; start {runs:,} flow runs; and send {messages:,} messages.".format(**result)
    )
