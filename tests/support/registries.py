"""A client for any Confluent-style registry, and a proxy on loopback to put in front of one."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import requests

MEDIA_TYPE = "application/vnd.schemaregistry.v1+json"


@dataclass
class Call:
    method: str
    target: str
    headers: dict
    body: object

    @property
    def parts(self):
        return [unquote(part) for part in urlsplit(self.target).path.split("/")[1:]]

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def registers(self):
        """The subject, if this registers a schema that is not the trial of IMPORT mode."""
        parts = self.parts
        is_real = self.method == "POST" and parts[-1] == "versions" and parts[1] != "_weir-deploy"
        return parts[1] if is_real else None


@contextmanager
def loopback(answer):
    """Yields a URL. `answer(call)` gives `(status, body[, headers])`, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        wbufsize = -1
        disable_nagle_algorithm = True

        def serve(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            body = json.loads(sent) if sent else None
            reply = answer(Call(self.command, self.path, dict(self.headers), body))
            if reply is None:
                self.close_connection = True
                return
            status, body, *headers = reply
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = do_PUT = do_DELETE = serve

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        def handle_error(self, *_):  # clients are killed on purpose
            pass

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def reference(name, subject, version=1):
    return {"name": name, "subject": subject, "version": version}


class Registry:
    def __init__(self, url):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False

    def send(self, method, target, body=None):
        headers = {"Content-Type": MEDIA_TYPE} if body is not None else {}
        return self.session.request(
            method, self.url + target, json=body, headers=headers, timeout=60
        )

    def call(self, method, *parts, body=None, query=""):
        path = "".join("/" + quote(str(part), safe="") for part in parts)
        reply = self.send(method, f"{path}?{query}", body)
        assert reply.ok, f"{method} {path}: {reply.status_code} {reply.text}"
        return reply.json()

    def register(self, subject, schema, kind="AVRO", **more):
        text = schema if kind == "PROTOBUF" else json.dumps(schema)
        body = {"schema": text, "schemaType": kind, **more}
        return self.call("POST", "subjects", subject, "versions", body=body)["id"]

    def force(self, subject, schema, version, schema_id, kind="AVRO", **more):
        """Registers with that number and id."""
        self.set_mode(subject, "IMPORT")
        self.register(subject, schema, kind, version=version, id=schema_id, **more)
        self.call("DELETE", "mode", subject)

    def delete(self, subject, version):
        self.call("DELETE", "subjects", subject, "versions", version)

    def version(self, subject, version):
        return self.call("GET", "subjects", subject, "versions", version, query="deleted=true")

    def ids(self, deleted=False):
        """{"subject@version": id}"""
        query = f"deleted={str(deleted).lower()}"
        return {
            f"{subject}@{version}": self.version(subject, version)["id"]
            for subject in self.call("GET", "subjects", query=query)
            for version in self.call("GET", "subjects", subject, "versions", query=query)
        }

    def set_mode(self, subject, mode):
        self.call("PUT", "mode", *filter(None, [subject]), body={"mode": mode}, query="force=true")

    def mode(self, subject):
        """The subject's own, or None."""
        return self.send("GET", "/mode/" + quote(subject, safe="")).json().get("mode")

    def set_level(self, subject, level):
        self.call("PUT", "config", *filter(None, [subject]), body={"compatibility": level})

    def level(self, subject):
        reply = self.call("GET", "config", subject, query="defaultToGlobal=true")
        return reply["compatibilityLevel"]


class Proxy:
    """Keeps each call. `meddle(call, forward)` may answer in the registry's place."""

    def __init__(self, registry):
        self.registry = Registry(registry.url)
        self.calls = []
        self.meddle = lambda call, forward: forward(call)
        self.url = None

    def forward(self, call):
        reply = self.registry.send(call.method, call.target, call.body)
        return reply.status_code, reply.json() if reply.content else b""

    def answer(self, call):
        self.calls.append(call)
        return self.meddle(call, self.forward)

    def writes(self):
        return [call for call in self.calls if call.method != "GET"]

    def registered(self):
        return [call.registers for call in self.calls if call.registers]


@contextmanager
def proxy_for(registry):
    proxy = Proxy(registry)
    with loopback(proxy.answer) as proxy.url:
        yield proxy
