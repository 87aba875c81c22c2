"""Delta tables written by delta-rs, Iceberg metadata written by pyiceberg, and the corpus."""

import gzip
import json
import shutil
import uuid

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, write_deltalake
from pyiceberg.partitioning import UNPARTITIONED_PARTITION_SPEC
from pyiceberg.schema import Schema
from pyiceberg.table.metadata import new_table_metadata
from pyiceberg.table.sorting import UNSORTED_SORT_ORDER
from pyiceberg.types import LongType, NestedField

from support.paths import CORPUS, needs_corpus


def overwrite(path, **columns):
    write_deltalake(path, pa.table(columns), mode="overwrite", schema_mode="overwrite")


def log_file(table, version, ending="json"):
    return table / "_delta_log" / f"{version:020}.{ending}"


def imported(store, source, subject="t"):
    """The schema that the store holds after importing `source`."""
    store.weir("import", source, "--subject", subject)
    return json.loads(store.json("show", subject)["schema"])


def columns(store, source):
    return [field["name"] for field in imported(store, source)["fields"]]


def refusal(store, source):
    before = store.state()
    message = store.weir("import", source, status=2).stderr
    assert store.state() == before
    return message


@pytest.fixture
def table(tmp_path):
    """Version 0 has `id`, version 1 adds `name`, and versions 2 and 3 only add rows."""
    path = tmp_path / "customers"
    overwrite(path, id=[1])
    overwrite(path, id=[1], name=["x"])
    write_deltalake(path, pa.table({"id": [2], "name": ["y"]}), mode="append")
    DeltaTable(path).create_checkpoint()
    write_deltalake(path, pa.table({"id": [3], "name": ["z"]}), mode="append")
    return path


@pytest.fixture
def checkpoint(table):
    """The checkpoint of version 2, with the commits up to it cleaned away."""
    for version in range(3):
        log_file(table, version).unlink()
    return log_file(table, 2, "checkpoint.parquet")


def test_a_table_keeps_its_own_form_beside_a_derived_avro_schema(store, table):
    text = store.weir("import", table, "--subject", "main.silver.customers").stdout
    assert text == "Imported main.silver.customers@1 (id 10001)\n"
    folder = store.root / "SCHEMASTORE/delta/main/silver/customers/v1"
    own = json.loads((folder / "schema.spark.json").read_text())
    assert own == json.loads(DeltaTable(table).schema().to_json())
    avro = fastavro.parse_schema(json.loads((folder / "schema.avsc").read_text()))
    assert [field["name"] for field in avro["fields"]] == ["id", "name"]
    info = store.json("show", ":.delta:main.silver.customers")["sourceInfo"]
    assert (info["catalog"], info["schema"], info["table"]) == ("main", "silver", "customers")
    assert (info["location"], info["tableId"]) == (str(table), DeltaTable(table).metadata().id)
    store.assert_sound()


def test_new_rows_make_no_commit(store, table):
    assert store.json("import", table)["subject"] == "customers"
    write_deltalake(table, pa.table({"id": [4], "name": ["w"]}), mode="append")
    for spelling in (table, f"{table}/", table / "_delta_log"):
        assert store.json("import", spelling)["result"] == "unchanged"
    assert store.commits() == 2


def test_an_identity_columns_counter_is_no_change(store, table):
    for version, expected in ((4, "added"), (5, "unchanged")):
        counter = {"delta.identity.step": 1, "delta.identity.highWaterMark": version}
        column = {"name": "id", "type": "long", "nullable": True, "metadata": counter}
        schema = json.dumps({"type": "struct", "fields": [column]})
        log_file(table, version).write_text(json.dumps({"metaData": {"schemaString": schema}}))
        assert store.json("import", table)["result"] == expected


def test_a_breaking_change_is_recorded_and_flagged(store, table):
    store.weir("import", table)
    overwrite(table, id=["a"], name=["x"])
    result = store.weir("import", table)
    assert result.stdout.startswith("Imported customers@2 (id 10002), which breaks BACKWARD\n")
    assert "warning" in result.stderr
    changes = store.json("show", "customers")["breakingChanges"]
    assert [(change["version"], change["field"]) for change in changes] == [(1, "id")]
    assert store.weir("list").stdout.endswith("breaking\n")


