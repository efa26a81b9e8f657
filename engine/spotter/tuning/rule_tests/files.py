"""Finding test files, and reading their shape."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType, canonical
from spotter.coaching.library.overrides import TESTS, read_sql
from spotter.db.templates import SQL_ROOT
from spotter.documents import require_storable
from spotter.errors import InvalidInput, NotFound, Problem, Steps, format_path
from spotter.validation import problems_in

Row = dict[str, Any]
_Rows = Annotated[list[Row], BeforeValidator(lambda r: [r] if isinstance(r, dict) else r)]


class Event(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    entity: str | None = None
    evidence: Row = {}
    metadata: Row = {}


class Part(BaseModel):
    """What a case may say. What a file says at its top holds for each case that does not."""

    model_config = ConfigDict(extra="forbid")

    now: Any = None
    settings: Row = {}
    rows: dict[str, _Rows] = {}
    event: Event | None = None
    expect: _Rows | None = None


class Document(Part):
    type: str | None = None
    case: dict[str, Part] = {}


@dataclass(frozen=True)
class CaseFile:
    name: str
    trigger: TriggerType
    document: Document

    @property
    def given_sources(self) -> set[str]:
        return {
            name for part in (self.document, *self.document.case.values()) for name in part.rows
        }

    def locate(self, path: Steps | None, message: str) -> str:
        return _locate(self.name, path, message)


def read_files(library: Library, folder: Path | None, only: Sequence[str] = ()) -> list[CaseFile]:
    """The folder's files, and the shipped ones that it has none of the same name for.

    `only` names types or files.
    """
    paths = _files_in(SQL_ROOT, " (shipped)")
    if folder:
        paths |= _files_in(folder)
    wanted = {canonical(Path(name).stem) for name in only}
    files, problems, found = [], [], set()
    for path, name in paths.values():
        known_as = {canonical(path.stem)}
        try:
            file = _read(path, name, library)
        except InvalidInput as error:
            if not only or wanted & known_as:
                causes = error.problems or [Problem(None, error.summary)]
                problems += [_locate(name, each.path, each.message) for each in causes]
            continue
        known_as.add(file.trigger.type)
        found |= known_as
        if not only or wanted & known_as:
            files.append(file)
    refuse(problems)
    if missing := sorted(wanted - found):
        home = f"{TESTS}/{missing[0].lower()}.toml"
        advice = f"write {home}" if folder else f"give the folder that has {home} as --sql-dir"
        raise NotFound(f"there is no test of {missing[0]}: {advice}")
    return files


def refuse(problems: Sequence[str]) -> None:
    if problems:
        raise InvalidInput("the rule tests are wrong, and none was run", dict.fromkeys(problems))


def _files_in(folder: Path, remark: str = "") -> dict[str, tuple[Path, str]]:
    """Each with the name to show for it."""
    paths = sorted(p for p in (folder / TESTS).rglob("[!.]*") if p.suffix.lower() == ".toml")
    names = (path.relative_to(folder).as_posix() for path in paths)
    return {name.lower(): (path, name + remark) for path, name in zip(paths, names, strict=True)}


def _read(path: Path, name: str, library: Library) -> CaseFile:
    try:
        written = tomllib.loads(read_sql(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidInput(f"is not valid TOML: {error}") from None
    require_storable(written, name)
    try:
        document = Document.model_validate(written)
    except ValidationError as error:
        raise InvalidInput(name, problems_in(error, written)) from None
    type = canonical(document.type or path.stem)
    if type not in library.types:
        hint = "" if document.type else ". Name the file after its type, or give `type`"
        cause = f"unknown type {type!r}{hint}; the types are {', '.join(library.types)}"
        raise InvalidInput(name, [Problem(("type",), cause)])
    return CaseFile(name, library.types[type], document)


def _locate(file: str, path: Steps | None, message: str) -> str:
    """The place is spelled as in TOML."""
    steps = [s if re.fullmatch(r"[\w-]+", str(s)) else f'"{s}"' for s in path or ()]
    return ": ".join([file, *([format_path(steps)] if steps else []), message])
