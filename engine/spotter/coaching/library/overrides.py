"""Reading an override folder."""

import re
from pathlib import Path

from spotter.coaching.library.sources import SOURCES
from spotter.errors import InvalidInput

MAX_FILE_BYTES = 2**20
TESTS = "tests"
"""The folder of rule tests, which are no part of the SQL in force."""
_FOLDERS = ("sources", "matchers", "facts")


def read_overrides(folder: Path) -> dict[str, str]:
    """Path to text, read once, so that what was hashed is what runs."""
    if not folder.is_dir():
        raise InvalidInput(f"the override folder {folder} does not exist")
    texts, problems = {}, []
    for path in sorted(folder.glob("*")) + sorted(folder.glob("[!.]*/**/*")):
        name = path.relative_to(folder).as_posix()
        if path.name.startswith(".") or path.suffix.lower() not in (".sql", ".toml"):
            continue
        if name.startswith(f"{TESTS}/"):
            continue
        try:
            _require_known(name)
            texts[name] = read_sql(path)
        except InvalidInput as error:
            problems.append(str(error))
    if problems:
        raise InvalidInput(f"the override folder {folder} is wrong", problems)
    return texts


def read_sql(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InvalidInput(f"{path} is larger than 1 MB")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InvalidInput(f"{path} is not UTF-8 text: save it as UTF-8") from None
    if "\0" in text:
        raise InvalidInput(f"{path} holds NUL bytes: save it as UTF-8")
    return text


def _require_known(name: str) -> None:
    """A misplaced file would be ignored, and the shipped one would run in its place."""
    folder, _, file = name.partition("/")
    if name != name.lower():
        raise InvalidInput(f"{name}: file and folder names must be in lower case")
    if folder == "sources" and not re.fullmatch(r"[a-z][a-z0-9_]{0,62}\.(sql|toml)", file):
        raise InvalidInput(f"{name}: a source's name is a letter, then letters, digits and _")
    if file and folder not in _FOLDERS:
        raise InvalidInput(f"{name}: only sources/, matchers/ and facts/ can be overridden")
    if not file and name.removesuffix(".sql") in SOURCES:
        raise InvalidInput(f"{name}: a source belongs in sources/")
    if name.endswith(".toml") and name != "catalogue.toml":
        raise InvalidInput(f"{name}: the TOML files are catalogue.toml, and those in tests/")
