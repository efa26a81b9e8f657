from pathlib import Path

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say


@click.command()
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path)
)
@click.option(
    "--matcher",
    "types",
    metavar="TYPE",
    multiple=True,
    help="Copy this shipped matcher and its test, instead of the sources. Repeatable.",
)
@json_option
@target.target_options
def init(folder: Path | None, types: tuple[str, ...], as_json: bool) -> None:
    """Write an override folder to point at your own tables. Overwrites nothing."""
    from spotter.coaching.library.scaffold import write_folder, write_matchers

    if (folder := folder or target.sql_dir()) is None:
        raise click.UsageError("Give the folder: as DIR, --sql-dir or SPOTTER_SQL_DIR.")
    written = write_matchers(folder, types) if types else write_folder(folder)
    if as_json:
        print_json({"written": written})
    elif types:
        say(f"Wrote {', '.join(map(str, written))}. Edit them, then run")
        say("`spotter matchers test` and `spotter migrate` with this folder as --sql-dir.")
    else:
        say(f"Wrote {len(written)} files to {folder}. Edit those in sources/, then run")
        say("`spotter doctor` and `spotter migrate` with this folder as --sql-dir.")
