"""Snowflake's SQL API, version 2."""

import base64
import gzip
import hashlib
import json
import time
import uuid

import jwt
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from support.sources.cloud import MockedPlatform, bearer, pem, rsa_key
from support.sources.snowflake_catalog import (
    TEXT,
    Catalog,
    CatalogTable,
    SqlError,
    number,
    structured,
)
from support.sources.wire import HttpMock, Reply

TYPES = {
    "long": number(),
    "string": TEXT,
    "decimal": number(7, 3),
    "nested": structured("ARRAY", of=structured("OBJECT", p=number(7, 3), q=number())),
}


def key_rows(name, *columns):
    return [
        {"constraint_name": name, "column_name": column, "key_sequence": position}
        for position, column in enumerate(columns, 1)
    ]


class SnowflakeMock(HttpMock):
    def __init__(self, tls=None):
        super().__init__(tls)
        self.catalog = Catalog()
        self.subject = "MYORG-SHOP.WEIR"
        self.tokens = {}  # by their type, besides key pairs
        self.issued_after = 0
        self.results = {}  # the first reply and the partitions, by handle
        self.polls = []  # the statuses of the next statement, before its 200
        self.loses_a_row = False
        self.statements, self.replies = [], []

    def expire_tokens(self):
        """A token that is signed again in the same second is the same token."""
        self.issued_after = int(time.time())
        time.sleep(max(self.issued_after + 1 - time.time(), 0))

    def admits(self, request):
        kind = request.headers["X-Snowflake-Authorization-Token-Type"]
        if kind != "KEYPAIR_JWT":
            return bearer(request) == self.tokens.get(kind)
        key = rsa_key().public_key()
        digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo))
        issuer = f"{self.subject}.SHA256:{base64.b64encode(digest.digest()).decode()}"
        try:
            claims = jwt.decode(
                bearer(request), key, ["RS256"], issuer=issuer, subject=self.subject
            )
        except jwt.InvalidTokenError:
            return False
        return claims["iat"] > self.issued_after and claims["exp"] - claims["iat"] <= 3600

    def handle(self, request):
        assert request.headers["User-Agent"]
        assert request.headers["Accept"] == "application/json"
        assert request.segments[:3] == ["api", "v2", "statements"]
        if not self.admits(request):
            return Reply({"code": "390144", "message": "JWT token is invalid."}, 401)
        if request.method == "POST":
            assert request.headers["Content-Type"] == "application/json"
            reply = self.submit(request.json)
        elif "partition" in request.query:
            rows = self.results[request.segments[3]][1][int(request.query["partition"])]
            data = json.dumps({"data": rows[self.loses_a_row :]}).encode()
            return Reply(gzip.compress(data), headers={"Content-Encoding": "gzip"})
        else:
            reply = self.status(request.segments[3])
        self.replies.append((request, reply))
        return reply

    def submit(self, body):
        handle, bindings = str(uuid.uuid4()), body.get("bindings", {})
        self.statements.append(body["statement"])
        bound = [bindings[str(index + 1)]["value"] for index in range(len(bindings))]
        try:
            columns, rows = self.catalog.run(body["statement"], bound)
        except SqlError as error:
            code, message = error.args
            return Reply({"code": code, "message": message, "statementHandle": handle}, 422)
        rows = [[cell if cell is None else str(cell) for cell in row] for row in rows]
        size = max(2, len(rows) // 3)
        partitions = [rows[start : start + size] for start in range(0, len(rows) or 1, size)]
        metadata = {
            "numRows": len(rows),
            "format": "jsonv2",
            "rowType": [{"name": name, "type": "text", "nullable": True} for name in columns],
            "partitionInfo": [{"rowCount": len(partition)} for partition in partitions],
        }
        first = {"statementHandle": handle, "resultSetMetaData": metadata, "data": partitions[0]}
        self.results[handle] = first, partitions
        return self.status(handle)

    def status(self, handle):
        if self.polls:
            running = {"code": "333334", "message": "In progress.", "statementHandle": handle}
            return Reply(running, self.polls.pop(0))
        return Reply({"code": "090001"} | self.results[handle][0])


class Snowflake(MockedPlatform):
    type = platform = "snowflake"
    keeps = frozenset(
        {"nested", "nullability", "comments", "keys", "column_tags", "table_comment", "table_tags"}
    )
    types = (("long", "decimal(38,0)"), ("int", "decimal(38,0)"), ("decimal", "decimal(7,3)"))
    namespace = "SHOP.PUBLIC"

    def __init__(self, shared, folder, tls=None):
        self.mock = SnowflakeMock(tls)
        self.tables = self.mock.catalog.tables
        self.env = {"WEIR_SOURCE_SNOWFLAKE": pem(rsa_key())}
        self.settings = {
            "account": "myorg-shop",
            "url": self.mock.url,
            "user": "weir",
            "privateKey": "${WEIR_SOURCE_SNOWFLAKE}",
        }

    def fold(self, name):
        return name.upper()

    def put(self, table):
        columns = {
            c.name.upper(): TYPES[c.kind]
            | {"IS_NULLABLE": "NO" if c.required else "YES", "COMMENT": c.comment, "tags": c.tags}
            for c in table.columns
        }
        key = key_rows(str(uuid.uuid4()), *(c.name.upper() for c in table.columns if c.key))
        self.tables["SHOP", "PUBLIC", table.name.upper()] = CatalogTable(
            columns, {"COMMENT": table.comment}, table.tags, {"PRIMARY": key}
        )

    def drop(self, name):
        del self.tables["SHOP", "PUBLIC", name.upper()]

    def spoil(self, name):
        self.tables["SHOP", "PUBLIC", name.upper()].is_broken = True

    def refuse_credentials(self):
        self.env["WEIR_SOURCE_SNOWFLAKE"] = pem(rsa_key("wrong"))


PLATFORMS = [Snowflake]
