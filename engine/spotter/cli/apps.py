from pathlib import Path

import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, print_table, say, warn


@click.group()
def apps() -> None:
    """Validate, install and switch apps."""


@apps.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@json_option
def validate(path: Path, as_json: bool) -> None:
    """Check an app's folder, or a manifest alone. Needs no database."""
    from spotter.runtime.manifest_checks import read_manifest
    from spotter.runtime.unknown_names import unknown_names

    manifest = read_manifest(path)
    counts = {"tasks": len(manifest.tasks), "triggers": len(manifest.triggers)}
    warnings = list(unknown_names(manifest.as_json()))
    if as_json:
        print_json({"slug": manifest.slug, "label": manifest.label, **counts, "warnings": warnings})
    else:
        warn(*warnings)
        say(f"{manifest.slug} is valid. Tasks: {counts['tasks']}. Triggers: {counts['triggers']}.")


@apps.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@target.target_options
@json_option
def install(folder: Path, as_json: bool) -> None:
    """Install an app, or upgrade it."""
    from spotter.runtime.apps import install_app

    done = install_app(target.connection(), folder)
    if as_json:
        print_json(done)
        return
    warn(*done["warnings"])
    say(f"{'Upgraded' if done['upgraded'] else 'Installed'} {done['slug']}.")
    if done["cancelled"]:
        say(f"Cancelled {done['cancelled']} unfinished tasks that it no longer declares.")


@apps.command("list")
@target.target_options
@json_option
def list_(as_json: bool) -> None:
    """List the installed apps."""
    from spotter.runtime.apps import list_apps

    found = list_apps(target.connection())
    if as_json:
        print_json(found)
    else:
        print_table(
            ["App", "Label", "Enabled", "Paused", "Installed", "Tasks"],
            ([*a.values()] for a in found),
        )


@apps.command()
@click.argument("slug")
@target.target_options
def enable(slug: str) -> None:
    """Let an app's triggers fire and its tasks run."""
    from spotter.runtime.apps import enable_app

    enable_app(target.connection(), slug)
    say(f"Enabled {slug}.")


@apps.command()
@click.argument("slug")
@target.target_options
def disable(slug: str) -> None:
    """Stop an app's triggers, and leave its queued tasks waiting."""
    from spotter.runtime.apps import disable_app

    disable_app(target.connection(), slug)
    say(f"Disabled {slug}.")


@apps.command()
@click.argument("slug")
@target.target_options
def pause(slug: str) -> None:
    """Start none of an app's tasks. Its events and schedules still make them."""
    from spotter.runtime.apps import pause_app

    pause_app(target.connection(), slug)
    say(f"Paused {slug}.")


@apps.command()
@click.argument("slug")
@target.target_options
def resume(slug: str) -> None:
    """Let a paused app's tasks run."""
    from spotter.runtime.apps import resume_app

    resume_app(target.connection(), slug)
    say(f"Resumed {slug}.")


@apps.command()
@click.argument("slug")
@target.target_options
def uninstall(slug: str) -> None:
    """Remove an app and its triggers, and cancel its unfinished tasks."""
    from spotter.runtime.apps import uninstall_app

    cancelled = uninstall_app(target.connection(bulk=True), slug)
    say(f"Uninstalled {slug}, and cancelled {cancelled} unfinished tasks.")
