"""What `export` writes, `import` accepts; and `delete` returns a studio to the defaults."""

import pytest
from psycopg.types.json import Jsonb

from spotter import InvalidInput, NotFound
from tests.support.platform import ago

CROWD = [f"coach{n}" for n in range(51)]
COSTLY = {"id": "a", "type": "branch", "condition": " + ".join(["client.id"] * 300)}


def test_export_leaves_out_a_studio_that_is_gone(platform, cli):
    platform.add("studios", "s2")
    for studio in ("s1", "s2"):
        platform.configure("INACTIVE", studio)
    platform.conn.execute("DELETE FROM spotter_source.studios WHERE id = 's2'")
    exported = cli("automations", "export")
    assert cli.json("automations", "import", "-", input=exported.stdout)["saved"] == 1
    assert "left out the automations of studio 's2'" in exported.stderr

    cli("automations", "delete", "s2", "--all")
    assert cli("automations", "export").stderr == ""


def test_export_leaves_out_a_type_that_is_gone(platform, tmp_path):
    platform.configure("MILESTONE")
    (tmp_path / "catalogue.toml").write_text("[MILESTONE]\nparked = true")
    said = []
    spotter = type(platform.spotter)(tmp_path)
    assert spotter.export_automations(platform.conn, warn=said.append) == []
    assert "MILESTONE" in said[0]


def store_unchecked(platform, **fields):
    platform.configure("NO_WORKOUT")
    platform.conn.execute(
        "UPDATE spotter_private.automations SET document = document || %s", [Jsonb(fields)]
    )
    return platform.spotter.export_automations(platform.conn)[0]


@pytest.mark.parametrize(
    ("stored", "path", "changed"),
    [
        ({"thresholdValue": 0}, ("thresholdValue",), {"tasks": [{"thresholdValue": 0}]}),
        (
            {"tasks": [{"ordinal": 2, "thresholdValue": 0}]},
            ("tasks", 0, "thresholdValue"),
            {"tasks": [{"ordinal": 3, "thresholdValue": 0}]},
        ),
        (
            {"thresholdByFrequency": {"low": 0}},
            ("thresholdByFrequency", "low"),
            {"thresholdByFrequency": {"high": 0}},
        ),
        ({"assigneeCoachIds": CROWD}, ("assigneeCoachIds",), {"assigneeCoachIds": [*CROWD, "x"]}),
        (
            {"flow": {"nodes": [COSTLY]}},
            ("flow", "nodes"),
            {"flow": {"nodes": [COSTLY, COSTLY | {"id": "b"}]}},
        ),
    ],
)
def test_a_stored_value_that_is_no_longer_allowed_may_stay(platform, stored, path, changed):
    spotter, conn = platform.spotter, platform.conn
    renamed = store_unchecked(platform, **stored) | {"name": "New"}
    previewed = spotter.preview(conn, renamed)["warnings"]
    assert spotter.save_automations(conn, renamed).warnings == previewed
    assert [each.path for each in previewed if "no longer allowed" in each] == [path]
    assert spotter.export_automations(conn) == [renamed]
    platform.studio("s2")
    for new in (changed, {"studioId": "s2"}):
        with pytest.raises(InvalidInput, match=r"above 0|at most 50|too long"):
            spotter.save_automations(conn, renamed | new)


def test_deleting_returns_to_the_default_and_resettles_items(platform, cli):
    platform.studio("s2")
    platform.add("clients", "c1", last_seen_at=ago(30))
    defaults = platform.spotter.effective_automations(platform.conn)
    platform.configure("INACTIVE", name="Ours", assigneeMode="OWNER", tasks=[{}, {}])
    platform.configure("MILESTONE", enabled=False)
    platform.configure("INACTIVE", "s2", name="Theirs")
    platform.sweep()

    done = cli.json("automations", "delete", "s1", "inactive")
    assert done == {"deleted": 1, "closed": 1, "reassigned": 1}
    first, second = platform.items()
    assert (first["title"], first["owner_ids"]) == ("Inactive trainee", ["coach"])
    assert (first["status"], second["resolved_by"]) == ("OPEN", "settings")

    assert "--all" in cli("automations", "delete", "s1", code=2).stderr
    for studio, types, deleted in (
        ("s1", [], 0),
        ("s1", None, 1),
        ("s1", None, 0),
        ("s2", None, 1),
    ):
        assert platform.spotter.delete_automations(platform.conn, studio, types).deleted == deleted
    assert platform.spotter.effective_automations(platform.conn) == defaults


@pytest.mark.parametrize(("studio", "types"), [("s9", None), ("s1", ["INACTIVE", "SLEEPY"])])
def test_deleting_by_a_wrong_name_deletes_nothing(platform, studio, types):
    platform.configure("INACTIVE")
    with pytest.raises(NotFound, match=r"s9|SLEEPY"):
        platform.spotter.delete_automations(platform.conn, studio, types)
    assert len(platform.spotter.export_automations(platform.conn)) == 1
