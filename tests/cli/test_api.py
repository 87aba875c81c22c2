"""Schemas, ids and contracts through /api/v1."""

import base64
import io
import json
import select
import socket

import pyarrow.parquet
import pytest
import yaml

from support.api import PREFIX, Api
from support.gate import BREAKING, V1, V2, Clone
from support.receivers import web_server
from support.server import eventually, token_entry
from support.store import field, record


def contract(id="main.shop.orders", version="1.0.0", **column):
    columns = [{"name": "id", "logicalType": "integer", **column}]
    head = {"apiVersion": "v3.1.0", "kind": "DataContract", "id": id, "version": version}
    return head | {"status": "active", "schema": [{"name": "orders", "properties": columns}]}


@pytest.fixture
def api(store):
    with Api("--store", store.root) as server:
        yield server
    store.assert_sound()


def test_reads_agree_with_the_command_line(api, store):
    assert api.add("orders-value", V1, tags=["shop"])["schemaId"] == 10001
    second = api.add("orders-value", json.dumps(V2))
    assert (second["version"], second["commit"]) == (2, store.git("rev-parse", "HEAD").strip())
    assert api.add("orders-value", V1, 200)["version"] == 1
    assert api.add(":.eu:a/b é", V1)["schemaId"] == 10001

    assert api.read("/schemas")["subjects"] == store.json("list")["subjects"]
    first = store.json("show", "orders-value@1")
    assert first["tags"] == ["shop"]
    assert api.read("/schemas/default/orders-value/1") == api.read("/schema-ids/10001") == first
    assert api.read("/schemas/default/orders-value/latest")["version"] == 2
    assert api.read("/schemas/eu/a%2Fb%20%C3%A9/1")["subject"] == "a/b é"
    for query, total, names in [
        ("context=eu", 1, ["a/b é"]),
        ("subject=ord*", 1, ["orders-value"]),
        ("platform=delta", 0, []),
        ("offset=1&limit=5", 2, ["orders-value"]),
        ("limit=0", 2, []),
    ]:
        page = api.read(f"/schemas?{query}")
        assert (page["total"], [s["subject"] for s in page["subjects"]]) == (total, names)
    for path in ["/schemas/default/orders-value/3", "/schemas/eu/nobody/1", "/schema-ids/7"]:
        api.read(path, 404)
    for path in ["/schemas/default/orders-value/0", "/schema-ids/x", "/schemas?limit=-1"]:
        api.read(path, 422)


def test_an_id_is_found_by_content_and_a_new_one_needs_a_subject(api, store):
    assert "subject" in api.send("/schema-ids/allocate", {"schema": V1}, 404)["message"]
    assert (
        api.send("/schema-ids/allocate", {"schema": V1, "subject": "a"}, 201)["schemaId"] == 10001
    )
    commits = store.commits()
    respelt = json.dumps(V1, indent=3, sort_keys=True)
    assert api.send("/schema-ids/allocate", {"schema": respelt})["schemaId"] == 10001
    assert store.commits() == commits


def test_a_reserved_id_goes_only_to_a_schema_that_asks_for_it(api):
    assert api.send("/schema-ids/allocate", {"count": 2}, 201)["reserved"] == [10001, 10002]
    assert api.add("a", V1)["schemaId"] == 10003
    assert api.add("b", V2, schemaId=10002)["schemaId"] == 10002
    api.add("c", BREAKING, 409, schemaId=10002)
    api.add("c", BREAKING, 409, schemaId=20000)
    api.send("/schema-ids/allocate", {"count": 1001}, 422)


def test_labels_are_the_subjects_and_can_change_alone(api):
    api.add("a", V1, governance={"owner": "shop", "classification": "internal"})
    api.add("a", V2)
    assert api.add("a", V2, governance={"owner": "sales"})["version"] == 2
    api.add("a", V2, 200, governance={"owner": "sales"})
    governance = api.read("/schemas/default/a/2")["governance"]
    assert (governance["owner"], governance["classification"]) == ("sales", "internal")


