"""Writes every SQL file into a folder as PostgreSQL receives it, for sqlfluff."""

import sys
from pathlib import Path

from spotter.db.templates import SQL_ROOT, sql


def rendered():
    for path in sorted(SQL_ROOT.rglob("*.sql")):
        name = path.relative_to(SQL_ROOT).with_suffix("")
        if "fragments" not in name.parts:  # Fragments are linted where they are included.
            yield str(name), sql(str(name)).text


if __name__ == "__main__":
    for name, text in rendered():
        file = Path(sys.argv[1], f"{name}.sql")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
