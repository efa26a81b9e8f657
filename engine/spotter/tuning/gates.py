"""A matcher's gate, as it is shown to people."""

from collections.abc import Mapping
from typing import Any

from spotter.coaching.library.texts import PLACEHOLDER
from spotter.coaching.settings.automation import whole_numbers


def filled_gate(gate: str, threshold: Any, unit: str | None, figures: Mapping[str, Any]) -> str:
    """`figures` are the row's metadata and evidence."""
    values = {"threshold": float(threshold or 0), "unit": unit or "", **figures}
    filled = PLACEHOLDER.sub(lambda found: str(whole_numbers(values.get(found[1], found[0]))), gate)
    return filled.rstrip()
