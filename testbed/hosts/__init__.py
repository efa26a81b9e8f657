"""The example schemas, and filling them with the demo platform's data."""

import re
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
NAMES = ("prisma", "django")


def overrides(name):
    return EXAMPLES / name / "overrides"


def create(conn, name):
    conn.execute((EXAMPLES / name / "schema.sql").read_text())


def fill(conn, name):
    """Replace the example's rows with those of the demo platform in the schema `demo`."""
    with conn.transaction():
        conn.execute((Path(__file__).parent / f"{name}.sql").read_text())


def host_id(name, demo_id):
    """What `fill` makes of a studio's, trainee's, plan's or form response's id."""
    return re.sub(r"\D", "", demo_id) if name == "django" else demo_id


def without_spelling(text):
    """Ids, or a key made of them, reduced to the digits that every schema keeps."""
    return re.sub(r"(?<!\w)[a-z]+(\d+)(?:-(\d+))?", r"\1\2", text)


def coach_number(id):
    return int(re.search(r"\d+$", id)[0]) % 100_000


def inbox(conn):
    """Every item, in a form that is the same on each schema."""
    rows = conn.execute(
        "SELECT studio_id, auto_key, status, resolved_by, owner_ids, title, detail, evidence "
        "FROM spotter.inbox"
    )
    return {
        without_spelling(f"{studio} {key}"): (status, by, [*map(coach_number, owners)], *texts)
        for studio, key, status, by, owners, *texts in rows
    }
