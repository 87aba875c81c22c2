"""What Snowflake, BigQuery, Purview and MongoDB may do for a source from an API's caller."""

import json

import pytest
import yaml

from support.sources.base import Table
from support.sources.bigquery import BigQuery
from support.sources.mongodb import Mongo
from support.sources.purview import Purview
from support.sources.snowflake import Snowflake
from support.sources.wire import HttpMock
from support.watch import Watching


@pytest.fixture
def platform(request, store, platform_server, tmp_path):
    settings = {"formatVersion": 1, "server": {"sourceHosts": ["127.0.0.1"]}}
    (store.root / "weir.yaml").write_text(yaml.safe_dump(settings))
    store.git("commit", "-qam", "Allow a host")
    made = request.param(platform_server(request.param), tmp_path)
    made.put(Table("t"))
    yield made
    made.close()


def definition(platform, **changes):
    settings = {"name": "src", "type": platform.type} | platform.settings | changes
    return {key: value for key, value in settings.items() if value is not None}


@pytest.mark.parametrize("platform", [Snowflake, BigQuery, Purview, Mongo], indirect=True)
def test_is_browsed_down_to_its_tables(store, platform):
    with Watching("--store", store.root, env=platform.env) as server:
        top = server.send("/sources/test", definition(platform))["children"]
        assert top == platform.namespace.split(".")[:1]
        server.send("/sources", definition(platform), 201)
        tables = server.read(f"/sources/src/children?parent={platform.namespace}")["children"]
        assert [table["path"] for table in tables] == [platform.subject("t")]


@pytest.mark.parametrize("platform", [BigQuery], indirect=True)
def test_bigquery_lends_no_key_and_follows_none_elsewhere(store, platform, tmp_path):
    bystander = HttpMock()
    (tmp_path / "key.json").write_text(json.dumps(platform.mock.key_file()))
    env = {
        "GOOGLE_APPLICATION_CREDENTIALS": str(tmp_path / "key.json"),
        "WEIR_SOURCE_BQ": json.dumps(platform.mock.key_file() | {"token_uri": bystander.url}),
    }
    with Watching("--store", store.root, env=env) as server:
        without_key = server.send("/sources/test", definition(platform, credentials=None), 422)
        assert "it needs 'credentials'" in str(without_key)
        assert "must be Google's" in str(server.send("/sources/test", definition(platform), 422))
    assert platform.mock.requests == bystander.requests == []
    bystander.close()


@pytest.mark.parametrize("platform", [Mongo], indirect=True)
def test_mongodb_reaches_one_host_and_reads_no_file(store, platform, tmp_path):
    url, host = platform.settings["url"], platform.address.split("/")[0]
    refused = [
        f"{url}?tlsCertificateKeyFile={tmp_path}/key.pem",
        f"{url}?authMechanism=MONGODB-X509",
        f"{url}?replicaSet=rs",
        f"mongodb://{host},127.0.0.1:{platform.proxy.target}/",
        f"mongodb://{str(tmp_path).replace('/', '%2F')}%2Fmongodb.sock",
    ]
    with Watching("--store", store.root, env=platform.env) as server:
        for each in refused:
            answer = server.send("/sources/test", definition(platform, url=each), 422)
            assert "only in Git" in str(answer), each
