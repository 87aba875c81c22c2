"""The open-source server, as of 0.5."""

import json

from support.sources.wire import Reply
from support.unity.catalog import BASE, Catalog, error
from support.unity.spark_types import camel, kebab, type_name


def delta_error(status, kind):
    return Reply({"error": {"message": kind, "type": kind, "code": status}}, status)


class OpenSource(Catalog):
    missing_code = "NOT_FOUND"
    checks_token = True
    has_delta_routes = True

    def route(self, request):
        if self.checks_token and request.headers["Authorization"] != f"Bearer {self.token}":
            return error(401, "UNAUTHENTICATED", "No authorization found.")
        match request.method, request.segments[3:] if request.segments[:3] == BASE else []:
            case "POST", ["schemas"]:
                name = "{catalog_name}.{name}".format(**request.json)
                if request.json["catalog_name"] not in self.catalogs():
                    return self.missing("CATALOG", request.json["catalog_name"])
                if name in self.schemas:
                    return error(400, "SCHEMA_ALREADY_EXISTS", f"Schema already exists: {name}")
                self.schemas.add(name)
                return self.schema_info(name)
            case "POST", ["tables"]:
                return self.create(request.json)
            case "DELETE", ["tables", name]:
                return {} if self.tables.pop(name, None) else self.missing("TABLE", name)
            case _, ["delta", "v1", "catalogs", c, "schemas", s, "tables", t] if (
                self.has_delta_routes
            ):
                return self.delta(request, self.tables.get(f"{c}.{s}.{t}"))
        return super().route(request)

    def create(self, body):
        schema = "{catalog_name}.{schema_name}".format(**body)
        name = f"{schema}.{body['name']}"
        if schema not in self.schemas:
            return self.missing("SCHEMA", schema)
        if name in self.tables:
            return error(400, "TABLE_ALREADY_EXISTS", f"Table already exists: {name}")
        fields = [json.loads(column["type_json"]) for column in body["columns"]]
        for position, (column, field) in enumerate(zip(body["columns"], fields, strict=True)):
            assert set(field) == {"name", "type", "nullable", "metadata"}
            assert (column["name"], column["nullable"]) == (field["name"], field["nullable"])
            assert (column["position"], column["type_name"]) == (position, type_name(field["type"]))
            assert column["type_text"]
        assert body["table_type"] == "EXTERNAL"
        more = {"location": body["storage_location"], "comment": body.get("comment", "")}
        self.put(name, fields, format=body["data_source_format"], **more)
        return self.table_info(name)

    def delta(self, request, table):
        if table is None:
            return delta_error(404, "NoSuchTableException")
        if table.format != "DELTA":
            return delta_error(400, "UnsupportedTableFormatException")
        if request.method == "POST":
            required = {each["type"]: each for each in request.json["requirements"]}
            etag = required.get("assert-etag", {}).get("etag", str(table.updated_at))
            if (required["assert-table-uuid"]["uuid"], etag) != (table.id, str(table.updated_at)):
                return delta_error(409, "UpdateRequirementConflictException")
            [update] = request.json["updates"]
            assert update["action"] == "set-columns"
            assert update["columns"] == kebab(update["columns"])
            table.fields = camel(update["columns"]["fields"])
            table.touch()
        metadata = {"etag": str(table.updated_at), "table-uuid": table.id, "table-type": table.type}
        metadata |= {"created-time": table.created_at, "updated-time": table.updated_at}
        metadata |= {"location": table.location, "properties": table.properties}
        return {
            "metadata": metadata | {"columns": {"type": "struct", "fields": kebab(table.fields)}}
        }
