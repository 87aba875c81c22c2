"""lineage.json: what applications declare, and dbt's manifests."""

import json

import pytest

from support.api import Api
from support.gate import Clone
from support.observations import import_table
from support.paths import CORPUS, needs_corpus
from support.store import field, record

FILE = "SCHEMASTORE/schema-graph/lineage.json"


def declared(store):
    return {flow["name"]: flow for flow in json.loads((store.root / FILE).read_text())["flows"]}


def test_an_application_declares_the_fields_that_it_reads(store):
    buyer = {"type": "record", "name": "Buyer", "fields": [field("zip")]}
    store.add("orders-value", record(field("amount"), field("buyer", buyer)))
    import_table(store, "lake.gold.Totals")
    args = ["billing", "--owner=payments", "--reads=orders-value=amount,buyer.zip"]
    args += ["--reads=table:gold.totals=ID", "--writes=topic:invoices"]
    assert store.json("declare", *args)["result"] == "committed"
    assert declared(store)["billing"] == {
        "name": "billing",
        "kind": "application",
        "owner": "payments",
        "inputs": [
            {"topic": "orders", "platform": "kafka", "fields": ["amount", "buyer.zip"]},
            {"table": "gold.totals", "fields": ["ID"]},
        ],
        "outputs": [{"topic": "invoices"}],
    }
    before = store.state()
    assert store.json("declare", *args)["result"] == "unchanged"
    for wrong, phrase in [
        ("--reads=orders-value=amuont", "no field 'amuont'; did you mean 'amount'?"),
        ("--reads=table:lake.gold.totals=sum", "no field 'sum'"),
        ("--reads=orders", "no subject 'orders'; say table:NAME"),
        ("--reads=orders-value=", "lacks a field"),
        ("--reads=topic:", "'topic' is missing"),
        ("--writes=orders-value=amount", "takes no fields"),
        ("--owner=x", "give --reads"),
        ("--remove", "no flow 'other'"),
    ]:
        assert phrase in store.weir("declare", "other", wrong, status=2).stderr
    assert store.state() == before
    store.weir("declare", "billing", "--remove")
    assert declared(store) == {}
    store.assert_sound()


def test_the_api_declares_with_column_links(store):
    store.add("orders-value", record(field("pan")))
    links = [{"to": "card", "input": 1, "from": "pan", "protection": "tokenized"}]
    flow = {
        "name": "etl/load",
        "kind": "job",
        "inputs": [{"table": "orders"}, {"topic": "orders", "fields": ["pan"]}],
        "outputs": [{"table": "a.b.c", "columns": links}],
    }
    with Api("--store", store.root) as api:
        api.send("/lineage/declared", flow, 201)
        api.send("/lineage/declared", flow, 200)
        for change, phrase in [
            ({"inputs": [{"topic": "orders", "feilds": []}]}, "did you mean 'fields'"),
            ({"inputs": [{"topic": "orders", "table": "t"}]}, "one of 'table'"),
            ({"inputs": [{"topic": "orders"}]}, "exactly one input"),
            ({"inputs": [], "outputs": []}, "read or write something"),
            ({"name": "a\nb"}, "control character"),
            ({"importedFrom": "dbt:shop"}, "weir import"),
        ]:
            assert phrase in api.send("/lineage/declared", flow | change, 422)["message"]
        assert api.read("/lineage/declared")["flows"] == [flow]
        api.call("DELETE", "/lineage/declared/etl%2Fload", 200)
        assert api.read("/lineage/declared")["flows"] == []


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ('{"flows": [\n{"name": "a", "input": []}]}', "line 2: unknown key 'input'"),
        ('{"flows": [{"name": "a"},\n{"name": "a"}]}', "line 2: the flow 'a' is declared twice"),
        ('{"version": 2, "graphs": []}', "upgrade Weir"),
        ('{"flows": [', "line 1"),
    ],
)
def test_a_file_that_cannot_be_read_fails_the_gate_and_is_not_overwritten(tmp_path, text, phrase):
    store = Clone(tmp_path)
    store.branch()
    store.write(FILE, text)
    store.commit()
    finding = store.finding("syntax")
    assert finding["file"] == FILE
    assert phrase.split(": ")[-1] in f"line {finding['line']}: {finding['message']}"
    error = store.weir("declare", "b", "--reads=topic:t", status=2).stderr
    assert f"{FILE}: " in error
    assert phrase in error
    assert (store.root / FILE).read_text() == text


