import json

import pytest
import yaml

from support.cli import weir
from support.paths import CORPUS, needs_corpus
from support.tables import contract, convert, fields, prop, record, save, table, types

POLICY = "projects/p/locations/eu/taxonomies/1/policyTags/2"


def column(name, type_, mode="NULLABLE", **rest):
    return {"name": name, "type": type_, "mode": mode} | rest


def written(file, folder):
    output, losses = convert(file, "bigquery", folder)
    return json.loads(output.read_text()), losses


def test_type_names_and_modes(tmp_path):
    names = {
        "INTEGER": "int64",
        "int64": "int64",
        "Bool": "boolean",
        "FLOAT64": "float64",
        "NUMERIC": "decimal(38,9)",
        "BIGDECIMAL": "decimal(76,38)",
        "NUMERIC(18, 4)": "decimal(18,4)",
        "STRING(9)": "string",
        "BYTES": "binary",
        "DATETIME": "timestamp",
        "TIMESTAMP": "timestamptz",
        "INTERVAL": "interval",
        "GEOGRAPHY": "geometry",
        "JSON": "variant",
    }
    columns = [{"name": name, "type": name} for name in names]
    columns.append(column("r", "STRUCT", "repeated", fields=[column("a", "DATE", "REQUIRED")]))
    columns.append(column("span", "RANGE", rangeElementType={"type": "DATE"}))
    expected = {name: type_ + "?" for name, type_ in names.items()}
    expected |= {"r": "list", "r[]": "struct", "r[].a": "date"}
    expected |= {"span": "struct?", "span.start": "date?", "span.end": "date?"}
    for document in (columns, {"fields": columns}, {"schema": {"fields": columns}}):
        assert types(save(tmp_path, "t.json", document)) == expected


def test_an_avro_union_of_records_is_not_taken_for_columns(tmp_path):
    file = save(tmp_path, "t.json", [record("A", a="int"), record("B", b="int")])
    assert types(file)[""] == "union"


def test_its_own_schema_is_written_back_unchanged(tmp_path):
    columns = [
        column("a b", "STRING", "REQUIRED", maxLength="9", collation="und:ci", description="d"),
        column("n", "BIGNUMERIC", precision="8", scale="4", roundingMode="ROUND_HALF_EVEN"),
        column("at", "TIMESTAMP", defaultValueExpression="CURRENT_TIMESTAMP()"),
        column("b", "BYTES", "REPEATED", maxLength="4", policyTags={"names": [POLICY]}),
        column("r", "RECORD", fields=[column("s", "RANGE", rangeElementType={"type": "DATE"})]),
    ]
    assert written(save(tmp_path, "t.json", columns), tmp_path) == (columns, set())


def test_literals_are_defaults(tmp_path):
    cases = [
        ("INTEGER", "-5", -5),
        ("BOOLEAN", "TRUE", True),
        ("STRING", r"'it\'s \\ \x0a'", "it's \\ \n"),
        ("BYTES", r"b'\x00\xff'", "00ff"),
        ("NUMERIC", "NUMERIC '1.50'", "1.50"),
        ("DATE", "DATE '2024-02-29'", "2024-02-29"),
        ("STRING", "'a' || 'b'", None),
        ("DATE", "DATE('2024-02-29')", None),
    ]
    columns = [column(f"c{i}", t, defaultValueExpression=e) for i, (t, e, _) in enumerate(cases)]
    file = save(tmp_path, "t.json", columns)
    assert [field["default"] for field in fields(file).values()] == [case[2] for case in cases]
    assert written(file, tmp_path) == (columns, set())


