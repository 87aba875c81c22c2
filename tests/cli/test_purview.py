"""What is particular to the Purview connector, against a mock of the Data Map."""

import time
from types import SimpleNamespace

import pytest
from azure.core.credentials import AccessToken
from azure.purview.datamap import DataMapClient

from support.receivers import self_signed
from support.sources.base import Column, Connected, Table
from support.sources.purview import Purview, link

T = "sql_example_com.shop.dbo.t"


@pytest.fixture
def source(store, tmp_path):
    platform = Purview(None, tmp_path)
    platform.put(Table("t"))
    yield Connected(store, platform)
    platform.close()


def add_asset(mock, type_name, qualified_name, **types):
    columns = [mock.add("column", name, {"type": text}) for name, text in types.items()]
    links = {"columns": [link(column) for column in columns]}
    return mock.add(type_name, qualified_name, relationshipAttributes=links)


def types_of(source, subject):
    fields = source.json("inspect", subject)["schemas"][0]["fields"]
    return {field["path"]: field["type"] for field in fields}


def test_microsofts_client_works_against_the_mock(tmp_path):
    tls = self_signed(tmp_path)  # it sends no token without TLS
    platform = Purview(None, tmp_path, tls)
    mock = platform.mock
    for name in "abc":
        platform.put(Table(name))
    mock.process(platform.tables["a"], platform.tables["b"])
    platform.tables["a"]["classifications"] = [{"typeName": "MICROSOFT.PERSONAL.EMAIL"}]
    token = AccessToken(mock.issue()["access_token"], int(time.time()) + 3600)
    credential = SimpleNamespace(get_token=lambda *_, **__: token)
    options = {"connection_verify": tls.file, "use_env_settings": False}
    with DataMapClient(mock.url, credential, **options) as client:
        query, hits = {"filter": {"objectType": "Tables"}}, []
        while True:
            found = client.discovery.query(query)
            hits += found.value
            if not found.continuation_token:
                break
            query["continuationToken"] = found.continuation_token
        assert [(hit.name, hit.entity_type) for hit in hits] == [
            (name, "azure_sql_table") for name in "abc"
        ]
        answer = client.entity.get(hits[0].id)
        assert answer.entity.classifications[0].type_name == "MICROSOFT.PERSONAL.EMAIL"
        [column] = client.entity.get_by_ids(guid=list(answer.referred_entities)).entities
        assert column.attributes["data_type"] == "bigint"
        lineage = client.lineage.get(hits[0].id, direction="BOTH")
        ends = (lineage.relations[0].from_entity_id, lineage.relations[1].to_entity_id)
        assert ends == (hits[0].id, hits[1].id)
        assert lineage.guid_entity_map[hits[1].id].type_name == "azure_sql_table"
    platform.close()


def test_classifications_labels_and_terms_are_tags(source):
    platform = source.platform
    table = platform.tables["t"]
    table |= {"classifications": [{"typeName": "Finance"}], "labels": ["gold"]}
    table["contacts"] = {"Owner": [{"id": "an-entra-id"}]}
    table["relationshipAttributes"]["meanings"] = [
        {"displayText": "Order", "relationshipStatus": "ACTIVE"},
        {"displayText": "Old", "relationshipStatus": "DELETED"},
    ]
    column = platform.mock.entities[table["relationshipAttributes"]["columns"][0]["guid"]]
    column["classifications"] = [{"typeName": "MICROSOFT.PERSONAL.EMAIL"}]
    column["labels"] = ["it's') \\"]
    source.scan()
    metadata = source.metadata("t")
    assert metadata["tags"] == ["Finance", "gold", "term=Order"]
    assert metadata["governance"]["owner"] == "an-entra-id"
    assert source.fields("t")["id"]["tags"] == ["MICROSOFT.PERSONAL.EMAIL", "it's') \\"]


def test_lineage_reaches_the_next_tables_and_outlasts_a_refusal(source):
    platform, mock = source.platform, source.platform.mock
    for name in "abu":
        platform.put(Table(name))
    for first, second in "ab", "bt", "tu":
        mock.process(platform.tables[first], platform.tables[second])
    source.scan()
    lineage = source.metadata("t")["lineage"]
    assert [each["name"] for each in lineage["upstreamSources"]] == [platform.subject("b")]
    assert [each["name"] for each in lineage["downstreamTargets"]] == [platform.subject("u")]

    mock.forbidden.add("lineage")
    assert source.scan() == {}
    assert "lineage cannot be read" in source.report["warnings"][0]


def test_reads_every_active_column_in_a_stable_order(source):
    platform = source.platform
    names = [f"c{n:03}" for n in range(100)]
    platform.put(Table("t", [Column(name) for name in names]))
    links = platform.tables["t"]["relationshipAttributes"]["columns"]
    links[0]["relationshipStatus"] = platform.mock.entities[links[1]["guid"]]["status"] = "DELETED"
    source.scan()
    assert list(source.fields("t")) == names[2:]
    links.reverse()
    assert source.scan() == {}

    del platform.mock.entities[links[50]["guid"]]
    assert source.scan(status=1) == {T: "failed"}


def test_names_and_types_follow_the_system_that_holds_the_table(source):
    mock = source.platform.mock
    snowflake = "snowflake://acme.example.com/databases/D/schemas/S/tables/T"
    mock.publish(add_asset(mock, "snowflake_table", snowflake, n="INT", at="TIMESTAMP_LTZ"))
    mock.publish(add_asset(mock, "hive_table", "db.t@lake", n="int", m="map<int,decimal(7,3)>"))
    mock.publish(add_asset(mock, "hive_table", "db.bad@lake", n="int, extra int"))
    assert source.scan(status=1)["lake.db.bad"] == "failed"
    assert types_of(source, "acme_example_com.D.S.T") == {"at": "timestamptz", "n": "decimal(38,0)"}
    assert types_of(source, "lake.db.t") == {"m": "map", "m{}": "decimal(7,3)", "n": "int32"}


def test_reads_files_and_one_collection_when_asked(source):
    mock = source.platform.mock
    schema = add_asset(mock, "tabular_schema", "schema", id="INT64", name="UTF8")
    url = "https://user:pass-word@lake.example.com/raw/orders?sig=a-signature"
    links = {"tabular_schema": link(schema)}
    mock.publish(mock.add("adls_path", url, relationshipAttributes=links), "Files", "raw")
    mock.publish(mock.add("adls_path", "https://lake.example.com/raw/picture"), "Files", "raw")
    assert source.scan("--dry-run") == {T: "added"}
    source.configure(files=True, collection="raw")
    assert source.scan() == {"lake_example_com.raw.orders": "added"}
    assert types_of(source, "lake_example_com.raw.orders") == {"id": "int64", "name": "string"}
    history = source.store.git("log", "--patch")
    assert "pass-word" not in history
    assert "a-signature" not in history


@pytest.mark.parametrize("tenant", ["a/b", "..", "a?b", "a#"])
def test_a_tenant_cannot_change_the_url(source, tenant):
    source.configure(tenantId=tenant)
    assert "'tenantId'" in source.weir("import", "src", status=2).stderr
    assert not source.platform.mock.requests
