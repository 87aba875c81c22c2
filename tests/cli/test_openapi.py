import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from support.cli import weir
from support.json_schemas import inspect, only, outline, save, to_json_schema
from support.paths import CORPUS, needs_corpus

PETS = """
openapi: 3.0.3
paths:
  /pets/{id}:
    put:
      requestBody:
        content:
          application/json: {schema: {properties: {note: {type: string}}}}
          application/xml: {schema: {properties: {note: {type: string}}}}
      responses:
        200: {content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}
        404: {$ref: '#/components/responses/NotFound'}
    get:
      operationId: list_tags
      responses:
        200: {content: {application/json: {schema: {type: array, items: {type: string}}}}}
        default: {content: {text/plain: {schema: {type: string}}}}
components:
  responses:
    NotFound: {content: {application/json: {schema: {properties: {code: {type: integer}}}}}}
  schemas:
    Pet:
      discriminator: {propertyName: kind}
      oneOf: [{$ref: '#/components/schemas/Cat'}, {$ref: '#/components/schemas/Dog'}]
    Cat:
      allOf:
        - $ref: '#/components/schemas/Pet'
        - required: [kind, age, size]
          properties:
            kind: {type: string, enum: [cat]}
            age: {type: integer, format: int32, minimum: 0, exclusiveMinimum: true}
            size: {nullable: true, allOf: [{$ref: '#/components/schemas/Size'}]}
    Dog: {required: [kind], properties: {kind: {type: string, enum: [dog]}}}
    Size: {type: string, enum: [S, L]}
"""

SWAGGER = """
swagger: '2.0'
paths:
  /photos:
    post:
      parameters:
        - {in: formData, name: photo, type: file, required: true}
        - {in: query, name: quiet, type: boolean}
    put:
      parameters: [{$ref: 'shared.yaml#/parameters/owner'}]
definitions:
  Tag: {required: [text], properties: {text: {type: string, x-nullable: true}}}
"""


def outlines(file):
    return {name: outline(fields) for name, fields in inspect(file).items()}


def test_named_schemas_come_first_and_then_the_bodies(tmp_path):
    found = outlines(save(tmp_path, "pets.yaml", PETS))
    assert list(found) == [
        *("Pet", "Cat", "Dog", "Size", "NotFoundResponse", "PutPetsIdRequest"),
        *("ListTagsResponse", "ListTagsDefaultResponse"),
    ]
    assert found["Cat"] == "kind:enum age:int32 size:enum?"
    assert found["Pet"].startswith(":union Cat:struct? Cat.kind:enum")
    assert found["ListTagsResponse"] == ":list []:string"


def test_its_dialect_becomes_standard_json_schema(tmp_path):
    schema = to_json_schema(save(tmp_path, "pets.yaml", PETS), "--name", "Pet", "--strict")
    assert schema["discriminator"] == {"propertyName": "kind"}
    validator = Draft202012Validator(schema)
    cat = {"kind": "cat", "age": 1, "size": None}
    validator.validate(cat)
    validator.validate({"kind": "dog"})
    for wrong in ({"age": 0}, {"age": None}, {"size": "M"}, {"kind": "cow"}):
        assert not validator.is_valid(cat | wrong), wrong


def test_swagger_over_several_files(tmp_path):
    owner = {"in": "body", "name": "owner", "schema": {"$ref": "models/Owner.json"}}
    save(tmp_path, "shared.yaml", yaml.dump({"parameters": {"owner": owner}}))
    tag = {"$ref": "../api.yaml#/definitions/Tag"}
    save(tmp_path, "models/Owner.json", {"properties": {"tag": tag}})
    assert outlines(save(tmp_path, "api.yaml", SWAGGER)) == {
        "Tag": "text:string?",
        "PostPhotosRequest": "photo:binary",
        "Owner": "tag:struct? tag.text:string?",
    }


def test_a_fragment_is_read(tmp_path):
    text = "components: {schemas: {Error: {properties: {code: {type: integer}}}}}"
    assert outlines(save(tmp_path, "common.yaml", text)) == {"Error": "code:int64?"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3.0.3", "4.0.0", "line 2: unknown 'openapi' version"),
        ("responses/NotFound", "responses/Gone", "line 12: the reference"),
        ("type: integer, format", "type: int, format", "line 31: unknown JSON Schema type"),
    ],
)
def test_an_error_has_its_line(tmp_path, old, new, message):
    file = save(tmp_path, "pets.yaml", PETS.replace(old, new))
    assert f"{file}: {message}" in weir("inspect", file, status=2).stderr


@needs_corpus
def test_the_corpus_keeps_its_schemas_and_their_properties():
    checked = 0
    for file in sorted(file for file in (CORPUS / "openapi").rglob("*") if file.is_file()):
        source = yaml.load(file.read_text(), yaml.CSafeLoader)
        if not source.keys() & {"openapi", "swagger", "components"}:
            continue
        written = json.loads(weir("convert", file, "--to", "jsonschema", "--strict").stdout)
        schemas = source.get("definitions") or source.get("components", {}).get("schemas", {})
        for name, schema in schemas.items():
            ours = written if written.get("title") == name else written["$defs"][name]
            if schema.get("properties") and not schema.get("nullable"):
                assert ours["properties"].keys() >= schema["properties"].keys(), (file, name)
                assert set(ours.get("required", [])) >= set(schema.get("required", []))
                checked += 1
    assert checked > 400


@needs_corpus
def test_a_recursive_type_with_a_discriminator():
    file = CORPUS / "openapi/iceberg-rest/rest-catalog-open-api.yaml"
    fields = only(file, "--name", "Schema")
    assert (fields["fields[].id"]["type"], fields["schema-id"]["nullable"]) == ("int64", True)
    assert fields["fields[].type"]["branches"][-3:] == ["StructType", "ListType", "MapType"]
