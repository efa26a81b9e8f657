"""Printing for people and for programs. Users' text is never read as markup or escapes."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

import click

from spotter.terminal import printable

json_option = click.option(
    "--json",
    "as_json",
    is_flag=True,
    is_eager=True,
    callback=lambda context, option, value: _note_json(context, value),
    help="Print JSON.",
)
limit_option = click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    callback=lambda context, option, value: _row_limit(context, value),
    help="The most rows to show; 0 for all. [default: 100, or all with --json]",
)

_MOST_ROWS_TO_FIT = 300


def say(text: str, *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def warn(*warnings: str) -> None:
    for warning in warnings:
        say(f"Warning: {warning}", err=True)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2, default=_as_json))


def print_rows(
    rows: Sequence[Mapping[str, Any]],
    columns: Sequence[str],
    as_json: bool,
    limit: int | None = None,
) -> None:
    """Whole rows as JSON, or some of their columns as a table."""
    if as_json:
        print_json(rows)
    elif rows:
        headers = [column.removesuffix("_id").replace("_", " ") for column in columns]
        print_table(headers, ([row[column] for column in columns] for row in rows))
    else:
        say("Nothing to show.")
    if len(rows) == limit:
        say(f"These are the first {limit}; --limit 0 shows all.", err=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Fitted to a terminal. A pipe or a long table gets one row a line, which is far faster."""
    cells = [[printable(_as_cell(value)) for value in row] for row in rows]
    if sys.stdout.isatty() and len(cells) <= _MOST_ROWS_TO_FIT:
        _print_fitted(headers, cells)
        return
    widths = [max(map(len, column)) for column in zip(headers, *cells, strict=True)]
    lines = ("   ".join(map(str.ljust, row, widths)).rstrip() for row in (headers, *cells))
    click.echo("\n".join(lines))


def _print_fitted(headers: Sequence[str], cells: list[list[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console().print(table)


def _note_json(context: click.Context, asked: bool) -> bool:
    """`main` reads this, to print an error as JSON too."""
    context.ensure_object(dict)["json"] = asked
    return asked


def _row_limit(context: click.Context, given: int | None) -> int | None:
    if given is None:
        return None if context.params.get("as_json") else 100
    return given or None


def _as_cell(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(_as_cell, value))
    return "" if value is None else str(value)


def _as_json(value: Any) -> Any:
    from spotter.documents import as_plain

    if isinstance(value, timedelta):
        return value.total_seconds()
    try:
        return as_plain(value)
    except TypeError:
        return str(value)
