"""Counting and logging how attempts ended."""

import json
from collections import Counter
from collections.abc import Sequence

from spotter.runtime.worker import logs
from spotter.runtime.worker.endings import Error, Final, Requeue
from spotter.runtime.worker.task import Task


class AttemptLog:
    def __init__(self, troubles: logs.Troubles) -> None:
        self.totals: Counter[tuple[str, str, str]] = Counter()
        """By app, task and outcome."""
        self._troubles = troubles

    def add(self, finals: Sequence[Final], requeues: Sequence[Requeue], refused: set[int]) -> None:
        successes = Counter(
            [
                task.lease.kind
                for task, _, error, _ in finals
                if error == "null" and task.id not in refused
            ]
        )
        for kind, count in successes.items():
            self.totals[kind.owner, kind.identifier, "succeeded"] += count
            logs.info("tasks succeeded", app=kind.owner, task=kind.identifier, count=count)
        if successes.total() < len(finals):
            for task, _, error, _ in finals:
                if task.id in refused:
                    self.note(task, "refused", {})
                elif error != "null":
                    self.note(task, "failed", json.loads(error))
        for requeue in requeues:
            if requeue.error and requeue.used:
                self.note(requeue.task, "requeued", requeue.error)
            elif requeue.error:
                self._note_setback(requeue.task, requeue.error, requeue.routine)

    def note(self, task: Task, outcome: str, error: Error) -> None:
        kind = task.lease.kind
        self.totals[kind.owner, kind.identifier, outcome] += 1
        logs.warning(
            "outcome refused: the task is no longer held"
            if outcome == "refused"
            else f"task {outcome}",
            app=kind.owner,
            task=kind.identifier,
            id=task.id,
            attempt=task.attempt,
            code=error.get("code"),
            error=error.get("message"),
        )

    def _note_setback(self, task: Task, error: Error, routine: bool) -> None:
        kind = task.lease.kind
        self.totals[kind.owner, kind.identifier, "set_back"] += 1
        self._troubles.note(
            "task set back; retrying",
            error["message"],
            routine=routine,
            app=kind.owner,
            task=kind.identifier,
            id=task.id,
            code=error["code"],
        )
