"""Each command in the manual's blocks is run, page by page, in the scene that its page takes for
granted. test_documented_commands.py checks those that stand within a sentence."""

import json
import shutil

import pyarrow
import pyarrow.parquet
import pytest
from fastavro import writer

from support.gate import V1, V2, Clone, new_key
from support.manual import PAGES, Shell, commands_of
from support.neo4j import neo4j_server
from support.observations import table_metadata
from support.receivers import web_server
from support.server import Server
from support.sources.base import Column, Table
from support.sources.hive import Hive4Mock
from support.sources.iceberg_rest import IcebergRest
from support.sources.mongodb import Mongo
from support.sources.postgresql import Postgres
from support.sources.unity import UnityDatabricks, UnityIceberg
from support.store import field, record

ELSEWHERE = {
    "tutorial.md": "tests/spark/test_docs.py",
    "install.md": "tests/package, but for Docker",
    "cluster.md": "tests/spark/test_cluster.py, on a local cluster",
}
NOT_RUN = ("./dev", "bq ")  # the one runs these tests, and the other needs Google
SHOWN_AS_PRINTED = {"migrate.md", "pii.md", "store.md"}


def order(*fields):
    return record(*fields, name="orders")


def struct(*fields):
    return {"type": "struct", "fields": list(fields)}


ORDERS = order(field("id", "long"))
SPARK = struct({"name": "id", "type": "long", "nullable": False, "metadata": {}})
ICEBERG = struct({"id": 1, "name": "id", "type": "long", "required": True})
OBJECT = {"type": "object", "properties": {"id": {"type": "integer"}}}
PROTO = 'syntax = "proto3"; import "shop/money.proto"; message Order { Money total = 1; }'
MONEY = 'syntax = "proto3"; message Money { int64 cents = 1; }'
SQL = "CREATE TABLE shop.orders (id bigint NOT NULL); CREATE TABLE customers (id integer NOT NULL);"
DELTA_LOG = [
    {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}},
    {"metaData": {"id": "t", "format": {"provider": "parquet"}, "schemaString": json.dumps(SPARK)}},
]
PROTECT = [{"property": "protect", "value": {"method": "ff1", "key": "pii", "alphabet": "digits"}}]
CONTRACT = {
    "apiVersion": "v3.1.0",
    "kind": "DataContract",
    "id": "shop.customers",
    "version": "1.0.0",
    "status": "active",
    "customProperties": [{"property": "onFail", "value": "quarantine"}],
    "schema": [
        {
            "name": "customers",
            "properties": [
                {"name": "id", "logicalType": "integer", "primaryKey": True},
                {"name": "ssn", "logicalType": "string", "customProperties": PROTECT},
            ],
        }
    ],
}
FILES = {
    **dict.fromkeys(["orders.avsc", "order.avsc", "v1.avsc", "schemas/other.avsc"], ORDERS),
    **dict.fromkeys(["order.proto", "protos/shop/order.proto"], PROTO),
    **dict.fromkeys(["shop/money.proto", "protos/shop/money.proto"], MONEY),
    **dict.fromkeys(["old/order.proto", "new/order.proto"], MONEY),
    **dict.fromkeys(["order.json", "vendor/schemas/other.json", "../apis/a.schema.json"], OBJECT),
    **dict.fromkeys(["orders.odcs.yaml", "customers.odcs.yaml"], CONTRACT),
    **dict.fromkeys(["dump.sql", "shop.sql"], SQL),
    "v2.avsc": order(field("id", "long"), field("note", "string", default="")),
    "orders-v1.avsc": order(field("id"), field("note", "string"), field("fax", ["null", "string"])),
    "orders-v2.avsc": order(
        field("id", "long"),
        field("remark", "string", aliases=["note"]),
        field("currency", "string", default="EUR"),
    ),
    "shop.avdl": "protocol Shop { record Order { long id; } }",
    "orders.json": [{"name": "id", "type": "INT64"}],
    "orders.spark.json": SPARK,
    "metadata/v3.metadata.json": table_metadata("orders", id="long"),
    "_delta_log/00000000000000000000.json": "".join(json.dumps(each) + "\n" for each in DELTA_LOG),
    "schema.graphql": "type Repository { id: ID! } input CreateIssueInput { title: String! }",
    "petstore.yaml": {"openapi": "3.1.0", "components": {"schemas": {"Pet": OBJECT}}},
    "customers.sql": "CREATE TABLE customers (name text, email text, ssn text, born date);",
    "new.csv": "id,ssn\n1,123-45-6789\n1,123-45-6780\n2,123-45-6781\n",
}


