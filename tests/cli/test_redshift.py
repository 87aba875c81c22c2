"""What is particular to Redshift."""

from contextlib import closing

import pytest

from support.sources.aws import client
from support.sources.base import Connected, Table
from support.sources.redshift import TYPES, Redshift

ID = ("id", TYPES["long"], "NO", None, None)


@pytest.fixture
def redshift(store, tmp_path):
    with closing(Redshift(None, tmp_path)) as platform:
        yield Connected(store, platform)


def column(name, kind, length=None, default=None):
    return (name, (kind, length, None, None), " ", default, None)


def details(source):
    return {each["subject"]: each.get("detail") for each in source.report["objects"]}


def test_boto3_works_against_the_mock(redshift):
    sdk = client("redshift-data", redshift.platform.mock.url)
    statement = sdk.execute_statement(
        WorkgroupName="analytics",
        Database="dev",
        Sql="SELECT :a, 2, NULL",
        Parameters=[{"name": "a", "value": "x"}],
    )["Id"]
    with pytest.raises(sdk.exceptions.ResourceNotFoundException):
        sdk.get_statement_result(Id=statement)
    assert [sdk.describe_statement(Id=statement)["Status"] for _ in "12"] == ["STARTED", "FINISHED"]
    pages = sdk.get_paginator("get_statement_result").paginate(Id=statement)
    cells = [{"stringValue": "x"}, {"longValue": 2}, {"isNull": True}]
    assert list(pages.search("Records[][]")) == cells


def test_reads_types_defaults_and_keys(redshift):
    expected = {
        "smallint": "int16",
        "real": "float32",
        "double precision": "float64",
        "timestamp without time zone": "timestamp",
        "timestamp with time zone": "timestamptz",
        "time without time zone": "time",
        "intervaly2m": "interval",
        "intervald2s": "interval",
        "binary varying": "binary",
        "super": "variant",
        "geography": "geometry",
        "hllsketch": "string",
        "string": "string",
        "array<struct<p:decimal(7,3)>>": "list",
    }
    columns = [column(f"c{number}", kind) for number, kind in enumerate(expected)]
    columns += [
        column("id", "integer", default="\"identity\"(108123, 0, '1,1'::text)"),
        column('a "b"', "character", 3, default="'a;b'::bpchar"),
    ]
    redshift.platform.mock.create("wide", columns, key='"a ""b""", id')
    redshift.scan()
    fields = redshift.fields("wide")
    assert [fields[f"c{n}"]["type"] for n in range(len(expected))] == list(expected.values())
    assert fields["c0"]["nullable"]
    assert fields["c13[].p"]["type"] == "decimal(7,3)"
    odd = fields['a "b"']
    assert (odd["length"], odd["default"], odd["key_position"]) == (3, "a;b", 1)
    assert "108123" not in (redshift.folder("wide") / "v1" / "schema.sql").read_text()


def test_the_catalog_s_text_stays_text(redshift):
    mock = redshift.platform.mock
    mock.create("a", [ID], schema="it's")
    mock.create("b", [column("x", "integer, y integer")])
    mock.create("c", [column("x", "integer", default="1), y integer DEFAULT (2")])
    outcomes = {"dev.it's.a": "added", "dev.shop.b": "failed", "dev.shop.c": "failed"}
    assert redshift.scan(status=1) == outcomes
    assert details(redshift)["dev.shop.c"].startswith('column "x": the default ')


def test_reads_late_binding_views(redshift):
    redshift.platform.mock.create("late", [ID], kind="VIEW")
    redshift.platform.mock.hide("late", ["svv_all_columns"])
    assert redshift.scan() == {"dev.shop.late": "added"}
    assert redshift.metadata("late")["sourceInfo"]["tableType"] == "VIEW"


def test_a_schema_fails_alone_and_what_is_hidden_is_not_dropped(redshift):
    mock = redshift.platform.mock
    mock.create("lake", [ID], schema="spectrum")
    mock.create("hidden", [ID])
    redshift.scan()
    mock.hide("hidden")
    mock.create("new", [ID])
    mock.course = lambda given: ["FAILED" if given.get("schema") == "spectrum" else "FINISHED"]
    outcomes = {"dev.shop.hidden": "failed", "dev.shop.new": "added", "dev.spectrum": "failed"}
    assert redshift.scan(status=1) == outcomes
    assert "no such catalog" in details(redshift)["dev.spectrum"]


def test_a_statement_that_is_sent_twice_runs_once(redshift):
    mock = redshift.platform.mock
    mock.inject("drop", after=0)
    redshift.scan()
    assert mock.operations()[:2] == ["ExecuteStatement"] * 2
    assert mock.requests[0].json == mock.requests[1].json


def test_cancels_a_query_that_does_not_finish(redshift):
    redshift.platform.mock.course = lambda _: ["SUBMITTED", "PICKED", "STARTED"]
    redshift.configure(timeoutSeconds=1)
    assert "was cancelled" in redshift.weir("import", "src", status=2).stderr
    assert redshift.platform.mock.operations()[-1] == "CancelStatement"


def test_runs_on_a_cluster_or_a_workgroup(redshift):
    redshift.platform.put(Table("a"))
    for settings in ({"cluster": "main"}, {"workgroup": None}, {"dbUser": "ann"}):
        redshift.configure(**settings)
        assert "'cluster'" in redshift.weir("import", "src", status=2).stderr
    redshift.configure(workgroup=None, cluster="main", dbUser="ann")
    assert redshift.scan() == {"dev.shop.a": "added"}
    sent = redshift.platform.mock.requests[0].json
    assert (sent["ClusterIdentifier"], sent["DbUser"], sent["Database"]) == ("main", "ann", "dev")
