import pytest

from spotter import InvalidInput
from tests.messages.conftest import MORNING, NIGHT, bodies, flow, lapse, notes, tell
from tests.support.platform import ahead

CUSTOM = '[PAID]\nswept = false\nenabled = true\ntitle.en = "Paid"'


def expiring(platform, **settings):
    platform.add("clients", "c1", first_name="Dana")
    platform.add("subscriptions", "sub", ends_at=ahead(5))
    platform.configure("PLAN_EXPIRING", **settings)


def test_a_name_in_any_spelling_and_the_evidence_are_filled_in(platform):
    expiring(platform, **tell("{First Name}, {first_name}: {endsOn}, in { DAYS } days {{ok}} :-}"))
    platform.sweep()
    assert bodies(platform.drain()) == ["Dana, Dana: June 15, 2026, in 5 days {ok} :-}"]


@pytest.mark.parametrize(
    ("settings", "path"),
    [
        (tell("Hi {nickname}"), ("notifyBody",)),
        ({"tasks": [{}, tell("{nickname}")]}, ("tasks", 1, "notifyBody")),
        (flow("Hi", "{{{nickname}}}"), ("flow", "nodes", 1, "body")),
    ],
)
def test_an_unknown_name_is_refused_with_the_known_ones(platform, settings, path):
    with pytest.raises(InvalidInput) as refusal:
        platform.configure("PLAN_EXPIRING", **settings)
    (problem,) = refusal.value.problems
    assert problem.path == path
    assert "{nickname}" in problem.message
    assert "{firstName}, {days}, {endsOn}" in problem.message


@pytest.mark.parametrize("settings", [tell("Until {ends on}"), flow("Until {ends on}", 48, None)])
def test_a_message_that_waited_says_what_is_true_when_it_leaves(platform, settings):
    expiring(platform, **settings)
    platform.sweep(NIGHT)
    platform.change("subscriptions", "sub", ends_at=ahead(6))
    assert bodies(platform.drain(MORNING)) == ["Until June 16, 2026"]


def test_a_date_is_in_the_studios_language(platform):
    platform.change("studios", "s1", locale="he")
    expiring(platform, **tell("{שם פרטי}, {endsOn}"))
    platform.sweep()
    assert bodies(platform.drain()) == ["Dana, 15 ביוני 2026"]


def test_a_value_is_never_read_as_a_placeholder_and_a_missing_one_is_left_out(platform):
    platform.add("clients", "c1", first_name="{exerciseName}")
    platform.add("technique_videos", "v1", exercise_name="{{first name}}")
    platform.add("technique_videos", "v2")
    platform.configure("TECHNIQUE_VIDEO", **tell("{firstName}:{exerciseName}"))
    platform.sweep()
    assert bodies(platform.drain()) == ["{exerciseName}:{{first name}}", "{exerciseName}:"]


def test_a_text_that_comes_out_empty_is_not_sent(platform):
    lapse(platform)
    platform.configure("INACTIVE", **tell("{resumedOn} "))
    platform.sweep()
    assert (platform.drain(), notes(platform)) == ([], ["the text is empty"])


def test_a_type_that_lists_no_names_gets_a_warning_and_fills_what_it_has(platform, tmp_path):
    platform.override(tmp_path, catalogue=CUSTOM)
    platform.add("clients", "c1")
    saved = platform.configure("PAID", **tell("{amount} {currency}"))
    assert [warning.path for warning in saved.warnings] == [("notifyBody",)]
    assert "{amount}, {currency}" in saved.warnings[0]
    platform.spotter.raise_event(
        platform.conn, "s1", "PAID", "c1", "p1", {"Amount": 9.5}, {"currency": "EUR"}
    )
    assert bodies(platform.drain()) == ["9.5 EUR"]


@pytest.mark.parametrize(
    ("body", "warning"),
    [("Hi {first name", "a brace with no partner"), ("Back on {resumed on}", "is usually empty")],
)
def test_a_save_warns_of_a_text_that_would_go_out_broken(platform, body, warning):
    (found,) = platform.configure("INACTIVE", **tell(body)).warnings
    assert found.path == ("notifyBody",) and warning in found.message
