"""The report as one HTML page, with no script and nothing to fetch."""

from typing import Any

from spotter.tuning import charts


def render(figures: dict[str, Any]) -> str:
    return (
        charts.environment("spotter.tuning.report", ".").get_template("page.html").render(figures)
    )
