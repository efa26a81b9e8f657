import pytest

from tests.support.platform import ago


@pytest.fixture
def gym(platform):
    platform.add("clients", "c1", last_seen_at=ago(10))
    platform.add("form_templates", "f1")
    platform.add("form_responses", "r1")
    return platform
