"""What is particular to Unity Catalog and Databricks. test_connectors.py has the rest."""

import asyncio
import json

import pytest

from support.sources.base import Connected
from support.sources.unity import (
    DatabricksMetastore,
    UnityDatabricks,
    UnityIceberg,
    UnityOpenSource,
)
from support.sources.wire import Reply
from support.unity.catalog import error
from support.unity.databricks import STORAGE_SECRET
from support.unity.spec import SPECS

ORDERS = "main.shop.orders"
DENIED = error(403, "PERMISSION_DENIED", "User does not have EXTERNAL USE SCHEMA")
EXPIRED = error(403, "PERMISSION_DENIED", "Token is expired")
BROKEN = Reply(b"<html>Bad gateway</html>", 502)
EVERY_TYPE = {
    "TINYINT": "int8",
    "SMALLINT": "int16",
    "INT": "int32",
    "BIGINT": "int64",
    "FLOAT": "float32",
    "DOUBLE": "float64",
    "DECIMAL(38,18)": "decimal(38,18)",
    "BOOLEAN": "boolean",
    "STRING": "string",
    "VARCHAR(8)": "string",
    "BINARY": "binary",
    "DATE": "date",
    "TIMESTAMP": "timestamptz",
    "TIMESTAMP_NTZ": "timestamp",
    "VARIANT": "variant",
    "MAP<INT, DECIMAL(7,3)>": "map",
    "ARRAY<STRUCT<Price: DECIMAL(7,3), q: INT>>": "list",
}


@pytest.fixture
def connect(store, tmp_path):
    platforms = []

    def opened(kind, **settings):
        platforms.append(kind(None, tmp_path))
        return Connected(store, platforms[-1], attempts=1, **settings), platforms[-1].mock

    yield opened
    for platform in platforms:
        platform.close()


def stored(source, table, file):
    return json.loads(max(source.folder(table).glob(f"v*/{file}")).read_text())


def asked(mock, part):
    return [request for request in mock.requests if part in request.target]


@pytest.mark.parametrize("way", ["type_json", "type_text", "describe_json", "describe_rows"])
def test_every_way_of_describing_columns_gives_the_same_types(connect, way):
    source, mock = connect(DatabricksMetastore if "describe" in way else UnityOpenSource)
    columns = ", ".join(f"c{number} {sql}" for number, sql in enumerate(EVERY_TYPE))
    table = mock.put(source.platform.subject("t"), columns, comment="All of them")
    if way == "type_text":
        table.columns = [column | {"type_json": "{}"} for column in table.column_infos()][::-1]
    if way == "describe_rows":
        mock.warehouse.has_json_form = False
    source.scan()
    fields = source.fields("t")
    nested = {"c15{}": "decimal(7,3)", "c16[]": "struct"}
    nested |= {"c16[].Price": "decimal(7,3)", "c16[].q": "int32"}
    top = {f"c{number}": kind for number, kind in enumerate(EVERY_TYPE.values())}
    assert {path: field["type"] for path, field in fields.items()} == top | nested
    spark = stored(source, "t", "schema.spark.json")["fields"]
    assert [field["name"] for field in spark] == list(top)
    assert (spark[15]["type"]["keyType"], fields["c9"]["length"]) == ("integer", 8)
    metadata = source.metadata("t")
    assert (metadata["description"], metadata["sourceInfo"]["tableFormat"]) == (
        "All of them",
        "DELTA",
    )


@pytest.mark.parametrize("text", ["struct<a:int,... 3 more fields>", "blob2", "int int", ""])
def test_a_type_that_cannot_be_read_names_table_and_column(connect, text):
    source, mock = connect(UnityOpenSource)
    mock.put(ORDERS, "id INT", columns=[{"name": "odd", "type_text": text}])
    mock.put("main.shop.bare", [])
    assert source.scan(status=1) == {ORDERS: "failed", "main.shop.bare": "failed"}
    bare, orders = (each["detail"] for each in source.report["objects"])
    assert "no columns" in bare
    assert orders == f"column odd: its type cannot be read: '{text}'"


def test_an_iceberg_table_keeps_its_own_field_ids(connect):
    source, mock = connect(UnityIceberg)
    table = mock.put(ORDERS, "id BIGINT, email STRING", format="ICEBERG")
    table.fields[0]["_id"], table.fields[1]["_id"] = 41, 7
    table.column_tags = {"email": {"pii": ""}}
    kind = {"securable_kind_manifest": {"securable_kind": "TABLE_DELTA_ICEBERG_MANAGED"}}
    mock.put("main.shop.managed", "id BIGINT", more=kind)
    source.scan()
    assert [f["id"] for f in stored(source, "orders", "schema.iceberg.json")["fields"]] == [41, 7]
    assert stored(source, "orders", "schema.avsc")["fields"][0]["doc"] == "Iceberg field id 41"
    assert source.metadata("orders")["sourceInfo"]["columnTags"] == {"email": ["pii"]}
    assert source.metadata("managed")["sourceInfo"]["tableFormat"] == "ICEBERG"
    assert len(asked(mock, "/v1/config")) == 1
    assert STORAGE_SECRET not in source.store.git("log", "--patch")


