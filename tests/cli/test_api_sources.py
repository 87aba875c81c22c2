"""Defining and browsing sources through the API, and what it refuses to connect to."""

import pytest
import yaml

from support.sources.base import Table
from support.sources.postgresql import Postgres
from support.sources.unity import UnityOpenSource
from support.sources.wire import HttpMock
from support.watch import Watching, configure


@pytest.fixture
def db(platform_server, tmp_path):
    platform = Postgres(platform_server(Postgres), tmp_path)
    for name in ("orders", "people"):
        platform.put(Table(name))
    yield platform
    platform.close()


def allow(store, *hosts):
    settings = {"formatVersion": 1, "server": {"sourceHosts": list(hosts)}}
    (store.root / "weir.yaml").write_text(yaml.safe_dump(settings))
    store.git("commit", "-qam", "Allow hosts")


def test_a_source_is_tried_defined_browsed_previewed_and_imported(store, db):
    allow(store, "127.0.0.1")
    definition = {"name": "db", "type": "postgresql"} | db.settings
    with Watching("--store", store.root, env=db.env) as server:
        assert server.send("/sources/test", definition)["children"] == [db.name]
        server.send("/sources", definition, 201)
        (listed,) = server.read("/sources")["sources"]
        assert (listed["settings"], listed["lastJob"]) == (db.settings, None)

        tables = server.read(f"/sources/db/children?parent={db.namespace}")["children"]
        chosen = {"include": [tables[0]["path"]]}
        commits = store.commits()
        preview = server.send("/sources/db/preview", chosen)
        assert [each["subject"] for each in preview["objects"]] == [db.subject("orders")]
        assert store.commits() == commits
        assert server.scan("db", **chosen)["objects"] == preview["objects"]
    assert db.env["WEIR_SOURCE_PG"] not in store.git("log", "--patch")


def test_it_connects_only_where_it_may_and_lends_no_credential(store, db):
    bystander = HttpMock()
    other = bystander.url.removeprefix("http://")
    allow(store, f"127.0.0.1:{db.proxy.port}", "*.example.com")
    port = other.split(":")[1]
    postgres = {"name": "db", "type": "postgresql"} | db.settings
    client = {"clientId": "weir", "clientSecret": "${WEIR_SOURCE_PG}"}
    iceberg = {"name": "lake", "type": "iceberg-rest", "url": f"http://127.0.0.1:{db.proxy.port}"}
    forbidden = [
        postgres | {"url": f"postgresql://{other}/db"},
        postgres | {"url": f"{db.settings['url']}?port={port}"},
        postgres | {"url": f"postgresql://{other},{db.address}"},
        postgres | {"password": "${PGPASSWORD}"},
        postgres | {"eventSecret": "${HOME}"},
        iceberg | {"url": bystander.url},
        iceberg | client | {"tokenUrl": bystander.url},
    ]
    invalid = [
        postgres | {"password": "in the clear"},
        postgres | {"password": None},
        postgres | {"url": f"{db.settings['url']}?passfile=/etc/passwd"},
        postgres | {"caFile": "/etc/passwd"},
        {"name": "files", "type": "folder", "path": str(store.root)},
        {"name": "glue", "type": "glue", "region": "eu-west-1", "url": iceberg["url"]},
    ]
    ambient = {"PGPASSWORD": "x", "AWS_ACCESS_KEY_ID": "x", "AWS_SECRET_ACCESS_KEY": "x"}
    commits = store.commits()
    with Watching("--store", store.root, env=db.env | ambient) as server:
        for route in ("/sources/test", "/sources"):
            for status, definitions in ((403, forbidden), (422, invalid)):
                for definition in definitions:
                    server.send(route, definition, status)
    assert (bystander.requests, store.commits()) == ([], commits)
    bystander.close()


def test_the_unity_catalog_routes(store, platform_server, tmp_path):
    unity = UnityOpenSource(platform_server(UnityOpenSource), tmp_path)
    catalog, schema = unity.namespace.split(".")
    for name in ("a", "b", "c", "hidden"):
        unity.put(Table(name))
    env = configure(store, {"lakehouse": unity}, exclude=["*.hidden"])
    with Watching("--store", store.root, env=env) as server:
        assert {"name": catalog} in server.read("/unity-catalog/catalogs")["catalogs"]
        for query in (f"catalog={catalog}", f"catalog={catalog}&schema={schema}"):
            tables = server.read(f"/unity-catalog/tables?{query}")["tables"]
            assert [each["fullName"] for each in tables] == [unity.subject(name) for name in "abc"]
        server.read("/unity-catalog/tables?catalog=none", 404)

        whole = {"catalog": catalog, "schema": schema}
        assert (
            server.send("/unity-catalog/import", whole | {"dryRun": True})["summary"]["added"] == 3
        )
        for body, added in ((whole | {"tables": ["b"]}, 1), ({}, 2)):
            job = server.finished(server.send("/unity-catalog/import", body, 202))
            assert (job["status"], job["summary"]["added"]) == ("succeeded", added)
    unity.close()
    files = store.root / "SCHEMASTORE/unity-catalog" / catalog / schema / "a/v1"
    assert {"schema.avsc", "schema.iceberg.json", "metadata.json"} <= {
        f.name for f in files.iterdir()
    }