def test_bad_requests_name_their_fault_and_write_nothing(api, store):
    before = store.state()
    for body, phrase in [
        ({"schema": V1}, "'subject'"),
        ({"subject": "a"}, "'schema'"),
        ({"subject": "a", "schema": V1, "descripton": ""}, "did you mean 'description'"),
        ({"subject": "a", "schema": V1, "governance": {"approvedBy": ["x"]}}, "approvedBy"),
        ({"subject": "a", "schema": record(field("x", "lnog"))}, "lnog"),
        ({"subject": "a", "schema": V1, "references": [{"name": "n", "subject": "b"}]}, "'b'"),
        ({"subject": "a", "schema": "CREATE TABLE t (a int)"}, "a subject holds"),
    ]:
        assert phrase in api.send("/schemas", body, 422)["message"]
    for data in [b"{", b"[]", b"\xff{}", b"[" * 100_000]:
        api.call("POST", "/schemas", 400, data=data)
    assert api.request("PUT", f"{PREFIX}/schemas", 405).headers["Allow"] == "GET, POST"
    api.request("GET", f"{PREFIX}/nothing", 404)
    assert store.state() == before


def test_convert_and_compare_agree_with_the_command_line(api, store):
    schema = record(
        field("id", "long"), field("kind", {"type": "enum", "name": "K", "symbols": ["A"]})
    )
    file, losses = store.file(schema), store.folder / "losses.json"
    reply = api.send("/schemas/convert", {"schema": schema, "to": "iceberg"})
    assert reply["schema"] == store.weir("convert", file, "--to=iceberg", "--losses", losses).stdout
    assert reply["losses"] == json.loads(losses.read_text()) != []
    parquet = api.send("/schemas/convert", {"schema": schema, "to": "parquet"})["schema"]
    assert pyarrow.parquet.read_schema(io.BytesIO(base64.b64decode(parquet))).names == [
        "id",
        "kind",
    ]

    api.add("s", V1, compatibilityMode="NONE")
    api.add("s", record(field("id"), field("a", "string")))
    new = record(field("id"), field("a", "string"), field("b", default=0))
    for mode, status in [("BACKWARD", 0), ("BACKWARD_TRANSITIVE", 1)]:
        body = {"old": {"stored": "s"}, "new": {"schema": new}, "mode": mode}
        reply = api.send("/schemas/compare", body)
        printed = store.json("compare", "s", store.file(new), "--mode", mode, status=status)
        assert reply["compatible"] == (status == 0)
        assert reply | {"comparison": 0} == printed | {"comparison": 0, "warnings": []}


def test_a_posted_schema_reaches_the_store_but_no_file_or_url(store, tmp_path):
    (tmp_path / "local.json").write_text('{"type": "string"}')
    (tmp_path / "local.proto").write_text('syntax = "proto3"; message Local {}')
    (tmp_path / "local.avsc").write_text(json.dumps(record(name="Local")))
    proto = 'syntax = "proto3"; import "local.proto"; message M { Local a = 1; }'
    with (
        socket.create_server(("127.0.0.1", 0)) as site,
        Api("--store", store.root, cwd=tmp_path) as api,
    ):
        file, url = tmp_path / "local.json", f"http://127.0.0.1:{site.getsockname()[1]}/a.json"
        for kind, schema in [
            *(
                ("jsonschema", {"type": "object", "properties": {"a": {"$ref": target}}})
                for target in ["local.json", str(file), file.as_uri(), url]
            ),
            ("protobuf", proto),
            ("avro", record(field("a", "Local"))),
            ("avro", 'protocol P { import schema "local.avsc"; record R { Local a; } }'),
        ]:
            given = {"schema": schema, "format": kind}
            reply = api.send("/schemas/convert", given | {"to": "jsonschema"}, None)
            assert reply.get("error_code") == 422 or reply["warnings"], reply
            assert '"string"' not in reply.get("schema", "")
        api.send("/schemas/convert", {"stored": str(file), "to": "avro"}, 404)
        assert select.select([site], [], [], 0)[0] == []

        api.add("local", (tmp_path / "local.proto").read_text())
        api.add("m", proto, references=[{"name": "local.proto", "subject": "local"}])
    assert store.json("show", "m")["references"][0]["version"] == 1