def test_a_return_to_an_old_schema_is_a_new_version_with_the_old_id(store, table):
    store.weir("import", table)
    overwrite(table, id=[1])
    store.weir("import", table)
    overwrite(table, id=[1], name=["x"])
    report = store.json("import", table)
    assert (report["version"], report["schemaId"]) == (3, 10001)


def test_two_tables_with_one_default_name_are_not_mixed(store, table):
    store.weir("import", table)
    overwrite(store.folder / "bronze/customers", raw=["x"])
    assert "--subject" in refusal(store, store.folder / "bronze/customers")
    moved = shutil.move(table, store.folder / "moved/customers")
    assert store.json("import", moved)["result"] == "unchanged"


def test_a_log_may_start_at_a_checkpoint(store, table, checkpoint):
    assert columns(store, table) == ["id", "name"]
    overwrite(table, later=[1])
    assert columns(store, table) == ["later"]


def test_a_checkpoint_may_be_all_there_is(store, table, checkpoint):
    log_file(table, 3).unlink()
    assert columns(store, table) == ["id", "name"]


def test_a_checkpoint_in_parts_counts_only_when_whole(store, table, checkpoint):
    rows = pq.read_table(checkpoint)
    checkpoint.unlink()
    parts = [
        log_file(table, 2, f"checkpoint.{i + 1:010}.{len(rows):010}.parquet")
        for i in range(len(rows))
    ]
    for i, part in enumerate(parts):
        pq.write_table(rows.slice(i, 1), part)
    assert columns(store, table) == ["id", "name"]
    parts[-1].unlink()
    assert "version 0 is missing" in refusal(store, table)


@pytest.mark.parametrize("ending", ["json", "parquet"])
def test_a_v2_checkpoint_is_read_without_its_sidecars(store, table, checkpoint, ending):
    rows = pq.read_table(checkpoint).to_pylist(maps_as_pydicts="strict")
    metadata = next(row["metaData"] for row in rows if row["metaData"])
    metadata |= {"format": {"provider": "parquet"}, "configuration": None}
    features = {"readerFeatures": ["v2Checkpoint"], "writerFeatures": ["v2Checkpoint"]}
    actions = {
        "checkpointMetadata": {"version": 2},
        "sidecar": {"path": "a.parquet", "sizeInBytes": 1, "modificationTime": 1},
        "protocol": {"minReaderVersion": 3, "minWriterVersion": 7, **features},
        "metaData": metadata,
    }
    checkpoint.unlink()
    file = log_file(table, 2, f"checkpoint.{uuid.UUID(int=1)}.{ending}")
    if ending == "json":
        file.write_text("\n".join(json.dumps({key: value}) for key, value in actions.items()))
    else:
        sparse = [dict.fromkeys(actions) | {key: value} for key, value in actions.items()]
        pq.write_table(pa.Table.from_pylist(sparse), file, row_group_size=1)
    assert columns(store, table) == ["id", "name"]


def test_a_gap_is_an_error_unless_a_checkpoint_covers_it(store, table):
    log_file(table, 1).unlink()
    assert columns(store, table) == ["id", "name"]
    log_file(table, 3).rename(log_file(table, 4))
    assert "gap: version 3 is missing" in refusal(store, table)


def test_a_damaged_checkpoint_matters_only_if_it_is_needed(store, table):
    log_file(table, 2, "checkpoint.parquet").write_bytes(b"PAR1")
    assert "passed over a checkpoint" in store.weir("import", table).stderr
    log_file(table, 0).unlink()
    assert "checkpoint.parquet: not a readable Parquet file" in refusal(store, table)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"commitInfo":{}}\n{"add":{"path":"a', "4.json: line 2: not valid JSON"),
        ("[]", "4.json: line 1: not a Delta action"),
        ("", "4.json: the file is empty"),
        ('{"metaData":{"id":"x"}}', "4.json: the table has no schema yet"),
        ('{"metaData":{"schemaString":"{"}}', "4.json: schemaString: line 1"),
        ('{"protocol":{"minReaderVersion":4}}', "needs Delta reader version 4"),
    ],
)
def test_a_bad_commit_is_refused_with_its_cause(store, table, text, cause):
    log_file(table, 4).write_text(text)
    assert cause in refusal(store, table)


