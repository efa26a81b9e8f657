"""The OpenAPI document, and requests made up from it.

For a longer search: SPOTTER_FUZZ_EXAMPLES=200 SPOTTER_FUZZ_SEED=7 bin/test -k made_up
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.openapi import document
from tests.support.serving import TOKENS

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)
# Most made-up ids name nothing, so these lead the requests to rows that exist.
CONFIG = """
[parameters]
"path.studioId" = "s1"
"path.clientId" = "c1"
"path.itemId" = "{item}"
"path.type" = "INACTIVE"
"path.taskId" = "{task}"
"body.id" = "r1"
"body.studioId" = "s1"
"body.type" = "INACTIVE"
"""


def test_every_operation_is_named_described_and_typed(site):
    served = site.client().get("/openapi.json").json()
    assert served == document()
    operations = [each for path in served["paths"].values() for each in path.values()]
    assert len({each["operationId"] for each in operations}) == len(operations)
    for operation in operations:
        assert all(each["description"] for each in operation.get("parameters", ()))
        [success] = [each for code, each in operation["responses"].items() if code < "300"]
        for content in success.get("content", {}).values():
            assert content["schema"].keys() == {"$ref"}


def test_made_up_requests_get_no_server_error_and_no_undocumented_answer(site, gyms, tmp_path):
    pytest.importorskip("schemathesis")
    ids = {"item": gyms.items()[0]["id"], "task": gyms.spotter.enqueue(gyms.conn, "core", "sweep")}
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(**ids))
    examples = os.environ.get("SPOTTER_FUZZ_EXAMPLES")
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/openapi.json"),
        *("--header", f"Authorization: Bearer {TOKENS.issue()}", "--checks", ",".join(CHECKS)),
        *("--phases", "examples,coverage,fuzzing,stateful" if examples else "fuzzing"),
        *("--max-examples", examples or "5", "--seed", os.environ.get("SPOTTER_FUZZ_SEED", "1")),
        *("--suppress-health-check", "all", "--generation-database", "none"),
    ]
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    print(done.stdout, done.stderr)
    assert done.returncode == 0
