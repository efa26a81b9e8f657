from pathlib import Path

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@json_option
@target.target_options
def init(folder: Path, as_json: bool) -> None:
    """Write an override folder to point at your own tables. Overwrites nothing."""
    from spotter.coaching.library.scaffold import write_folder

    written = write_folder(folder)
    if as_json:
        print_json({"written": written})
    else:
        say(f"Wrote {len(written)} files to {folder}. Edit those in sources/, then run")
        say("`spotter doctor` and `spotter migrate` with this folder as --sql-dir.")