def test_what_is_no_table_is_refused(store):
    assert "no such file" in refusal(store, store.folder / "typo")
    assert "no _delta_log" in refusal(store, store.folder)
    assert "weir add" in refusal(store, store.file({"type": "record", "name": "R", "fields": []}))
    (store.folder / "_delta_log").mkdir()
    assert "has no commit" in refusal(store, store.folder)


def iceberg_metadata(column="id", location="s3://lake/sales/orders"):
    schema = Schema(NestedField(1, column, LongType(), required=True))
    metadata = new_table_metadata(
        schema, UNPARTITIONED_PARTITION_SPEC, UNSORTED_SORT_ORDER, location
    )
    return metadata.model_dump_json().encode()


def test_iceberg_metadata_may_be_gzipped(store):
    file = store.folder / "00001.gz.metadata.json"
    file.write_bytes(gzip.compress(iceberg_metadata()))
    assert store.json("import", file)["subject"] == "orders"
    assert (
        store.json("show", "orders")["path"] == "SCHEMASTORE/iceberg/orders/v1/schema.iceberg.json"
    )
    file.write_bytes(file.read_bytes()[:-20])
    assert "cut short" in refusal(store, file)


def test_an_iceberg_folder_needs_a_version_hint(store):
    folder = store.folder / "orders/metadata"
    folder.mkdir(parents=True)
    (folder / "v1.metadata.json").write_bytes(iceberg_metadata("old"))
    (folder / "v2.metadata.json").write_bytes(iceberg_metadata("new"))
    assert "only its catalog knows" in refusal(store, folder.parent)
    (folder / "version-hint.text").write_text("1")
    assert columns(store, folder.parent) == ["new"]


@pytest.mark.parametrize(
    ("location", "kept"),
    [
        ("s3a://key:se/cret@lake/orders", "s3a://lake/orders"),
        ("abfss://box@account/orders", "abfss://box@account/orders"),
    ],
)
def test_a_password_in_a_location_is_not_committed(store, location, kept):
    (store.folder / "m.json").write_bytes(iceberg_metadata(location=location))
    store.weir("import", store.folder / "m.json")
    assert store.json("show", "orders")["sourceInfo"]["location"] == kept


@needs_corpus
def test_every_delta_table_of_the_corpus(store):
    logs = sorted(CORPUS.glob("delta/**/_delta_log"))
    assert len(logs) > 20
    for i, log in enumerate(logs):
        lines = [line for f in sorted(log.glob("*.json")) for line in f.read_text().splitlines()]
        last = [action for action in map(json.loads, lines) if "metaData" in action][-1]
        expected = json.loads(last["metaData"]["schemaString"])
        assert imported(store, log.parent, f"t{i}") == expected, log
    for derived in store.root.rglob("schema.avsc"):
        fastavro.parse_schema(json.loads(derived.read_text()))


@needs_corpus
def test_a_checkpoint_that_spark_wrote(store):
    source = CORPUS / "delta/delta-rs/simple_table_with_checkpoint"
    shutil.copytree(source, store.folder / "t", ignore=shutil.ignore_patterns("*.json"))
    assert imported(store, store.folder / "t") == json.loads(DeltaTable(source).schema().to_json())


INVALID_ICEBERG = {
    "TableMetadataUnsupportedVersion": "42",
    "TableMetadataV1MissingSchemaType": "'type'",
    "TableMetadataV2CurrentSchemaNotFound": "current-schema-id",
    "TableMetadataV2MissingSchemas": "'schemas'",
    "TableMetadataV2MissingLastPartitionId": "'last-partition-id'",
    "TableMetadataV2MissingPartitionSpecs": "'partition-specs'",
    "TableMetadataV2MissingSortOrder": "'sort-orders'",
}


@needs_corpus
def test_every_iceberg_file_of_the_corpus(store):
    files = sorted(CORPUS.glob("iceberg/**/*.json"))
    assert set(INVALID_ICEBERG) < {file.stem for file in files}
    for file in files:
        if file.stem in INVALID_ICEBERG:
            assert INVALID_ICEBERG[file.stem] in refusal(store, file).split(file.name)[1]
            continue
        root = json.loads(file.read_text())
        root = root.get("metadata", root)
        current = [
            s for s in root.get("schemas", []) if s["schema-id"] == root["current-schema-id"]
        ]
        expected = current[0] if current else root.get("schema", root)
        assert imported(store, file, file.stem) == expected, file
