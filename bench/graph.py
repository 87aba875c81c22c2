"""The graph, at 100,000 nodes and 1 M edges: the time to build it at three sizes, and the impact
query in `weir serve` against the documented Cypher in warmed-up Neo4j.

wrk asks each over one connection, a request at a time, in alternating rounds. Their answers are
compared first.
"""

import argparse
import base64
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests

from bench import graph_store, large_store

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

from support.cypher_docs import documented_cypher  # noqa: E402
from support.neo4j import neo4j_server  # noqa: E402
from support.paths import TOOLS  # noqa: E402
from support.server import Server, eventually  # noqa: E402

WEIR = ROOT / "build/bin/weir"
WRK = TOOLS / "servers/bin/wrk"
WORK = ROOT / "build/bench/graph"
TARGET = 10
ROUNDS = 5

SCRIPT = """
local asks, sent = {}, 0
function init(args)
  for i = 3, #args do
    local body = args[2] ~= "" and args[2]:format(args[i]) or nil
    asks[i - 2] = wrk.format(body and "POST" or "GET", args[1]:format(args[i]), nil, body)
  end
end
function request()
  sent = sent + 1
  return asks[sent % #asks + 1]
end
function done(run)
  print(string.format("%d %d %d", run.duration, run.requests, run.errors.status))
end
"""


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


@dataclass
class Side:
    """How one server is asked, with `%s` for the subject."""

    url: str
    path: str
    body: str | None
    headers: dict[str, str]

    def answer(self, subject: str) -> Any:
        session = requests.Session()
        session.trust_env = False
        url = self.url + self.path.replace("%s", subject)
        body = self.body and self.body.replace("%s", subject)
        return session.request(
            "POST" if body else "GET", url, data=body, headers=self.headers
        ).json()

    def milliseconds(self, subjects: list[str], seconds: int) -> float:
        """The mean time of a request."""
        script = WORK / "ask.lua"
        script.write_text(SCRIPT)
        command = [str(WRK), "-t1", "-c1", f"-d{seconds}s", "--timeout=60s", f"--script={script}"]
        command += [f"--header={name}: {value}" for name, value in self.headers.items()]
        command += [self.url, "--", self.path, self.body or "", *subjects]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        microseconds, answered, failed = map(int, output.splitlines()[-1].split())
        if failed or not answered:
            raise SystemExit(output)
        return microseconds / answered / 1000


def sides(weir_url: str, neo4j: Any) -> tuple[Side, Side]:
    cypher = documented_cypher()["Downstream of a schema"]
    query = {"statement": cypher, "parameters": {"subject": "%s"}, "accessMode": "READ"}
    login = base64.b64encode(f"neo4j:{neo4j.password}".encode()).decode()
    headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
    return (
        Side(weir_url, "/api/v1/graph/downstream?subject=%s", None, {}),
        Side(neo4j.url, "/db/neo4j/query/v2", json.dumps(query), headers),
    )


def compare(name: str, weir: Side, neo4j: Side, subjects: list[str], warm_up: int) -> None:
    sizes = []
    for subject in subjects:
        ids = sorted(node["id"] for node in weir.answer(subject)["impacted"])
        if ids != sorted(row[0] for row in neo4j.answer(subject)["data"]["values"]):
            raise SystemExit(f"Weir and Neo4j disagree on {subject}")
        sizes.append(len(ids))
    neo4j.milliseconds(subjects, warm_up)
    seconds = max(1, warm_up // 20)
    rounds = [
        [side.milliseconds(subjects, seconds) for side in (weir, neo4j)] for _ in range(ROUNDS)
    ]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    verdict = "met" if theirs >= TARGET * ours else "MISSED"
    print(
        f"impact of {name}, {statistics.median(sizes):,.0f} nodes: Weir {ours:.2f} ms, "
        f"Neo4j {theirs:.2f} ms, {theirs / ours:.1f} x (target {TARGET}: {verdict})",
        flush=True,
    )


def time_queries(domains: int, warm_up: int) -> None:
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
            compare("a domain's topic", *sides(server.url, neo4j), topics, warm_up)
            compare("the shared topic", *sides(server.url, neo4j), ["shared-value"], warm_up)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--domains", type=int, default=50, help="2,000 nodes each")
    parser.add_argument("--warm-up", type=int, default=60, help="seconds for each of Neo4j's")
    options = parser.parse_args()
    time_building(options.domains)
    time_queries(options.domains, options.warm_up)
    shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
