"""What `weir migrate` writes for Spark: both projections, and statements on a Delta table."""

import json
from datetime import date

import pytest
from pyspark.sql import functions
from pyspark.sql.types import ArrayType, StructType

from support.cli import weir
from support.evolutions import random_evolution
from support.spark import SPARK_4


class Pair:
    def __init__(self, folder, old, new):
        self.old, self.new = folder / "old.json", folder / "new.json"
        self.old.write_text(json.dumps(old))
        self.new.write_text(json.dumps(new))

    def migrate(self, *args):
        return weir("migrate", self.old, self.new, *args).stdout

    def project(self, spark, target, rows):
        script = self.migrate("--to", target, "--table", "old_rows")
        if target == "spark-sql":
            rows.createOrReplaceTempView("old_rows")
            return spark.sql(script)
        module = {}
        exec(script, module)
        return module["migrate"](rows)

    def alter(self, spark, table, rows, *args):
        """The table after the migration."""
        ddl = weir("convert", self.old, "--to=sql", "--to-dialect=spark").stdout
        spark.sql(ddl.replace("CREATE TABLE `t`", f"CREATE TABLE {table}"))
        frame(spark, self.old, rows).writeTo(table).append()
        script = self.migrate("--to-dialect=spark", "--table", table, *args)
        for statement in script.split(";\n"):
            if any(not line.startswith("--") for line in statement.strip().splitlines()):
                spark.sql(statement)
        return spark.table(table)


def schema_of(file):
    schema = json.loads(file.read_text())
    if schema["type"] == "record":
        schema = json.loads(weir("convert", file, "--to", "spark").stdout)
    return StructType.fromJson(schema)


def frame(spark, file, rows):
    parsed = functions.from_json(functions.lit(json.dumps(rows)), ArrayType(schema_of(file)))
    return spark.range(1).select(functions.inline(parsed))


def assert_holds(found, file, rows):
    """Names, types and order are NEW's; Spark decides nullability for itself."""
    assert found.schema.simpleString() == schema_of(file).simpleString()
    collected = [row.asDict(recursive=True) for row in found.collect()]
    assert collected == rows


def record(name, *fields):
    return {"type": "record", "name": name, "fields": list(fields)}


def optional(name, kind, **more):
    return {"name": name, "type": ["null", kind], "default": None, **more}


@pytest.mark.newest
@pytest.mark.parametrize("target", ["spark-sql", "pyspark"])
def test_projections_give_the_rows_of_new(spark, tmp_path, target, request):
    for seed in range(60 if request.config.getoption("--full") else 3):
        change = random_evolution(seed, change_maps=True, width=10)
        pair, rows = Pair(tmp_path, change.old, change.new), [change.value() for _ in range(8)]
        found = pair.project(spark, target, frame(spark, pair.old, rows))
        assert_holds(found, pair.new, [change.convert(row) for row in rows])


@pytest.mark.parametrize("target", ["spark-sql", "pyspark"])
def test_odd_names_map_keys_unions_and_counts(spark, tmp_path, target):
    def struct(*fields):
        listed = [
            {
                "name": name,
                "type": kind,
                "nullable": True,
                "metadata": {"delta.columnMapping.id": i},
            }
            for i, name, kind in fields
        ]
        return {"type": "struct", "fields": listed}

    def counts(key):
        return {"type": "map", "keyType": key, "valueType": "long", "valueContainsNull": True}

    odd = "a.`b\n\"'\\"
    old = struct(
        (1, odd, struct((4, odd, "integer"))), (2, "m", counts("string")), (3, "x\ny", "long")
    )
    new = struct((1, "é " + odd, struct((4, "z" + odd, "long"))), (2, "m", counts("long")))
    pair = Pair(tmp_path, old, new)
    rows = [{odd: {odd: 1}, "m": {"5": 6}}, {odd: {odd: None}}, {}]
    found = pair.project(spark, target, frame(spark, pair.old, rows))
    inner = [{"z" + odd: 1}, {"z" + odd: None}, None]
    maps = [{5: 6}, None, None]
    assert_holds(
        found, pair.new, [{"é " + odd: a, "m": m} for a, m in zip(inner, maps, strict=True)]
    )

    union = {"name": "u", "type": ["null", "string", "int"]}
    day = optional("day", {"type": "int", "logicalType": "date"})
    old = record("t", optional("u", "int"), optional("day", "int"))
    pair = Pair(tmp_path, old, record("t", union, day))
    found = pair.project(spark, target, frame(spark, pair.old, [{"u": 1, "day": 2}, {}]))
    assert [row.asDict(recursive=True) for row in found.collect()] == [
        {"u": {"string": None, "int32": 1}, "day": date(1970, 1, 3)},
        {"u": None, "day": None},
    ]


@pytest.mark.skipif(not SPARK_4, reason="Delta 3 widens few types")
def test_statements_alter_a_delta_table(spark, tmp_path):
    def lines(*fields):
        return {"type": "array", "items": record("Line", *fields)}

    old = record(
        "t",
        {"name": "id", "type": "int"},
        optional("lines", lines(optional("sku", "string"), optional("gone", "int"))),
        optional("code", "int"),
    )
    new = record(
        "t",
        optional("id", "long"),
        {"name": "unit", "type": "string", "default": "it's"},
        optional("lines", lines(optional("n", "int"), optional("item", "string", aliases=["sku"]))),
        optional("code", "string", doc="As text."),
    )
    pair = Pair(tmp_path, old, new)
    rows = [{"id": 1, "lines": [{"sku": "a", "gone": 2}], "code": 7}, {"id": 2}]
    found = pair.alter(spark, "migrated", rows, "--allow-data-loss")
    assert found.schema["code"].metadata["comment"] == "As text."
    assert found.schema["id"].nullable
    wanted = [
        {"id": 1, "unit": "it's", "lines": [{"n": None, "item": "a"}], "code": "7"},
        {"id": 2, "unit": "it's", "lines": None, "code": None},
    ]
    assert_holds(found, pair.new, wanted)


@pytest.mark.skipif(not SPARK_4, reason="Delta 3 widens few types")
def test_random_changes_to_delta_tables(spark, tmp_path, request):
    if not request.config.getoption("--full"):
        pytest.skip("each statement is a commit; run with --full")
    for seed in range(6):
        change = random_evolution(seed, change_maps=True)
        pair, rows = Pair(tmp_path, change.old, change.new), [change.value() for _ in range(6)]
        found = pair.alter(spark, f"evolved_{seed}", rows, "--allow-data-loss")
        assert_holds(found, pair.new, [change.convert(row) for row in rows])
