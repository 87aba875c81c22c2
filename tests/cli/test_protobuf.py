import json
import subprocess
from pathlib import Path

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.descriptor import FieldDescriptor

from support.cli import weir
from support.paths import CORPUS, needs_corpus

P3 = 'syntax = "proto3";\n'
SAMPLES = {
    "three.proto": P3
    + """
    package shop.v1;
    import "google/protobuf/any.proto";
    import "google/protobuf/struct.proto";
    import "google/protobuf/timestamp.proto";
    import "google/protobuf/wrappers.proto";
    // An order.
    //   * indented
    message Order {
      reserved 4, 20 to max;
      reserved "old";
      sint64 id = 1;  // Its key.
      optional string note = 2 [json_name = "n\\"b", deprecated = true];
      repeated fixed32 codes = 3 [packed = false];
      // How it is paid.
      oneof payment { Card card = 5; bool cash = 6; }
      map<int32, Order> related = 7;
      google.protobuf.Timestamp at = 8;
      google.protobuf.UInt64Value count = 9;
      google.protobuf.Struct extra = 10;
      google.protobuf.Any anything = 11;
      State state = 12;
      message Card { message Order {} Order inner = 1; .shop.v1.Order outer = 2; }
      enum State { option allow_alias = true; NEW = 0; OPEN = 0; /* Paid. */ DONE = -2; }
    }
    message Other { Order.Card card = 1; }
    enum Unused { NONE = 0; }
    """,
    "two.proto": """
    message Old {
      required int32 id = 1;
      optional string name = 2 [default = "a\\n\\"é"];
      optional bytes raw = 3 [default = "\\377\\0"];
      optional float ratio = 4 [default = -inf];
      optional Kind kind = 5 [default = B];
      repeated group Line = 6 { required double price = 1 [default = 0.1]; }
      enum Kind { A = 1; B = 2; }
      extensions 100 to 199;
    }
    extend Old { optional uint64 extra = 100; }
    """,
    "edition.proto": """
    edition = "2023";
    option features.field_presence = IMPLICIT;
    message New {
      int32 plain = 1;
      int32 maybe = 2 [features.field_presence = EXPLICIT, default = 7];
      int32 must = 3 [features.field_presence = LEGACY_REQUIRED];
      New next = 4 [features.message_encoding = DELIMITED];
      repeated int32 loose = 5 [features.repeated_field_encoding = EXPANDED];
      enum Shut { option features.enum_type = CLOSED; ONE = 1; }
      repeated Shut shut = 6;
      reserved gone;
    }
    """,
}
SCALARS = {
    FieldDescriptor.CPPTYPE_INT32: "int32",
    FieldDescriptor.CPPTYPE_INT64: "int64",
    FieldDescriptor.CPPTYPE_UINT32: "uint32",
    FieldDescriptor.CPPTYPE_UINT64: "uint64",
    FieldDescriptor.CPPTYPE_FLOAT: "float32",
    FieldDescriptor.CPPTYPE_DOUBLE: "float64",
    FieldDescriptor.CPPTYPE_BOOL: "boolean",
    FieldDescriptor.CPPTYPE_ENUM: "enum",
}
MEANINGS = {"Timestamp": "timestamptz", "Duration": "interval"} | dict.fromkeys(
    ["Struct", "Value", "ListValue"], "variant"
)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def listed(file, *flags):
    return json.loads(weir("inspect", file, "--format", "json", *flags).stdout)["schemas"]


def rows(file, *flags):
    return {field["path"]: field for field in listed(file, *flags)[0]["fields"]}


def protoc(file, root, scratch):
    """The file as protoc compiles it and Python's library reads it."""
    command = ["protoc", f"-I{root}", "--include_imports", f"-o{scratch / 'set'}", file]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr + Path(file).read_text()[:3000]
    pool = descriptor_pool.DescriptorPool()
    for proto in descriptor_pb2.FileDescriptorSet.FromString((scratch / "set").read_bytes()).file:
        pool.Add(proto)
    return pool.FindFileByName(str(file.relative_to(root)))


