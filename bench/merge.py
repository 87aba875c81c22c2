"""A governed MERGE against a plain one that writes the same data, and one governed by hand."""

import argparse
from collections.abc import Callable
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession

from bench.harness import RULES, Variant, by_hand, compare, customers, saved, start, twin_tables

TARGET_ROWS, SOURCE_ROWS = 5_000_000, 1_000_000
SMALL_TARGET_ROWS, BATCH_ROWS, BATCH_WARM_UP = 100_000, 1_000, 10


def upsert(spark: SparkSession, source: str) -> Callable[[Path], object]:
    clauses = "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
    return lambda table: spark.sql(
        f"MERGE INTO delta.`{table}` t USING {source} s ON t.id = s.id {clauses}"
    )


def hand_written(spark: SparkSession, source: str) -> Callable[[Path], object]:
    def merge(table: Path) -> None:
        rows = spark.table(source).cache()
        failed = rows.where(f"NOT ({RULES})")
        if not failed.isEmpty():
            failed.write.format("delta").mode("append").save(f"{table}_quarantine")
        if not rows.groupBy("id").count().where("count > 1").isEmpty():
            raise SystemExit("the source repeats a key")
        by_hand(rows).createOrReplaceTempView("passed")
        upsert(spark, "passed")(table)
        rows.unpersist()

    return merge


def arriving(spark: SparkSession, bad: str = "false") -> DataFrame:
    """Half update rows in every file of the target, and half are new."""
    step = 2 * TARGET_ROWS // SOURCE_ROWS
    key = f"if(n % 2 = 0, n DIV 2 * {step}, {TARGET_ROWS} + n)"
    return customers(spark, SOURCE_ROWS, key, salt=1, files=2, bad=bad)


def large(spark: SparkSession, rounds: int) -> None:
    governed, plain = twin_tables(
        spark, customers(spark, TARGET_ROWS, "n", salt=0, files=8), "large"
    )
    clean, dirty = arriving(spark), arriving(spark, bad="n % 200 < 2")
    source = saved(clean, "clean")
    baseline = Variant("plain", plain, upsert(spark, saved(by_hand(clean), "clean_tokens")))
    fewer = Variant(
        "plain, without the 1%", plain, upsert(spark, saved(by_hand(dirty), "dirty_tokens"))
    )
    variants = [
        baseline,
        Variant("Weir, clean rows", governed, upsert(spark, source), baseline, 1.15),
        Variant("by hand, clean rows", plain, hand_written(spark, source), baseline),
        fewer,
        Variant(
            "Weir, 1% quarantined", governed, upsert(spark, saved(dirty, "dirty")), fewer, 1.25
        ),
    ]
    compare(spark, variants, rounds, warm_up=1, fresh=True)


def vectors(spark: SparkSession, rounds: int) -> None:
    enabled = "TBLPROPERTIES (delta.enableDeletionVectors = true)"
    rows = customers(spark, TARGET_ROWS, "n", salt=0, files=8)
    governed, plain = twin_tables(spark, rows, "vectors", enabled)
    tokens = saved(by_hand(arriving(spark)), "delta_tokens", "delta")
    baseline = Variant("plain, Delta source, deletion vectors", plain, upsert(spark, tokens))
    source = saved(arriving(spark), "delta_source", "delta")
    weir = Variant(
        "Weir, Delta source, deletion vectors", governed, upsert(spark, source), baseline, 1.25
    )
    compare(spark, [baseline, weir], rounds, warm_up=1, fresh=True)


def micro(spark: SparkSession, rounds: int) -> None:
    """One table takes batch after batch, as under foreachBatch."""
    rounds *= 3
    governed, plain = twin_tables(
        spark, customers(spark, SMALL_TARGET_ROWS, "n", salt=0, files=2), "small"
    )
    step = 2 * SMALL_TARGET_ROWS // BATCH_ROWS
    batches = [
        customers(
            spark,
            BATCH_ROWS,
            f"if(n % 2 = 0, n DIV 2 * {step}, {(i + 1) * SMALL_TARGET_ROWS} + n)",
            salt=i + 1,
            files=1,
        )
        for i in range(BATCH_WARM_UP + rounds)
    ]

    def in_turn(name: str, frames: list[DataFrame]) -> Callable[[Path], object]:
        merges = iter(
            [upsert(spark, saved(frame, f"{name}_{i}")) for i, frame in enumerate(frames)]
        )
        return lambda table: next(merges)(table)

    baseline = Variant(
        "plain, micro-batch", plain, in_turn("batch_tokens", list(map(by_hand, batches)))
    )
    weir = Variant(
        "Weir, micro-batch with its audit row", governed, in_turn("batch", batches), baseline, 1.25
    )
    compare(spark, [baseline, weir], rounds, warm_up=BATCH_WARM_UP, fresh=False)


def main() -> None:
    cases = {"large": large, "vectors": vectors, "micro": micro}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="three times as many for micro")
    parser.add_argument("--only", choices=cases, action="append")
    args = parser.parse_args()
    spark = start()
    for name in args.only or cases:
        cases[name](spark, args.rounds)


if __name__ == "__main__":
    main()
