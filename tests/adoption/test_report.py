from html.parser import HTMLParser

from spotter.coaching.transaction import Database
from spotter.tuning.report.figures import gather
from spotter.tuning.report.page import render
from tests.support.platform import NOW, ago, ahead

FORM_NAME = "<script>alert('שלום')</script> {{7*7}} %(x)s"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_report_counts_and_charts_what_happened(platform, cli, tmp_path):
    for client in ("c1", "c2", "c3"):
        platform.add("clients", client, last_seen_at=ago(10))
    platform.sweep(ago(1))
    platform.act("close", "INACTIVE:c1")
    platform.change("clients", "c2", last_seen_at=NOW)
    platform.sweep()
    platform.sweep(types=["INACTIVE"])
    platform.conn.execute("SELECT spotter.enqueue('core', 'sweep', '{}')")

    figures = cli.json("report", "-o", tmp_path / "report.html", "--now", NOW.isoformat())
    assert figures["outcomes"] == [
        {"type": "INACTIVE", "raised": 3, "closed_by_coaches": 1, "resolved_on_their_own": 1}
        | {"passed": 0, "ineligible": 0, "deleted": 0, "closed_by_settings": 0, "still_open": 1}
    ]
    assert figures["sweeps"]["count"] == 2
    assert [(row["identifier"], row["queued"]) for row in figures["queue"]] == [("sweep", 1)]
    tags = Page((tmp_path / "report.html").read_text("utf-8")).tags
    lines = [found["points"] for tag, found in tags if tag == "polyline" and "class" not in found]
    assert len(lines) == len(figures["sweep_times"]) > 1
    assert {tuple(point.split(",")[0] for point in line.split()) for line in lines} == {
        ("0.00", "100.00")
    }
    assert not any({"src", "href"} & found.keys() for _, found in tags)


def test_only_a_recovery_counts_as_a_success(platform):
    for client in ("renews", "ends", "leaves", "deleted"):
        platform.add("clients", client)
        platform.add("subscriptions", client, client_id=client, ends_at=ahead(1))
    platform.sweep()
    platform.change("subscriptions", "renews", ends_at=ahead(90))
    platform.change("clients", "leaves", status="CHURNED")
    platform.change("clients", "deleted", deleted_at=NOW)
    platform.sweep(ahead(2))

    figures = gather(Database(platform.conn, now=ahead(2)), 30)
    (row,) = figures["outcomes"]
    assert (row["raised"], row["resolved_on_their_own"]) == (4, 1)
    assert (row["passed"], row["ineligible"], row["deleted"]) == (1, 1, 1)
    assert "1recovered" in Page(render(figures)).text


def test_users_text_stays_text(platform):
    platform.add("clients", "c1")
    platform.add("form_templates", "f1", name=FORM_NAME)
    platform.add("form_responses", "r1")
    platform.spotter.form_filled(platform.conn, "s1", "r1")
    page = Page(render(gather(Database(platform.conn), 30)))
    assert FORM_NAME in page.text
    assert "script" not in dict(page.tags)


def test_an_unused_database_has_a_report(platform):
    assert "No whole sweep ran" in render(gather(Database(platform.conn), 30))
