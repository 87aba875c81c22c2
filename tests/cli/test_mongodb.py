"""What is particular to the MongoDB connector, against a real server."""

import datetime
import itertools
import json
import uuid
from urllib.parse import quote

import jsonschema
import pytest
from bson import Binary, Decimal128, Int64, ObjectId, Regex

from support.sources.base import Connected
from support.sources.mongodb import Mongo

NAMES = ["".join(letters) + "son" for letters in itertools.product("bdklmprstv", "aeiou", "lnrt")]


@pytest.fixture
def source(store, platform_server, tmp_path):
    platform = Mongo(platform_server(Mongo), tmp_path)
    yield Connected(store, platform)
    platform.close()


def infer(source, documents):
    """Each field's type, with a question mark if it is optional."""
    source.platform.database.c.insert_many(documents)
    source.scan()
    return {path: f["type"] + "?" * f["nullable"] for path, f in source.fields("c").items()}


def stored(source):
    return json.loads((source.folder("c") / "v1" / "schema.json").read_text())


def test_infers_types_and_keeps_no_value(source):
    first = {
        "name": "private-text",
        "n": 918273645,
        "x": 1,
        "price": Decimal128("7654.321"),
        "at": datetime.datetime(1987, 6, 5),
        "raw": Binary(b"private-bytes"),
        "mixed": True,
        "lines": [{"sku": "private-sku", "gift": True}, {"sku": "b"}],
    }
    second = first | {"n": Int64(2), "x": 0.5, "name": None, "mixed": "yes", "rule": Regex("a")}
    assert infer(source, [first, second]) == {
        "_id": "string",
        "at": "timestamptz",
        "lines": "list",
        "lines[]": "struct",
        "lines[].gift": "boolean?",
        "lines[].sku": "string",
        "mixed": "union",
        "n": "int64",
        "name": "string?",
        "price": "decimal",
        "raw": "binary",
        "rule": "string?",
        "x": "float64",
    }
    info = source.metadata("c")["sourceInfo"]
    assert (info["inferred"], info["primaryKey"]) == (True, ["_id"])
    history = source.store.git("log", "--patch")
    for value in "private", "918273645", "7654.321", "1987-", str(first["_id"]):
        assert value not in history
    jsonschema.Draft4Validator.check_schema(stored(source))
    source.weir("check")


def test_the_sample_is_the_first_and_the_last_documents(source):
    source.configure(sampleSize=4)
    collection = source.platform.database.c
    documents = [{"_id": n, "kept": 1, f"only_{name}": 1} for n, name in enumerate("abcdefgh")]
    fields = infer(source, documents[::2] + documents[1::2])
    assert list(fields) == ["_id", "kept", "only_a", "only_b", "only_g", "only_h"]

    collection.drop()
    collection.insert_many(documents[::-1])
    assert source.scan() == {}
    collection.update_one({"_id": 7}, {"$set": {"new": "x"}})
    assert source.scan() == {source.platform.subject("c"): "changed"}
    assert source.report["summary"]["breaking"] == 0


@pytest.mark.parametrize(
    "key",
    [
        lambda n: str(ObjectId()),
        lambda n: str(uuid.uuid4()),
        str,
        lambda n: f"2031-01-{n % 28 + 1:02}",
        lambda n: f"{NAMES[n]}@example.org",
        lambda n: f"user_{n + 10_000}",
        lambda n: NAMES[n if n % 2 else 0],  # one of them is in every other document
    ],
    ids=["object-id", "uuid", "number", "date", "address", "prefixed", "name"],
)
def test_keys_that_are_data_make_a_map(source, key):
    documents = [{"by": {key(n): {"score": n}}} for n in range(60)]
    fields = infer(source, documents)
    assert fields == {"_id": "string", "by": "map", "by{}": "struct", "by{}.score": "int32"}


