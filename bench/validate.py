"""`weir validate` against DuckDB, counting the failures of ten rules in one Parquet file.

Each run is a process of its own on the same two cores, and the two take turns. Weir's time is its
whole process. DuckDB's is its queries alone, without starting Python or loading the library.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

WEIR = Path(__file__).resolve().parent.parent / "build/bin/weir"
CORES = 2
MEMORY_TARGET_MB = 300

CONTRACT = r"""
apiVersion: v3.1.0
kind: DataContract
id: bench.orders
version: 1.0.0
status: active
customProperties: [{property: onFail, value: quarantine}]
schema:
  - name: orders
    properties:
      - {name: id, logicalType: integer, unique: true}
      - {name: customer, logicalType: integer, required: true}
      - name: email
        logicalType: string
        logicalTypeOptions: {pattern: '^[a-z0-9.]+@[a-z0-9]+\.[a-z]+$'}
      - {name: name, logicalType: string, required: true, logicalTypeOptions: {maxLength: 20}}
      - name: country
        logicalType: string
        quality:
          - {metric: invalidValues, arguments: {validValues: [DE, FR, GB, JP, US]}, mustBe: 0}
      - {name: amount, logicalType: number, logicalTypeOptions: {minimum: 0, maximum: 10000}}
      - {name: quantity, logicalType: integer, logicalTypeOptions: {minimum: 1}}
      - {name: ordered, logicalType: date, logicalTypeOptions: {minimum: '2020-01-01'}}
"""

# What breaks each rule but `unique`.
FAILS = {
    "required customer": "customer IS NULL",
    "pattern email": r"NOT regexp_matches(email, '^[a-z0-9.]+@[a-z0-9]+\.[a-z]+$')",
    "required name": "name IS NULL",
    "maxLength name": "length(name) > 20",
    "invalidValues country": "country NOT IN ('DE', 'FR', 'GB', 'JP', 'US')",
    "minimum amount": "amount < 0",
    "maximum amount": "amount > 10000",
    "minimum quantity": "quantity < 1",
    "minimum ordered": "ordered < DATE '2020-01-01'",
}

# Ids are scattered, and about one row in a thousand breaks each rule.
ROWS = """
SELECT ((i - (hash(i, 0) % 2000 = 0)::INT + 1) * 2654435761 % 1099511627689)::BIGINT AS id,
       IF(hash(i, 1) % 1000 = 0, NULL, hash(i, 2) % 1000000)::BIGINT AS customer,
       'user.' || hash(i, 3) % 100000000 || IF(hash(i, 4) % 1000 = 0, ' at ', '@')
           || 'shop' || hash(i, 5) % 100 || '.example' AS email,
       CASE hash(i, 6) % 1000 WHEN 0 THEN NULL WHEN 1 THEN repeat('x', 21)
           ELSE 'Name ' || hash(i, 7) % 1000000 END AS name,
       IF(hash(i, 8) % 1000 = 0, 'XX',
          ['DE', 'FR', 'GB', 'JP', 'US'][1 + (hash(i, 9) % 5)::INT]) AS country,
       ((hash(i, 10) % 1002000)::BIGINT - 1000)::DOUBLE / 100 AS amount,
       (hash(i, 11) % 1000)::INT AS quantity,
       DATE '2019-12-30' + (hash(i, 12) % 2000)::INT AS ordered
