"""What is particular to Glue's tables and schemas, and to every table with Hive's types."""

import json
from contextlib import closing

import pytest

from support.sources.aws import client
from support.sources.base import Connected, Table
from support.sources.glue import ARN, Glue, GlueSchemas

PLACEHOLDER = [("col", "array<string>")]
AVRO_SERDE = {"SerializationLibrary": "org.apache.hadoop.hive.serde2.avro.AvroSerDe"}


@pytest.fixture
def glue(store, tmp_path):
    with closing(Glue(None, tmp_path)) as platform:
        yield Connected(store, platform)


@pytest.fixture
def registry(store, tmp_path):
    with closing(GlueSchemas(None, tmp_path)) as platform:
        yield Connected(store, platform)


def listed(columns):
    keys = ("Name", "Type", "Parameters")
    return [dict(zip(keys, column, strict=False)) for column in columns]


def put(glue, name, columns=(), parameters=None, partitions=(), storage=None, **more):
    glue.platform.tables[name] = more | {
        "Name": name,
        "StorageDescriptor": {"Columns": listed(columns)} | (storage or {}),
        "PartitionKeys": listed(partitions),
        "Parameters": parameters or {},
    }


def types(source, name):
    return {path: field["type"] for path, field in source.fields(name).items()}


def failures(source):
    source.scan(status=1)
    failed = [each for each in source.report["objects"] if each["outcome"] == "failed"]
    return {each["subject"].split(".")[-1]: each["detail"] for each in failed}


def spark(provider, **fields):
    members = [{"name": n, "type": t, "nullable": False, "metadata": {}} for n, t in fields.items()]
    text = json.dumps({"type": "struct", "fields": members})
    parts = [text[start : start + 20] for start in range(0, len(text), 20)]
    prefix = "spark.sql.sources"
    parameters = {f"{prefix}.schema.part.{number}": part for number, part in enumerate(parts)}
    return parameters | {
        f"{prefix}.schema.numParts": str(len(parts)),
        f"{prefix}.provider": provider,
    }


def avro(*names):
    fields = [{"name": name, "type": "long", "default": 0} for name in names]
    return json.dumps({"type": "record", "name": "R", "fields": fields})


def test_boto3_works_against_the_mock(glue):
    mock = glue.platform.mock
    for name in "abc":
        glue.platform.put(Table(name))
        mock.register("orders", avro(name))
    sdk = client("glue", mock.url)

    def every(operation, query, **given):
        return list(sdk.get_paginator(operation).paginate(**given).search(query))

    assert every("get_databases", "DatabaseList[].Name") == ["empty", "other", "shop"]
    assert every("get_tables", "TableList[].Name", DatabaseName="shop") == ["a", "b", "c"]
    assert sdk.get_table(DatabaseName="shop", Name="a")["Table"]["UpdateTime"].year == 2023
    assert every("list_registries", "Registries[].RegistryName") == ["empty", "other", "shop"]
    shop = {"RegistryName": "shop"}
    assert every("list_schemas", "Schemas[].SchemaName", RegistryId=shop) == ["orders"]
    orders = shop | {"SchemaName": "orders"}
    ids = every("list_schema_versions", "Schemas[].SchemaVersionId", SchemaId=orders)
    assert sdk.get_schema_version(SchemaVersionId=ids[2])["SchemaDefinition"] == avro("a")
    assert sdk.get_tags(ResourceArn=sdk.get_schema(SchemaId=orders)["SchemaArn"])["Tags"] == {}
    with pytest.raises(sdk.exceptions.EntityNotFoundException):
        sdk.get_table(DatabaseName="shop", Name="none")


