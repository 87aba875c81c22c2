"""A governed append against a plain one that writes the same data."""

import argparse
from collections.abc import Callable
from pathlib import Path

from pyspark.sql import SparkSession

from bench.harness import Variant, by_hand, compare, customers, saved, start, twin_tables

ROWS = 5_000_000


def append(spark: SparkSession, source: str) -> Callable[[Path], object]:
    return lambda table: spark.table(source).write.format("delta").mode("append").save(str(table))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    spark = start()
    governed, plain = twin_tables(
        spark, customers(spark, 1000, "-1 - n", salt=0, files=1), "appended"
    )
    rows = customers(spark, ROWS, "n", salt=1, files=8)
    baseline = Variant("plain append", plain, append(spark, saved(by_hand(rows), "tokens")))
    weir = Variant("Weir append", governed, append(spark, saved(rows, "clear")), baseline, 1.5)
    compare(spark, [baseline, weir], rounds, warm_up=1, fresh=True)


if __name__ == "__main__":
    main()
