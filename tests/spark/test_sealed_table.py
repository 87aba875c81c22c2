"""Every kind of write to a sealed table, with and without the extension."""

import shutil
import tempfile

import pyarrow
import pytest
from delta import DeltaTable
from deltalake import DeltaTable as RustTable
from deltalake import write_deltalake
from pyspark.sql import functions as F

from support.spark import (
    FF1,
    PEOPLE,
    UPSERT,
    Table,
    column,
    files_holding,
    people,
    read_delta,
    refused,
    session_with,
    settings,
    ssn,
)
from support.tokens import ff1

CANARY, BAD_CANARY = "777-12-3456", "777123456"
OLD, GOOD = (1, ff1("900-00-0001"), 10), (2, ff1(CANARY), 20)
INSERTED, REPLACED = [OLD, GOOD], [GOOD]


class Target:
    """A fresh copy of the sealed table, and a view `s` of a good row and a bad one."""

    def __init__(self, spark, template, name):
        self.spark, self.name = spark, name
        self.path = template.path.with_name(name)
        shutil.copytree(template.path, self.path)
        spark.sql(f"CREATE TABLE {name} USING delta LOCATION '{self.path}'")
        # From a file, as a statement's own literals are shown in Spark's plans.
        self.source = str(template.path.parents[1] / "arriving")
        self.rows = spark.read.schema(PEOPLE).csv(self.source)
        self.rows.createOrReplaceTempView("s")

    def sql(self, statement):
        self.spark.sql(statement.format(t=self.name, path=self.path))

    def writer(self, mode):
        return self.rows.write.format("delta").mode(mode)

    def stream(self):
        rows = self.spark.readStream.schema(PEOPLE).csv(self.source)
        with tempfile.TemporaryDirectory() as checkpoint:
            writer = rows.writeStream.format("delta").option("checkpointLocation", checkpoint)
            writer.trigger(availableNow=True).start(str(self.path)).awaitTermination()

    def stored(self):
        return sorted(tuple(row.values()) for row in read_delta(self.path))

    def commits(self):
        return len(list((self.path / "_delta_log").glob("*.json")))


def sql(statement):
    return lambda target: target.sql(statement)


# What each write leaves in the table with the extension. Without it, each fails.
GOVERNED = {
    "MERGE": (sql(f"MERGE INTO {{t}} t USING s ON t.id = s.id {UPSERT}"), INSERTED),
    "INSERT": (sql("INSERT INTO {t} SELECT * FROM s"), INSERTED),
    "INSERT OVERWRITE": (sql("INSERT OVERWRITE {t} SELECT * FROM s"), REPLACED),
    "REPLACE WHERE": (sql("INSERT INTO {t} REPLACE WHERE id > 1 SELECT * FROM s"), INSERTED),
    "UPDATE": (
        sql("UPDATE {t} SET ssn = concat('777-12-', 3455 + id), age = 20, id = 2"),
        REPLACED,
    ),
    "append by path": (lambda t: t.writer("append").save(str(t.path)), INSERTED),
    "append by name": (
        lambda t: (
            t.rows.select("age", "SSN", "id")
            .write.format("delta")
            .mode("append")
            .saveAsTable(t.name)
        ),
        INSERTED,
    ),
    "overwrite by path": (lambda t: t.writer("overwrite").save(str(t.path)), REPLACED),
    "overwrite by name": (lambda t: t.writer("overwrite").saveAsTable(t.name), REPLACED),
    "replaceWhere": (
        lambda t: t.writer("overwrite").option("replaceWhere", "id >= 1").save(str(t.path)),
        REPLACED,
    ),
    "overwritePartitions": (lambda t: t.rows.writeTo(t.name).overwritePartitions(), REPLACED),
    "streaming sink": (Target.stream, INSERTED),
}

# With the extension each is refused. Without it, the seal does not stop them all.
REFUSED = {
    "REPLACE AS SELECT": sql("REPLACE TABLE {t} USING delta AS SELECT * FROM s"),
    "REPLACE": sql("CREATE OR REPLACE TABLE {t} (id INT) USING delta"),
    "REPLACE by path": sql("CREATE OR REPLACE TABLE delta.`{path}` USING delta AS SELECT * FROM s"),
    "REPLACE by location": sql(
        "CREATE OR REPLACE TABLE {t}_alias USING delta LOCATION '{path}' AS SELECT * FROM s"
    ),
    "createOrReplace": lambda t: t.rows.writeTo(t.name).using("delta").createOrReplace(),
    "saveAsTable at its path": lambda t: (
        t.writer("append").option("path", str(t.path)).saveAsTable(f"{t.name}_alias")
    ),
    "overwriteSchema": lambda t: (
        t.writer("overwrite").option("overwriteSchema", "true").save(str(t.path))
    ),
    "RESTORE": sql("RESTORE TABLE {t} TO VERSION AS OF 0"),
    "restoreToVersion": lambda t: DeltaTable.forName(t.spark, t.name).restoreToVersion(0),
    "CLONE": sql("REPLACE TABLE {t} SHALLOW CLONE donor"),
    "UNSET contract": sql("ALTER TABLE {t} UNSET TBLPROPERTIES ('weir.contract')"),
    "UNSET seal": sql("ALTER TABLE {t} UNSET TBLPROPERTIES ('delta.constraints.weir_seal')"),
    "DROP CONSTRAINT": sql("ALTER TABLE {t} DROP CONSTRAINT WEIR_SEAL"),
    "REPLACE COLUMNS": sql(f"ALTER TABLE {{t}} REPLACE COLUMNS ({PEOPLE})"),
    "another contract": sql("ALTER TABLE {t} SET TBLPROPERTIES ('weir.contract' = 'lenient')"),
    "observe": sql("ALTER TABLE {t} SET TBLPROPERTIES ('weir.mode' = 'observe')"),
    "CREATE AS SELECT": sql(
        "CREATE TABLE {t}_new USING delta TBLPROPERTIES ('weir.contract' = 'c') AS SELECT * FROM s"
    ),
}
ON_EVERY_SPARK = [
    "INSERT",
    "overwrite by name",
    "append by path",
    "overwritePartitions",
    "UPDATE",
    "streaming sink",
]


