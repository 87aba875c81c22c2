import json

import pytest

FILES = {
    "shop/openapi.yaml": """openapi: 3.1.0
info: {title: Shop, version: "1"}
paths: {}
components:
  schemas:
    Order: {type: object, properties: {total: {$ref: "../common/money.json"}}}
""",
    "common/money.json": '{"type": "object", "properties": {"cents": {"type": "integer"}}}',
    "shop/api.graphql": "type Query { order(id: ID!): Order }\ntype Order { id: ID! }\n",
    "proto/shop/order.proto": 'syntax = "proto3"; import "shop/zone.proto"; message O { Z z = 1; }',
    "proto/shop/zone.proto": 'syntax = "proto3"; message Z { string name = 1; }',
    "avro/event.avsc": '{"type":"record","name":"Event","fields":[{"name":"by","type":"a.User"}]}',
    "avro/user.avsc": '{"type":"record","name":"a.User","fields":[{"name":"id","type":"long"}]}',
    "avro/ping.avdl": "protocol Ping { record Pong { long at; } }",
    "ddl/tables.sql": "CREATE TABLE a (id int);\nCREATE TABLE b (id int);\n",
    "bigquery/events.json": '[{"name": "at", "type": "TIMESTAMP", "mode": "REQUIRED"}]',
    "contracts/c.odcs.yaml": """apiVersion: v3.1.0
kind: DataContract
id: c
version: 1.0.0
status: active
schema: [{name: c, properties: [{name: id, logicalType: integer}]}]
""",
}
OTHERS = {
    "package.json": '{"name": "shop", "type": "module"}',
    "chart/deploy.yaml": "kind: {{ .Values.kind }}\n---\n",
    "queries/top.sql": "SELECT 1",
    "node_modules/x/schema.avsc": "{",
    ".cache/schema.avsc": "{",
}


@pytest.fixture
def apis(tmp_path):
    for name, text in (FILES | OTHERS).items():
        (tmp_path / "apis" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "apis" / name).write_text(text)
    return tmp_path / "apis"


def outcomes(store, folder, status=0):
    report = store.json("import", folder, status=status)
    return {each["subject"].removeprefix("apis/"): each["outcome"] for each in report["objects"]}


def paths(store, schema, *args):
    schemas = store.json("inspect", schema, *args)["schemas"]
    return [(field["path"], field["type"]) for each in schemas for field in each["fields"]]


def test_each_schema_file_is_a_subject_that_opens_without_the_folder(store, apis):
    assert outcomes(store, apis) == dict.fromkeys(FILES, "added")
    expected = {name: paths(store, apis / name, "-I", apis) for name in FILES}
    assert outcomes(store, apis) == {}
    apis.rename(apis.with_name("moved"))
    assert {name: paths(store, f"apis/{name}") for name in FILES} == expected
    store.weir("check", "--base", "HEAD~1")


def test_a_change_reaches_the_files_that_use_it(store, apis):
    outcomes(store, apis)
    for name, old, new in [
        ("proto/shop/zone.proto", "string name", "int32 name"),
        ("common/money.json", "cents", "pence"),
        ("contracts/c.odcs.yaml", "integer", "string"),
        ("shop/api.graphql", "id: ID! }", "id: ID!, note: String }"),
        ("bigquery/events.json", "REQUIRED", "NULLABLE"),
    ]:
        (apis / name).write_text(FILES[name].replace(old, new))
    assert set(outcomes(store, apis)) == {
        *("proto/shop/zone.proto", "proto/shop/order.proto"),
        *("common/money.json", "shop/openapi.yaml"),
        *("contracts/c.odcs.yaml", "shop/api.graphql", "bigquery/events.json"),
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them_are_no_change(store, apis, encoding):
    outcomes(store, apis)
    for name, text in FILES.items():
        (apis / name).write_text(text, encoding=encoding, newline="\r\n")
    assert outcomes(store, apis) == {}


def test_nothing_outside_the_folder_is_read(store, apis):
    secret = apis.parent / "secret.json"
    secret.write_text('{"type": "object", "properties": {"hidden": {"type": "string"}}}')
    (apis / "link.json").symlink_to(secret)
    reaching = {"type": "object", "properties": {"a": {"$ref": "../secret.json"}}}
    (apis / "reach.json").write_text(json.dumps(reaching))
    assert outcomes(store, apis, status=1) == dict.fromkeys(FILES, "added") | {
        "reach.json": "failed"
    }
    assert "hidden" not in store.git("log", "--patch")


def test_git_reads_the_packs_of_large_imports(store, tmp_path):
    folder = tmp_path / "apis"
    folder.mkdir()
    for turn, numbers in enumerate([range(60), range(30, 90)], 1):
        for number in numbers:
            # Sizes on both sides of each length of an object's header, and some files alike.
            schema = {"type": "string", "description": "é" * 2 ** (number % 19) * turn}
            (folder / f"s{number}.jsonschema").write_text(json.dumps(schema))
        store.weir("import", folder)
        indexes = list((store.root / ".git/objects/pack").glob("*.idx"))
        assert len(indexes) == turn
        store.assert_sound()
    for index in indexes:
        store.git("index-pack", "-o", tmp_path / index.name, index.with_suffix(".pack"))
        assert (tmp_path / index.name).read_bytes() == index.read_bytes()
