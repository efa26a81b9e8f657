"""Titles and details: their language, their dates, and their wordings."""

from datetime import date
from pathlib import Path

import pytest
from babel.dates import format_date

from spotter import InvalidInput
from spotter.coaching.library import Library
from tests.support.platform import ago

RELEASED_MATCHERS = Path(__file__).parents[1] / "upgrade" / "released" / "overrides" / "matchers"
ENGLISH = ("Inactive trainee", "Has not opened the app since June 1, 2026.")
HEBREW = ("אין פעילות באפליקציה", "לא הייתה כניסה לאפליקציה מאז 1 ביוני 2026.")
CALL = {"nodes": [{"id": "call", "type": "task"}]}


def texts_by_locale(platform, locales, type="INACTIVE", last_seen_at=None, **settings):
    for locale in locales:
        platform.studio(f"in {locale}", locale=locale)
        platform.add("clients", "c1", studio_id=f"in {locale}", last_seen_at=last_seen_at or ago(9))
        if settings:
            platform.configure(type, f"in {locale}", **settings)
    platform.sweep()
    found = {item["studio_id"]: (item["title"], item["detail"]) for item in platform.items(type)}
    return {locale: found[f"in {locale}"] for locale in locales}


@pytest.mark.parametrize("settings", [{}, {"flow": CALL}], ids=["a block", "a flow"])
def test_a_locale_with_no_text_gets_english_and_no_locale_gets_hebrew(platform, settings):
    expected = {
        **dict.fromkeys(["en", "en-US", "EN_gb.UTF-8", "de", "herero"], ENGLISH),
        **dict.fromkeys([None, "", "he", "he-IL", "iw_IL"], HEBREW),
    }
    assert texts_by_locale(platform, expected, **settings) == expected


def test_an_override_changes_or_adds_one_language_of_one_text(platform, tmp_path):
    catalogue = """[INACTIVE]
        title = { de = "Inaktiv", de_CH = "Nicht aktiv", pt-BR = "Ausente", zh-Hans = "不活跃", zh-Hant = "不活躍" }
        detail.de = "Seit dem {since} nicht da."
        detail.en-GB = "Away since {since}."
        detail.tlh = "{since}"
    """  # noqa: E501
    platform.override(tmp_path, catalogue=catalogue)
    expected = {
        "en": ENGLISH,
        "he": HEBREW,
        "de-AT": ("Inaktiv", "Seit dem 1. Juni 2026 nicht da."),
        "de-CH": ("Nicht aktiv", "Seit dem 1. Juni 2026 nicht da."),
        "en-GB": (ENGLISH[0], "Away since 1 June 2026."),
        "pt-PT": ("Ausente", ENGLISH[1]),
        "zh-Hant-TW": ("不活躍", ENGLISH[1]),
        "tlh": (ENGLISH[0], "2026-06-01"),
    }
    assert texts_by_locale(platform, expected) == expected


def own_type(platform, folder, entry, evidence="'{}'::jsonb"):
    matcher = f"""SELECT c.*, c.client_id AS entity, NULL::text AS failed_gate,
        c.created_at AS anchor, {evidence} AS evidence, '{{}}'::jsonb AS metadata
        FROM candidates AS c"""
    catalogue = f'[OWN]\nenabled = true\nmeasure = "none"\n{entry}'
    platform.override(folder, catalogue=catalogue, matchers__own=matcher)


def test_with_no_english_either_the_first_language_is_used(platform, tmp_path):
    own_type(platform, tmp_path, 'title = { fr = "Absence", de = "Fehlt" }')
    expected = {"de": ("Fehlt", ""), **dict.fromkeys([None, "en", "ja"], ("Absence", ""))}
    assert texts_by_locale(platform, expected, "OWN") == expected


def test_dates_are_written_as_each_language_writes_them(platform, tmp_path):
    tags = ["ar", "es", "fi", "hu", "ja", "ko", "pl", "ru", "th", "tk", "vi"]
    details = "".join(f'detail.{tag} = "{{since}}"\n' for tag in tags)
    platform.override(tmp_path, catalogue=f"[INACTIVE]\n{details}")
    found = texts_by_locale(platform, tags, last_seen_at="2025-12-03T12:00Z")
    for tag in tags:
        assert found[tag][1] == format_date(date(2025, 12, 3), "long", tag)


def test_what_only_resembles_a_date_is_left_alone(platform, tmp_path):
    evidence = """jsonb_build_object('a', '2026-13-01', 'b', '2026-06-01 at 9', 'c', 20260601,
        'locale', c.locale)"""
    own_type(platform, tmp_path, 'title.en = "T"\ndetail.en = "{a}|{b}|{c}|{d}|{locale}"', evidence)
    detail = texts_by_locale(platform, ["en-US"], "OWN")["en-US"][1]
    assert detail == "2026-13-01|2026-06-01 at 9|20260601||en"


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("title = {}", "OWN.title: .*at least 1"),
        ('title = "Mine"', "OWN.title: needs its language"),
        ('title.english = "Mine"', "OWN.title.english: is not a language tag"),
        ('title.en = "Mine"\ndetail.de = []', "OWN.detail.de: .*at least 1"),
        ('title.en = "Mine"\ndetail.de = 7', "OWN.detail.de.*: must be text"),
    ],
)
def test_a_wrong_text_is_refused_with_its_path(entry, problem):
    with pytest.raises(InvalidInput, match=problem):
        Library({"catalogue.toml": f'[OWN]\nmeasure = "none"\n{entry}'})


def details_without_dates(platform):
    platform.add("clients", "c1", last_seen_at=None, created_at=ago(9))
    platform.add("programs", updated_at="-infinity")
    platform.add("clients", "c2", last_seen_at="-infinity", created_at=ago(9))
    platform.add("technique_videos", "v1", created_at="-infinity")
    platform.sweep()
    return {item["auto_key"]: item["detail"] for item in platform.items()}


def test_someone_who_never_came_gets_a_whole_sentence_that_says_so(platform):
    assert details_without_dates(platform) == {
        "INACTIVE:c1": "Signed up on June 1, 2026, and has never opened the app.",
        "INACTIVE:c2": "Signed up on June 1, 2026, and has never opened the app.",
        "NO_WORKOUT:c1": "Signed up on June 1, 2026, and has never completed a workout.",
        "TRAINING_PLAN_STALE:c1": "Not updated lately.",
        "TECHNIQUE_VIDEO:v1": "Waiting for review.",
    }


def test_a_copy_of_a_released_matcher_gets_whole_sentences_too(platform, tmp_path):
    copies = {
        f"matchers__{name}": (RELEASED_MATCHERS / f"{name}.sql").read_text()
        for name in ("inactive", "no_workout")
    }
    platform.override(tmp_path, **copies)
    details = details_without_dates(platform)
    assert details["INACTIVE:c1"] == ENGLISH[1]
    assert details["INACTIVE:c2"] == "Has not opened the app lately."
    assert details["NO_WORKOUT:c1"] == "No completed workout since June 1, 2026."
