"""pyarrow is the judge, both of what is read and of what is written."""

import json
import random
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.cli import weir
from support.paths import CORPUS, WEIR, needs_corpus
from support.tables import convert, fields, record, save, types

SAMPLES = CORPUS / "parquet" / "parquet-testing"
SCALARS = [
    (pa.bool_(), "boolean"),
    *((getattr(pa, f"{u}int{n}")(), f"{u}int{n}") for u in ("", "u") for n in (8, 16, 32, 64)),
    (pa.float16(), "float32"),
    (pa.float32(), "float32"),
    (pa.float64(), "float64"),
    *((pa.decimal128(p, 2), f"decimal({p},2)") for p in (2, 9, 10, 18, 19, 38)),
    (pa.decimal256(76, 38), "decimal(76,38)"),
    (pa.string(), "string"),
    (pa.json_(), "string"),
    (pa.binary(), "binary"),
    (pa.binary(5), "fixed(5)"),
    (pa.uuid(), "uuid"),
    (pa.date32(), "date"),
    *((type_, "time") for type_ in (pa.time32("ms"), pa.time64("us"), pa.time64("ns"))),
    *((pa.timestamp(unit), "timestamp") for unit in ("ms", "us", "ns")),
    *((pa.timestamp(unit, "UTC"), "timestamptz") for unit in ("ms", "us", "ns")),
]


def write(folder, columns, **options):
    file = folder / "t.parquet"
    pq.write_table(pa.schema(columns).empty_table(), file, store_schema=False, **options)
    return file


def nullability(field, path):
    """What pyarrow says of each path, spelt as Weir spells paths."""
    found, type_ = {path: field.nullable}, field.type
    if pa.types.is_map(type_):
        if type_.key_type.num_fields:
            found |= nullability(type_.key_field, path + "{key}")
        return found | nullability(type_.item_field, path + "{}")
    if pa.types.is_list(type_):
        return found | nullability(type_.value_field, path + "[]")
    for index in range(type_.num_fields):
        found |= nullability(type_.field(index), f"{path}.{type_.field(index).name}")
    return found


def test_every_scalar_is_read_and_written_again(tmp_path):
    columns = [pa.field(f"c{i}", t, nullable=i % 2 == 0) for i, (t, _) in enumerate(SCALARS)]
    file = write(tmp_path, [*columns, pa.field("nothing", pa.null())])
    expected = {f"c{i}": name + "?" * (i % 2 == 0) for i, (_, name) in enumerate(SCALARS)}
    assert types(file) == expected | {"nothing": "null?"}
    output, losses = convert(file, "parquet", tmp_path)
    assert not losses
    assert pq.read_table(output).equals(pq.read_table(file))


def test_nesting_and_field_ids_survive(tmp_path):
    def field(name, type_, field_id, nullable=True):
        return pa.field(name, type_, nullable, {"PARQUET:field_id": str(field_id)})

    entries = pa.map_(field("key", pa.int32(), 4, False), field("value", pa.string(), 5, False))
    items = pa.list_(field("element", pa.struct([field("a b", entries, 3)]), 2, False))
    file = write(tmp_path, [field("x", items, 1)])
    assert {path: (f["id"], f["nullable"]) for path, f in fields(file).items()} == {
        "x": (1, True),
        "x[]": (2, False),
        "x[].a b": (3, True),
        "x[].a b{}": (5, False),
    }
    output, _ = convert(file, "parquet", tmp_path)
    assert pq.read_schema(output).equals(pq.read_schema(file), check_metadata=True)


def test_int96_is_an_instant_and_stays_int96(tmp_path):
    file = write(tmp_path, [("at", pa.timestamp("ns"))], use_deprecated_int96_timestamps=True)
    assert (types(file), fields(file)["at"]["unit"]) == ({"at": "timestamptz?"}, "nanos")
    output, _ = convert(file, "parquet", tmp_path)
    assert pq.ParquetFile(output).schema.column(0).physical_type == "INT96"


def test_docs_come_from_sparks_metadata_and_are_kept(tmp_path):
    inner = {"type": "struct", "fields": [{"name": "b", "metadata": {"comment": "größe"}}]}
    spark = {"fields": [{"name": "a", "type": {"type": "array", "elementType": inner}}]}
    schema = pa.schema([("a", pa.list_(pa.struct([("b", pa.int32())])))])
    file = tmp_path / "t.parquet"
    with pq.ParquetWriter(file, schema) as writer:
        metadata = {"org.apache.spark.sql.parquet.row.metadata": json.dumps(spark)}
        writer.add_key_value_metadata(metadata | {"iceberg.schema": "{broken"})
    assert fields(file)["a[].b"]["doc"] == "größe"
    assert fields(convert(file, "parquet", tmp_path)[0])["a[].b"]["doc"] == "größe"


