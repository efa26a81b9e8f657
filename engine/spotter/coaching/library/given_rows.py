"""Rendering for a rule test, in which given rows stand in for all that is known of a trainee."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup
from psycopg.sql import Identifier

from spotter.coaching.library.rendering import Renderer
from spotter.db.statement import MARK

Columns = Mapping[str, Mapping[str, str]]
"""By source, the type of each column."""

# What Spotter itself remembers of a trainee.
_REMEMBERED = ("absences", "mutes")


class GivenRows(Renderer):
    """Its statements read no source, so they lock none."""

    def __init__(self, overrides: Mapping[str, str], columns: Columns) -> None:
        super().__init__(overrides)
        self._columns = columns

    def _source(self, name: str) -> Markup:
        if name not in self._columns:
            return super()._source(name)
        columns = (f"{Identifier(c).as_string()} {kind}" for c, kind in self._columns[name].items())
        rows = f"jsonb_to_recordset({MARK}source_{name}{MARK}::jsonb)"
        return Markup(f"(SELECT * FROM {rows} AS given ({', '.join(columns)}))")

    def _finish(self, text: str) -> str:
        return re.sub(
            rf"spotter_private\.({'|'.join(_REMEMBERED)})\b",
            rf"jsonb_populate_recordset(NULL::\g<0>, {MARK}remembered_\1{MARK}::jsonb)",
            text,
        )


def given_rows(sources: Mapping[str, Sequence[Any]], **remembered: Sequence[Any]) -> dict[str, str]:
    """The values for such a statement to bind."""
    return {
        **{f"source_{name}": json.dumps(rows) for name, rows in sources.items()},
        **{f"remembered_{name}": json.dumps(remembered.get(name, [])) for name in _REMEMBERED},
    }
