"""A source beyond the shipped twelve, and `doctor` on a rule of one's own."""

import psycopg
import pytest

from spotter.coaching.limits import Timeouts
from tests.support.platform import ago, write_overrides

TABLE = "CREATE TABLE visit (id int, gym text, member varchar(9), at timestamptz, noted_at date)"
VISITS = "SELECT gym AS studio_id, id::text, member AS client_id, at, noted_at FROM visit;"
CATALOGUE = '[AWAY]\nenabled = true\nthreshold = 7\ntitle.en = "Away"\n'
MATCHER = """-- Gives the {weeks} too, one day.
SELECT c.*, c.client_id AS entity, last.at AS anchor,
    CASE WHEN last.at > c.cutoff THEN 'came {days} days ago' END AS failed_gate,
    jsonb_build_object('since', last.at) AS evidence, '{}'::jsonb AS metadata
FROM candidates AS c LEFT JOIN LATERAL (
    SELECT visit.at FROM {{ source('visits') }} AS visit
    WHERE visit.studio_id = c.studio_id AND visit.client_id = c.client_id
    ORDER BY visit.at DESC LIMIT 1
) AS last ON TRUE"""
FILES = {"catalogue": CATALOGUE, "sources__visits": VISITS, "matchers__away": MATCHER}


@pytest.fixture
def gym(platform, tmp_path):
    platform.conn.execute(TABLE)
    platform.conn.execute(
        "INSERT INTO visit SELECT n, 's1', 'c1', %s FROM generate_series(1, 1000) AS n", [ago(1)]
    )
    platform.add("clients", "c1", last_seen_at=ago(9))
    platform.override(tmp_path, **FILES)
    return platform


def test_one_that_has_emptied_stops_only_its_readers_until_forced(gym):
    gym.sweep()
    gym.conn.execute("TRUNCATE visit")
    (failure,) = gym.sweep(failing=True).failures
    assert failure.type == "AWAY" and "source visits had 1,000 rows" in failure.error
    assert gym.open_keys() == ["INACTIVE:c1"]
    gym.sweep(force=True)
    assert gym.open_keys() == ["AWAY:c1", "INACTIVE:c1"]


def test_one_that_is_locked_stops_only_its_readers(gym, dsn):
    with psycopg.connect(dsn) as migration:
        migration.execute("LOCK visit")
        (failure,) = gym.sweep(failing=True, timeouts=Timeouts(lock=0.05)).failures
    assert failure.type == "AWAY" and "is locked" in failure.error
    assert gym.open_keys() == ["INACTIVE:c1"]


def test_an_absent_one_switches_its_readers_off(gym, tmp_path):
    gym.override(tmp_path, sources__visits="-- Not on this platform.", sources__force="SELECT 1")
    gym.sweep()
    assert gym.reason("AWAY") == "off: it reads a source that is absent"


def test_doctor_checks_its_values_and_names_one_that_nothing_reads(gym, doctor, tmp_path):
    gym.conn.execute("UPDATE visit SET id = 1")
    write_overrides(tmp_path, sources__spare="SELECT 1")
    assert "sources/visits.sql gives some ids more than once" in str(doctor("values", tmp_path))
    assert "nothing reads sources/spare.sql" in str(doctor("sources", tmp_path))


@pytest.mark.parametrize(
    ("source", "look_up", "index"),
    [
        (VISITS, "visit.client_id = c.client_id", "(gym, member, at)"),
        ("SELECT gym AS studio_id, at FROM visit", "TRUE", "(gym)"),
        ("SELECT id::text, at FROM visit", "visit.id = c.subject_id", "((id::text))"),
    ],
)
def test_doctor_prints_its_index_until_it_is_built(conn, doctor, tmp_path, source, look_up, index):
    conn.execute(TABLE)
    matcher = MATCHER.replace(MATCHER.splitlines()[6], f"WHERE {look_up}")
    write_overrides(tmp_path, **FILES | {"sources__visits": source, "matchers__away": matcher})
    (found,) = doctor("indexes", tmp_path)
    assert found.ddl[0] == f"CREATE INDEX CONCURRENTLY ON public.visit {index};"
    conn.execute(found.ddl[0])
    assert [each.ddl for each in doctor("indexes", tmp_path) if each.ddl] == []


def test_doctor_names_each_placeholder_that_is_never_filled(gym, doctor, tmp_path):
    catalogue = """
        [AWAY]
        threshold = 7
        title.en = "Away {since}"
        detail = { en = "{since} {days} {first name}", de = "{weeks} {at}" }
        [INACTIVE]
        detail.en = "Since {since}, or {sinse}"
        [FORM_RATING_BELOW]
        detail.en = "{ratingLabel}"
        [FREE]
        swept = false
        title.en = "Free"
        detail.en = "{anything}"
        [LISTED]
        swept = false
        evidence = ["kg"]
        title.en = "Listed"
        detail.en = "{kg} {lb}"
    """
    write_overrides(tmp_path, catalogue=catalogue)
    assert [found.message for found in doctor("texts", tmp_path)] == [
        "INACTIVE.detail has {sinse}, which matchers/inactive.sql never fills",
        "AWAY.title has {since}, which is never filled",
        "AWAY.detail has {at}, which matchers/away.sql never fills",
        "AWAY.detail has {days}, which matchers/away.sql never fills",
        "AWAY.detail has {first name}, which is never filled",
        "AWAY.detail has {weeks}, which matchers/away.sql never fills",
        "LISTED.detail has {lb}, which its `evidence` and `metadata` do not list",
    ]