def test_reads_hive_types_and_odd_names(glue):
    columns = [
        ("m", "map<int,decimal(7,3)>"),
        ("s", "STRUCT < content-type:string, `a;b`:tinyint, 2020:timestamp >"),
        ("u", "uniontype<int,string>"),
        ("a, b int); --", "decimal"),
    ]
    put(glue, "odd); name", columns, partitions=[("day", "date")], UpdateTime=1700000000.5)
    assert list(glue.scan().values()) == ["added"]
    found = types(glue, "odd); name")
    assert found["m{}"] == "decimal(7,3)"
    members = [found[f"s.{name}"] for name in ("content-type", "a;b", "2020")]
    assert members == ["string", "int8", "timestamp"]
    assert found["u"] == "union"
    assert list(found.items())[-2:] == [(columns[3][0], "decimal(10,0)"), ("day", "date")]
    written = glue.weir("convert", "glue.shop.odd); name", "--to", "spark").stdout
    assert json.loads(written)["fields"][0]["type"]["keyType"] == "integer"
    assert glue.metadata("odd); name")["sourceInfo"]["lastModified"] == "2023-11-14T22:13:20Z"


def test_a_type_is_a_type_and_nothing_more(glue):
    bad = [
        "",
        "array<int",
        "decimal(3,7)",
        "array<nonsense>",
        "int, extra string",
        "int NOT NULL",
        "int COMMENT 'x'",
        "int); CREATE TABLE other (a int",
        "int -- and the rest of the line",
        "int /* open",
        "/* x */ int",
        "int \\",
        "struct<a;b:int>",
        "struct<a):int>",
        "struct<`a:int>",
        "struct<a:int,a:int>",
        "int\0",
        "array<" * 300 + "int" + ">" * 300,
    ]
    for number, text in enumerate(bad):
        put(glue, f"t{number}", [("id", "int"), ("bad", text)])
    put(glue, "partitioned", [("id", "int")], partitions=[("bad", "int, extra int")])
    put(glue, "good", [("id", "int")])
    failed = failures(glue)
    assert set(failed) == set(glue.platform.tables) - {"good"}
    assert all(detail.startswith('column "bad": the type ') for detail in failed.values()), failed


def test_no_table_is_stored_empty_or_with_a_placeholder(glue):
    element = {"type": "array", "elementType": "string", "containsNull": True}
    put(glue, "delta", PLACEHOLDER, spark("delta"), partitions=[("day", "date")])
    put(glue, "delta_twice", PLACEHOLDER, spark("delta", col=element))
    put(glue, "athena", PLACEHOLDER, {"table_type": "delta"})
    put(glue, "only_partitions", partitions=[("day", "date")])
    glue.platform.tables["bare"] = {"Name": "bare"}
    torn = spark("parquet", a="long")
    del torn["spark.sql.sources.schema.part.1"]
    put(glue, "torn", PLACEHOLDER, torn)
    put(glue, "really", PLACEHOLDER)
    put(glue, "crawled", [("id", "bigint")], spark("delta"))

    failed = failures(glue)
    assert set(failed) == set(glue.platform.tables) - {"really", "crawled"}
    assert all("Delta log" in failed[name] for name in ("delta", "delta_twice", "athena"))
    assert "part 1 of" in failed["torn"]
    assert glue.metadata("crawled")["sourceInfo"]["tableFormat"] == "DELTA"


def test_prefers_a_schema_that_says_more_unless_it_is_stale(glue):
    day = [("day", "date")]
    put(glue, "sparks", [("id", "bigint")], spark("orc", Id="long", Day="date"), day)
    put(glue, "added", [("id", "bigint"), ("more", "int")], spark("hive", Id="long"))
    put(glue, "retyped", [("id", "string")], spark("hive", Id="long"))
    literal = {"avro.schema.literal": avro("Id")}
    put(glue, "avro", [], {}, day, {"SerdeInfo": AVRO_SERDE | {"Parameters": literal}})
    current = {"iceberg.field.optional": "false", "iceberg.field.current": "true"}
    columns = [("id", "bigint", current), ("was", "int", {"iceberg.field.current": "false"})]
    put(glue, "iceberg", columns, {"table_type": "ICEBERG"})

    assert list(glue.scan().values()) == ["added"] * 5
    assert types(glue, "sparks") == {"Id": "int64", "Day": "date"}
    assert types(glue, "added") == {"id": "int64", "more": "int32"}
    assert types(glue, "retyped") == {"id": "string"}
    assert sum("Spark's schema differs" in str(each) for each in glue.report["warnings"]) == 2
    assert types(glue, "avro") == {"Id": "int64", "day": "date"}
    assert {n: f["nullable"] for n, f in glue.fields("iceberg").items()} == {"id": False}


