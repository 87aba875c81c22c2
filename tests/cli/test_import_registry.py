"""Taking over `weir serve` and a model of Confluent's registry."""

import base64
import json

import pytest

from support.cli import weir
from support.deployment import (
    KINDS,
    by_label,
    configure,
    dead_url,
    edit_subject,
    named,
    need_full,
    region,
    registry_of,
)
from support.model_registry import model_registry
from support.registries import proxy_for, reference
from support.store import NO_GIT_CONFIG, field

MONEY = named("Money", "cents")
ORDER = named("Order", field("total", "shop.Money"))
PROTO = 'syntax = "proto3"; import "c.proto"; message Cart { Coin coin = 1; }'
IDS = {
    "z-money@3": 7,
    "a-orders@2": 5,
    "a-orders@9": 100_001,
    "gone@1": 8,
    ":.eu:coin@1": 7,
    ":.eu:cart@1": 8,
    ":.eu:orders@1": 9,
    "a/b@1": 9,
}


@pytest.fixture(params=KINDS)
def registry(request, tmp_path):
    if request.param == "model":
        need_full(request.config)
    with registry_of(request.param, tmp_path / "registry") as it:
        yield it


@pytest.fixture
def model():
    with model_registry() as it:
        yield it


def fill(registry):
    registry.force("z-money", MONEY, 3, 7)
    registry.force("a-orders", named("Order", field("total", "string")), 2, 5)
    money = [reference("shop.Money", "z-money", 3)]
    registry.force("a-orders", ORDER, 9, 100_001, references=money)  # which breaks
    registry.force("gone", named("Gone"), 1, 8)
    registry.force(":.eu:coin", 'syntax = "proto3"; message Coin {}', 1, 7, "PROTOBUF")
    registry.force(":.eu:cart", PROTO, 1, 8, "PROTOBUF", references=[reference("c.proto", "coin")])
    registry.force(":.eu:orders", ORDER, 1, 9, references=[money[0] | {"subject": ":.:z-money"}])
    registry.force("a/b", {"type": "object"}, 1, 9, "JSON", metadata={"properties": {"k": "v"}})
    registry.delete("a-orders", 2)
    registry.delete("gone", 1)
    registry.set_level("", "FORWARD")
    registry.set_level("z-money", "FULL_TRANSITIVE")


def test_keeps_contexts_references_ids_numbers_levels_and_deletions(store, registry):
    fill(registry)
    before = store.commits()
    report = store.json("import", registry.url)
    assert by_label(report["versions"], "schemaId") == IDS
    assert store.commits() == before + 1
    store.assert_sound()
    for label, schema_id in IDS.items():
        qualified = label if label.startswith(":") else ":.:" + label
        assert store.json("show", qualified)["schemaId"] == schema_id
    orders = store.json("show", "a-orders")
    assert orders["references"] == [reference("shop.Money", "z-money", 3)]
    assert (orders["compatibilityMode"], orders["deletedVersions"]) == ("FORWARD", [2])
    assert store.json("show", "z-money")["compatibilityMode"] == "FULL_TRANSITIVE"
    assert "total.cents" in store.weir("inspect", ":.eu:orders", "--format=json").stdout

    before = store.state()
    again = store.json("import", registry.url)
    assert (again["result"], again["commit"]) == ("unchanged", None)
    assert store.state() == before
    assert store.add("fresh", named("Fresh"))["schemaId"] == 100_002


def test_what_was_imported_deploys_to_a_copy_of_the_registry(store, model, registry):
    fill(model)
    store.weir("import", model.url)
    configure(store, region("old", model), region("new", registry))
    report = store.json("deploy")
    assert [each["summary"]["deployed"] for each in report["regions"]] == [0, len(IDS)]
    assert registry.ids(deleted=True) == IDS
    assert registry.ids() == model.ids()
    assert registry.version("a/b", 1)["metadata"] == {"properties": {"k": "v"}}
    assert store.json("plan")["inSync"]


