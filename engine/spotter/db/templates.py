"""SQL templates: Jinja decides a statement's structure, and psycopg binds its values.

A template writes `{{ bind.studio_id }}` for a parameter. Printing anything else that is not
itself SQL (a macro's output, or a `Markup`) is an error, so no value can reach the text.

A long statement has a file of its own, and is named by its path: `coaching/sweep/apply`. Short
ones share a file, each led by a line `-- name: cancel`, and are named `runtime/tasks#cancel`.
"""

import os
import re
import traceback
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from spotter.db.statement import MARK, Statement
from spotter.errors import SpotterError

SQL_ROOT = Path(str(files("spotter") / "sql"))

_QUERY_NAME = re.compile(r"^-- name: (\w+)\n", re.MULTILINE)
# A line break that indenting may follow, or a comment or quotation, which must stay as it is.
_BREAK_OR_QUOTED = re.compile(
    r"""(\n)(?=.)|--.*|/\*[\s\S]*?\*/|\b[eE]'(?:\\[\s\S]|''|[^'])*'|'[^']*'|"[^"]*\""""
    r"|(?<![\w$])(\$(?:[^\W\d]\w*)?\$)[\s\S]*?\2"
)


class Templates:
    """The shipped `sql/` folder, with any overrides (path to text) laid over it."""

    def __init__(self, overrides: Mapping[str, str] | None = None, **helpers: Any) -> None:
        self._overrides = overrides or {}
        self._environment = _Environment(
            loader=jinja2.FunctionLoader(self._load),
            undefined=jinja2.StrictUndefined,
            autoescape=True,  # Makes macros return Markup, which tells SQL from values.
            finalize=_only_sql,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            cache_size=-1,
            bytecode_cache=_bytecode_cache(),
        )
        del self._environment.filters["safe"]
        # `code` is for an alias or a clause that a template spells out. Never a value.
        self._environment.globals.update(helpers, bind=_Parameters(), code=Markup)
        self.statement: Callable[..., Statement] = cache(self._statement)

    def text(self, path: str) -> str | None:
        """A file's text as written, or None if there is no such file."""
        if path in self._overrides:
            return self._overrides[path]
        shipped = SQL_ROOT / path
        return shipped.read_text("utf-8") if shipped.is_file() else None

    def render(self, name: str, /, **structure: Any) -> Markup:
        """A mistake is reported with its file and line."""
        path, mark, query = name.partition("#")
        try:
            template = self._environment.get_template(f"{path}.sql{mark}{query}")
            return Markup(template.render(structure))
        except SpotterError:
            raise
        except jinja2.TemplateSyntaxError as error:
            raise SpotterError(f"{error.name}, line {error.lineno}: {error.message}") from None
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = [f"{f.filename}, line {f.lineno}" for f in frames if f.filename[-4:] == ".sql"]
            cause = f"no file {error}" if isinstance(error, jinja2.TemplateNotFound) else error
            raise SpotterError(f"{places[-1] if places else name}: {cause}") from None

    def _statement(self, name: str, /, **structure: Hashable) -> Statement:
        return Statement(str(self.render(name, **structure)))

    def _load(self, name: str) -> tuple[str, str, None] | None:
        path, _, query = name.partition("#")
        text = self.text(path)
        if text is not None and query:
            text = named_queries(text).get(query)
        return None if text is None else (text, path, None)


def named_queries(text: str) -> dict[str, str]:
    """Each query of a file, after the imports at the file's top, which they all share."""
    imports, *parts = _QUERY_NAME.split(text)
    imports = "".join(line for line in imports.splitlines(True) if line.startswith("{%"))
    return {
        name: f"{imports}{query.rstrip()}\n"
        for name, query in zip(parts[::2], parts[1::2], strict=True)
    }


def _bytecode_cache() -> jinja2.BytecodeCache | None:
    """Spares each short-lived process a fifth of a second of compiling."""
    if not (folder := os.environ.get("SPOTTER_TEMPLATE_CACHE")):
        return None
    Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
    return jinja2.FileSystemBytecodeCache(folder)


class _Environment(ImmutableSandboxedEnvironment):
    @staticmethod
    def concat(pieces: Iterable[str]) -> str:
        """Joins a template's output, indenting what a macro gives to the line that calls it."""
        text = ""
        for piece in pieces:
            if isinstance(piece, Markup) and "\n" in piece:
                line = text[text.rfind("\n") + 1 :]
                piece = _indented(str(piece), line[: len(line) - len(line.lstrip(" "))])
            text += str(piece)
        return text


def _indented(text: str, margin: str) -> str:
    return _BREAK_OR_QUOTED.sub(lambda found: found[0] + margin if found[1] else found[0], text)


class _Parameters:
    def __getitem__(self, name: str) -> Markup:
        return Markup(f"{MARK}{name}{MARK}")


@jinja2.pass_context  # Also stops Jinja from printing constants without asking.
def _only_sql(_context: object, value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    if isinstance(value, jinja2.Undefined):
        value._fail_with_undefined_error()
    raise jinja2.TemplateRuntimeError("a template may print SQL, never a value")


sql = Templates().statement
"""A shipped statement by name, as in `sql("db#installed").row(conn)`."""
