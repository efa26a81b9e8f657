from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg.rows import dict_row

from spotter import NotFound
from spotter.db.connection import connect
from spotter.db.statement import Statement
from tests.support.platform import NOW, ago, ahead

RATINGS = [{"key": key, "label": key.title(), "type": "rating"} for key in ("sleep", "mood")]
TASK = {"nodes": [{"id": "go", "type": "task"}]}
TELL = {"notify": True, "notifyBody": "Thanks"}


@pytest.fixture
def forms(platform):
    platform.add("clients", "c1", status="FROZEN")
    platform.add("form_templates", "f1", fields=[*RATINGS, {"key": "kg", "type": "number"}, 7])
    platform.add("form_responses", "r1", answers={"sleep": 2, "mood": "1", "kg": 1})
    platform.add("form_assignments", "a1")
    return platform


def call(platform, name, id, conn=None):
    return getattr(platform.spotter, name)(conn or platform.conn, "s1", id)


def keys(outcome):
    return [item["auto_key"] for item in outcome]


def test_a_response_raises_its_items_once(forms):
    forms.configure("FORM_RATING_BELOW")
    assert keys(call(forms, "form_filled", "r1")) == ["FORM_FILLED:r1", "FORM_RATING_BELOW:r1"]
    assert keys(call(forms, "form_filled", "r1")) == []
    low = forms.item("FORM_RATING_BELOW:r1")
    assert low["detail"] == "Low rating in Check-in: Sleep: 2, Mood: 1"
    assert low["metadata"] == {
        "formResponseId": "r1",
        "formTemplateId": "f1",
        "formName": "Check-in",
        "ratingFieldKey": "mood",
        "ratingLabel": "Mood",
        "ratingValue": 1,
        "ratingSummary": "Sleep: 2, Mood: 1",
    }
    assert forms.sweep(ahead(90)).total.closed == 0


def test_only_whole_numbers_under_the_threshold_are_low_ratings(forms):
    forms.configure("FORM_RATING_BELOW")
    forms.configure("FORM_FILLED", enabled=False)
    low = [1, 2, 2.0, "2", "02"]
    others = [
        3,
        0,
        -1,
        2.5,
        "2.5",
        " 2",
        "two",
        "",
        None,
        True,
        [1],
        {"value": 1},
        10**400,
        "1" * 400,
        "٢",
    ]
    for n, answer in enumerate([*low, *others]):
        forms.add("form_responses", f"x{n}", answers={"sleep": answer})
        outcome = call(forms, "form_filled", f"x{n}")
        assert (len(outcome), outcome.queued) == (n < len(low), False), answer


@pytest.mark.parametrize(
    ("name", "id", "type", "metadata"),
    [
        ("form_feedback_sent", "r1", "FORM_FEEDBACK_SENT", "formResponseId"),
        ("form_sent", "a1", "FORM_SENT", "assignmentId"),
    ],
)
def test_every_block_in_scope_raises_one_item(forms, name, id, type, metadata):
    assert keys(call(forms, name, id)) == []
    blocks = [
        {},
        {"formTypes": ["SURVEY"]},
        {"formTypes": [], "formIds": ["f1"]},
        {"enabled": False},
    ]
    forms.configure(type, tasks=blocks, **TELL)
    assert keys(call(forms, name, id)) == [f"{type}:{id}", f"{type}:{id}:t2"]
    assert forms.item(f"{type}:{id}")["metadata"][metadata] == id
    assert len(forms.messages()) == 2


def test_a_flow_takes_the_place_of_blocks_and_has_its_own_scope(forms):
    forms.configure("FORM_FILLED", tasks=[{}], flow=TASK | {"trigger": {"formTypes": ["INTAKE"]}})
    assert keys(call(forms, "form_filled", "r1")) == []
    forms.configure("FORM_FILLED", tasks=[{}], flow=TASK | {"trigger": {"formIds": ["f1"]}})
    assert keys(call(forms, "form_filled", "r1")) == ["FORM_FILLED:r1:fx:go"]


def test_a_deleted_trainee_or_studio_raises_nothing(forms):
    forms.change("clients", "c1", deleted_at=NOW)
    assert keys(call(forms, "form_filled", "r1")) == []
    forms.change("clients", "c1", deleted_at=None)
    forms.change("studios", "s1", deleted_at=NOW)
    assert keys(call(forms, "form_filled", "r1")) == []


