import json
import random

import pytest
from jsonschema import Draft4Validator, Draft202012Validator

from support.cli import weir
from support.json_schemas import meaning, only, save, to_json_schema
from support.paths import CORPUS, needs_corpus


def record(*fields):
    return {"type": "record", "name": "R", "fields": list(fields)}


def logical(carrier, name, **parameters):
    return {"type": carrier, "logicalType": name} | parameters


def test_an_optional_date(tmp_path):
    born = {"name": "born", "type": ["null", logical("int", "date")], "default": None}
    schema = to_json_schema(save(tmp_path, "r.avsc", record(born)))
    assert schema["properties"] == {"born": {"type": ["string", "null"], "format": "date"}}
    assert "required" not in schema


# An Avro type, a value that it is in JSON, and one that it is not.
TYPES = [
    ("int", -(2**31), 2**31),
    ("long", 2**63 - 1, 2**63),
    ("float", 1.5, "1.5"),
    ("bytes", "AP8=", 255),
    (["null", "string"], None, 1),
    (["null", "int", "string"], "a", 1.5),
    (logical("bytes", "decimal", precision=9, scale=2), 19.99, "19.99"),
    (logical("string", "uuid"), "123e4567-e89b-12d3-a456-426614174000", "123"),
    (logical("int", "date"), "2024-02-29", "2023-02-29"),
    (logical("int", "time-millis"), "22:31:08", 81068000),
    (logical("long", "local-timestamp-nanos"), "2024-02-29T22:31:08", 0),
    (logical("long", "timestamp-millis"), "2024-02-29T22:31:08Z", 0),
    ({"type": "fixed", "name": "Two", "size": 2}, "AP8=", "AP8AAA=="),
    (["null", {"type": "enum", "name": "Size", "symbols": ["S", "L"]}], "L", "M"),
    ({"type": "array", "items": ["null", "boolean"]}, [None, True], [0]),
    ({"type": "map", "values": "Size"}, {"a": "S"}, {"a": None}),
    ({"type": "array", "items": "R"}, [], [{}]),
]


def test_each_type_takes_its_values_and_comes_back(tmp_path):
    fields = [{"name": f"f{i}", "type": row[0], "field-id": i} for i, row in enumerate(TYPES)]
    fields[0] |= {"doc": "A doc", "aliases": ["old"], "default": 7}
    fields[3] |= {"default": "\x00\xff"}
    fields[6] |= {"default": "\x07\xcf"}
    source = save(tmp_path, "r.avsc", record(*fields))
    schema = to_json_schema(source, "--strict")
    assert [schema["properties"][name]["default"] for name in ("f3", "f6")] == ["AP8=", 19.99]
    validator = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
    good = {f"f{i}": row[1] for i, row in enumerate(TYPES)}
    validator.validate(good)
    for i, row in enumerate(TYPES):
        assert not validator.is_valid(good | {f"f{i}": row[2]}), row
    assert meaning(only(save(tmp_path, "r.json", schema))) == meaning(only(source))


def test_a_key_that_is_no_scalar_is_a_loss_wherever_it_is_used(tmp_path):
    key = {"name": "key", "type": {"type": "array", "items": "int"}}
    entry = {"type": "record", "name": "E", "fields": [key, {"name": "value", "type": "int"}]}
    pairs = {"name": "m", "type": logical("array", "map", items=entry)}
    holder = {"type": "record", "name": "H", "fields": [pairs]}
    source = record({"name": "a", "type": holder}, {"name": "b", "type": "H"})
    to_json_schema(save(tmp_path, "r.avsc", source), "--losses", tmp_path / "lost")
    losses = json.loads((tmp_path / "lost").read_text())
    assert [(loss["path"], loss["lost"]) for loss in losses] == [("a.m", "type"), ("b", "type")]


def test_absent_and_null_stay_apart(tmp_path):
    text, or_null = {"type": "string"}, {"type": ["string", "null"]}
    body = {
        "type": "object",
        "properties": {"a": text, "b": or_null, "c": text, "d": or_null},
        "required": ["c", "d"],
    }
    body["properties"]["e"] = or_null | {"default": "x"}
    body["required"].append("e")
    written = to_json_schema(save(tmp_path, "s.json", body), "--strict")
    assert {key: written[key] for key in body} == body


