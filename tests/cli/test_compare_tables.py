"""Iceberg's and Delta's evolution rules, against the formats' own libraries."""

from itertools import permutations

import deltalake
import pyarrow as pa
import pytest
from pyiceberg.exceptions import ValidationError
from pyiceberg.schema import Schema
from pyiceberg.table.update.schema import UpdateSchema

from support.avro_java import run_java
from support.cli import weir
from support.compare import Comparer


@pytest.fixture
def compare(tmp_path):
    return Comparer(tmp_path)


def struct(*fields):
    return {"type": "struct", "fields": list(fields)}


def column(number, kind, **more):
    return {"id": number, "name": f"c{number}", "type": kind, "required": False} | more


def spark_column(number, kind):
    return {"name": f"c{number}", "type": kind, "nullable": True, "metadata": {}}


def promotions(compare, make_column, pairs):
    """Those of `pairs` that Weir allows, from one table with a column for each."""
    old, new = (
        struct(*(make_column(i + 1, pair[side]) for i, pair in enumerate(pairs))) for side in (0, 1)
    )
    diffs = compare.report(old, new, mode="BACKWARD", status=1)["field_diffs"]
    return {pair for pair, diff in zip(pairs, diffs, strict=True) if diff["compatible"]}


def pyiceberg_allows(old, new):
    before, after = (Schema.model_validate(struct(column(1, kind))) for kind in (old, new))
    try:
        UpdateSchema(None, schema=before).update_column("c1", after.fields[0].field_type)
    except ValidationError:
        return False
    return True


def test_iceberg_promotes_as_its_specification_says(compare):
    types = ["boolean", "int", "long", "float", "double", "decimal(9,2)", "decimal(20,2)"]
    types += ["decimal(21,3)", "date", "time", "timestamp", "timestamptz", "timestamp_ns"]
    types += ["string", "binary", "uuid", "fixed[16]", "fixed[4]"]
    pairs = list(permutations(types, 2))
    ours = promotions(compare, column, pairs)
    theirs = {pair for pair in pairs if pyiceberg_allows(*pair)}
    assert {
        ("int", "long"),
        ("float", "double"),
        ("decimal(9,2)", "decimal(20,2)"),
    } == ours & theirs
    # Version 3 of the specification has these, and PyIceberg has not yet.
    assert ours - theirs == {("date", "timestamp"), ("date", "timestamp_ns")}
    # PyIceberg uses for tables what it can convert when it reads. The specification's table of
    # promotions has none of these, and says of decimals that only the precision may grow.
    assert theirs - ours <= {
        ("string", "binary"),
        ("binary", "string"),
        ("fixed[16]", "uuid"),
        ("decimal(9,2)", "decimal(21,3)"),
        ("decimal(20,2)", "decimal(21,3)"),
    }


def test_delta_widens_as_its_kernel_does(compare):
    types = ["boolean", "byte", "short", "integer", "long", "float", "double", "string", "binary"]
    types += [f"decimal({p},{s})" for p, s in [(5, 0), (10, 0), (11, 2), (12, 2), (19, 0), (22, 2)]]
    types += ["date", "timestamp", "timestamp_ntz"]
    pairs = list(permutations(types, 2))
    lines = [" ".join(pair) for pair in pairs]
    answers = run_java("DeltaWidenings", lines, ["io.delta:delta-kernel-api:4.0.0"])
    theirs = {pair for pair, answer in zip(pairs, answers, strict=True) if answer == "true"}
    assert len(theirs) > 20
    assert promotions(compare, spark_column, pairs) == theirs


def test_a_promotion_says_what_it_needs(compare):
    old, new = struct(spark_column(1, "integer")), struct(spark_column(1, "long"))
    assert "needs delta.enableTypeWidening" in compare(old, new)
    assert "needs format version 3" in compare(
        struct(column(1, "date")), struct(column(1, "timestamp"))
    )
    assert compare.changes(struct(column(1, "int")), struct(column(1, "double"))) == [
        "c1 TYPE_CHANGED BACKWARD:promotion_not_allowed FORWARD:type_narrowed"
    ]


def test_icebergs_other_rules(compare):
    def keyed_by(*fields):
        key = {"key-id": 2, "key": struct(*fields)}
        return struct(
            column(1, {"type": "map", **key, "value-id": 3, "value": "int", "value-required": True})
        )

    def defaulting(initial, write):
        return struct(column(1, "int", **{"initial-default": initial, "write-default": write}))

    one, two = keyed_by(column(4, "int")), keyed_by(column(4, "int"), column(5, "int"))
    assert "BACKWARD:map_key_changed" in compare.changes(one, two)[0]
    compare(one, keyed_by(column(4, "long", name="renamed")))
    assert (
        "BACKWARD:initial_default_changed" in compare.changes(defaulting(1, 1), defaulting(2, 2))[0]
    )
    compare(defaulting(1, 1), defaulting(1, 2), "--mode", "FULL")
    compare(struct(column(1, "unknown")), struct(column(1, "string")))
    compare(struct(), struct(column(1, "int", required=True)), status=1)
    compare(struct(), struct(column(1, "int", required=True, **{"initial-default": 0})))
    compare(struct(column(1, "int")), struct(column(1, "int", required=True)), status=1)


def test_what_deltalake_merges_into_a_table_is_compatible(tmp_path):
    deltalake.write_deltalake(tmp_path, pa.table({"id": [1], "at": [{"x": 1}]}))
    wider = pa.table({"id": [2], "at": [{"x": 1, "y": 2}], "note": ["n"]})
    deltalake.write_deltalake(tmp_path, wider, mode="append", schema_mode="merge")
    text = weir("compare", *sorted(tmp_path.glob("_delta_log/*.json")), "--mode", "FULL").stdout
    assert "2 of 5 fields changed" in text
