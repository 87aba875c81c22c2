# A row of a table stays on one line.
# ruff: noqa: E501
import json
import re

import pytest

from support.json_pairs import DRAFTS, judge
from support.json_schemas import save
from support.paths import ROOT
from support.verdicts import compare

S, INT, NUM, NULL = ({"type": kind} for kind in ("string", "integer", "number", "null"))
CLOSED = {"additionalProperties": False}
D4, D2019, D2020 = ({"$schema": DRAFTS[draft]} for draft in (4, 2019, 2020))


def obj(more=None, **properties):
    return {"type": "object", "properties": properties} | (more or {})


def arr(**keywords):
    return {"type": "array"} | keywords


def patterned(pattern, schema, more=None):
    return obj({"patternProperties": {pattern: schema}} | (more or {}))


def when(a, needed):
    return obj({"if": {"properties": {"a": a}, "required": ["a"]}, "then": {"required": needed}})


def limit_cases():
    contains = D2019 | arr(contains=INT)
    for base, stem in [
        (S, "Length"),
        (arr(), "Items"),
        (obj(), "Properties"),
        (contains, "Contains"),
    ]:
        for side, tighter, verb in [("max", 2, "decreased"), ("min", 4, "increased")]:
            keyword, rule = side + stem, f"{side}_{stem.lower()}"
            yield base, base | {keyword: 3}, f" {rule}_added"
            yield base | {keyword: 3}, base | {keyword: tighter}, f" {rule}_{verb}"
    for rule, tighter, verb in [("maximum", 2.5, "decreased"), ("minimum", 3.5, "increased")]:
        for keyword, prefix in [(rule, ""), ("exclusive" + rule.title(), "exclusive_")]:
            yield NUM, NUM | {keyword: 3}, f" {prefix}{rule}_added"
            yield NUM | {keyword: 3}, NUM | {keyword: tighter}, f" {prefix}{rule}_{verb}"


def undeclared_cases():
    for base, keyword, rule in [
        (obj(a=S), "additionalProperties", "additional_properties"),
        (arr(items=[S]), "additionalItems", "additional_items"),
        (D2020 | arr(prefixItems=[S]), "items", "additional_items"),
        (D2019 | obj(a=S), "unevaluatedProperties", "unevaluated_properties"),
        (D2020 | arr(prefixItems=[S]), "unevaluatedItems", "unevaluated_items"),
    ]:
        yield base, base | {keyword: False}, f" {rule}_removed"
        yield base, base | {keyword: S}, f" {rule}_narrowed"


