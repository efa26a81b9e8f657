"""The automation's form, with no script."""

from tests.console.visitor import S1

INACTIVE = f"{S1}/automations/INACTIVE"
INTRICATE = [
    {
        "type": "NO_WORKOUT",
        "thresholdValue": 2.5,
        "thresholdByFrequency": {"high": 2},
        "assigneeCoachIds": ["other", "left", "coach"],
        "planIds": [],
        "notifyBody": "\nשלום\r\n{first name}",
        "tasks": [
            {"ordinal": 3, "notify": False, "assigneeCoachIds": [], "enabled": False},
            {"ordinal": 1, "thresholdUnit": "hours", "name": "", "notify": True},
        ],
    },
    {
        "type": "FORM_FILLED",
        "formIds": [],
        "cooldownDays": 3,
        "flow": {"trigger": {"formTypes": ["INTAKE"]}, "nodes": [{"id": "a", "type": "task"}]},
    },
]


def stored(gym, type="INACTIVE"):
    document = gym.spotter.get_automation(gym.conn, "s1", type).document
    return {name: value for name, value in document.items() if name not in ("studioId", "type")}


def test_each_type_has_a_control_for_each_of_its_fields(owner, gym):
    for kind in gym.spotter.catalogue(gym.conn):
        page = owner.get(f"{S1}/automations/{kind['type']}").press("Split into blocks")
        shown = {each["id"] for each in page.html.select(".field[id], .field [id][name]")}
        assert {id.partition(".")[0] for id in shown if not id.startswith("block")} == {
            *kind["fields"]
        } - {"tasks"}
        in_block = {id.removeprefix("block1.") for id in shown if id.startswith("block1.")}
        assert in_block == {*kind["block_fields"]}


def test_saving_an_untouched_form_changes_nothing(owner, gym):
    for automation in INTRICATE:
        gym.configure(**automation)
    for type in ("NO_WORKOUT", "FORM_FILLED", "INACTIVE", "CALORIE_UNDER"):
        before = stored(gym, type)
        assert (
            "is saved" in owner.get(f"{S1}/automations/{type}").press("Preview").press("Save").text
        )
        assert stored(gym, type) == before


def test_only_what_was_previewed_is_saved(owner, gym):
    previewed = owner.get(INACTIVE).press("Preview", thresholdValue="9")
    assert previewed.texts(".figures dd") == ["0", "1", "0"]
    assert previewed.texts(".loads td") == ["The coach", "2", "1", "−1"]
    changed_since = previewed.press("Save", thresholdValue="2,5")
    assert changed_since.texts(".figures dd") == ["1", "0", "0"]
    assert stored(gym) == {"enabled": True}
    changed_since.press("Save")
    assert stored(gym) == {"enabled": True, "thresholdValue": 2.5}

    owner.get(INACTIVE).press("Preview the defaults").press("Return to the defaults")
    assert gym.spotter.export_automations(gym.conn) == []


def test_the_preview_says_what_becomes_of_the_messages(owner, gym):
    gym.spotter.save_message_policy(gym.conn, {"quietHours": None})
    page = owner.get(INACTIVE)
    refused = page.press("Preview", notify="true", notifyBody="Hi {nickname}")
    assert list(refused.marked()) == ["notifyBody"]
    unsent = page.press("Preview", notifyBody="{days} days, {firstName}")
    assert unsent.texts(".samples li") == ["As it would read for Maya 10 days, Maya"]
    (warning,) = unsent.texts(".result .alert")
    assert "Send the trainee a message" in warning and "notify" not in warning
    old_news = refused.press("Preview", notifyBody="Hi {first name}", thresholdValue="1")
    assert old_news.texts(".fates li") == ["1 not sent The lapse is over 48 hours old. Change this"]
    previewed = old_news.press("Preview", messageOldLapses="true")
    assert previewed.texts(".fates li") == ["1 to send"]
    assert previewed.texts(".samples li") == ["To Leo Hi Leo"]
    (notice,) = previewed.press("Save").texts(".notice")
    assert "already open get none" in notice
    assert "INACTIVE" not in previewed.text + notice


def test_each_mistake_is_marked_on_its_own_field(owner, gym):
    page = owner.get(f"{S1}/automations/NO_WORKOUT").press("Split into blocks")
    page = page.press("Add a block").press("Remove block 1")
    typed = {
        "thresholdValue": "a week",
        "thresholdByFrequency.low": "-1",
        "block2.name": "x" * 201,
        "block2.thresholdValue": "0",
        "notifyBody": "Hi {nmae}",
        "flow": '{"nodes": [{"id": "a", "type": "wait"}]}',
    }
    refused = page.press("Preview", **typed)
    assert (refused.status, refused.marked().keys()) == (422, typed.keys())
    assert "nodes[0].value" in refused.marked()["flow"]
    assert {name: refused.values()[name][0] for name in typed} == typed
    broken = '{"nodes":\n[}'
    assert "line 2" in page.press("Preview", flow=broken).marked()["flow"]
    assert page.press("Preview", **typed | {"flow": broken}).marked().keys() == typed.keys()
    unknown = page.press("Preview", flow='{"nodes": [{"id": "a", "type": "sms"}]}')
    assert "'type' must be one of" in unknown.marked()["flow"]
    assert gym.spotter.export_automations(gym.conn) == []


def test_a_new_block_takes_over_no_other_blocks_items(owner, gym):
    page = owner.get(INACTIVE).press("Split into blocks")
    late = {"block1.thresholdValue": "9", "block1.assigneeMode": "OWNER", "block1.notify": "false"}
    page.press("Preview", **late).press("Save")
    assert stored(gym)["tasks"] == [
        {"ordinal": 0},
        {"ordinal": 1, "thresholdValue": 9, "assigneeMode": "OWNER", "notify": False},
    ]
    assert gym.open_keys() == ["INACTIVE:c1", "INACTIVE:c2", "INACTIVE:c9"]
    page = owner.get(INACTIVE).press("Remove block 1").press("Add a block")
    assert "2 items closed" in page.press("Preview").press("Save").text
    assert [block["ordinal"] for block in stored(gym)["tasks"]] == [1, 2]


def test_one_editor_does_not_overwrite_another_unawares(owner, gym):
    previewed = owner.get(INACTIVE).press("Preview", name="Mine")
    gym.configure("INACTIVE", name="Theirs", notify=True, tasks=[{"thresholdValue": 3}])
    overtaken = previewed.press("Save")
    assert (overtaken.status, overtaken.values()["name"]) == (409, ["Mine"])
    assert overtaken.texts(".differences div") == [
        "Blocks Theirs: 1 Yours: not set",
        "Title Theirs: Theirs Yours: Mine",
        "Send the trainee a message Theirs: Yes Yours: No",
        "Block 1, this block is on Theirs: Yes Yours: No",
        "Block 1, threshold Theirs: 3 Yours: not set",
    ]
    assert stored(gym)["name"] == "Theirs"
    overtaken.press("Preview").press("Save")
    assert stored(gym)["name"] == "Mine"