FROM range($rows) t(i)
"""


@dataclass
class Run:
    counts: dict[str, int]
    seconds: float
    cpu_seconds: float
    peak_mb: float


def generate(data: str, rows: int) -> None:
    import duckdb

    duckdb.execute(f"COPY ({ROWS}) TO $data (FORMAT parquet)", {"rows": rows, "data": data})


def count_in_duckdb(data: str) -> None:
    """Prints the counts and the time.

    Uniqueness is among the rows that pass the others. The quickest way found is to sort the ids
    alone, which beats grouping them, and to judge again only the rows of those that repeat.
    """
    import duckdb

    database = duckdb.connect(config={"threads": CORES})
    database.read_parquet(data).create_view("t")
    flags = ", ".join(f"coalesce({test}, false) AS f{i}" for i, test in enumerate(FAILS.values()))
    names = [f"f{i}" for i in range(len(FAILS))]
    held = " OR ".join(names)
    sums = ", ".join(f"count_if({flag})" for flag in names)
    start, start_cpu = time.perf_counter(), time.process_time()
    [(rows, failed, *by_rule)] = database.sql(
        f"SELECT count(*), count_if({held}), {sums} FROM (SELECT {flags} FROM t)"
    ).fetchall()
    database.execute("""
        CREATE TABLE repeated AS
        SELECT id FROM (SELECT id, lag(id) OVER (ORDER BY id) AS before FROM t) WHERE id = before;
        CREATE TABLE suspects AS SELECT * FROM t SEMI JOIN repeated USING (id)
    """)
    [(shared,)] = database.sql(f"""
        SELECT coalesce(sum(n), 0)
        FROM (SELECT count(*) AS n FROM (SELECT id, {flags} FROM suspects)
              WHERE NOT ({held}) GROUP BY id HAVING n > 1)
    """).fetchall()
    spent = [time.perf_counter() - start, time.process_time() - start_cpu]
    counts = dict(zip(FAILS, by_rule, strict=True))
    print(
        json.dumps([counts | {"unique id": shared, "rows": rows, "failed": failed + shared}, spent])
    )


def measure(command: list[str], status: int) -> tuple[bytes, Run]:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, ended, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(ended) != status:
        sys.exit(f"{command[0]} ended with status {os.waitstatus_to_exitcode(ended)}")
    return output, Run({}, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def run_weir(data: Path, contract: Path) -> Run:
    command = [str(WEIR), "validate", str(data), "--contract", str(contract), "--format", "json"]
    output, run = measure(command, status=1)
    report = json.loads(output)
    run.counts = {f"{rule['rule']} {rule['column']}": rule["failed"] for rule in report["rules"]}
    run.counts |= {"rows": report["rows"], "failed": report["failed"]}
    return run


def run_duckdb(data: Path) -> Run:
    output, run = measure([sys.executable, __file__, "--count", str(data)], status=0)
    run.counts, (run.seconds, run.cpu_seconds) = json.loads(output)
    return run


def spread(values: list[float], digits: int = 2) -> str:
    low, middle, high = min(values), statistics.median(values), max(values)
    return f"{middle:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def summarize(pairs: list[tuple[Run, Run]]) -> None:
    print(f"{len(pairs)} runs each on {CORES} cores: median (range). Counts were equal in all.")
    print(f"{'':14}{'seconds':24}{'CPU seconds':24}peak MB")
    for side, name in enumerate(["weir", "DuckDB"]):
        runs = [pair[side] for pair in pairs]
        wall, cpu = spread([r.seconds for r in runs]), spread([r.cpu_seconds for r in runs])
        print(f"{name:14}{wall:24}{cpu:24}{spread([r.peak_mb for r in runs], 0)}")
    ratios = [ours.seconds / theirs.seconds for ours, theirs in pairs]
    cpu_ratios = [ours.cpu_seconds / theirs.cpu_seconds for ours, theirs in pairs]
    print(f"{'weir / DuckDB':14}{spread(ratios):24}{spread(cpu_ratios)}")
    peak = max(ours.peak_mb for ours, _ in pairs)
    print("no slower than DuckDB:", "met" if statistics.median(ratios) <= 1 else "MISSED")
    print(f"under {MEMORY_TARGET_MB} MB:", "met" if peak < MEMORY_TARGET_MB else "MISSED")


def compare(rows: int, runs: int) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    with tempfile.TemporaryDirectory() as folder:
        data, contract = Path(folder, "orders.parquet"), Path(folder, "orders.odcs.yaml")
        contract.write_text(CONTRACT)
        # A child starts with its parent's peak memory, so this process stays small.
        measure([sys.executable, __file__, "--generate", str(data), "--rows", str(rows)], status=0)
        print(f"{rows:,} rows, {data.stat().st_size / 1e6:.0f} MB of Parquet, in the page cache")
        pairs = [(run_weir(data, contract), run_duckdb(data)) for _ in range(runs)]
    for ours, theirs in pairs:
        assert ours.counts == theirs.counts, (ours.counts, theirs.counts)
        assert all(ours.counts.values()), f"too few rows to break every rule: {ours.counts}"
    summarize(pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--generate", metavar="FILE", help="only write the data")
    parser.add_argument("--count", metavar="FILE", help="only run DuckDB, once")
    options = parser.parse_args()
    if options.generate:
        generate(options.generate, options.rows)
    elif options.count:
        count_in_duckdb(options.count)
    else:
        compare(options.rows, options.runs)


if __name__ == "__main__":
    main()