def convert(source, folder, *flags):
    """The output as protoc reads it, and the losses."""
    out, lost = folder / "out.proto", folder / "lost"
    weir("convert", source, "--to", "protobuf", "-o", out, "--losses", lost, *flags)
    losses = {(loss["path"], loss["lost"]) for loss in json.loads(lost.read_text())}
    return protoc(out, folder, folder), losses


def all_fields(message):
    return [*message.fields, *message.file.pool.FindAllExtensions(message)]


def model_type(field, file):
    held = field.message_type
    if field.is_repeated:
        return "map" if held and held.GetOptions().map_entry else "list"
    if not held:
        return SCALARS.get(field.cpp_type, "binary" if field.type == field.TYPE_BYTES else "string")
    if held.file is file or held.file.package != "google.protobuf":
        return "struct"
    if held.file.name.endswith("wrappers.proto"):
        return model_type(held.fields[0], file)
    return MEANINGS.get(held.name, "struct")


def stem(name):
    """An extension gets a suffix if a field has its name."""
    return name.removesuffix("_2")


def assert_read_as_protoc_does(source, root, file):
    schemas = {schema["name"]: schema["fields"] for schema in listed(source, "-I", root)}
    for message in file.message_types_by_name.values():
        ours = {
            (stem(row["path"]), row["id"], row["type"].replace("ref", "struct"), row["nullable"])
            for row in schemas[message.full_name]
            if row["path"].isidentifier()
        }
        assert ours == {
            (stem(f.name), f.number, model_type(f, file), f.has_presence and not f.is_required)
            for f in all_fields(message)
        }


def assert_same_wire(before, after, seen):
    """Two messages encode alike, in binary and in JSON, and so do all that they hold."""
    if (before.full_name, after.full_name) in seen:
        return
    seen.add((before.full_name, after.full_name))
    old, new = (sorted(all_fields(one), key=lambda f: f.number) for one in (before, after))
    assert list(map(traits, old)) == list(map(traits, new)), before.full_name
    for a, b in zip(old, new, strict=True):
        if a.message_type:
            assert_same_wire(a.message_type, b.message_type, seen)


def traits(field):
    enum, oneof = field.enum_type, field.containing_oneof
    return (
        (field.name, field.json_name, field.number, field.type, field.is_extension),
        (field.is_repeated, field.is_required, field.has_presence, str(field.default_value)),
        oneof.name if oneof and not oneof.name.startswith("_") else None,
        enum and (enum.is_closed, [(value.name, value.number) for value in enum.values]),
    )


def assert_round_trip(source, root, folder):
    before = protoc(source, root, folder)
    assert_read_as_protoc_does(source, root, before)
    after, losses = convert(source, folder, "-I", root)
    seen = set()
    for name, message in before.message_types_by_name.items():
        assert_same_wire(message, after.message_types_by_name[name], seen)
    return losses


@pytest.mark.parametrize(
    ("name", "syntax"),
    [("three.proto", "proto3"), ("two.proto", "proto2"), ("edition.proto", "2023")],
)
def test_a_file_is_read_as_protoc_reads_it_and_written_without_loss(tmp_path, name, syntax):
    source = write(tmp_path, {name: SAMPLES[name]})
    assert assert_round_trip(source, tmp_path, tmp_path) == set()
    assert syntax in (tmp_path / "out.proto").read_text().splitlines()[0]
    assert listed(tmp_path / "out.proto") == listed(source)
    assert weir("inspect", source).stderr == ""


@needs_corpus
@pytest.mark.parametrize(
    "name",
    [
        "protocolbuffers/google/protobuf/test_messages_proto2.proto",
        "protocolbuffers/google/protobuf/test_messages_proto3.proto",
        "protocolbuffers/conformance/test_protos/test_messages_edition2023.proto",
        "protocolbuffers/google/protobuf/struct.proto",
        "googleapis/google/cloud/audit/audit_log.proto",
        "googleapis/google/pubsub/v1/pubsub.proto",
        "opentelemetry/opentelemetry/proto/collector/metrics/v1/metrics_service.proto",
    ],
)
def test_public_files_keep_their_wire_format(tmp_path, name):
    root = CORPUS / "protobuf" / name.split("/")[0]
    losses = assert_round_trip(CORPUS / "protobuf" / name, root, tmp_path)
    assert {lost for _, lost in losses} <= {"name", "attributes"}


