"""`weir import` of 10,000 PostgreSQL tables, and a rescan, against `pg_dump --schema-only` of the
same database. Times are of whole processes, and include the working tree's 50,000 files."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import Any

from bench.corpus import ROOT

sys.path.append(str(ROOT / "tests"))

from support import postgres

WEIR = str(ROOT / "build/bin/weir")
WORK = ROOT / "build/bench/discover"
SCHEMAS = 10
TABLE = """
CREATE TABLE s{schema}.t{number} (
    id bigint PRIMARY KEY, customer_id bigint NOT NULL, email varchar(120),
    status text DEFAULT 'new', amount numeric(12,2), quantity integer NOT NULL, is_gift boolean,
    tags text[], created_at timestamptz NOT NULL, note_{number} text);
COMMENT ON TABLE s{schema}.t{number} IS 'Table {number}';
COMMENT ON COLUMN s{schema}.t{number}.email IS 'Where receipts go';
"""


def measure(command: Sequence[str], env: dict[str, str]) -> tuple[float, float, bytes]:
    """Seconds, the peak resident megabytes, and the output."""
    os.sync()  # so that no run pays for the one before
    start = time.perf_counter()
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} has failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


def verdict(value: float, target: float) -> str:
    return f"target {target:g}: {'met' if value <= target else 'MISSED'}"


def compare(server: Any, tables: int, rounds: int) -> None:
    database = server.new_database()
    script = [f"CREATE SCHEMA s{schema};" for schema in range(SCHEMAS)]
    script += [TABLE.format(schema=number % SCHEMAS, number=number) for number in range(tables)]
    database.run("".join(script) + "ANALYZE;")
    env = database.env
    url = f"postgresql://weir@127.0.0.1:{env['PGPORT']}/{env['PGDATABASE']}"

    times: dict[str, list[float]] = {"dump": [], "added": [], "unchanged": []}
    peak = 0.0
    for number in range(rounds):
        times["dump"].append(measure([str(postgres.BIN / "pg_dump"), "--schema-only"], env)[0])
        store = WORK / str(number)
        subprocess.run([WEIR, "init", store], check=True, capture_output=True)
        for outcome in ("added", "unchanged"):
            command = [WEIR, "import", url, "--store", str(store), "--format", "json"]
            seconds, megabytes, output = measure(command, env)
            report = json.loads(output)
            if report["summary"][outcome] != tables or bool(report["commit"]) != (
                outcome == "added"
            ):
                raise SystemExit(f"not all tables were {outcome}: {report['summary']}")
            times[outcome].append(seconds)
            peak = max(peak, megabytes)

    dump, first, again = (statistics.median(times[key]) for key in times)
    print(f"pg_dump --schema-only, {tables:,} tables: {dump:.2f} s")
    print(f"import: {first:.2f} s, {first / dump:.2f} x pg_dump ({verdict(first / dump, 3)})")
    print(f"rescan: {again:.2f} s, {again / first:.2f} x import ({verdict(again / first, 0.5)})")
    print(f"peak memory: {peak:.0f} MB ({verdict(peak, 500)})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    shutil.rmtree(WORK, ignore_errors=True)
    # pg_dump locks every table.
    with postgres.postgres_server("max_locks_per_transaction=1024") as server:
        compare(server, args.tables, args.rounds)
    shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
