"""Writing an override folder: a new one, or the one in force."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from spotter.coaching.library.catalogue import canonical
from spotter.coaching.library.library import Library
from spotter.coaching.library.overrides import TESTS
from spotter.coaching.library.sources import EMPTY_WHEN_ABSENT, REQUIRED, SOURCES
from spotter.db.templates import SQL_ROOT
from spotter.errors import InvalidInput, NotFound

_CATALOGUE = """\
# An entry changes fields of a shipped type, or adds a type whose matcher is
# matchers/<type in lower case>.sql. For example:
#
# [INACTIVE]
# threshold = 10
"""


def write_folder(folder: Path) -> list[Path]:
    """The shipped sources, to edit. Matchers are left out, so that upgrades still reach them."""
    texts = {f"sources/{name}.sql": _source(name) for name in SOURCES}
    return write_files(folder, {**texts, "catalogue.toml": _CATALOGUE})


def write_matchers(folder: Path, types: Sequence[str]) -> list[Path]:
    """Some shipped matchers and their tests, to edit."""
    shipped, names = Library.load(None).types, []
    for type in map(canonical, types):
        if type not in shipped:
            raise NotFound(f"no shipped type is named {type!r}; they are {', '.join(shipped)}")
        names += [f"{shipped[type].matcher}.sql", f"{TESTS}/{type.lower()}.toml"]
    return write_files(folder, {name: (SQL_ROOT / name).read_text("utf-8") for name in names})


def write_files(folder: Path, texts: Mapping[str, str]) -> list[Path]:
    """Overwrites nothing."""
    paths = {folder / name: text for name, text in texts.items()}
    if strays := [name for name in texts if Path(name).is_absolute() or ".." in Path(name).parts]:
        raise InvalidInput("nothing was written, because these lie outside the folder", strays)
    if taken := [str(path) for path in paths if path.exists() or path.is_symlink()]:
        raise InvalidInput("nothing was written, because these files exist", taken)
    for path, text in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    return list(paths)


def _source(name: str) -> str:
    if name in REQUIRED:
        absent = "This source is required."
    elif name in EMPTY_WHEN_ABSENT:
        absent = "With no such data, delete the SELECT: the source is then empty."
    else:
        absent = "With no such data, delete the SELECT: the rules that read it are then off."
    return (
        "-- Select these columns from your own tables. A ? marks one that may be null.\n"
        f"-- {absent}\n" + (SQL_ROOT / "sources" / f"{name}.sql").read_text("utf-8")
    )
