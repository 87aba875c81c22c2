"""Deploying to Iceberg's reference catalog. PyIceberg reads the outcome."""

import pytest
from pyiceberg.schema import Schema
from pyiceberg.types import StringType

from support.api import Api
from support.deployment import edit_subject
from support.sources.base import Connected
from support.sources.iceberg_rest import error
from support.store import field, record


def column(number, name, kind="string", required=False, **more):
    return {"id": number, "name": name, "type": kind, "required": required, **more}


def struct(*fields, **more):
    return {"type": "struct", "fields": list(fields), **more}


def list_of(number, element):
    return {"type": "list", "element-id": number, "element": element, "element-required": False}


def map_of(key, value):
    ids = {"key-id": 2, "value-id": 3}
    return {"type": "map", "key": key, "value": value, "value-required": False, **ids}


ID = column(1, "id", "int", required=True)
FAX = column(2, "fax")
NOTE = column(3, "note")


class Orders:
    """The table `orders`, and its subject."""

    def __init__(self, lake, store):
        self.lake, self.store, self.source = lake, store, Connected(store, lake)
        self.name = lake.subject("orders")

    def create(self, *fields, version=2, **more):
        properties = {"format-version": str(version)}
        body = {"name": "orders", "schema": struct(*fields), "properties": properties}
        self.lake.post("/tables", body | more)
        self.source.scan()

    def propose(self, *fields, **more):
        self.store.add(self.name, struct(*fields, **more), "--mode", "NONE")

    def run(self, *args, status=0):
        (target,) = self.source.json(*args, status=status)["targets"]
        return target

    def live(self):
        return self.lake.load("orders")

    def ids(self):
        return [(each.field_id, each.name) for each in self.live().schema().fields]

    def snapshot(self):
        return self.store.state(), self.live().metadata_location

    def assert_settled(self):
        before = self.snapshot()
        assert self.source.scan() == {}
        assert not [each for each in self.source.json("deploy")["targets"] if each["deployed"]]
        assert self.snapshot() == before
        self.source.weir("check", "--base", "HEAD~1")

    def on_commit(self, *plays):
        """The next writes meet these in turn, each called with a function that forwards it."""
        left = list(plays)
        self.lake.proxy.around = lambda request, forward: (
            left.pop(0)(lambda: forward(request))
            if request.method == "POST" and left
            else forward(request)
        )
        return left

    def add_column(self, name):
        with self.live().update_schema() as change:
            change.add_column(name, StringType())


@pytest.fixture
def orders(lake, store):
    return Orders(lake, store)


def test_evolves_a_table_to_the_version_added_in_git(orders):
    line = [column(5, "price", "decimal(7,2)"), column(6, "weight", "float", required=True)]
    orders.create(ID, FAX, column(3, "lines", list_of(4, struct(*line))))
    line = [column(5, "price", "decimal(9,2)"), column(6, "weight", "double"), column(9, "sku")]
    wanted = [
        column(1, "id", "long", required=True, doc="The key"),
        column(3, "lines", list_of(4, struct(*line))),
        column(7, "tags", list_of(8, "string")),
        column(2, "phone"),
    ]
    key = {"identifier-field-ids": [1]}
    orders.propose(*wanted, **key)
    before = orders.snapshot()
    plan = orders.run("plan", status=1)
    assert plan["changes"] == [
        "set the doc of id",
        "widen id from int to long",
        "widen lines[].price from decimal(7, 2) to decimal(9,2)",
        "widen lines[].weight from float to double",
        "make lines[].weight optional",
        "add lines[].sku (string)",
        "add tags (list)",
        "rename fax to phone",
        "reorder the columns",
        "set the identifier fields",
    ]
    assert "  rename fax to phone\n" in orders.source.weir("plan", status=1).stdout
    assert orders.snapshot() == before

    assert orders.run("deploy") == plan | {"state": "in_sync", "deployed": True}
    assert orders.live().schema() == Schema.model_validate(struct(*wanted, **key))
    metadata = orders.source.metadata("orders")
    assert (metadata["version"], metadata["discovery"]["version"]) == (2, 2)
    orders.assert_settled()


def spec(transform, source=1):
    fields = [{"source-id": source, "field-id": 1000, "name": "part", "transform": transform}]
    return {"partition-spec": {"spec-id": 0, "fields": fields}}


