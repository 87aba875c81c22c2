"""A table's schema as a Kafka subject, and as DDL for Snowflake."""

import json
from contextlib import ExitStack

import fastavro
import pytest
import sqlglot

from support.deployment import clone, configure, edit_subject, region, states
from support.model_registry import model_registry
from support.store import field, record

TABLE = "lake.shop.orders"


def table(*kinds):
    fields = [
        {"id": number, "name": f"c{number}", "type": kind, "required": False}
        for number, kind in enumerate(kinds, 1)
    ]
    return {"type": "struct", "fields": fields}


def folder_of(store, subject):
    files = (store.root / "SCHEMASTORE").rglob("subject.json")
    return next(f.parent for f in files if json.loads(f.read_text())["subject"] == subject)


def describe(store, subject=TABLE, **keys):
    file = folder_of(store, subject) / "subject.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | keys))
    store.git("commit", "-qam", "Describe a table")


def target(store, command, status=0):
    (only,) = store.json(command, status=status)["targets"]
    return only


@pytest.fixture
def regions(store):
    with ExitStack() as stack:
        eu, us = (stack.enter_context(model_registry()) for _ in range(2))
        configure(store, region("eu", eu), region("us", us))
        store.add(TABLE, table("long"))
        describe(store, deploymentTargets={"kafkaTopics": ["orders"]})
        yield eu, us


def test_a_table_reaches_every_region_under_one_id(store, regions):
    describe(store, governance={"owner": "sales", "approvedBy": "ann"})
    before = store.state()
    plan = store.json("plan", status=1)
    assert plan["targets"][0]["changes"] == ["add orders-value@1 with id 10002"]
    assert states(plan) == {"orders-value@1": "missing"}
    assert (store.state(), regions[0].ids()) == (before, {})

    report = store.json("deploy")
    assert report["targets"][0]["deployed"]
    assert report["targetCommits"] == [report["releasedCommit"]]
    assert [each.ids() for each in regions] == [{"orders-value@1": 10002}] * 2
    avro = json.loads(regions[1].version("orders-value", 1)["schema"])
    assert avro == json.loads((folder_of(store, TABLE) / "v1" / "schema.avsc").read_text())
    assert fastavro.parse_schema(avro)["name"] == TABLE
    metadata = json.loads((folder_of(store, "orders-value") / "v1" / "metadata.json").read_text())
    source = {"type": "table", "name": TABLE, "context": "iceberg", "version": 1}
    assert metadata["lineage"]["upstreamSources"] == [source]
    assert (metadata["governance"]["owner"], metadata["governance"]["approvedBy"]) == (
        "sales",
        None,
    )
    store.weir("check", "--base", "HEAD~1")

    before = store.state()
    assert not target(store, "deploy")["deployed"]
    assert store.state() == before
    store.add(TABLE, table("long", "string"))
    assert "kafka topic orders: deployed" in store.weir("deploy").stdout
    assert regions[0].ids() == {"orders-value@1": 10002, "orders-value@2": 10004}


def test_the_subjects_mode_decides(store, regions):
    store.weir("deploy")
    store.add(TABLE, table("string"), "--mode", "NONE")
    before = store.state()
    refused = target(store, "deploy", status=1)
    assert refused["state"] == "conflict"
    assert refused["notes"][0].startswith("c1: ")
    assert (store.state(), list(regions[0].ids())) == (before, ["orders-value@1"])
    edit_subject(store, "orders-value", compatibilityMode="NONE")
    assert target(store, "deploy")["deployed"]


def test_no_region_gets_an_id_before_it_is_released(store, regions, tmp_path):
    copy = clone(store, tmp_path / "copy")
    for _ in range(2):
        waiting = target(copy, "deploy", status=1)
        assert (waiting["state"], regions[0].ids()) == ("missing", {})
        assert "origin/" in waiting["notes"][0]
        assert copy.commits() == store.commits() + 1
    store.git("pull", "-q", copy.root)
    copy.git("fetch", "-q")
    assert target(copy, "deploy")["state"] == "in_sync"
    assert regions[0].ids() == {"orders-value@1": 10002}