def test_reads_all_of_1001_schemas(store, model):
    for n in range(1, 1002):
        model.model.put(f"s{n % 40}", n, n, json.dumps(named("R", f"f{n}")))
    report = store.json("import", model.url)
    assert sorted(each["schemaId"] for each in report["versions"]) == list(range(1, 1002))
    assert store.git("ls-files", "SCHEMASTORE/ids").count("\n") == 1001


def capped(call, forward):
    status, body = forward(call)
    return status, body[:2] if isinstance(body, list) else body


def unpaged(call, forward):
    call.target = call.target.replace("offset=", "o=").replace("limit=", "l=")
    return forward(call)


def without_bulk(call, forward):
    return (404, b"") if call.parts == ["schemas"] else capped(call, forward)


def skipping(call, forward):
    """As when a row is deleted between two pages of the live list."""
    status, body = forward(call)
    is_live_list = call.parts == ["schemas"] and "deleted" not in call.query
    return status, [row for row in body if row["id"] != 7] if is_live_list else body


@pytest.mark.parametrize("server", [capped, unpaged, without_bulk, skipping])
def test_every_way_of_listing_gives_the_same(store, model, server):
    fill(model)
    with proxy_for(model) as proxy:
        proxy.meddle = server
        assert by_label(store.json("import", proxy.url)["versions"], "schemaId") == IDS
    assert store.git("grep", "-l", "deletedVersions").split() == [
        f"SCHEMASTORE/kafka/default/{subject}/subject.json" for subject in ("a-orders", "gone")
    ]


def test_a_later_import_follows_the_registry_and_keeps_what_git_changed(store, model):
    for subject in ("a", "b"):
        model.register(subject, named(subject))
    store.weir("import", model.url)
    edit_subject(store, "b", compatibilityMode="FULL")
    model.register("a", named("a", "x"))
    model.delete("a", 1)
    model.set_level("a", "NONE")
    report = store.json("import", model.url)
    results = by_label(report["versions"], "result")
    assert results == {"a@1": "deleted", "a@2": "added", "b@1": "unchanged"}
    assert [store.json("show", s)["compatibilityMode"] for s in "ab"] == ["NONE", "FULL"]


def test_clashes_are_reported_and_a_context_of_its_own_settles_them(store, model):
    for subject in ("same", "orders", "moved"):
        model.register(subject, named(subject))
    store.weir("import", model.url)
    with model_registry() as second:
        second.force("same", named("same"), 1, 1)
        second.force("payments", named("payments"), 1, 2)
        second.force("orders", named("other"), 1, 20)
        second.force("moved", named("moved"), 1, 21)
        second.force(":.eu:new", named("new"), 1, 1)
        before = store.state()
        result = store.weir("import", second.url, "--format=json", status=1)
        assert by_label(json.loads(result.stdout)["versions"], "result") == {
            "same@1": "unchanged",
            "payments@1": "clash",
            "orders@1": "clash",
            "moved@1": "clash",
            ":.eu:new@1": "added",
        }
        assert "a context of its own: add --context NAME" in result.stderr
        assert store.state() == before

        source = {"name": "second", "type": "registry", "url": second.url, "context": "two"}
        regions = region("one", model), {"name": "two", "source": "second"}
        rules = {":.default:*": ["one"], ":.two*:*": ["two"]}
        configure(store, *regions, rules=rules, sources=[source])
        assert by_label(store.json("import", "second")["versions"], "schemaId") == {
            ":.two:same@1": 1,
            ":.two:payments@1": 2,
            ":.two:orders@1": 20,
            ":.two:moved@1": 21,
            ":.two.eu:new@1": 1,
        }
        assert store.json("plan")["inSync"]
        added = store.add(":.two:payments", named("payments", "x"))
        store.weir("deploy")
        assert second.ids()["payments@2"] == added["schemaId"]
        assert "did you mean 'second'" in store.weir("import", "secnod", status=2).stderr


