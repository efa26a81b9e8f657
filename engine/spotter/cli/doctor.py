import sys
from collections import Counter
from dataclasses import asdict
from datetime import datetime

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say
from spotter.terminal import printable

_COLOURS = {"ok": "green", "skipped": None, "warning": "yellow", "fault": "red"}
_INDENT = " " * 22


@click.command()
@click.option("--ddl", is_flag=True, help="Print only the missing indexes, for psql.")
@target.now_option
@json_option
@target.target_options
def doctor(ddl: bool, now: datetime | None, as_json: bool) -> None:
    """Check the database, the sources and the engine's work. Exits 1 on a fault."""
    from spotter.tuning.doctor.checkup import examine, index_script

    if ddl:
        statements = index_script(target.dsn(), target.sql_dir())
        if as_json:
            print_json(statements)
        else:
            click.echo("".join(f"{statement}\n" for statement in statements), nl=False)
        return
    findings = list(examine(target.dsn(), target.sql_dir(), now))
    levels = Counter(finding.level for _, finding in findings)
    if as_json:
        rows = [{"check": check, **asdict(finding)} for check, finding in findings]
        print_json({"faults": levels["fault"], "warnings": levels["warning"], "findings": rows})
    else:
        for check, finding in findings:
            first, *rest = finding.message.split("\n")
            level = click.style(f"{finding.level:8}", fg=_COLOURS[finding.level])
            click.echo(f"{level}{check:14}{printable(first)}")
            for line in filter(None, [*rest, finding.advice, *finding.ddl]):
                say(_INDENT + line)
        say(f"Faults: {levels['fault']}. Warnings: {levels['warning']}.")
    sys.exit(bool(levels["fault"]))
