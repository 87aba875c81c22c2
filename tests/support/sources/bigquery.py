"""BigQuery's REST API, version 2, with Google's token endpoint."""

import json
import time

import jwt

from support.sources.cloud import IssuingMock, MockedPlatform, bearer, pem, rsa_key
from support.sources.wire import Reply, page

PROJECT = "my-shop"
EMAIL = f"weir@{PROJECT}.iam.gserviceaccount.com"
AUDIENCE = "https://oauth2.googleapis.com/token"
SCOPES = {
    f"https://www.googleapis.com/auth/{name}"
    for name in ("bigquery", "cloud-platform", "cloud-platform.read-only")
}
DECIMAL = {"type": "NUMERIC", "precision": "7", "scale": "3"}
LINE = [{"name": "p"} | DECIMAL, {"name": "q", "type": "INTEGER"}]
TYPES = {
    "long": {"type": "INTEGER"},
    "string": {"type": "STRING"},
    "decimal": DECIMAL,
    "nested": {"type": "RECORD", "mode": "REPEATED", "fields": LINE},
}


def failure(status, reason, message):
    errors = [{"reason": reason, "domain": "global", "message": message}]
    return Reply({"error": {"code": status, "message": message, "errors": errors}}, status)


def reference(dataset, table):
    return {"projectId": PROJECT, "datasetId": dataset, "tableId": table}


class BigQueryMock(IssuingMock):
    def __init__(self, tls=None):
        super().__init__(tls)
        self.datasets = {"shop": {}}  # each table's resource, by its name
        self.forbidden = set()  # tables' names, and datasets', which are not listed either
        self.unreachable = []

    def key_file(self, key="right"):
        return {
            "type": "service_account",
            "project_id": PROJECT,
            "private_key_id": "key-1",
            "private_key": pem(rsa_key(key)),
            "client_email": EMAIL,
            "token_uri": f"{self.url}/token",
        }

    def throttled(self):
        return failure(403, "rateLimitExceeded", "Exceeded rate limits")

    def exchange(self, form):
        assert form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
        assert jwt.get_unverified_header(form["assertion"])["kid"] == "key-1"
        try:
            key = rsa_key().public_key()
            claims = jwt.decode(form["assertion"], key, ["RS256"], audience=AUDIENCE, issuer=EMAIL)
        except jwt.InvalidTokenError as error:
            return Reply({"error": "invalid_grant", "error_description": str(error)}, 400)
        assert 0 < claims["exp"] - claims["iat"] <= 3600
        assert SCOPES & set(claims["scope"].split())
        return self.issue()

    def handle(self, request):
        if request.path == "/token":
            return self.exchange(request.form)
        if bearer(request) not in self.tokens:
            return failure(401, "authError", "Request had invalid authentication credentials.")
        assert request.method == "GET"
        assert request.segments[:5] == ["bigquery", "v2", "projects", PROJECT, "datasets"]
        path = request.segments[5:]
        if self.forbidden & set(path[::2]):
            return failure(403, "accessDenied", "Access Denied")
        match path:
            case []:
                items = [
                    {"datasetReference": {"projectId": PROJECT, "datasetId": name}}
                    for name in sorted(self.datasets.keys() - self.forbidden)
                ]
                more = {"unreachable": self.unreachable} if self.unreachable else {}
                return self.listing(request, "datasets", items) | more
            case [dataset, "tables"] if dataset in self.datasets:
                names = sorted(self.datasets[dataset])
                items = [{"tableReference": reference(dataset, name)} for name in names]
                return self.listing(request, "tables", items)
            case [dataset, "tables", table] if table in self.datasets.get(dataset, {}):
                return self.resource(dataset, table)
        return failure(404, "notFound", "Not found")

    def listing(self, request, key, items):
        items, token = page(items, request.query.get("pageToken"))
        return {
            name: value for name, value in {key: items, "nextPageToken": token}.items() if value
        }

    def resource(self, dataset, table):
        """Rows are written to it all the time."""
        return {
            "kind": "bigquery#table",
            "id": f"{PROJECT}:{dataset}.{table}",
            "type": "TABLE",
            "tableReference": reference(dataset, table),
            "etag": f"etag-{len(self.requests)}",
            "numRows": str(len(self.requests)),
            "lastModifiedTime": str(time.time_ns() // 10**6),
        } | self.datasets[dataset][table]


class BigQuery(MockedPlatform):
    type = platform = "bigquery"
    keeps = frozenset({"nested", "nullability", "comments", "keys", "table_comment", "table_tags"})
    types = (("long", "int64"), ("int", "int64"), ("decimal", "decimal(7,3)"))
    namespace = f"{PROJECT}.shop"

    def __init__(self, shared, folder, tls=None):
        self.mock = BigQueryMock(tls)
        self.tables = self.mock.datasets["shop"]
        self.env = {"WEIR_SOURCE_BQ": json.dumps(self.mock.key_file())}
        self.settings = {
            "project": PROJECT,
            "url": self.mock.url,
            "credentials": "${WEIR_SOURCE_BQ}",
        }

    def put(self, table):
        fields = [
            {"name": c.name, "mode": "REQUIRED" if c.required else "NULLABLE"}
            | TYPES[c.kind]
            | ({"description": c.comment} if c.comment else {})
            for c in table.columns
        ]
        resource = {"schema": {"fields": fields}, "description": table.comment}
        if key := [c.name for c in table.columns if c.key]:
            resource["tableConstraints"] = {"primaryKey": {"columns": key}}
        self.tables[table.name] = resource | {"labels": table.tags}

    def drop(self, name):
        del self.tables[name]

    def spoil(self, name):
        self.mock.forbidden.add(name)

    def refuse_credentials(self):
        self.env["WEIR_SOURCE_BQ"] = json.dumps(self.mock.key_file("wrong"))


PLATFORMS = [BigQuery]
