import pytest

from tests.support.platform import ago
from tests.support.serving import TOKENS, serving

FLOW = {"nodes": [{"id": "rest", "type": "wait", "value": 3}, {"id": "call", "type": "task"}]}


@pytest.fixture
def site(dsn):
    with serving(dsn) as running:
        yield running


@pytest.fixture
def gyms(platform):
    """Studios s1 and s2, with the same ids inside them. Each has items, messages and runs."""
    platform.studio("s2", name="Hidden")
    for studio, name in (("s1", "Dana"), ("s2", "Hidden")):
        for id in ("c1", "c2", "c3"):
            platform.add("clients", id, studio_id=studio, first_name=name, last_seen_at=ago(8))
        platform.add("form_templates", "f1", studio_id=studio)
        platform.add("form_responses", "r1", studio_id=studio)
        platform.add("form_assignments", "a1", studio_id=studio)
        platform.configure("INACTIVE", studio, notify=True, notifyBody="Hello {first name}")
        platform.configure("FORM_SENT", studio, flow=FLOW)
        platform.spotter.form_sent(platform.conn, studio, "a1")
    platform.sweep()
    return platform


@pytest.fixture
def studio(site, gyms):
    """The API of s1, for its coach."""
    return site.client(TOKENS.issue("s1", actor="coach"), "/v1/studios/s1")


@pytest.fixture
def operator(site, gyms):
    return site.client(TOKENS.issue(), "/v1")