def test_what_parquet_lacks_is_replaced_and_reported(tmp_path):
    size = {"type": "enum", "name": "Size", "symbols": ["S"]}
    file = save(
        tmp_path, "r.avsc", record(size=size, nothing=record("E"), either=["int", "string"])
    )
    output, losses = convert(file, "parquet", tmp_path)
    assert losses == {"size type", "nothing type", "either type"}
    either = pa.struct([("int32", pa.int32()), ("string", pa.string())])
    assert pq.read_table(output).schema.types == [pa.string(), pa.string(), either]
    first = output.read_bytes()
    assert convert(file, "parquet", tmp_path)[0].read_bytes() == first


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-3], "cut short"),
        (lambda data: b"a,b\n1,2\n", "not a Parquet file"),
        (lambda data: data[:-8] + b"\xff\xff\xff\x7fPAR1", "more than the file has"),
        (lambda data: b"PARE" + data[4:-4] + b"PARE", "footer is encrypted"),
        (lambda data: b"PAR1\x29\x1c\x48\x7f\x04\0\0\0PAR1", "ends inside a value"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(tmp_path, damage, cause):
    file = write(tmp_path, [("a", pa.int32())])
    file.write_bytes(damage(file.read_bytes()))
    error = weir("inspect", file, status=2).stderr
    assert cause in error
    assert str(file) in error


def test_a_changed_byte_never_crashes(tmp_path):
    nested = pa.map_(pa.string(), pa.list_(pa.decimal128(9, 2)))
    file = write(tmp_path, [("a", nested), ("b", pa.timestamp("us"))])
    clean, rng = convert(file, "parquet", tmp_path)[0].read_bytes(), random.Random(1)
    statuses = set()
    for _ in range(25):
        at = rng.randrange(4, len(clean) - 8)
        file.write_bytes(clean[:at] + rng.randbytes(1) + clean[at + 1 :])
        run = subprocess.run([WEIR, "inspect", file], capture_output=True, check=False)
        statuses.add(run.returncode)
    assert statuses == {0, 2}


@needs_corpus
def test_the_corpus_is_read_as_pyarrow_reads_it_and_written_back(tmp_path):
    files = sorted((CORPUS / "parquet").rglob("*.parquet"))
    assert len(files) > 40
    for file in files:
        if file.name == "incorrect_map_schema.parquet" or "variant" in file.parent.name:
            continue
        schema, expected = pq.ParquetFile(file).schema.to_arrow_schema(), {}
        for field in schema:
            expected |= nullability(field, field.name)
        assert {path: f["nullable"] for path, f in fields(file).items()} == expected, file
        output, losses = convert(file, "parquet", tmp_path)
        assert not losses, file
        assert pq.read_table(output).schema.equals(schema), file


@needs_corpus
def test_files_that_bend_the_specification_are_read_with_a_warning(tmp_path):
    presto = SAMPLES / "incorrect_map_schema.parquet"
    assert "keys are optional" in weir("inspect", presto).stderr
    output, losses = convert(presto, "parquet", tmp_path)
    assert losses == {"my_map{key} nullable"}
    assert pq.read_schema(output).types == [pa.map_(pa.string(), pa.string())]
    future = SAMPLES / "unknown-logical-type.parquet"
    assert "newer than Weir" in weir("inspect", future).stderr
    assert list(types(future).values()) == ["string?", "binary?"]
    assert types(SAMPLES / "encrypt_columns_plaintext_footer.parquet.encrypted")


@needs_corpus
@pytest.mark.parametrize(
    ("name", "path", "expected", "annotation"),
    [
        ("shredded_variant/case-044.parquet", "var", "variant", "(Variant(1))"),
        ("geospatial/crs-srid.parquet", "geometry", "geometry", "Geometry(crs=srid:5070)"),
        ("geospatial/crs-geography.parquet", "geography", "geometry", "algorithm=spherical"),
    ],
)
def test_variants_and_geometries(tmp_path, name, path, expected, annotation):
    assert fields(SAMPLES / name)[path]["type"] == expected
    output, _ = convert(SAMPLES / name, "parquet", tmp_path)
    assert annotation in str(pq.ParquetFile(output).schema)
