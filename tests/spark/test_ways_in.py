"""Every way to ask for a MERGE gets the same verdicts."""

import pytest
from delta import DeltaTable
from pyspark.sql import functions as F

from support.spark import SPARK_4, Table, column, needs_spark_4, people, session_with, settings, ssn
from support.tokens import ff1

DELTA, WEIR = "io.delta.sql.DeltaSparkSessionExtension", "dev.weir.spark.WeirExtension"
ROWS = [(1, ssn(1), 30), (2, ssn(2), -1)]


def assert_governed(table):
    assert table.rows() == [(1, ff1(ssn(1)), 30)]
    assert table.reasons() == {2: ["age minimum"]}
    assert table.counts() == ("committed", 2, 1)


def upsert(target, source):
    merge = target.alias("t").merge(source.alias("s"), "t.id = s.id")
    return merge.whenMatchedUpdateAll().whenNotMatchedInsertAll().execute()


def merge_into(source, name):
    merge = source.alias("s").mergeInto(name, F.expr(f"{name}.id = s.id"))
    merge.whenMatched().updateAll().whenNotMatched().insertAll().merge()


@pytest.mark.quick
def test_sql_by_name_with_adaptive_execution_and_generated_code(spark):
    production = {
        "spark.sql.adaptive.enabled": "true",
        "spark.sql.codegen.wholeStage": "true",
        "spark.sql.shuffle.partitions": "3",
    }
    table = Table(spark)
    with settings(spark, production):
        assert table.merge(ROWS) == [(0, 0, 1)]
    assert_governed(table)
    assert len(table.sql("SELECT * FROM {t}_quarantine")) == 1
    assert len(table.sql("SELECT * FROM {t}_audit")) == 1


@pytest.mark.quick
def test_python_api_by_path(spark):
    table = Table(spark)
    upsert(DeltaTable.forPath(spark, str(table.path)), table.frame(ROWS))
    assert_governed(table)


def test_scala_api_through_a_handle_older_than_the_contract(spark):
    table = Table(spark, governed=False)
    handle = spark._jvm.io.delta.tables.DeltaTable.forName(spark._jsparkSession, table.name)
    table.sql(
        f"ALTER TABLE {{t}} SET TBLPROPERTIES ('weir.contract' = '{table.name}#{table.name}')"
    )
    merge = handle.alias("t").merge(table.frame(ROWS).alias("s")._jdf, "t.id = s.id")
    merge.whenMatched().updateAll().whenNotMatched().insertAll().execute()
    assert_governed(table)


@needs_spark_4
def test_merge_into(spark):
    table = Table(spark)
    merge_into(table.frame(ROWS), table.name)
    assert_governed(table)


@pytest.mark.quick
def test_foreach_batch_from_another_governed_table_passes_its_tokens_on(spark, tmp_path):
    lenient = [*people()[:2], column("age", "integer")]
    source, table = Table(spark, columns=lenient, rows=ROWS), Table(spark)

    def merge_batch(batch, _):
        upsert(DeltaTable.forName(batch.sparkSession, table.name), batch)

    stream = spark.readStream.table(source.name).writeStream.foreachBatch(merge_batch)
    stream.option("checkpointLocation", str(tmp_path)).trigger(
        availableNow=True
    ).start().awaitTermination()
    assert_governed(table)


@pytest.mark.quick
def test_sql_by_path_with_weir_before_delta(spark):
    table = Table(spark)
    with session_with(spark, WEIR, DELTA) as other:
        other.sql(table.merge_sql(ROWS).replace(table.name, f"delta.`{table.path}`"))
        assert len(other.sql(f"WEIR VERIFY delta.`{table.path}`").collect()) == 1
    assert_governed(table)


@pytest.mark.skipif(not SPARK_4, reason="PySpark 3.5 does not ship the Connect server")
@pytest.mark.parametrize("api", ["sql", "mergeInto"])
def test_spark_connect(spark, connect_port, api):
    from pyspark.sql.connect import functions
    from pyspark.sql.connect.session import SparkSession

    table = Table(spark)
    client = SparkSession(f"sc://127.0.0.1:{connect_port}")
    try:
        if api == "sql":
            client.sql(table.merge_sql(ROWS))
        else:
            source = client.sql(table.query(ROWS)).alias("s")
            merge = source.mergeInto(table.name, functions.expr(f"{table.name}.id = s.id"))
            merge.whenMatched().updateAll().whenNotMatched().insertAll().merge()
    finally:
        client.client.close()
    assert_governed(table)


def test_the_statements_take_a_path(spark):
    table = Table(spark, governed=False, rows=ROWS)
    spark.sql(f"WEIR ADOPT delta.`{table.path}` CONTRACT '{table.name}'")
    assert_governed(table)
    forgotten = spark.sql(f"WEIR FORGET delta.`{table.path}` WHERE ssn = '{ssn(2)}'").first()
    assert (forgotten[:2], table.quarantine()) == ((0, 1), [])


def test_a_table_without_a_contract_is_left_alone(spark):
    table = Table(spark, governed=False)
    table.merge(ROWS)
    assert table.rows() == ROWS
    assert table.audit() == table.quarantine() == []
    assert "Weir" not in table.sql("EXPLAIN " + table.merge_sql(ROWS))[0].plan
