import json

import pytest

from support.receivers import web_server
from support.sources.base import Column, Connected, Table
from support.sources.postgresql import Postgres
from support.store import field, record

ID = Column("id", "long", required=True)


@pytest.fixture
def source(store, platform_server, tmp_path):
    platform = Postgres(platform_server(Postgres), tmp_path)
    platform.put(Table("orders", [ID, Column("note")]))
    connected = Connected(store, platform, attempts=1)
    connected.scan()
    yield connected
    platform.close()


def alter(source, change):
    source.platform.database.run(f"ALTER TABLE shop.orders {change}")


def rows(drift):
    return [(f["field"], f["change"], f["expected"], f["actual"]) for f in drift["fields"]]


def link_to_topic(source, *fields):
    source.store.add("orders-value", record(*fields))
    source.edit("orders", lineage={"upstreamSources": [{"type": "kafka_topic", "name": "orders"}]})


def test_it_shows_each_field_and_the_statements_that_mend_it(source):
    assert source.weir("drift").stdout == "src: in sync (1 schema compared)\n"
    alter(source, "ALTER id TYPE int, ALTER id DROP NOT NULL, DROP note")
    before = source.store.state()
    (drift,) = source.json("drift", "src", status=1)["drifts"]
    assert rows(drift) == [
        ("id", "TYPE_CHANGED", "int64", "int32?"),
        ("note", "REMOVED", "string?", None),
    ]
    assert "Add it as an optional string." in source.weir("drift", status=1).stdout
    assert source.store.state() == before

    source.platform.database.run(drift["statements"])
    assert source.json("drift")["status"] == "in_sync"


def test_new_and_dropped_tables_are_drift_and_a_comment_is_none(source):
    source.platform.database.run("COMMENT ON COLUMN shop.orders.note IS 'Free text'")
    source.weir("drift")
    alter(source, "RENAME TO purchases")
    details = [drift["detail"] for drift in source.json("drift", status=1)["drifts"]]
    assert details == ["it is gone from the source", "it is not in Git"]


def test_what_cannot_be_reached_is_unknown_and_so_are_its_links(source):
    link_to_topic(source, field("id", "long"), field("note", ["null", "string"]))
    assert [link["status"] for link in source.json("drift")["links"]] == ["in_sync"]
    source.platform.fail_midway()
    report = source.json("drift", status=2)
    standings = [report["status"], report["sources"][0]["status"], report["links"][0]["status"]]
    assert standings == ["unknown"] * 3


def test_a_link_is_held_to_the_live_table(source):
    link_to_topic(source, field("id", "long"), field("note", ["null", "string"]))
    alter(source, "DROP note")
    (link,) = source.json("drift", status=1)["links"]
    assert (link["follows"], link["breaking"]) == ("orders-value", True)
    assert rows(link) == [("note", "REMOVED", "string?", None)]
    source.platform.database.run(link["statements"])
    source.weir("drift")


MILLIS = {"type": "long", "logicalType": "timestamp-millis"}
ENUM = {"type": "enum", "name": "E", "symbols": ["A"]}
UUID = {"type": "string", "logicalType": "uuid"}
NESTED = record(field("a"), name="N")
SPELLINGS = [
    ("snowflake", "long", "NUMBER(38,0)", True),
    ("snowflake", "long", "NUMBER(19,0)", True),
    ("snowflake", "long", "NUMBER(10,0)", False),
    ("snowflake", "int", "INT", True),
    ("snowflake", "float", "DOUBLE", True),
    ("snowflake", "string", "VARCHAR(16777216)", True),
    ("snowflake", ENUM, "TEXT", True),
    ("snowflake", NESTED, "VARIANT", True),
    ("snowflake", MILLIS, "TIMESTAMP_LTZ(9)", True),
    ("snowflake", MILLIS, "TIMESTAMP_NTZ", False),
    ("snowflake", "long", "VARCHAR", False),
    ("bigquery", "int", "INT64", True),
    ("bigquery", UUID, "STRING", True),
    ("bigquery", MILLIS, "TIMESTAMP", True),
    ("bigquery", MILLIS, "DATETIME", False),
    ("bigquery", "double", "INT64", False),
    ("spark", MILLIS, "TIMESTAMP", True),
    ("spark", "long", "INT", False),
    ("spark", "int", "SMALLINT", False),
    ("spark", NESTED, "STRUCT<a: INT NOT NULL>", True),
    ("spark", NESTED, "STRUCT<b: INT NOT NULL>", False),
]


def test_another_spelling_of_a_type_is_no_drift(store):
    for number, (dialect, _, spelt, _) in enumerate(SPELLINGS):
        folder = store.root / f"SCHEMASTORE/snowflake/DB/S/T{number}/v1"
        folder.mkdir(parents=True)
        script = f"-- dialect: {dialect}\nCREATE TABLE t (userId {spelt} NOT NULL);"
        (folder / "schema.sql").write_text(script)
    for number, (_, avro, _, _) in enumerate(SPELLINGS):
        folder = store.root / f"SCHEMASTORE/kafka/default/t{number}-value/v1"
        folder.mkdir(parents=True)
        (folder / "schema.avsc").write_text(json.dumps(record(field("userId", avro))))
        targets = {"deploymentTargets": {"snowflakeTables": [f"db.s.t{number}"]}}
        (folder / "metadata.json").write_text(json.dumps(targets))
    store.git("add", "--all")
    store.weir("check", "--staged", "--fix")
    store.git("commit", "-qam", "Topics and their tables")
    links = {link["subject"]: link["status"] for link in store.json("drift", status=1)["links"]}
    found = [(*case[:3], links[f"DB.S.T{n}"] == "in_sync") for n, case in enumerate(SPELLINGS)]
    assert found == SPELLINGS
    assert "unknown" not in links.values()


def test_alerts_go_out_once_and_again_when_it_is_resolved(source):
    with web_server(statuses=[503]) as hook:
        channel = {"name": "hook", "type": "webhook", "url": hook.url, "attempts": 1}
        source.configure(root={"alerts": [channel]}, attempts=1)
        alter(source, "ADD extra int")
        assert "waits for the next run" in source.weir("drift", "--alert", status=2).stderr
        for _ in range(2):
            source.weir("drift", "--alert", status=1)

        has_failed = source.platform.inject("drop")
        source.weir("drift", "--alert", status=2)
        assert has_failed()
        assert len(hook.requests) == 2

        alter(source, "DROP extra")
        for _ in range(2):
            source.weir("drift", "--alert")
        alter(source, "ADD extra int")
        source.weir("drift", "--alert", status=1)
    sent = [json.loads(request.body) for request in hook.requests[1:]]
    assert [alert["kind"] for alert in sent] == ["drift", "drift_resolved", "drift"]
    assert {finding["field"] for alert in sent for finding in alert["findings"]} == {"extra"}
    assert len({request.headers["Weir-Delivery"] for request in hook.requests}) == 3
