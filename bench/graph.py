"""The graph, at 100,000 nodes and 1 M edges: the time to build it at three sizes, and the impact
query in `weir serve` against the documented Cypher in warmed-up Neo4j.

Both are asked over HTTP by one client on a connection that stays open, in alternating rounds. A
time runs from sending the request to having the reply's last byte, unparsed.
"""

import argparse
import base64
import http.client
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench import graph_store, large_store

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

from support.cypher_docs import documented_cypher  # type: ignore  # noqa: E402
from support.neo4j import neo4j_server  # type: ignore  # noqa: E402
from support.server import Server, eventually  # type: ignore  # noqa: E402

WEIR = ROOT / "build/bin/weir"
WORK = ROOT / "build/bench/graph"
TARGET = 10
ROUNDS = 5

Ask = Callable[[str], bytes]


def store_of(domains: int, settings: dict[str, Any]) -> Path:
    return large_store.store_of(
        WORK / str(domains), graph_store.files(domains, settings), bare=True
    )


def seconds_of(*args: object, env: dict[str, str] | None = None) -> float:
    start = time.perf_counter()
    command = [str(arg) for arg in (WEIR, *args)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | (env or {}))
    return time.perf_counter() - start


def time_building(domains: int) -> None:
    per_edge = []
    for size in sorted({max(1, domains // 4), max(1, domains // 2), domains}):
        store = store_of(size, {})
        with Server("--store", store) as server:
            summary = ready_summary(server)
        nodes, edges = (sum(summary[key].values()) for key in ("nodes", "edges"))
        took = min(seconds_of("impact", "shared-value", "--store", store) for _ in range(3))
        per_edge.append(took / edges)
        print(f"weir impact, whole process, {nodes:,} nodes and {edges:,} edges: {took:.2f} s")
    print(f"time per edge, the largest against the smallest: {per_edge[-1] / per_edge[0]:.2f} x")


def ready_summary(server: Any) -> Any:
    path = "/api/v1/graph/summary"
    return eventually(lambda: (reply := server.request("GET", path)).ok and reply.json(), 600)


def asker(url: str, request: Callable[[str], tuple[str, str, bytes | None, dict[str, str]]]) -> Ask:
    connection = http.client.HTTPConnection(url.removeprefix("http://"))

    def ask(subject: str) -> bytes:
        connection.request(*request(subject))
        return connection.getresponse().read()

    return ask


def askers(weir_url: str, neo4j: Any) -> tuple[Ask, Ask]:
    cypher = documented_cypher()["Downstream of a schema"]
    login = base64.b64encode(f"neo4j:{neo4j.password}".encode()).decode()
    headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}

    def body(subject: str) -> bytes:
        query = {"statement": cypher, "parameters": {"subject": subject}, "accessMode": "READ"}
        return json.dumps(query).encode()

    return (
        asker(weir_url, lambda s: ("GET", f"/api/v1/graph/downstream?subject={s}", None, {})),
        asker(neo4j.url, lambda s: ("POST", "/db/neo4j/query/v2", body(s), headers)),
    )


def answer_sizes(ours: Ask, theirs: Ask, subjects: list[str]) -> list[int]:
    sizes = []
    for subject in subjects:
        ids = sorted(node["id"] for node in json.loads(ours(subject))["impacted"])
        if ids != sorted(row[0] for row in json.loads(theirs(subject))["data"]["values"]):
            raise SystemExit(f"Weir and Neo4j disagree on {subject}")
        sizes.append(len(ids))
    return sizes


def times_of(ask: Ask, subjects: list[str], seconds: float) -> list[float]:
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        ask(subjects[len(times) % len(subjects)])
        times.append(time.perf_counter() - start)
    return times


def compare(name: str, urls: tuple[str, Any], subjects: list[str], warm_up: float) -> None:
    size = statistics.median(answer_sizes(*askers(*urls), subjects))
    times: tuple[list[float], list[float]] = ([], [])
    times_of(askers(*urls)[1], subjects, warm_up)
    for _ in range(ROUNDS):
        for ask, taken in zip(askers(*urls), times, strict=True):
            taken += times_of(ask, subjects, warm_up / 20)
    ours, theirs = (statistics.median(taken) * 1000 for taken in times)
    verdict = "met" if theirs >= TARGET * ours else "MISSED"
    print(
        f"impact of {name}, {size:,.0f} nodes: Weir {ours:.2f} ms, Neo4j {theirs:.2f} ms, "
        f"{theirs / ours:.1f} x (target {TARGET}: {verdict})",
        flush=True,
    )


def time_queries(domains: int, warm_up: float) -> None:
    with neo4j_server(("-Xms2g", "-Xmx2g"), page_cache="1g") as neo4j:
        store = store_of(domains, {"neo4j": neo4j.settings()})
        for name in ("the first", "a second, with nothing to do"):
            took = seconds_of("graph", "sync", "--store", store, env=neo4j.env)
            print(f"weir graph sync, {name}: {took:.1f} s", flush=True)
        # Without the settings, so that no mirror is at work meanwhile.
        with Server("--store", store_of(domains, {})) as server:
            ready_summary(server)
            topics = [
                graph_store.dataset(domain, 0, domain % graph_store.WIDTH)["topic"] + "-value"
                for domain in range(domains)
            ]
            compare("a domain's topic", (server.url, neo4j), topics, warm_up)
            compare("the shared topic", (server.url, neo4j), ["shared-value"], warm_up)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--domains", type=int, default=50, help="2,000 nodes each")
    parser.add_argument("--warm-up", type=float, default=60, help="seconds for each of Neo4j's")
    options = parser.parse_args()
    time_building(options.domains)
    time_queries(options.domains, options.warm_up)
    shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
