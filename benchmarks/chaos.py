"""bin/bench chaos"""

import dataclasses
import logging
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import click

from testbed.chaos.plan import Plan
from testbed.chaos.run import run


def _plan_options(command: Any) -> Any:
    for field in reversed(dataclasses.fields(Plan)):
        flag = f"--{field.name.replace('_', '-')}"
        option = click.option(flag, type=field.type, default=field.default, show_default=True)
        command = option(command)
    return command


@click.command()
@_plan_options
def main(**options: Any) -> None:
    """Break, freeze and upgrade things under load; then look for lost or doubled work."""
    plan, logs = Plan(**options), Path(tempfile.mkdtemp(prefix="spotter-chaos-"))
    print(plan, flush=True)
    logging.getLogger("spotter.events").setLevel(logging.ERROR)  # The back end queues on purpose.
    report = run(plan, logs)
    for name, count in report.counts.items():
        print(f"{count:>8,} {name}")
    print(f"Spotter made the host wait {report.longest_wait:.1f} s at most.")
    if report.problems:
        sys.exit("\n".join([*report.problems, f"The services' logs are in {logs}"]))
    shutil.rmtree(logs)
    print("Nothing was lost or doubled, and the site got no error.")


if __name__ == "__main__":
    main()
