"""The charts that the report and the console share: SVG drawn by Jinja macros, with no script."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import jinja2


def environment(package: str, folder: str) -> jinja2.Environment:
    """For the HTML templates in a package's folder. They can also load `charts.html` and `.css`."""
    loaders = [jinja2.PackageLoader(package, folder), jinja2.PackageLoader(__name__, ".")]
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters.update(number="{:,}".format, seconds=_seconds, moment=_moment, plotted=_plotted)
    return made


def _plotted(steps: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each step's times as points in a box of 100 by 100. All have the same span of time."""
    times = [time for step in steps for time in step["times"]]
    return [_chart(step, min(times), max(times)) for step in steps]


def _chart(step: dict[str, Any], first: datetime, last: datetime) -> dict[str, Any]:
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
