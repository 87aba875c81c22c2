"""A client of /api/v1 that holds every reply to the OpenAPI description."""

import functools
import re

import yaml
from jsonschema import Draft202012Validator

from support.paths import ROOT
from support.server import Server

PREFIX = "/api/v1"


@functools.cache
def description():
    return yaml.load((ROOT / "src/server/api/openapi.yaml").read_text(), yaml.CSafeLoader)


def operations():
    """(method, path, operation), in the description's order."""
    for path, item in description()["paths"].items():
        for method, operation in item.items():
            if method != "parameters":
                parameters = item.get("parameters", []) + operation.get("parameters", [])
                yield method.upper(), path, operation | {"parameters": parameters}


def json_body(holder):
    """The schema and example of a request body or a response."""
    if "$ref" in holder:
        holder = description()["components"]["responses"][holder["$ref"].rsplit("/", 1)[1]]
    return holder["content"]["application/json"]


def validate(value, schema):
    Draft202012Validator(schema | {"components": description()["components"]}).validate(value)


class Api(Server):
    def call(self, method, path, status, body=None, **options):
        reply = self.request(method, PREFIX + path, status, json=body, **options)
        responses = next(
            operation["responses"]
            for verb, pattern, operation in operations()
            if verb == method
            and re.fullmatch(re.sub("{.*?}", "[^/]+", pattern), path.split("?")[0])
        )
        code = str(reply.status_code)
        assert code in responses or not reply.ok, f"{code} is not described"
        assert reply.headers["Content-Type"] == "application/json"
        validate(reply.json(), json_body(responses.get(code, responses["default"]))["schema"])
        return reply.json()

    def read(self, path, status=200, **options):
        return self.call("GET", path, status, **options)

    def send(self, path, body, status=200, **options):
        return self.call("POST", path, status, body, **options)

    def add(self, subject, schema, status=201, token=None, **more):
        body = {"subject": subject, "schema": schema, **more}
        return self.send("/schemas", body, status, token=token)