def test_draft_4_is_respelt(tmp_path):
    pair = {"type": "array", "items": [{"$ref": "#/definitions/n"}], "additionalItems": False}
    source = {
        "$schema": "http://json-schema.org/draft-04/schema#",
        "type": "object",
        "properties": {"n": {"$ref": "#/definitions/n"}, "pair": pair},
        "dependencies": {"n": ["pair"], "pair": {"not": {"required": ["z"]}}},
        "definitions": {"n": {"type": "number", "minimum": 0, "exclusiveMinimum": True}},
    }
    old = Draft4Validator(source)
    new = Draft202012Validator(to_json_schema(save(tmp_path, "s.json", source)))
    samples = [{"n": 1, "pair": [1]}, {"n": 0, "pair": []}, {"n": 1}, {"pair": [0]}]
    samples += [{"pair": [1, 1]}, {"pair": [], "z": 1}, {"z": 1}]
    assert [new.is_valid(x) for x in samples] == [old.is_valid(x) for x in samples]
    assert [old.is_valid(x) for x in samples].count(True) == 2


SCALARS = [None, True, 0, 1, 5, 2.5, "", "a", "bb", "abc"]


def random_value(rng, depth=2):
    kind = rng.randrange(4) if depth else 0
    if kind < 2:
        return rng.choice(SCALARS)
    if kind == 2:
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(3))]
    return {name: random_value(rng, depth - 1) for name in rng.sample("abc", rng.randrange(3))}


def random_schema(rng, depth, names):
    """Of the forms that are read exactly: `properties` and `items` come with their `type`."""

    def inner():
        return random_schema(rng, depth - 1, names)

    def of(kind):
        return rng.choice([kind, kind, [kind, "null"], [kind, "boolean"]])

    def an_object():
        properties = {name: inner() for name in rng.sample("abc", 2)}
        return {"type": of("object"), "properties": properties, "required": [rng.choice("abc")]}

    leaves = [
        lambda: rng.choice([True, False, {"type": "null"}, {"required": ["a"]}, {"maximum": 1}]),
        lambda: {"type": of("string"), rng.choice(["minLength", "maxLength"]): 2},
        lambda: {"type": of("string"), "pattern": rng.choice("ab")},
        lambda: {"type": of(rng.choice(["integer", "number"])), "exclusiveMinimum": 0},
        lambda: {"enum": rng.sample(SCALARS, 3)},
        lambda: {"const": rng.choice(SCALARS)},
        lambda: {"$ref": f"#/$defs/{rng.choice(names)}"} if names else {},
    ]
    branches = [
        an_object,
        lambda: an_object() | {"additionalProperties": inner()},
        lambda: an_object() | {"if": inner(), "then": inner()},
        lambda: an_object() | {"oneOf": [inner(), inner()]},
        lambda: {"type": of("object"), "additionalProperties": inner(), "maxProperties": 1},
        lambda: {"type": of("object"), "patternProperties": {"a": inner()}},
        lambda: {"type": of("object"), "propertyNames": {"pattern": "a|b"}},
        lambda: {"type": of("array"), "items": inner(), "minItems": 1},
        lambda: {"type": of("array"), "prefixItems": [inner()], "items": inner()},
        lambda: {rng.choice(["anyOf", "oneOf"]): [inner(), inner(), inner()]},
        lambda: {"anyOf": [inner(), {"type": "null"}]},
        lambda: {"allOf": [random_schema(rng, 0, []), inner()]},
        lambda: {"not": inner()},
    ]
    return rng.choice(branches if depth > 0 and rng.random() < 0.8 else leaves)()


@pytest.mark.parametrize("seed", range(2))
def test_a_rewritten_schema_takes_the_same_values(tmp_path, seed):
    rng = random.Random(seed)
    definitions = {}
    for i in range(100):
        definitions[f"d{i}"] = random_schema(rng, 2, list(definitions)[:20])
    source = {"$defs": definitions}
    written = json.loads(
        weir("convert", save(tmp_path, "s.json", source), "--to", "jsonschema").stdout
    )
    values = SCALARS + [random_value(rng) for _ in range(40)]
    for name, schema in definitions.items():
        old, new = (
            Draft202012Validator(s | {"$ref": f"#/$defs/{name}"}) for s in (source, written)
        )
        for value in values:
            assert new.is_valid(value) == old.is_valid(value), (schema, written["$defs"][name])


@needs_corpus
def test_hand_written_schemas_come_back_as_they_were(tmp_path):
    files = sorted((CORPUS / "json-schema/schemastore").iterdir())
    assert len(files) > 10
    for file in files:
        if file.name == "package.json":
            assert "eslintrc.json was not found" in weir("inspect", file, status=2).stderr
            continue
        written = weir("convert", file, "--to", "jsonschema", "--strict")
        # Where a cycle is cut depends on where it is entered.
        if "contains itself" not in written.stderr:
            again = save(tmp_path, "s.json", written.stdout)
            assert meaning(only(again)) == meaning(only(file)), file
