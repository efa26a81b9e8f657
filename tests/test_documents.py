import io
import json
import re
import tracemalloc

import pytest

from spotter import InvalidInput
from spotter.coaching.library import Library
from spotter.coaching.settings.parsing import parse_settings
from spotter.documents import read_json
from spotter.runtime.manifest_checks import check_manifest
from tests.support.docs import ROOT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_as_windows_saves_it(encoding):
    assert read_json(io.BytesIO('{"name":\r\n"דנה"}\r\n'.encode(encoding))) == {"name": "דנה"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        ('{"שם": 1,\n "עוד": }'.encode(), "a value is missing.*line 2 column 9"),
        (b"[1,, 2]", "a value is missing"),
        (b"[1 2]", "missing a comma.*column 4"),
        (b"# Ours\n{}", "start a comment with //.*line 1"),
        (b'{"a": 1, /* again */ "a": 2}', "'a' appears twice"),
        (b"// Deep\n" + b"[" * 65 + b"1," + b"]" * 65, "nested more than 64"),
        (b"// Deeper\n" + b"[" * 5000, "nested more than 64"),
        ("{“a”: 1}".encode(), "straight double quotes"),
        ('{"name": "דנה"}'.encode("cp1255"), "save it as UTF-8"),
    ],
)
def test_what_people_type_into_json_is_named(content, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_json(io.BytesIO(content))


def test_millions_of_tiny_values_are_refused_before_they_are_built():
    file = io.BytesIO(b"[" + b"{}," * 2_000_000 + b"{}]")
    tracemalloc.start()
    try:
        with pytest.raises(InvalidInput, match="more than 3,000,000 values"):
            read_json(file)
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


def test_comments_and_trailing_commas_are_passed_over_outside_of_text():
    content = b'// Ours\r\n{"url": "http://a/*b*/,]", /* two */ "list": [1, 2,], } // End'
    assert read_json(io.BytesIO(content)) == {"url": "http://a/*b*/,]", "list": [1, 2]}


def stored(**fields):
    automation = {"studioId": "s1", "type": "INACTIVE", **fields}
    return parse_settings(automation, Library.load(None))[()].document()


def waiting(**fields):
    return {"nodes": [{"id": "a", "type": "wait", **fields}]}


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ({"type": " inactive\u00a0"}, {"type": "INACTIVE"}),
        ({"assigneeMode": "Owner "}, {"assigneeMode": "OWNER"}),
        ({"studioId": 42, "planIds": [7]}, {"studioId": "42", "planIds": ["7"]}),
        ({"enabled": "FALSE", "notify": "yes"}, {"enabled": False, "notify": True}),
        ({"enabled": 0, "notify": "1"}, {"enabled": False, "notify": True}),
        ({"thresholdValue": " 4.5"}, {"thresholdValue": 4.5}),
        ({"thresholdValue": "4,5"}, {"thresholdValue": 4.5}),
        ({"thresholdValue": "0.125"}, {"thresholdValue": 0.125}),
        (
            {"tasks": [{"ordinal": 1.0}, {"ordinal": "2"}]},
            {"tasks": [{"ordinal": n} for n in (1, 2)]},
        ),
        ({"flow": waiting(type="Wait ", value="2")}, {"flow": waiting(value=2)}),
    ],
)
def test_settings_as_people_type_them_are_stored_clean(typed, clean):
    assert json.dumps(stored(**typed)) == json.dumps(stored(**clean))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"thresholdValue": "1,200"}, "thresholdValue: '1,200' may mean thousands or a fraction"),
        ({"thresholdValue": "1.200"}, "thousands or a fraction"),
        ({"thresholdValue": "1e999"}, "finite"),
        ({"thresholdValue": "7 days"}, "must be a number"),
        ({"thresholdValue": True}, "must be a number"),
        ({"enabled": 2}, "must be true or false"),
        ({"tasks": [{"ordinal": "1.5"}]}, "must be a whole number"),
        ({"flow": waiting(type="Wait", value="")}, "flow.nodes[0].value: "),
    ],
)
def test_what_has_no_one_meaning_is_refused(typed, cause):
    with pytest.raises(InvalidInput, match=re.escape(cause)):
        stored(**typed)


def test_a_manifest_as_people_type_it_is_stored_clean():
    clean = typed = (ROOT / "examples/checkins/config.json").read_text()
    for old, new in {
        '"interval": 6': '"interval": "6"',
        '"timeoutSeconds": 60': '"timeoutSeconds": "60", // A minute',
        '"runtime"': '" Runtime"',
        '"schedule"': '"SCHEDULE"',
        '"cron"': '"cron "',
        '"hours"': '"Hours"',
        '"2"': "2",
    }.items():
        assert old in typed
        typed = typed.replace(old, new)
    first, second = (check_manifest(read_json(io.BytesIO(t.encode()))) for t in (clean, typed))
    assert first.as_json() == second.as_json()
