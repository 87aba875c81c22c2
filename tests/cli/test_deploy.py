"""plan and deploy, against `weir serve` and a model of Confluent's registry."""

import json

import pytest

from support.deployment import (
    KINDS,
    clone,
    configure,
    dead_url,
    edit_subject,
    named,
    need_full,
    region,
    registry_of,
    states,
    subject_file,
)
from support.model_registry import model_registry
from support.registries import Registry, proxy_for, reference
from support.store import field

MONEY = named("Money", "cents")
ORDER = named("Order", field("total", "shop.Money"))
ORDER_2 = named("Order", field("total", "shop.Money"), "count")


@pytest.fixture(params=KINDS)
def registry(request, tmp_path):
    if request.param == "model":
        need_full(request.config)
    with registry_of(request.param, tmp_path / "region") as it:
        yield it


@pytest.fixture
def model():
    with model_registry() as it:
        yield it


@pytest.fixture
def shop(store):
    """Its referrer sorts before what it refers to."""
    store.add("z-money", MONEY)
    store.add("a-orders", ORDER)
    store.add("a-orders", ORDER_2, "--mode", "FULL")
    return store


SHOP_IDS = {"z-money@1": 10001, "a-orders@1": 10002, "a-orders@2": 10003}


def test_deploys_references_first_with_ids_and_versions_and_only_once(shop, registry):
    with proxy_for(registry) as proxy:
        configure(shop, region("eu", proxy))
        plan = shop.json("plan", status=1)
        assert states(plan) == dict.fromkeys(SHOP_IDS, "missing")
        assert shop.json("deploy", "--dry-run", status=1) == plan
        assert proxy.writes() == []

        report = shop.json("deploy")
        assert proxy.registered() == ["z-money", "a-orders", "a-orders"]
        assert report["inSync"]
        assert report["regions"][0]["summary"]["deployed"] == 3
        assert registry.ids(deleted=True) == SHOP_IDS
        assert registry.version("a-orders", 2)["references"] == [reference("shop.Money", "z-money")]
        assert registry.level("a-orders") == "FULL"

        before = shop.state(), len(proxy.writes())
        assert shop.weir("deploy").stdout.endswith("eu: in sync (3 in sync)\n")
        assert (shop.state(), len(proxy.writes())) == before


def test_deploys_each_format_and_context_and_any_name(store, registry):
    (store.folder / "money.proto").write_text('syntax = "proto3"; message Money { int64 c = 1; }')
    order = store.folder / "order.proto"
    order.write_text('syntax = "proto3"; import "money.proto"; message Order { Money m = 1; }')
    store.weir("add", order, "--subject", ":.eu:orders")
    store.add("a/b ?#%é", {"$schema": "http://json-schema.org/draft-07/schema#", "type": "object"})
    store.add("table", {"type": "struct", "fields": []}, "--from", "spark")
    configure(store, region("eu", registry))
    store.weir("deploy")
    expected = {":.eu:money.proto@1": 10001, ":.eu:orders@1": 10002, "a/b ?#%é@1": 10003}
    assert registry.ids() == expected
    assert states(store.json("plan")) == dict.fromkeys(expected, "in_sync")


def test_former_modes_come_back(shop, registry):
    registry.set_mode("", "READONLY")
    registry.set_mode("z-money", "READWRITE")
    shop.add("chosen", named("Chosen"))
    registry.set_mode("chosen", "IMPORT")
    configure(shop, region("eu", registry))
    shop.weir("deploy")
    modes = [registry.mode(s) for s in ("z-money", "a-orders", "chosen", "_weir-deploy")]
    assert modes == ["READWRITE", None, "IMPORT", None]


