import json

import pytest

from support.cli import weir
from support.json_schemas import inspect, only, outline, save, to_json_schema

DRAFT4 = "http://json-schema.org/draft-04/schema#"
DRAFT7 = "http://json-schema.org/draft-07/schema#"
STRING = {"type": "string"}
INTEGER = {"type": "integer"}


def struct(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


SHAPES = [
    ({"type": ["integer", "null"]}, "x:int64?"),
    ({"type": "integer", "format": "uint16"}, "x:uint16"),
    ({"type": "integer", "minimum": 0, "maximum": 2**64 - 1}, "x:uint64"),
    ({"type": ["integer", "number"]}, "x:float64"),
    ({"type": "string", "format": "date-time"}, "x:timestamptz"),
    ({"type": "string", "format": "time"}, "x:time"),
    ({"type": "string", "format": "duration"}, "x:interval"),
    ({"type": "string", "format": "email"}, "x:string"),
    ({"type": "string", "contentEncoding": "base64"}, "x:binary"),
    ({"type": ["string", "boolean"]}, "x:union"),
    ({"enum": ["a", None]}, "x:enum?"),
    ({"type": ["string", "null"], "enum": ["a"]}, "x:enum"),
    ({"const": 3}, "x:int64"),
    ({"type": "number", "enum": [1, 2]}, "x:float64"),
    (True, "x:variant?"),
    (False, "x:null?"),
    ({"anyOf": [STRING, {"type": "null"}]}, "x:string?"),
    ({"oneOf": [{"const": "a", "title": "A"}, {"const": "b"}]}, "x:enum"),
    ({"type": "string", "anyOf": [{"maxLength": 1}, {"pattern": "a"}]}, "x:string"),
    (
        {"anyOf": [{"items": STRING}, {"items": INTEGER}]},
        "x:list x[]:union",
    ),
    ({"allOf": [struct(a=STRING), struct(b=INTEGER)]}, "x:struct x.a:string x.b:int64"),
    ({"allOf": [{"properties": {"a": STRING}}, {"required": ["a"]}]}, "x:struct x.a:string"),
    ({"allOf": [{"type": "number"}, INTEGER]}, "x:int64"),
    (
        struct(a=STRING) | {"oneOf": [struct(b=INTEGER), struct(c=STRING)]},
        "x:struct x.a:string x.b:int64? x.c:string?",
    ),
    ({"type": "object"}, "x:map x{}:variant?"),
    ({"additionalProperties": INTEGER}, "x:map x{}:int64"),
    ({"type": "object", "patternProperties": {"^a": STRING}}, "x:map x{}:string"),
    ({"type": "object", "additionalProperties": False}, "x:struct"),
    ({"type": "array"}, "x:list x[]:variant?"),
    ({"type": "array", "items": [STRING, INTEGER]}, "x:list x[]:union"),
    ({"prefixItems": [INTEGER, INTEGER], "items": False}, "x:list x[]:int64"),
    ({"properties": {"a": STRING | {"required": True}}}, "x:struct x.a:string"),
]


def test_each_shape_has_its_type(tmp_path):
    shapes = {f"x{i}": shape for i, (shape, _) in enumerate(SHAPES)}
    expected = " ".join(text.replace("x", f"x{i}") for i, (_, text) in enumerate(SHAPES))
    assert outline(only(save(tmp_path, "s.json", struct(**shapes)))).split() == expected.split()


def test_yaml_without_a_draft_is_known(tmp_path):
    text = "type: object\nproperties:\n  a: {type: [string, null], maxLength: 8, default: no}\n"
    a = only(save(tmp_path, "s.yaml", text))["a"]
    assert (a["type"], a["nullable"], a["length"], a["default"]) == ("string", True, 8, "no")


@pytest.mark.parametrize(
    ("schema", "known_as"),
    [
        ({"type": "array", "items": struct(a=STRING)}, "jsonschema"),
        ({"type": "string", "maxLength": 3}, "jsonschema"),
        ({"type": "array", "items": "string"}, "avro"),
        (STRING, "avro"),
    ],
)
def test_avro_keeps_what_only_it_could_mean(tmp_path, schema, known_as):
    report = weir("inspect", save(tmp_path, "s.json", schema), "--format", "json").stdout
    assert json.loads(report)["schemas"][0]["format"] == known_as


def test_pointers_anchors_and_ids_resolve(tmp_path):
    schema = struct(
        escaped={"$ref": "#/$defs/a~1b~0c%20d"},
        item={"$ref": "#/$defs/choice/anyOf/1"},
        anchor={"$ref": "#day"},
        embedded={"$ref": "inner/id.json"},
        absolute={"$ref": "https://example.com/s/inner/id.json#/$defs/own"},
    ) | {
        "$id": "https://example.com/s/root.json",
        "$defs": {
            "a/b~c d": INTEGER,
            "choice": {"anyOf": [STRING, {"type": "boolean"}]},
            "day": STRING | {"$anchor": "day", "format": "date"},
            "own": INTEGER,
            "id": ref("own") | {"$id": "inner/id.json", "$defs": {"own": {"type": "number"}}},
        },
    }
    assert outline(only(save(tmp_path, "s.json", schema))) == (
        "escaped:int64 item:boolean anchor:date embedded:float64 absolute:float64"
    )


def test_files_are_found_by_path_and_by_id(tmp_path):
    root = struct(a={"$ref": "parts/a%20b.yaml"}, c={"$ref": "urn:shop:c#/definitions/c"})
    file = save(tmp_path, "own/root.json", root)
    save(tmp_path, "own/parts/a b.yaml", "properties: {back: {$ref: ../root.json}}")
    save(tmp_path, "vendor/any.json", {"$id": "urn:shop:c", "definitions": {"c": INTEGER}})
    assert outline(only(file, "-I", tmp_path / "vendor")) == "a:struct a.back:ref? c:int64"


def test_a_missing_file_is_named_with_the_one_that_asked(tmp_path):
    file = save(tmp_path, "a.json", struct(b={"$ref": "b.json"}))
    save(tmp_path, "b.json", struct(c={"$ref": "c.json"}))
    assert 'b.json: line 5: the reference "c.json"' in weir("inspect", file, status=2).stderr


@pytest.mark.parametrize(
    ("anchor", "reference"),
    [
        ({"$dynamicAnchor": "node"}, {"$dynamicRef": "#node"}),
        ({"$recursiveAnchor": True}, {"$recursiveRef": "#"}),
    ],
)
def test_a_dynamic_reference_reaches_the_extension(tmp_path, anchor, reference):
    save(tmp_path, "tree.json", anchor | {"properties": {"child": reference}})
    file = save(tmp_path, "s.json", anchor | {"$ref": "tree.json"} | struct(extra=STRING))
    assert outline(only(file)) == "child:ref? extra:string"


def test_old_drafts_ignore_what_is_beside_a_reference(tmp_path):
    schema = struct(a=ref("text") | {"maxLength": 3}) | {"$defs": {"text": STRING}}
    assert only(save(tmp_path, "new.json", schema))["a"]["length"] == 3
    old = save(tmp_path, "old.json", schema | {"$schema": DRAFT7})
    assert "length" not in only(old)["a"]
    assert "beside $ref: maxLength" in weir("inspect", old).stderr


def test_definitions_alone_are_a_set_of_schemas(tmp_path):
    schema = {"$schema": DRAFT4, "definitions": {"A": struct(a=STRING), "B": struct(b=INTEGER)}}
    found = inspect(save(tmp_path, "s.json", schema))
    assert {name: outline(fields) for name, fields in found.items()} == {
        "A": "a:string",
        "B": "b:int64",
    }


def chain(length, link, last=STRING):
    definitions = {f"d{i}": link(ref(f"d{i + 1}")) for i in range(length)}
    return struct(a=ref("d0")) | {"$defs": definitions | {f"d{length}": last}}


@pytest.mark.parametrize(
    "link",
    [
        lambda next_: struct(a=next_, b=next_),
        lambda next_: {"allOf": [next_, next_]},
        lambda next_: {"anyOf": [{"items": next_}, {"additionalProperties": next_}]},
    ],
)
def test_fan_out_stays_small(tmp_path, link):
    written = to_json_schema(save(tmp_path, "s.json", chain(60, link)))
    assert len(written["$defs"]) == 61
    assert len(json.dumps(written)) < 20_000


def test_a_long_cycle_is_no_deep_nesting(tmp_path):
    file = save(tmp_path, "s.json", chain(3000, lambda next_: struct(a=next_), ref("d0")))
    assert len(json.loads(weir("convert", file, "--to", "jsonschema").stdout)["$defs"]) == 3001


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (struct(a={"type": "strng"}), 'line 5: unknown JSON Schema type "strng"; did you mean'),
        (struct(a="string"), "line 4: a schema is an object, true or false, not a string"),
        (struct(a=STRING | {"maxLength": -1}), "'maxLength' must be a whole number from 0"),
        (struct(a=ref("none")), 'line 5: the reference "#/$defs/none": the file has no'),
        (struct(a={"$ref": "https://example.com/a.json"}), "Weir fetches nothing"),
        (chain(2, lambda next_: next_, ref("d0")), "leads back to itself"),
        (chain(300, lambda next_: struct(a=next_)), "limit of 200 levels"),
        (chain(5000, lambda next_: {"items": next_}), "limit of 200 levels"),
    ],
)
def test_an_invalid_schema_is_refused(tmp_path, schema, message):
    assert message in weir("inspect", save(tmp_path, "s.json", schema), status=2).stderr


def test_what_a_table_cannot_hold_is_a_loss(tmp_path):
    schema = {
        "properties": {"first_name": STRING | {"title": "First Name"}, "n": {"enum": [1, 2]}},
        "dependentRequired": {"n": ["first_name"]},
    }
    weir("convert", save(tmp_path, "s.json", schema), "--to", "spark", "--losses", tmp_path / "l")
    losses = json.loads((tmp_path / "l").read_text())
    assert sorted((loss["path"], loss["why"].split()[-1]) for loss in losses) == [
        ("", "dependentRequired"),
        ("n", "enum"),
    ]
