"""Iceberg's reference servlet, behind a proxy that adds what a hosted catalog has."""

import itertools
import json
import secrets
from contextlib import contextmanager
from urllib.parse import urlencode

from pyiceberg import types
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.exceptions import ValidationError
from pyiceberg.schema import Schema, assign_fresh_schema_ids

from support.iceberg_rest import iceberg_rest_server
from support.sources.base import Platform
from support.sources.wire import LOOPBACK, HttpProxy, Reply, Request, page

PREFIX = "catalogs/main"
WAREHOUSE = "sales & more"
CLIENT = "weir"


def error(status, message):
    return Reply({"error": {"message": message, "type": "RESTException", "code": status}}, status)


class Gateway(HttpProxy):
    """Adds a prefix, tokens, short and empty pages and storage credentials.

    It lists only the top namespace `space`, so that tests can share one servlet.
    """

    def __init__(self, port, space, tls=None):
        super().__init__(port, tls)
        self.space, self.secret, self.storage_key = space, secrets.token_hex(), secrets.token_hex()
        self.tokens, self.expired = set(), set()
        self.spoilt = set()
        self.around = lambda request, forward: forward(request)  # a test's own say

    def expire_tokens(self):
        self.expired |= self.tokens

    def issue_token(self, form):
        wanted = {"grant_type": "client_credentials", "scope": "catalog", "client_id": CLIENT}
        if form != wanted | {"client_secret": self.secret}:
            return Reply({"error": "invalid_client", "error_description": f"Not {form}"}, 401)
        self.tokens.add(token := secrets.token_hex())
        return {"access_token": token, "token_type": "bearer", "expires_in": 3600}

    def handle(self, request):
        if request.path == "/v1/oauth/tokens":
            return self.issue_token(request.form)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token in self.expired:
            return error(419, "Credentials have timed out")
        if token not in self.tokens:
            return error(401, "Not authorized")
        return self.around(request, self.forward)

    def ask(self, request, target):
        reply = super().handle(Request(request.method, target, request.headers, request.body))
        if reply.status == 200:
            reply.body = json.loads(reply.body)
        return reply

    def forward(self, request):
        if request.path == "/v1/config":
            if request.query != {"warehouse": WAREHOUSE}:
                return error(404, "No such warehouse")
            reply = self.ask(request, "/v1/config")
            reply.body["defaults"]["prefix"] = "overridden"
            reply.body["overrides"]["prefix"] = PREFIX
            return reply
        assert request.path.startswith(f"/v1/{PREFIX}/"), request.path
        path = request.path.replace(f"/{PREFIX}", "", 1)
        query = request.query
        token, _ = query.pop("pageToken", None), query.pop("pageSize", None)
        reply = self.ask(request, f"{path}?{urlencode(query)}")
        if reply.status != 200:
            return reply
        if token is not None:
            key = "namespaces" if "namespaces" in reply.body else "identifiers"
            items = [
                each for each in reply.body[key] if key != "namespaces" or each[0] == self.space
            ]
            items, following = page(items, token)
            return Reply({key: items, "next-page-token": following})
        if "metadata" in reply.body:
            reply.body["config"] = {"s3.secret-access-key": self.storage_key}
            reply.body["metadata"].setdefault("properties", {})["fs.secret"] = self.storage_key
            if request.segments[-1] in self.spoilt:
                reply.body["metadata"]["current-schema-id"] = 99
        return reply


def type_of(kind):
    decimal = types.DecimalType(7, 3)
    line = types.StructType(
        types.NestedField(101, "p", decimal), types.NestedField(102, "q", types.IntegerType())
    )
    return {
        "long": types.LongType(),
        "string": types.StringType(),
        "decimal": decimal,
        "nested": types.ListType(100, line, element_required=False),
    }[kind]


def schema_of(table):
    numbered = list(enumerate(table.columns, 1))
    fields = [
        types.NestedField(number, c.name, type_of(c.kind), c.required, c.comment or None)
        for number, c in numbered
    ]
    keys = [number for number, column in numbered if column.key]
    return assign_fresh_schema_ids(Schema(*fields, identifier_field_ids=keys))


def evolve(change, old, table):
    """Raises where Iceberg does not allow the step."""
    had = {field.name for field in old.fields}
    for name in had - {column.name for column in table.columns}:
        change.delete_column(name)
    for c in table.columns:
        if c.name not in had:
            change.add_column(c.name, type_of(c.kind), c.comment or None, c.required)
        elif c.kind != "nested":
            change.update_column(c.name, type_of(c.kind), c.required, c.comment or None)
    change.set_identifier_fields(*[column.name for column in table.columns if column.key])


class IcebergRest(Platform):
    type, platform = "iceberg-rest", "iceberg"
    keeps = frozenset({"nested", "nullability", "comments", "keys", "table_comment"})
    faults = ("throttle", "drop", "expire")
    has_tls = True
    numbers = itertools.count()

    @classmethod
    @contextmanager
    def start(cls):
        with iceberg_rest_server() as port:
            yield port

    def __init__(self, shared, folder, tls=None):
        self.space = f"shop{next(self.numbers)}"
        self.namespace = f"lake.{self.space}"
        # It reads and writes no file, but would warn of the scheme mem://.
        io = {"py-io-impl": "pyiceberg.io.pyarrow.PyArrowFileIO"}
        self.catalog = RestCatalog("lake", uri=f"http://{LOOPBACK}:{shared}", **io)
        self.catalog.create_namespace(self.space)
        self.proxy = Gateway(shared, self.space, tls)
        self.env = {
            "WEIR_SOURCE_ICEBERG": self.proxy.secret,
            "WEIR_SOURCE_STORAGE": self.proxy.storage_key,  # here so that no output may hold it
        }
        self.settings = {
            "url": self.proxy.url,
            "warehouse": WAREHOUSE,
            "catalog": "lake",
            "clientId": CLIENT,
            "clientSecret": "${WEIR_SOURCE_ICEBERG}",
        }

    def close(self):
        self.proxy.close()

    def load(self, name):
        return self.catalog.load_table((self.space, name))

    def post(self, below, body):
        """For what PyIceberg cannot do: it decodes the servlet's separator, and makes no views."""
        target = f"/v1/namespaces/{self.space}{below}"
        reply = self.proxy.ask(Request("POST", target, {}, json.dumps(body).encode()), target)
        assert reply.status == 200, reply.body

    def put(self, table):
        name, properties = (self.space, table.name), {"comment": table.comment}
        if self.catalog.table_exists(name):
            live = self.load(table.name)
            try:
                with live.transaction() as transaction:
                    with transaction.update_schema() as change:
                        evolve(change, live.schema(), table)
                    transaction.set_properties(properties)
            except (ValidationError, ValueError):
                self.drop(table.name)
            else:
                return
        self.catalog.create_table(name, schema_of(table), properties=properties)

    def drop(self, name):
        self.catalog.drop_table((self.space, name))

    def spoil(self, name):
        self.proxy.spoilt.add(name)

    def inject(self, fault):
        return self.proxy.inject(fault, after=5)

    def fail_midway(self):
        self.proxy.fails_after = 10

    def refuse_credentials(self):
        self.env["WEIR_SOURCE_ICEBERG"] = "not-the-secret"


PLATFORMS = [IcebergRest]
