import json

import jsonschema
import pytest
import yaml

from support.cli import weir
from support.paths import CORPUS, needs_corpus
from support.tables import contract, convert, fields, prop, record, save, table, types
from support.validate import custom

DECLARATIONS = [
    (("integer",), "int64"),
    (("integer", "int4"), "int32"),
    (("integer", "int", {"format": "u16"}), "uint16"),
    (("integer", "NUMBER(9)"), "decimal(9,0)"),
    (("number",), "float64"),
    (("number", "double", {"format": "f32"}), "float32"),
    (("number", "numeric"), "decimal"),
    (("number", "decimal(9, 2)"), "decimal(9,2)"),
    (("string", "int"), "string"),
    (("string", None, {"format": "uuid"}), "uuid"),
    (("array", "binary"), "binary"),
    (("date", "string", {"format": "dd.MM.yyyy"}), "string"),
    (("date", "timestamp"), "timestamptz"),
    (("timestamp", None, {"timezone": False}), "timestamp"),
    (("timestamp", "timestamp_ntz"), "timestamp"),
    (("object", "json"), "variant"),
    ((None, "interval day to second"), "interval"),
]
LIMITED = [
    prop("s", "string", None, {"minLength": 1, "maxLength": 5, "pattern": "^a"}, unique=True),
    prop("e", "string", None, {"format": "email"}, tags=["pii"], classification="restricted"),
    prop("n", "number", "decimal(9,2)", {"exclusiveMinimum": 0.5, "multipleOf": 0.25}),
    prop(
        "d", "date", None, {"maximum": "2030-01-01"}, customProperties=custom(default="2020-02-02")
    ),
    prop("b", "string", "binary", {"maxLength": 3}),
    prop(
        "l", "array", None, {"maxItems": 2, "uniqueItems": True}, items={"logicalType": "integer"}
    ),
    prop("m", "object", "map<string,bigint>", {"minProperties": 1}, id="7"),
]


@pytest.fixture(scope="module")
def standard():
    (file,) = CORPUS.glob("odcs/**/*v3.1.0.json")
    return jsonschema.Draft201909Validator(json.loads(file.read_text()))


def written(file, folder):
    output, losses = convert(file, "odcs", folder)
    return yaml.safe_load(output.read_text()), losses


def test_a_declaration_is_read_as_a_type_and_written_back_as_it_was(tmp_path):
    properties = [prop(f"c{i}", *given) for i, (given, _) in enumerate(DECLARATIONS)]
    source = contract(table(*properties, logicalType="object"))
    file = save(tmp_path, "t.odcs.yaml", source)
    assert list(types(file).values()) == [name + "?" for _, name in DECLARATIONS]
    assert written(file, tmp_path) == (source, set())


def test_a_physical_type_may_nest(tmp_path):
    nested = "map<string, struct<`a,``b`:array<decimal(7,3)>, c: int not null>>"
    file = save(tmp_path, "t.yaml", contract(table(prop("m", None, nested))))
    assert types(file) == {
        "m": "map?",
        "m{}": "struct?",
        "m{}.`a,``b`": "list?",
        "m{}.`a,``b`[]": "decimal(7,3)?",
        "m{}.c": "int32",
    }


def test_an_optional_enum_and_optional_elements_come_back(tmp_path):
    size = {"type": "enum", "name": "Size", "symbols": ["S", "L"]}
    source = record(size=["null", size], notes={"type": "array", "items": ["null", "string"]})
    output, _ = convert(save(tmp_path, "r.avsc", source), "odcs", tmp_path)
    back, losses = convert(output, "avro", tmp_path)
    assert types(back) == {"size": "enum?", "notes": "list", "notes[]": "string?"}
    assert (fields(back)["size"]["symbols"], losses) == (["S", "L"], set())


def test_only_a_list_that_binds_every_row_is_an_enum(tmp_path):
    rule = {"metric": "invalidValues", "arguments": {"validValues": ["a"]}, "mustBe": 0}
    source = table(
        prop("old", "string", quality=[{"rule": "validValues", "validValues": ["a"]}]),
        prop("new", "string", enum=[{"value": "a"}]),
        prop("warns", "string", quality=[rule | {"severity": "warning"}]),
        prop("some", "string", quality=[rule | {"mustBe": 3}]),
    )
    file = save(tmp_path, "t.odcs.yaml", contract(source, version="v3.2.0"))
    assert types(file) == {"old": "enum?", "new": "enum?", "warns": "string?", "some": "string?"}
    old, new, *_ = written(file, tmp_path)[0]["schema"][0]["properties"]
    assert old["quality"] == new["quality"] == [rule]


def test_version_3_0_becomes_3_1(tmp_path):
    source = table(
        prop("n", "integer", None, {"minimum": 1, "exclusiveMinimum": True}),
        prop("at", "date", "datetime"),
    )
    file = save(tmp_path, "t.odcs.yaml", contract(source, version="v3.0.2"))
    assert written(file, tmp_path)[0]["schema"][0]["properties"] == [
        prop("n", "integer", None, {"exclusiveMinimum": 1}),
        prop("at", "timestamp", "datetime"),
    ]


