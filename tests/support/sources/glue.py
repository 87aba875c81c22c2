"""Glue's Data Catalog, as a mock and as moto, and its Schema Registry."""

import contextlib
import json
import logging
import uuid

from support.sources.aws import REGION, AwsError, AwsMock, AwsPlatform, client, paged
from support.sources.wire import LOOPBACK, HttpProxy

HIVE_TYPES = {
    "long": "bigint",
    "string": "string",
    "decimal": "decimal(7,3)",
    "nested": "array<struct<p:decimal(7,3),q:int>>",
}
DECIMAL = {"type": "bytes", "logicalType": "decimal", "precision": 7, "scale": 3}
LINE = [{"name": "p", "type": DECIMAL}, {"name": "q", "type": "int"}]
AVRO_TYPES = {
    "long": "long",
    "string": "string",
    "decimal": DECIMAL,
    "nested": {"type": "array", "items": {"type": "record", "name": "line", "fields": LINE}},
}
ARN = f"arn:aws:glue:{REGION}:111122223333:schema"


def found(holder, key):
    if key not in holder:
        raise AwsError("EntityNotFoundException", f"{key} is not found")
    return holder[key]


class GlueMock(AwsMock):
    service = "glue"

    def __init__(self, tls=None):
        super().__init__(tls)
        self.databases = {"empty": {}, "other": {}, "shop": {}}
        self.registries = {"empty": {}, "other": {}, "shop": {}}
        self.versions = {}  # by id

    def register(self, name, text, data_format="AVRO", status="AVAILABLE", **members):
        new = {"SchemaArn": f"{ARN}/shop/{name}", "Compatibility": "BACKWARD", "ids": []}
        schema = self.registries["shop"].setdefault(name, new)
        schema.update(members, DataFormat=data_format)
        schema["ids"].append(str(uuid.uuid4()))
        self.versions[schema["ids"][-1]] = {
            "SchemaVersionId": schema["ids"][-1],
            "VersionNumber": len(schema["ids"]),
            "Status": status,
            "DataFormat": data_format,
            "SchemaDefinition": text,
        }

    def get_databases(self, given):
        return paged("DatabaseList", [{"Name": name} for name in self.databases], given)

    def get_tables(self, given):
        tables = found(self.databases, given["DatabaseName"])
        return paged("TableList", list(tables.values()), given)

    def get_table(self, given):
        return {"Table": found(found(self.databases, given["DatabaseName"]), given["Name"].lower())}

    def list_registries(self, given):
        return paged("Registries", [{"RegistryName": name} for name in self.registries], given)

    def list_schemas(self, given):
        schemas = found(self.registries, given["RegistryId"]["RegistryName"])
        return paged("Schemas", [{"SchemaName": name} for name in schemas], given)

    def schema(self, identity):
        if "SchemaArn" in identity:
            assert len(identity) == 1
            registry, name = identity["SchemaArn"].split("/")[1:]
        else:
            registry, name = identity["RegistryName"], identity["SchemaName"]
        return found(found(self.registries, registry), name)

    def get_schema(self, given):
        schema = self.schema(given["SchemaId"])
        return {key: value for key, value in schema.items() if key not in ("ids", "Tags")}

    def list_schema_versions(self, given):
        newest_first = [self.versions[each] for each in self.schema(given["SchemaId"])["ids"][::-1]]
        keys = ("SchemaVersionId", "VersionNumber", "Status")
        return paged("Schemas", [{key: each[key] for key in keys} for each in newest_first], given)

    def get_schema_version(self, given):
        if "SchemaVersionId" in given:
            return found(self.versions, given["SchemaVersionId"])
        number = given["SchemaVersionNumber"].get("VersionNumber", 0)
        return self.versions[self.schema(given["SchemaId"])["ids"][number - 1]]

    def get_tags(self, given):
        return {"Tags": self.schema({"SchemaArn": given["ResourceArn"]}).get("Tags", {})}


def table_input(table):
    columns = [
        {"Name": c.name, "Type": HIVE_TYPES[c.kind], "Comment": c.comment} for c in table.columns
    ]
    storage = {"Columns": columns, "Location": f"s3://lake/{table.name}"}
    return {"Name": table.name, "Description": table.comment, "StorageDescriptor": storage}


class Glue(AwsPlatform):
    type = platform = "glue"
    keeps = frozenset({"nested", "comments", "table_comment"})
    namespace = "glue.shop"

    def __init__(self, shared, folder, tls=None):
        self.serve(GlueMock(tls))
        self.tables = self.mock.databases["shop"]

    def put(self, table):
        self.tables[table.name] = table_input(table) | {"UpdateTime": 1700000000.5}

    def drop(self, name):
        del self.tables[name]

    def spoil(self, name):
        self.tables[name]["StorageDescriptor"]["Columns"][0]["Type"] = "struct<a:"


class GlueOnMoto(AwsPlatform):
    type = platform = "glue"
    keeps, namespace = Glue.keeps, Glue.namespace
    faults, has_tls, refuse_credentials = (), False, None

    @classmethod
    @contextlib.contextmanager
    def start(cls):
        from moto.server import ThreadedMotoServer  # it takes seconds to load

        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        server = ThreadedMotoServer(LOOPBACK, 0, verbose=False)
        server.start()
        port = server.get_host_and_port()[1]
        yield port, client("glue", f"http://{LOOPBACK}:{port}")
        server.stop()

    def __init__(self, shared, folder, tls=None):
        port, self.glue = shared
        self.glue.create_database(DatabaseInput={"Name": "shop"})
        self.serve(HttpProxy(port))

    def close(self):
        self.glue.delete_database(Name="shop")
        super().close()

    def put(self, table):
        with contextlib.suppress(self.glue.exceptions.EntityNotFoundException):
            self.drop(table.name)
        self.glue.create_table(DatabaseName="shop", TableInput=table_input(table))

    def drop(self, name):
        self.glue.delete_table(DatabaseName="shop", Name=name)

    def fail_midway(self):
        self.mock.fails_after = 1


class GlueSchemas(AwsPlatform):
    type = platform = "glue-schemas"
    holds_tables = False
    keeps = frozenset({"nested", "nullability", "comments", "table_comment", "table_tags"})
    namespace = "shop"

    def __init__(self, shared, folder, tls=None):
        self.serve(GlueMock(tls))

    def put(self, table):
        fields = [
            {"name": c.name, "doc": c.comment, "type": AVRO_TYPES[c.kind]}
            | ({} if c.required else {"type": ["null", AVRO_TYPES[c.kind]], "default": None})
            for c in table.columns
        ]
        text = json.dumps({"type": "record", "name": table.name, "fields": fields})
        self.mock.register(table.name, text, Description=table.comment, Tags=table.tags)

    def drop(self, name):
        del self.mock.registries["shop"][name]

    def spoil(self, name):
        self.mock.deny("GetSchema", lambda given: given["SchemaId"]["SchemaName"] == name)

    def fail_midway(self):
        self.mock.fails_after = 14


PLATFORMS = [Glue, GlueOnMoto, GlueSchemas]
