import csv
import io

import pytest

from spotter import InvalidInput
from spotter.app.demo.platform import make_platform
from spotter.coaching.inbox.importing import Imported, import_history
from spotter.coaching.transaction import Database
from tests.support.docs import blocks
from tests.support.platform import NOW, Platform, ago, ahead

HEADER = "studio_id,client_id,key,type,entity,status,created_at"
ROW = "s1,c1,INACTIVE:c1,INACTIVE,c1,OPEN,2026-06-01 09:00:00+00"


def load(platform, text):
    file = io.StringIO(text, newline="")
    return import_history(Database(platform.conn), file, pytest.fail)


def take_over(platform, *rows):
    """Import rows that default to an open INACTIVE item of c1, raised two days ago."""
    usual = {"studio_id": "s1", "client_id": "c1", "type": "INACTIVE", "entity": "c1"}
    rows = [{**usual, "status": "OPEN", "created_at": ago(2), **row} for row in rows]
    rows = [{"key": f"{row['type']}:{row['entity']}", **row} for row in rows]
    file = io.StringIO()
    writer = csv.DictWriter(file, {name: None for row in rows for name in row})
    writer.writeheader()
    writer.writerows(rows)
    return load(platform, file.getvalue())


@pytest.fixture
def away(platform):
    """c1 has been away for ten days, and INACTIVE sends a message."""
    platform.add("clients", "c1", last_seen_at=ago(10))
    platform.configure("INACTIVE", notify=True, notifyBody="Come back")
    return platform


def test_the_docs_file_is_imported_once_and_raises_nothing(away, cli, tmp_path):
    for client in ("c2", "c3"):
        away.add("clients", client, last_seen_at=ago(20))
    away.change("clients", "c1", last_seen_at=ago(20))
    (text,) = blocks("how-to/switch-over.md", "csv")
    (tmp_path / "saved.csv").write_text(text + "\n", "utf-8-sig", newline="\r\n")
    imported = cli.json("inbox", "import", tmp_path / "saved.csv")
    assert imported == {"items": 2, "runs": 1, "known": 0, "superseded": 0}
    before = away.items(), away.runs()
    assert load(away, text.replace(",", " , ")) == Imported(known=3)
    away.sweep()
    assert (away.items(), away.runs(), away.messages()) == (*before, [])


def test_an_imported_item_is_synced_closed_and_followed_by_a_new_lapse(away):
    take_over(away, {"key": "old-17"})
    assert away.item("old-17")["owner_ids"] == ["coach"]
    away.change("clients", "c1", coach_id="other")
    away.sweep()
    assert away.item("old-17")["owner_ids"] == ["other"]
    away.change("clients", "c1", last_seen_at=NOW)
    away.sweep()
    assert (away.statuses(), away.messages()) == ({"old-17": "DONE"}, [])
    away.sweep(ahead(7))
    assert away.open_keys() == ["INACTIVE:c1:e2"] and len(away.messages()) == 1


@pytest.mark.parametrize(
    ("row", "statuses"),
    [
        ({"status": "DONE"}, {"INACTIVE:c1": "DONE"}),
        ({"status": "DONE", "resolved_by": "auto"}, {"INACTIVE:c1": "OPEN"}),
        ({"status": "SNOOZED", "snoozed_until": ahead(1)}, {"INACTIVE:c1": "SNOOZED"}),
        ({"kind": "run", "status": "RUNNING"}, {}),
    ],
)
def test_the_same_lapse_is_not_raised_again(away, row, statuses):
    take_over(away, row)
    away.sweep()
    assert (away.statuses(), away.messages()) == (statuses, [])
    assert all(run["status"] == "cancelled" for run in away.runs())


@pytest.mark.parametrize(
    ("keys", "next_key"),
    [(["INACTIVE:c1"], "e2"), (["a", "b"], "e3"), (["INACTIVE:c1:e2"], "e3")],
)
def test_a_lapse_that_began_after_the_imported_ones_is_raised(away, keys, next_key):
    rows = [{"key": key, "status": "DONE", "created_at": ago(40 - n)} for n, key in enumerate(keys)]
    take_over(away, *rows)
    away.sweep()
    assert away.open_keys() == [f"INACTIVE:c1:{next_key}"]


