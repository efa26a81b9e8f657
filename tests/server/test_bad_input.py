import base64
import json
import re

from spotter.db.connection import connect
from spotter.server.access import MAX_BODY_BYTES
from tests.support.dumps import all_rows
from tests.support.serving import TOKENS, serving

JSON = {"Content-Type": "application/json"}
ITEM = {"clientId": "c1", "title": "Call"}
EVENT = {"clientId": "c1", "entity": "e1"}


def cursor(*values):
    return base64.urlsafe_b64encode(json.dumps(values).encode()).decode()


# The request, its body, the status, and the path of the first mistake or words of the detail.
WRONG = [
    ("GET /items?cursor=nonsense", None, 422, ["cursor"]),
    (f"GET /items?cursor={cursor(1, 'never', 1)}", None, 422, ["cursor"]),
    (f"GET /items?cursor={cursor(2**40, '2026-01-01T00:00Z', 1)}", None, 422, "refused a value"),
    (f"GET /messages?cursor={cursor(2**70)}", None, 422, ["cursor"]),
    ("GET /items?limit=201", None, 422, ["limit"]),
    ("GET /items?status=LOST", None, 422, ["status", 0]),
    ("GET /items?type=SLEEPY", None, 422, ["type"]),
    ("GET /flow-runs?type=SLEEPY", None, 422, ["type"]),
    ("GET /items?coach_id=coach", None, 422, ["coach_id"]),
    ("GET /items?coachId=a&coachId=b", None, 422, ["coachId"]),
    ("GET /items?clientId=%00", None, 422, ["clientId"]),
    ("GET /clients/%00/why", None, 422, ["clientId"]),
    ("GET /clients/%FF/why", None, 404, "no trainee"),
    ("GET /clients/nobody/mute", None, 404, "no trainee"),
    ("POST /items/first/close", None, 422, ["itemId"]),
    (f"POST /items/{10**30}/close", None, 422, ["itemId"]),
    ("POST /items/999/close", None, 404, "no item 999"),
    ("POST /items/{item}/close", {"actor": "me"}, 422, ["actor"]),
    ("POST /items/{item}/snooze", {"until": "2999-01-01T00:00"}, 422, ["until"]),
    ("POST /items/{item}/snooze", {"until": 2999}, 422, ["until"]),
    ("POST /items/{item}/snooze", {"until": "9999-12-31T23:59:59Z"}, 422, ["until"]),
    ("POST /items/{item}/snooze", {"until": "2020-01-01T00:00:00Z"}, 422, ["until"]),
    ("POST /items", ITEM | {"clientId": "ghost"}, 404, ["clientId"]),
    ("POST /items/{item}/reassign", {"coachIds": ["coach", "ghost"]}, 404, ["coachIds"]),
    ("POST /items/close", {}, 422, ["type"]),
    ("POST /items", None, 422, []),
    ("POST /items", [ITEM], 422, []),
    ("POST /items", ITEM | {"priority": 4}, 422, ["priority"]),
    ("POST /items", ITEM | {"title": "\0"}, 400, ["title"]),
    ("POST /items", ITEM | {"metadata": {"\ud800": 1}}, 400, "the body"),
    ("POST /items", b'{"title": "a", "title": "b"}', 400, "twice"),
    ("POST /items", b'{"title": NaN}', 400, "the body"),
    ("POST /items", b'{"title": ', 400, "line 1"),
    ("POST /items", b"\xff\xfe\xff", 400, "UTF-8"),
    ("POST /items", b"[" * 10_000, 400, "nested"),
    ("POST /items", ITEM | {"metadata": {"a": [0] * 20_000}}, 400, "20,000 values"),
    ("POST /items", ITEM | {"metadata": {"a": [1e308] * 300}}, 422, ["metadata"]),
    ("POST /items", b" " * (MAX_BODY_BYTES + 1), 413, "1 MB"),
    ("PUT /automations/SLEEPY", {}, 404, "unknown type"),
    ("PUT /automations/INACTIVE", [], 422, []),
    ("PUT /automations/INACTIVE", {"type": "MILESTONE"}, 422, ["type"]),
    ("PUT /automations/INACTIVE", {"tasks": [{}, {"name": 1}]}, 422, ["tasks", 1, "name"]),
    ("PATCH /automations/INACTIVE", {"thresholdValue": 0}, 422, ["thresholdValue"]),
    ("POST /automations/INACTIVE/preview", {"flow": {}}, 422, ["flow", "nodes"]),
    ("PUT /clients/c1/mute", {"types": ["INACTIVE", "SLEEPY"]}, 422, ["types", 1]),
    ("PUT /clients/c1/mute", {"until": "2001-01-01T00:00:00Z"}, 422, ["until"]),
    ("PUT /message-policy", {"quietHours": {"from": "late"}}, 422, ["quietHours", "from"]),
    ("POST /events/form_filled", {"id": "r9"}, 404, "r9"),
    ("POST /events/form_filed", {"id": "r1"}, 422, ["type"]),
    ("POST /events/INACTIVE", EVENT, 422, ["type"]),
    ("POST /events/SLEEPY", EVENT | {"evidence": []}, 422, ["evidence"]),
    ("GET /inbox", None, 404, "Not Found"),
    ("DELETE /items", None, 405, "Not Allowed"),
]


def test_a_wrong_request_gets_a_problem_document_and_saves_nothing(operator, gyms):
    before, item = all_rows(gyms.conn), str(gyms.items()[0]["id"])
    for request, body, status, cause in WRONG:
        method, path = request.replace("{item}", item).split()
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        answer = operator.request(method, f"/studios/s1{path}", content=content, headers=JSON)
        problem = answer.json()
        assert answer.headers["content-type"] == "application/problem+json", request
        assert answer.status_code == problem["status"] == status, (request, problem)
        if isinstance(cause, str):
            assert cause in problem["detail"], (request, problem)
        else:
            assert problem["errors"][0]["path"] == cause, (request, problem)
        assert not re.search("pattern|next_cursor", answer.text), (request, problem)
    assert operator.post("/studios/s1/items", data=ITEM).status_code == 415
    endless = iter([b" " * 2**16] * 17)
    assert operator.post("/studios/s1/items", content=endless, headers=JSON).status_code == 413
    assert operator.delete("/studios/s1/items").headers["allow"] == "GET, POST"
    for path in ("items", "items/counts", "messages", "flow-runs", "automations", "message-policy"):
        assert operator.get(f"/studios/s9/{path}").status_code == 404
    assert all_rows(gyms.conn) == before


def test_a_database_that_is_away_is_a_503_until_it_is_back(platform, dsn, server):
    with serving(dsn) as site, connect(server.conninfo()) as admin:
        api, name = site.client(TOKENS.issue()), platform.conn.info.dbname
        assert api.get("/v1/studios/s1/items").status_code == 200
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
            [name],
        )
        for path in ("/v1/studios/s1/items", "/v1/catalogue", "/health"):
            answer = api.get(path)
            assert (answer.status_code, answer.headers["retry-after"]) == (503, "1")
            assert name not in answer.text
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert api.get("/v1/studios/s1/items").status_code == 200


def test_a_database_without_the_schema_is_a_503(empty_dsn):
    with serving(empty_dsn) as site:
        for path in ("/v1/studios/s1/items", "/v1/catalogue", "/v1/tasks", "/health"):
            assert site.client(TOKENS.issue()).get(path).status_code == 503
