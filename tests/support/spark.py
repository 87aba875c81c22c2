"""A small, quick Spark session, and governed tables in it."""

import contextlib
import itertools
import json
import os
from pathlib import Path

import pyspark
import pytest
import weir_spark
from deltalake import DeltaTable
from pyspark.errors import IllegalArgumentException
from pyspark.sql import SparkSession

from support.tokens import KEYS

SPARK_4 = pyspark.__version__ >= "4"
needs_spark_4 = pytest.mark.skipif(not SPARK_4, reason="needs Spark 4")

UPSERT = "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
FF1 = {"method": "ff1", "key": "pii", "alphabet": "digits"}
SIV = {"method": "siv", "key": "text"}
HMAC = {"method": "hmac", "key": "digest"}
MASK = {"method": "mask", "keepFirst": 1}

LOGGING = """
rootLogger.level = {level}
rootLogger.appenderRef.file.ref = file
appender.file.type = File
appender.file.name = file
appender.file.fileName = {folder}/spark.log
appender.file.layout.type = PatternLayout
appender.file.layout.pattern = %p %c: %m%n
logger.weir.name = dev.weir
logger.weir.level = info
"""


def start(folder, master="local[2,2]", level="warn", **settings):
    (folder / "store").mkdir(exist_ok=True)
    (folder / "log4j2.properties").write_text(LOGGING.format(level=level, folder=folder))
    java = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m -XX:+UseSerialGC"
    java += f" -Dlog4j2.configurationFile={folder}/log4j2.properties"
    settings = {
        "spark.driver.memory": "3g",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": f"{java} -Xms1g",
        "spark.executor.extraJavaOptions": java,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.warehouse.dir": str(folder / "tables"),
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.codegen.cache.maxEntries": "5000",
        "spark.sql.parquet.compression.codec": "uncompressed",
        "spark.databricks.delta.snapshotPartitions": "1",
        "spark.databricks.delta.properties.defaults.checkpointInterval": "100",
    } | settings
    builder = SparkSession.builder.master(master).config(map=settings)
    return weir_spark.configure(builder, folder / "store").getOrCreate()


def write_keys(folder, names=KEYS):
    folder.mkdir()
    for name in names:
        (folder / name).write_text(KEYS[name].hex() + "\n")
    os.environ["WEIR_KEYS"] = str(folder)


@contextlib.contextmanager
def settings(spark, values):
    before = {key: spark.conf.get(key, None) for key in values}
    for key, value in values.items():
        spark.conf.set(key, value)
    try:
        yield
    finally:
        for key, value in before.items():
            spark.conf.unset(key) if value is None else spark.conf.set(key, value)


@contextlib.contextmanager
def session_with(spark, *extensions):
    """Another session in the same JVM, with its own extensions and an empty catalog."""
    conf = spark._jsc.sc().conf()
    own = conf.get("spark.sql.extensions")
    conf.set("spark.sql.extensions", ",".join(extensions))
    package = spark._jvm.org.apache.spark.sql
    sessions = package.classic.SparkSession if SPARK_4 else package.SparkSession
    other = sessions(spark._jsc.sc())
    conf.set("spark.sql.extensions", own)
    try:
        yield SparkSession(spark.sparkContext, other)
    finally:
        SparkSession(spark.sparkContext, spark._jsparkSession)


@contextlib.contextmanager
def refused(error_class, *phrases):
    with pytest.raises(IllegalArgumentException) as caught:
        yield caught
    message = str(caught.value)
    assert message.startswith(f"[WEIR_{error_class}]"), message
    for phrase in phrases:
        assert phrase in message


def column(name, logical_type=None, protect=None, on_fail=None, options=None, **more):
    """A property of a contract."""
    custom = custom_properties(protect=protect, onFail=on_fail)
    fields = {"name": name, "logicalType": logical_type, "logicalTypeOptions": options}
    return {key: value for key, value in (fields | custom | more).items() if value}


def custom_properties(**values):
    listed = [{"property": key, "value": value} for key, value in values.items() if value]
    return {"customProperties": listed} if listed else {}


def literal(value):
    if isinstance(value, tuple):
        return f"struct({', '.join(map(literal, value))})"
    if isinstance(value, list):
        return f"array({', '.join(map(literal, value))})"
    if isinstance(value, dict):
        return f"map({', '.join(map(literal, itertools.chain(*value.items())))})"
    return "NULL" if value is None else repr(value)


