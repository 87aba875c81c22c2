"""What the Iceberg and Spark writers do with what only other formats have."""

import json

import deltalake
import pyiceberg.schema
import pytest

from support.cli import weir
from support.tables import contract, convert, fields, prop, record, save, table, types
from support.validate import custom

# A declaration, and what Iceberg and Spark make of it.
UNUSUAL = [
    (("integer", None, {"format": "u8"}), "int32", "int16"),
    (("integer", None, {"format": "u32"}), "int64", "int64"),
    (("integer", None, {"format": "u64"}), "decimal(20,0)", "decimal(20,0)"),
    ((None, "decimal"), "string", "string"),
    ((None, "decimal(3,5)"), "decimal(5,5)", "decimal(5,5)"),
    ((None, "decimal(76,38)"), "string", "string"),
    (("object",), "string", "variant"),
    ((None, "interval"), "binary", "binary"),
    ((None, "interval second(3)"), "binary", "binary"),
    ((None, "geometry(srid:5070)"), "binary", "binary"),
    ((None, "geography(4326)"), "geometry", "binary"),
]


def source(folder, *properties):
    return save(folder, "t.odcs.yaml", contract(table(*properties)))


def iceberg(file, folder):
    output, losses = convert(file, "iceberg", folder)
    return pyiceberg.schema.Schema.model_validate_json(output.read_text()), losses


@pytest.mark.parametrize(
    ("target", "index", "parse"),
    [
        ("iceberg", 1, pyiceberg.schema.Schema.model_validate_json),
        ("spark", 2, deltalake.Schema.from_json),
    ],
)
def test_a_type_that_the_target_lacks_has_a_stand_in(tmp_path, target, index, parse):
    file = source(tmp_path, *(prop(f"c{i}", *case[0]) for i, case in enumerate(UNUSUAL)))
    output, losses = convert(file, target, tmp_path)
    assert len(parse(output.read_text()).fields) == len(UNUSUAL)
    assert list(types(output).values()) == [case[index] + "?" for case in UNUSUAL]
    assert losses == {f"c{i} type" for i, case in enumerate(UNUSUAL) if case[index] != "variant"}


def test_iceberg_takes_a_key_whole_or_not_at_all(tmp_path):
    key = prop("a", "integer", primaryKey=True)
    assert iceberg(source(tmp_path, key), tmp_path)[0].identifier_field_ids == [1]
    schema, losses = iceberg(source(tmp_path, key, prop("b", "number", primaryKey=True)), tmp_path)
    assert (schema.identifier_field_ids, losses) == ([], {"a key", "b key"})


def test_iceberg_gives_no_id_twice(tmp_path):
    inner = [prop("b", "string", id="1"), prop("c", "string", id="2147483447")]
    file = source(tmp_path, prop("a", "object", id="1", properties=inner))
    schema, losses = iceberg(file, tmp_path)
    assert [schema.find_field(name).field_id for name in ("a", "a.b", "a.c")] == [1, 2, 2147483447]
    assert losses == {"a.b id"}


def test_a_default_follows_its_type_into_the_stand_in(tmp_path):
    wide = prop("a", "integer", None, {"format": "u64"}, customProperties=custom(default=2**64 - 1))
    schema, _ = iceberg(source(tmp_path, wide), tmp_path)
    assert schema.fields[0].initial_default == 2**64 - 1


def test_a_decimal_default_has_exactly_its_scale(tmp_path):
    short, long = (custom(default=text) for text in ("1.5", "1.555"))
    file = source(
        tmp_path,
        prop("a", "number", "decimal(9,2)", customProperties=short),
        prop("b", "number", "decimal(9,2)", customProperties=long),
    )
    output, losses = convert(file, "iceberg", tmp_path)
    a, b = json.loads(output.read_text())["fields"]
    assert (a["initial-default"], "initial-default" in b, losses) == ("1.50", False, {"b default"})


def test_spark_gets_what_a_delta_table_can_hold(tmp_path):
    file = source(
        tmp_path,
        prop("a b", "string", "binary", {"maxLength": 4}, tags=["pii"]),
        prop("a_b", "object", properties=[]),
    )
    output, losses = convert(file, "spark", tmp_path)
    assert types(output) == {"a_b_2": "binary?", "a_b": "string?"}
    assert losses == {"a b name", "a b length", "a_b type"}
    metadata = deltalake.Schema.from_json(output.read_text()).fields[0].metadata
    assert metadata["original-name"] == "a b"
    back, losses = convert(output, "odcs", tmp_path)
    assert ("pii" in back.read_text(), losses) == (True, set())


def test_spark_keeps_its_own_names(tmp_path):
    column = {"name": "a b", "type": {"type": "struct", "fields": []}, "nullable": True}
    schema = {"type": "struct", "fields": [column | {"metadata": {}}]}
    output, losses = convert(save(tmp_path, "t.json", schema), "spark", tmp_path)
    assert (json.loads(output.read_text()), losses) == (schema, set())


def test_recursion_is_named_where_it_closes(tmp_path):
    file = save(tmp_path, "r.avsc", record("A", b=record("B", a=["null", "A"])))
    error = weir("convert", file, "--to", "iceberg", "--name", "B", status=2).stderr
    assert "field a.b" in error
    assert "contains itself" in error
    assert fields(file)["b.a"]["type"] == "ref"