def one(kind, **more):
    return [column(1, "a", kind, **more)]


DEFAULTS = {"initial-default": "x", "write-default": "x"}
REFUSED = [
    (one("long"), one("string"), {}, "a: long cannot become string"),
    (one("long"), one("int"), {}, "a: long cannot become int"),
    (one("decimal(7,2)"), one("decimal(9,3)"), {}, "cannot become decimal(9,3)"),
    (one("int"), one(list_of(2, "int")), {}, "a: int cannot become list"),
    (one("int"), one("int", required=True), {}, "cannot become required"),
    (one("date"), one("timestamp"), {}, "needs format version 3"),
    (one("date"), one("timestamp"), {"version": 3, **spec("bucket[4]")}, "other values"),
    (one(map_of("int", "int")), one(map_of("long", "int")), {}, "a map's key cannot change"),
    (one("string"), one("string", **DEFAULTS), {"version": 3}, "initial-default cannot change"),
    ([ID], [ID, column(2, "b", required=True)], {}, "without defaults cannot be required"),
    ([ID], [ID, column(2, "b", **DEFAULTS)], {}, "b: a default needs format version 3"),
    ([ID], [ID, column(2, "b", "timestamp_ns")], {}, "needs format version 3"),
    ([ID, FAX], [ID, column(3, "contact", struct(FAX))], {}, "no field can move"),
    ([ID, FAX], [ID], spec("identity", 2), "fax: the table is partitioned or sorted by it"),
]


@pytest.mark.parametrize(("old", "new", "table", "why"), REFUSED, ids=[c[-1] for c in REFUSED])
def test_refuses_what_iceberg_forbids(orders, old, new, table, why):
    orders.create(*old, **table)
    orders.propose(*new, column(20, "harmless"))
    before = orders.snapshot()
    target = orders.run("deploy", "--drop-column", f"{orders.name}.fax", status=1)
    assert target["state"] == "conflict"
    assert [why in note for note in target["notes"]] == [True]
    assert orders.snapshot() == before


def test_refuses_an_optional_identifier(orders):
    orders.create(ID, FAX)
    orders.propose(ID, FAX, **{"identifier-field-ids": [2]})
    assert orders.run("deploy", status=1)["notes"][0].startswith("identifier-field-ids: ")


def test_a_table_of_format_version_3_takes_more(orders):
    orders.create(column(1, "at", "date"), version=3)
    wanted = [column(1, "at", "timestamp"), column(2, "kind", required=True, **DEFAULTS)]
    orders.propose(*wanted)
    assert orders.run("deploy")["deployed"]
    assert orders.live().schema() == Schema.model_validate(struct(*wanted))
    orders.assert_settled()


def test_drops_only_the_columns_named_and_never_reuses_their_ids(orders):
    orders.create(ID, FAX, NOTE)
    orders.propose(ID)
    drop = [f"--drop-column={orders.name}.{name}" for name in ("fax", "note")]
    assert orders.run("deploy", drop[0], status=1)["notes"][0].startswith("note: ")
    assert len(orders.ids()) == 3
    assert orders.run("deploy", *drop)["changes"] == ["drop fax", "drop note"]

    orders.propose(ID, column(2, "email"), column(4, "city"))
    orders.source.edit("orders", deploymentTargets={"kafkaTopics": ["orders"]})
    orders.source.weir("deploy")
    assert orders.ids() == [(1, "id"), (5, "email"), (4, "city")]
    assert orders.source.fields("orders")["email"]["id"] == 5
    orders.assert_settled()


def test_an_old_name_under_a_new_id_is_another_column(orders):
    orders.create(ID, FAX)
    orders.propose(ID, column(3, "fax"))
    assert orders.run("deploy", status=1)["state"] == "conflict"


def test_creates_a_table_and_its_namespace(orders, lake):
    wanted = [column(10, "id", "long", required=True), column(20, "kind", **DEFAULTS)]
    name = lake.subject("eu.orders")
    orders.store.add(name, struct(*wanted, **{"identifier-field-ids": [10]}))
    assert orders.run("plan", status=1)["changes"] == ["create the table"]
    assert orders.run("deploy")["deployed"]
    assert (lake.space, "eu") in lake.catalog.list_namespaces(lake.space)
    fields = orders.source.fields("eu.orders")
    assert (fields["id"]["id"], fields["id"]["key_position"], fields["kind"]["id"]) == (1, 1, 2)
    assert orders.source.scan() == {}


