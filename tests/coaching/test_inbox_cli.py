def test_items_are_listed_and_changed(platform, cli):
    platform.crowd(2)
    platform.sweep()
    first, second = (item["id"] for item in cli.json("inbox", "--studio", "s1"))
    assert cli.json("inbox", "reassign", "s1", first, "other")["owner_ids"] == ["other"]
    assert [item["id"] for item in cli.json("inbox", "list", "--coach", "coach")] == [second]
    assert cli.json("inbox", "snooze", "s1", first, "2030-01-01")["status"] == "SNOOZED"
    assert cli.json("inbox", "close", "s1", second)["resolved_by"] == "coach"
    assert cli.json("inbox") == []
    assert "reopen it first" in cli("inbox", "snooze", "s1", second, "2030-01-01", code=1).stderr
    assert cli.json("inbox", "reopen", "s1", second)["status"] == "OPEN"
    assert "has no item 99" in cli("inbox", "close", "s1", 99, code=1).stderr