# OLD, NEW, and a finding as "path rule" when NEW reads. Each has a witness.
REFUSED = [
    *limit_cases(),
    *undeclared_cases(),
    (obj(a=S), obj(a=INT), "a type_changed"),
    (obj(a={"type": ["string", "null"]}), obj(a=S), "a type_changed"),
    (arr(items=NUM), arr(items=INT), "[] type_narrowed"),
    (obj({"additionalProperties": NUM}), obj({"additionalProperties": INT}), "{} type_narrowed"),
    (obj(), obj(a=S), "a property_added_to_open_content_model"),
    (obj(CLOSED), obj(CLOSED | {"required": ["a"]}, a=S), "a required_property_added_to_unopen_content_model"),
    (patterned("^a", NUM), patterned("^a", NUM) | obj(a=INT), "a property_added_not_covered_by_partially_open_content_model"),
    (obj({"additionalProperties": S}, a=INT), obj({"additionalProperties": S}), "a property_removed_not_covered_by_partially_open_content_model"),
    (obj(CLOSED, a=S), obj(CLOSED), "a property_removed_from_closed_content_model"),
    (obj(a=S), obj({"required": ["a"]}, a=S), "a required_attribute_added"),
    (obj(), obj({"dependencies": {"a": ["b"]}}), "a dependency_array_added"),
    (D2019 | obj({"dependentRequired": {"a": ["b"]}}), D2019 | obj({"dependentRequired": {"a": ["b", "c"]}}), "a dependency_array_extended"),
    (obj({"dependencies": {"a": ["b"]}}), obj({"dependencies": {"a": ["c"]}}), "a dependency_array_changed"),
    (D2020 | obj(), D2020 | obj({"dependentSchemas": {"a": obj(b=S)}}), "a dependency_schema_added"),
    (arr(), arr(items=S), "[] schema_added"),
    (arr(items=obj(a=S)), arr(items=obj(a=S), uniqueItems=True), " unique_items_added"),
    (arr(items=[S]), arr(items=[S, S]), "[] item_added_to_open_content_model"),
    (arr(items=[S], additionalItems=NUM), arr(items=[S, INT], additionalItems=NUM), "[] item_added_not_covered_by_partially_open_content_model"),
    (arr(items=[S, S], additionalItems=NUM), arr(items=[S], additionalItems=NUM), "[] item_removed_not_covered_by_partially_open_content_model"),
    (arr(items=[S, S], additionalItems=False), arr(items=[S], additionalItems=False), "[] item_removed_from_closed_content_model"),
    (S, S | {"pattern": "^[a-z]*$"}, " pattern_added"),
    (S | {"pattern": r"^(\+\d{2} )?\d{3}-\d{4}$"}, S | {"pattern": r"^\d{3}-\d{4}$"}, " pattern_changed"),
    (S | {"pattern": r"^[A-Z]{2}\w+$", "maxLength": 40}, S | {"pattern": r"^[A-Z]{2}\w+$", "maxLength": 39}, " max_length_decreased"),
    (INT, INT | {"multipleOf": 2}, " multiple_of_added"),
    (NUM | {"multipleOf": 0.01}, NUM | {"multipleOf": 0.1}, " multiple_of_expanded"),
    (INT | {"multipleOf": 2}, INT | {"multipleOf": 3}, " multiple_of_changed"),
    (INT | {"maximum": 2**63 - 1}, INT | {"maximum": 2**63 - 2}, " maximum_decreased"),
    (D4 | NUM | {"maximum": 3}, D4 | NUM | {"maximum": 3, "exclusiveMaximum": True}, " exclusive_maximum_added"),
    (S | {"enum": ["a", "b"]}, S | {"enum": ["a"]}, " enum_array_narrowed"),
    ({"const": {"a": 1}}, {"const": {"a": 2}}, " enum_array_changed"),
    ({"not": INT}, {"not": NUM}, " not_type_extended"),
    ({"anyOf": [NUM, INT]}, {"oneOf": [NUM, INT]}, " combined_type_changed"),
    ({"type": ["string", "null", "integer"]}, {"type": ["string", "null"]}, " sum_type_narrowed"),
    ({"allOf": [obj(a=S)]}, {"allOf": [obj(a=S), obj(b=S)]}, " product_type_extended"),
    ({"oneOf": [S, NULL]}, {"oneOf": [INT, NULL]}, " combined_type_subschemas_changed"),
    ({"anyOf": [obj(a=NUM), NULL]}, {"anyOf": [NULL, obj(a=INT)]}, "a type_narrowed"),
]  # fmt: skip

DEFAULTED = S | {"default": "d"}
LET_THROUGH = [
    (obj(a=S), obj({"required": ["a"]}, a=DEFAULTED), "a required_attribute_with_default_added"),
    (obj(CLOSED), obj(CLOSED | {"required": ["a"]}, a=DEFAULTED), "a required_property_with_default_added_to_unopen_content_model"),
    (obj(), obj({"required": ["a"]}), "a required_name_added"),
    ({"properties": {"a": S}}, obj(a=S), " type_keyword_added"),
    (patterned("^x-", NUM), patterned("^x-", INT), " pattern_properties_changed"),
    (patterned("^x-", S, CLOSED), patterned("^y-", S, CLOSED), " pattern_properties_changed"),
    (patterned("^x-", S), patterned("^x-", S) | obj(a=S), "a property_added_to_open_content_model"),
    (obj(), obj({"propertyNames": {"maxLength": 3}}), " property_names_changed"),
    (arr(contains=NUM), arr(contains=INT), " contains_changed"),
    (when(INT, ["b"]), when(NUM, ["b"]), " condition_changed"),
    (obj(a={"oneOf": [INT, S]}), obj(a={"oneOf": [INT, S, NUM]}), "a one_of_overlaps"),
    (obj(a=S | {"connect.type": "bytes"}), obj(a=NUM | {"connect.type": "bytes"}), "a value_refused"),
]  # fmt: skip

