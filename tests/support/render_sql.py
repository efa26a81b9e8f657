"""Writes every SQL file into a folder as PostgreSQL receives it, for sqlfluff."""

import sys
from pathlib import Path

from markupsafe import Markup

from spotter.coaching.library import Library
from spotter.db.statement import Statement
from spotter.db.templates import SQL_ROOT, named_queries

LIBRARY = Library.load(None)
INACTIVE = LIBRARY.trigger("INACTIVE")

# The structure that switches on the most SQL. A template ignores what it does not use.
STRUCTURE = {
    "scope": "studios",
    "trigger": INACTIVE,
    "matcher": LIBRARY.matcher(INACTIVE),
    "facts": LIBRARY.facts_of(LIBRARY.matcher(LIBRARY.trigger("CALORIE_OVER"))),
    "trainee_rows": lambda name: Markup(f"spotter_source.{name}"),
    **dict.fromkeys(("flows", "messages", "wait", "live_only", "injected"), True),
    **dict.fromkeys(("names", "sources"), ("clients", "coaches")),
    **dict.fromkeys(("subjects", "source_name", "alias"), "clients"),
    **dict.fromkeys(("keys", "columns", "included"), ("studio_id", "id")),
    "column": "status",
    "condition": "status = 'ACTIVE'",
    "definitions": "id text",
}


def rendered():
    for path in sorted(SQL_ROOT.rglob("*.sql")):
        name = path.relative_to(SQL_ROOT).with_suffix("")
        if "fragments" not in name.parts:  # Fragments are linted where they are included.
            queries = [f"{name}#{query}" for query in named_queries(path.read_text("utf-8"))]
            for each in queries or [str(name)]:
                yield each, Statement(str(LIBRARY.templates.render(each, **STRUCTURE))).text


if __name__ == "__main__":
    for name, text in rendered():
        file = Path(sys.argv[1], f"{name}.sql")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
