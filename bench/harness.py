"""What the Spark benchmarks share: the session, the data, and alternating timed rounds."""

import os
import secrets
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import weir_spark
from pyspark.sql import DataFrame, SparkSession

BENCH = Path(__file__).resolve().parent
WORK = BENCH.parent / "build" / "bench" / "spark"
BOUNCY_CASTLE = ("org.bouncycastle", "bcprov-jdk18on", "1.87")

# The contract's row rules, as Spark SQL.
RULES = r"""id IS NOT NULL AND name IS NOT NULL AND length(name) <= 40
    AND coalesce(email RLIKE '^[^@ ]+@[^@ ]+\\.[a-z]+$', true)
    AND coalesce(ssn RLIKE '^\\d{3}-\\d{2}-\\d{4}$', true)
    AND coalesce(card RLIKE '^\\d{16}$', true)
    AND coalesce(age BETWEEN 0 AND 130, true)
    AND coalesce(country IN ('US', 'GB', 'DE', 'FR'), true)"""


def start() -> SparkSession:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    for key in ("PII", "QUARANTINE"):
        os.environ[f"WEIR_SECRET_KEY_{key}"] = secrets.token_hex(32)
    settings = {
        "spark.driver.memory": "8g",
        "spark.driver.extraJavaOptions": "-XX:+UseParallelGC -Xms8g",
        "spark.driver.extraClassPath": build_udf(),
        "spark.sql.shuffle.partitions": "8",
        "spark.databricks.delta.snapshotPartitions": "1",
        "spark.sql.warehouse.dir": str(WORK / "warehouse"),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    builder = SparkSession.builder.master("local[2]").config(map=dict(settings))
    spark = weir_spark.configure(builder, store=BENCH).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    spark.udf.registerJavaFunction("bouncy_ff1", "BouncyFf1Udf", "string")
    return spark


def build_udf() -> str:
    """Returns its class path."""
    copy = ["dependency:copy", f"-Dartifact={':'.join(BOUNCY_CASTLE)}", f"-DoutputDirectory={WORK}"]
    subprocess.run(["mvn", "--quiet", *copy], check=True)
    library = WORK / f"{BOUNCY_CASTLE[1]}-{BOUNCY_CASTLE[2]}.jar"
    class_path = f"{os.environ['SPARK_HOME']}/jars/*:{library}"
    compile_udf = ["javac", "-proc:none", "-cp", class_path, "-d", str(WORK / "udf")]
    subprocess.run([*compile_udf, str(BENCH / "BouncyFf1Udf.java")], check=True)
    return f"{WORK / 'udf'}:{library}"


def customers(
    spark: SparkSession, count: int, key: str, salt: int, files: int, bad: str = "false"
) -> DataFrame:
    """Rows of ten columns. `key` and `bad` are SQL over the row's number, `n`."""

    def digits(column: int, width: int) -> str:
        return f"lpad(pmod(xxhash64(n, {salt}, {column}), {10**width}), {width}, '0')"

    return (
        spark.range(0, count, 1, files)
        .toDF("n")
        .selectExpr(
            f"{key} AS id",
            f"concat('Customer ', {digits(1, 7)}) AS name",
            f"concat('user', {digits(2, 8)}, '@example.com') AS email",
            f"concat_ws('-', {digits(3, 3)}, {digits(4, 2)}, {digits(5, 4)}) AS ssn",
            f"{digits(6, 16)} AS card",
            f"if({bad}, -1, int({digits(7, 2)})) AS age",
            "array('US', 'GB', 'DE', 'FR')[int(n % 4)] AS country",
            f"CAST(int({digits(8, 7)}) / 100 AS DECIMAL(12, 2)) AS balance",
            f"int({digits(9, 6)}) / 1e6 AS score",
            f"timestamp_seconds(1700000000 + int({digits(10, 7)})) AS updated",
        )
    )


def saved(rows: DataFrame, name: str, form: str = "parquet") -> str:
    """Returns how SQL names the files."""
    rows.write.format(form).save(str(WORK / name))
    return f"{form}.`{WORK / name}`"


def by_hand(rows: DataFrame) -> DataFrame:
    """The rows that pass, tokenized."""
    protected = ("ssn", "card")
    columns = [f"bouncy_ff1({c}) AS {c}" if c in protected else c for c in rows.columns]
    return rows.where(RULES).selectExpr(*columns)


def twin_tables(
    spark: SparkSession, rows: DataFrame, name: str, properties: str = ""
) -> tuple[Path, Path]:
    """A sealed table of these rows, and a plain one with the very same data files."""
    governed, plain = WORK / name, WORK / f"{name}_plain"
    columns = ", ".join(f"{column} {kind}" for column, kind in rows.dtypes)
    spark.sql(f"CREATE TABLE delta.`{governed}` ({columns}) USING delta {properties}")
    spark.sql(f"WEIR ADOPT delta.`{governed}` CONTRACT 'bench.customers'")
    rows.write.format("delta").mode("append").save(str(governed))
    shutil.copytree(governed, plain, copy_function=os.link)
    spark.sql(f"WEIR RELEASE delta.`{plain}` REASON 'the baseline'")
    return governed, plain


def checksum(spark: SparkSession, table: Path) -> tuple[int, int]:
    [row] = spark.sql(f"SELECT count(*), bit_xor(xxhash64(*)) FROM delta.`{table}`").collect()
    return row[0], row[1]


@dataclass
class Variant:
    name: str
    template: Path
    write: Callable[[Path], object]
    baseline: "Variant | None" = None
    target: float | None = None
    seconds: list[float] = field(default_factory=list)
    cpu_seconds: list[float] = field(default_factory=list)


def compare(
    spark: SparkSession, variants: list[Variant], rounds: int, warm_up: int, fresh: bool
) -> None:
    """Runs the variants in turn, each on a copy of its table, which may be `fresh` each round."""
    jvm = spark.sparkContext._jvm
    assert jvm is not None
    process = jvm.java.lang.management.ManagementFactory.getRuntimeMXBean().getPid()
    copies = WORK / "copies"
    for number in range(warm_up + rounds):
        tables = {v.name: copies / f"{id(v)}_{number if fresh else 0}" for v in variants}
        # The order rotates, so that no variant always follows the same one.
        first = number % len(variants)
        for variant in variants[first:] + variants[:first]:
            table = tables[variant.name]
            if not table.exists():
                copy_table(spark, variant.template, table)
            if fresh:
                jvm.System.gc()
            started, cpu = time.perf_counter(), cpu_seconds(process)
            variant.write(table)
            if number >= warm_up:
                variant.seconds.append(time.perf_counter() - started)
                variant.cpu_seconds.append(cpu_seconds(process) - cpu)
        if number == 0:
            require_equal_tables(spark, variants, tables)
        if fresh:
            shutil.rmtree(copies)
    report(variants)


def copy_table(spark: SparkSession, template: Path, table: Path) -> None:
    shutil.copytree(template, table, copy_function=os.link)
    shutil.copytree(f"{template}_audit", f"{table}_audit", copy_function=os.link)
    spark.sql(f"SELECT count(*) FROM delta.`{table}`").collect()


def require_equal_tables(
    spark: SparkSession, variants: list[Variant], tables: dict[str, Path]
) -> None:
    sums = {name: checksum(spark, table) for name, table in tables.items()}
    for variant in variants:
        if variant.baseline and sums[variant.name] != sums[variant.baseline.name]:
            raise SystemExit(
                f"'{variant.name}' and '{variant.baseline.name}' wrote different tables"
            )


def cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def report(variants: list[Variant]) -> None:
    median = statistics.median
    for variant in variants:
        times = variant.seconds
        line = f"{variant.name:<38} {median(times):6.2f} s ({min(times):.2f}-{max(times):.2f})"
        if plain := variant.baseline:
            ratio = median(times) / median(plain.seconds)
            cpu_ratio = median(variant.cpu_seconds) / median(plain.cpu_seconds)
            line += f"  {ratio:.2f} x plain, CPU {cpu_ratio:.2f} x"
            if variant.target:
                line += (
                    f"  target {variant.target}: {'met' if ratio <= variant.target else 'MISSED'}"
                )
        print(line, flush=True)
