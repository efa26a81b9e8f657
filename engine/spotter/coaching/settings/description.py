"""What each type is and what its settings may say, for a form or an editor to be built from."""

from typing import Any

from pydantic.alias_generators import to_camel

from spotter.coaching.fields import SECONDS_PER_UNIT
from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.settings.automation import Automation, Rule
from spotter.coaching.settings.bounds import threshold_range
from spotter.coaching.settings.warnings import ignored_fields


def describe_types(library: Library) -> list[dict[str, Any]]:
    return [_describe(trigger, library) for trigger in library.catalogue.values()]


def _describe(trigger: TriggerType, library: Library) -> dict[str, Any]:
    unused = {"studioId", "type", *ignored_fields(trigger, library)}
    fields = [name for name in _aliases(Automation) if name not in unused]
    defaults = {
        "enabled": trigger.enabled,
        "thresholdValue": trigger.threshold,
        "thresholdUnit": trigger.unit,
        "assigneeMode": "RESPONSIBLE",
        "notify": False,
        "cooldownDays": trigger.cooldown_days,
        "countEmptyDays": False,
        "repeat": "episode",
        "messageOldLapses": False,
    }
    units = ["days"] if trigger.measure == "days_ahead" else [*SECONDS_PER_UNIT]
    sources = library.reads(trigger)
    return {
        "type": trigger.type,
        "title": dict(trigger.title),
        "description": trigger.description,
        "swept": trigger.swept,
        "priority": trigger.priority,
        "measure": trigger.measure,
        "units": units if trigger.timed else [],
        "range": threshold_range(trigger)._asdict() if "thresholdValue" in fields else None,
        "defaults": {name: value for name, value in defaults.items() if name in fields},
        "fields": fields,
        "block_fields": [name for name in _aliases(Rule) if name in fields],
        "placeholders": trigger.placeholders,
        "sources": sorted(sources),
        "absent_sources": sorted(sources & library.absent),
        "disabled": trigger.type in library.disabled,
        "available": trigger.type in library.triggers,
    }


def _aliases(model: type[Rule]) -> list[str]:
    # Not `field.alias`: older pydantic leaves it empty until a deferred model is first used.
    return [to_camel(name) for name in model.model_fields]
