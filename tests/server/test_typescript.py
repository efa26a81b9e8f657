"""examples/typescript, with types generated from the running server."""

import os
import shutil
import socket
import subprocess
from urllib.parse import urlencode

import pytest
from psycopg.conninfo import conninfo_to_dict

from testbed.receiver import SECRET as WEBHOOK_SECRET
from tests.support.docs import ROOT
from tests.support.platform import ago
from tests.support.serving import SECRET

EXAMPLE = ROOT / "examples/typescript"

pytestmark = pytest.mark.skipif(
    not (shutil.which("npm") and (EXAMPLE / "node_modules").is_dir()),
    reason="needs Node, and `npm ci` in examples/typescript",
)


def test_the_typescript_example(site, platform, dsn, cli):
    platform.studio("demo1")
    platform.add("coaches", "coach1", studio_id="demo1")
    platform.add("form_templates", "check-in", studio_id="demo1")
    for id in ("c1", "c2", "c3", "c4"):
        platform.add("clients", id, studio_id="demo1", coach_id="coach1", last_seen_at=ago(9))
    platform.sweep()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "SPOTTER_ITEMS_URL": f"http://127.0.0.1:{port}/items",
        "SPOTTER_ITEMS_SECRET": WEBHOOK_SECRET,
        "no_proxy": "127.0.0.1",
    }
    cli.start("worker", env=settings)
    address = conninfo_to_dict(dsn)
    settings |= {
        "SPOTTER_DSN": f"postgresql:///{address.pop('dbname')}?{urlencode(address)}",
        "SPOTTER_URL": site.url,
        "SPOTTER_API_SECRET": SECRET,
    }
    done = subprocess.run(
        ["npm", "start"], cwd=EXAMPLE, env=os.environ | settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.splitlines()[-5:] == [
        "Preview: 0 reassigned, 0 warnings",
        "Saved: Read the check-in",
        'Webhook: "Read the check-in" opened for coach1',
        'Inbox: 5 items, the first "Inactive trainee"',
        "Webhook: closed by coach",
    ]
    assert platform.rows("SELECT actor, note FROM spotter.item_history") == [
        {"actor": "coach1", "note": "Replied in the chat"}
    ]
