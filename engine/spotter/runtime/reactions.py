"""A trigger or chain entry, compiled: given a scope, the task it makes, if any."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from spotter.runtime.expressions import Scope, compile_condition, compile_template
from spotter.runtime.payloads import Json, assemble, dumps, encode, storable

INVALID_DATA = "INVALID_DATA"

Fields = dict[str, Any]


class Reaction:
    """Its tasks are JSON text, as `spotter_private.new_tasks` reads them."""

    def __init__(self, owner: str, definition: Mapping[str, Any]) -> None:
        self.definition = definition
        chains = {
            key: definition[key] for key in ("onComplete", "onProgress") if definition.get(key)
        }
        self._fixed = {"owner": owner, "name": definition["taskIdentifier"]}
        self._chains = Json(dumps(chains or None))
        self._problem: Exception | None = None
        condition, template = definition.get("condition"), definition.get("dataTemplate")
        self.reads_scope = condition is not None or bool(template)
        try:
            self._holds = None if condition is None else compile_condition(condition)
            self._render = compile_template(dict(template)) if template else None
        except (ValueError, TypeError) as error:  # A chain given in SQL was never parsed.
            self._problem = error

    def evaluate(self, scope: Scope, data: str = "{}") -> Fields | None:
        """The task's data, or None if the condition does not hold."""
        if self._problem:
            return refused(self._problem)
        try:
            if self._holds and not self._holds(scope):
                return None
            data = encode(self._render(scope), "the task's data") if self._render else data
        except (ValueError, RecursionError) as error:
            return refused(error)
        return {"data": Json(data)}

    def task(self, fields: Fields, invocation: Any, depth: int, **more: Any) -> str:
        return assemble(
            **self._fixed, **fields, **more, chains=self._chains, invocation=invocation, depth=depth
        )


def refused(error: Exception) -> Fields:
    """A task that fails without running, so that the mistake is seen and holds up nothing."""
    refusal = {"code": INVALID_DATA, "message": storable(str(error), 2000)}
    return {"data": {}, "refusal": refusal}


def invocation_scope(invocation: Mapping[str, Any]) -> Scope:
    """For schedules and user actions: the context's fields, also reachable by their full path."""
    return {"invocation": {**invocation, **invocation["invokeContext"]}}


def as_list(texts: list[str]) -> str:
    return f"[{','.join(texts)}]"


@lru_cache(maxsize=4096)
def compiled_trigger(owner: str, definition: str) -> Reaction:
    return Reaction(owner, json.loads(definition))


@lru_cache(maxsize=1024)
def compiled_chain(owner: str, chains: str, name: str) -> list[Reaction]:
    return [Reaction(owner, entry) for entry in json.loads(chains).get(name) or ()]
