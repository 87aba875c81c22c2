"""A server under mixed load, slow and broken clients among it, answers no 5xx and does not grow.

It takes $WEIR_SOAK_SECONDS. `./dev test soak` runs it for ten minutes, and again under
ThreadSanitizer, where a race is a line in the log and a failure at the exit.
"""

import itertools
import json
import os
import random
import socket
import statistics
import struct
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import requests

from support.api import PREFIX, json_body, operations
from support.gate import BREAKING, V1, V2
from support.observations import write_report
from support.receivers import web_server
from support.server import Server, eventually, token_entry
from support.sources.base import Column, Table
from support.sources.folder import Folder
from support.store import field, record

SECONDS = float(os.environ.get("WEIR_SOAK_SECONDS", "8"))
MEASURES_MEMORY = SECONDS >= 600 and "TSAN_OPTIONS" not in os.environ
QUESTIONS = [
    *["/schemas", "/search?q=orders", "/findings", "/proposals", "/approvals", "/contracts"],
    *["/schemas/default/orders-value/latest", "/schemas/default/orders-value/1/outline"],
    *["/graph/summary", "/graph/downstream?subject=orders-value", "/graph/pii", "/graph/unused"],
    *["/analytics", "/alerts", "/discovery/jobs", "/schemas/drift-report", "/lineage/observed"],
]
LOOKUPS = [
    "/schemas/ids/10001",
    "/schemas/ids/99",
    "/subjects",
    "/subjects/orders-value/versions/2",
]
LOOKUPS += ["/metrics", "/healthz", "/ui/schemas"]
EXAMPLES = {
    path: json_body(operation["requestBody"])["example"]
    for method, path, operation in operations()
    if method == "POST"
}
HEAD = (
    b"POST /api/v1/schemas HTTP/1.1\r\nAuthorization: Bearer admin\r\nContent-Length: 900\r\n\r\n"
)
FETCH = b"GET /api/v1/openapi.json HTTP/1.1\r\nAuthorization: Bearer admin\r\n\r\n"


class Client:
    """Each public method is one turn of one kind of client."""

    def __init__(self, server, source, seed):
        self.server, self.source, self.random = server, source, random.Random(seed)
        self.session = requests.Session()
        self.session.trust_env = False
        self.statuses, self.numbers = Counter(), itertools.count()
        self.start = time.monotonic()

    def _ask(self, method, path, body=None, token="admin", **options):
        headers = {"Authorization": f"Bearer {token}"}
        url = self.server.url + path
        reply = self.session.request(
            method, url, json=body, headers=headers, timeout=120, **options
        )
        assert reply.status_code < 500, f"{method} {path}: {reply.text}"
        self.statuses[reply.status_code] += 1
        return reply

    def looks_up(self):
        self._ask("GET", self.random.choice(LOOKUPS))

    def asks(self):
        reply = self._ask("GET", PREFIX + self.random.choice(QUESTIONS))
        assert reply.ok, reply.text

    def computes(self):
        path = self.random.choice(["convert", "compare", "migrate", "check"])
        self._ask("POST", f"{PREFIX}/schemas/{path}", EXAMPLES[f"/schemas/{path}"])

    def _may_add(self):
        """A store keeps every version, and a larger store rightly takes more memory."""
        return not MEASURES_MEMORY or time.monotonic() < self.start + SECONDS / 5

    def writes(self):
        number = next(self.numbers)
        subject = f"s{number % 10}-value"
        new = [record(field("id"), doc=str(number))] if self._may_add() else []
        for schema in (V1, V2, BREAKING, *new):
            self._ask("POST", f"/subjects/{subject}/versions", {"schema": json.dumps(schema)})
        for mode in ("FULL", "BACKWARD"):
            assert self._ask("PUT", f"/config/{subject}", {"compatibility": mode}).ok
        if new and number % 3 == 0:
            assert self._ask("DELETE", f"/subjects/{subject}").ok
            assert self._ask("DELETE", f"/subjects/{subject}?permanent=true").ok
        time.sleep(0.5)

    def reports(self):
        for path in ("/usage", "/lineage"):
            self._ask("POST", PREFIX + path, EXAMPLES[path])
        assert self._ask("POST", f"{PREFIX}/writes", write_report("main.silver.orders")).ok
        time.sleep(0.2)

    def alters_a_source(self):
        number = next(self.numbers)
        if self._may_add():
            self.source.put(Table("orders", [Column(f"c{number % 3}")]))
        self.source.put(Table("fleeting"))
        if number % 2:
            self.source.drop("fleeting")
        assert self._ask("POST", f"{PREFIX}/discovery/scan?source=files", {}).ok
        time.sleep(2)

    def errs(self):
        path = PREFIX + self.random.choice(["/schemas", "/usage", "/lineage", "/schemas/compare"])
        junk = self.random.choice([self.random.randbytes(300), b"[" * 5000, b'{"schema": 1}', b""])
        assert not self._ask("POST", path, data=junk).ok
        assert not self._ask("GET", path, token=self.random.randbytes(8).hex()).ok

    def _connect(self):
        return socket.create_connection(("127.0.0.1", self.server.port), timeout=120)

    def breaks_off(self):
        """In the head, in the body, or before the answer; by closing, or by a reset."""
        whole = self.random.choice([HEAD + b" " * 900, FETCH * 5, self.random.randbytes(200)])
        with self._connect() as client, suppress(ConnectionError):
            linger = struct.pack("ii", self.random.randrange(2), 0)
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
            client.sendall(whole[: self.random.randint(0, len(whole))])

    def drips(self):
        with self._connect() as client, suppress(ConnectionError):
            client.sendall(self.random.choice([b"", HEAD]))
            for byte in HEAD[:60]:
                client.sendall(bytes([byte]))
                time.sleep(0.05)

    def never_reads(self):
        with self._connect() as client, suppress(ConnectionError):
            client.sendall(FETCH * 100)
            time.sleep(3)