def test_only_a_refusal_of_the_iceberg_endpoint_falls_back_to_spark(connect):
    source, mock = connect(UnityIceberg)
    mock.put(ORDERS, "id BIGINT", format="ICEBERG")
    for passing in BROKEN, EXPIRED, mock.throttled():
        mock.refusals = {"/iceberg-rest/": passing}
        assert source.scan(status=1) == {ORDERS: "failed"}
    for lasting in DENIED, Reply(b"", 404):
        mock.refusals = {"/iceberg-rest/": lasting}
        assert source.scan("--dry-run") == {ORDERS: "added"}
        assert "without its Iceberg field ids" in source.weir("import", "src", "--dry-run").stderr
    source.scan()
    assert stored(source, "orders", "schema.spark.json")["fields"][0]["type"] == "long"


def test_tags_are_the_same_from_the_warehouse_and_from_the_routes(connect):
    source, mock = connect(UnityIceberg)
    tags = {"tier": "gold", "audited": "", "a": "b=c"}
    mock.put(ORDERS, "id INT, `E.mail` STRING", tags=tags, column_tags={"E.mail": tags})
    source.scan()
    wanted = ["a=b=c", "audited", "tier=gold"]
    assert (
        source.metadata("orders")["tags"] == source.fields("orders")["`E.mail`"]["tags"] == wanted
    )
    assert (len(mock.warehouse.statements), asked(mock, "/tags")) == (1, [])

    mock.warehouse.fails_on = "information_schema"
    assert source.scan() == {}
    assert asked(mock, "/tags")
    mock.refusals = {"/columns/": BROKEN}
    assert source.scan(status=1) == {ORDERS: "failed"}


def test_lineage_of_tables_and_columns_outlasts_a_failure_to_read_it(connect):
    source, mock = connect(UnityDatabricks)
    raw = "main.shop.raw"
    mock.put(raw, "mail STRING")
    mock.put(ORDERS, "email STRING", upstream=[raw, ORDERS], origins={"email": [f"{raw}.mail"]})
    reads = {"view_dependencies": {"dependencies": [{"table": {"table_full_name": ORDERS}}]}}
    mock.put("main.shop.recent", "email STRING", type="VIEW", format="", more=reads)
    source.scan()

    def linked(table, direction):
        links = source.metadata(table)["lineage"][direction]
        return [(link["name"], link.get("columns")) for link in links]

    assert linked("orders", "upstreamSources") == [(raw, [{"from": "mail", "to": "email"}])]
    assert linked("raw", "downstreamTargets") == [(ORDERS, None)]
    assert linked("recent", "upstreamSources") == [(ORDERS, None)]
    for failure in DENIED, BROKEN:
        mock.refusals = {"/column-lineage": failure}
        assert "lineage cannot be read" in source.weir("import", "src").stderr
        assert linked("orders", "upstreamSources") == [(raw, [{"from": "mail", "to": "email"}])]

    source.configure(tags=False, lineage=False)
    mock.requests.clear()
    assert source.scan() == {}
    assert asked(mock, "lineage") == asked(mock, "/tags") == []


def test_keys_are_recorded_and_so_is_losing_one(connect):
    source, mock = connect(UnityDatabricks)
    table = mock.put(ORDERS, "id INT NOT NULL, buyer INT, day DATE", partitions=["day"])
    foreign = {"child_columns": ["buyer"], "parent_table": "main.shop.b", "parent_columns": ["id"]}
    table.more["table_constraints"] = [
        {"primary_key_constraint": {"name": "pk", "child_columns": ["id"]}},
        {"foreign_key_constraint": foreign | {"name": "fk"}},
    ]
    source.scan()
    info = source.metadata("orders")["sourceInfo"]
    assert (info["primaryKey"], info["partitionColumns"]) == (["id"], ["day"])
    assert info["foreignKeys"] == [{"columns": ["buyer"], "table": "main.shop.b", "to": ["id"]}]
    table.more.clear()
    assert source.scan() == {ORDERS: "changed"}
    assert source.metadata("orders")["sourceInfo"]["primaryKey"] is None