def plain(value):
    if isinstance(value, tuple | list):
        return (list if isinstance(value, list) else tuple)(map(plain, value))
    return value


def files_holding(folder, text):
    return [f for f in Path(folder).rglob("*") if f.is_file() and text.encode() in f.read_bytes()]


PEOPLE = "id INT, ssn STRING, age INT"
SSN_RULES = {"pattern": r"^\d{3}-\d{2}-\d{4}$"}


def people(protect=FF1, **id_rules):
    return [
        column("id", "integer", required=True, **id_rules),
        column("ssn", "string", protect, options=SSN_RULES),
        column("age", "integer", options={"minimum": 0}),
    ]


def ssn(number):
    return f"900-00-{number:04}"


class Table:
    """A Delta table and its contract. By default it holds PEOPLE, and quarantines."""

    numbers = itertools.count(1)

    def __init__(
        self,
        spark,
        ddl=PEOPLE,
        columns=None,
        *,
        rows=(),
        governed=True,
        properties=None,
        clauses="",
        **contract,
    ):
        self.spark, self.ddl = spark, ddl
        self.name = f"t{next(self.numbers)}"
        self.contract_file = Path(spark.conf.get("spark.weir.store"), f"{self.name}.odcs.yaml")
        self.path = self.contract_file.parents[1] / "tables" / self.name
        self.set_contract(columns or people(), **contract)
        properties = ({"weir.contract": self.name} if governed else {}) | (properties or {})
        listed = ", ".join(f"'{key}' = '{value}'" for key, value in properties.items())
        clauses += f" TBLPROPERTIES ({listed})" if listed else ""
        spark.sql(f"CREATE TABLE {self.name} ({ddl}) USING delta {clauses}")
        if rows:
            self.insert(rows)

    def set_contract(self, columns, on_fail="quarantine", max_failed=None, **schema):
        contract = {
            "apiVersion": "v3.2.0",
            "kind": "DataContract",
            "id": self.name,
            "version": "1.0.0",
            "status": "active",
            "schema": [{"name": self.name, "properties": columns, **schema}],
        } | custom_properties(onFail=on_fail, maxFailedPercent=max_failed)
        self.contract_file.write_text(json.dumps(contract, indent=1))

    def sql(self, statement):
        """Runs a statement in which {t} is the table."""
        return self.spark.sql(statement.replace("{t}", self.name)).collect()

    def query(self, rows, ddl=None):
        """A query for these rows, which needs no Python worker."""
        return f"SELECT inline(CAST({literal(list(rows))} AS ARRAY<STRUCT<{ddl or self.ddl}>>))"

    def frame(self, rows, ddl=None):
        return self.spark.sql(self.query(rows, ddl))

    def insert(self, rows, ddl=None):
        self.sql(f"INSERT INTO {{t}} BY NAME {self.query(rows, ddl)}")

    def merge_sql(self, source, clauses=UPSERT, on="t.id = s.id", ddl=None):
        query = source if isinstance(source, str) else self.query(source, ddl)
        return f"MERGE INTO {self.name} t USING ({query}) s ON {on} {clauses}"

    def merge(self, *args, **kwargs):
        """Returns how many rows were updated, deleted and inserted."""
        return [tuple(row[1:]) for row in self.sql(self.merge_sql(*args, **kwargs))]

    def rows(self, columns="*"):
        return sorted(map(plain, self.sql(f"SELECT {columns} FROM {{t}}")), key=repr)

    def version(self):
        return max(int(file.stem) for file in (self.path / "_delta_log").glob("*[0-9].json"))

    def quarantine(self):
        return sorted(read_delta(f"{self.path}_quarantine"), key=lambda row: row["row"])

    def reasons(self, key="id"):
        """For each quarantined row's key, its reasons as "column rule"."""
        found = [
            (
                json.loads(row["row"]).get(key),
                sorted(f"{r['column']} {r['rule']}" for r in row["reasons"]),
            )
            for row in self.quarantine()
        ]
        assert len(dict(found)) == len(found), found
        return dict(found)

    def audit(self):
        return sorted(read_delta(f"{self.path}_audit"), key=lambda row: row["started_at"])

    def counts(self):
        """The last write's outcome, rows checked and rows failed."""
        last = self.audit()[-1]
        return last["outcome"], last["rows_checked"], last["rows_failed"]


def read_delta(path):
    """Through delta-rs, which is quicker than Spark and independent of it."""
    if not Path(path, "_delta_log").is_dir():
        return []
    return DeltaTable(path).to_pyarrow_table().to_pylist()