HARMLESS = [
    (INT | {"title": "a"}, NUM | {"title": "b", "description": "c", "default": 1}),
    (S | {"maxLength": 3, "minLength": 2, "pattern": "a"}, S | {"maxLength": 4, "minLength": 1}),
    (NUM | {"multipleOf": 0.3}, NUM | {"multipleOf": 0.1}),
    ({"enum": [1, "a"]}, {"enum": ["a", 1.0, None]}),
    (S, {"type": ["string", "null"]}),
    (S | {"enum": ["a"]}, S),
    (obj(a=False), obj(a=S)),
    (obj(a=S), obj(a=True, b={})),
    (obj(CLOSED, a=False), obj(CLOSED)),
    (obj({"required": ["a"]} | CLOSED, a=S, b=S), obj(a=S)),
    (arr(items=[S], additionalItems=False), arr(items=[S, S], additionalItems=False)),
    ({"not": NUM}, {"not": INT}),
    ({"oneOf": [S, INT]}, {"anyOf": [NUM, NULL, S]}),
    ({"anyOf": [S, S, INT]}, {"anyOf": [S, INT]}),
    # Pairing the equal branches first would leave the other without a partner.
    ({"anyOf": [INT | {"minimum": 0}, INT | {"minimum": 0, "maximum": 5}]}, {"anyOf": [INT | {"minimum": 0}, INT | {"maximum": 5}]}),
    ({"anyOf": [INT | {"minimum": 0}, INT | {"minimum": 0, "multipleOf": 2}]}, {"anyOf": [INT | {"minimum": 0}, NUM | {"minimum": 0}]}),
    (patterned("^x-", INT, CLOSED), patterned("^x-", NUM, CLOSED)),
    (obj(CLOSED), patterned("^x-", S, CLOSED)),
    (obj({"propertyNames": {"maxLength": 3}}), obj({"propertyNames": {"maxLength": 4}})),
    (arr(contains=INT), arr(contains=NUM)),
    (when(NUM, ["b", "c"]), when(INT, ["b"])),
    (S | {"format": "uri"}, S | {"format": "uri-reference"}),
    (S, S | {"format": "textarea"}),
    (D4 | S, D4 | S | {"const": "not of this draft"}),
]  # fmt: skip

# A registry refuses these, and no record could show why.
REFUSED_IN_VAIN = [
    ({"const": "a"}, {"enum": ["a", "b"]}, "type_changed"),
    ({"enum": ["a"]}, S, "type_changed"),
    (S | {"pattern": "^a$"}, S | {"pattern": "^a"}, "pattern_changed"),
    (S, S | {"minLength": 0}, "min_length_added"),
    (arr(), arr(items={}), "schema_added"),
    ({"anyOf": [S, INT]}, {"oneOf": [S, INT]}, "combined_type_changed"),
]


@pytest.mark.parametrize(("old", "new", "finding"), REFUSED)
def test_what_a_registry_refuses(tmp_path, old, new, finding):
    report = judge(tmp_path, old, new)
    assert tuple(finding.split(" ")) in report.findings()
    assert not report.passes_registry
    assert "witness" in report


@pytest.mark.parametrize(("old", "new", "finding"), LET_THROUGH)
def test_what_a_registry_lets_through(tmp_path, old, new, finding):
    report = judge(tmp_path, old, new)
    assert report.findings() == {tuple(finding.split(" "))}
    assert report.passes_registry
    assert "witness" in report


@pytest.mark.parametrize(("old", "new"), HARMLESS)
def test_what_is_harmless(tmp_path, old, new):
    assert judge(tmp_path, old, new).findings() == set()


@pytest.mark.parametrize(("old", "new", "rule"), REFUSED_IN_VAIN)
def test_a_harmless_change_that_a_registry_refuses_has_no_witness(tmp_path, old, new, rule):
    report = judge(tmp_path, old, new)
    assert report.rules() == {rule}
    assert "witness" not in report


def test_each_rule_of_the_table_is_tested():
    table = (ROOT / "src/compare/jsonschema/rules.cc").read_text()
    tested = {finding.split(" ")[1] for *_, finding in REFUSED + LET_THROUGH}
    untested = set(re.findall(r'^ *\{"(\w+)",', table, re.MULTILINE)) - tested
    assert untested == {"format_changed", "definition_removed"}  # which are below


def test_adding_a_property_to_an_open_object(tmp_path):
    report = judge(tmp_path, obj(a=S), obj(a=S, n=INT))
    assert report["compatibility"] == report["wire_compatibility"] == "FORWARD_COMPATIBLE"
    assert report["witness"] == {"n": "x"}
    assert 'Close the object with "additionalProperties": false' in report["recommendations"][0]


def test_adding_a_property_to_a_closed_object(tmp_path):
    report = judge(tmp_path, obj(CLOSED, a=S), obj(CLOSED, a=S, n=INT), "--mode", "FULL")
    assert report["compatibility"] == report["wire_compatibility"] == "BACKWARD_COMPATIBLE"
    assert (report["witness"], report["witness_direction"]) == ({"n": 0}, "FORWARD")


