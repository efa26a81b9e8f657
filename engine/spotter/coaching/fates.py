"""What becomes of messages, counted, and said with what to do about it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

SILENT_RUN = "it sends no message, since the lapse is over 48 hours old"

# By the reasons that sql/coaching/messages gives. Quiet time is the one hold that has none.
REMEDIES = {
    None: "`spotter messages policy`",
    "this looks like a surge": "`spotter messages release`",
    "the lapse is over 48 hours old": "`messageOldLapses`",
    "it fell due over 48 hours ago": "`messageOldLapses`",
    "the trainee's daily cap is reached": "`maxPerDay` in `spotter messages policy`",
    "the trainee's weekly cap is reached": "`maxPerWeek` in `spotter messages policy`",
    "the trainee is muted": "`spotter clients unmute`",
    "the settings no longer send it": "`notify`",
    "an earlier message is waiting": "`spotter messages`",
    "the trainee or studio is missing from its source": "`spotter doctor`",
    "it follows a message that was held": None,
    SILENT_RUN: "`messageOldLapses`",
    "its last check fails": "the log",
}
_ORDER = ("send", "held", "dropped")


class Fate(NamedTuple):
    fate: str
    """`send`, `held` or `dropped`. A message that has been tried may be `sent` or `failed`."""
    reason: str | None = None
    until: str | None = None
    """The end of a hold, on the trainee's clock."""

    @property
    def remedy(self) -> str | None:
        return REMEDIES.get(self.reason) if self.fate in ("held", "dropped") else None

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "remedy": self.remedy}

    def __str__(self) -> str:
        words = {"send": "to send", "dropped": "not sent"}.get(self.fate, self.fate)
        if self.until:
            words += f" until {self.until}"
        if self.reason:
            words += f" because {self.reason}" + (f" (see {self.remedy})" if self.remedy else "")
        return words


@dataclass
class Fates:
    counts: Counter[Fate] = field(default_factory=Counter)

    def __add__(self, other: "Fates") -> "Fates":
        return Fates(self.counts + other.counts)

    def __bool__(self) -> bool:
        return bool(self.counts)

    def __str__(self) -> str:
        return summary(self.as_json())

    @property
    def to_be_sent(self) -> int:
        """Now, or after a hold."""
        return sum(count for each, count in self.counts.items() if each.fate != "dropped")

    def as_json(self) -> list[dict[str, Any]]:
        in_order = sorted(self.counts, key=lambda each: (_ORDER.index(each.fate), str(each)))
        return [{**fate.as_json(), "count": self.counts[fate]} for fate in in_order]


def without_errors(note: str | None, *, finished: bool) -> str | None:
    """The note of a message or a run, as its studio may see it: an error can quote another's rows.

    While it waits, any note but a known reason is one. Afterwards, the last follows a colon.
    """
    return note and note.partition(": ")[0] if finished or note in REMEDIES else None


def hide_errors(rows: Iterable[dict[str, Any]]) -> None:
    """In the notes of messages or of runs."""
    for row in rows:
        row["note"] = without_errors(row["note"], finished=row["finished_at"] is not None)


def about_silent_runs(count: int) -> list[str]:
    """A line on the runs that began on old news, if there are any."""
    line = "Flow runs that will send no message, since the lapse is over 48 hours old"
    return [f"{line}: {count:,} (see {REMEDIES[SILENT_RUN]})."] if count else []


def summary(fates: Iterable[Mapping[str, Any]]) -> str:
    """As in "3 to send, 5 held until 08:00"."""
    parts = (f"{f['count']:,} {Fate(f['fate'], f['reason'], f['until'])}" for f in fates)
    return ", ".join(parts) or "none"