def test_a_table_resource_gives_its_name_and_keys(tmp_path):
    parent = {"projectId": "p", "datasetId": "shop", "tableId": "people"}
    pair = {"referencingColumn": "owner", "referencedColumn": "id"}
    resource = {
        "tableReference": parent | {"tableId": "pets"},
        "schema": {"fields": [column(name, "INT64", "REQUIRED") for name in ("owner", "n")]},
        "tableConstraints": {
            "primaryKey": {"columns": ["n", "owner"]},
            "foreignKeys": [{"referencedTable": parent, "columnReferences": [pair]}],
        },
    }
    file = save(tmp_path, "t.json", resource)
    document = yaml.safe_load(convert(file, "odcs", tmp_path)[0].read_text())
    owner, n = document["schema"][0]["properties"]
    assert document["id"] == "p.shop.pets"
    assert (n["primaryKeyPosition"], owner["primaryKeyPosition"]) == (1, 2)
    assert owner["relationships"][0]["to"] == "people.id"
    assert written(file, tmp_path)[1] == {"n key", "owner key", "owner constraint"}


def test_arrays_and_maps_are_reshaped(tmp_path):
    def array(items):
        return {"type": "array", "items": items}

    counts = {"type": "map", "values": ["null", "long"]}
    source = record(a=["null", array(["null", "string"])], b=array(array("long")), m=counts)
    columns, losses = written(save(tmp_path, "r.avsc", source), tmp_path)
    entry = [column("key", "STRING", "REQUIRED"), column("value", "INTEGER")]
    assert columns == [
        column("a", "STRING", "REPEATED"),
        column("b", "RECORD", "REPEATED", fields=[column("element", "INTEGER", "REPEATED")]),
        column("m", "RECORD", "REPEATED", fields=entry),
    ]
    assert losses == {"a nullable", "a[] nullable", "b[] type", "m type"}


def test_records_nest_fifteen_levels(tmp_path):
    source = "long"
    for level in range(18):
        source = record(f"R{level}", a=source)
    output, losses = convert(save(tmp_path, "r.avsc", source), "bigquery", tmp_path)
    assert list(types(output).values()) == ["struct"] * 15 + ["variant"]
    assert losses == {".".join("a" * 16) + " type"}


def test_names_follow_its_rules(tmp_path):
    names = {"a-b": "a_b_2", "A_b": "A_b", "1st": "_1st", "_table_x": "f_table_x", "größe": "größe"}
    names["x" * 301] = "x" * 293
    source = contract(table(*(prop(name, "string") for name in names)))
    columns, losses = written(save(tmp_path, "t.odcs.yaml", source), tmp_path)
    assert [c["name"] for c in columns] == list(names.values())
    assert columns[0]["description"] == "Original name: a-b"
    assert losses == {f"{old} name" for old, new in names.items() if old != new}


def test_a_decimal_takes_the_narrower_type_that_holds_it(tmp_path):
    digits = ["38,9", "29,0", "30,0", "12,10", "76,38", "50,2"]
    source = contract(table(*(prop(f"c{i}", None, f"decimal({d})") for i, d in enumerate(digits))))
    columns, losses = written(save(tmp_path, "t.odcs.yaml", source), tmp_path)
    assert [(c["type"], c.get("precision")) for c in columns] == [
        ("NUMERIC", None),
        ("NUMERIC", "29"),
        ("BIGNUMERIC", "30"),
        ("BIGNUMERIC", "12"),
        ("BIGNUMERIC", None),
        ("STRING", None),
    ]
    assert losses == {"c5 type"}


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        (column("a", "STRNG"), "line 4: field a: unknown BigQuery type 'STRNG'; did you mean"),
        (column("a", "STRING", "OPTIONAL"), "line 5: field a: 'mode' must be"),
        (column("a", "RECORD"), "field a: 'fields' is missing"),
        (column("a", "NUMERIC", precision=38), "at most 29 digits before the point"),
        (column("a", "STRING", maxLength="many"), "'maxLength' must be a whole number"),
    ],
)
def test_an_error_names_line_field_and_cause(tmp_path, bad, error):
    assert error in weir("inspect", save(tmp_path, "t.json", [bad]), status=2).stderr


@needs_corpus
def test_the_corpus_comes_back_the_same(tmp_path):
    def model(file):
        return {path: f | {"source_type": ""} for path, f in fields(file).items()}

    files = sorted((CORPUS / "bigquery").rglob("*.json"))
    assert len(files) >= 15
    for file in files:
        output, losses = convert(file, "bigquery", tmp_path)
        assert model(output) == model(file), file
        assert losses <= {" doc"}, file
