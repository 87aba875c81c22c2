"""Microsoft Purview's Data Map, version 2023-09-01, with Entra's token endpoint."""

import secrets
import uuid
from urllib.parse import parse_qs, urlsplit

from support.sources.cloud import IssuingMock, MockedPlatform, bearer
from support.sources.wire import Reply, page

TENANT = "6f1d2c3b-0000-4000-8000-5a6b7c8d9e0f"
SERVER = "mssql://sql.example.com/shop/dbo"
TYPES = {
    "long": {"data_type": "bigint", "precision": 19},
    "string": {"data_type": "nvarchar", "length": -1},
    "decimal": {"data_type": "decimal", "precision": 7, "scale": 3},
    "nested": {"data_type": "nvarchar", "length": 4000},
}


def failure(status, code, message):
    body = {"requestId": str(uuid.uuid4()), "errorCode": code, "errorMessage": message}
    return Reply(body, status)


def link(entity, status="ACTIVE"):
    return {"guid": entity["guid"], "typeName": entity["typeName"], "relationshipStatus": status}


class PurviewMock(IssuingMock):
    def __init__(self, tls=None):
        super().__init__(tls)
        self.secret = secrets.token_hex()
        self.entities = {}  # by GUID
        self.index = {}  # what a search can filter by, by GUID
        self.flows = []  # pairs of GUIDs
        self.forbidden = set()  # GUIDs, and "lineage"

    def add(self, type_name, qualified_name, attributes=None, **members):
        guid = str(uuid.uuid4())
        names = {"qualifiedName": qualified_name, "name": qualified_name.split("/")[-1]}
        self.entities[guid] = {
            "guid": guid,
            "typeName": type_name,
            "status": "ACTIVE",
            "updateTime": 1_700_000_000_000,
            "attributes": names | (attributes or {}),
            "relationshipAttributes": {},
        } | members
        return self.entities[guid]

    def publish(self, entity, object_type="Tables", collection="root"):
        self.index[entity["guid"]] = {"objectType": object_type, "collectionId": collection}

    def process(self, source, target):
        process = self.add("adf_copy_operation", f"adf://factory/copy{len(self.flows)}")
        self.flows += [(source["guid"], process["guid"]), (process["guid"], target["guid"])]
        source["relationshipAttributes"]["inputToProcesses"] = [link(process)]
        target["relationshipAttributes"]["outputFromProcesses"] = [link(process)]

    def exchange(self, form):
        assert form["grant_type"] == "client_credentials"
        assert form["scope"] == "https://purview.azure.net/.default"
        if (form["client_id"], form["client_secret"]) == ("weir", self.secret):
            return self.issue()
        return Reply({"error": "invalid_client", "error_description": "AADSTS7000215"}, 401)

    def handle(self, request):
        if request.path == f"/{TENANT}/oauth2/v2.0/token":
            return self.exchange(request.form)
        if bearer(request) not in self.tokens:
            return Reply({"error": {"code": "Unauthenticated", "message": "Invalid token."}}, 401)
        if self.forbidden & set(request.segments):
            return failure(403, "Unauthorized", "Not authorized to access the collection")
        assert request.segments[:2] == ["datamap", "api"]
        match request.method, *request.segments[2:]:
            case "POST", "search", "query":
                assert request.query["api-version"] == "2023-09-01"
                return self.search(request.json)
            case "GET", "atlas", "v2", "entity", "guid", guid if guid in self.entities:
                links = self.entities[guid]["relationshipAttributes"].get("columns", [])
                # A reply need not hold all that it refers to.
                referred = {each["guid"]: self.entities[each["guid"]] for each in links[:3]}
                return {"entity": self.entities[guid], "referredEntities": referred}
            case "GET", "atlas", "v2", "entity", "bulk":
                guids = parse_qs(urlsplit(request.target).query)["guid"]
                return {"entities": [self.entities[g] for g in guids if g in self.entities]}
            case "GET", "atlas", "v2", "lineage", guid:
                assert request.query["direction"] == "BOTH"
                return self.lineage(guid)
        return failure(404, "ATLAS-404-00-005", "Given instance is invalid/not found")

    def search(self, query):
        assert query.get("limit", 50) <= 1000
        conditions = query["filter"].get("and", [query["filter"]])
        hits = [
            {"id": guid, "entityType": self.entities[guid]["typeName"]}
            | {key: self.entities[guid]["attributes"][key] for key in ("qualifiedName", "name")}
            for guid, indexed in self.index.items()
            if all(condition.items() <= indexed.items() for condition in conditions)
        ]
        items, token = page(hits, query.get("continuationToken"))
        more = {"continuationToken": token} if token else {}
        return {"@search.count": len(hits), "value": items} | more

    def lineage(self, guid):
        """All of it, however far away."""
        keys = ("guid", "typeName", "status", "attributes")
        guids = {end for flow in self.flows for end in flow}
        return {
            "baseEntityGuid": guid,
            "guidEntityMap": {g: {key: self.entities[g][key] for key in keys} for g in guids},
            "relations": [{"fromEntityId": a, "toEntityId": b} for a, b in self.flows],
        }


class Purview(MockedPlatform):
    type = platform = "purview"
    keeps = frozenset({"comments", "column_tags", "table_comment", "table_tags"})
    namespace = "sql_example_com.shop.dbo"

    def __init__(self, shared, folder, tls=None):
        self.mock, self.tables = PurviewMock(tls), {}
        self.env = {"WEIR_SOURCE_PURVIEW": self.mock.secret}
        self.settings = {
            "url": self.mock.url,
            "tokenUrl": f"{self.mock.url}/{TENANT}/oauth2/v2.0/token",
            "clientId": "weir",
            "clientSecret": "${WEIR_SOURCE_PURVIEW}",
        }

    def put(self, table):
        def add(kind, name, described, attributes):
            attributes = attributes | {"userDescription": described.comment or None}
            return self.mock.add(
                kind, name, attributes, businessAttributes={"Data": described.tags}
            )

        if table.name in self.tables:
            self.drop(table.name)
        name = f"{SERVER}/{table.name}"
        columns = [
            add("azure_sql_column", f"{name}#{c.name}", c, TYPES[c.kind] | {"name": c.name})
            for c in table.columns
        ]
        self.tables[table.name] = entity = add("azure_sql_table", name, table, {})
        entity["relationshipAttributes"] = {
            "columns": [link(column) for column in columns],
            "inputToProcesses": [],
            "outputFromProcesses": [],
        }
        self.mock.publish(entity)

    def drop(self, name):
        """It stays in the search index."""
        self.tables.pop(name)["status"] = "DELETED"

    def spoil(self, name):
        self.mock.forbidden.add(self.tables[name]["guid"])

    def refuse_credentials(self):
        self.env["WEIR_SOURCE_PURVIEW"] = "not-the-secret"


PLATFORMS = [Purview]
