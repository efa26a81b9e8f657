def test_what_get_gives_put_accepts(studio, gyms):
    before = gyms.spotter.effective_automations(gyms.conn)
    for listed in studio.get("/automations").json()["automations"]:
        path = f"/automations/{listed['automation']['type']}"
        read = studio.get(path)
        assert (read.json(), read.headers["etag"]) == (listed["automation"], listed["etag"])
        saved = studio.put(path, json=read.json(), headers={"If-Match": listed["etag"]})
        assert saved.json()["automation"] == read.json()
    assert gyms.spotter.effective_automations(gyms.conn) == before


def test_if_match_stops_one_editor_overwriting_another(studio, site, gyms, monkeypatch):
    path = "/automations/inactive"
    stale = {"If-Match": studio.get(path).headers["etag"]}
    saved = studio.patch(path, json={"thresholdValue": 3, "notify": None}, headers=stale)
    assert saved.json()["automation"] == {
        "studioId": "s1",
        "type": "INACTIVE",
        "enabled": True,
        "thresholdValue": 3,
        "notifyBody": "Hello {first name}",
    }
    assert [each["path"] for each in saved.json()["warnings"]] == [["notifyBody"]]
    for method, body in (("PUT", {}), ("PATCH", {"name": "Away"}), ("DELETE", None)):
        assert studio.request(method, path, json=body, headers=stale).status_code == 412
    assert studio.get(path).headers["etag"] == saved.headers["etag"]
    assert studio.delete(path, headers={"If-Match": "W/" + saved.headers["etag"]}).json()["deleted"]

    def save_and_be_overtaken(*arguments, save=site.app.state.spotter.save_automations, **named):
        saved = save(*arguments, **named)
        gyms.configure("INACTIVE", thresholdValue=30)
        return saved

    monkeypatch.setattr(site.app.state.spotter, "save_automations", save_and_be_overtaken)
    saved = studio.put(path, json={"thresholdValue": 5})
    assert saved.json()["automation"]["thresholdValue"] == 5
    assert studio.put(path, json={}, headers={"If-Match": saved.headers["etag"]}).status_code == 412


def test_a_patch_leaves_off_what_is_off_by_default(studio):
    saved = studio.patch("/automations/CALORIE_OVER", json={"thresholdValue": 30}).json()
    assert saved["automation"]["enabled"] is False


def test_a_preview_saves_nothing(studio, gyms):
    before = studio.get("/automations").json()
    preview = studio.post("/automations/INACTIVE/preview", json={"assigneeMode": "OWNER"}).json()
    assert preview["reassigned"] == 3 and len(preview) == len(gyms.spotter.preview(gyms.conn, []))
    assert {"coachId": "owner", "before": 0, "after": 3} in preview["coaches"]
    assert studio.get("/automations").json() == before


def test_a_studios_policy_lies_over_the_platforms(studio, operator):
    assert operator.put("/message-policy", json={"maxPerWeek": 9}).json()["maxPerWeek"] == 9
    own = {"quietHours": {"from": "22:00", "until": "07:00"}, "maxPerDay": None}
    in_force = studio.put("/message-policy", json=own).json()
    assert in_force == {"studioId": "s1", "quietDays": [], "maxPerWeek": 9, **own}
    assert studio.get("/message-policy").json() == in_force
    assert studio.get("/message-policy?effective=false").json() == {"studioId": "s1", **own}
    for client, other in ((studio, "s2"), (studio, None), (operator, "s1")):
        assert client.put("/message-policy", json={"studioId": other}).status_code == 422
    assert operator.get("/message-policy").json()["maxPerDay"] == 2


def test_the_catalogue_has_all_that_pythons_has(operator, gyms):
    types = operator.get("/catalogue").json()["types"]
    assert [len(each) for each in types] == [len(each) for each in gyms.spotter.catalogue()]
    assert types[0]["range"]["aboveMinimum"] and types[0]["defaults"]["thresholdValue"] == 7