def test_refusals_carry_the_gates_ruling_and_raise_one_alert_each(tmp_path):
    store = Clone(tmp_path)
    with web_server() as hook:
        store.settle(
            policies=[
                {"name": "p", "naming": {"fields": "snake_case"}, "require": {"owner": True}}
            ],
            alerts=[{"name": "hook", "type": "webhook", "url": hook.url}],
            server={"tokens": [token_entry("ci", "editor", email="ci@example.org")]},
        )
        owned = {"token": "ci", "governance": {"owner": "shop"}}
        with Api("--store", store.root) as api:
            api.add("orders-value", V1, **owned)
            assert store.git("log", "-1", "--format=%an <%ae>") == "ci <ci@example.org>\n"
            before = store.state()
            camel = record(field("orderId"))
            refused = api.add("new-value", camel, 409, token="ci")
            assert api.add("new-value", camel, 409, token="ci") == refused
            broken = api.add("orders-value", BREAKING, 409, **owned)
            # Loosening the mode in the same breath does not get it through.
            api.add("orders-value", BREAKING, 409, compatibilityMode="NONE", **owned)
            body = {"schema": json.dumps(BREAKING)}
            api.post("/subjects/orders-value/versions", body, 409, token="ci")
            assert store.state() == before
            eventually(lambda: hook.requests)
    assert [(f["rule"], f["field"]) for f in broken["ruling"]["findings"]] == [
        ("incompatible", "total")
    ]
    alerts = [json.loads(request.body) for request in hook.requests]
    assert len(alerts) == 4
    assert alerts[0]["findings"] == refused["ruling"]["findings"]
    assert all("from ci" in alert["title"] for alert in alerts)

    store.branch()
    store.weir("add", store.file(camel), "--subject=new-value")
    assert store.report()["findings"] == refused["ruling"]["findings"]


def test_contracts_are_judged_stored_and_served(api, store):
    text = "# Kept as it was written.\n" + yaml.safe_dump(contract())
    assert api.send("/contracts", {"contract": "\ufeff" + text}, 201)["id"] == "main.shop.orders"
    assert api.send("/contracts", {"contract": text})["result"] == "unchanged"
    assert (store.root / "contracts/main.shop.orders.odcs.yaml").read_text() == text
    assert api.read("/contracts/main.shop.orders")["contract"] == text

    stricter = api.send("/contracts", {"contract": contract(version="2.0.0", required=True)}, 201)
    assert [f["rule"] for f in stricter["ruling"]["findings"]] == ["contract_rule_added"]
    removal = api.call("DELETE", "/contracts/main.shop.orders", 409)
    assert removal["message"].startswith("contract_removed")
    api.send("/contracts", {"contract": contract("other", logicalType="nonsense")}, 409)
    assert [(c["id"], c["version"]) for c in api.read("/contracts")["contracts"]] == [
        ("main.shop.orders", "2.0.0")
    ]
    api.read("/contracts/other", 404)
    api.call("DELETE", "/contracts/other", 404)


def test_a_contract_is_removed_only_under_an_exemption(tmp_path):
    store = Clone(tmp_path)
    store.write("contracts/old.odcs.yaml", contract("old"))
    store.settle(exemptions=[{"rule": "contract_removed", "subject": "old", "reason": "Dropped"}])
    with Api("--store", store.root) as api:
        assert api.call("DELETE", "/contracts/old", 200)["result"] == "committed"
        api.read("/contracts/old", 404)
    assert not (store.root / "contracts/old.odcs.yaml").exists()
    store.assert_sound()


def test_a_contracts_id_cannot_lead_to_another_file(api, store):
    before = store.state()
    for id in ["../weir.yaml", "../x", "a/b", "a\\b", ".git", "", "a\0", "a" * 300]:
        assert (
            "id names its file"
            in api.send("/contracts", {"contract": contract(id)}, 422)["message"]
        )
    api.read("/contracts/..%2Fweir.yaml", 422)
    assert store.state() == before


def test_an_uncommitted_edit_of_a_contract_is_kept(store):
    file = store.root / "contracts/main.shop.orders.odcs.yaml"
    with Api("--store", store.root) as api:
        api.send("/contracts", {"contract": contract()}, 201)
        file.write_text("mine")
        api.send("/contracts", {"contract": contract(version="1.0.1")}, 409)
        assert api.read("/contracts/main.shop.orders")["version"] == "1.0.0"
    assert file.read_text() == "mine"
