"""`spotter run` with a stand-in for the sweep: `python -m` this, with a DSN and an app's folder."""

import sys

from spotter.runtime.builtins import Bundle, SystemTask
from spotter.runtime.worker.logs import log_json_lines
from spotter.runtime.worker.options import Options
from spotter.runtime.worker.worker import Worker


def sweep(task):
    with task.transaction() as conn:
        alone = conn.execute("SELECT pg_try_advisory_xact_lock(1), pg_sleep(0.02)").fetchone()[0]
        return {"alone": alone}


HOURLY = {"kind": "interval", "interval": 1, "unit": "hours"}
BUNDLES = [
    Bundle(
        tasks=[SystemTask("sweep", sweep, timeout=None, exclusive=True, at_startup=True)],
        triggers=[
            {"kind": "schedule", "triggerKey": "h", "config": HOURLY, "taskIdentifier": "sweep"}
        ],
    )
]

if __name__ == "__main__":
    log_json_lines()
    Worker(Options(sys.argv[1], apps=sys.argv[2:], schedules=True, lease=2), BUNDLES).run()
