"""Weir's main job: a table's schema goes into Git, and its contract governs a MERGE.

Usage: demo.py FOLDER, with `weir` on PATH. It works in FOLDER, replacing an earlier run there.
"""

import csv
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import weir_spark
from pyspark.sql import SparkSession

EXAMPLES = Path(__file__).resolve().parent
CONTRACT = "main.silver.customers"
MERGE = """MERGE INTO customers t USING arriving s ON t.ssn = s.ssn
     WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"""


def step(title: str) -> None:
    print(f"\n== {title}", flush=True)


def weir(arguments: str, status: int = 0, quiet: bool = False) -> None:
    if not quiet:
        print(f"$ weir {arguments}", flush=True)
    result = subprocess.run(["weir", *shlex.split(arguments)], capture_output=True, text=True)
    if not quiet or result.returncode != status:
        print(result.stdout + result.stderr, end="", flush=True)
    if result.returncode != status:
        sys.exit(f"weir exited with {result.returncode}, not {status}")


def show(spark: SparkSession, query: str) -> None:
    frame = spark.sql(query)
    rows = [frame.columns, *([str(value) for value in row] for row in frame.collect())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def enter(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / "spark.log").exists():
        sys.exit(f"{folder} is not empty, and is not from an earlier run")
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "keys").mkdir(parents=True)
    (folder / "spark.log").touch()
    os.chdir(folder)
    shutil.copy(EXAMPLES / "customers-value.avsc", ".")
    os.environ["WEIR_KEYS"] = os.path.abspath("keys")


def start_spark() -> SparkSession:
    logging = f"-Dlog4j2.configurationFile={(EXAMPLES / 'log4j2.properties').as_uri()}"
    builder = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.extraJavaOptions", f"{logging} -XX:TieredStopAtLevel=1")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.sql.warehouse.dir", "tables")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.databricks.delta.snapshotPartitions", "1")
        # So that the search at the end can see into the Parquet files.
        .config("spark.sql.parquet.compression.codec", "uncompressed")
    )
    # The JVM keeps the standard error that it starts with.
    terminal = os.dup(2)
    with open("spark.log", "a") as log:
        os.dup2(log.fileno(), 2)
    try:
        return weir_spark.configure(builder, store="store").getOrCreate()
    finally:
        os.dup2(terminal, 2)


def keep_schema_in_git(spark: SparkSession) -> None:
    step("A Delta table's schema goes into Git")
    create = (
        "CREATE TABLE customers (id BIGINT NOT NULL, name STRING, email STRING,\n"
        "     ssn STRING, age INT, country STRING) USING delta"
    )
    print(f"sql> {create}")
    spark.sql(create)
    weir("init store")
    weir(f"import tables/customers --subject {CONTRACT} --store store")

    step("Can the table take what the topic sends?")
    weir(f"compare customers-value.avsc {CONTRACT} --store store", status=1)


def merge_under_contract(spark: SparkSession) -> None:
    step("Its contract governs an ordinary MERGE")
    shutil.copy(EXAMPLES / f"{CONTRACT}.odcs.yaml", "store/contracts")
    for key, method in [("pii", "ff1"), ("email", "siv"), ("quarantine", "ff1")]:
        weir(f"keygen --key {key} --method {method}", quiet=True)
    spark.read.csv(str(EXAMPLES / "customers.csv"), header=True).createTempView("arriving")
    for statement in [f"WEIR ADOPT customers CONTRACT '{CONTRACT}'", MERGE]:
        print(f"sql> {statement}", flush=True)
        spark.sql(statement)

    step("The table holds tokens")
    email = "left(email, 20) || '...' AS email"
    show(spark, f"SELECT id, name, {email}, ssn, age, country FROM customers ORDER BY id")

    step("The bad rows are in quarantine")
    reasons = "array_join(transform(reasons, r -> r.column || ': ' || r.rule), ', ') AS reasons"
    show(spark, f"SELECT row, {reasons} FROM customers_quarantine ORDER BY row")

    step("The same file again, joined on the tokenized ssn, adds no row")
    show(spark, MERGE)

    step("The audit table has the counts")
    counts = "operation, outcome, delta_version, rows_checked, rows_failed"
    show(spark, f"SELECT {counts} FROM customers_audit ORDER BY started_at")


def search_for_clear_values() -> None:
    step("No clear value is left behind")
    with open(EXAMPLES / "customers.csv") as file:
        secrets = [row[name] for row in csv.DictReader(file) for name in ("name", "email", "ssn")]
    files = {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}
    if not any(b'"age":"forty"' in content for content in files.values()):
        sys.exit("The search is blind: it misses an unprotected value in the quarantine")
    leaks = [file for file, content in files.items() if any(s.encode() in content for s in secrets)]
    if leaks:
        sys.exit(f"Clear values were found in {', '.join(map(str, leaks))}")
    searched = f"{len(files)} files (tables, store, Spark's log)"
    print(f"Searched {searched} for {len(secrets)} protected values: none found.")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    enter(Path(sys.argv[1]))
    spark = start_spark()
    keep_schema_in_git(spark)
    merge_under_contract(spark)
    spark.stop()
    search_for_clear_values()


if __name__ == "__main__":
    main()
