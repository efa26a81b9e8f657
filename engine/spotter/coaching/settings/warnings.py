"""What a save accepts, though it is unlikely to do what its writer meant."""

import json
from collections.abc import Iterator

from spotter.coaching.flows.scope import unknown_names
from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.messages import placeholders
from spotter.coaching.settings.automation import Automation, Rule
from spotter.coaching.settings.bounds import breaches
from spotter.coaching.settings.parsing import Settings
from spotter.coaching.transaction import Transaction
from spotter.errors import Problem, Steps

Found = Iterator[tuple[Steps, str]]

# For each source: the fields that name its ids, and what to say of one that it lacks.
_IDS = {
    "coaches": (("assigneeCoachIds", "assign"), "the studio has no active coach {!r}"),
    "subscriptions": (("planIds",), "no subscription in the studio is to the plan {!r}"),
    "form_templates": (("formIds",), "the studio has no form {!r}"),
}


class Warnings:
    """Does at once all that needs no database, since that can take long."""

    def __init__(self, settings: Settings, library: Library) -> None:
        self._found: dict[Steps, list[Problem]] = {}
        self._named: dict[str, list[tuple[Steps, Steps, str, str]]] = {}
        ignored = {
            type: ignored_fields(library.catalogue[type], library)
            for type in {automation.type for automation in settings.values()}
        }
        for at, automation in settings.items():
            found = _doubts(automation, ignored[automation.type], library)
            self._found[at] = [Problem((*at, *path), text) for path, text in found]
            for source, (fields, _) in _IDS.items():
                for path, _, ids in automation.id_lists(*set(fields) - ignored[automation.type]):
                    self._named.setdefault(source, []).extend(
                        (at, (*path, n), automation.studio_id, id) for n, id in enumerate(ids)
                    )

    @property
    def sources(self) -> list[str]:
        """Those that `complete` reads."""
        return list(self._named)

    def complete(self, tx: Transaction) -> list[Problem]:
        """With the ids that name nothing, in the order of the document's automations."""
        found = {at: [*own] for at, own in self._found.items()}
        for source, named in self._named.items():
            query = tx.query(f"coaching/settings/settings#unknown_in_{source}")
            ids = json.dumps([{"studio_id": studio, "id": id} for _, _, studio, id in named])
            studio_ids = sorted({studio for _, _, studio, _ in named})
            unknown = set(query.rows(named=ids, studio_ids=studio_ids))
            for at, path, studio, id in named:
                if (studio, id) in unknown:
                    found[at].append(Problem((*at, *path), _IDS[source][1].format(id)))
        return [warning for own in found.values() for warning in own]


def ignored_fields(trigger: TriggerType, library: Library) -> set[str]:
    applies = {
        "thresholdValue": trigger.measure != "none",
        "thresholdUnit": trigger.timed,
        "repeat": trigger.repeats,
        "cooldownDays": trigger.repeats,
        "planIds": trigger.needs_plan or library.mentions(trigger, "plan_ids"),
        "formTypes": library.mentions(trigger, "form_types"),
        "formIds": library.mentions(trigger, "form_ids"),
        "thresholdByFrequency": library.mentions(trigger, "days_by_frequency"),
        "countEmptyDays": library.mentions(trigger, "count_empty_days"),
    }
    return {field for field, does in applies.items() if not does}


def _doubts(automation: Automation, ignored: set[str], library: Library) -> Found:
    for breach in breaches(automation, library):
        yield breach.path, f"is kept as it was stored, but is no longer allowed: {breach.message}"
    for path, _, fields in automation.parts:
        for field, value in fields.items():
            if value and field in ignored:
                yield (*path, field), f"does not apply to {automation.type}"
    if automation.flow and automation.tasks:
        yield ("tasks",), "are not used, since the flow takes their place"
    yield from _unsent(automation)
    trigger = library.catalogue[automation.type]
    for path, body in automation.bodies().items():
        for doubt in placeholders.doubts(body, trigger):
            yield path, doubt
    for path, condition in automation.conditions().items():
        for text in unknown_names(condition, trigger):
            yield path, text


def _unsent(automation: Automation) -> Found:
    blocks: dict[Steps, Rule] = {path: block for path, _, block in automation.placed_blocks()}
    sent: set[Steps] = set()
    for path, rule in () if automation.flow else (blocks or {(): automation}).items():
        if automation.notify if rule.notify is None else rule.notify:
            writer, at = (automation, ()) if rule.notify_body is None else (rule, path)
            sent.add(at)
            if writer.notify_body is None and rule.notify:
                yield (*path, "notify"), "sends nothing, since there is no `notifyBody`"
    reason = (
        "a flow sends only its own messages"
        if automation.flow
        else "sending (`notify`) is off wherever it applies"
    )
    for path, rule in {(): automation, **blocks}.items():
        if (rule.notify_body or "").strip() and path not in sent:
            yield (*path, "notifyBody"), f"will never be sent: {reason}"
