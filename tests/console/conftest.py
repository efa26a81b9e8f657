from datetime import UTC, datetime, timedelta

import pytest

from tests.console.visitor import Visitor
from tests.support.serving import TOKENS, serving


@pytest.fixture
def site(dsn):
    with serving(dsn, patience=1) as running:
        yield running


@pytest.fixture
def gym(platform):
    """The server keeps real time. In s1, Maya and Sam have lapsed; in s2, so has Hidden."""
    platform.now = datetime.now(UTC)
    platform.set_clock(platform.now)
    platform.studio("s2", name="Rival gym")
    for coach in ("owner", "coach", "other"):
        platform.change("coaches", coach, name=f"The {coach}")
    for studio, id, name, days in (
        ("s1", "c1", "Maya", 10),
        ("s1", "c2", "Sam", 8),
        ("s1", "c3", "Leo", 3.5),
        ("s2", "c9", "Hidden", 10),
    ):
        seen = platform.now - timedelta(days)
        platform.add("clients", id, studio_id=studio, first_name=name, last_seen_at=seen)
    platform.sweep(platform.now)
    return platform


@pytest.fixture
def owner(site, gym):
    """Someone who is signed in to the studio s1."""
    return Visitor(site, TOKENS.issue("s1", actor="owner"))


@pytest.fixture
def operator(site, gym):
    return Visitor(site, TOKENS.issue())
