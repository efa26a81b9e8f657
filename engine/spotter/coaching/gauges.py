"""The coaching side's figures for /metrics."""

from spotter.db.connection import Connection
from spotter.db.templates import sql
from spotter.runtime.builtins import Gauge


def gauges(conn: Connection) -> list[Gauge]:
    sweeps = sql("coaching/sweep/log#health").row(conn)
    webhook = sql("coaching/delivery/items#status").row(conn)
    webhook_wait = Gauge(
        "spotter_item_webhook_wait_seconds",
        "The age of the oldest change that the item webhook has not accepted",
        webhook.longest_wait,
    )
    return [
        Gauge(
            "spotter_last_sweep_timestamp_seconds",
            "When the last whole sweep without failures ended",
            sweeps.last_clean,
        ),
        Gauge("spotter_sweep_failures", "Failures in the last whole sweep", sweeps.failures),
        Gauge(
            "spotter_message_wait_seconds",
            "How long the oldest due message has waited",
            sql("coaching/delivery/messages#longest_wait").value(conn),
        ),
        *([webhook_wait] if webhook.enabled else []),
    ]
