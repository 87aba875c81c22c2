import json

import deltalake
import fastavro
import jsonschema
import pyiceberg.schema
import pytest
import yaml
from pyiceberg.utils.schema_conversion import AvroSchemaConversion

from support.cli import weir
from support.paths import CORPUS, needs_corpus

ORDER = {
    "type": "record",
    "name": "shop.Order",
    "fields": [
        {"name": "id", "type": "long"},
        {"name": "size", "type": ["null", {"type": "enum", "name": "Size", "symbols": ["S", "L"]}]},
        {"name": "notes", "type": {"type": "array", "items": ["null", "string"]}},
    ],
}


@pytest.fixture
def order(tmp_path):
    file = tmp_path / "order.avsc"
    file.write_text(json.dumps(ORDER, indent=2))
    return file


def convert(file, target, *flags):
    return weir("convert", file, "--to", target, *flags).stdout


def columns(file):
    (schema,) = json.loads(weir("inspect", file, "--format", "json").stdout)["schemas"]
    return [(field["path"], field["type"], field["nullable"]) for field in schema["fields"]]


def test_inspect_lists_nested_fields_in_source_order(order):
    assert columns(order) == [
        ("id", "int64", False),
        ("size", "enum", True),
        ("notes", "list", False),
        ("notes[]", "string", True),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_schema(order, encoding):
    clean = convert(order, "avro")
    order.write_text(order.read_text(), encoding=encoding, newline="\r\n")
    assert convert(order, "avro") == clean


def test_name_takes_one_type(order):
    assert json.loads(convert(order, "avro", "--name", "Size"))["symbols"] == ["S", "L"]
    assert "did you mean 'Size'" in weir("inspect", order, "--name", "Sise", status=2).stderr


def test_an_error_names_file_line_and_field(order):
    order.write_text(order.read_text().replace('"long"', '"lung"'))
    assert f"{order}: line 7: field id: unknown" in weir("inspect", order, status=2).stderr


def test_losses_are_warned_of_and_listed(order, tmp_path):
    result = weir("convert", order, "--to", "iceberg", "--losses", "lost", "-o", "out", cwd=tmp_path)
    assert result.stdout == ""
    assert "size: Iceberg has no enum; written as string" in result.stderr
    (loss,) = json.loads((tmp_path / "lost").read_text())
    assert (loss["path"], loss["lost"]) == ("size", "type")
    assert columns(tmp_path / "out")[1] == ("size", "string", True)


def test_strict_leaves_the_output_alone(order, tmp_path):
    output = tmp_path / "out"
    output.write_text("earlier")
    weir("convert", order, "--to", "spark", "--strict", "-o", output, status=1)
    assert output.read_text() == "earlier"
    assert convert(order, "avro", "--strict")


def test_a_flag_for_another_target_is_refused(order):
    result = weir("convert", order, "--to", "spark", "--profile", "iceberg", status=2)
    assert "--to avro" in result.stderr


def test_a_contract_keeps_what_is_optional_and_what_is_allowed(order):
    contract = yaml.safe_load(convert(order, "odcs"))
    assert contract["id"] == "shop.Order"
    _, size, notes = contract["schema"][0]["properties"]
    assert "required" not in size
    assert size["quality"][0]["arguments"]["validValues"] == ["S", "L"]
    assert notes["required"]
    assert notes["items"] == {"logicalType": "string"}
    assert yaml.safe_load(convert(order, "odcs", "--id", "a.b"))["id"] == "a.b"


def corpus_schemas():
    for pattern in ["avro/*/*.avsc", "avro/confluent-datagen/*", "avro/apache-iceberg/*"]:
        yield from CORPUS.glob(pattern)
    yield from CORPUS.glob("avro/linkedin-venice/*/v1/*")
    yield from CORPUS.glob("iceberg/datacontract-cli/*")
    yield from CORPUS.glob("iceberg/iceberg-rust/rest/*")
    yield from CORPUS.glob("delta/unity-catalog-tables/*")
    yield from (f for f in CORPUS.glob("delta/**/*0000.json") if "schemaString" in f.read_text())


@needs_corpus
def test_each_formats_own_library_accepts_the_output():
    (odcs,) = CORPUS.glob("odcs/**/*v3.1.0.json")
    validator = jsonschema.Draft201909Validator(json.loads(odcs.read_text()))
    files = sorted(corpus_schemas())
    assert len(files) > 50
    for file in files:
        print(file)
        fastavro.parse_schema(json.loads(convert(file, "avro")))
        pyiceberg.schema.Schema.model_validate_json(convert(file, "iceberg"))
        deltalake.Schema.from_json(convert(file, "spark"))
        contract = convert(file, "odcs")
        # The validator takes exponential time in the depth of nesting.
        if " " * 20 not in contract:
            validator.validate(yaml.safe_load(contract))


def test_pyiceberg_reads_the_iceberg_profile_as_the_schema_it_came_from(tmp_path):
    types = ["decimal(12, 3)", "uuid", "fixed[5]", "date", "time", "timestamp", "timestamptz"]
    types.append({"type": "list", "element-id": 20, "element": "int", "element-required": False})
    key, value = {"key-id": 21, "key": "int"}, {"value-id": 22, "value": "uuid"}
    types.append({"type": "map", **key, **value, "value-required": True})
    fields = [
        {"id": i, "name": f"f{i}", "required": i % 2 == 0, "type": type_}
        for i, type_ in enumerate(types, 1)
    ]
    source = tmp_path / "table.json"
    source.write_text(json.dumps({"type": "struct", "fields": fields}))
    avro = json.loads(convert(source, "avro", "--profile", "iceberg", "--strict"))
    original = pyiceberg.schema.Schema.model_validate_json(source.read_text())
    assert AvroSchemaConversion().avro_to_iceberg(avro).fields == original.fields
