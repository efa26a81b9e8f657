"""The events of forms: filled, rated, answered and sent."""

import pytest

from tests.support.events import TASK, TELL, call, keys
from tests.support.platform import NOW, ago, ahead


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
