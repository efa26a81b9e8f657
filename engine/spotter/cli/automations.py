from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any, BinaryIO

import click

from spotter.cli import target
from spotter.cli.fates import say_fates
from spotter.cli.output import json_option, print_json, print_rows, print_table, say, warn
from spotter.wording import counted

_SHOWN_WARNINGS = 50


@click.group()
@target.target_options
def automations() -> None:
    """Save, show and delete each studio's settings."""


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
        print_json(_with_paths({k: v for k, v in asdict(saved).items() if k != "automation"}))
    else:
        _warn_of(saved.warnings)
        say(
            f"Automations saved: {saved.saved}. Items closed: {saved.closed}. "
            f"Items reassigned: {saved.reassigned}."
        )
        for notice in saved.notices:
            say(notice)


@automations.command()
@click.argument("studio")
@click.argument("types", metavar="[TYPE]...", nargs=-1)
@click.option("--all", "every", is_flag=True, help="Every type, in place of a list.")
@json_option
@target.target_options
def delete(studio: str, types: tuple[str, ...], every: bool, as_json: bool) -> None:
    """Return STUDIO to the defaults of each TYPE."""
    if every == bool(types):
        raise click.UsageError("give either the types, or --all")
    done = target.spotter().delete_automations(target.connection(), studio, types or None)
    if as_json:
        print_json(asdict(done))
    else:
        say(
            f"Automations deleted: {done.deleted}. Items closed: {done.closed}. "
            f"Items reassigned: {done.reassigned}."
        )


@automations.command()
@target.studios_option
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
@target.target_options
def export(studios: tuple[str, ...]) -> None:
    """Print the stored automations in the form that `import` takes."""
    spotter, chosen = target.spotter(), list(studios) or None
    print_json(spotter.export_automations(target.connection(), chosen, warn=warn))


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
        print_json(_with_paths(result))
        return
    _warn_of(result["warnings"])
    if changed := [coach for coach in result["coaches"] if coach["before"] != coach["after"]]:
        print_table(
            ("studio", "coach", "items now", "items after"),
            (list(coach.values()) for coach in changed),
        )
    say(
        f"Would raise {counted(result['raised'], 'item')}, reopen {result['reopened']:,}, "
        f"close {result['closed']:,} and reassign {result['reassigned']:,}; "
        f"start {counted(result['runs'], 'flow run')}; "
        f"and send {counted(result['messages'], 'message')}."
    )
    say_fates(result["messageFates"])
    for notice in result["notices"]:
        say(notice)


@automations.command()
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
@target.target_options
def schema() -> None:
    """Print the JSON Schema of a settings file. With a DSN, it has that database's types."""
    print_json(target.spotter().settings_schema(target.given_dsn() and target.connection()))


def _with_paths(result: dict[str, Any]) -> dict[str, Any]:
    return {**result, "warnings": [warning.as_json() for warning in result["warnings"]]}


def _warn_of(warnings: Sequence[str]) -> None:
    warn(*warnings[:_SHOWN_WARNINGS])
    if len(warnings) > _SHOWN_WARNINGS:
        say(
            f"These are the first {_SHOWN_WARNINGS} of {len(warnings):,}; --json has all.", err=True
        )
