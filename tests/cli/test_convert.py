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
    result = weir(
        "convert", order, "--to", "iceberg", "--losses", "lost", "-o", "out", cwd=tmp_path
    )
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


def test_a_stored_table_names_its_contract_and_its_record(store):
    store.add("main.silver.people", {"type": "struct", "fields": []})
    contract = yaml.safe_load(store.weir("convert", "main.silver.people", "--to", "odcs").stdout)
    assert (contract["id"], contract["schema"][0]["name"]) == ("main.silver.people", "people")
    avro = json.loads(store.weir("convert", "main.silver.people", "--to", "avro").stdout)
    assert (avro["namespace"], avro["name"]) == ("main.silver", "people")


# A varied few. The unit tests convert the whole corpus, and read it back.
SAMPLES = """
    avro/datacontract-cli/[mo]* avro/apache-hudi/*List.avsc avro/karapace/*
    avro/apache-iceberg/*entry* avro/apache-avro/test/schemas/RecordWith*
    iceberg/datacontract-cli/nested* delta/unity-catalog-tables/*
    delta/*/data-reader-[mp][ar][pi]*/*/*0000.json delta/*/*variant*/*/*0000.json
    delta/*/*columnmapping*/*/*0000.json
"""


@needs_corpus
def test_each_formats_own_library_accepts_the_output():
    (odcs,) = CORPUS.glob("odcs/**/*v3.1.0.json")
    validator = jsonschema.Draft201909Validator(json.loads(odcs.read_text()))
    for pattern in SAMPLES.split():
        files = sorted(CORPUS.glob(pattern))
        assert files, pattern
        for file in files:
            fastavro.parse_schema(json.loads(convert(file, "avro")))
            deltalake.Schema.from_json(convert(file, "spark"))
            validator.validate(yaml.safe_load(convert(file, "odcs")))
            # PyIceberg does not know this type of format version 3.
            iceberg = convert(file, "iceberg").replace('"variant"', '"binary"')
            pyiceberg.schema.Schema.model_validate_json(iceberg)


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
