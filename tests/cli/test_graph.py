"""The graph that a store makes, and its questions on the command line."""

import json
import random
import re

import networkx
import pytest

from support.cli import weir
from support.paths import ROOT
from support.shop import (
    BRONZE,
    LINEAGE,
    ORDERS,
    SILVER,
    Shop,
    job,
    names,
    reader,
    struct,
    table,
    titles,
)
from support.store import field, record


@pytest.fixture
def own(shop, tmp_path):
    return shop.copy(tmp_path)


def triples(edges):
    return {(edge["from"], edge["type"], edge["to"]) for edge in edges}


def impacted(store, *args):
    return store.json("impact", *args)["impacted"]


def test_a_schema_reaches_all_that_its_data_does_and_cycles_end(shop):
    found = impacted(shop, "orders-value")
    gold = ["main.gold.forecast", "main.gold.mailing", "main.gold.revenue"]
    assert names(found, "Table") == [BRONZE, *gold, SILVER]
    assert names(found, "KafkaTopic") == ["alerts", "orders"]
    assert names(found, "Application") == ["archive", "billing", "mailer", "pager"]
    assert names(found, "Schema") == [f"{BRONZE}@1", f"{SILVER}@1"]
    assert names(found, "Field") == []
    assert {n["name"]: n["owner"] for n in found}[SILVER] == "analytics"
    assert names(impacted(shop, "idle-value")) == ["idle"]
    assert f"{SILVER}@1: total" in titles(impacted(shop, "orders-value", "--columns"))


def test_a_field_reaches_its_columns_and_readers_and_possibly_those_who_do_not_say(shop):
    found = [
        n for n in impacted(shop, "orders-value", "--field", "amount") if n["label"] != "Field"
    ]
    assert {n["name"]: n.get("columns") for n in found if n["certain"]} == {
        "orders": ["amount"],
        "billing": None,
        BRONZE: ["amount"],
        SILVER: ["total"],
        "revenue": None,
        "main.gold.revenue": ["revenue"],
        "forecast": None,
        "main.gold.forecast": ["next"],
        "backcast": None,
    }
    doubtful = [n for n in found if not n["certain"] and n["label"] != "Schema"]
    assert names(doubtful) == ["alerter", "alerts", "archive", "pager"]


def test_who_reads_a_struct_reads_what_is_in_it_and_the_reverse(own):
    own.declare(
        [
            reader("whole", {"topic": "orders"}, "customer"),
            reader("part", {"topic": "orders"}, "customer.visits"),
        ]
    )
    for path, readers in {
        "customer.tier": ["whole"],
        "customer": ["part", "whole"],
        "id": [],
    }.items():
        assert names(impacted(own, "orders-value", "--field", path), "Application") == readers


def test_a_reader_is_not_missed_for_spelling_a_path_otherwise(own):
    item = {"type": "record", "name": "Item", "fields": [field("sku"), field("count")]}
    items = field("items", {"type": "array", "items": item})
    own.add("carts-value", record(items, field("payload", "string")))
    paths = ("items.sku", "payload.coupon", "value")
    own.declare([reader(path, {"topic": "carts"}, path) for path in paths])
    for path, certain in {
        "items[].sku": ["items.sku"],
        "items[].count": [],
        "payload": ["payload.coupon"],
    }.items():
        found = impacted(own, "carts-value", "--field", path)
        readers = {n["name"]: n["certain"] for n in found if n["label"] == "Application"}
        assert readers == dict.fromkeys(certain, True) | {"value": False}


def test_a_field_is_followed_both_ways(shop):
    nodes = shop.json("lineage", SILVER, "--field", "TOTAL")["nodes"]
    assert titles(n for n in nodes if n["depth"] < 0) == [
        f"{BRONZE}@1: amount",
        "orders-value@2: amount",
    ]
    assert titles(n for n in nodes if n["depth"] == 1) == ["main.gold.revenue: revenue", "revenue"]


def test_the_tree_shows_the_way_and_the_owners(shop):
    assert shop.weir("lineage", SILVER, "--direction", "upstream").stdout == (
        "Upstream:\n"
        f"Table {SILVER}  (owner analytics)\n"
        f"└─ Transformation into {SILVER}\n"
        f"   └─ Table {BRONZE}  (owner ingest)\n"
        f"      ├─ Schema {BRONZE}@1  (owner ingest)\n"
        "      └─ KafkaTopic orders  (owner sales)\n"
        "         └─ Schema orders-value@2  (owner sales)\n"
        f"Schema {SILVER}@1  (owner analytics)\n"
    )


