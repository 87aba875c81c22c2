import json

import fastavro
import pytest

from support.avro_java import parse_all
from support.cli import weir
from support.paths import CORPUS, needs_corpus

SHOP = r"""
/** Not a type's doc. */
@namespace("shop") @version("1")
protocol Shop {
  import idl "common/money.avdl";
  import schema "common/tag.avsc";
  import protocol "common/mail.avpr";

  /**
   * An order.
   *
   *   Indented, with "quotes".
   */
  @aliases(["old.Order", "Purchase"]) @owner({"team": ["a", 1, null], "on": true})
  record Order {
    /** Shared. */ long id, /** Its own. */ @order("DESCENDING") @aliases(["n"]) number = 0x1F;
    Customer customer;  // defined below
    string? note = null;
    string? channel = "w\"e\\b\t\u00e9\101\'";
    @java-class("x.Y") string? `error`;
    union { null, int, array<Line?> } mixed = null;
    map<@logicalType("timestamp-micros") long> seen = {"a": -1L, "b": 010};
    decimal(9, 2) total; decimal(4) whole; date day = 1; time_ms at; timestamp_ms made;
    local_timestamp_ms wall; uuid key; float ratio = .5f; double big = 1e3;
    common.Money price; tags.Tag tag; mail.Address to;
    Size size = "S"; Hash hash; bytes raw = "\u00ff"; null nothing = null;
  }
  /** Two
      lines. */
  record Customer { array<Order> orders = []; Customer? referrer; }
  record Line { boolean gift = false; }
  /* Plain. */ enum Size { S, /** Large. */ L } = L;
  @namespace("crypto") fixed Md5(16);
  fixed Hash(8);
  error Refused { string why; }
  Order place(Order order, int tries = 1) throws Refused;
  void ping() oneway;
}
"""
FILES = {
    "shop.avdl": SHOP,
    "common/money.avdl": 'namespace common; import idl "unit.avdl"; record Money { Unit unit; }',
    "common/unit.avdl": "namespace common; enum Unit { EUR, USD }",
    "common/tag.avsc": '{"type": "fixed", "name": "tags.Tag", "size": 2}',
    "common/mail.avpr": """{"protocol": "Mail", "namespace": "mail", "messages": {}, "types": [
        {"type": "record", "name": "Address", "fields": [{"name": "a", "type": "string"}]}]}""",
    "main.avdl": "namespace n; schema array<B>; record A { int a; } record B { A? a; }",
}

PROTO = """
syntax = "proto2";
package p;
message string { optional B b = 1; optional B again = 2; }
message B {
  optional .p.string back = 1;
  map<uint64, B> by_id = 2;
  optional uint64 big = 3 [default = 18446744073709551615];
  optional uint32 small = 4 [default = 4294967295];
  optional bytes raw = 5 [default = "\\377a"];
  required double odd = 6 [default = -inf];
  optional float nan = 8 [default = nan];
  optional E e = 7 [default = Y];
  enum E { X = 3; Y = 7; }
}
"""


def column(name, type_, **more):
    return {"name": name, "type": type_, "nullable": True, "metadata": {}} | more


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def avro(file, *flags):
    return json.loads(weir("convert", file, "--to", "avro", *flags).stdout)


def listed(file, *flags):
    return json.loads(weir("inspect", file, "--format", "json", *flags).stdout)["schemas"]


def corpus_files():
    return sorted(CORPUS.glob("avro/**/*.av[dp][lr]"))


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    folder = tmp_path_factory.mktemp("avro")
    write(folder, FILES | {"p.proto": PROTO})
    return folder


@pytest.fixture(scope="module")
def outputs(place):
    """Weir's Avro for each source file and type name."""
    sources = [place / "shop.avdl", *corpus_files()]
    wanted = [(file, schema["name"]) for file in sources for schema in listed(file)]
    wanted += [
        (place / "main.avdl", "n.A"),
        (place / "p.proto", "B"),
        (place / "p.proto", "string"),
    ]
    files = {key: place / f"out{i}.avsc" for i, key in enumerate(wanted)}
    for (source, name), file in files.items():
        weir("convert", source, "--to", "avro", "--name", name, "-o", file)
    return files