def test_a_rollback_leaves_no_item_run_or_message(forms, dsn):
    forms.configure("FORM_FILLED", **TELL)
    forms.configure("FORM_RATING_BELOW", flow=TASK)
    with psycopg.connect(dsn) as host:
        outcome = call(forms, "form_filled", "r1", host)
        host.rollback()
    assert (outcome.raised, outcome.runs, outcome.messages) == (2, 1, 1)
    assert forms.items() == forms.runs() == forms.messages() == []


def test_two_connections_at_once_leave_one_of_each(forms, dsn):
    forms.configure("FORM_FILLED", **TELL)
    forms.configure("FORM_RATING_BELOW", flow=TASK)
    with psycopg.connect(dsn) as first, psycopg.connect(dsn) as second:
        call(forms, "form_filled", "r1", first)
        assert call(forms, "form_filled", "r1", second).queued
    forms.drain()
    assert (len(forms.items()), len(forms.runs()), len(forms.messages())) == (2, 1, 1)
    assert forms.task_statuses("form_filled") == ["succeeded"]


def test_an_unknown_id_leaves_the_callers_transaction_usable(forms, dsn):
    forms.studio("s2")
    with psycopg.connect(dsn) as host:
        with pytest.raises(NotFound, match="studio 's2' has no form response 'r1'"):
            forms.spotter.form_filled(host, "s2", "r1")
        assert keys(call(forms, "form_filled", "r1", host)) == ["FORM_FILLED:r1"]


def test_the_connections_own_settings_neither_matter_nor_change(forms, dsn):
    forms.change("clients", "c1", status="ACTIVE", last_seen_at=ago(9))
    options = (
        "-c search_path=nowhere -c TimeZone=Pacific/Apia -c DateStyle=German -c lock_timeout=7s"
    )
    with psycopg.connect(
        dsn, options=options, row_factory=dict_row, cursor_factory=psycopg.ClientCursor
    ) as host:
        before = host.execute("SHOW ALL").fetchall()
        assert keys(call(forms, "form_filled", "r1", host)) == ["FORM_FILLED:r1"]
        assert keys(call(forms, "client_changed", "c1", host)) == ["INACTIVE:c1"]
        assert [row for row in host.execute("SHOW ALL") if "plpgsql" not in row["name"]] == before


@pytest.mark.parametrize("level", ["REPEATABLE READ", "SERIALIZABLE"])
def test_a_stricter_transaction_queues_and_still_commits(forms, dsn, level):
    with psycopg.connect(dsn) as host:
        host.execute(f"SET TRANSACTION ISOLATION LEVEL {level}; SELECT 1")
        call(forms, "form_filled", "r1")
        assert call(forms, "form_filled", "r1", host).queued
        assert call(forms, "client_changed", "c1", host).queued
    forms.drain()
    assert forms.open_keys() == ["FORM_FILLED:r1"]


def test_the_sql_functions_queue_for_a_worker(forms):
    forms.conn.execute("SELECT spotter.form_filled('s1', 'r1'), spotter.form_filled('s1', 'nope')")
    assert forms.items() == []
    forms.drain()
    assert forms.open_keys() == ["FORM_FILLED:r1"]
    assert forms.task_statuses("form_filled") == ["succeeded", "failed"]


def test_client_changed_and_coaches_changed_touch_one_trainee(platform):
    platform.crowd(3)
    platform.sweep()
    platform.conn.execute(
        "UPDATE spotter_source.clients SET coach_id = 'other', last_seen_at = %s", [NOW]
    )
    assert call(platform, "client_changed", "c1").closed == 1
    assert call(platform, "coaches_changed", "c2").reassigned == 1
    assert [(item["status"], item["coach_id"]) for item in platform.items()] == [
        ("DONE", "other"),
        ("OPEN", "other"),
        ("OPEN", "coach"),
    ]


@pytest.mark.parametrize("first", ["host", "sweep"])
def test_a_host_transaction_never_waits_for_a_sweep(platform, dsn, first):
    platform.crowd(3)
    platform.sweep()
    with ThreadPoolExecutor() as pool, connect(dsn) as writer, psycopg.connect(dsn) as host:
        host.execute("UPDATE spotter_source.clients SET last_seen_at = now() WHERE id <> 'c3'")
        with writer.transaction():
            if first == "sweep":
                writer.execute("SELECT spotter_private.lock_studio('s1')")
            assert call(platform, "client_changed", "c1", host).queued == (first == "sweep")
        sweep = pool.submit(platform.sweep)
        call(platform, "client_changed", "c2", host)
        host.commit()
        sweep.result()
    platform.drain()
    assert platform.open_keys() == ["INACTIVE:c3"]


@pytest.fixture
def subscribed(platform):
    platform.add("clients", "c1")
    platform.add("subscriptions", "sub", created_at=NOW, starts_at=ahead(5))
    return platform


