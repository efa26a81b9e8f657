"""The report as one HTML page, with no script and nothing to fetch."""

import math
from datetime import datetime
from importlib.resources import files
from typing import Any

import jinja2


def render(figures: dict[str, Any]) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(number="{:,}".format, seconds=_seconds, moment=_moment)
    template = environment.from_string((files(__package__) / "page.html").read_text("utf-8"))
    sweeps = figures["sweeps"]
    charts = [_chart(step, sweeps["first"], sweeps["last"]) for step in figures["sweep_times"]]
    return template.render(figures, charts=charts)


def _chart(step: dict[str, Any], first: datetime, last: datetime) -> dict[str, Any]:
    """A step's times as points in a box of 100 by 100, whose top is a round number of seconds."""
    top = _round_up(max(step["seconds"]))
    points = [
        (100 * ((time - first) / (last - first)) if last > first else 50, 100 - 100 * seconds / top)
        for time, seconds in zip(step["times"], step["seconds"], strict=True)
    ]
    return {**step, "top": top, "points": [f"{x:.2f},{y:.1f}" for x, y in points]}


def _round_up(seconds: float) -> float:
    power = 10.0 ** math.floor(math.log10(max(seconds, 0.001)))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= seconds)


def _seconds(seconds: float) -> str:
    for unit, length in (("d", 86_400), ("h", 3600), ("min", 60), ("s", 1)):
        if seconds >= length:
            return f"{round(seconds / length, 1):g} {unit}"
    return f"{seconds * 1000:.0f} ms"


def _moment(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y, %H:%M}"
