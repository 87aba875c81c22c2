"""What the gate says that a change breaks downstream."""

import pytest
from markdown_it import MarkdownIt

from support.api import Api
from support.cli import weir
from support.shop import BRONZE, FLOWS, LINEAGE, NOTE, ORDER_FIELDS, ORDERS, SILVER, reader, struct
from support.store import field, record

GUARD = {"name": "consumers", "impact": True}


@pytest.fixture
def own(shop, tmp_path):
    return shop.copy(tmp_path)


def orders_without(name, *more):
    return record(*(f for f in [*ORDER_FIELDS, NOTE] if f["name"] != name), *more)


def propose(store, schema):
    store.branch()
    store.add("orders-value", schema)


def test_a_compatible_change_lists_its_consumers_with_owners_and_columns(own):
    propose(own, orders_without("amount"))
    report = own.report()
    (impact,) = report["impact"]
    assert [impact[key] for key in ("subject", "version", "field", "change")] == [
        "orders-value",
        3,
        "amount",
        "REMOVED",
    ]
    consumers = {c["name"]: (c["owner"], c["columns"], c["certain"]) for c in impact["consumers"]}
    assert consumers["billing"] == ("payments", [], True)
    assert consumers[SILVER] == ("analytics", ["total"], True)
    assert consumers["archive"] == ("platform", [], False)
    assert not consumers.keys() & {"orders", "mailer", "main.gold.mailing"}
    assert (own.errors(), own.warnings()) == ([], ["consumers_broken"])

    saved = own.folder / "report.json"
    text = own.weir("check", "--base", "main", "--save", saved).stdout
    assert f"  Table {SILVER}: total  (owner analytics)\n" in text
    markdown = own.weir("check", "--base", "main", "--format", "markdown").stdout
    assert (
        f"| `orders-value: amount` | Table `{SILVER}` | `total` | `analytics` | yes |" in markdown
    )
    assert weir("report", saved, "--format", "markdown").stdout == markdown


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        (orders_without("", field("extra", default=0)), []),
        (orders_without("amount", field("amount", "long")), [("amount", "TYPE_CHANGED")]),
        (
            orders_without("amount", field("amount", ["null", "int"])),
            [("amount", "NULLABILITY_CHANGED")],
        ),
        (orders_without("amount", field("sum", aliases=["amount"])), [("amount", "RENAMED")]),
        (orders_without("customer"), [("customer", "REMOVED")]),
    ],
)
def test_only_what_old_readers_cannot_take_counts(own, schema, expected):
    propose(own, schema)
    assert [(each["field"], each["change"]) for each in own.report()["impact"]] == expected


def test_a_policy_fails_on_it_unless_the_field_is_unused_or_exempted(own):
    own.declare([reader("billing", {"topic": "idle"}, "id")])
    exemption = {
        "rule": "consumers_broken",
        "subject": "idle-value",
        "field": "other",
        "reason": "Agreed",
    }
    own.add("idle-value", record(field("id"), field("spare", default=0)))
    own.settle(policies=[GUARD], exemptions=[exemption])
    own.branch("spare")
    own.add("idle-value", record(field("id"), field("new", default=0)))
    assert (own.errors(), own.report()["impact"]) == ([], [])

    own.git("switch", "-c", "used", "main")
    own.add("idle-value", record(field("spare", default=0)))
    own.declare([])  # which counts only once it is merged
    assert own.errors() == ["consumers_broken"]
    assert "billing" in own.finding("consumers_broken")["message"]
    own.git("switch", "main")
    own.settle(policies=[GUARD], exemptions=[exemption | {"field": "id"}])
    own.git("switch", "used")
    assert own.errors() == []


def test_deleting_a_subject_takes_every_field(own):
    own.settle(policies=[GUARD])
    own.branch()
    own.edit(f"{ORDERS}/subject.json", deletedVersions=[1, 2])
    own.commit()
    (impact,) = own.report()["impact"]
    assert (impact["field"], impact["change"], own.errors()) == (
        None,
        "DELETED",
        ["consumers_broken"],
    )
    assert {"billing", "mailer", SILVER} <= {consumer["name"] for consumer in impact["consumers"]}


def test_what_a_source_has_already_done_is_only_a_warning(own):
    own.settle(policies=[GUARD])
    own.branch()
    own.import_table(BRONZE, struct(id="long", email="string"))
    assert own.errors() == []
    assert "source_broke_consumers" in own.warnings()


def test_a_file_that_gains_a_second_type_keeps_its_paths(own):
    def add(text):
        (own.folder / "a.proto").write_text('syntax = "proto3"; package p; ' + text)
        own.weir("add", own.folder / "a.proto", "--subject", "pay-value")

    add("message Pay { int32 a = 1; int32 b = 2; int32 c = 3; }")
    own.declare([reader(name, {"topic": "pay"}, name) for name in "abc"])
    for gone, kept in (("a", "int32 b = 2; int32 c = 3;"), ("b", "int32 c = 3;")):
        own.branch(gone)
        add(f"message Pay {{ {kept} }} message Other {{ int32 c = 1; }}")
        (impact,) = own.report()["impact"]
        assert [each["name"] for each in impact["consumers"] if each["certain"]] == [gone]
        own.git("switch", "main")
        own.git("merge", gone)


def test_the_graph_is_read_only_for_a_change_that_takes_something_away(own):
    own.write(LINEAGE, "not JSON")
    own.settle(policies=[GUARD])
    propose(own, orders_without("", field("extra", default=0)))
    assert (own.errors(), own.warnings()) == ([], [])
    own.add("orders-value", orders_without("amount"))
    assert own.errors() == ["consumers_broken"]
    assert LINEAGE in own.finding("consumers_broken")["message"]


def test_names_stay_text_in_markdown(own):
    own.declare([reader("a|b `<img src=x>", {"topic": "orders"}, "id", owner="@all")])
    propose(own, orders_without("id"))
    markdown = own.weir("check", "--base", "main", "--format", "markdown").stdout
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    assert "<td>Application <code>a|b `&lt;img src=x&gt;</code></td>" in html
    assert "<img" not in html


def test_the_server_refuses_only_under_a_policy(own):
    own.declare(FLOWS[:2])
    with Api("--store", own.root) as api:
        assert api.add("orders-value", orders_without("email"))["ruling"]["impact"] == []
        own.settle(policies=[GUARD])
        refused = api.add("orders-value", record(field("id", "long")), status=409)
    assert "consumers_broken" in refused["message"]
    assert "billing" in str(refused["ruling"]["impact"])
    assert not (own.root / ORDERS / "v4").exists()