@pytest.fixture(scope="module")
def template(spark):
    table = Table(spark, governed=False, rows=[(1, "900-00-0001", 10)])
    table.sql(f"WEIR ADOPT {{t}} CONTRACT '{table.name}'")
    spark.sql(f"CREATE TABLE donor ({PEOPLE}) USING delta")
    arriving = table.path.parents[1] / "arriving"
    arriving.mkdir()
    (arriving / "rows.csv").write_text(f"2,{CANARY},20\n3,{BAD_CANARY},30\n")
    yield table
    executions = spark._jsparkSession.sharedState().statusStore().executionsList()
    plans = [executions.apply(i).physicalPlanDescription() for i in range(executions.size())]
    assert any("WeirGoverned" in plan for plan in plans)
    assert not [plan for plan in plans if CANARY in plan or BAD_CANARY in plan]
    assert (
        files_holding(table.path.parents[1], CANARY)
        == files_holding(table.path.parents[1], BAD_CANARY)
        == [arriving / "rows.csv"]
    )


def name_for(kind, prefix):
    return f"{prefix}_{kind.replace(' ', '_').lower()}"


@pytest.mark.parametrize(
    "kind", [pytest.param(k, marks=[pytest.mark.quick] * (k in ON_EVERY_SPARK)) for k in GOVERNED]
)
def test_with_the_extension_the_write_is_governed(spark, template, kind):
    target = Target(spark, template, name_for(kind, "with"))
    write, expected = GOVERNED[kind]
    write(target)
    assert target.stored() == expected
    [audit] = read_delta(f"{target.path}_audit")
    assert (audit["outcome"], audit["delta_version"]) == ("committed", 3)
    assert (
        len(read_delta(f"{target.path}_quarantine")) == audit["rows_failed"] == (kind != "UPDATE")
    )
    assert (
        RustTable(target.path).metadata().configuration
        == RustTable(template.path).metadata().configuration
    )


@pytest.mark.quick
def test_with_the_extension_whatever_would_shed_the_contract_is_refused(spark, template):
    target = Target(spark, template, "refusing")
    for kind, write in REFUSED.items():
        with refused("UNGOVERNED_WRITE") as error:
            write(target)
        assert (kind, target.commits(), CANARY in str(error.value)) == (kind, 3, False)
    with refused("TOKEN_MISUSE"):
        target.sql("INSERT INTO {t} REPLACE WHERE ssn = '900-00-0001' SELECT * FROM s")
    with refused("TOKEN_MISUSE"):
        target.writer("overwrite").option("replaceWhere", "`ssn` > '1'").save(str(target.path))


@pytest.mark.quick
def test_without_the_extension_every_write_fails_and_reads_work(spark, template):
    with session_with(spark, "io.delta.sql.DeltaSparkSessionExtension") as other:
        target = Target(other, template, "without")
        for kind, (write, _) in GOVERNED.items():
            with pytest.raises(Exception, match="weir_seal") as error:
                write(target)
            assert (kind, target.commits(), CANARY in str(error.value)) == (kind, 3, False)
        assert other.table("without").collect() == [OLD]
        assert other.sql("SELECT count(*) FROM without VERSION AS OF 2").first()[0] == 1


def test_without_the_extension_the_seal_stops_maintenance_but_not_intent(spark, template):
    errors = {}
    maintenance = {
        "OPTIMIZE": sql("OPTIMIZE {t} ZORDER BY (id)"),
        "DELETE": sql("DELETE FROM {t} WHERE age = 10"),
    }
    with session_with(spark, "io.delta.sql.DeltaSparkSessionExtension") as other:
        other.sql(f"CREATE TABLE donor USING delta LOCATION '{template.path.with_name('donor')}'")
        for kind, write in (REFUSED | maintenance).items():
            target = Target(other, template, name_for(kind, "intent"))
            try:
                write(target)
            except Exception as error:
                errors[kind] = str(error)
            for folder in target.path.parent.glob(f"{target.name}*"):
                shutil.rmtree(folder)
    assert all("weir_seal" in errors[kind] for kind in maintenance)
    assert not errors.keys() & {"REPLACE AS SELECT", "REPLACE", "RESTORE", "DROP CONSTRAINT"}