def test_what_cannot_be_stored_is_named_and_can_be_left_out(store, model):
    model.register("good", MONEY)
    model.model.put("bad-text", 1, 2, '{"type": "recrod"}')
    model.model.put("bad-user", 1, 3, '"int"', references=[reference("x", "bad-text")])
    model.model.put("bad-link", 1, 4, '"int"', references=[reference("x", "nowhere")])
    model.model.put("bad-name@1", 1, 5, '"long"')
    model.model.put("bad-mix", 1, 6, '"string"')
    model.model.put("bad-mix", 2, 7, "{}", schemaType="JSON")
    before = store.state()
    result = store.weir("import", model.url, status=1)
    assert result.stdout.count("unreadable") == 5
    assert "--exclude" in result.stderr
    assert store.state() == before
    report = store.json("import", model.url, "--exclude", "bad-*")
    assert by_label(report["versions"], "result") == {"good@1": "added"}


def test_an_avro_reference_may_have_any_name(store, model):
    model.register("money", MONEY)
    model.register("orders", ORDER, references=[reference("money.avsc", "money")])
    # Money reaches these only through Order, and the first uses it before that.
    fields = [field("tip", "shop.Money"), field("order", "shop.Order")]
    through = [reference("shop.Order", "orders")]
    model.register("bill-1", named("Bill", *fields), references=through)
    model.register("bill-2", named("Bill", *reversed(fields)), references=through)
    model.register("other", named("Other"))
    report = store.json("import", model.url, "--subject", "bill-*")
    assert [each["subject"] for each in report["versions"]] == [
        "bill-1",
        "bill-2",
        "money",
        "orders",
    ]
    assert store.json("show", "orders")["references"] == [reference("shop.Money", "money")]
    assert store.json("show", "bill-2")["references"] == through
    assert "order.total.cents" in store.weir("inspect", "bill-1", "--format=json").stdout
    configure(store, region("old", model, exclude="other"))
    assert store.json("plan")["inSync"]


def test_confluents_own_proto_files_need_no_reference(store, model):
    text = """syntax = "proto3"; import "confluent/type/variant.proto";
    message Person { confluent.type.Variant traits = 1; }"""
    model.register("person", text, "PROTOBUF")
    assert by_label(store.json("import", model.url)["versions"], "result") == {"person@1": "added"}


def test_dry_run_and_branch_leave_the_working_tree_alone(store, model):
    model.register("s", MONEY)
    before = store.state()
    assert "would import 1" in store.weir("import", model.url, "--dry-run").stdout
    commit = store.json("import", model.url, "--branch", "takeover")["commit"]
    assert store.git("rev-parse", "takeover").strip() == commit
    assert store.json("import", model.url, "--branch", "takeover")["result"] == "unchanged"
    assert store.state() == before


def test_a_failure_half_way_imports_nothing(store, model):
    fill(model)
    before = store.state()
    with proxy_for(model) as proxy:
        proxy.meddle = lambda call, on: (403, {}) if call.parts[-1] == "gone" else on(call)
        error = store.weir("import", proxy.url, status=2).stderr
    assert "reading the level of gone: HTTP 403" in error
    assert store.state() == before


def test_a_password_in_the_url_is_used_and_written_nowhere(store, model):
    model.register("s", MONEY)

    def output(url, status):
        args = "import", url, "--store", store.root
        result = weir(*args, status=status, env=NO_GIT_CONFIG)
        return result.stdout + result.stderr

    with proxy_for(model) as proxy, dead_url() as dead:
        url = proxy.url.replace("//", "//me:hunter2${X}%2F@")
        said = output(url + "/?key=hunter2", 0)
        assert {call.headers["Authorization"] for call in proxy.calls} == {
            "Basic " + base64.b64encode(b"me:hunter2${X}/").decode()
        }
        for status in (401, 403, 422):
            proxy.meddle = lambda *_, status=status: (status, {"message": "hunter2${X}/ is wrong"})
            said += output(url, 2)
        for bad in (
            "http://me:hunter2@",
            "htp://me:hunter2@",
            "me:hunter2@",
            "http://me:1/hunter2@",
        ):
            said += output(dead.replace("http://", bad), 2)
    assert "hunter2" not in said + store.git("log", "--patch")
