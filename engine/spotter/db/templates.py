"""SQL templates: Jinja decides a statement's structure, and psycopg binds its values.

A template writes `{{ bind.studio_id }}` for a parameter. Printing anything else that is not
itself SQL (a macro's output, or a `Markup`) is an error, so no value can reach the text.
"""

import traceback
from collections.abc import Callable, Hashable, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from spotter.db.statement import MARK, Statement
from spotter.errors import SpotterError

SQL_ROOT = Path(str(files("spotter") / "sql"))


class Templates:
    """The shipped `sql/` folder, with any overrides (path to text) laid over it."""

    def __init__(self, overrides: Mapping[str, str] | None = None, **helpers: Any) -> None:
        self._overrides = overrides or {}
        self._environment = jinja2.Environment(
            loader=jinja2.FunctionLoader(self._load),
            undefined=jinja2.StrictUndefined,
            autoescape=True,  # Makes macros return Markup, which tells SQL from values.
            finalize=_only_sql,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        del self._environment.filters["safe"]
        self._environment.globals.update(helpers, bind=_Parameters())
        self.statement: Callable[..., Statement] = cache(self._statement)

    def text(self, path: str) -> str | None:
        """A file's text as written, or None if there is no such file."""
        if path in self._overrides:
            return self._overrides[path]
        shipped = SQL_ROOT / path
        return shipped.read_text("utf-8") if shipped.is_file() else None

    def render(self, name: str, /, **structure: Any) -> Markup:
        """Render `<name>.sql`. A mistake in it is reported with its file and line."""
        try:
            return Markup(self._environment.get_template(f"{name}.sql").render(structure))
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

    def _load(self, path: str) -> tuple[str, str, None] | None:
        text = self.text(path)
        return None if text is None else (text, path, None)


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
"""A shipped statement by name, as in `sql("db/installed").row(conn)`."""