def test_comments_defaults_and_reservations_are_kept(tmp_path):
    write(tmp_path, SAMPLES)
    assert rows(tmp_path / "three.proto")["id"]["doc"] == "Its key."
    old = rows(tmp_path / "two.proto")
    defaults = [old[path]["default"] for path in ["name", "raw", "ratio", "kind", "line[].price"]]
    assert defaults == ['a\n"é', "ff00", "-Infinity", "B", 0.1]
    text = weir("convert", tmp_path / "three.proto", "--to", "protobuf").stdout
    kept = ["// An order.\n//   * indented\n", "reserved 4, 20 to max;", 'reserved "old";']
    kept += ["// How it is paid.", "[packed = false]", "deprecated = true", "enum Unused"]
    assert [part for part in kept if part not in text] == []


CHAIN = {
    "a.proto": P3 + 'import "b.proto"; message A { B b = 1; }',
    "b.proto": P3 + 'import "c.proto";\nmessage B { C c = 1; }',
    "c.proto": P3 + "message C { string v = 1; }",
}


def test_imports_are_followed_and_a_missing_one_names_who_asked(tmp_path):
    file = write(tmp_path, CHAIN)
    assert rows(file)["b.c.v"]["type"] == "string"
    (tmp_path / "c.proto").unlink()
    message = weir("inspect", file, status=2).stderr
    assert "b.proto: line 2: c.proto is imported, but was not found" in message


def test_an_import_that_only_declares_options_may_be_missing(tmp_path):
    text = P3 + 'import "v/v.proto"; message A { string a = 1 [(v.rules).string = {min: 1}]; }'
    file = write(tmp_path, {"a.proto": text})
    assert "v/v.proto" in weir("inspect", file).stderr
    assert convert(file, tmp_path)[1] == {("a", "attributes")}


def test_dates_and_decimals_need_no_file(tmp_path):
    imports = ["google/type/date", "google/type/timeofday", "google/type/decimal"]
    imports += ["confluent/type/decimal", "confluent/meta"]
    text = P3 + "".join(f'import "{path}.proto";' for path in imports)
    text += """message A {
      google.type.Date a = 1; google.type.TimeOfDay b = 2; google.type.Decimal c = 3;
      confluent.type.Decimal d = 4 [(confluent.field_meta) = {
        params: [{value: "8", key: "precision"}, {key: "scale", value: "3"}]}];
    }"""
    file = write(tmp_path, {"a.proto": text})
    assert [row["type"] for row in rows(file).values()] == [
        "date",
        "time",
        "decimal",
        "decimal(8,3)",
    ]
    date = convert(file, tmp_path)[0].message_types_by_name["A"].fields[0].message_type
    assert [field.name for field in date.fields] == ["year", "month", "day"]


