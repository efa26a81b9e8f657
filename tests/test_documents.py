import io
import tracemalloc

import pytest

from spotter import InvalidInput
from spotter.coaching.library import Library
from spotter.coaching.settings.parsing import parse_settings
from spotter.documents import read_json


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_as_windows_saves_it(encoding):
    assert read_json(io.BytesIO('{"name":\r\n"דנה"}\r\n'.encode(encoding))) == {"name": "דנה"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (b'{"a": 1,\n}', "no comma before a closing bracket.*line"),
        (b"[1, ]", "no comma before a closing bracket"),
        (b"// Ours\n{}", "no comments.*line 1"),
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


def test_a_whole_number_in_settings_may_be_written_with_a_point():
    automation = {"studioId": "s1", "type": "INACTIVE", "tasks": [{"ordinal": 1.0}]}
    assert list(parse_settings(automation, Library.load(None))[()].blocks) == [1]