def test_wide_and_deep_documents_stay_small(source):
    wide = {f"{a}_{b}": 1 for a in NAMES for b in NAMES[:20]}
    deep = 1
    for _ in range(90):
        deep = {"d": deep}
    source.platform.database.deep.insert_one(deep)
    source.platform.database.top.insert_many([{"kind": "x", name: 1} for name in NAMES])
    fields = infer(source, [{"wide": wide, "uniform": dict.fromkeys(NAMES, True)}])
    assert [fields[path] for path in ("wide{}", "uniform{}")] == ["int32", "boolean"]
    assert list(source.fields("top")) == ["_id", "kind"]
    assert len(source.fields("deep")) < 40
    history = source.store.git("log", "--patch")
    assert not [name for name in NAMES if name in history]


def test_a_validator_means_the_same_as_json_schema(source):
    rules = {
        "required": ["n"],
        "properties": {
            "n": {"bsonType": "int", "minimum": Int64(0), "exclusiveMinimum": True},
            "price": {"bsonType": ["double", "null"], "maximum": Decimal128("9.5")},
            "state": {"enum": ["new", "paid"]},
            "bsonType": {"bsonType": "array", "items": {"bsonType": ["string", "bool"]}},
        },
    }
    validator = {"$and": [{"$jsonSchema": rules}, {"other": {"$exists": False}}]}
    database = source.platform.database
    database.create_collection("c", validator=validator, validationAction="warn")
    changes = [{}, {"n": 0}, {"n": "1"}, {"price": None}, {"price": 9.5}, {"price": 9.75}]
    changes += [{"state": "paid"}, {"state": "x"}, {"bsonType": ["a", True]}, {"bsonType": [1]}]
    documents = [{"_id": n, "n": 1} | change for n, change in enumerate(changes)] + [{"_id": -1}]
    database.c.insert_many(documents)
    source.scan()

    ours = jsonschema.Draft4Validator(stored(source))
    theirs = {document["_id"] for document in database.c.find({"$jsonSchema": rules})}
    assert {d["_id"] for d in documents if ours.is_valid(d)} == theirs == {0, 3, 4, 6, 8}
    info = source.metadata("c")["sourceInfo"]
    assert (info["inferred"], info["validationAction"]) == (False, "warn")


def test_views_time_series_and_empty_collections(source):
    database, subject = source.platform.database, source.platform.subject
    database.c.insert_one({"word": "private-word"})
    database.create_collection("empty")
    database.create_collection("v", viewOn="c", pipeline=[{"$project": {"_id": 0}}])
    database.create_collection("bad", viewOn="c", pipeline=[{"$set": {"n": {"$toInt": "$word"}}}])
    series = database.create_collection("series", timeseries={"timeField": "at"})
    series.insert_one({"at": datetime.datetime(2030, 1, 1)})
    added = {subject(name): "added" for name in ("c", "v", "series")}
    assert source.scan(status=1) == added | {subject("bad"): "failed"}
    assert "private-word" not in json.dumps(source.report)
    assert source.report["warnings"] == [f"{subject('empty')} has no validator and no documents"]
    assert source.metadata("v")["lineage"]["upstreamSources"][0]["name"] == subject("c")

    database.c.delete_many({})
    source.scan(status=1)
    assert "droppedAt" not in source.metadata("c")["discovery"]


def test_a_url_needs_no_configuration_and_its_password_stays_secret(source):
    platform = source.platform
    platform.database.c.insert_one({})
    password = platform.env["WEIR_SOURCE_MONGO"]
    host = platform.address.split("/")[0]
    url = f"mongodb://weir:{quote(password, safe='')}@{host}/?authSource={platform.namespace}"
    result = source.weir("import", url)
    assert source.metadata("c")["discovery"]["origin"] == f"mongodb://{host}/"
    said = [result.stdout, result.stderr, source.store.git("log", "--patch")]
    said.append(source.weir("import", f"mongodb://weir:{password}@{host}", status=2).stderr)
    assert "%40" in said[-1]
    assert password[:32] not in "".join(said)


@pytest.mark.parametrize("option", ["tlsInsecure", "tlsAllowInvalidCertificates"])
def test_tls_cannot_go_unverified(source, option):
    source.configure(url=f"mongodb://{source.platform.address}?tls=true&{option}=true")
    assert f"{option} is refused" in source.weir("import", "src", status=2).stderr
