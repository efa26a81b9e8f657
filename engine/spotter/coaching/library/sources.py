"""The columns that each shipped source must give. A further source chooses its own."""

import re
from collections.abc import Sequence

from markupsafe import Markup
from psycopg import Column


def _columns(spec: str) -> dict[str, str]:
    """`name` is text, `name_at` is timestamptz, and anything else is `name:type`."""
    pairs = (column.partition(":") for column in spec.split())
    return {
        name: kind or ("timestamptz" if name.endswith("_at") else "text") for name, _, kind in pairs
    }


SOURCES = {
    "studios": _columns("id name timezone locale deleted_at"),
    "coaches": _columns("studio_id id name is_owner:boolean active:boolean created_at"),
    "clients": _columns(
        "studio_id id first_name last_name status coach_id timezone birth_date:date "
        "last_seen_at created_at deleted_at"
    ),
    "client_coaches": _columns("studio_id client_id coach_id assigned_at"),
    "subscriptions": _columns("studio_id id client_id plan_id status starts_at ends_at created_at"),
    "programs": _columns(
        "studio_id id client_id type status is_file:boolean daily_kcal:numeric[] "
        "workouts_per_week:integer cardio_minutes:numeric cardio_per cardio_by_label:jsonb "
        "updated_at"
    ),
    "workout_logs": _columns("studio_id id client_id label completed_at"),
    "meal_logs": _columns("studio_id id client_id calories:numeric consumed_at"),
    "technique_videos": _columns(
        "studio_id id client_id status url exercise_id exercise_name created_at"
    ),
    "form_templates": _columns("studio_id id name type fields:jsonb"),
    "form_assignments": _columns("studio_id id client_id form_template_id status due_at"),
    "form_responses": _columns(
        "studio_id id client_id form_template_id answers:jsonb submitted_at feedback_sent_at"
    ),
}

REQUIRED = frozenset({"studios", "coaches", "clients"})
# Read for every item, to find its trainee and its owners.
OWNER_SOURCES = REQUIRED | {"client_coaches"}
EMPTY_WHEN_ABSENT = frozenset({"client_coaches", "subscriptions"})

# Types that cast without changing their meaning. A zoneless timestamp is not among them.
_NUMBERS = ("numeric", "int2", "int4", "int8", "float4", "float8")
_ACCEPTED = {
    "text": ("text", "varchar"),
    "boolean": ("bool",),
    "integer": ("int2", "int4", "int8"),
    "numeric": _NUMBERS,
    "numeric[]": tuple(f"{number}[]" for number in _NUMBERS),
    "jsonb": ("jsonb", "json"),
}


def as_subquery(name: str, select: Markup) -> Markup:
    """A host's SELECT, with just a shipped source's columns. An empty one has no rows."""
    if name not in SOURCES:
        return Markup(f"(\n{select or 'SELECT WHERE FALSE'}\n)")
    columns = ", ".join(
        f"{f'written.{column}' if select else 'NULL'}::{kind} AS {column}"
        for column, kind in SOURCES[name].items()
    )
    rows = f"FROM (\n{select}\n) AS written" if select else "WHERE FALSE"
    return Markup(f"(SELECT {columns} {rows})")


def column_problems(name: str, description: Sequence[Column]) -> list[str]:
    given = {column.name: re.sub(r"\(.*\)", "", column.type_display) for column in description}
    names = [column.name for column in description]
    problems = []
    for column, kind in (SOURCES.get(name) or _by_convention(given)).items():
        if column not in given:
            problems.append(f"column {column} is missing; expected {kind}")
        elif names.count(column) > 1:
            problems.append(f"column {column} is given twice")
        elif given[column] not in _ACCEPTED.get(kind, (kind,)):
            found = "a custom type" if given[column].isdigit() else given[column]
            remedy = ". Add its zone: AT TIME ZONE 'UTC'" if found == "timestamp" else ""
            problems.append(f"column {column} is {found}; expected {kind}{remedy}")
    return [f"sources/{name}.sql: {problem}" for problem in problems]


def _by_convention(given: dict[str, str]) -> dict[str, str]:
    """What a further source must give: ids that compare with ours, and times that have a zone."""
    ids = {column: "text" for column in ("studio_id", "client_id") if column in given}
    return {column: "timestamptz" for column, kind in given.items() if kind == "timestamp"} | ids
