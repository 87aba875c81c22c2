"""A Databricks workspace."""

import base64
import uuid

from support.sources.wire import Reply
from support.unity.catalog import Catalog, error, listing
from support.unity.spark_types import iceberg
from support.unity.warehouse import Warehouse

STORAGE_SECRET = "vended-storage-secret"


def table_ref(name, table_key="name"):
    keys = ("catalog_name", "schema_name", table_key, "name")
    return dict(zip(keys, name.split("."), strict=False))


class Databricks(Catalog):
    missing_code = "DOES_NOT_EXIST"
    client_id = "weir-principal"

    def __init__(self, tls=None):
        super().__init__(tls)
        self.client_secret, self.issued = "dose-" + uuid.uuid4().hex, set()
        self.warehouse = Warehouse(self)

    def expire_tokens(self):
        self.issued.clear()

    def throttled(self):
        reply = error(429, "REQUEST_LIMIT_EXCEEDED", "Too many requests")
        reply.headers["Retry-After"] = "0"
        return reply

    def catalogs(self):
        return [name for name in super().catalogs() if name != "hive_metastore"]

    def route(self, request):
        match request.segments:
            case [".well-known", "databricks-config"]:
                return {"oidc_endpoint": f"{self.url}/oidc"}
            case ["oidc", ".well-known", "oauth-authorization-server"]:
                return {
                    "authorization_endpoint": f"{self.url}/oidc/v1/authorize",
                    "token_endpoint": f"{self.url}/oidc/v1/token",
                }
            case ["oidc", "v1", "token"]:
                return self.issue_token(request)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token != self.token and token not in self.issued:
            return error(403, "PERMISSION_DENIED", "Invalid access token.")
        query = request.query
        match request.segments[1:]:
            case ["2.0", "sql", "statements", *rest]:
                return self.warehouse.route(request, rest)
            case ["2.0", "lineage-tracking", "table-lineage"]:
                return self.table_lineage(query["table_name"])
            case ["2.0", "lineage-tracking", "column-lineage"]:
                origins = self.tables[query["table_name"]].origins.get(query["column_name"])
                return {"upstream_cols": [table_ref(o, "table_name") for o in origins or []]}
            case ["2.1", "unity-catalog", "entity-tag-assignments", kind, name, "tags"]:
                return self.tags(request, kind, name)
            case ["2.1", "unity-catalog", "iceberg-rest", "v1", "config"]:
                return {"defaults": {}, "overrides": {"prefix": f"catalogs/{query['warehouse']}"}}
            case [
                "2.1",
                "unity-catalog",
                "iceberg-rest",
                "v1",
                "catalogs",
                c,
                "namespaces",
                s,
                "tables",
                t,
            ]:
                return self.iceberg_table(self.tables[f"{c}.{s}.{t}"])
        return super().route(request)

    def issue_token(self, request):
        pair = base64.b64encode(f"{self.client_id}:{self.client_secret}".encode()).decode()
        if request.headers["Authorization"] != f"Basic {pair}":
            return Reply({"error": "invalid_client"}, 401)
        assert request.form == {"grant_type": "client_credentials", "scope": "all-apis"}
        self.issued.add(token := uuid.uuid4().hex)
        return {"access_token": token, "token_type": "Bearer", "expires_in": 3600}

    def catalog_info(self, name):
        kind = "SYSTEM_CATALOG" if name == "system" else "MANAGED_CATALOG"
        return {"name": name, "full_name": name, "metastore_id": "m-1", "catalog_type": kind}

    def get_table(self, name):
        name = name.lower()
        if name in self.tables and self.tables[name].hidden:
            return error(403, "PERMISSION_DENIED", f"User does not have SELECT on Table '{name}'.")
        return super().get_table(name)

    def table_info(self, name):
        table = self.tables[name]
        info = {"full_name": name, "metastore_id": "m-1", "owner": table.owner}
        if table.key:
            key = {"name": "pk", "child_columns": table.key}
            info["table_constraints"] = [{"primary_key_constraint": key}]
        return info | super().table_info(name)

    def tags(self, request, kind, name):
        parts = name.split(".", 3)
        table = self.tables[".".join(parts[:3])]
        assert (kind, len(parts)) in [("tables", 3), ("columns", 4)]
        tags = table.tags if kind == "tables" else table.column_tags.get(parts[3].strip("`"), {})
        assigned = [
            {"entity_type": kind, "entity_name": name, "tag_key": key, "tag_value": value}
            for key, value in tags.items()
        ]
        return listing(request, "tag_assignments", assigned) if assigned else {}

    def table_lineage(self, name):
        readers = [other for other, table in self.tables.items() if name in table.upstream]
        hops = {"upstreams": self.tables[name].upstream, "downstreams": readers}
        file = {"fileInfo": {"path": "s3://landing/batch"}}
        return {
            key: [file, *({"tableInfo": table_ref(other)} for other in others)]
            for key, others in hops.items()
            if others
        }

    def iceberg_table(self, table):
        schema = iceberg({"fields": table.fields}, table.field_ids) | {"schema-id": 1}
        metadata = {"format-version": 2, "table-uuid": table.id, "location": table.location}
        metadata |= {"last-updated-ms": table.updated_at, "last-sequence-number": 0}
        metadata |= {"schemas": [schema, {"type": "struct", "schema-id": 0, "fields": []}]}
        metadata |= {"current-schema-id": 1, "last-column-id": 1000, "last-partition-id": 999}
        metadata |= {"partition-specs": [{"spec-id": 0, "fields": []}], "default-spec-id": 0}
        metadata |= {"sort-orders": [{"order-id": 0, "fields": []}], "default-sort-order-id": 0}
        return {"metadata": metadata, "config": {"s3.secret-access-key": STORAGE_SECRET}}
