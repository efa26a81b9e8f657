"""The OpenAPI document: FastAPI's, with the access rules, the errors and the settings' schema."""

from functools import lru_cache
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from spotter.coaching.settings import json_schema
from spotter.server.access import MAX_BODY_BYTES, Access, access_rules
from spotter.server.api import webhooks
from spotter.server.failures import PROBLEM_JSON, ProblemDocument

_SCHEMA = "#/components/schemas/{model}"
_ERRORS = {
    400: ("NotJson", "The body is not JSON, or holds what cannot be stored."),
    401: ("BadToken", "The token is missing, expired, malformed or wrongly signed."),
    403: ("PlatformOnly", "The token is a studio's, and this is for the platform alone."),
    404: ("NotFound", "It does not exist, or is another studio's."),
    412: ("Stale", "It has changed since the `ETag` in `If-Match` was read."),
    413: ("TooLarge", f"The body is larger than {MAX_BODY_BYTES:,} bytes."),
    415: ("NotDeclaredJson", "The body's `Content-Type` is not `application/json`."),
    422: ("Refused", "The request is wrong, and nothing was saved. See `errors`."),
    429: ("TooManyAtOnce", "The studio's share of connections stayed in use. Try again."),
    500: ("Broken", "A source or matcher is broken, or Spotter is. The server's log says why."),
    503: ("Unavailable", "The database is away, or the studio is busy. Try again."),
}
_TOKEN = {
    "type": "http",
    "scheme": "bearer",
    "bearerFormat": "JWT",
    "description": "HS256, signed with SPOTTER_API_SECRET. It has `exp`, and either "
    '`"scope": "platform"` or `"scope": "studio"` with `studio`. Its `sub` is the actor.',
}


@lru_cache(1)
def document(app: FastAPI) -> dict[str, Any]:
    found = get_openapi(
        title=app.title,
        version=app.version,
        description="Coaches' items, each studio's automations, events and operations. "
        "Ids are strings, times are RFC 3339, and errors are RFC 9457 problem documents.",
        routes=app.routes,
        webhooks=webhooks.router.routes,
        separate_input_output_schemas=False,
    )
    rules = access_rules(app.routes)
    for path, operations in found["paths"].items():
        for method, operation in operations.items():
            _complete(operation, rules[method.upper(), path])
    for operations in found["webhooks"].values():
        operations["post"]["responses"] = {"2XX": {"description": "It is delivered."}}
    components = found["components"]
    components["schemas"] = _schemas(components["schemas"])
    components["securitySchemes"] = {"token": _TOKEN}
    problem = {PROBLEM_JSON: {"schema": {"$ref": _SCHEMA.format(model="ProblemDocument")}}}
    components["responses"] = {
        name: {"description": text, "content": problem} for name, text in _ERRORS.values()
    }
    return found


def _complete(operation: dict[str, Any], access: Access) -> None:
    parameters = operation.get("parameters", [])
    applies = {
        **dict.fromkeys((400, 413, 415), "requestBody" in operation),
        401: access is not Access.ANYONE,
        403: access is Access.PLATFORM,
        404: any(each["in"] == "path" for each in parameters),
        412: any(each["name"] == "if-match" for each in parameters),
    }
    operation["responses"] |= {
        str(status): {"$ref": f"#/components/responses/{name}"}
        for status, (name, _) in _ERRORS.items()
        if applies.get(status, True)
    }
    operation["security"] = [] if access is Access.ANYONE else [{"token": []}]
    operation["description"] += f"\n\n{access.value}"
    for parameter in parameters:  # An address has no null: the parameter is left out.
        schema = parameter["schema"]
        schema |= schema.pop("anyOf", [{}])[0]
        for repeated in ("title", "description"):
            schema.pop(repeated, None)


def _schemas(fastapis: dict[str, Any]) -> dict[str, Any]:
    problem = ProblemDocument.model_json_schema(ref_template=_SCHEMA)
    schemas = fastapis | problem.pop("$defs") | {"ProblemDocument": problem}
    schemas |= json_schema.definitions(_SCHEMA)
    del schemas["Automation"]["required"]  # The address gives the studio and the type.
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    for schema in schemas.values():
        for field in schema["properties"].values():
            field.pop("title", None)
            if field.get("default", ...) is None:  # Omitted and null can differ, as in `next`.
                del field["default"]
    return dict(sorted(schemas.items()))