class Scene:
    """A shell in a store that has every file of FILES, ignored. A page's method adds the rest."""

    def __init__(self, shell, folder, request):
        self.shell, self.folder, self.fixture = shell, folder, request.getfixturevalue
        self.is_full = request.config.getoption("--full")
        self.enter(Clone(folder))

    def enter(self, store):
        self.store = store
        self.shell.env["PWD"] = str(store.root)
        for name, content in FILES.items():
            store.write(name, content)
        pyarrow.parquet.write_table(pyarrow.table({"id": [1]}), store.root / "events.parquet")
        with (store.root / "part-0001.avro").open("wb") as file:
            writer(file, ORDERS, [{"id": 1}])
        store.write(".git/info/exclude", "/*\n!/SCHEMASTORE\n!/contracts\n!/weir.yaml\n")

    def platform(self, kind):
        platform = kind(self.fixture("platform_server")(kind), self.folder)
        self.shell.callback(platform.close)
        self.shell.env |= platform.env
        platform.put(Table("orders", [Column("id", "long", required=True), Column("fax")]))
        return platform

    def source(self, name, kind):
        platform = self.platform(kind)
        self.store.settle(sources=[{"name": name, "type": platform.type} | platform.settings])
        return platform

    def registry(self, name, schema=None):
        store = Clone(self.folder, name)
        if schema:
            store.add("orders-value", schema)
        return self.shell.enter_context(Server("--store", store.root)).url

    def postgres_url(self, *made_up):
        platform = self.source("shop", Postgres)
        self.shell.env["PGPASSWORD"] = platform.env["WEIR_SOURCE_PG"]
        self.shell.stand_ins |= dict.fromkeys(made_up, f"postgresql://weir@{platform.address}")
        return platform

    def branch(self, **settings):
        self.store.add("orders-value", V1)
        if settings:
            self.store.settle(**settings)
        self.store.branch("orders-v2")
        self.store.add("orders-value", V2)

    def reviewer(self):
        key, entry = new_key(self.folder, "shop-lead")
        (self.folder / ".ssh").mkdir()
        shutil.copy(key, self.folder / ".ssh" / "id_ed25519")
        stages = [{"stage": "owner"}]
        return {"approvers": [entry], "policies": [{"name": "review", "approval": stages}]}

    def shop(self):
        self.enter(self.fixture("shop").copy(self.folder / "shop"))

    def readme(self):
        self.postgres_url("postgresql://reader@db/shop")

    def alerts(self):
        hook = self.shell.enter_context(web_server())
        self.branch(alerts=[{"name": "incidents", "type": "webhook", "url": hook.url}])

    def analytics(self):
        self.shell.stand_ins["https://weir.example.com"] = self.shell.serve().url

    def api(self):
        def propose():
            self.store.settle(**self.reviewer())
            self.store.branch("orders-v2")
            schema = record(field("id", "long"), field("note", "string", default=""), name="Order")
            self.store.add("orders-value", schema)
            self.store.git("switch", "main")

        self.shell.serve("--branch", "main")
        self.shell.env["BRANCH"] = "orders-v2"
        self.shell.before['curl -H "Authorization: Bearer $TOKEN" "$WEIR/api/v1/appr'] = propose

    def approvals(self):
        self.branch(**self.reviewer())
        self.store.git("clone", "--bare", ".", self.folder / "remote.git")
        self.store.git("remote", "add", "origin", self.folder / "remote.git")
        self.store.git("push", "-u", "origin", "main", "orders-v2")
        self.store.git("switch", "main")
        self.shell.statuses["weir check"] = 1

    def hive(self):
        url = self.platform(Hive4Mock).settings["url"]
        self.shell.stand_ins["thrift://metastore.example.com:9083"] = url

    def iceberg_rest(self):
        self.source("lake", IcebergRest)

    def mongodb(self):
        platform = self.platform(Mongo)
        platform.database.command("updateUser", "weir", pwd="plain")
        self.shell.env["PASSWORD"] = "plain"
        self.shell.stand_ins |= {"reader": "weir", "db.example.com/shop": platform.address}

    def postgresql(self):
        self.postgres_url("postgresql://reader@db.example.com/shop")

    def unity_catalog(self):
        self.source("lakehouse", UnityDatabricks)

    def deploy_tables(self):
        self.shell.stand_ins["lake.shop.orders"] = self.source("lake", IcebergRest).subject(
            "orders"
        )
        self.store.write("orders.iceberg.json", ICEBERG)
        self.shell.type("weir import lake")

    def deploy(self):
        regions = [{"name": "eu", "url": self.registry("eu")}]
        self.store.settle(regions=regions, deployment=[{"subjects": "*", "regions": ["eu"]}])
        self.store.add("orders-value", V1)
        self.shell.statuses["weir plan"] = 1

    def discovery(self):
        self.postgres_url("postgresql://reader@localhost/shop")

    def drift(self):
        platform = self.postgres_url()
        self.shell.type("weir import shop")
        platform.put(Table("orders"))
        self.shell.statuses["weir drift"] = 1

    def graph(self):
        self.shop()

    def jobs(self):
        self.postgres_url()
        self.shell.serve()
        self.shell.stand_ins["status/7"] = "status/1"

    def lineage(self):
        buyer = record(field("zip", "string"), name="Buyer")
        self.store.add("orders-value", record(field("id"), field("amount"), field("buyer", buyer)))
        model = {"resource_type": "model", "name": "revenue", "alias": "revenue", "schema": "gold"}
        metadata = {"dbt_schema_version": "/manifest/v12", "project_name": "shop"}
        manifest = {"metadata": metadata, "nodes": {"model.shop.revenue": model}}
        self.store.write("target/manifest.json", manifest)
        self.shell.serve()

    def neo4j(self):
        if not self.is_full:
            pytest.skip("Neo4j is slow to start: run with --full")
        server = self.shell.enter_context(neo4j_server())
        self.shop()
        self.store.settle(neo4j=server.settings())
        self.shell.env["NEO4J_PASSWORD"] = server.password

    def pii(self):
        self.shell.statuses["weir pii"] = 1

    def registry_page(self):
        self.shell.env["PWD"] = str(self.folder)

    def reports(self):
        self.branch()

    def store_page(self):
        shutil.rmtree(self.store.root / "schemas")
        shutil.copytree(self.store.root / "protos", self.store.root / "schemas" / "protos")
        self.shell.stand_ins["/lake/customers"] = self.store.root

    def sync(self):
        self.source("lakehouse", UnityIceberg).mock.schemas.add("main.sales")

    def takeover(self):
        self.shell.stand_ins["https://registry.example:8081"] = self.registry("first", V1)
        self.shell.stand_ins["https://second.example:8081"] = self.registry("second", V2)
        self.shell.statuses["weir import https://second.example:8081\0"] = 1

    def validate(self):
        self.shell.type(
            "export WEIR_KEYS=~/keys; weir keygen --key pii; weir keygen --key quarantine"
        )
        self.shell.statuses["weir validate"] = 1


def scene_name(page):
    name = page.rpartition("/")[2].removesuffix(".md").replace("-", "_").lower()
    return f"{name}_page" if name in ("folder", "registry", "store") else name


def runnable(page):
    return [each for each in commands_of(page) if not each[0].startswith(NOT_RUN)]


@pytest.mark.parametrize("page", [p for p in PAGES if p not in ELSEWHERE and runnable(p)])
def test_a_page(page, tmp_path, request):
    with Shell(tmp_path) as shell:
        getattr(Scene(shell, tmp_path, request), scene_name(page), lambda: None)()
        for command, shown in runnable(page):
            printed = shell.type(command)
            if page in SHOWN_AS_PRINTED and shown:
                assert printed.splitlines() == shown


def test_no_block_is_overlooked():
    assert sum(len(runnable(page)) for page in PAGES if page not in ELSEWHERE) > 90