def test_feeds_and_paths(shop):
    tables = shop.json("graph", "feeds", "alerts")["tables"]
    assert names(tables) == [BRONZE, "main.gold.forecast", "main.gold.revenue", SILVER]
    assert "No table" in shop.weir("graph", "feeds", "orders-value").stdout
    way = shop.json("graph", "path", "orders", "main.gold.revenue")["nodes"]
    assert [n["name"] for n in way] == [
        "orders",
        BRONZE,
        f"into {SILVER}",
        SILVER,
        "revenue",
        "main.gold.revenue",
    ]
    assert shop.json("graph", "path", SILVER, "orders")["nodes"] == []


def test_personal_data_is_followed_until_it_is_tokenized(shop):
    report = shop.json("graph", "pii", status=1)
    held = {
        s["name"]: [(f["name"], f["tagged"], f["protected"]) for f in s["fields"]]
        for s in report["schemas"]
    }
    assert held == {
        "orders-value@2": [("email", True, False)],
        f"{BRONZE}@1": [("email", False, False)],
        f"{SILVER}@1": [("contact", True, True)],
    }
    exposures = report["exposures"]
    clear = [f"{BRONZE}@1: email", "mailer", "main.gold.mailing: recipient"]
    assert titles(e for e in exposures if e["untokenized"]) == sorted(clear)
    assert titles(e for e in exposures if e["untagged"]) == [
        f"{BRONZE}@1: email",
        "main.gold.mailing: pseudonym",
        "main.gold.mailing: recipient",
        "main.gold.revenue: buyer",
    ]
    assert names(report["untraced"]) == ["archive", BRONZE]
    assert "untokenized, untagged" in shop.weir("graph", "pii", status=1).stdout


def test_a_column_of_tokens_is_not_clear_for_being_called_email(own):
    own.import_table("main.gold.buyers", struct(email="string"))
    buyers = table("main.gold.buyers")
    own.declare(
        [job("buyers", table(SILVER), buyers, ("contact", "email")), reader("crm", buyers, "email")]
    )
    exposures = own.json("graph", "pii", status=1)["exposures"]
    assert titles(e for e in exposures if e["untokenized"]) == [f"{BRONZE}@1: email"]


def test_a_table_that_lacks_its_topics_field_drifts(shop):
    (link,) = shop.json("graph", "drift", status=1)["drifted"]
    assert (link["subject"], link["follows"]) == (BRONZE, "orders-value")
    assert [f["field"] for f in link["fields"]] == ["note"]
    assert "note REMOVED" in shop.weir("graph", "drift", status=1).stdout


def test_the_export_has_versions_regions_targets_and_one_hash_for_one_shape(own):
    own.settle(
        regions=[{"name": name, "url": "http://127.0.0.1:9"} for name in ("eu", "us")],
        deployment=[{"subjects": "orders-*", "regions": ["eu", "us"]}],
    )
    targets = {"kafkaTopics": ["orders-replay"], "unityTables": ["lake.raw.orders"]}
    own.edit(f"{ORDERS}/subject.json", deploymentRegions=["eu"], deploymentTargets=targets)
    own.declare([reader("audit", table("lake.raw.orders"), "note")])
    nodes, edges = own.export()
    v1, v2 = "schema:default:orders-value@1", "schema:default:orders-value@2"
    assert {(kind, to) for source, kind, to in triples(edges) if source == v1} == {
        ("EVOLVED_TO", v2),
        ("COMPATIBLE_WITH", v2),
        ("DEPLOYED_TO", "topic:default:orders"),
        ("DEPLOYED_TO", "topic:default:orders-replay"),
        ("DEPLOYED_TO", "region:eu"),
        ("DEFINES", "table::lake.raw.orders"),
    }
    assert ("application:audit", "READS_FROM", "field:schema:default:orders-value#note") in triples(
        edges
    )
    by_id = {node["id"]: node["properties"] for node in nodes}
    assert {end for edge in edges for end in (edge["from"], edge["to"])} <= by_id.keys()
    assert by_id[v1]["hash"] == by_id[f"schema:delta:{BRONZE}@1"]["hash"] != by_id[v2]["hash"]
    assert by_id[f"field:schema:delta:{SILVER}#total"]["classification"] == "restricted"
    assert by_id[f"table:delta:{SILVER}"]["catalog"] == "main"


def test_an_export_into_the_store_is_ignored_by_git(own):
    for _ in range(2):
        own.weir("graph", "export")
    assert json.loads((own.root / "SCHEMASTORE/schema-graph/nodes.json").read_text())
    assert own.git("status", "--porcelain") == ""
    assert (own.root / ".git/info/exclude").read_text().count("nodes.json") == 1


def test_lineage_in_metadata_as_the_manual_has_it(own):
    example = re.search(r"```json\n(.*?)```", (ROOT / "docs/graph.md").read_text(), re.S)[1]
    own.edit(f"{ORDERS}/subject.json", **json.loads(example))
    own.commit()
    source, topic = "table::shop.public.orders", "topic:default:orders"
    assert {
        (source, "PRODUCES_TO", topic),
        ("transformation:capture orders", "READS_FROM", source),
        ("transformation:capture orders", "WRITES_TO", topic),
        ("application:Sales", "CONSUMES_FROM", topic),
        ("field:schema:default:orders-value#amount", "DERIVED_FROM", f"field:{source}#sum"),
    } <= triples(own.export()[1])
    assert "billing" in names(impacted(own, "shop.public.orders", "--field", "sum"))


