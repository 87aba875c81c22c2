import json

import graphql
import pytest

from support.cli import weir
from support.json_schemas import inspect, only, outline, save
from support.paths import CORPUS, needs_corpus

SHOP = r'''
# A comment, with "quotes" and { braces
schema { query: Order }
directive @key(fields: [String!] = ["id"]) repeatable on | OBJECT | INTERFACE
scalar DateTime @specifiedBy(url: "https://example.com")
scalar Sku
interface Node { id: ID! }
extend type Order { sizes: [[Size!]]! }
"""
    An order.

      With \""" inside.
"""
type Order implements & Node @key(fields: "id") {
  id: ID!,
  "Caf\u00e9 \uD83D\uDE00 \u{1F600} \"\t\\"
  placed(zone: String = "UTC", near: Filter = {limit: -1}): DateTime @deprecated(reason: "old")
  payer: Payer
  type: Sku
}
query Recent($f: Filter = {limit: 1}) { order { ...Parts } }
fragment Parts on Order { id }
type Person { last: Order, weight: Float }
type Firm { open: Boolean! }
union Payer = | Person
extend union Payer = Firm
enum Size { "small" S L }
extend enum Size { XL }
input Filter { limit: Int! = 10, sizes: [Size] = L, id: ID = 4, range: Range = {to: 1.5e1} }
input Range { to: Float }
'''

KINDS = {"Int": "integer", "Float": "number", "Boolean": "boolean", "String": "string"}


def test_types_extensions_and_recursion(tmp_path):
    found = inspect(save(tmp_path, "shop.graphql", SHOP))
    assert list(found) == ["Node", "Order", "Person", "Firm", "Filter", "Range"]
    assert outline(found["Order"]) == (
        "id:string placed:timestamptz? payer:union? payer.Person:struct? payer.Person.last:ref? "
        "payer.Person.weight:float64? payer.Firm:struct? payer.Firm.open:boolean type:string? "
        "sizes:list sizes[]:list? sizes[][]:enum"
    )
    assert found["Order"]["sizes[][]"]["symbols"] == ["S", "L", "XL"]


def test_defaults_are_coerced_as_graphql_core_does(tmp_path):
    fields = only(save(tmp_path, "shop.graphql", SHOP), "--name", "Filter")
    inputs = graphql.build_schema(SHOP, assume_valid=True).type_map["Filter"].fields
    for name, field in inputs.items():
        expected = graphql.value_from_ast(field.ast_node.default_value, field.type)
        assert fields[name]["default"] == expected


def test_arguments_and_directives_are_not_lost_in_silence(tmp_path):
    file = save(tmp_path, "shop.graphql", SHOP)
    stderr = weir("convert", file, "--name", "Order", "--to", "jsonschema").stderr
    assert "placed: JSON Schema has no place for the attributes arguments, directives" in stderr


def test_it_is_known_without_its_suffix(tmp_path):
    assert "Order" in inspect(save(tmp_path, "shop.txt", SHOP))


def test_a_duplicate_field_is_a_warning(tmp_path):
    file = save(tmp_path, "a.graphql", "type A {\n a: Int\n a: String\n}")
    assert outline(only(file)) == "a:int32?"
    assert "A.a: line 3: the field is defined twice" in weir("inspect", file).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("type A {\n a Int }", "line 2: expected ':', found 'Int'"),
        ("type A {\n a: [Int }", "line 2: expected ']', found '}'"),
        ("type A { a: Int", "line 1: expected '}', found the end of the file"),
        ("\r\n\rtyp A { a: Int }", "line 3: expected a definition, found 'typ'; did you mean"),
        ('"open\ntype A { a: Int }', "line 1: the string does not end"),
        ('"\\uD83D" type A { a: Int }', "line 1: the string has an invalid escape"),
        ('\n"""open\ntype A { a: Int }', "line 2: the block string does not end"),
        ("input A { a: Int = 01 }", "line 1: 01 is not a number"),
        ("type A { é: Int }", 'line 1: unexpected character "é"'),
        ("enum A { null }", "line 1: expected an enum's value"),
        ("type A {\n a: Strng }", "line 2: field A.a: unknown GraphQL type 'Strng'; did you"),
        ("type A { a: Int }\nenum A { B }", "line 2: 'A' is defined twice"),
        ("type A { a: Int }\nextend input A { b: Int }", "line 2: 'extend input A' does not fit"),
    ],
)
def test_what_graphql_core_refuses_is_refused(tmp_path, text, message):
    with pytest.raises((graphql.GraphQLError, TypeError)):
        graphql.build_schema(text)
    assert message in weir("inspect", save(tmp_path, "a.graphql", text), status=2).stderr


def test_nesting_has_a_limit(tmp_path):
    file = save(tmp_path, "a.graphql", "type A { a: " + "[" * 100_000)
    assert "limit of 200 levels" in weir("inspect", file, status=2).stderr


def assert_same(type_, schema):
    """`schema` is the JSON Schema that Weir wrote for a field of `type_`."""
    takes_null = "null" in schema.get("type", []) or {"type": "null"} in schema.get("anyOf", [])
    assert takes_null != graphql.is_non_null_type(type_)
    type_, schema = graphql.get_nullable_type(type_), schema.get("anyOf", [schema])[0]
    if graphql.is_list_type(type_):
        assert_same(type_.of_type, schema["items"])
    elif graphql.is_specified_scalar_type(type_):
        assert KINDS.get(type_.name, "string") in schema["type"]
    elif not graphql.is_scalar_type(type_):
        lone = graphql.is_union_type(type_) and len(type_.types) == 1
        assert schema["$ref"] == f"#/$defs/{(type_.types[0] if lone else type_).name}"


@pytest.mark.parametrize(
    "origin", [None, *(pytest.param(name, marks=needs_corpus) for name in ("swapi", "github"))]
)
def test_every_type_is_as_graphql_core_reads_it(tmp_path, origin):
    file = CORPUS / f"graphql/{origin}/schema.graphql" if origin else save(tmp_path, "a.gql", SHOP)
    ours = json.loads(weir("convert", file, "--to", "jsonschema").stdout)["$defs"]
    theirs = graphql.build_schema(file.read_text(), assume_valid=True, no_location=True)
    for name, type_ in theirs.type_map.items():
        if graphql.is_enum_type(type_) and name in ours:
            assert ours[name]["enum"] == list(type_.values)
        if name.startswith("__") or not hasattr(type_, "fields"):
            continue
        assert ours[name].get("description") == (type_.description or None)
        assert list(ours[name]["properties"]) == list(type_.fields)
        for key, field in type_.fields.items():
            schema = ours[name]["properties"][key]
            assert_same(field.type, schema)
            if sum(node.name.value == key for node in type_.ast_node.fields) > 1:
                continue  # graphql-core keeps the last of two, and Weir the first
            assert schema.get("description") == field.description