def test_follows_links_and_references_to_the_registry(glue):
    for names in ("a", "ab"):
        glue.platform.mock.register("orders", avro(*names))
    schema = {"SchemaArn": f"{ARN}/shop/orders", "SchemaName": "orders", "RegistryName": "shop"}
    put(glue, "latest", storage={"SchemaReference": {"SchemaId": schema}})
    put(glue, "first", storage={"SchemaReference": {"SchemaId": schema, "SchemaVersionNumber": 1}})
    put(glue, "link", TargetTable={"DatabaseName": "shop", "Name": "latest"})
    put(glue, "broken", TargetTable={"DatabaseName": "shop", "Name": "none"})
    assert "links to" in failures(glue)["broken"]
    found = [list(types(glue, name)) for name in ("first", "latest", "link")]
    assert found == [["a"], ["a", "b"], ["a", "b"]]


def test_what_is_hidden_is_not_dropped(glue):
    mock = glue.platform.mock
    glue.configure(catalogId="111122223333", catalog="glue")
    glue.platform.put(Table("a"))
    glue.scan()
    glue.platform.drop("a")
    mock.deny("GetTable")
    mock.deny("GetTables", lambda given: given["DatabaseName"] == "other")
    failed = failures(glue)
    assert "hidden" in failed["a"]
    assert failed["other"].startswith("GetTables: AccessDeniedException: ")
    assert {request.json["CatalogId"] for request in mock.requests} == {"111122223333"}


def test_a_schema_comes_with_its_history_and_its_mode(registry):
    mock = registry.platform.mock
    statuses = {"a": "AVAILABLE", "x": "FAILURE", "ab": "AVAILABLE", "abc": "AVAILABLE"}
    for names, status in (statuses | {"y": "PENDING"}).items():
        mock.register("orders", avro(*names), status=status, Compatibility="FULL_ALL")
    event = json.dumps({"type": "object", "properties": {"a": {"type": "string"}}})
    mock.register("event", event, "JSON", Compatibility="DISABLED")
    proto = 'syntax = "proto3"; message M { int32 a = 1; }'
    mock.register("message", proto, "PROTOBUF", Compatibility="NONE")

    assert list(registry.scan().values()) == ["added"] * 3
    versions = sorted(registry.folder("orders").glob("v*/schema.avsc"))
    assert [len(json.loads(file.read_text())["fields"]) for file in versions] == [1, 2, 3]
    stored = [registry.metadata(name) for name in ("orders", "event", "message")]
    assert [(each["schemaType"], each["compatibilityMode"]) for each in stored] == [
        ("AVRO", "FULL_TRANSITIVE"),
        ("JSON", "FULL_TRANSITIVE"),
        ("PROTOBUF", "NONE"),
    ]
    mock.requests.clear()
    assert registry.scan("--incremental") == {}
    assert "GetSchemaVersion" not in mock.operations()


def test_tags_that_cannot_be_read_stay(registry):
    registry.platform.put(Table("orders", tags={"tier": "gold"}))
    registry.scan()
    registry.platform.mock.deny("GetTags")
    assert registry.scan() == {}
    assert "glue:GetTags" in str(registry.report["warnings"])
    assert registry.metadata("orders")["tags"] == ["tier=gold"]