def test_each_subscription_block_is_due_its_own_delay_after_the_event(subscribed):
    blocks = [
        {"thresholdValue": 3, "name": "Later"},
        {"thresholdValue": 0, **TELL},
        {"thresholdValue": 1},
    ]
    subscribed.configure("SUBSCRIPTION_ASSIGNED", tasks=blocks, planIds=["p1"])
    assert keys(call(subscribed, "subscription_assigned", "sub")) == [
        "SUBSCRIPTION_ASSIGNED:sub:fx:t1"
    ]
    counts = []
    for days in (0.9, 2, 3):
        subscribed.drain(ahead(days))
        counts.append(len(subscribed.items()))
    assert counts == [1, 2, 3]
    assert subscribed.item("SUBSCRIPTION_ASSIGNED:sub:fx:t0")["title"] == "Later"


@pytest.mark.parametrize("settings", [None, {}, {"flow": TASK}, {"tasks": [{"name": "Call"}]}])
def test_the_catalogues_delay_holds_whatever_was_saved_before_it(subscribed, tmp_path, settings):
    if settings is not None:
        subscribed.configure("SUBSCRIPTION_ASSIGNED", **settings)
    subscribed.override(
        tmp_path, catalogue="[SUBSCRIPTION_ASSIGNED]\nenabled = true\nthreshold = 2"
    )
    outcome = call(subscribed, "subscription_assigned", "sub")
    assert (outcome.raised, outcome.runs) == (0, 1)
    subscribed.drain(ahead(1.9))
    assert subscribed.items() == []
    subscribed.drain(ahead(2))
    assert len(subscribed.items()) == 1


def test_a_save_renames_a_delayed_blocks_item_and_spares_its_run(subscribed):
    blocks = [{"enabled": False}, {"thresholdValue": 0}, {"thresholdValue": 1}]
    subscribed.configure("SUBSCRIPTION_ASSIGNED", tasks=blocks)
    call(subscribed, "subscription_assigned", "sub")
    blocks[1]["name"] = "Welcome"
    subscribed.configure("SUBSCRIPTION_ASSIGNED", tasks=blocks)
    subscribed.drain(ahead(1))
    assert [item["title"] for item in subscribed.items()] == ["Welcome", "Subscription assigned"]


@pytest.mark.parametrize(("settings", "counts"), [({"flow": TASK}, (1, 1, 0)), (TELL, (1, 0, 1))])
@pytest.mark.parametrize("name", ["form_filled", "client_changed"])
def test_a_save_between_an_events_statements_loses_nothing(
    forms, dsn, monkeypatch, name, settings, counts
):
    forms.change("clients", "c1", status="ACTIVE", last_seen_at=ago(9))
    type, id = ("FORM_FILLED", "r1") if name == "form_filled" else ("INACTIVE", "c1")
    run = Statement.run

    def run_then_save(statement, conn, /, **values):
        cursor = run(statement, conn, **values)
        if "subject */" in statement.text:
            forms.configure(type, **settings)
        return cursor

    monkeypatch.setattr(Statement, "run", run_then_save)
    with psycopg.connect(dsn) as host:
        outcome = call(forms, name, id, host)
    assert (outcome.raised, outcome.runs, outcome.messages) == counts


def test_a_run_is_cancelled_when_its_subscription_ends(subscribed):
    subscribed.configure("SUBSCRIPTION_ASSIGNED", thresholdValue=1, flow=TASK)
    call(subscribed, "subscription_assigned", "sub")
    subscribed.change("subscriptions", "sub", status="CANCELLED")
    subscribed.drain(ahead(1))
    assert ([run["status"] for run in subscribed.runs()], subscribed.items()) == (["cancelled"], [])


def test_a_new_client_flow_starts_at_once_and_blocks_wait_for_the_sweep(subscribed):
    subscribed.configure("NEW_CLIENT_IN_PLAN")
    assert keys(call(subscribed, "subscription_assigned", "sub")) == []
    subscribed.configure("NEW_CLIENT_IN_PLAN", flow=TASK)
    assert keys(call(subscribed, "subscription_assigned", "sub")) == [
        "NEW_CLIENT_IN_PLAN:c1:p1:fx:go"
    ]
    assert subscribed.sweep().total.raised == 0


