"""Holds the mocks' answers, and Weir's requests, to the services' OpenAPI files."""

import functools
import re

import yaml
from jsonschema import Draft202012Validator

from support.paths import CORPUS

SPECS = CORPUS.parent / "services" / "specs"
BASE = "/api/2.1/unity-catalog"
JSON = "application/json"


@functools.cache
def load(file):
    spec = yaml.load((SPECS / file).read_text(), Loader=yaml.CSafeLoader)
    schemas = spec["components"]["schemas"]
    if "DeltaDataType" in schemas:
        # The file gives these as prose and as a discriminator, which a validator does not follow.
        nested = [schemas[f"Delta{kind}Type"] for kind in ("Array", "Map", "Struct")]
        for schema in nested:
            del schema["allOf"]
            schema["type"] = "object"
        schemas["DeltaDataType"] = {"anyOf": [{"type": "string"}, *nested]}
    return spec


def validate(spec, schema, value):
    Draft202012Validator(schema | {"components": spec["components"]}).validate(value)


def judge_open_source(request, answer):
    path = request.path.removeprefix(BASE)
    spec = load(f"unity-catalog-{'delta' if path.startswith('/delta/') else 'all'}.yaml")
    [route] = [
        r for key, r in spec["paths"].items() if re.fullmatch(re.sub("{.*?}", "[^/]+", key), path)
    ]
    operation = route[request.method.lower()]
    if request.body:
        validate(spec, operation["requestBody"]["content"][JSON]["schema"], request.json)
    validate(spec, operation["responses"]["200"]["content"][JSON]["schema"], answer)


def judge_databricks(request, answer):
    """Databricks publishes no such file, but its Iceberg endpoint follows Iceberg's."""
    if "/iceberg-rest/" in request.path:
        name = "CatalogConfig" if request.path.endswith("/config") else "LoadTableResult"
        validate(
            load("iceberg-rest-catalog.yaml"), {"$ref": f"#/components/schemas/{name}"}, answer
        )


def judged(mock, judge):
    if SPECS.is_dir():
        mock.judge = judge
    return mock
