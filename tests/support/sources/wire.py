"""Servers on loopback that mocks are built on, and that put faults before real servers."""

import contextlib
import http.client
import json
import socket
import threading
import traceback
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

LOOPBACK = "127.0.0.1"


@dataclass
class Request:
    method: str
    target: str
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def segments(self):
        return [unquote(segment) for segment in self.path.split("/")[1:]]

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query, keep_blank_values=True))

    @property
    def json(self):
        return json.loads(self.body or "{}")

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


@dataclass
class Reply:
    body: object = b""  # bytes, or else JSON
    status: int = 200
    headers: dict = field(default_factory=dict)


def page(items, token):
    """The items of a page, and the next page's token or None. The second page is empty."""
    number = int(token or 0)
    if number == 1:
        return [], "2"
    start = max(number - 1, 0) * 2
    more = number == 0 or start + 2 < len(items)
    return items[start : start + 2], str(number + 1) if more else None


class HttpMock:
    """Subclasses write `handle`, which returns a Reply or JSON. `close` raises what it raised."""

    def __init__(self, tls=None):
        self.requests, self.errors, self.pending = [], [], []
        self.lock = threading.RLock()
        self.fails_after = None  # so many more requests
        self.before = None  # called with each request, outside the lock
        mock = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def answer(self):
                body = self.rfile.read(int(self.headers["Content-Length"] or 0))
                reply = mock.meet(Request(self.command, self.path, self.headers, body))
                if reply is None:
                    self.close_connection = True
                    return
                is_raw = isinstance(reply.body, bytes)
                data = reply.body if is_raw else json.dumps(reply.body).encode()
                self.send_response(reply.status)
                for name, value in ({"Content-Type": "application/json"} | reply.headers).items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else data)

            do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = answer

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer((LOOPBACK, 0), Handler)
        self.server.handle_error = lambda *_: None  # a client that hangs up
        if tls:
            self.server.socket = tls.context.wrap_socket(self.server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{LOOPBACK}:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()
        assert not self.errors, self.errors[0]

    def handle(self, request):
        raise NotImplementedError

    def throttled(self):
        """How the service says "slow down"."""
        return Reply({"message": "Too many requests"}, 429, {"Retry-After": "0"})

    def expire_tokens(self):
        """Has it refuse the tokens that it has seen or issued."""
        raise NotImplementedError

    def inject(self, fault, after=2):
        """The request that follows `after` more meets the fault."""
        entry = (len(self.requests) + after, fault)
        self.pending.append(entry)
        return lambda: entry not in self.pending

    def meet(self, request):
        if self.before:
            self.before(request)
        with self.lock:
            due = [entry for entry in self.pending if entry[0] <= len(self.requests)][:1]
            self.requests.append(request)
            for entry in due:
                self.pending.remove(entry)
                if entry[1] != "expire":
                    return self.throttled() if entry[1] == "throttle" else None
                self.expire_tokens()
            if self.fails_after is not None:
                if self.fails_after == 0:
                    return Reply({"message": "Out of order"}, 500)
                self.fails_after -= 1
            try:
                reply = self.handle(request)
            except Exception:
                self.errors.append(traceback.format_exc())
                return Reply({"message": "The mock has failed"}, 501)
            return reply if isinstance(reply, Reply) else Reply(reply)


class HttpProxy(HttpMock):
    """The same faults, before a real server on loopback."""

    def __init__(self, port, tls=None):
        super().__init__(tls)
        self.port = port

    def handle(self, request):
        with contextlib.closing(
            http.client.HTTPConnection(LOOPBACK, self.port, timeout=60)
        ) as real:
            real.request(request.method, request.target, request.body, dict(request.headers))
            reply = real.getresponse()
            own = ("content-length", "transfer-encoding", "connection", "date", "server")
            headers = {k.title(): v for k, v in reply.getheaders() if k.lower() not in own}
            return Reply(reply.read(), reply.status, headers)


class TcpProxy:
    """Before a real server on loopback. It cuts connections once the server has sent some bytes."""

    def __init__(self, port):
        self.target, self.cuts, self.cut_after = port, 0, 0
        self.listener = socket.create_server((LOOPBACK, 0))
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self.accept, daemon=True).start()

    def cut(self, after, times=1):
        self.cuts, self.cut_after = times, after
        return lambda: self.cuts < times

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                server = socket.create_connection((LOOPBACK, self.target))
                for ends in (client, server, False), (server, client, True):
                    threading.Thread(target=self.pump, args=ends, daemon=True).start()

    def pump(self, source, sink, is_reply):
        passed = 0
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                passed += len(data)
                if is_reply and self.cuts and passed > self.cut_after:
                    self.cuts -= 1
                    break
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
        source.close()