def test_items_take_the_rule_of_their_block_or_node(away):
    away.configure("INACTIVE", tasks=[{}, {"name": "Call", "assigneeMode": "OWNER"}])
    nodes = [{"id": "ask", "type": "task", "name": "Ask", "assign": ["other"]}]
    away.configure("NO_WORKOUT", flow={"nodes": nodes})
    take_over(
        away,
        {"title": "As it was"},
        {"key": "INACTIVE:c1:t1"},
        {"type": "NO_WORKOUT", "key": "NO_WORKOUT:c1:fx:ask"},
        {"type": "NO_WORKOUT", "kind": "run", "status": "COMPLETED"},
    )
    assert [(item["title"], item["owner_ids"], item["episode"]) for item in away.items()] == [
        ("As it was", ["coach"], 1),
        ("Call", ["owner"], 1),
        ("Ask", ["other"], 1),
    ]


def test_a_dismissed_plan_is_raised_again_only_when_renewed(platform):
    platform.add("clients", "c1")
    platform.add("subscriptions", "u1", ends_at=ahead(5))
    take_over(platform, {"type": "PLAN_EXPIRING", "status": "DONE"})
    platform.sweep()
    assert platform.open_keys() == []
    platform.change("subscriptions", "u1", ends_at=ahead(6))
    platform.sweep()
    assert platform.open_keys() == ["PLAN_EXPIRING:c1:e2"]


@pytest.mark.parametrize(
    ("type", "days"), [("CALORIE_UNDER", 1), ("AEROBIC_MISSED", 4), ("MILESTONE", 365)]
)
def test_a_dated_item_covers_only_the_day_or_week_it_judged(platform, type, days):
    platform.add("clients", "c1", birth_date="1990-06-10", timezone="America/New_York")
    platform.add("programs", type="NUTRITION", daily_kcal=[2000])
    for day in (ago(1), NOW):
        platform.add("meal_logs", calories=300, consumed_at=day)
    platform.add("programs", cardio_minutes=90, cardio_per="WEEK")
    platform.configure(type, cooldownDays=0)
    # Just after midnight in UTC for the birthday, and in New York for the others.
    created_at = ago(hours=8 if type == "MILESTONE" else 4)
    take_over(platform, {"type": type, "status": "DONE", "created_at": created_at})
    platform.sweep(ahead(days - 1))
    assert platform.open_keys(type) == []
    platform.sweep(ahead(days))
    assert platform.open_keys(type) == [f"{type}:c1:e2"]


def test_an_imported_event_item_is_not_raised_again(platform):
    platform.add("clients", "c1")
    platform.add("form_templates", "f1")
    platform.add("form_responses", "r:1")
    take_over(platform, {"type": "FORM_RESPONSE", "entity": "r:1", "status": "DONE"})
    assert list(platform.spotter.form_filled(platform.conn, "s1", "r:1")) == []


def test_a_row_that_a_sweep_has_overtaken_is_left_out(away):
    away.sweep()
    assert take_over(away, {"key": "old-17"}, {}) == Imported(known=1, superseded=1)
    assert away.open_keys() == ["INACTIVE:c1"]


def test_a_whole_platform_carries_on_as_if_it_had_not_switched(conn, dsn):
    make_platform(conn, studios=3, trainees=400, seed=2, now=NOW, days=14)
    platform = Platform(conn, dsn)
    for type in ("CALORIE_UNDER", "AEROBIC_MISSED", "NEW_CLIENT_IN_PLAN"):
        platform.configure(type, "demo1", tasks=[{}, {"assigneeMode": "OWNER"}])
    platform.sweep()
    conn.execute("SELECT spotter.close_item(studio_id, id) FROM spotter.inbox WHERE id % 3 = 0")
    export = f"SELECT {HEADER.replace('key', 'auto_key AS key')} FROM spotter.inbox"
    with conn.cursor().copy(f"COPY ({export}) TO STDOUT CSV HEADER") as copy:
        text = b"".join(copy).decode()

    def five_days_on():
        assert platform.sweep().total.raised == 0
        platform.sweep(ahead(5))
        return [(item["auto_key"], item["status"], item["owner_ids"]) for item in platform.items()]

    expected = five_days_on()
    conn.execute("TRUNCATE spotter_private.items")
    assert load(platform, text).items > 200
    assert five_days_on() == expected


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", "|"),
        lambda text: "sep=;\r\n" + text.replace(",", ";"),
        lambda text: 'The "old" inbox, in June\n\n' + text,
        lambda text: text.replace("studio_id", "Studio ID").replace("created_at", "createdAt"),
    ],
    ids=["semicolons", "tabs", "bars", "sep line", "title", "header in words"],
)
def test_a_file_is_read_as_spreadsheets_save_it(away, saved):
    text = saved(f'{HEADER},detail,title\n{ROW},,"@"\n').replace("@", "Call, or write; soon")
    assert load(away, text) == Imported(items=1)
    assert away.item("INACTIVE:c1")["title"] == "Call, or write; soon"


