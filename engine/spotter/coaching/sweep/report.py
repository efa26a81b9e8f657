"""What a sweep did."""

from dataclasses import dataclass
from typing import Any

from spotter.coaching.tally import Tallies


@dataclass
class SweepReport(Tallies):
    studios: int = 0
    trainees: int = 0
    seconds: float = 0
    dry_run: bool = False

    @property
    def quiet(self) -> bool:
        """Nothing changed, and nothing failed."""
        return not (self.failures or any((self.total.counts() | {"seconds": 0}).values()))

    def as_json(self) -> dict[str, Any]:
        return {
            **self.total.counts(),
            "messageFates": self.total.fates.as_json(),
            "seconds": round(self.seconds, 3),
            "studios": self.studios,
            "trainees": self.trainees,
            "dryRun": self.dry_run,
            "triggers": {type: step.counts() for type, step in self.steps.items() if type},
            "failures": [failure.as_json() for failure in self.failures],
        }