def test_each_kind_of_conflict_is_told_and_holds_back_what_needs_it(shop, registry):
    for name in ("taken", "renumbered", "deleted", "moved", "fine"):
        shop.add(name, named(name))  # 10004 to 10008
    registry.force("z-money", named("Money", "euros"), 1, 7)
    registry.force("other", named("Other"), 1, 10004)
    registry.force("renumbered", named("renumbered"), 1, 8)
    registry.force("deleted", named("deleted"), 1, 10006)
    registry.delete("deleted", 1)
    registry.force("moved", named("moved"), 4, 10007)
    configure(shop, region("eu", registry))
    before = registry.ids()
    plan, report = shop.json("plan", status=1), shop.json("deploy", status=1)
    assert registry.ids() == before | {"fine@1": 10008}
    assert states(plan, key="detail") == states(report, key="detail")
    details = states(report, key="detail")
    assert {label: (state, details[label]) for label, state in states(report).items()} == {
        "z-money@1": ("conflict", "the region has another schema there, with the id 7"),
        "a-orders@1": ("missing", "it waits for z-money@1"),
        "a-orders@2": ("missing", "it waits for z-money@1"),
        "taken@1": ("conflict", "the region gave this id to other@1"),
        "renumbered@1": ("conflict", "the region has it under the id 8"),
        "deleted@1": ("conflict", "it is deleted in the region, and not in the store"),
        "moved@1": ("conflict", "the region has it as version 4"),
        "moved@4": ("extra", None),
        "other@1": ("extra", None),
        "fine@1": ("in_sync", None),
    }


def test_what_is_extra_is_reported_and_left(shop, model):
    model.register("theirs", named("Theirs"))
    configure(shop, region("eu", model))
    assert states(shop.json("deploy"))["theirs@1"] == "extra"
    assert shop.json("plan", status=1)["regions"][0]["status"] == "out_of_sync"
    assert "theirs@1" in model.ids()
    configure(shop, region("eu", model, exclude="the*"))
    assert shop.json("plan")["inSync"]


def test_retired_versions_resolve_by_id_and_are_not_live(store, registry):
    for fields in (["a"], ["a", "b"], ["a", "b", "c"]):
        store.add("s", named("S", *fields))
    edit_subject(store, "s", deletedVersions=[1], archivedVersions=[3])
    configure(store, region("eu", registry))
    store.weir("deploy")
    assert registry.ids() == {"s@2": 10002}
    assert registry.ids(deleted=True) == {"s@1": 10001, "s@2": 10002, "s@3": 10003}
    store.weir("plan")
    edit_subject(store, "s", deletedVersions=[1, 2])
    assert states(store.json("deploy"), key="detail")["s@2"] == "it is deleted in the store"
    assert registry.ids() == {"s@2": 10002}


PROTO = """syntax = "proto3";
package p;
// What was bought.
enum Kind { NONE = 0; BOOK = 1; }
message A { oneof pick { int32 x = 1; string y = 2; } Kind kind = 3; }
message B { A a = 1; }
"""
REPRINTED = """syntax = "proto3"; package p;
message A { .p.Kind kind = 3; oneof pick { int32 x = 1; string y = 2; } }
message B { .p.A a = 1; }
enum Kind { NONE = 0; BOOK = 1; }
"""
AVRO = named("R", field("f", {"type": "double"}, default=1, order="ascending", doc="Price"))


def avro_with(**keys):
    return json.dumps(
        {"type": "record", "name": "shop.R", "fields": [field("f", "double", **keys)]}
    )


@pytest.mark.parametrize(
    ("kind", "there", "state"),
    [
        ("AVRO", avro_with(default=1.0, doc="Price"), "in_sync"),
        ("AVRO", avro_with(default=1.5, doc="Price"), "conflict"),
        ("AVRO", avro_with(default=1), "conflict"),
        ("AVRO", "{", "conflict"),
        ("PROTOBUF", REPRINTED, "in_sync"),
        ("PROTOBUF", REPRINTED.replace("= 3", "= 4"), "conflict"),
        # A message's place in its file is in Kafka's wire format.
        ("PROTOBUF", "\n".join(REPRINTED.splitlines()[i] for i in (0, 2, 1, 3)), "conflict"),
    ],
)
def test_a_schema_is_compared_by_meaning(store, model, kind, there, state):
    file = store.folder / ("s.proto" if kind == "PROTOBUF" else "s.avsc")
    file.write_text(PROTO if kind == "PROTOBUF" else json.dumps(AVRO))
    store.weir("add", file, "--subject", "s")
    model.model.put("s", 1, 10001, there, schemaType=kind)
    configure(store, region("eu", model))
    assert states(store.json("plan", status=int(state != "in_sync"))) == {"s@1": state}


