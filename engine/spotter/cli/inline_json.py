"""A JSON argument, given inline or in a file."""

import io
import os
from typing import Any

import click

data_option = click.option(
    "--data", metavar="JSON", help="A JSON object, or @FILE, or @- for stdin."
)


def read_data(given: str | None) -> Any:
    from spotter.documents import read_json

    if given is None:
        return None
    if given.startswith("@"):
        with click.open_file(given[1:], "rb") as file:
            return read_json(file)  # type: ignore[arg-type]
    return read_json(io.BytesIO(os.fsencode(given)))
