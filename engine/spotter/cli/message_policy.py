from collections.abc import Mapping
from datetime import datetime
from typing import Any, BinaryIO

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say

_TIME = click.DateTime(["%H:%M"])
_NO_HOURS = {"from": "00:00", "until": "00:00"}
_MOST_DESCRIBED = 20


@click.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--studio", metavar="ID", help="Show this studio's, not the platform's.")
@json_option
@target.target_options
def policy(file: BinaryIO | None, studio: str | None, as_json: bool) -> None:
    """Save the quiet time and caps in a JSON FILE (- for standard input), or show them.

    \b
    {"studioId": "s1", "quietHours": {"from": "21:00", "until": "08:00"},
     "quietDays": ["saturday", "2027-10-11"], "maxPerDay": 2, "maxPerWeek": 5}

    Every field is optional, and null means none. With no studioId, it is the platform's default.
    """
    from spotter.documents import read_json

    if file and studio:
        raise click.UsageError("a file names its studio in `studioId`, so leave out --studio")
    document = read_json(file) if file else None
    spotter, conn = target.spotter(), target.connection()
    result = (
        spotter.save_message_policy(conn, document)
        if file
        else spotter.message_policy(conn, studio)
    )
    if as_json:
        print_json(result)
        return
    policies = result if isinstance(result, list) else [result]
    if file:
        say(f"Policies saved: {len(policies):,}.")
    for each in policies[:_MOST_DESCRIBED]:
        say(_describe(each))


@click.command("quiet-hours")
@click.argument("starts", type=_TIME, required=False, metavar="[START")
@click.argument("ends", type=_TIME, required=False, metavar="END]")
@json_option
@target.target_options
def quiet_hours(starts: datetime | None, ends: datetime | None, as_json: bool) -> None:
    """Show or set (as 21:00 08:00) the platform's quiet hours. Equal times mean none."""
    from spotter.coaching.messages.policy import set_quiet_hours
    from spotter.coaching.transaction import Database

    if starts and not ends:
        raise click.UsageError("give both the start and the end")
    if starts and ends:
        in_force = set_quiet_hours(Database(target.connection()), starts.time(), ends.time())
    else:
        in_force = target.spotter().message_policy(target.connection())
    hours = in_force["quietHours"] or _NO_HOURS
    if as_json:
        print_json({"starts": f"{hours['from']}:00", "ends": f"{hours['until']}:00"})
    elif hours["from"] == hours["until"]:
        say("There are no quiet hours.")
    else:
        say(f"Messages wait from {hours['from']} to {hours['until']} in each trainee's zone.")


def _describe(policy: Mapping[str, Any]) -> str:
    hours, quiet = policy["quietHours"] or _NO_HOURS, []
    if hours["from"] != hours["until"]:
        quiet.append(f"from {hours['from']} to {hours['until']}")
    if policy["quietDays"]:
        quiet.append(f"on {', '.join(day.capitalize() for day in policy['quietDays'])}")
    periods = {"maxPerDay": "a day", "maxPerWeek": "in seven days"}
    caps = [f"{policy[cap]} {span}" for cap, span in periods.items() if policy[cap] is not None]
    whose = f"Studio {policy['studioId']}" if "studioId" in policy else "The platform"
    return "{}: {}; {}.".format(
        whose,
        f"quiet {' and '.join(quiet)}" if quiet else "no quiet time",
        f"at most {' and '.join(caps)} for each trainee" if caps else "no cap",
    )
