import click

from spotter.cli import target
from spotter.cli.output import json_option, print_json, say


@click.command()
@click.argument("switch", type=click.Choice(["on", "off"]), required=False)
@json_option
@target.target_options
def webhook(switch: str | None, as_json: bool) -> None:
    """Show how the item webhook stands, or switch it. `off` discards the changes that wait."""
    from spotter.coaching.delivery import item_webhook

    conn = target.connection(bulk=True)
    if switch == "on":
        item_webhook.switch_on(conn)
    elif switch == "off":
        say(f"Changes discarded: {item_webhook.switch_off(conn):,}.", err=True)
    status = item_webhook.status(conn)
    if as_json:
        print_json(status._asdict())
    elif not status.enabled:
        say("The item webhook is off. A worker that starts with SPOTTER_ITEMS_URL switches it on.")
    else:
        error = f" Among the errors: {status.error}." if status.error else ""
        say(f"The item webhook is on. Changes waiting: {status.waiting:,}.{error}")
