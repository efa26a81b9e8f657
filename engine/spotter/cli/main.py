"""The `spotter` command, and the one place where errors become messages."""

import atexit
import gc
import json
import sys

import click

from spotter.cli import (
    apps,
    automations,
    clients,
    demo,
    doctor,
    events,
    flows,
    folders,
    grant,
    inbox,
    init,
    matchers,
    messages,
    migrate,
    notifications,
    report,
    run,
    serve,
    sweep,
    tasks,
    triggers,
    users,
    why,
)
from spotter.cli.target import target_options
from spotter.errors import InvalidInput, SpotterError
from spotter.terminal import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="spotter-engine")
@target_options
def cli() -> None:
    """Find the trainees who need attention, and run a coaching platform's automations."""


for command in (
    demo.demo,
    init.init,
    doctor.doctor,
    migrate.migrate,
    grant.grant,
    grant.revoke,
    automations.automations,
    sweep.sweep,
    inbox.inbox,
    clients.clients,
    why.why,
    matchers.matchers,
    report.report,
    flows.flows,
    messages.messages,
    run.run,
    run.worker,
    serve.serve,
    serve.token,
    apps.apps,
    triggers.triggers,
    tasks.tasks,
    events.events,
    folders.folders,
    users.users,
    notifications.notifications,
):
    cli.add_command(command)


def main() -> None:
    # An import, a batch of tasks or a page makes thousands of objects, which by default sets off
    # collection after collection. The last one, on the way out, frees nothing that matters.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    asked: dict[str, bool] = {}
    try:
        cli(prog_name="spotter", obj=asked)
    except Exception as error:
        if (message := _message(error)) is None:
            raise
        click.echo("Error: " + "\n".join(map(printable, message.split("\n"))), err=True)
        if asked.get("json"):
            refusal = error if isinstance(error, InvalidInput) else InvalidInput(message)
            problems = [problem.as_json() for problem in refusal.problems]
            # In ASCII, since refused input may hold text that has no encoding.
            click.echo(json.dumps({"error": refusal.summary, "problems": problems}, indent=2))
        sys.exit(1)


def _message(error: Exception) -> str | None:
    import psycopg

    from spotter.db.connection import describe

    if isinstance(error, psycopg.Error):
        return describe(error)
    return str(error) if isinstance(error, SpotterError | OSError | UnicodeError) else None