def test_the_most_specific_rule_wins_and_references_do_not_drag(store, model):
    store.add("gdpr-person", named("Person", "age"))
    store.add("lib-box", named("Box", field("who", "shop.Person")))
    store.add("lib-money", MONEY)
    store.add("lib-unused", named("Unused"))
    store.add("app-leak", named("Leak", field("box", "shop.Box")))
    store.add("app-orders", ORDER)
    store.add(":.other:gdpr-card", named("Card"))
    store.add("gdpr-public-terms", named("Terms"))
    with model_registry() as us, proxy_for(us) as proxy:
        rules = {"gdpr-public-*": ["eu", "us"], "gdpr-*": ["eu"], "app-*": ["eu", "us"]}
        rules["gpdr-*"] = ["eu"]
        configure(store, region("eu", model), region("us", proxy), rules=rules)
        report = store.json("deploy", status=1)
        assert sorted(us.ids()) == ["app-orders@1", "gdpr-public-terms@1", "lib-money@1"]
        assert not any("Person" in str(call) or "gdpr-person" in str(call) for call in proxy.calls)
        assert states(report, 1, "detail")["app-leak@1"] == (
            "it needs gdpr-person@1, which the rule 'gdpr-*' keeps out of this region"
        )
        assert len(model.ids()) == 7
        assert report["unrouted"] == ["lib-box", "lib-money", "lib-unused"]
        assert report["unusedRules"] == ["gpdr-*"]

        us.register("gdpr-person", named("Person", "age"))
        plan = store.json("plan", "--region", "us", status=1)
        assert states(plan, key="detail")["gdpr-person@1"] == (
            "the rule 'gdpr-*' keeps it out of this region"
        )


@pytest.mark.parametrize("rival", ["*-payments-value", ":.default:*", "????-pay*"])
def test_a_tie_is_an_error_until_a_rule_settles_it(store, model, rival):
    store.add("gdpr-payments-value", MONEY)
    regions = region("eu", model), region("us", model)
    rules = {"*": ["us"], "gdpr-*": ["eu"], rival: ["us"]}
    configure(store, *regions, rules=rules)
    error = store.weir("deploy", status=2).stderr
    assert f"gdpr-payments-value: the rules 'gdpr-*' (eu) and '{rival}' (us) tie" in error
    assert model.ids() == {}
    configure(store, *regions, rules=rules | {error.split("'")[-2]: ["eu"]})
    report = store.json("plan", status=1)
    assert [len(each["schemas"]) for each in report["regions"]] == [1, 0]


def test_a_subject_can_narrow_its_rule_and_not_widen_it(store, model):
    store.add("s", MONEY)
    regions = [region(name, model) for name in ("eu", "ch", "us")]
    configure(store, *regions, rules={"*": ["eu", "ch"]})
    edit_subject(store, "s", deploymentRegions=["ch"])
    assert [len(each["schemas"]) for each in store.json("plan", status=1)["regions"]] == [0, 1, 0]
    edit_subject(store, "s", deploymentRegions=["us"])
    assert "no deployment rule lets it go" in store.weir("deploy", status=2).stderr


def test_an_unreachable_region_is_not_in_sync_and_stops_no_other(store, model):
    with dead_url() as url:
        configure(store, region("down", Registry(url)), region("up", model))
        report = store.json("plan", status=2)  # though there is nothing to deploy
        assert not report["inSync"]
        assert [(r["status"], r["summary"] is None) for r in report["regions"]] == [
            ("unreachable", True),
            ("in_sync", False),
        ]
        store.add("s", MONEY)
        assert f"weir: down: listing subjects: {url}" in store.weir("deploy", status=2).stderr
    assert model.ids() == {"s@1": 10001}


