"""Finding the placeholders in a catalogue's texts that nothing fills."""

import re
from collections.abc import Iterable, Iterator

from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.transaction import Transaction
from spotter.tuning.doctor.findings import Finding, ok, warning

_BRACED = re.compile(r"\{([\w .-]+)\}")
# How a matcher can give names that it does not spell out: from a row, or from a JSON column.
_PASSES_ON = re.compile(
    r"to_json|object_agg|\.\w+(?:::jsonb)?\s+AS\s+(?:evidence|metadata)\b|\.\w+\s*\|\||\|\|\s*\w+\.",
    re.IGNORECASE,
)


def placeholders(tx: Transaction) -> list[Finding]:
    return unfilled_placeholders(tx.library) or [ok("each placeholder in the catalogue is filled")]


def unfilled_placeholders(library: Library) -> list[Finding]:
    return [
        finding
        for trigger in library.triggers.values()
        for finding in _unfilled(trigger, library.written_out(trigger))
    ]


def _unfilled(trigger: TriggerType, matcher: str) -> Iterator[Finding]:
    for field, texts in (("title", trigger.title.values()), ("no_rows", [trigger.no_rows])):
        for name in _names(texts):
            yield warning(
                f"{trigger.type}.{field} has {{{name}}}, which is never filled",
                "Only a detail takes placeholders. Correct it in catalogue.toml.",
            )
    code = _BRACED.sub("", re.sub("--.*", "", matcher))
    listed = {*(trigger.evidence or ()), *(trigger.metadata or ())}
    for name in _names(wording for each in trigger.detail.values() for wording in each):
        found = f"{trigger.type}.detail has {{{name}}}"
        if name not in trigger.detail_fields:
            advice = "A placeholder is one word, of the evidence or the metadata."
            yield warning(f"{found}, which is never filled", advice)
        elif not trigger.custom_event and not _may_give(code, name, name in listed):
            yield warning(
                f"{found}, which {trigger.matcher}.sql never fills",
                "Correct it in catalogue.toml, or add it to the matcher's evidence or metadata.",
            )
        elif listed and name not in listed:
            yield warning(
                f"{found}, which its `evidence` and `metadata` do not list",
                "Correct it in catalogue.toml, or list it there.",
            )


def _names(texts: Iterable[str]) -> list[str]:
    return sorted({name for text in texts for name in _BRACED.findall(text)})


def _may_give(code: str, name: str, is_listed: bool) -> bool:
    if re.search(f"['\"]{name}['\"]", code):
        return True
    return bool(_PASSES_ON.search(code) and (is_listed or re.search(rf"\b{name}\b", code)))