def test_a_tables_regions_bind_its_topic(store, regions):
    describe(store, deploymentRegions=["eu"])
    store.weir("deploy")
    assert [list(each.ids()) for each in regions] == [["orders-value@1"], []]


@pytest.mark.usefixtures("regions")
def test_an_unknown_region_commits_nothing(store):
    before = store.state()
    assert "no region 'asia'" in store.weir("deploy", "--region", "asia", status=2).stderr
    assert store.state() == before


def test_a_bad_target_stops_no_other(store):
    for name in (TABLE, "lake.shop.other"):
        store.add(name, table("long"))
    targets = {"kafkaTopics": ["shared", "a/b", {}, "own"], "icebergTables": ["no.such.place"]}
    describe(store, deploymentTargets=targets)
    describe(store, "lake.shop.other", deploymentTargets={"kafkaTopics": ["shared"]})
    report = store.json("deploy", status=1)
    assert [(each["name"], each["state"]) for each in report["targets"]] == [
        *[(name, "conflict") for name in ("no.such.place", "shared", "a/b", "")],
        ("own", "in_sync"),
        ("shared", "conflict"),
    ]


def for_snowflake(store, *fields):
    store.add("orders-value", record(*fields), "--mode", "NONE")
    edit_subject(store, "orders-value", deploymentTargets={"snowflakeTables": ["dw.sales.orders"]})


def test_prints_a_create_for_a_snowflake_table_that_the_store_lacks(store):
    for_snowflake(store, field("id", "long", doc="It's; --"), field("note", ["null", "string"]))
    before = store.state()
    advice = target(store, "deploy")
    assert (advice["state"], store.state()) == ("manual", before)
    *_, create = sqlglot.parse(advice["ddl"], dialect="snowflake")
    assert [part.name for part in create.this.this.parts] == ["DW", "SALES", "ORDERS"]
    assert [each.name for each in create.this.expressions] == ["id", "note"]
    assert advice["ddl"] in store.weir("plan").stdout


def import_from_snowflake(store, ddl):
    folder = store.root / "SCHEMASTORE" / "snowflake" / "DW" / "SALES" / "ORDERS"
    (folder / "v1").mkdir(parents=True)
    name = {"subject": "DW.SALES.ORDERS", "context": "snowflake", "platform": "snowflake"}
    (folder / "subject.json").write_text(json.dumps(name))
    version = name | {"version": 1, "schemaId": 20001, "schemaType": "SQL"}
    (folder / "v1" / "metadata.json").write_text(json.dumps(version))
    (folder / "v1" / "schema.sql").write_text(f"-- Dialect: snowflake\n{ddl}")
    store.git("add", ".")
    store.git("commit", "-qm", "Import a table")


@pytest.mark.parametrize(
    ("columns", "statements"),
    [
        ("ID NUMBER(19,0) NOT NULL, NOTE VARCHAR", None),
        (
            "ID NUMBER(19,0) NOT NULL, FAX VARCHAR",
            ['ALTER TABLE "DW"."SALES"."ORDERS" ADD COLUMN "note" VARCHAR;'],
        ),
    ],
)
def test_prints_an_alter_for_one_that_it_has(store, columns, statements):
    for_snowflake(store, field("id", "long"), field("note", ["null", "string"]))
    import_from_snowflake(store, f"CREATE TABLE DW.SALES.ORDERS ({columns});")
    advice = target(store, "plan")
    if statements is None:
        assert (advice["state"], advice["ddl"]) == ("in_sync", None)
        return
    lines = advice["ddl"].splitlines()
    assert [line for line in lines if line and not line.startswith("--")] == statements
    assert '-- ALTER TABLE "DW"."SALES"."ORDERS" DROP COLUMN "FAX";' in lines


def test_narrows_no_snowflake_column(store):
    at = {"type": "long", "logicalType": "local-timestamp-micros"}
    lines = {"type": "array", "items": "int"}
    for_snowflake(store, field("n", default=1), field("at", at), field("lines", lines))
    columns = "N INT DEFAULT 1 NOT NULL, AT TIMESTAMP_NTZ(9) NOT NULL, LINES VARIANT NOT NULL"
    import_from_snowflake(store, f"CREATE TABLE DW.SALES.ORDERS ({columns});")
    assert target(store, "plan")["ddl"] is None
