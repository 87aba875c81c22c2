"""Protobuf and JSON Schema in the store, and schemas that refer to others."""

import hashlib
import json
import shutil

import pytest

from support.json_schemas import save
from support.store import field, record

A = 'syntax = "proto3";\nimport "lib/b.proto";\nmessage A { B b = 1; }\n'
B = 'syntax = "proto3";\nimport "c.proto";\nmessage B { C c = 1; }\n'
C = 'syntax = "proto3";\nmessage C { string v = 1; }\n'


@pytest.fixture
def files(tmp_path):
    for name, text in {"a.proto": A, "lib/b.proto": B, "c.proto": C}.items():
        save(tmp_path / "files", name, text)
    return tmp_path / "files"


def add(store, file, subject, *flags, status=0):
    return store.json("add", file, "--subject", subject, *flags, status=status)


def types(store, schema):
    return {f["path"]: f["type"] for f in store.json("inspect", schema)["schemas"][0]["fields"]}


def test_imports_are_stored_in_the_same_commit_and_resolve_from_the_store(store, files):
    added = add(store, files / "a.proto", "a-value")["addedReferences"]
    assert [reference["subject"] for reference in added] == ["c.proto", "lib/b.proto"]
    assert store.commits() == 2
    assert add(store, files / "a.proto", "a-value")["result"] == "unchanged"
    shutil.rmtree(files)
    shown = store.json("show", "a-value")
    assert (shown["schemaType"], shown["schema"]) == ("PROTOBUF", A)
    assert shown["path"] == "SCHEMASTORE/kafka/default/a-value/v1/schema.proto"
    assert shown["references"] == [{"name": "lib/b.proto", "subject": "lib/b.proto", "version": 1}]
    assert "lib/b.proto from lib/b.proto@1" in store.weir("show", "a-value").stdout
    assert types(store, "a-value")["b.c.v"] == "string"
    assert json.loads(store.weir("convert", "a-value", "--to", "avro").stdout)["name"] == "A"
    store.assert_sound()


def test_a_version_keeps_what_it_was_added_with_and_references_count_in_the_id(store, files):
    first = add(store, files / "a.proto", "a-value")
    save(files, "c.proto", C.replace("}", "int32 n = 2; }"))
    second = add(store, files / "a.proto", "a-value")
    assert (second["version"], second["schemaId"]) == (2, first["schemaId"] + 3)
    assert add(store, files / "a.proto", "other")["schemaId"] == second["schemaId"]
    assert "b.c.n" not in types(store, "a-value@1")
    changes = store.json("compare", "a-value@1", "a-value@2")["field_diffs"]
    assert [change["field"] for change in changes if change["change"] == "ADDED"] == ["b.c.n"]


def test_an_import_that_its_subject_forbids_stops_everything(store, files):
    add(store, files / "a.proto", "a-value")
    before = store.state()
    save(files, "c.proto", C.replace("string v", "double v"))
    assert add(store, files / "a.proto", "a-value", status=1)["subject"] == "c.proto"
    assert store.state() == before


def test_a_file_that_is_stored_under_any_subject_is_not_stored_again(store, files):
    add(store, files / "c.proto", "common")
    assert add(store, files / "lib/b.proto", "b")["addedReferences"] == []
    assert store.json("show", "b")["references"][0]["subject"] == "common"
    (files / "c.proto").unlink()
    assert types(store, files / "lib/b.proto")["c.v"] == "string"


def test_a_message_may_be_added_but_not_removed(store, files):
    add(store, save(files, "c.proto", C), "c")
    assert add(store, save(files, "c.proto", C + "message D {}"), "c")["version"] == 2
    refused = add(store, save(files, "c.proto", C + "message E {}"), "c", status=1)
    assert [change["field"] for change in refused["breakingChanges"]] == ["D"]


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ("optional string v = 1; repeated int32 n = 2;", 0),
        ("optional string renamed = 1;", 0),
        ("optional double other = 1;", 1),
        ("optional string v = 1; required int32 n = 2;", 1),
    ],
)
def test_protobuf_fields_are_known_by_number(store, files, fields, status):
    for text, expected in [("optional string v = 1;", 0), (fields, status)]:
        file = save(files, "c.proto", f'syntax = "proto2"; message C {{ {text} }}')
        add(store, file, "c", status=expected)


def test_a_json_schema_finds_an_id_in_the_store(store):
    address = "https://example.org/flag"
    store.add("flag", {"$id": address, "type": "boolean"})
    store.add("a", {"type": "object", "properties": {"x": {"$ref": address}}})
    shown = store.json("show", "a")
    assert (shown["schemaType"], shown["path"].endswith("/schema.json")) == ("JSON", True)
    assert shown["references"] == [{"name": address, "subject": "flag", "version": 1}]
    assert types(store, "a") == {"x": "boolean"}


def test_an_avro_schema_finds_a_name_in_its_own_context(store):
    store.add(":.eu:address", record(field("zip"), name="geo.Address"))
    person = record(field("home", "geo.Address"))
    assert "geo.Address" in store.add_error("person", person)
    store.add(":.eu:person", person)
    assert types(store, "person") == {"home": "struct", "home.zip": "int32"}


def test_the_hash_of_a_schema_with_references_never_changes(store):
    store.add("e", {"type": "enum", "name": "E", "symbols": ["A"]})
    added = store.add("list", {"type": "array", "items": "E"})
    held = json.loads((store.root / f"SCHEMASTORE/ids/10/{added['schemaId']}").read_text())
    text = 'avro\n{"items":{"name":"E","symbols":["A"],"type":"enum"},"type":"array"}\n'
    text += '["E","default","e",1]'
    assert held["hash"] == hashlib.sha256(text.encode()).hexdigest()


def test_files_that_refer_to_each_other_are_refused(store):
    store.file({"type": "object", "properties": {"a": {"$ref": "schema.json"}}}, "b.json")
    assert "circle" in store.add_error(
        "a", {"type": "object", "properties": {"b": {"$ref": "b.json"}}}
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sql", "CREATE TABLE t (id int);"),
        ("a.graphql", "type T { id: ID }"),
        ("a.avdl", "protocol P { record R { int n; } }"),
    ],
)
def test_other_formats_are_refused_with_the_way_out(store, name, text):
    result = store.weir("add", save(store.folder, name, text), "--subject", "s", status=2)
    assert "weir convert" in result.stderr