@pytest.mark.parametrize("change", ["altered", "dropped"])
def test_a_table_that_has_changed_too_is_a_conflict(orders, change):
    orders.create(ID, FAX)
    orders.propose(ID, FAX, NOTE)
    orders.add_column("theirs") if change == "altered" else orders.lake.drop("orders")
    left = orders.on_commit(None)
    assert orders.run("deploy", status=1)["state"] == "conflict"
    assert left


def test_a_listed_table_is_made_to_hold_a_topics_rows(orders, store):
    store.add("orders-value", record(field("id", "long"), field("fax", "string")))
    edit_subject(store, "orders-value", deploymentTargets={"icebergTables": [orders.name]})
    assert orders.run("deploy")["changes"] == ["create the table"]
    orders.assert_settled()

    orders.add_column("loaded_by")
    fields = [field("n", default=0), field("ID"), field("phone", "string", aliases=["fax"])]
    store.add("orders-value", record(*fields), "--mode", "NONE")

    def race(forward):
        orders.add_column("theirs")
        reply = forward()
        assert reply.status == 409
        return reply

    left = orders.on_commit(race)
    target = orders.run("deploy")
    assert (target["changes"], left) == (["add n (int)", "rename fax to phone"], [])
    assert [note.split(":")[0] for note in target["notes"]] == ["n", "loaded_by", "theirs"]
    assert orders.ids() == [(1, "id"), (2, "phone"), (3, "loaded_by"), (4, "theirs"), (5, "n")]
    assert str(orders.live().schema().find_type("id")) == "long"
    orders.assert_settled()


OUTCOMES = {
    "applied, then 500": lambda forward: forward() and error(500, "Unknown"),
    "applied, then 503": lambda forward: forward() and error(503, "Unknown"),
    "lost, with 504": lambda _: error(504, "Unknown"),
}


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_looks_at_the_table_after_an_unknown_outcome(orders, outcome):
    orders.create(ID, FAX)
    orders.propose(ID, FAX, NOTE)
    left = orders.on_commit(OUTCOMES[outcome])
    assert (orders.run("deploy")["deployed"], left) == (True, [])
    assert orders.ids() == [(1, "id"), (2, "fax"), (3, "note")]
    assert len(orders.live().metadata.metadata_log) == 1


@pytest.mark.parametrize(("reply", "tries"), [(error(409, "Busy"), 2), ({}, 1)])
def test_a_commit_that_never_shows_is_not_called_deployed(orders, reply, tries):
    orders.create(ID, FAX)
    orders.propose(ID, FAX, NOTE)
    orders.source.configure(attempts=2)
    left = orders.on_commit(*[lambda _: reply] * 5)
    before = orders.snapshot()
    assert not orders.run("deploy", status=2 if reply else 1)["deployed"]
    assert (5 - len(left), orders.snapshot()) == (tries, before)


def test_a_catalog_that_refuses_is_a_failure(orders):
    orders.create(ID)
    orders.propose(ID, FAX)
    orders.lake.refuse_credentials()
    assert orders.run("plan", status=2)["state"] == "failed"


def test_the_route_does_the_same(orders, store):
    orders.create(ID, FAX)
    orders.propose(ID, NOTE)
    orders.source.edit("orders", deploymentTargets={"kafkaTopics": ["orders"]})
    body = {"dropColumns": [f"{orders.name}.fax"]}
    with Api("--store", store.root, env=orders.lake.env) as api:
        plan = api.send("/deployment/deploy?dry_run=true", None)
        assert [each["state"] for each in plan["targets"]] == ["conflict", "missing"]
        report = api.send("/deployment/deploy", body)
        assert [each["deployed"] for each in report["targets"]] == [True, True]
        assert [each["result"] for each in report["targetWrites"]] == ["committed"] * 2
        assert api.get("/subjects") == ["orders-value"]
        again = api.send("/deployment/deploy", body)
        assert (again["inSync"], again["targetWrites"]) == (True, [])
    assert orders.ids() == [(1, "id"), (3, "note")]
    orders.assert_settled()