def test_an_extra_column_is_named_in_a_warning(away, cli, tmp_path):
    (tmp_path / "saved.csv").write_text(f",{HEADER},Colour,\n7,{ROW},red,\n")
    said = cli("inbox", "import", tmp_path / "saved.csv").stderr
    assert said.splitlines() == [
        "Warning: ignored column 1, which has no name.",
        "Warning: ignored the column 'Colour'.",
    ]
    assert away.open_keys() == ["INACTIVE:c1"]


def test_postgresqls_infinite_times_are_taken(away):
    never = {"resolved_at": "infinity", "anchor": "-infinity"}
    take_over(away, {"status": "SNOOZED", "snoozed_until": "infinity", **never})
    old = {"type": "NO_WORKOUT", "status": "DONE", "created_at": "-infinity", **never}
    take_over(away, old)
    away.sweep(ahead(3000))
    assert away.item("INACTIVE:c1")["status"] == "SNOOZED"
    assert away.item("NO_WORKOUT:c1")["resolved_at"].year == 1970


def test_a_file_with_no_line_break_is_refused_without_being_read_whole(away):
    file = io.StringIO("x," * 5_000_000)
    with pytest.raises(InvalidInput, match="line 1 is longer than"):
        import_history(Database(away.conn), file, pytest.fail)
    assert file.tell() < 2_000_000


def test_a_wrong_file_names_the_cause_and_imports_nothing(away):
    other = ROW.replace("INACTIVE:c1", "other")
    for text, said in {
        "": "no line names the columns",
        f"{ROW}\n{HEADER}\n{other}": "line 1: is a row, but is above the header",
        f"{HEADER},Studio ID\n{ROW},s1": "the column studio_id appears twice",
        f"{HEADER}\n{ROW.replace('2026-06-01 09:00:00+00', 'infinity')}": "is in the future",
        f"{HEADER}\n{ROW}\n{ROW}": "line 3: the key 'INACTIVE:c1' is also on line 2",
        f"{HEADER}\n{ROW}\n{other[:-3]}": "line 3: created_at: has no time zone",
        f"{HEADER}\n{ROW}\n{other.replace('2026', '2062')}": "line 3: created_at: is in the future",
        f"{HEADER}\n{ROW}\n{other.replace('s1', 's2')}": "line 3: studio 's2' has no trainee 'c1'",
        f"{HEADER}\n{ROW}\n{other.replace('INACTIVE', 'IDLE')}": "line 3: unknown type 'IDLE'",
        f"{HEADER}\n{ROW.replace('OPEN', 'SNOOZED')}": "line 2: snoozed_until",
        f"{HEADER}\n{ROW.replace('OPEN', 'NEW')}": "line 2: status: items are OPEN",
        f"{HEADER},block\n{ROW},1": "the key is that of block 0",
        f"{HEADER},metadata\n{ROW},[]": "line 2: metadata: must be a JSON object",
        f"{HEADER},title\n{ROW},a\0": "line 2: holds a NUL",
        f"{HEADER}\n{ROW},extra": "line 2: has 8 cells",
        f'{HEADER}\n{ROW}\n"cut off': "line 3: not valid CSV",
    }.items():
        with pytest.raises(InvalidInput) as refused:
            load(away, text)
        assert said in str(refused.value)
    assert away.items() == []