def test_a_failure_in_one_subscription_trigger_stops_neither_the_other_nor_the_caller(subscribed):
    subscribed.configure("SUBSCRIPTION_ASSIGNED")
    subscribed.configure("NEW_CLIENT_IN_PLAN", flow=TASK)
    subscribed.conn.execute(
        "ALTER TABLE spotter_private.items ADD CONSTRAINT fault CHECK (node <> 't0')"
    )
    outcome = call(subscribed, "subscription_assigned", "sub")
    assert (keys(outcome), outcome.queued) == (["NEW_CLIENT_IN_PLAN:c1:p1:fx:go"], True)
    subscribed.conn.execute("ALTER TABLE spotter_private.items DROP CONSTRAINT fault")
    subscribed.drain()
    assert subscribed.open_keys("SUBSCRIPTION_ASSIGNED") == ["SUBSCRIPTION_ASSIGNED:sub:fx:t0"]


def test_scheduled_forms_are_raised_in_batches_until_none_is_left(forms):
    forms.add("clients", "c2")
    forms.add("clients", "gone", deleted_at=NOW)
    forms.add("form_templates", "pdf", type="PDF_SIGNATURE")
    forms.add("form_templates", "survey", type="SURVEY")
    skipped = [
        {"client_id": "c1"},
        {"client_id": "gone"},
        {"form_template_id": "pdf"},
        {"status": "DONE"},
        {"due_at": ago(14, seconds=1)},
        {"due_at": ahead(seconds=1)},
        {"form_template_id": "survey"},
    ]
    for columns in skipped:
        forms.add("form_assignments", **{"client_id": "c2", "due_at": ago(13), **columns})
    for n in range(450):
        forms.add("form_assignments", f"due{n}", client_id="c2", due_at=ago(minutes=n))
    forms.configure("FORM_SENT", formTypes=["CHECK_IN", "PDF_SIGNATURE"])
    for _ in range(2):
        forms.conn.execute("SELECT spotter.enqueue('core', 'check_scheduled_forms', '{}')")
        forms.drain()
    assert {item["entity"] for item in forms.items()} == {f"due{n}" for n in range(450)}
    assert forms.item("FORM_SENT:due449")["id"] <= 200 < forms.item("FORM_SENT:due0")["id"]


def test_item_events_are_written_only_for_a_subscriber(platform, tmp_path):
    platform.crowd(1)
    platform.sweep()
    platform.listen(tmp_path, "inbox_item_opened", "inbox_item_closed")
    platform.act("snooze", "INACTIVE:c1", ahead(1))
    platform.act("close", "INACTIVE:c1")
    platform.change("clients", "c1", last_seen_at=ago(8))
    platform.sweep()
    events = platform.rows("SELECT * FROM spotter.events ORDER BY id")
    assert [(event["event_identifier"], event["data"]["autoKey"]) for event in events] == [
        ("inbox_item_closed", "INACTIVE:c1"),
        ("inbox_item_opened", "INACTIVE:c1:e2"),
    ]


def test_a_busy_studios_events_wait_without_holding_up_another_studio(platform, dsn):
    platform.crowd(2, studios=2)
    platform.conn.execute(
        "SELECT spotter.client_changed('gym' || n, 'c' || n) FROM generate_series(1, 2) AS n"
    )
    with psycopg.connect(dsn) as host:
        host.execute("SELECT spotter_private.lock_studio('gym1')")
        for minutes in range(7):
            platform.drain(ahead(minutes=minutes))
        assert platform.open_keys() == ["INACTIVE:c2"]
    platform.drain(ahead(minutes=8))
    assert platform.open_keys() == ["INACTIVE:c1", "INACTIVE:c2"]
    assert set(platform.task_statuses("client_changed")) == {"succeeded"}


def test_a_subscription_cancelled_before_the_worker_runs_raises_nothing(subscribed):
    subscribed.configure("SUBSCRIPTION_ASSIGNED", **TELL)
    subscribed.conn.execute("SELECT spotter.subscription_assigned('s1', 'sub')")
    subscribed.change("subscriptions", "sub", status="CANCELLED")
    assert subscribed.drain() == subscribed.items() == []


def test_pipeline_mode_and_other_encodings_do_no_harm(forms, dsn):
    with psycopg.connect(dsn) as host, host.pipeline():
        with pytest.raises(NotFound):
            call(forms, "form_filled", "nope", host)
        assert keys(call(forms, "form_filled", "r1", host)) == ["FORM_FILLED:r1"]
    with psycopg.connect(dsn, client_encoding="LATIN1") as host:
        assert call(forms, "form_filled", "r1", host).queued


def test_many_events_of_one_studio_do_not_set_each_other_back(platform):
    platform.crowd(30)
    platform.conn.execute("SELECT spotter.coaches_changed('s1', id) FROM spotter_source.clients")
    platform.drain()
    assert platform.task_statuses("coaches_changed") == ["succeeded"] * 30
