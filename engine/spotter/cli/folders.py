import sys
from typing import BinaryIO

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, print_table, say

_ROWS_IN_A_TABLE = 200

_folder_argument = click.argument("folder_id", metavar="ID")


@click.group()
def folders() -> None:
    """Index the folders where videos and photos land."""


@folders.command()
@_folder_argument
@click.argument("url")
@click.option("--replace", is_flag=True, help="Change the URL of an existing folder.")
@target.target_options
def add(folder_id: str, url: str, replace: bool) -> None:
    """Add a folder. URL is a path, an S3 or fsspec URL, or - to read it from standard input."""
    from spotter.core_tasks.folders import add_folder

    if url == "-":
        url = sys.stdin.readline().strip()
    add_folder(target.connection(), folder_id, url, replace=replace)
    say(f"Added {folder_id}. Index it with `spotter folders reindex`.")


@folders.command()
@_folder_argument
@target.target_options
def remove(folder_id: str) -> None:
    """Forget a folder and its objects. Its files stay."""
    from spotter.core_tasks.folders import remove_folder

    remove_folder(target.connection(), folder_id)
    say(f"Removed {folder_id}.")


@folders.command("list")
@target.target_options
@json_option
def list_(as_json: bool) -> None:
    """List the folders, without their credentials."""
    from spotter.core_tasks.folders import list_folders

    found = list_folders(target.connection())
    if as_json:
        print_json(found)
    else:
        print_table(["Folder", "Location", "Indexed", "Members"], ([*f.values()] for f in found))


@folders.command()
@_folder_argument
@click.argument("user_ids", metavar="USER...", nargs=-1, required=True)
@click.option("--remove", is_flag=True, help="Take them out instead.")
@target.target_options
def members(folder_id: str, user_ids: tuple[str, ...], remove: bool) -> None:
    """Make users members, who are notified of the folder's events."""
    from spotter.core_tasks.folders import add_members, remove_members

    (remove_members if remove else add_members)(target.connection(), folder_id, user_ids)
    say(f"{'No longer' if remove else 'Now'} in {folder_id}: {', '.join(user_ids)}.")


@folders.command()
@_folder_argument
@click.option("--queue", is_flag=True, help="Leave it to a worker, as a reindex_folder task.")
@click.option(
    "--force", is_flag=True, help="Accept that most files are gone, or the folder itself."
)
@target.target_options
@json_option
def reindex(folder_id: str, queue: bool, force: bool, as_json: bool) -> None:
    """Find what was added, changed and removed. A worker then analyses it."""
    from spotter.core_tasks.folders import queue_reindex, reindex_folder

    if queue:
        task_id = queue_reindex(target.connection(), folder_id, force=force)
        print_json({"id": task_id}) if as_json else say(f"Queued task {task_id}.")
        return
    scan = reindex_folder(target.connection(), folder_id, force=force)
    if as_json:
        print_json(scan)
        return
    counts = ("objects", "added", "updated", "removed", "skipped")
    say(", ".join(f"{scan[name]:,} {name}" for name in counts) + ".")
    for problem in scan["problems"]:
        say(f"Skipped {problem}", err=True)


@folders.command()
@_folder_argument
@click.option("--prefix", default="", help="Only keys that start with this.")
@click.option("--after", default="", metavar="KEY", help="Start after this key.")
@click.option(
    "--limit",
    type=click.IntRange(1, 100_000_000),
    help=f"[default: {_ROWS_IN_A_TABLE}, or all with --json]",
)
@target.target_options
@json_option
def objects(folder_id: str, prefix: str, after: str, limit: int | None, as_json: bool) -> None:
    """List a folder's objects, with what analysis found."""
    from spotter.core_tasks.folders import list_objects

    most = limit or (None if as_json else _ROWS_IN_A_TABLE)
    found = list_objects(target.connection(), folder_id, prefix=prefix, after=after, limit=most)
    if as_json:
        print_json(found)
        return
    columns = ("object_key", "size_bytes", "mime_type", "width", "height", "analyzed_at", "error")
    print_table(
        ["Key", "Bytes", "Type", "Width", "Height", "Analysed", "Error"],
        ([*map(each.get, columns)] for each in found),
    )
    if len(found) == most:
        say(f"These are the first {most}: see --after and --limit.", err=True)


@folders.command()
@_folder_argument
@click.argument("key")
@click.argument("output", type=click.File("wb", lazy=True))
@click.option("--large", is_flag=True, help="1,024 pixels a side instead of 256.")
@target.target_options
def preview(folder_id: str, key: str, output: BinaryIO, large: bool) -> None:
    """Save an image's WebP preview."""
    from spotter.core_tasks.folders import get_preview

    webp = get_preview(target.connection(), folder_id, key, large=large)
    output.write(webp)
