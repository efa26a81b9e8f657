"""`spotter init`, and the example of a custom trigger type."""

import re

from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.library.sources import SOURCES
from testbed.hosts import EXAMPLES
from tests.support.docs import read
from tests.support.platform import NOW, ago, ahead

CUSTOM = EXAMPLES / "custom-trigger"


def test_a_new_folder_works_unedited(platform, cli, tmp_path):
    assert len(cli.json("init", tmp_path / "new")["written"]) == len(SOURCES) + 1
    platform.override(tmp_path / "new")
    platform.add("clients", "c1", last_seen_at=ago(10))
    platform.sweep()
    assert platform.spotter.folder.hash and not platform.spotter.folder.absent
    assert platform.open_keys() == ["INACTIVE:c1"]


def test_init_overwrites_nothing(cli, tmp_path):
    (tmp_path / "catalogue.toml").write_text("# mine")
    assert "catalogue.toml" in cli("init", tmp_path, code=1).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["# mine"]


def test_the_custom_trigger_raises_closes_and_repeats(platform):
    platform.override(CUSTOM)
    for client, days in (("c1", 3), ("c2", 2)):
        platform.add("clients", client)
        platform.add("programs", client_id=client, type="NUTRITION")
        platform.add("meal_logs", client_id=client, consumed_at=ago(days))
    platform.sweep()
    assert platform.open_keys() == ["MEAL_LOG_STOPPED:c1"]
    assert platform.item("MEAL_LOG_STOPPED:c1")["detail"] == "No meal logged since June 7, 2026."
    assert "last meal 2 days ago, threshold 3 days" in str(
        platform.spotter.why(platform.conn, "s1", "c2")
    )

    platform.add("meal_logs", consumed_at=NOW)
    platform.sweep()
    assert platform.open_keys() == []
    platform.sweep(ahead(3))
    assert platform.open_keys() == ["MEAL_LOG_STOPPED:c1:e2", "MEAL_LOG_STOPPED:c2"]


def test_the_docs_name_every_catalogue_field_and_source_column():
    page = read("reference/matchers.md")
    written = TriggerType.model_fields.keys() - {"custom_event"}
    assert [name for name in written if f"`{name}`" not in page] == []
    page = read("reference/sources.md")
    for name, columns in SOURCES.items():
        row = re.search(rf"^\| `{name}` \|(.*)", page, re.MULTILINE)[1]
        assert set(re.findall(r"`([a-z_]+)`", re.sub(r"\(.*?\)", "", row))) == {*columns} - {
            "studio_id"
        }


def test_the_documented_columns_of_candidates_exist(platform, tmp_path):
    page = read("reference/matchers.md")
    section = page[page.index("### Candidates") : page.index("### Comparing")]
    rows = re.findall(r"^\| (.*?) \| (.*?) \|$", section, re.MULTILINE)
    columns = [name for _, cell in rows for name in re.findall(r"`(\w+)`", cell)]
    facts = re.findall(r"`(\w+)`", " ".join(first for first, _ in rows))
    platform.override(
        tmp_path,
        catalogue='[ALL]\nenabled = true\nmeasure = "none"\ntitle = { en = "All", he = "הכול" }',
        matchers__all=f"""{{{{ uses(*{facts}) }}}}
            SELECT c.*, c.client_id AS entity, NULL::text AS failed_gate, c.now AS anchor,
                to_jsonb(ROW(c.{", c.".join(columns)})) AS evidence, '{{}}'::jsonb AS metadata
            FROM candidates AS c""",
    )
    platform.add("clients", "c1")
    platform.sweep()
    assert len(platform.item("ALL:c1")["evidence"]) == len(columns) > 30
