"""A throw-away mongod on loopback, which wants a password."""

import itertools
import secrets
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pymongo

from support.postgres import BIN, free_port
from support.sources.base import Platform
from support.sources.wire import LOOPBACK, TcpProxy

LINE = {
    "bsonType": "object",
    "properties": {"p": {"bsonType": "decimal"}, "q": {"bsonType": "int"}},
}
NUMBERS = itertools.count()


@contextmanager
def mongo_server(*flags):
    port, password = free_port(), secrets.token_hex()
    with tempfile.TemporaryDirectory(prefix="weir-mongodb-") as folder:
        log = Path(folder) / "log"
        command = [BIN / "mongod", "--dbpath", folder, "--bind_ip", LOOPBACK, "--port", str(port)]
        command += ["--auth", "--nounixsocket", "--wiredTigerCacheSizeGB", "0.25", *flags]
        command += ["--setParameter", "diagnosticDataCollectionEnabled=false"]
        with log.open("w") as output, subprocess.Popen(command, stdout=output) as server:
            try:
                while "Waiting for connections" not in log.read_text():
                    assert server.poll() is None, log.read_text()
                    time.sleep(0.05)
                with pymongo.MongoClient(LOOPBACK, port) as first:
                    first.admin.command("createUser", "root", pwd=password, roles=["root"])
                with pymongo.MongoClient(
                    LOOPBACK, port, username="root", password=password
                ) as root:
                    yield SimpleNamespace(port=port, client=root)
            finally:
                server.kill()


class Mongo(Platform):
    type = platform = "mongodb"
    keeps = frozenset({"nested", "nullability", "comments", "table_comment"})
    types = (("long", "int64"), ("int", "int32"), ("decimal", "decimal"))
    faults = ("drop",)
    has_tls = True

    @classmethod
    @contextmanager
    def start(cls):
        with mongo_server() as server:
            yield server

    def __init__(self, shared, folder, tls=None):
        self.stack = ExitStack()
        if tls:
            both = folder / "mongod.pem"
            both.write_text((folder / "key.pem").read_text() + Path(tls.file).read_text())
            flags = ["--tlsMode", "allowTLS", "--tlsCertificateKeyFile", both]
            flags += ["--tlsCAFile", tls.file, "--tlsAllowConnectionsWithoutCertificates"]
            shared = self.stack.enter_context(mongo_server(*flags))
        self.client, self.namespace = shared.client, f"shop{next(NUMBERS)}"
        self.database = self.client[self.namespace]
        password = f"{secrets.token_hex()}@:/?%"
        self.database.command("createUser", "weir", pwd=password, roles=["read"])
        self.proxy = TcpProxy(shared.port)
        self.stack.callback(self.proxy.close)
        self.address = f"{LOOPBACK}:{self.proxy.port}/{self.namespace}"
        self.env = {"WEIR_SOURCE_MONGO": password}
        self.settings = {
            "url": f"mongodb://{self.address}{'?tls=true' if tls else ''}",
            "user": "weir",
            "password": "${WEIR_SOURCE_MONGO}",
        }

    def close(self):
        self.stack.close()

    def put(self, table):
        def described(schema, comment):
            return schema | ({"description": comment} if comment else {})

        def type_of(kind):
            return {"bsonType": "array", "items": LINE} if kind == "nested" else {"bsonType": kind}

        properties = {c.name: described(type_of(c.kind), c.comment) for c in table.columns}
        required = [c.name for c in table.columns if c.required]
        schema = {"bsonType": "object", "required": required, "properties": properties}
        self.drop(table.name)
        validator = {"$jsonSchema": described(schema, table.comment)}
        self.database.create_collection(table.name, validator=validator)

    def drop(self, name):
        self.database.drop_collection(name)

    def spoil(self, name):
        self.drop(name)
        self.database["good"].insert_one({"id": "x"}, bypass_document_validation=True)
        failing = [{"$project": {"id": {"$toInt": "$id"}}}, {"$match": {"id": 1}}]
        self.database.create_collection(name, viewOn="good", pipeline=failing)

    def inject(self, fault):
        return self.proxy.cut(after=900)

    def fail_midway(self):
        self.proxy.cut(after=900, times=1000)

    def refuse_credentials(self):
        self.env["WEIR_SOURCE_MONGO"] = "not-the-password"


PLATFORMS = [Mongo]
