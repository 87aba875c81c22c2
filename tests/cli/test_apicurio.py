"""import, plan and deploy against real Apicurio Registry, which starts once for them all."""

import json
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from support.apicurio import apicurio_server
from support.deployment import by_label, configure, named, need_full, region, states
from support.registries import Registry, proxy_for, reference
from support.sources.wire import HttpProxy
from support.store import field

MONEY = named("Money", "cents")
ORDER = named("Order", field("total", "shop.Money"))


@pytest.fixture(scope="module")
def server():
    with apicurio_server() as url:
        yield Registry(url)


@pytest.fixture
def apicurio(server):
    """Empty, though its ids go on counting."""
    for _ in range(2):  # what is referred to can go only after its referrer
        for subject in server.call("GET", "subjects", query="deleted=true"):
            for query in ("", "?permanent=true"):
                server.send("DELETE", f"/subjects/{subject}{query}")
    assert server.call("GET", "subjects", query="deleted=true") == []
    return server


@pytest.fixture
def full(pytestconfig):
    need_full(pytestconfig)


def test_takeover_then_deployment_to_a_registry_that_ignores_import(store, apicurio):
    apicurio.register("money", MONEY)
    apicurio.register("orders", named("Order"))
    apicurio.register("orders", ORDER, references=[reference("shop.Money", "money")])
    apicurio.delete("orders", 1)
    apicurio.set_level("orders", "FULL")
    theirs = apicurio.ids(deleted=True)
    assert by_label(store.json("import", apicurio.url)["versions"], "schemaId") == theirs
    orders = store.json("show", "orders")
    assert (orders["compatibilityMode"], orders["deletedVersions"]) == ("FULL", [1])
    assert store.json("import", apicurio.url)["result"] == "unchanged"

    configure(store, region("old", apicurio))
    assert store.json("plan")["inSync"]
    store.add("orders", named("Order", field("total", "shop.Money"), "count"))
    for _ in range(2):
        assert "ignores IMPORT mode" in store.weir("deploy", status=2).stderr
        assert apicurio.ids(deleted=True) == theirs
        assert {apicurio.mode(s) for s in ("orders", "_weir-deploy")} == {"READWRITE"}

    configure(store, region("old", apicurio, ids="registry"))
    assert store.json("deploy")["inSync"]
    recorded = store.json("show", "orders")["regionalIds"]["old"]["3"]
    assert recorded == {"schemaId": apicurio.ids()["orders@3"], "version": 3}
    assert store.json("deploy")["commit"] is None


@pytest.mark.usefixtures("full")
def test_a_renumbering_is_noticed_even_if_the_trial_passes(store, apicurio):
    store.add("a", MONEY)
    store.add("b", named("B"))
    with proxy_for(apicurio) as proxy:
        trial = ["subjects", "_weir-deploy", "versions"]
        proxy.meddle = lambda call, forward: (422, {}) if call.parts == trial else forward(call)
        configure(store, region("eu", proxy))
        report = store.json("deploy", status=2)
        assert states(report) == {"a@1": "conflict", "b@1": "missing"}
        got = apicurio.ids()["a@1"]
        assert states(report, key="detail")["a@1"] == f"the region gave it the id {got}"
        assert apicurio.mode("a") == "READWRITE"
        assert states(store.json("plan", status=1))["a@1"] == "conflict"


@pytest.mark.usefixtures("full")
def test_protobuf_and_json_schema_go_there_and_back(store, apicurio):
    files = {
        "coin.proto": 'syntax = "proto3";\n// A coin.\nmessage Coin { int64 cents = 1; }',
        "cart.proto": 'syntax = "proto3"; import "coin.proto"; message Cart { Coin c = 1; }',
        "item.json": json.dumps({"type": "object", "properties": {"n": {"type": "string"}}}),
        "list.json": json.dumps({"type": "object", "properties": {"i": {"$ref": "item.json"}}}),
    }
    for name, text in files.items():
        (store.folder / name).write_text(text)
    for name in ("cart.proto", "list.json"):
        store.weir("add", store.folder / name, "--subject", name)
    configure(store, region("eu", apicurio, ids="registry"))
    assert states(store.json("deploy"), key="regionalId") == apicurio.ids()
    assert store.json("plan")["inSync"]
    report = store.json("import", apicurio.url, "--context", "back")
    assert report["summary"]["added"] == len(files)


@pytest.mark.usefixtures("full")
def test_what_its_level_refuses_is_a_conflict(store, apicurio):
    apicurio.register("s", named("S", field("a", "string")))
    store.add("s", named("S", "a"))
    configure(store, region("eu", apicurio, ids="registry"))
    report = store.json("deploy", status=1)
    (ours,) = (each for each in report["regions"][0]["schemas"] if each["state"] == "conflict")
    assert ours["detail"].startswith("the region refused it: HTTP 409")


@pytest.mark.usefixtures("full")
def test_reads_1001_subjects_and_names_one_that_it_withholds(store, apicurio):
    ids = {f"s{n}@1": apicurio.register(f"s{n}", named(f"R{n}")) for n in range(1001)}
    apicurio.register("gone", MONEY)
    apicurio.call("DELETE", "subjects", "gone")
    assert len(apicurio.call("GET", "subjects")) == 1000
    result = store.weir("import", apicurio.url, "--format=json")
    assert by_label(json.loads(result.stdout)["versions"], "schemaId") == ids
    assert "gone@1 is not imported" in result.stderr


@pytest.mark.parametrize("fault", ["throttle", "drop"])
def test_an_import_outlasts_a_passing_fault(store, apicurio, fault):
    apicurio.register("money", MONEY)
    apicurio.register("orders", ORDER, references=[reference("shop.Money", "money")])
    address = urlsplit(apicurio.url)
    with closing(HttpProxy(address.port)) as proxy:
        were_met = [proxy.inject(fault, after) for after in (0, 2, 4)]
        imported = store.json("import", proxy.url + address.path)
    assert all(was_met() for was_met in were_met)
    assert by_label(imported["versions"], "schemaId") == apicurio.ids()
