"""Which trainees a statement covers. sql/coaching/fragments/selection.sql is the other half."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import orjson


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
    def trainees(cls, client_ids: Mapping[str, Iterable[str]]) -> Self:
        """From each studio's list."""
        return cls._listed({studio: [(id,) for id in ids] for studio, ids in client_ids.items()})

    @classmethod
    def subjects(cls, rows: Sequence[Any]) -> Self:
        """From rows with a studio_id, a client_id and a subject_id."""
        listed = defaultdict(list)
        for row in rows:
            listed[row.studio_id].append((row.client_id, row.subject_id))
        return cls._listed(listed)

    @classmethod
    def _listed(cls, by_studio: Mapping[str, object]) -> Self:
        return cls(sorted(by_studio), "trainees", {"listed": orjson.dumps(by_studio).decode()})

    @property
    def binds(self) -> dict[str, Any]:
        return {
            "studio_ids": list(self.studio_ids),
            "studio_id": next(iter(self.studio_ids), None),
            **self.details,
        }

    def only(self, studio_ids: Sequence[str]) -> Self:
        return replace(self, studio_ids=studio_ids)
