"""`spotter run` and `spotter worker`."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import click

from spotter.cli import target
from spotter.cli.durations import duration
from spotter.cli.fates import say_unsent


def _setting(flag: str, text: str, **more: Any) -> Callable[[target.Command], target.Command]:
    variable = "SPOTTER_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(
        flag, help=text, envvar=variable, show_envvar=True, show_default=True, **more
    )


def _service_options(command: target.Command) -> target.Command:
    options = [
        click.option(
            "--app",
            "apps",
            multiple=True,
            metavar="DIR",
            type=click.Path(exists=True, file_okay=False, path_type=Path),
            help="Run this installed app's tasks. Repeat it for several.",
        ),
        click.option("--embedded", is_flag=True, help="With no DSN, use the embedded PostgreSQL."),
        _setting(
            "--concurrency",
            "How many of each app task run at once.",
            type=click.IntRange(1, 10_000),
            default=10,
        ),
        _setting(
            "--sender",
            "What delivers trainee messages. `print` writes them to standard output.",
            metavar="MODULE:FUNCTION",
        ),
        _setting(
            "--send-concurrency",
            "How many sends are in flight at once. [default: 64, or 1 for a plain function]",
            type=click.IntRange(1, 1000),
        ),
        _setting(
            "--lease-seconds",
            "Silence after which another worker takes this one's tasks.",
            type=click.FloatRange(0.5, 86_400),
            default=30,
        ),
        _setting(
            "--grace-seconds",
            "How long running tasks get to finish at shutdown.",
            type=click.FloatRange(0, 86_400),
            default=8,
        ),
        _setting(
            "--retention-days",
            "How long finished tasks and handled events are kept.",
            type=click.IntRange(1, 36_500),
            default=30,
        ),
        _setting(
            "--history-days",
            "Erase the texts of older messages, runs and closed items.",
            type=click.IntRange(1, 36_500),
        ),
        _setting("--docker-command", "The container engine, such as podman.", default="docker"),
        _setting("--metrics-port", "Serve /metrics and /health.", type=click.IntRange(0, 65_535)),
        _setting("--metrics-host", "Where to serve them.", default="127.0.0.1"),
    ]
    for option in reversed(options):
        command = option(command)
    return target.target_options(command)


@click.command()
@_service_options
@_setting("--sweep-every", "How often to sweep, from 1s to 1h.", callback=duration, default="1h")
def run(**settings: Any) -> None:
    """Run the scheduler and a worker: sweep now and hourly, and do all due work."""
    _serve(schedules=True, **settings)


@click.command()
@_service_options
@click.option("--drain", is_flag=True, help="Exit when nothing is due.")
@target.now_option
@click.option("--force", is_flag=True, help="Accept --now where `spotter run` has run.")
def worker(drain: bool, now: datetime | None, force: bool, **settings: Any) -> None:
    """Work on events, tasks, flow steps and messages, but fire no schedules."""
    if now and not force and (settings["embedded"] or target.given_dsn()):
        from spotter.coaching.sweep.planning import refuse_made_up_time

        refuse_made_up_time(target.connection(), "--force")
    began = datetime.now(UTC)
    _serve(drain=drain, now=now, **settings)
    if drain and settings["sender"] == "print":
        say_unsent(began, now)


def _serve(
    embedded: bool,
    sender: str | None,
    send_concurrency: int | None,
    history_days: int | None,
    lease_seconds: float,
    grace_seconds: float,
    retention_days: int,
    docker_command: str,
    metrics_port: int | None,
    metrics_host: str,
    sweep_every: timedelta | None = None,
    **plain: Any,
) -> None:
    if not embedded and not target.given_dsn():
        raise click.UsageError("give --dsn or SPOTTER_DSN, or --embedded for the local database")

    from spotter.app.service import serve
    from spotter.coaching.tasks import CoachingOptions
    from spotter.runtime.worker.options import Options

    options = Options(
        target.dsn(),
        lease=lease_seconds,
        grace=grace_seconds,
        retention=timedelta(days=retention_days),
        docker=docker_command,
        **plain,
    )
    metrics = None if metrics_port is None else (metrics_host, metrics_port)
    coaching = CoachingOptions(
        target.sql_dir(), sender, history_days, send_concurrency, sweep_every
    )
    serve(options, coaching, metrics)
