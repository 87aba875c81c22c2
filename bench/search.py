"""The search behind the web UI: reading a store once, a query, and a query after a commit."""

import argparse
import http.client
import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from bench import large_store

FOLDER = Path(__file__).resolve().parent.parent / "build" / "bench" / "search"
QUERIES = {
    "no words": "",
    "the last page": "offset={last}",
    "part of a name": "q=topic-0012",
    "a field that all have": "q=added_in",
    "a word that none has": "q=nowhere",
}


def call(server: http.client.HTTPConnection, path: str, body: object = None) -> Any:
    server.request("POST" if body else "GET", f"/api/v1{path}", json.dumps(body) if body else None)
    reply = server.getresponse()
    answer = json.load(reply)
    if reply.status >= 300:
        raise SystemExit(f"{path}: {answer}")
    return answer


def timed_search(server: http.client.HTTPConnection, query: str) -> tuple[float, int]:
    """The seconds until the answer is whole, and its total."""
    start = time.perf_counter()
    while (found := call(server, f"/search?limit=100&{query}"))["indexing"]:
        time.sleep(0.5)
    return time.perf_counter() - start, found["total"]


def resident_mib(process: int) -> float:
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("RssAnon:")) / 1024


def measure(server: http.client.HTTPConnection, process: int, subjects: int) -> None:
    before = resident_mib(process)
    seconds, total = timed_search(server, "")
    print(f"Reading {total:,} subjects: {seconds:.1f} s, {resident_mib(process) - before:.0f} MiB")
    for name, query in QUERIES.items():
        runs = [timed_search(server, query.format(last=subjects - 100)) for _ in range(21)]
        print(
            f"{name}: {statistics.median(s for s, _ in runs) * 1000:.0f} ms, {runs[0][1]:,} found"
        )
    schema = large_store.schema(0, 2)
    call(server, "/schemas", {"subject": large_store.subject_name(0), "schema": schema})
    seconds, total = timed_search(server, "q=added_in_2")
    print(f"the first search after a commit: {seconds * 1000:.0f} ms, {total} found")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subjects", type=int, default=100_000)
    subjects = parser.parse_args().subjects
    store = large_store.store_of(FOLDER, large_store.files(subjects, 1, 1000), bare=True)
    command = ["weir", "serve", "--port", "0", "--store", str(store)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split("//")[1].strip() if process.stdout else ""
            measure(http.client.HTTPConnection(address), process.pid, subjects)
        finally:
            process.terminate()


if __name__ == "__main__":
    main()
