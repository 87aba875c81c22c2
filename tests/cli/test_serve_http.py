"""The listener of `weir serve`: limits, metrics and shutdown."""

import http.client
import json
import signal
import socket
import time

import pytest
from prometheus_client.parser import text_string_to_metric_families

from support.gate import V1
from support.server import Server, eventually, token_entry

MIB = 1 << 20
SCHEMAS = "/api/v1/schemas"


def serve(store, **section):
    (store.root / "weir.yaml").write_text(json.dumps({"formatVersion": 1, "server": section}))
    return Server("--store", store.root)


def connect(server, data=b""):
    client = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    client.sendall(data)
    return client


def head(length, more=""):
    return f"POST {SCHEMAS} HTTP/1.1\r\nContent-Length: {length}\r\n{more}\r\n".encode()


def status_of(client):
    with http.client.HTTPResponse(client) as reply:
        reply.begin()
        reply.read()
        return reply.status


def test_sizes_are_limited(store):
    body = json.dumps({"schema": V1, "to": "avro"}).encode()
    with serve(store) as server:
        path = f"{SCHEMAS}/convert"
        server.request("POST", path, 200, data=body.ljust(16 * MIB))
        server.request("POST", path, 200, data=iter([body[:9], body[9:]]))
        assert "16 MiB" in server.request("POST", path, 413, data=body.ljust(16 * MIB + 1)).text
        server.request("POST", path, 413, data=iter([b" " * MIB] * 17))
        with connect(server, head(1 << 40, "Expect: 100-continue\r\n")) as client:
            assert client.recv(12) == b"HTTP/1.1 413"
        assert "64 KiB" in server.request("GET", SCHEMAS, 431, headers={"A": "a" * 70_000}).text


def test_malformed_requests_are_refused_and_pipelined_ones_answered(store):
    with serve(store) as server:
        for data in [
            b"nonsense\r\n\r\n",
            b"GET /subjects/%ff/versions HTTP/1.1\r\n\r\n",
            b"GET /subjects/%0/versions HTTP/1.1\r\n\r\n",
            head(1, "Content-Length: 2\r\n"),
            head(5, "Transfer-Encoding: chunked\r\n") + b"0\r\n\r\n",
        ]:
            with connect(server, data) as client:
                assert status_of(client) == 400, data
        lines = ["HEAD /healthz HTTP/1.1", "GET //subjects/ HTTP/1.1", "GET /healthz HTTP/1.0"]
        three = "".join(f"{line}\r\n\r\n" for line in lines).encode()
        with connect(server, three) as client, client.makefile("rb") as stream:
            replies = stream.read().split(b"HTTP/1.1 200 OK")[1:]
        assert [r.split(b"\r\n\r\n")[1] for r in replies] == [b"", b"[]", b'{"status":"ok"}']


def test_a_stranger_is_refused_before_the_body_which_is_not_taken_for_a_request(store):
    hidden = b"GET /healthz HTTP/1.1\r\n\r\n"
    with serve(store, tokens=[token_entry("a", "admin")]) as server:
        with connect(server, head(MIB)) as client:
            assert status_of(client) == 401
        with connect(server, head(len(hidden)) + hidden) as client, client.makefile("rb") as stream:
            assert stream.read().count(b"HTTP/1.1") == 1


def test_slow_clients_are_dropped_and_make_room(store):
    with serve(store, limits={"timeoutSeconds": 1, "connections": 3}) as server:
        with (
            connect(server) as silent,
            connect(server, b"GET / HT") as halting,
            connect(server, head(1000)) as dripping,
            connect(server, b"GET /healthz HTTP/1.1\r\n\r\n") as waiting,
        ):
            start = time.monotonic()
            assert status_of(waiting) == 200
            assert time.monotonic() - start > 0.5
            assert silent.recv(1) == halting.recv(1) == dripping.recv(1) == b""
        with connect(server, head(1000)) as dripping, pytest.raises(ConnectionError):  # noqa: PT012
            for _ in range(200):
                dripping.sendall(b" ")
                time.sleep(0.05)


def test_each_caller_has_a_rate_of_their_own(store):
    tokens = [token_entry("a", "viewer"), token_entry("b", "viewer")]
    with serve(store, tokens=tokens, limits={"requestsPerSecond": 3}) as server:
        start = time.monotonic()
        replies = [server.request("GET", SCHEMAS, token="a") for _ in range(30)]
        assert 3 <= sum(reply.ok for reply in replies) <= 3 + 3 * (time.monotonic() - start)
        assert {r.headers["Retry-After"] for r in replies if r.status_code == 429} == {"1"}
        server.get(SCHEMAS, token="b")
        eventually(lambda: server.request("GET", SCHEMAS, token="a").ok)


def test_prometheus_reads_the_metrics(store):
    with serve(store) as server:
        for number in range(3):
            server.get(f"/api/v1/schema-ids/{number + 1}", 404)
        server.get('/no"such', 404)
        families = list(text_string_to_metric_families(server.request("GET", "/metrics").text))
    assert {family.type for family in families} == {"counter", "histogram", "gauge"}
    values = {
        (s.name, s.labels.get("route"), s.labels.get("code", s.labels.get("le"))): s.value
        for family in families
        for s in family.samples
    }
    route, duration = "/api/v1/schema-ids/{id}", "weir_http_request_duration_seconds"
    assert values["weir_http_requests_total", route, "404"] == 3
    assert values["weir_http_requests_total", "none", "404"] == 1
    assert (
        values[f"{duration}_bucket", route, "+Inf"] == values[f"{duration}_count", route, None] == 3
    )
    assert values[f"{duration}_sum", route, None] > 0
    assert (
        values["weir_http_connections", None, None] == values["weir_store_current", None, None] == 1
    )


def is_refused(server):
    try:
        connect(server).close()
    except ConnectionError:
        return True
    return False


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_request_that_has_begun_outlives_the_signal(store, stop):
    body = json.dumps({"subject": "a", "schema": V1}).encode()
    with Server("--store", store.root) as server:
        server.get("/healthz")  # which leaves an idle connection
        with connect(server, head(len(body), "Expect: 100-continue\r\n")) as client:
            assert client.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
            server.process.send_signal(stop)
            eventually(lambda: is_refused(server))
            client.sendall(body)
            assert status_of(client) == 201
        assert server.process.wait(30) == 0
    assert store.json("show", "a")["version"] == 1


def test_a_port_that_is_taken_is_an_error(store):
    with Server("--store", store.root) as server:
        assert "in use" in store.weir("serve", "--port", server.port, status=2).stderr


def test_a_server_keeps_its_working_tree_past_a_hundred_commits(store, tmp_path):
    store.git("init", "--separate-git-dir", tmp_path / "apart.git")
    with Server("--store", store.root) as server:
        for number in range(105):
            server.post("/subjects/s/versions", {"schema": json.dumps(V1 | {"doc": str(number)})})
    assert store.commits() > 105
    assert not (tmp_path / "SCHEMASTORE").exists()
    store.assert_sound()
