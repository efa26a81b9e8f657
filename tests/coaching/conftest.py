import pytest

RATINGS = [{"key": key, "label": key.title(), "type": "rating"} for key in ("sleep", "mood")]


@pytest.fixture
def forms(platform):
    platform.add("clients", "c1", status="FROZEN")
    platform.add("form_templates", "f1", fields=[*RATINGS, {"key": "kg", "type": "number"}, 7])
    platform.add("form_responses", "r1", answers={"sleep": 2, "mood": "1", "kg": 1})
    platform.add("form_assignments", "a1")
    return platform
