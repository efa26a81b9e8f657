"""What the console calls an automation's fields, and their choices."""

import re

LABELS = {
    "enabled": "This automation is on",
    "thresholdValue": "Threshold",
    "thresholdUnit": "Unit",
    "thresholdByFrequency": "Or days by the program's workouts a week",
    "planIds": "Plans",
    "countEmptyDays": "Count a day with no meal logged as 0 kcal",
    "formTypes": "Kinds of form",
    "formIds": "Forms",
    "cooldownDays": "Cooldown, in days",
    "repeat": "Raise it",
    "name": "Title",
    "assigneeMode": "Goes to",
    "assigneeCoachIds": "Chosen coaches",
    "notify": "Send the trainee a message",
    "notifyBody": "Message",
    "messageOldLapses": "Also send it about lapses that are over 48 hours old",
    "flow": "Flow",
}
BLOCK_LABELS = LABELS | {"enabled": "This block is on"}
BANDS = {"low": "1 or 2", "medium": "3 or 4", "high": "5 or more"}
CHOICES = {
    "assigneeMode": {
        "RESPONSIBLE": "Their coaches, and any chosen",
        "SPECIFIC": "Only the chosen coaches",
        "OWNER": "The studio's owner",
    },
    "repeat": {"episode": "Each time it happens", "once": "Only the first time"},
    "formTypes": {
        "INTAKE": "Intake",
        "CHECK_IN": "Check-in",
        "SURVEY": "Survey",
        "PDF_SIGNATURE": "PDF signature",
    },
}


def label(field: str) -> str:
    """Of a field as the form names it, such as `block2.name`."""
    holder, _, name = field.rpartition(".")
    if name in BANDS:
        return f"Days for {BANDS[name]} workouts a week"
    if holder:
        return f"Block {int(holder.removeprefix('block')) + 1}, {BLOCK_LABELS[name].lower()}"
    return "Blocks" if name == "blocks" else LABELS[name]


def with_labels(text: str) -> str:
    """The API's messages name a field between backticks."""
    return re.sub(f"`({'|'.join(LABELS)})`", lambda found: f'"{LABELS[found[1]]}"', text)
