"""The JSON Schema of settings, for editors and for the OpenAPI document."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from spotter.coaching.library import Library
from spotter.coaching.settings.automation import Automation

# By the field's name as it is written. A block's fields mean what its automation's do.
_MEANINGS = {
    "assign": "Who owns the item: the trainee's coaches, the studio's owner, or these coaches.",
    "assigneeCoachIds": "The owners under the mode SPECIFIC.",
    "assigneeMode": "Who owns an item: the trainee's coaches, named coaches, or the owner.",
    "body": "The message. It may hold placeholders, such as {first name}.",
    "condition": "An expression, such as `current.days > 14`.",
    "cooldownDays": "No episode starts within this many days of the start of the last.",
    "countEmptyDays": "For CALORIE_UNDER: judge a day with no meal logged as 0 kcal.",
    "else": "The node to go to if the condition fails. By default the following; null ends.",
    "flow": "Steps with waits and branches, in place of the blocks.",
    "formIds": "Forms with these templates are in scope.",
    "formTypes": "Forms of these types are in scope.",
    "messageOldLapses": "Send a message even about a lapse that is over 48 hours old.",
    "name": "Replaces the item's title.",
    "next": "The node to go to. By default the following; null ends the run.",
    "notify": "Whether to send the trainee `notifyBody` when an item is raised.",
    "notifyBody": "The message. It may hold placeholders, such as {first name}.",
    "ordinal": "The block's identity. By default, its position.",
    "planIds": "Only trainees in these plans.",
    "repeat": "An item for each episode, or only one for each entity.",
    "tasks": "Blocks. Each raises its own item, and inherits the fields that it omits.",
    "then": "The node to go to if the condition holds. By default the following; null ends.",
    "thresholdByFrequency": "For NO_WORKOUT: days for programs of 1-2, 3-4 and more workouts.",
    "thresholdUnit": "minutes, hours or days, for a type that measures time.",
    "thresholdValue": "The catalogue gives each type's measure, range and default.",
}


class _WithoutFieldTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def definitions(ref_template: str = "#/$defs/{model}") -> dict[str, Any]:
    """`Automation` and its parts, by name."""
    automation = Automation.model_json_schema(
        ref_template=ref_template, schema_generator=_WithoutFieldTitles
    )
    found = {**automation.pop("$defs"), "Automation": automation}
    for definition in found.values():
        for name, field in definition["properties"].items():
            if name in _MEANINGS:
                field.setdefault("description", _MEANINGS[name])
    return found


def settings_schema(library: Library) -> dict[str, Any]:
    """It describes the plain way to write a file. A save also reads such forms as "7" for 7."""
    parts = definitions()
    parts["Automation"]["properties"]["type"] = {"enum": list(library.catalogue)}
    one = {"$ref": "#/$defs/Automation"}
    return {
        "$schema": _WithoutFieldTitles.schema_dialect,
        "title": "Spotter's settings",
        "description": "One automation, or a list of them.",
        "oneOf": [one, {"type": "array", "items": one}],
        "$defs": parts,
    }
