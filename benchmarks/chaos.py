"""bin/bench chaos"""

import dataclasses
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import click

from testbed.chaos.run import Plan, run


def _plan_options(command: Any) -> Any:
    for field in reversed(dataclasses.fields(Plan)):
        command = click.option(f"--{field.name}", default=field.default, show_default=True)(command)
    return command


@click.command()
@_plan_options
def main(**options: Any) -> None:
    """Kill services, connections and the server under load; then look for lost or doubled work."""
    plan, logs = Plan(**options), Path(tempfile.mkdtemp(prefix="spotter-chaos-"))
    print(plan, flush=True)
    report = run(plan, logs)
    for name, count in report.counts.items():
        print(f"{count:>8,} {name}")
    if report.problems:
        sys.exit("\n".join([*report.problems, f"The services' logs are in {logs}"]))
    shutil.rmtree(logs)
    print("Nothing was lost or doubled.")


main()