def test_delta_rs_reads_the_table_and_cannot_write_it(spark, template):
    target = Target(spark, template, "rust")
    rows = pyarrow.table(
        {"id": pyarrow.array([1], "int32"), "ssn": [CANARY], "age": pyarrow.array([1], "int32")}
    )
    writes = [
        lambda: write_deltalake(target.path, rows, mode="append"),
        lambda: write_deltalake(target.path, rows, mode="overwrite"),
        lambda: RustTable(target.path).update({"age": "1"}),
        lambda: (
            RustTable(target.path)
            .merge(rows, "t.id = s.id", "s", "t")
            .when_matched_update_all()
            .execute()
        ),
    ]
    for write in writes:
        with pytest.raises(Exception, match="weir_seal"):
            write()
    assert (target.stored(), target.commits()) == ([OLD], 3)


def test_a_write_that_weir_does_not_know_of_fails_even_with_the_extension(spark, template):
    target = Target(spark, template, "unknown")
    log = spark._jvm.org.apache.spark.sql.delta.DeltaLog.forTable(
        spark._jsparkSession, str(target.path)
    )
    with pytest.raises(Exception, match=r"WEIR_UNGOVERNED_WRITE|weir_seal"):
        log.startTransaction().writeFiles(target.rows._jdf)
    assert not files_holding(target.path, CANARY)


@pytest.mark.quick
def test_maintenance_works_with_the_extension_and_tokenizes_nothing_twice(spark, template):
    target = Target(spark, template, "maintained")
    target.sql("INSERT INTO {t} SELECT * FROM s")
    target.sql("OPTIMIZE {t} ZORDER BY (id)")
    target.sql("ALTER TABLE {t} ALTER COLUMN ssn COMMENT 'a tax number'")
    assert target.stored() == INSERTED
    target.sql("DELETE FROM {t} WHERE age = 10")
    assert (target.stored(), target.commits()) == (REPLACED, 7)
    assert spark.sql("WEIR VERIFY maintained").where("version > 2").collect() == []

    target.sql("ALTER TABLE {t} SET TBLPROPERTIES (delta.enableDeletionVectors = true)")
    target.sql("INSERT INTO {t} SELECT /*+ COALESCE(1) */ id + 10, NULL, age FROM s")
    target.sql("DELETE FROM {t} WHERE id = 12")
    target.sql("REORG TABLE {t} APPLY (PURGE)")
    target.sql("ALTER TABLE {t} ADD COLUMN note STRING")
    target.sql("ALTER TABLE {t} ADD CONSTRAINT positive CHECK (id > 0)")
    assert sorted(spark.table("maintained").select("id", "ssn").collect()) == [GOOD[:2], (13, None)]


def test_an_update_whose_new_values_are_quarantined_keeps_the_old_ones(spark):
    table = Table(
        spark,
        rows=[(1, None, 1), (2, None, 5), (3, None, 1)],
        properties={"delta.enableDeletionVectors": "true"},
    )
    DeltaTable.forName(spark, table.name).update("id < 3", {"age": F.col("age") - 2})
    assert table.rows("age") == [(1,), (1,), (3,)]
    assert [row["row"] for row in table.quarantine()] == ['{"age":-1}']
    assert table.counts() == ("committed", 2, 1)


@pytest.mark.quick
def test_a_value_that_an_insert_cannot_cast_is_quarantined(spark):
    table = Table(spark)
    rows = [(1, ssn(1), "7"), (2, None, "old"), (9999999999, None, "1")]
    table.sql("INSERT INTO {t} " + table.query(rows, "a BIGINT, b STRING, c STRING"))
    assert table.rows() == [(1, ff1(ssn(1)), 7)]
    assert table.reasons() == {2: ["age type"], 9999999999: ["id type"]}


def test_an_append_evolves_the_schema_under_the_contract_and_is_idempotent(spark):
    table = Table(
        spark,
        columns=[
            *people(),
            column(
                "card", "object", properties=[column("n", "string", FF1), column("kind", "string")]
            ),
        ],
    )
    rows = table.frame(
        [(1, ("visa", "40001234")), (None, None)], "id INT, card STRUCT<kind: STRING, n: STRING>"
    )
    for _ in range(2):
        rows.write.format("delta").mode("append").options(
            mergeSchema="true", txnAppId="job", txnVersion="1"
        ).save(str(table.path))
    assert table.rows("id, card.n") == [(1, ff1("40001234"))]
    assert len(table.quarantine()) == len(table.audit()) == 1
    with (
        settings(spark, {"spark.databricks.delta.schema.autoMerge.enabled": "true"}),
        refused("SCHEMA_MISMATCH", "extra_column note"),
    ):
        table.insert([(2, "x")], "id INT, note STRING")
