import os
import secrets
import sys
from datetime import timedelta

import click

from spotter.cli import target
from spotter.cli.output import print_rows, say
from spotter.cli.serve import server_extra
from spotter.cli.sweep import print_report
from spotter.wording import counted

_ITEM = ("priority", "client_id", "name", "title", "detail")
_OUTCOME = ("type", "raised", "closed_by_a_coach", "closed_by_spotter", "live")
_RUN = ("entity_key", "status", "node", "due_at")


@click.command()
@click.option("--studios", type=click.IntRange(1, 100_000), default=20, show_default=True)
@click.option("--trainees", type=click.IntRange(1, 10_000_000), default=2000, show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**62), default=1, show_default=True)
@click.option(
    "--days", type=click.IntRange(1, 365), default=14, show_default=True, help="Of history."
)
@click.option("--serve", is_flag=True, help="Start a worker and the console, and print a link.")
@click.option("--host", default="127.0.0.1", show_default=True, help="With --serve.")
@click.option(
    "--port", type=click.IntRange(0, 65_535), default=8040, show_default=True, help="With --serve."
)
@target.target_options
def demo(serve: bool, host: str, port: int, **size: int) -> None:
    """Make a synthetic platform and watch it being swept. Refuses a database with real data."""
    if serve:
        _serve(host, port, **size)
    else:
        _tell_story(**size)


def _serve(host: str, port: int, studios: int, trainees: int, seed: int, days: int) -> None:
    from spotter.app.demo.showcase import SWEEPS_A_DAY, Showcase
    from spotter.app.demo.world import STUDIO

    with server_extra():
        from spotter.server.app import build_app
        from spotter.server.console.addresses import address, sign_in_link
        from spotter.server.serving import Server
        from spotter.server.tokens import Tokens

    tokens = Tokens(os.environ.get("SPOTTER_API_SECRET") or secrets.token_hex(32))
    showcase = Showcase(target.connection(migrated=False, bulk=True), target.dsn())
    server = Server(build_app(target.dsn(), tokens), host, port)  # A taken port shows at once.
    say(f"Making {_size(studios, trainees)}")
    world = showcase.begin(studios, trainees, seed, days)
    label, length = f"Living through {world.days} days", world.days * SWEEPS_A_DAY
    with click.progressbar(showcase.history(world), length, label) as sweeps:
        for done, _ in enumerate(sweeps, 1):
            if done % SWEEPS_A_DAY == 0 and not sys.stdout.isatty():  # There the bar is hidden.
                say(f"  day {done // SWEEPS_A_DAY} of {world.days}")

    token = tokens.issue(ttl=timedelta(days=7))
    with showcase.working():
        _heading("Open this link to sign in to the console. Ctrl-C stops it.")
        say(sign_in_link(server.url, token, address("studios", STUDIO, "inbox")))
        server.run()


def _tell_story(studios: int, trainees: int, seed: int, days: int) -> None:
    from spotter.app.demo.story import Story
    from spotter.app.demo.world import STUDIO

    story = Story(target.connection(migrated=False, bulk=True), target.dsn())
    _heading(f"Making {_size(studios, trainees)} and four weeks of logs")
    world = story.begin(studios, trainees, seed, days)

    _heading(
        f"Studio {STUDIO} lives through {world.days} days, with a sweep and its coaches each day"
    )
    print_rows(story.live_through(world), _OUTCOME, as_json=False)

    _heading("The first sweep of the whole platform")
    print_report(story.sweep())

    items = story.inbox(coach_id="coach1")
    _heading(f"The top of coach1's inbox in studio {STUDIO}, of {len(items):,} items")
    print_rows(items[:8], _ITEM, as_json=False)

    _heading("Some trainees come back, one changes trainer, and the sweep runs again")
    report, changes = story.let_trainees_return()
    print_rows(changes, ("auto_key", "title", "change"), as_json=False)
    total = report.total
    say(f"{total.raised} raised, {total.closed} closed, {total.reassigned} reassigned.")

    _heading("A trainee rates their week 1: form_filled raises an item at once, and a flow waits")
    story.rate_the_week_badly()
    print_rows(story.inbox(type="FORM_RATING_BELOW"), _ITEM, as_json=False)
    print_rows(story.runs(), _RUN, as_json=False)

    _heading("A worker delivers the flow's message to a local webhook, which checks its signature")
    print_rows(story.work(), ("clientId", "body"), as_json=False)

    _heading("Two days later, the wait is over")
    story.work(days_later=2)
    print_rows(
        story.inbox(type="FORM_RATING_BELOW"), ("auto_key", "owner_ids", "title"), as_json=False
    )
    print_rows(story.runs(), _RUN, as_json=False)

    _heading("The data stays. Try these (in a checkout, as bin/spotter):")
    trainee = items[0]["client_id"] if items else "c1"
    for command in (f"inbox --studio {STUDIO}", f"why {STUDIO} {trainee}", "demo --serve"):
        say(f"  spotter {command}")


def _size(studios: int, trainees: int) -> str:
    return f"{counted(studios, 'studio')} with {counted(trainees, 'trainee')}"


def _heading(text: str) -> None:
    click.secho(f"\n{text}", bold=True)
