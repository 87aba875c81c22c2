"""The tables, and the routes that both services have."""

import itertools
import json
import uuid
from dataclasses import dataclass, field

from support.sources.wire import HttpMock, Reply, page
from support.unity.spark_types import VARCHAR, parse_fields, plain, type_name, type_text

BASE = ["api", "2.1", "unity-catalog"]
CLOCK = itertools.count(1_790_000_000_000, 1000)


@dataclass
class StoredTable:
    fields: list  # Spark's
    format: str = "DELTA"
    type: str = "EXTERNAL"
    comment: str = ""
    location: str = ""
    properties: dict = field(default_factory=dict)
    partitions: list = field(default_factory=list)
    columns: list | None = None  # in place of what `fields` would give
    # These only on Databricks.
    owner: str = "data-platform"
    key: list = field(default_factory=list)
    tags: dict = field(default_factory=dict)
    column_tags: dict = field(default_factory=dict)  # {"email": {"kind": "pii"}}
    upstream: list = field(default_factory=list)  # full names
    origins: dict = field(default_factory=dict)  # {"email": ["main.raw.people.mail"]}
    hidden: bool = False
    more: dict = field(default_factory=dict)  # further members of its description

    def __post_init__(self):
        self.id, self.field_ids = str(uuid.uuid4()), itertools.count(1)
        self.created_at = self.updated_at = next(CLOCK)

    def touch(self):
        self.updated_at = next(CLOCK)

    def column_infos(self):
        columns = []
        for position, own in enumerate(plain(self.fields)):
            column = {key: own[key] for key in ("name", "nullable")} | {"position": position}
            column["type_text"] = own["metadata"].get(VARCHAR, type_text(own["type"]))
            column |= {"type_name": type_name(own["type"]), "type_json": json.dumps(own)}
            if "comment" in own["metadata"]:
                column["comment"] = own["metadata"]["comment"]
            if own["name"] in self.partitions:
                column["partition_index"] = self.partitions.index(own["name"])
            columns.append(column)
        return columns if self.columns is None else self.columns


def error(status, code, message):
    return Reply({"error_code": code, "message": message, "details": []}, status)


def listing(request, member, items):
    if "max_results" not in request.query:
        return error(400, "INVALID_PARAMETER_VALUE", "Too many results: set max_results")
    shown, token = page(items, request.query.get("page_token"))
    return ({member: shown} if shown else {}) | {"next_page_token": token or ""}


class Catalog(HttpMock):
    missing_code = ""

    def __init__(self, tls=None):
        super().__init__(tls)
        self.tables, self.schemas = {}, set()  # by full name
        self.token = "dapi-" + uuid.uuid4().hex
        self.judge = None  # called with each request and the body of its answer
        self.refusals = {}  # the Reply for every path that holds the key

    def put(self, name, fields, **more):
        """Creates or replaces a table. `fields` is a list of Spark's, or as in CREATE TABLE."""
        fields = parse_fields(fields) if isinstance(fields, str) else fields
        more.setdefault("location", "s3://lake/" + name.replace(".", "/"))
        with self.lock:
            self.schemas.add(name.rpartition(".")[0])
            self.tables[name] = StoredTable(fields, **more)
            return self.tables[name]

    def catalogs(self):
        return sorted({schema.split(".")[0] for schema in self.schemas})

    def handle(self, request):
        refusals = [reply for part, reply in self.refusals.items() if part in request.path]
        reply = refusals[0] if refusals else self.route(request)
        if self.judge and not isinstance(reply, Reply):
            self.judge(request, reply)
        return reply

    def route(self, request):
        query = request.query
        match request.method, request.segments[3:] if request.segments[:3] == BASE else []:
            case "GET", ["catalogs"]:
                return listing(request, "catalogs", [*map(self.catalog_info, self.catalogs())])
            case "GET", ["catalogs", name]:
                is_there = name in self.catalogs()
                return self.catalog_info(name) if is_there else self.missing("CATALOG", name)
            case "GET", ["schemas"]:
                if query["catalog_name"] not in self.catalogs():
                    return self.missing("CATALOG", query["catalog_name"])
                names = [n for n in self.schemas if n.startswith(query["catalog_name"] + ".")]
                return listing(request, "schemas", [*map(self.schema_info, sorted(names))])
            case "GET", ["schemas", name]:
                is_there = name in self.schemas
                return self.schema_info(name) if is_there else self.missing("SCHEMA", name)
            case "GET", ["tables"]:
                return self.list_tables(request, f"{query['catalog_name']}.{query['schema_name']}")
            case "GET", ["tables", name]:
                return self.get_table(name)
        return Reply(b"Status: 404\nDescription: Not Found", 404, {"Content-Type": "text/plain"})

    def missing(self, kind, name):
        return error(404, f"{kind}_{self.missing_code}", f"{kind.title()} '{name}' does not exist.")

    def list_tables(self, request, schema):
        if schema not in self.schemas:
            return self.missing("SCHEMA", schema)
        left_out = {"table_constraints", "view_dependencies"}
        left_out |= {
            key for key in ("columns", "properties") if request.query.get(f"omit_{key}") == "true"
        }
        infos = [
            {key: value for key, value in self.table_info(name).items() if key not in left_out}
            for name, table in sorted(self.tables.items())
            if name.startswith(schema + ".") and not table.hidden
        ]
        return listing(request, "tables", infos)

    def get_table(self, name):
        return self.table_info(name) if name in self.tables else self.missing("TABLE", name)

    def catalog_info(self, name):
        return {"name": name}

    def schema_info(self, name):
        catalog, schema = name.split(".")
        return {"name": schema, "catalog_name": catalog, "full_name": name}

    def table_info(self, name):
        table = self.tables[name]
        info = dict(zip(("catalog_name", "schema_name", "name"), name.split("."), strict=True))
        info |= {"table_id": table.id, "table_type": table.type, "columns": table.column_infos()}
        info |= {"created_at": table.created_at, "updated_at": table.updated_at}
        given = {"data_source_format": table.format, "storage_location": table.location}
        given |= {"comment": table.comment, "properties": table.properties}
        return info | {key: value for key, value in given.items() if value} | table.more