@pytest.fixture(scope="module")
def java(place, outputs):
    return parse_all([place / "shop.avdl", place / "main.avdl", *corpus_files(), *outputs.values()])


def as_records(schema):
    """The model does not tell an error from a record."""
    return json.loads(json.dumps(schema).replace('"type": "error"', '"type": "record"'))


def assert_same_types(source, outputs, java):
    assert java[source].get("error") is None, source
    ours = {name: java[file]["schema"] for (at, name), file in outputs.items() if at == source}
    theirs = as_records(java[source]["types"])
    if theirs:
        assert ours == theirs, source
    else:
        assert [schema["fields"] for schema in ours.values()] == [[]]


def test_idl_gives_the_types_that_avros_own_reader_gives(place, outputs, java):
    assert_same_types(place / "shop.avdl", outputs, java)
    assert len(java[place / "shop.avdl"]["types"]) == 11


@needs_corpus
def test_public_idl_and_protocols_give_the_types_that_avro_gives(outputs, java):
    assert len(corpus_files()) == 13
    for source in corpus_files():
        assert_same_types(source, outputs, java)


def test_the_main_schema_is_the_root(place, java):
    assert avro(place / "main.avdl") == java[place / "main.avdl"]["schema"]


def test_avro_accepts_every_output(outputs, java):
    assert {
        key: java[file]["error"] for key, file in outputs.items() if "error" in java[file]
    } == {}


def test_a_cycle_is_written_from_any_of_its_members(place, outputs):
    b = json.loads(outputs[place / "p.proto", "B"].read_text())
    fastavro.parse_schema(b)
    fields = {field["name"]: field for field in b["fields"]}
    back = fields["back"]["type"][1]
    assert (back["name"], back["original-name"]) == ("string_", "p.string")
    assert [field["type"] for field in back["fields"]] == [["null", "p.B"]] * 2
    defaults = [fields[name]["default"] for name in ["big", "small", "raw", "odd", "e"]]
    assert "default" not in fields["nan"]
    assert defaults == ["\0" + "\xff" * 8, 2**32 - 1, "\xffa", "-Infinity", "Y"]