def chain(length, last):
    links = "".join(f"message M{i} {{ M{i + 1} a = 1; M{i + 1} b = 2; }}\n" for i in range(length))
    return P3 + links + f"message M{length} {{ {last} }}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (P3 + "message A {\n int32 a = 1\n}", 'line 4: Expected ";"'),
        (P3 + "message A {\n Gone a = 1; }", 'line 3: "Gone" is not defined'),
        (P3 + "message A { int32 a = 1;\n int32 b = 1; }", "line 3: Field number 1 has already"),
        (P3 + 'import "back.proto";', "back.proto: line 1: the imports go in a circle"),
        (P3 + 'import "bad.proto";', "bad.proto: line 3: "),
        ('syntax = "proto4";', "line 1: Unrecognized syntax"),
        ("message A {" + "optional group G = 1 {" * 9999, "limit of 200"),
        (chain(300, ""), "limit of 200"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_is_refused_in_one_line_with_its_place_and_cause(tmp_path, text, cause):
    others = {"bad.proto": P3 + "\nmessage {", "back.proto": 'import "a.proto";'}
    file = write(tmp_path, {"a.proto": text} | others)
    (message,) = weir("inspect", file, status=2).stderr.splitlines()
    assert "a.proto: " in message
    assert cause in message


@pytest.mark.parametrize("text", [chain(150, ""), chain(3000, "M0 a = 1;")], ids=["fan", "cycle"])
def test_fan_out_and_long_cycles_stay_small(tmp_path, text):
    file = write(tmp_path, {"a.proto": text})
    written = weir("convert", file, "--to", "protobuf", "--name", "M0", "--strict").stdout
    assert written.count("message ") == text.count("message ")


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r"), ("utf-16", "\r\n")])
def test_it_is_known_without_its_suffix_and_however_it_is_saved(tmp_path, encoding, newline):
    clean = write(tmp_path, SAMPLES)
    (tmp_path / "copy").write_text("// A\n" + clean.read_text(), encoding=encoding, newline=newline)
    texts = [
        weir("convert", file, "--to", "protobuf").stdout for file in (clean, tmp_path / "copy")
    ]
    assert texts[0] == texts[1]


def from_avro(folder, *fields):
    members = [{"name": name, "type": type_} | dict(*more) for name, type_, *more in fields]
    schema = {"type": "record", "name": "google.shop.Order", "fields": members}
    file, losses = convert(write(folder, {"a.avsc": json.dumps(schema)}), folder)
    assert list(file.message_types_by_name) == ["Order"]
    return file.message_types_by_name["Order"].fields, losses


def test_what_cannot_be_nested_is_wrapped(tmp_path):
    ints = {"type": "array", "items": "int"}
    fields, losses = from_avro(
        tmp_path,
        ("grid", {"type": "array", "items": ints}),
        ("lists", {"type": "map", "values": ints}),
        ("any", ["null", "string", ints, "Order"]),
        ("maybe", ["null", ints]),
        ("at", {"type": "long", "logicalType": "timestamp-nanos"}),
    )
    assert fields[0].message_type.fields[0].is_repeated
    branches = fields[2].message_type.oneofs[0].fields
    assert [branch.name for branch in branches] == ["string_value", "list", "Order"]
    types = {(path, "type") for path in ["grid[]", "lists{}", "any", "any.list"]}
    assert losses == types | {("maybe", "nullable"), ("at", "nullable")}


def test_names_and_numbers_are_kept_where_they_are_legal(tmp_path):
    fields, losses = from_avro(
        tmp_path,
        ("a_b", "int", {"field-id": 19000}),
        ("aB", "int", {"field-id": 7}),
        ("é", "int", {"field-id": 7}),
        ("M", {"type": "map", "values": "int"}),
        ("MEntry", {"type": "record", "name": "string", "fields": []}),
    )
    assert [(field.name, field.number) for field in fields] == [
        ("a_b", 8),
        ("aB_2", 7),
        ("_", 9),
        ("M", 10),
        ("MEntry_2", 11),
    ]
    assert fields[2].json_name == "é"
    assert fields[4].message_type.name == "string"
    names = {("aB", "name"), ("é", "name"), ("MEntry", "name")}
    assert losses == names | {("a_b", "id"), ("é", "id"), ("MEntry", "nullable")}


def test_enums_keep_their_symbols_beside_each_other(tmp_path):
    symbols = {"A": ["ON", "OFF"], "B": ["ON", "a"], "C": ["x", "X", "C_X", "option"]}
    enums = [
        (key.lower(), {"type": "enum", "name": key, "symbols": symbols[key]}) for key in symbols
    ]
    fields, losses = from_avro(tmp_path, *enums)
    assert [[value.name for value in field.enum_type.values] for field in fields] == [
        ["ON", "OFF"],
        ["ON", "a"],
        ["x", "X_2", "C_X_3", "option_"],
    ]
    assert losses == {("c", "name")}


def test_a_doc_stays_a_comment(tmp_path):
    doc = '*/ }\n\nmessage X { "\\\n// é {'
    _, losses = from_avro(tmp_path, ("a", "int", {"doc": doc}), ("b", "int", {"doc": "x\0\ry"}))
    assert [row["doc"] for row in rows(tmp_path / "out.proto").values()] == [doc, "x  y"]
    assert losses == {("b", "doc")}