def test_rules_and_protections_survive_and_other_formats_report_them(tmp_path):
    protect = custom(protect={"method": "mask"})
    secret = prop("Card number", "string", physicalName="card", customProperties=protect)
    objects = table(*LIMITED, secret, logicalType="object")
    source = contract(objects, id="other", customProperties=custom(onFail="warn"))
    file = save(tmp_path, "t.odcs.yaml", source)
    assert written(file, tmp_path) == (source, set())
    assert convert(file, "iceberg", tmp_path)[1] == {
        *(f"{name} constraint" for name in "sendlm"),
        *(" attributes", "card attributes", "e attributes", "e tags", "s length", "b length"),
    }


def test_objects_are_tables_with_keys_between_them(tmp_path):
    people = table(prop("ID", "integer", physicalName="id", id="k"), name="people", id="p")
    link = {"from": "pets.owner", "to": "schema/p/properties/k"}
    key = prop("n", "integer", primaryKey=True, primaryKeyPosition=-1)
    pets = table(prop("owner", "integer"), key, name="pets", relationships=[link])
    file = save(tmp_path, "t.odcs.yaml", contract(people, pets))
    assert types(file, "--name", "pets") == {"owner": "int64?", "n": "int64"}
    document, losses = written(file, tmp_path)
    owner, n = document["schema"][1]["properties"]
    assert owner["relationships"] == [{"type": "foreignKey", "to": "people.id"}]
    assert (n["primaryKeyPosition"], losses) == (1, set())


def test_a_loss_in_one_of_several_objects_names_it(tmp_path):
    objects = table(name="a"), table(prop("x", "string", deprecated=True), name="b")
    file = save(tmp_path, "t.odcs.yaml", contract(*objects, version="v3.2.0"))
    warning = weir("convert", file, "--to", "odcs").stderr
    assert "x: table b: ODCS 3.1 has no place for the attribute deprecated" in warning


def test_validate_runs_the_constraints_that_were_written(tmp_path):
    columns = [
        {"name": "code", "type": "STRING", "maxLength": "2", "defaultValueExpression": "'x'"},
        {"name": "n", "type": "INT64", "mode": "REQUIRED"},
        {"name": "price", "type": "NUMERIC(4,2)"},
    ]
    keys = {"primaryKey": {"columns": ["n"]}}
    source = save(tmp_path, "t.json", {"fields": columns, "tableConstraints": keys})
    output, losses = convert(source, "odcs", tmp_path)
    (tmp_path / "rows.csv").write_text("code,n,price\nab,1,1.25\nabc,2,1\nab,1,2\n")
    command = ["validate", tmp_path / "rows.csv", "--contract", output, "--format", "json"]
    rules = json.loads(weir(*command, status=1).stdout)["rules"]
    assert {rule["rule"] for rule in rules if rule["failed"]} == {"maxLength", "primaryKey"}
    assert (fields(output)["code"]["default"], losses) == ("x", set())


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        (prop("a", "strng"), "field a: unknown logicalType \"strng\"; did you mean 'string'?"),
        (prop("a", "string", required="yes"), "line 14: field a: 'required' must be a boolean"),
        (prop("a", "string", None, {"maxLength": -1}), "'maxLength' must be a whole number"),
        (prop("a", "integer", None, {"format": "i7"}), 'unknown format "i7"'),
        ({"logicalType": "string"}, "'name' is missing"),
    ],
)
def test_an_error_names_line_field_and_cause(tmp_path, bad, error):
    file = save(tmp_path, "t.odcs.yaml", contract(table(bad)))
    assert error in weir("inspect", file, status=2).stderr


def test_a_bound_in_another_date_format_is_not_guessed(tmp_path):
    day = prop("d", "date", None, {"format": "dd/MM/yyyy", "minimum": "01/02/2024"})
    file = save(tmp_path, "t.odcs.yaml", contract(table(day)))
    assert "ISO 8601" in weir("inspect", file).stderr
    assert written(file, tmp_path)[0]["schema"][0]["properties"] == [day]


def test_a_misspelt_key_is_warned_of(tmp_path):
    file = save(tmp_path, "t.odcs.yaml", contract(table(prop("a", "string", requird=True))))
    assert "did you mean 'required'" in weir("inspect", file).stderr


@needs_corpus
def test_the_standard_accepts_what_is_written(tmp_path, standard):
    files = sorted((CORPUS / "odcs").rglob("*.odcs.yaml"))
    assert len(files) >= 18
    for file in files:
        output, losses = convert(file, "odcs", tmp_path)
        assert not losses, file
        assert convert(output, "odcs", tmp_path)[0].read_text() == output.read_text(), file
        if file.stat().st_size < 20_000:  # the validator takes seconds over the one larger file
            standard.validate(yaml.safe_load(output.read_text()))
    for pattern in ("bigquery/**/complete*.json", "parquet/**/combined.parquet"):
        (file,) = CORPUS.glob(pattern)
        standard.validate(written(file, tmp_path)[0])
    limited = save(tmp_path, "t.odcs.yaml", contract(table(*LIMITED)))
    standard.validate(written(limited, tmp_path)[0])