def test_a_format_is_a_matter_of_meaning(tmp_path):
    report = judge(tmp_path, obj(a=S | {"format": "date"}), obj(a=S | {"format": "date-time"}))
    assert report["compatibility"] == "INCOMPATIBLE"
    assert report["wire_compatibility"] == "FULLY_COMPATIBLE"
    assert report.findings() == {("a", "format_changed")}


def test_a_witness_keeps_to_the_writers_formats(tmp_path):
    old = obj({"required": ["at"]}, at=S | {"format": "date"}, n=NUM)
    report = judge(tmp_path, old, old | obj(at=S | {"format": "date"}, n=INT))
    assert report["witness"] == {"at": "2000-01-01", "n": 0.5}


def test_what_cannot_be_decided_is_not_passed(tmp_path):
    report = judge(tmp_path, patterned("^ab", S, CLOSED), patterned("^a", S, CLOSED))
    assert report.passes_registry
    assert "cannot rule out" in report["recommendations"][0]


def test_a_shared_definition_breaks_at_each_use(tmp_path):
    def schema(leaf):
        uses = {name: {"$ref": "#/definitions/D"} for name in "ab"}
        return obj({"definitions": {"D": obj(v=leaf, next={"$ref": "#/definitions/D"})}}, **uses)

    report = judge(tmp_path, schema(NUM), schema(INT))
    assert report.findings() == {("a.v", "type_narrowed"), ("b.v", "type_narrowed")}


@pytest.mark.parametrize(("draft", "counts"), [(7, False), (2019, True)])
def test_keywords_beside_a_reference_count_from_2019(tmp_path, draft, counts):
    def schema(**beside):
        more = {"$schema": DRAFTS[draft], "definitions": {"D": S}}
        return obj(more, a={"$ref": "#/definitions/D"} | beside)

    assert ("witness" in judge(tmp_path, schema(), schema(maxLength=1))) == counts


def test_references_to_other_files_are_followed(tmp_path):
    for side, leaf in [("old", NUM), ("new", INT)]:
        save(tmp_path, f"{side}/a.json", obj(b={"$ref": "b.json"}))
        save(tmp_path, f"{side}/b.json", D2020 | arr(prefixItems=[leaf]))
    report = compare(tmp_path / "old/a.json", tmp_path / "new/a.json")
    assert report.findings() == {("b[]", "type_narrowed")}
    assert report["witness"] == {"b": [0.5]}


def test_a_file_of_definitions_is_judged_by_them(tmp_path):
    old = save(tmp_path, "old.json", {"$defs": {"A": obj(v=NUM), "B": obj(), "C": obj()}})
    new = save(tmp_path, "new.json", {"$defs": {"A": obj(v=INT), "B": obj()}})
    assert compare(old, new, "--name", "B").passes
    assert compare(old, new, "--name", "A").findings() == {("v", "type_narrowed")}
    report = compare(old, new)
    assert report.findings() == {("A.v", "type_narrowed"), ("C", "definition_removed")}
    assert report.passes_registry


def linked(count, link, leaf):
    """Definitions that each refer to the next, in the way of `link`."""
    definitions = {f"D{i}": link({"$ref": f"#/definitions/D{i + 1}"}) for i in range(count)}
    definitions[f"D{count}"] = obj(v=leaf, first={"$ref": "#/definitions/D0"})
    return obj({"definitions": definitions}, d={"$ref": "#/definitions/D0"})


SHAPES = {
    "fan-out": lambda leaf: linked(60, lambda ref: obj(a=ref, b=ref), leaf),
    "optional links": lambda leaf: linked(150, lambda ref: obj(a={"anyOf": [NULL, ref]}), leaf),
    "wide": lambda leaf: obj(CLOSED, z=leaf, **{f"p{i}": S for i in range(5_000)}),
    "many branches": lambda leaf: obj(
        e={
            "oneOf": [
                obj({"required": ["k"]}, k={"const": i}, v=S if i < 99 else leaf)
                for i in range(100)
            ]
        }
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_large_schemas_are_judged(tmp_path, shape):
    old, new = (
        save(tmp_path, f"{i}.json", json.dumps(SHAPES[shape](leaf)))
        for i, leaf in enumerate([NUM, INT])
    )
    report = compare(old, new)
    assert report["compatibility"] == report["wire_compatibility"] == "FORWARD_COMPATIBLE"
    assert "0.5" in json.dumps(report["witness"])
