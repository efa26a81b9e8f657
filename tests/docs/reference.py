"""What the reference pages must say, read from the code.

To remake the commands' page, and the Python page's signatures:
.venv/bin/python -m tests.docs.reference
"""

import inspect
import re

import click

from spotter import Spotter
from spotter.cli.main import cli
from tests.support.docs import DOCS

COMMANDS_PAGE = DOCS / "reference" / "commands.md"
_COMMON = {"--dsn", "--sql-dir"}
_HEADING = """\
# Commands

This page is made from the commands' own help, which `--help` prints.

Commands take `--dsn` and `--sql-dir`, or [their variables](environment.md#where-things-are).
With no DSN, most use [the embedded server](environment.md#the-embedded-server).
With `--json`, [an error](settings.md#errors) is printed as JSON too.
"""
_ARGUMENTS = """
    SELECT proname, coalesce(proargnames, '{}'), pronargs - pronargdefaults
    FROM pg_proc WHERE pronamespace = 'spotter'::regnamespace
"""


def python_signatures(api):
    """Each public method, as `name(arguments)`, without types."""

    def plain(parameter):
        kind = parameter.kind
        if kind is parameter.POSITIONAL_ONLY:
            kind = parameter.POSITIONAL_OR_KEYWORD
        default = parameter.default
        if default is not parameter.empty and callable(default):
            default = ...
        return inspect.Parameter(parameter.name, kind, default=default)

    def arguments(method):
        parameters = inspect.signature(method).parameters.values()
        return str(inspect.Signature([*map(plain, parameters)])).replace("Ellipsis", "...")

    names = [name for name in dir(type(api)) if name[0] != "_"]
    methods = [name for name in names if inspect.isroutine(getattr(api, name))]
    return {name: name + arguments(getattr(api, name)) for name in methods}


def sql_signatures(conn):
    """Each function of the schema `spotter`, as `name(required [, optional])`."""
    signatures = {}
    for name, arguments, required in conn.execute(_ARGUMENTS):
        optional = "".join(f", {each}" for each in arguments[required:])
        signatures[name] = "{}({}{})".format(
            name, ", ".join(arguments[:required]), optional and f" [{optional}]"
        )
    return signatures


def commands_page():
    sections = (_section(command, f"spotter {name}") for name, command in cli.commands.items())
    return "\n".join([_HEADING, *sections])


def _section(command, path):
    lines = [f"## {path}", ""]
    if isinstance(command, click.Group):
        lines += [_summary(command), "", "| Command | Does | Options |", "|---|---|---|"]
        for name, each in command.commands.items():
            options = "<br>".join(" ".join(_option(option)).strip() for option in _options(each))
            lines.append(_row(f"`{_usage(each, name)}`", _summary(each), options))
    else:
        lines.append(f"`{_usage(command, path)}`: {_summary(command)}")
        if _options(command):
            lines += ["", "| Option | |", "|---|---|"]
            lines += [_row(*_option(option)) for option in _options(command)]
    return "\n".join(lines) + "\n"


def _row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _summary(command):
    return " ".join(inspect.cleandoc(command.help).split("\n\n")[0].split())


def _usage(command, name):
    words = [name]
    for argument in command.params:
        if isinstance(argument, click.Argument):
            word = _choices(argument) or argument.name.upper()
            word = word if argument.required else f"[{word}]"
            words.append(argument.metavar or word + "..." * (argument.nargs == -1))
    return " ".join(words)


def _options(command):
    options = [each for each in command.params if isinstance(each, click.Option)]
    return [each for each in options if not each.hidden and not _COMMON & {*each.opts}]


def _choices(parameter):
    return "|".join(getattr(parameter.type, "choices", ()))


def _option(option):
    """Its spelling and its description. click's own wording of these differs between versions."""
    spelling = ", ".join([*option.opts, *option.secondary_opts])
    if not option.is_flag:
        number = isinstance(option.type, click.types.IntParamType | click.types.FloatParamType)
        kind = "N" if number else option.type.name.upper()
        spelling += f" {option.metavar or _choices(option) or kind}"
    sentences = [option.help] if option.help else []
    if option.required:
        sentences.append("Required.")
    if option.show_default and isinstance(option.default, str | int | float):
        sentences.append(f"Default: {option.default}.")
    if option.envvar:
        sentences.append(f"Variable: `{option.envvar}`.")
    return f"`{spelling}`", " ".join(sentences)


if __name__ == "__main__":
    COMMANDS_PAGE.write_text(commands_page(), "utf-8")
    page, known = DOCS / "reference" / "python.md", python_signatures(Spotter())
    call = re.compile(r"(?<=`)(\w+)\(.*?\)(?=`)")
    text = call.sub(lambda found: known.get(found[1], found[0]), page.read_text("utf-8"))
    page.write_text(text, "utf-8")
