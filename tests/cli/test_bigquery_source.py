"""What is particular to the BigQuery connector, against a mock of the REST API."""

import json

import pytest
from google.cloud import bigquery
from google.oauth2 import service_account

from support.sources.base import Column, Connected, Table
from support.sources.bigquery import PROJECT, BigQuery, reference

POLICY_TAG = f"projects/{PROJECT}/locations/eu/taxonomies/1/policyTags/2"
T = f"{PROJECT}.shop.t"


@pytest.fixture
def source(store, tmp_path):
    platform = BigQuery(None, tmp_path)
    platform.put(Table("t", [Column("id", "long", key=True), Column("lines", "nested")]))
    yield Connected(store, platform)
    platform.close()


def test_googles_client_reads_the_same_from_the_mock(source):
    platform, mock = source.platform, source.platform.mock
    for name in "abc":
        platform.put(Table(name))
    source.scan()
    credentials = service_account.Credentials.from_service_account_info(mock.key_file())
    with bigquery.Client(PROJECT, credentials, client_options={"api_endpoint": mock.url}) as client:
        assert [dataset.dataset_id for dataset in client.list_datasets()] == ["shop"]
        assert [table.table_id for table in client.list_tables("shop")] == ["a", "b", "c", "t"]
        table = client.get_table(T)
    assert table.table_constraints.primary_key.columns == ["id"]
    assert (table.schema[1].fields[0].precision, table.schema[1].mode) == (7, "REPEATED")
    [file] = source.folder("t").glob("v1/schema.*json")
    assert client.schema_from_json(str(file)) == table.schema


def test_keeps_policy_tags_labels_keys_and_layout(source):
    table = source.platform.tables["t"]
    table["schema"]["fields"][0]["policyTags"] = {"names": [POLICY_TAG]}
    pair = {"referencingColumn": "id", "referencedColumn": "key"}
    foreign = {"referencedTable": reference("shop", "parent"), "columnReferences": [pair]}
    table["tableConstraints"]["foreignKeys"] = [foreign]
    table |= {
        "type": "SNAPSHOT",
        "labels": {"pii": ""},
        "resourceTags": {"123/env": "prod"},
        "timePartitioning": {"type": "DAY", "expirationMs": "1000"},
        "clustering": {"fields": ["id"]},
        "snapshotDefinition": {"baseTableReference": reference("shop", "base")},
    }
    source.scan()
    field, metadata = source.fields("t")["id"], source.metadata("t")
    assert field["tags"] == [POLICY_TAG]
    assert metadata["sourceInfo"]["foreignKeys"] == [foreign]
    assert metadata["tags"] == ["123/env=prod", "pii"]
    wanted = {"tableType": "SNAPSHOT", "partitioning": {"type": "DAY"}, "clustering": ["id"]}
    assert wanted.items() <= metadata["sourceInfo"].items()
    assert metadata["lineage"]["upstreamSources"][0]["name"] == f"{PROJECT}.shop.base"

    table["labels"] = {}
    assert source.scan() == {T: "updated"}
    del table["tableConstraints"]
    assert source.scan() == {T: "changed"}


def test_what_is_hidden_or_unreachable_is_not_dropped(source):
    mock = source.platform.mock
    source.scan()
    mock.forbidden.add("shop")
    assert source.scan(status=1) == {T: "failed"}
    mock.unreachable = ["europe-west3"]
    assert source.scan(status=1) == {PROJECT: "failed"}
    assert "europe-west3" in source.report["objects"][0]["detail"]
    assert "droppedAt" not in source.metadata("t")["discovery"]


def test_a_table_without_a_schema_is_not_stored(source):
    del source.platform.tables["t"]["schema"]
    assert source.scan(status=1) == {T: "failed"}


def test_takes_a_token_or_the_machines_key_file(source, tmp_path):
    platform = source.platform
    file = tmp_path / "key.json"
    file.write_text(json.dumps(platform.mock.key_file()), "utf-8-sig")
    platform.env["GOOGLE_APPLICATION_CREDENTIALS"] = str(file)
    source.configure(credentials=None)
    assert source.scan("--dry-run") == {T: "added"}

    file.unlink()
    platform.env["TOKEN"] = platform.mock.issue()["access_token"]
    source.configure(credentials=None, token="${TOKEN}")
    assert source.scan("--dry-run") == {T: "added"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"type": "authorized_user"}, "not the JSON of a service account's key"),
        ({"private_key": "secret words"}, "private_key: it is not a private key"),
        ({"token_uri": "http://127.0.0.1:1/token"}, "must start with https://"),
    ],
)
def test_a_bad_key_is_refused_and_not_quoted(source, change, message):
    source.platform.env["WEIR_SOURCE_BQ"] = json.dumps(source.platform.mock.key_file() | change)
    error = source.weir("import", "src", status=2).stderr
    assert message in error
    assert "secret words" not in error


@pytest.mark.parametrize("project", ["a/b", "..", "a?b", "My Shop"])
def test_a_project_cannot_change_the_url(source, project):
    source.configure(project=project)
    assert "'project'" in source.weir("import", "src", status=2).stderr
    assert not source.platform.mock.requests
