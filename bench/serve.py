"""`weir serve` on a small and a large bare store: lookups by id, registration and memory.

The baselines are nginx, serving Weir's replies as files, and Apicurio with the small store's
schemas. Each server has one core and wrk has another, and the rounds alternate.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import requests

from bench import large_store

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

from support.apicurio import answers, apicurio_server  # noqa: E402
from support.paths import TOOLS  # noqa: E402
from support.postgres import free_port  # noqa: E402
from support.server import Server, eventually  # noqa: E402

WORK = ROOT / "build" / "bench" / "serve"
VERSIONS = 50
SMALL, LARGE = 20, 2000  # subjects
SERVER_CORE, *_, CLIENT_CORE = sorted(os.sched_getaffinity(0))

# Requests are made beforehand, so that wrk is not what is measured.
RANDOM_IDS = """
local ready = {}
function init(args)
  for id = tonumber(args[1]), tonumber(args[2]) do
    ready[#ready + 1] = wrk.format("GET", wrk.path .. id)
  end
end
function request() return ready[math.random(#ready)] end
"""

NGINX = """
daemon off; master_process off; pid nginx.pid;
events {}
http {
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
  scgi_temp_path t;
  access_log off; keepalive_requests 100000000; open_file_cache max=%d inactive=1h;
  open_file_cache_valid 1h; default_type application/vnd.schemaregistry.v1+json;
  server { listen 127.0.0.1:%d; root .; }
}
"""


@dataclass
class Target:
    url: str
    ids: range
    rates: list[float] = field(default_factory=list)


def program(name: str) -> str:
    servers = TOOLS / "servers"
    found = shutil.which(name, path=f"{servers}/sbin:{servers}/bin:{os.environ['PATH']}")
    return found or sys.exit(f"{name} is not installed")


@contextmanager
def on_core(core: int) -> Iterator[None]:
    """What starts meanwhile stays on that core."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def ids_of(subjects: int) -> range:
    return range(large_store.FIRST_ID, large_store.FIRST_ID + subjects * VERSIONS)


def save_replies(weir: Server, ids: range, folder: Path) -> None:
    """Asks for every id over one connection, which also has the server remember them all."""
    (folder / "schemas/ids").mkdir(parents=True)
    pattern = f"{weir.url}/schemas/ids/[{ids[0]}-{ids[-1]}]"
    command = ["curl", "--silent", "--fail", "--noproxy", "*", "--write-out", "\\n", pattern]
    started = time.perf_counter()
    replies = subprocess.run(command, check=True, capture_output=True).stdout.splitlines()
    each = (time.perf_counter() - started) / len(ids) * 1000
    print(f"{f'first lookup of each of {len(ids):,} ids':<44} {each:9.2f}  ms")
    for index, (schema_id, reply) in enumerate(zip(ids, replies, strict=True)):
        subject, version = divmod(index, VERSIONS)
        if json.loads(json.loads(reply)["schema"]) != large_store.schema(subject, version + 1):
            sys.exit(f"the id {schema_id} gave another schema")
        (folder / f"schemas/ids/{schema_id}").write_bytes(reply)


@contextmanager
def nginx(folder: Path, files: int) -> Iterator[str]:
    port = free_port()
    # It keeps the files open if it may, which is its fastest way.
    most = min(files, os.sysconf("SC_OPEN_MAX") - 200)
    (folder / "nginx.conf").write_text(
        "user nobody nogroup;" * (os.getuid() == 0) + NGINX % (most, port)
    )
    command = [program("nginx"), "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            url = f"http://127.0.0.1:{port}"
            eventually(lambda: answers(f"{url}/schemas/ids/{large_store.FIRST_ID}"))
            yield url
        finally:
            process.terminate()


def register(session: requests.Session, url: str, subject: int, version: int) -> int:
    body = {"schema": json.dumps(large_store.schema(subject, version))}
    reply = session.post(f"{url}/subjects/{large_store.subject_name(subject)}/versions", json=body)
    reply.raise_for_status()
    return int(reply.json()["id"])


def fill_apicurio(session: requests.Session, url: str) -> range:
    ids = [register(session, url, s, v + 1) for s in range(SMALL) for v in range(VERSIONS)]
    if ids != list(range(ids[0], ids[0] + len(ids))):
        sys.exit("Apicurio's ids have gaps")
    return range(ids[0], ids[-1] + 1)


def lookups_per_second(target: Target, seconds: int) -> float:
    command = [
        program("wrk"),
        "-t1",
        "-c32",
        f"-d{seconds}s",
        "--timeout=30s",
        "-s",
        str(WORK / "ids.lua"),
    ]
    command += [f"{target.url}/schemas/ids/", "--", str(target.ids[0]), str(target.ids[-1])]
    with on_core(CLIENT_CORE):
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rate = re.search(r"Requests/sec: +([\d.]+)", output)
    if not rate or "Non-2xx" in output or "Socket errors" in output:
        sys.exit(output)
    return float(rate[1])


def judge(name: str, value: float, target: str, met: bool) -> None:
    print(f"{name:<44} {value:9.2f}  target {target}: {'met' if met else 'MISSED'}", flush=True)


def compare_lookups(targets: dict[str, Target], rounds: int, seconds: int, warm_up: int) -> None:
    for name, target in targets.items():
        lookups_per_second(target, warm_up if name == "Apicurio" else 1)
    for _ in range(rounds):
        for target in targets.values():
            target.rates.append(lookups_per_second(target, seconds))
    rates = {name: statistics.median(target.rates) for name, target in targets.items()}
    for name, target in targets.items():
        spread = f"({min(target.rates):,.0f}-{max(target.rates):,.0f})"
        print(f"{name:<44} {rates[name]:9,.0f}  lookups/s {spread}")
    for size in ("small", "large"):
        for baseline, least in ((f"nginx, {size}", 0.5), ("Apicurio", 5)):
            ratio = rates[f"weir, {size}"] / rates[baseline]
            judge(f"weir, {size} / {baseline}", ratio, f"{least}", ratio >= least)


def compare_registrations(session: requests.Session, servers: dict[str, Server]) -> None:
    """Five new versions in each of twenty subjects, one at a time."""
    seconds: dict[str, list[float]] = {size: [] for size in servers}
    for version in range(VERSIONS + 1, VERSIONS + 6):
        for subject in range(SMALL):
            for size, server in servers.items():
                started = time.perf_counter()
                register(session, server.url, subject, version)
                seconds[size].append(time.perf_counter() - started)
    median = {size: statistics.median(times) for size, times in seconds.items()}
    for size, times in seconds.items():
        name, most = f"registration, {size}", max(times) * 1000
        print(f"{name:<44} {median[size] * 1000:9.1f}  ms (at most {most:.0f})")
    ratio = median["large"] / median["small"]
    judge("registration, large / small", ratio, "3", ratio <= 3)


def peak_megabytes(server: Server) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=4, help="of each server in each round")
    parser.add_argument("--warm-up", type=int, default=60, help="seconds, for Apicurio's JIT")
    options = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    (WORK / "ids.lua").write_text(RANDOM_IDS)
    servers, targets = {}, {}
    with ExitStack() as stack:
        session = stack.enter_context(requests.Session())
        session.trust_env = False
        for size, subjects in (("small", SMALL), ("large", LARGE)):
            store = large_store.build(WORK / size, subjects, VERSIONS, bare=True)
            started, ids = time.perf_counter(), ids_of(subjects)
            with on_core(SERVER_CORE):
                servers[size] = stack.enter_context(Server("--store", store))
            print(f"{'first start, ' + size:<44} {time.perf_counter() - started:9.1f}  s")
            files = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=WORK)))
            save_replies(servers[size], ids, files)
            targets[f"weir, {size}"] = Target(servers[size].url, ids)
            with on_core(SERVER_CORE):
                targets[f"nginx, {size}"] = Target(stack.enter_context(nginx(files, len(ids))), ids)
        with on_core(SERVER_CORE):
            url = stack.enter_context(apicurio_server(java_options=()))
        targets["Apicurio"] = Target(url, fill_apicurio(session, url))
        compare_lookups(targets, options.rounds, options.seconds, options.warm_up)
        compare_registrations(session, servers)
        memory = peak_megabytes(servers["large"])
        judge("peak memory in MB, large", memory, "500", memory < 500)


if __name__ == "__main__":
    main()
