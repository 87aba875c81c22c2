"""What is particular to Iceberg REST catalogs. test_connectors.py has the rest."""

from urllib.parse import quote

import pytest

from support.sources.base import Column, Connected, Table
from support.sources.iceberg_rest import error, schema_of

ID = Column("id", "long", required=True)


def create_view(lake, name):
    schema = schema_of(Table(name)).model_dump(mode="json")
    version = {"version-id": 1, "schema-id": 0, "timestamp-ms": 1, "summary": {}}
    version["default-namespace"] = [lake.space]
    version["representations"] = [{"type": "sql", "sql": "SELECT 1 AS id", "dialect": "spark"}]
    body = {"name": name, "schema": schema, "view-version": version, "properties": {}}
    lake.post("/views", body)


def watch_loads(lake, hide_etags=False):
    """The name and status of each load from now on."""
    loads = []

    def around(request, forward):
        reply = forward(request)
        if request.segments[-2] == "tables":
            loads.append((request.segments[-1], reply.status))
        if hide_etags:
            reply.headers.pop("Etag", None)
        return reply

    lake.proxy.around = around
    return loads


def test_reads_nested_namespaces_views_and_odd_names(lake, store):
    for space in [("eu",), ("eu", "größe")]:
        lake.catalog.create_namespace((lake.space, *space))
    schema = schema_of(Table("")).model_dump(mode="json")
    lake.post(f"%2Eeu%2E{quote('größe')}/tables", {"name": "a+b?", "schema": schema})
    create_view(lake, "recent")
    source = Connected(store, lake)
    assert source.scan() == {lake.subject(name): "added" for name in ("eu.größe.a+b?", "recent")}
    info = source.metadata("eu.größe.a+b?")["sourceInfo"]
    assert (info["schema"], info["table"]) == (f"{lake.space}.eu.größe", "a+b?")
    assert source.metadata("recent")["sourceInfo"]["tableType"] == "VIEW"
    assert source.fields("recent")["id"]["type"] == "int64"


def test_a_namespace_that_holds_the_separator_is_reported(lake, store):
    lake.catalog.create_namespace((lake.space, "a.b"))
    lake.put(Table("orders"))
    source = Connected(store, lake)
    assert source.scan(status=1) == {
        lake.subject("`a.b`"): "failed",
        lake.subject("orders"): "added",
    }


def test_follows_a_table_that_evolves_in_place(lake, store):
    lake.put(Table("orders", [ID, Column("old")]))
    source = Connected(store, lake)
    source.scan()
    lake.put(Table("orders", [ID, Column("new")]))
    assert source.scan() == {lake.subject("orders"): "changed"}
    assert {path: each["id"] for path, each in source.fields("orders").items()} == {
        "id": 1,
        "new": 3,
    }
    assert source.metadata("orders")["sourceInfo"]["tableId"] == str(
        lake.load("orders").metadata.table_uuid
    )


@pytest.mark.parametrize(("hide_etags", "status"), [(False, 304), (True, 200)])
def test_an_incremental_scan_goes_by_change_marks(lake, store, hide_etags, status):
    lake.put(Table("quiet"))
    lake.put(Table("busy"))
    loads = watch_loads(lake, hide_etags)
    source = Connected(store, lake)
    source.scan("--incremental")
    lake.put(Table("busy", [ID, Column("note")]))
    lake.spoil("quiet")  # so it would fail if it were read
    loads.clear()
    assert source.scan("--incremental") == {lake.subject("busy"): "changed"}
    assert sorted(loads) == [("busy", 200), ("quiet", status)]


def test_a_mark_does_not_hide_a_table_from_a_store_that_was_reset(lake, store):
    lake.put(Table("orders"))
    source = Connected(store, lake)
    source.scan("--incremental")
    store.git("reset", "-q", "--hard", "HEAD~1")
    assert source.scan("--incremental") == {lake.subject("orders"): "added"}


def test_a_table_that_is_only_unlisted_is_not_dropped(lake, store):
    lake.put(Table("orders"))
    source = Connected(store, lake)
    source.scan()
    lake.proxy.around = lambda request, forward: (
        {"identifiers": []} if request.path.endswith("/tables") else forward(request)
    )
    assert source.scan(status=1) == {lake.subject("orders"): "failed"}


def test_reads_an_older_server_without_views_or_nesting(lake, store):
    def around(request, forward):
        if "views" in request.segments or "parent" in request.query:
            return error(400, "No route")
        reply = forward(request)
        if request.path == "/v1/config":
            del reply.body["endpoints"]
        return reply

    lake.put(Table("orders"))
    lake.proxy.around = around
    source = Connected(store, lake)
    assert source.scan() == {lake.subject("orders"): "added"}
    lake.drop("orders")
    assert source.scan() == {lake.subject("orders"): "dropped"}


def test_a_wrong_warehouse_is_an_error(lake, store):
    result = Connected(store, lake, warehouse="other").weir("import", "src", status=2)
    assert result.stderr == "weir: src: GET /v1/config: HTTP 404: No such warehouse\n"