def test_a_shared_type_has_its_losses_at_each_use(place, tmp_path):
    avro(place / "p.proto", "--name", "string", "--losses", tmp_path / "lost")
    losses = {(loss["path"], loss["lost"]) for loss in json.loads((tmp_path / "lost").read_text())}
    assert {("b.big", "type"), ("again", "type")} <= losses
    assert ("b.back", "type") not in losses


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r"), ("utf-16", "\r\n")])
def test_idl_is_known_without_its_suffix_and_however_it_is_saved(place, encoding, newline):
    (place / "copy").write_text(SHOP, encoding=encoding, newline=newline)
    assert avro(place / "copy", "--name", "Order") == avro(place / "shop.avdl", "--name", "Order")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("record A {\n int a\n}", "line 3: expected ';', found '}'"),
        ("record A {\n strng a; }", "line 2: field a: unknown Avro type 'strng'"),
        ("record A { int a = 1.5; }", "the default 1.5 does not fit"),
        ("record A { int a = one; }", "one is not a valid value"),
        ('record A {\n string a = "x; }', "line 2: a string has no end"),
        ("record A {}\n/* rest", "line 2: a comment has no end"),
        ("record A {}\nrecord A {}", "line 2: 'A' is defined twice"),
        ("record A { @x(1) A a; }", "takes no annotation"),
        ('@name("B") record A {}', "@name is already set"),
        ("protocol P {\n Gone get(); }", "line 2: unknown Avro type 'Gone'"),
        ('\nimport idl "gone.avdl";', "line 2: the import gone.avdl"),
        ('import idl "bad.avdl"; record A { B b; }', "bad.avdl: line 3: field b.x: unknown"),
        ("schema " + "array<" * 9999, "limit of 200"),
        ("record A { int a = " + "[" * 9999, "limit of 200"),
        ("".join(f"record T{i} {{ T{i + 1} a; }}" for i in range(9999)), "limit of 200"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_idl_is_refused_with_its_place_and_cause(tmp_path, text, cause):
    file = write(tmp_path, {"a.avdl": text, "bad.avdl": "record B {\n\n nope x; }"})
    message = weir("inspect", file, status=2).stderr
    assert "a.avdl: " in message
    assert cause in message


def record(name, **fields):
    members = [{"name": key, "type": value} for key, value in fields.items()]
    return {"type": "record", "name": name, "fields": members}


def test_a_schema_finds_the_types_of_other_files(tmp_path):
    schemas = {
        "order.avsc": record("shop.Order", buyer="Customer", seller=["null", "Customer"]),
        "customer.avsc": record("shop.Customer", last=["null", "Order"], home="geo.Place"),
        "lib/place.avsc": record("geo.Place", zip="string"),
    }
    file = write(tmp_path, {name: json.dumps(schema) for name, schema in schemas.items()})
    whole = avro(file, "-I", tmp_path / "lib")
    fastavro.parse_schema(whole)
    home = whole["fields"][0]["type"]["fields"][1]["type"]
    assert home == record("Place", zip="string") | {"namespace": "geo"}


@pytest.mark.parametrize("codec", ["null", "deflate"])
def test_a_container_gives_its_header_however_large_it_is(tmp_path, codec):
    schema = record("R", a="long", b=["null", "string"])
    file = tmp_path / "part-0"
    with file.open("wb") as out:
        fastavro.writer(out, schema, [{"a": 1, "b": None}], codec=codec, metadata={"k": "v"})
        out.truncate(200 << 20)
    assert avro(file) == schema


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Obj\x01\x02\x16avro.schema\x7e{", "cut short"),
        (b"Obj\x01" + b"\xff" * 20, "damaged"),
        (b"Obj\x01\x01\x08\x02k\x02v\x00", "has no avro.schema"),
        (b"Obj\x01\x02\x16avro.schema\x06123", "the schema in its header"),
        (b"\xc3\x01\x08\x07\x06\x05\x04\x03\x02\x01", "fingerprint of one (0x0102030405060708)"),
    ],
)
def test_a_binary_file_without_a_schema_says_why(tmp_path, content, cause):
    (tmp_path / "data").write_bytes(content)
    assert cause in weir("inspect", tmp_path / "data", status=2).stderr


def test_lengths_and_keys_come_back_from_avro(tmp_path):
    spark = {"type": "struct", "fields": [column("a", "char(8)")]}
    fields = [{"id": 1, "name": "id", "type": "long", "required": True}]
    iceberg = {"type": "struct", "schema-id": 0, "identifier-field-ids": [1], "fields": fields}
    for target, schema in {"spark": spark, "iceberg": iceberg}.items():
        source = write(tmp_path, {"table.json": json.dumps(schema)})
        weir("convert", source, "--to", "avro", "--strict", "-o", tmp_path / "t.avsc")
        back = weir("convert", tmp_path / "t.avsc", "--to", target, "--strict").stdout
        assert back == weir("convert", source, "--to", target).stdout


def test_constraints_of_another_form_stay_as_they_are(tmp_path):
    schema = record("R", a="string", b="string")
    schema["fields"][0] |= {"tags": {"pii": True}, "constraints": {"maxLength": 3, "mine": 1}}
    schema["fields"][1] |= {"tags": ["pii"], "constraints": {"maxLength": 3, "pattern": "^a"}}
    codes = {"type": "array", "items": "string", "element-constraints": {"maxLength": 2}}
    schema["fields"].append({"name": "c", "type": codes})
    file = write(tmp_path, {"r.avsc": json.dumps(schema)})
    assert avro(file, "--strict") == schema
    assert [field.get("length") for field in listed(file)[0]["fields"]] == [None, 3, None, 2]


def test_a_union_that_avro_forbids_is_written_so_that_it_allows_it(tmp_path):
    decimal = {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}
    record = {"type": "record", "name": "R", "fields": [{"name": "a", "type": ["bytes", decimal]}]}
    result = weir("convert", write(tmp_path, {"r.avsc": json.dumps(record)}), "--to", "avro")
    plain, wrapped = json.loads(result.stdout)["fields"][0]["type"]
    assert (plain, wrapped["fields"][0]["type"]) == ("bytes", decimal)
    assert "record" in result.stderr.splitlines()[-1]
