"""Which trainees a statement covers. sql/coaching/fragments/selection.sql is the other half."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self


@dataclass(frozen=True)
class Selection:
    studio_ids: Sequence[str]
    kind: Literal["studios", "slice", "trainee", "trainees"] = "studios"
    details: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def slice(cls, studio_id: str, first: str, until: str | None) -> Self:
        return cls([studio_id], "slice", {"from_client_id": first, "until_client_id": until})

    @classmethod
    def trainee(cls, studio_id: str, client_id: str, subject_id: str | None = None) -> Self:
        return cls([studio_id], "trainee", {"client_id": client_id, "subject_id": subject_id})

    @classmethod
    def subjects(cls, rows: Sequence[Any]) -> Self:
        """From rows with a studio_id, a client_id and a subject_id."""
        details = {
            "trainee_studio_ids": [row.studio_id for row in rows],
            "client_ids": [row.client_id for row in rows],
            "subject_ids": [row.subject_id for row in rows],
        }
        return cls(sorted(set(details["trainee_studio_ids"])), "trainees", details)

    @property
    def wide(self) -> bool:
        return self.kind in ("studios", "slice")

    @property
    def binds(self) -> dict[str, Any]:
        return {
            "studio_ids": list(self.studio_ids),
            "studio_id": next(iter(self.studio_ids), None),
            **self.details,
        }

    def only(self, studio_ids: Sequence[str]) -> Self:
        return replace(self, studio_ids=studio_ids)
