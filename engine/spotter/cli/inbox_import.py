import io
from dataclasses import asdict
from typing import BinaryIO

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say, warn
from spotter.wording import counted


@click.command("import")
@click.argument("file", type=click.File("rb"))
@json_option
@target.target_options
def import_(file: BinaryIO, as_json: bool) -> None:
    """Take over another generator's items and runs from a CSV FILE, all or none."""
    from spotter.coaching.inbox.importing import import_history

    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    imported = import_history(target.database(), text, lambda said: warn(f"{said}."))
    if as_json:
        print_json(asdict(imported))
    else:
        say(
            f"Imported {counted(imported.items, 'item')} and {counted(imported.runs, 'run')}. "
            f"Left out: {imported.known:,} already here, "
            f"{imported.superseded:,} with a later item or run."
        )