def test_an_incremental_scan_reads_only_what_has_changed(connect):
    source, mock = connect(UnityDatabricks)
    mock.put("main.shop.still", "id INT")
    table = mock.put(ORDERS, "id INT")
    mock.put("system.access.audit", "id INT")
    mock.put("main.information_schema.tables", "id INT")
    assert set(source.scan()) == {ORDERS, "main.shop.still"}
    table.fields[0]["type"] = "long"  # and its time of change stays
    mock.requests.clear()
    assert source.scan("--incremental") == {ORDERS: "changed"}
    assert asked(mock, "still") == []


@pytest.mark.parametrize("kind", [UnityDatabricks, DatabricksMetastore])
def test_a_hidden_table_is_not_taken_for_dropped(connect, kind):
    source, mock = connect(kind)
    name = source.platform.subject("tokens")
    table = mock.put(name, "id INT")
    source.scan()
    table.hidden = True
    assert source.scan(status=1) == {name: "failed"}
    assert "may only be hidden" in source.report["objects"][0]["detail"]
    del mock.tables[name]
    if kind is UnityDatabricks:
        mock.refusals = {"/tables/": Reply(b"no such route", 404)}
        assert source.scan(status=1) == {name: "failed"}
        mock.refusals = {}
    assert source.scan() == {name: "dropped"}


def test_a_missing_warehouse_is_an_error(connect):
    source, _ = connect(DatabricksMetastore, warehouseId="other")
    assert "SQL warehouse: HTTP 404" in source.weir("import", "src", status=2).stderr


def test_a_statement_that_never_ends_is_cancelled(connect, request):
    if not request.config.getoption("--full"):
        pytest.skip("it waits for ten seconds; use --full")
    source, mock = connect(DatabricksMetastore, timeoutSeconds=1)
    mock.warehouse.is_stuck = True
    assert "was cancelled" in source.weir("import", "src", status=2).stderr
    assert mock.warehouse.cancelled == ["0"]


def test_databricks_sdk_works_against_the_mock(connect):
    from databricks.sdk import WorkspaceClient, errors

    _, mock = connect(UnityDatabricks)
    for name in "abc":
        mock.put(f"main.shop.{name}", "id BIGINT NOT NULL", key=["id"], tags={"tier": "gold"})
    client = WorkspaceClient(
        host=mock.url,
        auth_type="oauth-m2m",
        client_id=mock.client_id,
        client_secret=mock.client_secret,
    )
    assert [catalog.name for catalog in client.catalogs.list(max_results=0)] == ["main"]
    assert [schema.name for schema in client.schemas.list("main", max_results=0)] == ["shop"]
    assert [table.name for table in client.tables.list("main", "shop", max_results=0)] == [*"abc"]
    table = client.tables.get("main.shop.a")
    assert (table.columns[0].type_name.value, table.columns[0].nullable) == ("LONG", False)
    assert table.table_constraints[0].primary_key_constraint.child_columns == ["id"]
    [tag] = client.entity_tag_assignments.list("tables", "main.shop.a", max_results=0)
    assert (tag.tag_key, tag.tag_value) == ("tier", "gold")
    with pytest.raises(errors.NotFound):
        client.tables.get("main.shop.none")

    sql = client.statement_execution
    started = sql.execute_statement("SHOW TABLES IN main.shop", mock.warehouse.id)
    done = sql.get_statement(started.statement_id)
    assert (started.status.state.value, done.status.state.value) == ("PENDING", "SUCCEEDED")
    rest = sql.get_statement_result_chunk_n(done.statement_id, done.result.next_chunk_index)
    assert [row[1] for row in done.result.data_array + rest.data_array] == [*"abc", "scratch"]


def test_unitycatalog_client_works_against_the_mock(connect):
    from unitycatalog import client as uc

    _, mock = connect(UnityOpenSource)
    mock.checks_token = False
    mock.put(ORDERS, "id BIGINT NOT NULL, tags ARRAY<STRING>")

    async def copy():
        async with uc.ApiClient(uc.Configuration(host=f"{mock.url}/api/2.1/unity-catalog")) as api:
            tables = uc.TablesApi(api)
            [listed] = (await tables.list_tables("main", "shop", max_results=0)).tables
            await tables.create_table(uc.CreateTable.from_dict(listed.to_dict() | {"name": "copy"}))
            return await tables.get_table("main.shop.copy")

    columns = [(c.name, c.type_name.value, c.nullable) for c in asyncio.run(copy()).columns]
    assert columns == [("id", "LONG", False), ("tags", "ARRAY", True)]


@pytest.mark.skipif(not SPECS.is_dir(), reason=f"no specifications at {SPECS}")
def test_the_mock_is_held_to_the_specification(connect):
    source, mock = connect(UnityOpenSource)
    mock.put(ORDERS, "id INT", format="ICEBERG")  # which the open-source server has not
    source.scan(status=1)
    assert "'ICEBERG' is not one of" in mock.errors.pop()