def test_a_subject_reaches_those_who_refer_to_an_older_version(tmp_path):
    store = Shop(tmp_path)
    money = {"type": "record", "name": "Money", "fields": [field("cents")]}
    store.add("Money", money)
    store.add("refunds-value", record(field("sum", "Money")))
    store.add("Money", money | {"fields": [field("cents"), field("scale", default=2)]})
    assert names(impacted(store, "Money")) == ["refunds", "refunds-value@1"]
    assert impacted(store, "Money@2") == []
    assert "Money@1" in names(store.json("lineage", "refunds-value")["nodes"])


def test_walks_agree_with_networkx(tmp_path):
    chance = random.Random(12)
    expected, flows = networkx.DiGraph(), []
    for number in range(70):
        inputs, outputs = ([f"t{chance.randrange(90)}" for _ in range(n)] for n in (2, 1))
        ends = {"inputs": [table(t) for t in set(inputs)], "outputs": [table(t) for t in outputs]}
        flows.append({"name": f"j{number}", "kind": "job", **ends})
        expected.add_edges_from([(t, f"j{number}") for t in inputs] + [(f"j{number}", *outputs)])
    assert not networkx.is_directed_acyclic_graph(expected)
    store = Shop(tmp_path)
    store.declare(flows)
    for start in chance.sample(sorted(expected), 8):
        depths = networkx.single_source_shortest_path_length(expected, start)
        assert {n["name"]: n["depth"] for n in impacted(store, start)} | {start: 0} == depths
        near = store.json("lineage", start, "--direction", "upstream", "--depth", 3)
        part = networkx.ego_graph(expected.reverse(), start, 3).reverse()
        assert names(near["nodes"]) == sorted(part)
        drawn = {(e["source"].split(":")[-1], e["target"].split(":")[-1]) for e in near["edges"]}
        assert drawn == set(part.edges)


def test_a_long_chain_needs_no_deep_stack_and_no_wide_margin(tmp_path):
    store = Shop(tmp_path)
    store.declare([job(f"j{i}", table(f"t{i}"), table(f"t{i + 1}")) for i in range(1500)])
    lines = store.weir("impact", "t0").stdout.splitlines()
    assert len(lines) == 3001
    assert lines[-1].strip() == "└─ [3000] Table t1500"


def test_names_stay_text_in_diagrams(own):
    own.declare([reader('a"]; x --> y <b>&\\', {"topic": "idle"})])
    mermaid = own.weir("impact", "idle-value", "--format", "mermaid").stdout
    assert mermaid.splitlines()[3:] == [
        '  n2(["Application<br>a#34;#93;#59; x --#62; y #60;b#62;#38;#92;"])',
        "  n0 --> n1",
        "  n1 -.-> n2",
    ]
    dot = own.weir("impact", "idle-value", "--format", "dot").stdout
    assert r'  n2 [label="Application\na\"]; x --> y <b>&amp;\\", shape=box3d];' in dot
    assert re.findall(r"^  (n\d -> n\d)", dot, re.M) == ["n0 -> n1", "n1 -> n2"]
    assert 'a"]; x --> y <b>&\\' in names(impacted(own, "idle-value"))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["impact", "order-value"], "did you mean 'orders-value'"),
        (["impact", "orders-value@9"], "has no version 9"),
        (["impact", "orders-value", "--field", "amont"], "did you mean 'amount'"),
        (["impact", "orders-value@1", "--field", "id"], "is not the latest"),
        (["query", "RETURN 1"], "docker run"),
        (["graph", "sync"], "docker run"),
        (["graph"], "feeds"),
    ],
)
def test_what_cannot_be_answered_says_why(shop, args, message):
    store = [] if args == ["graph"] else ["--store", shop.root]
    assert message in weir(*args, *store, status=2).stderr


def test_a_name_that_two_nodes_have_needs_an_id(own):
    own.declare([reader("orders", {"topic": "orders"})])
    assert "application:orders" in own.weir("impact", "orders", status=2).stderr
    assert "orders" in names(impacted(own, "topic:default:orders"), "Application")


def test_an_unreadable_schema_is_a_warning_and_unreadable_lineage_an_error(own):
    own.write("SCHEMASTORE/kafka/default/idle-value/v1/schema.avsc", "{")
    own.commit()
    done = own.weir("impact", "orders-value")
    assert "idle-value" in done.stderr
    assert "billing" in done.stdout
    own.write(LINEAGE, '{"flows": [{}]}')
    own.commit()
    assert f"{LINEAGE}: line 1" in own.weir("impact", "orders-value", status=2).stderr
