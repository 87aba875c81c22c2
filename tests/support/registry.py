"""Confluent's protocol, as tests speak it to `weir serve`."""

import json
import subprocess
from urllib.parse import quote

from support.server import Server
from support.store import Store, field, record


def body(schema, **more):
    return {"schema": schema if isinstance(schema, str) else json.dumps(schema), **more}


def numbered(number):
    """Each differs from all others, and reads them."""
    return record(field(f"f{number}", default=0))


def path_of(subject):
    return "/subjects/" + quote(subject, safe="")


class Registry(Server):
    def register(self, subject, schema, status=200, **more):
        return self.post(path_of(subject) + "/versions", body(schema, **more), status)

    def put(self, path, status=200, **content):
        return self.request("PUT", path, status, json=content).json()

    def delete(self, path, status=200):
        return self.request("DELETE", path, status).json()

    def code(self, method, path, content=None):
        """The error code of a request that must fail."""
        reply = self.request(method, path, json=content)
        code = reply.json()["error_code"]
        assert str(code)[:3] == str(reply.status_code)
        return code

    def refusal(self, subject, schema, **more):
        return self.code("POST", path_of(subject) + "/versions", body(schema, **more))

    def schema(self, schema_id, query=""):
        return json.loads(self.get(f"/schemas/ids/{schema_id}{query}")["schema"])


def bare_copy(store, name="bare"):
    """A bare clone of `store`, beside it. Git's packing is left to the test."""
    bare = Store(store.folder, init=False)
    bare.root = store.folder / name
    settings = ["--config", "gc.autoDetach=false"]
    subprocess.run(["git", "clone", "-q", "--bare", *settings, store.root, bare.root], check=True)
    return bare
