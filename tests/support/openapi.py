"""Holding each answer that a test gets to what the OpenAPI document says of it."""

import re
from functools import cache

import jsonschema_rs

from spotter.server.api import openapi
from spotter.server.app import build_app
from spotter.server.tokens import Tokens


@cache
def document():
    return openapi.document(build_app("", Tokens("unused" * 6)))


def validate(value, schema):
    whole = {**schema, "components": document()["components"]}
    jsonschema_rs.validate(whole, value, validate_formats=True)


def require_documented(response):
    path, method = response.url.raw_path.decode().partition("?")[0], response.request.method.lower()
    for template, operations in document()["paths"].items():
        if method in operations and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path):
            described = operations[method]["responses"][str(response.status_code)]
            if name := described.get("$ref", "").rpartition("/")[2]:
                described = document()["components"]["responses"][name]
            if response.read():
                content = described["content"][response.headers["content-type"]]
                validate(response.json(), content["schema"])
            return
