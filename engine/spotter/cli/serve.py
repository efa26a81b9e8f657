"""`spotter serve` and `spotter token`."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import click

from spotter.cli import target
from spotter.cli.durations import duration
from spotter.cli.output import say
from spotter.errors import SpotterError


@contextmanager
def server_extra() -> Iterator[None]:
    """For a block that imports `spotter.server`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SpotterError(
            f"this needs Spotter's extra `server`, and {error.name} is missing: "
            "install Spotter again, with [server] after its path"
        ) from None


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, envvar="SPOTTER_HOST")
@click.option(
    "--port", type=click.IntRange(0, 65_535), default=8040, show_default=True, envvar="SPOTTER_PORT"
)
@click.option(
    "--connections",
    type=click.IntRange(4, 1000),
    default=12,
    show_default=True,
    envvar="SPOTTER_API_CONNECTIONS",
    help="The most connections to the database. One studio gets a quarter of them at most.",
)
@click.option(
    "--grace-seconds",
    type=click.IntRange(0, 86_400),
    default=8,
    show_default=True,
    envvar="SPOTTER_GRACE_SECONDS",
    help="How long requests get to finish at shutdown.",
)
@target.target_options
def serve(host: str, port: int, connections: int, grace_seconds: int) -> None:
    """Serve the HTTP API and the console. Needs SPOTTER_API_SECRET."""
    from spotter.runtime.worker.logs import log_json_lines

    with server_extra():
        from spotter.server.app import build_app
        from spotter.server.serving import Server
        from spotter.server.tokens import Tokens

    tokens = Tokens.from_environment()
    target.connection().close()
    app = build_app(target.dsn(), tokens, connections=connections)
    server = Server(app, host, port, grace=grace_seconds)
    log_json_lines()
    gc.freeze()  # So that no request waits for a collection of all that is loaded.
    say(f"Serving on {server.url}")
    server.run()


@click.command()
@click.option("--studio", metavar="ID", help="Only for this studio. [default: the whole platform]")
@click.option(
    "--ttl", default="1h", show_default=True, callback=duration, help="How long it is valid."
)
@click.option("--actor", metavar="ID", help="Who is said to do what is done with it.")
@click.option("--link", metavar="URL", help="Print a link to the console of the server there.")
def token(studio: str | None, ttl: timedelta, actor: str | None, link: str | None) -> None:
    """Print a token for `spotter serve`, signed with SPOTTER_API_SECRET."""
    with server_extra():
        from spotter.server.console.addresses import sign_in_link
        from spotter.server.tokens import Tokens

    issued = Tokens.from_environment().issue(studio, ttl=ttl, actor=actor)
    say(sign_in_link(link, issued) if link else issued)