KINDS = [name for name in vars(Client) if not name.startswith("_")] + ["looks_up", "asks"]


def resident_megabytes(server):
    pages = Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]
    return int(pages) * os.sysconf("SC_PAGE_SIZE") / 2**20


def test_mixed_load(shop, tmp_path):
    store, source = shop.copy(tmp_path), Folder(None, tmp_path)

    def keep_on(seed, kind):
        client = Client(server, source, seed)
        with client.session:
            while time.monotonic() < end:
                getattr(client, kind)()
                time.sleep(0.005)
        return client.statuses

    with web_server() as hook:
        store.settle(
            sources=[
                {"name": "files", "type": "folder", "schedule": "* * * * * *"} | source.settings
            ],
            alerts=[{"name": "hook", "type": "webhook", "url": hook.url}],
            server={"tokens": [token_entry("admin", "admin")], "limits": {"timeoutSeconds": 2}},
        )
        with Server("--store", store.root) as server, ThreadPoolExecutor(len(KINDS)) as pool:
            for first in ("/findings", "/graph/summary"):  # until there is one, the answer is 503
                server.get(PREFIX + first, token="admin")
            end = time.monotonic() + SECONDS
            clients = [pool.submit(keep_on, *each) for each in enumerate(KINDS)]
            sizes = []
            while time.monotonic() < end and not any(client.done() for client in clients):
                sizes.append(resident_megabytes(server))
                time.sleep(SECONDS / 100)
            end = 0
            statuses = sum((client.result() for client in clients), Counter())
            eventually(lambda: hook.requests)
            server.stop()
            assert server.log() == ""
    fifth = len(sizes) // 5
    by_fifth = [round(statistics.median(sizes[i * fifth :][:fifth])) for i in range(5)]
    print(f"\n{statuses.total():,} answers, by status {dict(statuses)}; megabytes {by_fifth}")
    assert {200, 202, 400, 401, 404, 409} <= set(statuses)
    store.assert_sound()
    if MEASURES_MEMORY:
        assert by_fifth[4] <= 1.05 * by_fifth[2]
