"""The routes that the web UI browses with, held to what the commands say."""

import json

import pytest

from support.api import Api
from support.gate import BREAKING, V1, V2, Clone, new_key
from support.server import eventually, token_entry
from support.store import field, record

CUSTOMER = record(
    field("id"), field("email", "string"), field("orderCount"), field("motto", "string")
)
CONTRACT = """apiVersion: v3.1.0
kind: DataContract
id: customers
version: 1.0.0
status: active
schema:
  - name: customers
    properties:
      - {name: id, logicalType: integer, required: true}
      - {name: orderCount, logicalType: integer}
      - {name: motto, logicalType: string}
      - name: email
        logicalType: string
        customProperties: [{property: protect, value: {method: siv, key: email}}]
"""


@pytest.fixture
def shop(tmp_path):
    store = Clone(tmp_path)
    with Api("--store", store.root) as api:
        api.add("customers", CUSTOMER, governance={"owner": "CRM", "piiFields": ["motto"]})
        api.add("refunds", V1, tags=["domain:orders"])
        api.add("old-orders", V1)
        api.add("orders", V1)
        yield store, api


def search(api, query=""):
    return eventually(lambda: (found := api.read(f"/search?{query}"))["indexing"] is None and found)


def names(api, query=""):
    return [each["subject"] for each in search(api, query)["results"]]


def test_search_ranks_names_before_tags_and_fields(shop):
    _, api = shop
    assert names(api) == ["customers", "old-orders", "orders", "refunds"]
    assert names(api, "q=ORDERS") == ["orders", "old-orders", "refunds"]
    assert names(api, "q=order") == ["old-orders", "orders", "refunds", "customers"]
    assert names(api, "q=order&offset=1&limit=2") == ["orders", "refunds"]
    assert names(api, "q=order+crm") == names(api, "pii=true") == ["customers"]
    assert names(api, "q=tag:domain:orders") == ["refunds"]
    assert names(api, "q=owner:order") == names(api, "q=customerscrm") == []
    (found,) = search(api, "q=field:order")["results"]
    assert (found["fieldsFound"], found["fields"], found["piiFields"]) == (["orderCount"], 4, 2)
    elsewhere = search(api, "q=orders&platform=delta")
    assert (elsewhere["total"], elsewhere["platforms"]) == (0, [{"name": "kafka", "count": 3}])
    assert "at most 1000" in api.read("/search?limit=1001", 422)["message"]


def test_search_follows_commits_deletions_and_a_rewound_branch(shop):
    store, api = shop
    assert names(api, "q=field:note") == []
    api.add("orders", V2)
    assert names(api, "q=field:note") == ["orders"]
    api.request("DELETE", "/subjects/refunds", 200)
    store.git("rm", "-r", "SCHEMASTORE/kafka/default/old-orders")
    store.write("SCHEMASTORE/kafka/default/customers/v1/schema.avsc", "{")
    store.commit()
    broken, orders = search(api)["results"]
    assert ("customers" in broken["error"], orders["version"]) == (True, 2)
    store.git("reset", "--hard", "HEAD~3")
    assert names(api) == ["customers", "old-orders", "orders", "refunds"]
    assert names(api, "q=field:note") == []


def test_an_outline_joins_personal_data_contract_and_regions(shop):
    store, api = shop
    api.send("/contracts", {"contract": CONTRACT}, 201)
    store.settle(
        regions=[{"name": name, "url": f"${{{name}}}"} for name in ("eu", "us")],
        deployment=[
            {"subjects": "*", "regions": ["eu", "us"]},
            {"subjects": "cust*", "regions": ["eu"]},
        ],
    )
    outline = api.read("/schemas/default/customers/latest/outline")
    fields = outline["schemas"][0]["fields"]
    marks = {each["path"]: each.pop("pii")["kind"] for each in fields if "pii" in each}
    assert marks == {"email": "email", "motto": "recorded"}
    inspected = json.loads(store.weir("inspect", "customers", "--format", "json").stdout)
    assert outline["schemas"] == inspected["schemas"]
    (contract,) = outline["contracts"]
    assert {c["path"]: c["protectedBy"] for c in contract["columns"]} == {
        "orderCount": None,
        "motto": None,
        "id": None,
        "email": "siv",
    }
    assert outline["regions"] == {"rule": "cust*", "names": ["eu"], "error": None}
    assert api.read("/schemas/default/orders/1/outline")["contracts"] == []


def test_a_check_foretells_the_write_and_writes_nothing(shop, tmp_path):
    store, api = shop
    store.settle(
        approvers=[new_key(tmp_path, "steward")[1]],
        policies=[
            {"name": "review", "subjects": ["pay*"], "approval": [{"stage": "review"}]},
            {"name": "owned", "subjects": ["gold*"], "require": {"owner": True}},
        ],
    )
    for subject, schema, result in [
        ("orders", V1, "unchanged"),
        ("orders", BREAKING, "refused"),
        ("gold", V1, "refused"),
        ("payments", V1, "proposed"),
        ("orders", V2, "committed"),
    ]:
        before = store.git("for-each-ref"), store.git("status", "--porcelain")
        check = api.send("/schemas/check", {"subject": subject, "schema": schema})
        assert (store.git("for-each-ref"), store.git("status", "--porcelain")) == before
        written = api.add(subject, schema, None)
        assert check["result"] == written["result"] == result
        assert (check["version"], check["schemaId"]) == (written["version"], written["schemaId"])
    (proposal,) = api.read("/proposals")["proposals"]
    assert proposal["branch"].startswith("weir/payments-")
    assert [each["rule"] for each in proposal["ruling"]["findings"]] == ["approval_missing"]
    bad = api.send(
        "/schemas/check", {"subject": "x", "schema": '{\n"type":}', "format": "avro"}, 422
    )
    assert "line 2" in bad["message"]


def test_findings_and_migrations_are_those_of_the_commands(shop):
    store, api = shop
    assert api.read("/findings")["findings"] == []
    store.settle(policies=[{"name": "owned", "require": {"owner": True}}])
    findings = api.read("/findings")["findings"]
    assert [each["subject"] for each in findings] == ["old-orders", "orders", "refunds"]
    assert findings == store.report("")["findings"]
    pair = {"old": {"stored": "customers"}, "new": {"stored": "orders"}}
    for body, flags in [
        ({"toDialect": "mysql", "allowDataLoss": True}, "--to-dialect mysql --allow-data-loss"),
        ({"to": "pyspark"}, "--to pyspark"),
    ]:
        printed = store.weir("migrate", "customers", "orders", *flags.split()).stdout
        assert api.send("/schemas/migrate", pair | body)["code"] == printed


def test_the_page_is_public_and_nothing_else_is(tmp_path):
    store = Clone(tmp_path)
    store.settle(server={"tokens": [token_entry("ada", "editor")]})
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    with Api("--store", store.root) as api:
        me = api.read("/me", token="ada")
        assert (me["name"], me["role"], me["branch"]) == ("ada", "editor", "main")
        page = api.request("GET", "/ui/schemas/default/a%2Fb", 200, headers=link)
        assert page.headers["Content-Security-Policy"].startswith("default-src 'none';")
        api.request("GET", "/ui/schemas", 403, headers=link | {"Sec-Fetch-Dest": "iframe"})
        api.request("GET", "/api/v1/me", 403, token="ada", headers=link)
        api.request("GET", "/ui/assets/no-such.js", 404)
        refusal = api.request("GET", "/api/v1/me", 401, headers={"X-Requested-With": "weir-ui"})
        assert refusal.headers["WWW-Authenticate"] == 'Bearer realm="weir"'
