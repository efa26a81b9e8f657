"""Filters, pages and counts."""

import pytest

from spotter import InvalidInput


@pytest.fixture
def seven(platform):
    platform.crowd(7)
    platform.sweep()
    return platform


@pytest.mark.parametrize(
    "filters", [{"statuses": "OPEN"}, {"statuses": ["open"]}, {"type": "inactive"}]
)
def test_a_filter_may_be_spelt_as_people_do(seven, filters):
    assert len(seven.spotter.inbox(seven.conn, "s1", **filters)) == 7
    assert seven.spotter.count_items(seven.conn, "s1", **filters) == 7


@pytest.mark.parametrize(
    ("filters", "path"),
    [
        ({"statuses": ["OPEN", "CLOSED"]}, ("statuses", 1)),
        ({"type": "INACTVE"}, ("type",)),
        ({"status": "OPEN"}, ("status",)),
        ({"cursor": "page 2"}, ("cursor",)),
        ({"limit": -1}, ("limit",)),
    ],
)
def test_a_filter_that_is_not_understood_is_an_error(seven, filters, path):
    with pytest.raises(InvalidInput) as refusal:
        seven.spotter.inbox(seven.conn, "s1", **filters)
    assert [problem.path for problem in refusal.value.problems] == [path]


def test_pages_skip_and_repeat_nothing_while_items_close(seven):
    seven.spotter.add_item(seven.conn, "s1", "c1", "Urgent", priority=1)
    expected = [item["id"] for item in seven.spotter.inbox(seven.conn, "s1")]
    pages, cursor = [], None
    while not pages or cursor:
        page = seven.spotter.inbox(seven.conn, "s1", limit=4, cursor=cursor)
        seven.spotter.close_item(seven.conn, "s1", page[-1]["id"])
        pages.append([item["id"] for item in page])
        cursor = page.next_cursor
    assert pages == [expected[:4], expected[4:]]