def node(kind, name, *parents, **more):
    table = {"database": "DB", "schema": "S", "identifier" if kind == "source" else "alias": name}
    return {"resource_type": kind, "depends_on": {"nodes": list(parents)}} | table | more


def manifest(project="shop", **nodes):
    metadata = {
        "dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json",
        "project_name": project,
        "adapter_type": "snowflake",
    }
    return {
        "metadata": metadata,
        "sources": {"raw": node("source", "RAW")},
        "groups": {"group.shop.money": {"name": "money", "owner": {"email": "m@example.org"}}},
        "nodes": {
            "cte": node("model", "CTE", "raw", "cte", config={"materialized": "ephemeral"}),
            "check": node("test", "CHECK", "raw"),
        }
        | nodes,
    }


def test_a_manifest_replaces_only_what_its_project_brought(store):
    def tables(*names):
        return [{"table": f"DB.S.{name}", "platform": "snowflake"} for name in names]

    store.weir("declare", "billing", "--reads=topic:orders")
    store.weir("import", store.file(manifest("other", theirs=node("model", "T"))))
    first = manifest(sums=node("model", "SUMS", "cte", group="money"), old=node("seed", "OLD"))
    first["metrics"] = {"revenue": node("metric", "", "sums")}
    board = node("exposure", "", "revenue", type="dashboard", owner={"name": "Finance"})
    first["exposures"] = {"board": board}
    file = store.folder / "manifest.json"
    file.write_text(json.dumps(first), "utf-16")
    before = store.state()
    assert store.json("import", file, "--dry-run")["summary"]["added"] == 3
    assert store.state() == before
    store.weir("import", file)
    flows = declared(store)
    assert flows["sums"] == {
        "name": "sums",
        "kind": "job",
        "type": "dbt",
        "owner": "m@example.org",
        "inputs": tables("RAW"),
        "outputs": tables("SUMS"),
        "importedFrom": "dbt:shop",
    }
    board = [flows["board"][key] for key in ("kind", "type", "owner", "inputs")]
    assert board == ["application", "dashboard", "Finance", tables("SUMS")]
    assert store.json("import", file)["commit"] is None

    done = store.json("import", store.file(manifest(sums=node("model", "SUMS"))))
    assert done["summary"] == {"added": 0, "changed": 1, "removed": 2, "unchanged": 0}
    assert list(declared(store)) == ["billing", "sums", "theirs"]
    store.assert_sound()


def test_what_is_no_whole_manifest_is_refused(store):
    file = store.folder / "manifest.json"
    catalog = {"metadata": {"dbt_schema_version": "https://example.com/dbt/catalog/v1.json"}}
    before = store.state()
    for text, phrase in [
        (json.dumps(manifest())[:-9], "line 1"),
        (json.dumps(catalog), "only manifest.json"),
        (json.dumps(manifest(a=node("model", None))), "its 'alias'"),
    ]:
        file.write_text(text)
        error = store.weir("import", file, status=2).stderr
        assert f"{file}: " in error
        assert phrase in error
    assert store.state() == before


@needs_corpus
def test_a_real_manifest_gives_the_edges_of_its_parent_map(store):
    file = CORPUS / "dbt/jaffle-shop/manifest_jaffle_duckdb.json"
    tree = json.loads(file.read_text())
    nodes = tree["nodes"] | tree["sources"]
    store.weir("import", file)
    flows = declared(store)

    def relations(*ids):
        return {nodes[each]["relation_name"].replace('"', "").replace("`", "") for each in ids}

    models = [key for key in nodes if key.startswith("model.")]
    assert len(models) >= 3
    for model in models:
        read, written = (
            {d["table"] for d in flows[model].get(s, [])} for s in ("inputs", "outputs")
        )
        assert (read, written) == (relations(*tree["parent_map"][model]), relations(model))
