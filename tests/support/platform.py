"""A host platform to fill and sweep, with short defaults for everything a test does not name."""

import itertools
import json
from datetime import UTC, datetime, timedelta

from psycopg.rows import dict_row
from psycopg.sql import SQL, Identifier, Placeholder
from psycopg.types.json import Jsonb

from spotter import Spotter
from spotter.app.install import migrate

# A Wednesday: noon in Jerusalem. The last complete week ran from 31 May to 6 June.
NOW = datetime(2026, 6, 10, 9, tzinfo=UTC)
SHIPPED = Spotter()
_JSON_COLUMNS = ("cardio_by_label", "fields", "answers")


def ago(days=0, **units):
    return NOW - timedelta(days, **units)


def ahead(days=0, **units):
    return NOW + timedelta(days, **units)


_DEFAULTS = {
    "studios": {"name": "Studio", "timezone": "Asia/Jerusalem", "locale": "en"},
    "coaches": {"name": "Coach", "created_at": ago(400)},
    "clients": {
        "first_name": "Trainee",
        "coach_id": "coach",
        "last_seen_at": NOW,
        "created_at": ago(300),
    },
    "client_coaches": {"client_id": "c1", "assigned_at": ago(100)},
    "subscriptions": {
        "client_id": "c1",
        "plan_id": "p1",
        "starts_at": ago(100),
        "created_at": ago(100),
    },
    "programs": {"client_id": "c1", "type": "TRAINING", "updated_at": NOW},
    "workout_logs": {"client_id": "c1"},
    "meal_logs": {"client_id": "c1"},
    "technique_videos": {"client_id": "c1", "url": "https://videos.example/1", "created_at": NOW},
    "form_templates": {"name": "Check-in", "type": "CHECK_IN"},
    "form_assignments": {"client_id": "c1", "form_template_id": "f1"},
    "form_responses": {"client_id": "c1", "form_template_id": "f1", "submitted_at": NOW},
}


