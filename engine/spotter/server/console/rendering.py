"""The templates, and the files that they link to."""

import hashlib
from importlib.resources import files

from spotter.server.console import labels, wording
from spotter.server.console.addresses import address
from spotter.tuning import charts
from spotter.wording import counted

_own = files("spotter.server.console") / "assets"

ASSETS = {file.name: file.read_bytes() for file in (*_own.iterdir(), files(charts) / "charts.css")}
_VERSION = hashlib.sha256(b"".join(ASSETS[name] for name in sorted(ASSETS))).hexdigest()[:12]

templates = charts.environment("spotter.server.console", "templates")
templates.globals.update(address=address, asset=lambda name: address("assets", name, v=_VERSION))
templates.globals.update(
    labels=labels.LABELS,
    block_labels=labels.BLOCK_LABELS,
    bands=labels.BANDS,
    field_choices=labels.CHOICES,
)
templates.filters.update(
    label=labels.label,
    with_labels=labels.with_labels,
    as_json=wording.as_json,
    counted=counted,
    in_words=wording.in_words,
    sentence=wording.sentence,
    with_code=wording.with_code,
    with_links=wording.with_links,
    with_remedies=wording.with_remedies,
)


def compile_templates() -> None:
    """At the start, so that no first visitor waits for it."""
    for name in templates.list_templates(["html"]):
        templates.get_template(name)