def test_only_the_main_branch_is_deployed_and_by_its_own_rules(store, model, tmp_path):
    store.add("released", named("Released"))
    store.add("gdpr-person", named("Person"))
    configure(store, region("us", model), rules={"*": ["us"], "gdpr-*": []})
    ahead = clone(store, tmp_path / "ahead")
    ahead.add("unpushed", named("Unpushed"))
    assert "1 of this branch's versions is not on origin/" in ahead.weir("deploy").stderr

    store.git("switch", "-c", "feature")
    store.add("unmerged", named("Unmerged"))
    configure(store, region("us", model))
    (subject_file(store, "released").parent / "v1" / "schema.avsc").write_text('"int"')
    assert "and not those of your weir.yaml" in store.weir("deploy").stderr
    assert model.ids() == {"released@1": 10001}

    store.git("branch", "-D", store.git("branch", "--list", "main", "master").strip())
    assert "only the main branch is deployed" in store.weir("deploy", status=2).stderr


def test_ids_registry_registers_in_the_ordinary_way_and_records_the_ids(shop, registry):
    registry.force("z-money", named("Money"), 1, 41)
    registry.force("a-orders", named("Order"), 1, 42)
    registry.delete("a-orders", 1)
    with proxy_for(registry) as proxy:
        configure(shop, region("old", proxy, ids="registry"))
        report = shop.json("deploy")
        assert not any(call.parts[0] == "mode" or "id" in call.body for call in proxy.writes())
        ids = registry.ids()
        assert registry.version("a-orders", 3)["references"] == [
            reference("shop.Money", "z-money", 2)
        ]
        assert shop.json("show", "a-orders")["regionalIds"] == {
            "old": {
                "1": {"schemaId": ids["a-orders@2"], "version": 2},
                "2": {"schemaId": ids["a-orders@3"], "version": 3},
            }
        }
        assert report["commit"] == shop.git("rev-parse", "HEAD").strip()
        shop.assert_sound()

        before = shop.state(), len(proxy.writes())
        shop.weir("deploy")
        assert (shop.state(), len(proxy.writes())) == before


def test_ids_registry_never_makes_an_old_version_the_latest(store, model):
    store.add("s", named("S", "a"))
    store.add("s", named("S", "a", "b"))
    model.register("s", named("S", "a", "b"))
    configure(store, region("old", model, ids="registry"))
    assert states(store.json("deploy", status=1)) == {"s@1": "conflict", "s@2": "in_sync"}
    edit_subject(store, "s", archivedVersions=[1])
    assert store.json("deploy")["inSync"]
    assert model.ids() == {"s@1": 1}


def test_ids_that_cannot_be_recorded_now_are_recorded_later(store, model):
    store.add("s", MONEY)
    configure(store, region("old", model, ids="registry"))
    edited = subject_file(store, "s").read_text() + "\n"
    subject_file(store, "s").write_text(edited)
    assert "ids are not recorded yet" in store.weir("deploy", status=2).stderr
    store.weir("deploy", "--branch", "ids")
    assert "regionalIds" in store.git("show", "ids")
    assert subject_file(store, "s").read_text() == edited


URL = "url: https://registry.example"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"regions: [{{name: a, {URL}, user: u, password: hunter2}}]", "'password' is a secret"),
        ("regions: [{name: a, url: 'https://u:hunter2@h'}]", "'url' holds a credential"),
        (f"regions: [{{name: a, {URL}, headers: {{X-Api-Key: hunter2}}}}]", "holds a secret"),
        (f"regions: [{{name: a, {URL}}}, {{name: a, {URL}}}]", "the name 'a' is used twice"),
        (f"regions: [{{name: a, {URL}, ids: own}}]", "expected one of weir, registry"),
        ("regions: [{name: a, source: old}]", "there is no source 'old'"),
        ("regions: {eu: {}}", "'regions' must be a list"),
        (f"sources: [{{name: a, {URL}}}]", "'type' is missing"),
        ("deployment: [{subjects: '*', regions: [eu]}]", "there is no region 'eu'"),
        ("deployment: [{subjects: '*'}]", "'regions' is missing"),
        ("deployment: [{subjects: [a, ':.*:a'], regions: []}]", "there are two rules"),
    ],
)
def test_bad_settings_are_named_with_their_line(store, text, message):
    (store.root / "weir.yaml").write_text(f"formatVersion: 1\n{text}\n")
    error = store.weir("plan", status=2).stderr
    assert "weir.yaml: line 2: " in error
    assert message in error
    assert "hunter2" not in error