class Platform:
    def __init__(self, conn, dsn):
        self.conn, self.dsn, self.spotter = conn, dsn, SHIPPED
        self._serial = itertools.count()
        self.set_clock(NOW)

    def set_clock(self, now):
        self.conn.execute("SELECT set_config('spotter.now', %s, false)", [now.isoformat()])

    def add(self, table, id=None, **columns):
        row = {
            "studio_id": "s1",
            "id": id or f"row{next(self._serial)}",
            **_DEFAULTS[table],
            **columns,
        }
        row.pop({"studios": "studio_id", "client_coaches": "id"}.get(table), None)
        self.conn.execute(
            SQL("INSERT INTO spotter_source.{} ({}) VALUES ({})").format(
                Identifier(table),
                SQL(", ").join(map(Identifier, row)),
                SQL(", ").join(Placeholder() * len(row)),
            ),
            [Jsonb(value) if name in _JSON_COLUMNS else value for name, value in row.items()],
        )

    def studio(self, id="s1", **columns):
        """A studio with an owner and two coaches."""
        self.add("studios", id, **columns)
        for coach in ("owner", "coach", "other"):
            self.add("coaches", coach, studio_id=id, is_owner=coach == "owner")

    def crowd(self, trainees, studios=0):
        """Inactive trainees c1, c2, ...: in s1, or dealt out among new studios gym1, gym2, ..."""
        self.conn.execute(
            """INSERT INTO spotter_source.studios (id, name)
            SELECT 'gym' || n, 'Gym' FROM generate_series(1, %s) AS n""",
            [studios],
        )
        self.conn.execute(
            """INSERT INTO spotter_source.clients
                (studio_id, id, first_name, coach_id, last_seen_at, created_at)
            SELECT coalesce('gym' || 1 + (n - 1) %% nullif(%s, 0), 's1'), 'c' || n, 'Trainee',
                'coach', %s, %s
            FROM generate_series(1, %s) AS n""",
            [studios, ago(10), ago(300), trainees],
        )

    def change(self, table, id, studio_id="s1", **columns):
        assignments = SQL(", ").join(SQL("{} = %s").format(Identifier(name)) for name in columns)
        where = "id = %s" if table == "studios" else "id = %s AND studio_id = %s"
        self.conn.execute(
            SQL("UPDATE spotter_source.{} SET {} WHERE " + where).format(
                Identifier(table), assignments
            ),
            [*columns.values(), id, studio_id][: len(columns) + where.count("%s")],
        )

    def override(self, folder, **files):
        """Put an override folder in force. `sources__clients` names sources/clients.sql."""
        write_overrides(folder, **files)
        migrate(self.conn, folder, say=print)
        self.spotter = Spotter(folder)

    def configure(self, type, studioId="s1", **settings):
        return self.spotter.save_automations(
            self.conn, {"studioId": studioId, "type": type, **settings}
        )

    def sweep(self, now=NOW, failing=False, **options):
        report = self.spotter.sweep(self.dsn, now=now, **options)
        assert bool(report.failures) == failing, report.failures
        return report

    def drain(self, now=NOW, sender=None):
        """Run a worker until nothing is due. Returns the messages it sent."""
        sent = []
        self.spotter.drain(self.dsn, now=now, sender=sender or sent.append)
        return sent

    def task_statuses(self, identifier):
        query = "SELECT status FROM spotter.tasks WHERE task_identifier = %s ORDER BY id"
        return [task["status"] for task in self.rows(query, identifier)]

    def rows(self, query, *values):
        return self.conn.cursor(row_factory=dict_row).execute(query, values or None).fetchall()

    def items(self, type=None):
        query = """SELECT * FROM spotter.inbox WHERE type = coalesce(%s, type)
            ORDER BY studio_id, auto_key"""
        return self.rows(query, type)

    def item(self, key):
        (found,) = self.rows("SELECT * FROM spotter.inbox WHERE auto_key = %s", key)
        return found

    def statuses(self, type=None):
        return {item["auto_key"]: item["status"] for item in self.items(type)}

    def open_keys(self, type=None):
        return [key for key, status in self.statuses(type).items() if status == "OPEN"]

    def act(self, action, key, *arguments, **by):
        """Do what a coach does: close, snooze, reopen or reassign."""
        item = self.item(key)
        return getattr(self.spotter, f"{action}_item")(
            self.conn, item["studio_id"], item["id"], *arguments, **by
        )

    def listen(self, folder, *events):
        """Install an app that subscribes to core events, which are written only then."""
        manifest = {"slug": "audit", "label": "Audit", "description": "Listens."}
        manifest["subscribedCoreEvents"] = [f"core:{name}" for name in events]
        (folder / "config.json").write_text(json.dumps(manifest))
        self.spotter.install_app(self.conn, folder)

    def events(self):
        rows = self.rows("SELECT * FROM spotter.events ORDER BY id")
        return [(row["event_identifier"], row["data"]) for row in rows]

    def resolutions(self, type=None):
        return {item["auto_key"]: item["resolution"] for item in self.items(type)}

    def reason(self, type, client_id="c1", now=NOW):
        return self.spotter.why(self.conn, "s1", client_id, type=type, now=now)[0]["reason"]

    def remove(self, table, id):
        delete = SQL("DELETE FROM spotter_source.{} WHERE id = %s").format(Identifier(table))
        self.conn.execute(delete, [id])

    def messages(self):
        return self.rows("SELECT * FROM spotter.messages ORDER BY client_id, created_at, body")

    def runs(self):
        return self.rows("SELECT * FROM spotter.flow_runs ORDER BY studio_id, entity_key")


def write_overrides(folder, **files):
    for name, text in files.items():
        path = folder / (
            "catalogue.toml" if name == "catalogue" else name.replace("__", "/") + ".sql"
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
