"""Each limit from both sides in each reader, under a cap on memory and on processor time."""

import gzip
import io
import json
import resource
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.paths import WEIR
from support.server import Server
from support.sized_schemas import FORMATS, TEXTS, container

MIB = 1 << 20
BYTES, FIELDS, LEVELS, REQUEST = 64 * MIB, 100_000, 200, 16 * MIB
# Linear work stays far below these. Work that grows with the square of 100,000 fields does not.
CPU_SECONDS, MEMORY = 20, 1536 * MIB


@pytest.fixture
def full(request):
    if not request.config.getoption("--full"):
        pytest.skip("a large input: run with --full")


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))


def run(folder, files, *args, status=0):
    """Gives standard output, or with status 2 standard error."""
    files = {folder / name: content for name, content in files.items()}
    for file, content in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    done = subprocess.run(
        [WEIR, *args], cwd=folder, preexec_fn=cap, capture_output=True, text=True, check=False
    )
    for file in files:
        file.unlink()
    assert done.returncode == status, done.stderr[:500] + done.stdout[:500]
    return done.stderr if status == 2 else done.stdout


def inspect(folder, name, content, status=0):
    file = FORMATS[name].file
    return run(folder, {file: content}, "inspect", file, "--format=json", status=status)


def validate(folder, contract, file="d.jsonl", data='{"a": null}\n', status=0):
    files = {"c.yaml": contract, file: data}
    return run(folder, files, "validate", file, "--contract=c.yaml", "--threads=1", status=status)


def names(count):
    return [f"f{i}" for i in range(count)]


def padded(text, size):
    lines, rest = divmod(size - len(text.encode()), 1024)
    return text + (" " * 1023 + "\n") * lines + "\n" * rest


@pytest.mark.parametrize("name", FORMATS)
def test_levels(tmp_path, name):
    deep = FORMATS[name].deep
    assert f'"{".".join("a" * LEVELS)}"' in inspect(tmp_path, name, deep(LEVELS))
    for levels in (LEVELS + 1, 5 * LEVELS):
        assert "limit of 200 levels" in inspect(tmp_path, name, deep(levels), 2)


def two_messages(fields):
    """libprotobuf allows 65,535 fields in one."""
    first, second = (TEXTS["protobuf"].wide(half) for half in (fields[::2], fields[1::2]))
    return first + "message U" + second.partition("message T")[2]


@pytest.mark.usefixtures("full")
@pytest.mark.parametrize("name", FORMATS)
def test_fields(tmp_path, name):
    wide = two_messages if name == "protobuf" else FORMATS[name].wide
    assert inspect(tmp_path, name, wide(names(FIELDS))).count('"path"') == FIELDS
    assert "limit of 100000" in inspect(tmp_path, name, wide(names(FIELDS + 1)), 2)


@pytest.mark.usefixtures("full")
@pytest.mark.parametrize("name", TEXTS)
def test_bytes(tmp_path, name):
    text = TEXTS[name].wide(["a"])
    assert '"a"' in inspect(tmp_path, name, padded(text, BYTES))
    assert "limit of 64 MiB" in inspect(tmp_path, name, padded(text, BYTES + 1), 2)


@pytest.mark.usefixtures("full")
def test_bytes_of_the_schema_in_an_avro_data_file(tmp_path):
    schema = TEXTS["avro"].wide(["a"])
    assert '"a"' in inspect(tmp_path, "avro container", container(schema.ljust(BYTES - 1024)))
    beyond = container(schema.ljust(BYTES + 1))
    assert "limit of 64 MiB" in inspect(tmp_path, "avro container", beyond, 2)


@pytest.mark.usefixtures("full")
def test_a_parquet_footer_grows_with_its_data_and_has_no_limit(tmp_path):
    sink = io.BytesIO()
    schema = pa.schema([("a", pa.string())], metadata={"padding": " " * 2 * BYTES})
    pq.ParquetWriter(sink, schema, store_schema=True).close()
    assert '"a"' in inspect(tmp_path, "parquet", sink.getvalue())


@pytest.mark.usefixtures("full")
@pytest.mark.parametrize("name", TEXTS)
def test_a_file_that_is_full_of_fields_is_refused_within_the_caps(tmp_path, name):
    wide = TEXTS[name].wide
    count = BYTES // (len(wide(names(1000))) // 1000 + 8)
    assert "limit of" in inspect(tmp_path, name, wide(names(count)), 2)


def nested_row(levels):
    return '{"a": ' * levels + '"x"' + "}" * levels + "\n"


def test_levels_of_a_contract_and_its_data(tmp_path):
    contract = TEXTS["odcs"].deep
    assert "1 passed" in validate(tmp_path, contract(LEVELS), data=nested_row(LEVELS))
    assert "200 levels" in validate(tmp_path, contract(LEVELS + 1), status=2)
    error = validate(tmp_path, contract(1), data="\n" + nested_row(100_000), status=2)
    assert "line 2: nested beyond the limit of 200 levels" in error


@pytest.mark.usefixtures("full")
def test_bytes_and_fields_of_a_contract(tmp_path):
    contract = TEXTS["odcs"].wide
    assert "1 passed" in validate(tmp_path, padded(contract(["a"]), BYTES))
    assert "limit of 64 MiB" in validate(tmp_path, padded(contract(["a"]), BYTES + 1), status=2)
    assert "limit of 100000" in validate(tmp_path, contract(names(FIELDS + 1)), status=2)


def wide_data(file, columns):
    if file == "d.parquet":
        return FORMATS["parquet"].wide(columns)
    if file == "d.csv":
        return ",".join(columns) + "\n" + ",".join("x" * len(columns)) + "\n"
    return json.dumps(dict.fromkeys(columns, "x")) + "\n"


def as_json(*properties):
    """A contract. JSON is read many times as fast as YAML."""
    header = {"apiVersion": "v3.1.0", "kind": "DataContract", "id": "t", "version": "1"}
    table = {"name": "t", "properties": properties}
    return json.dumps(header | {"status": "active", "schema": [table]})


@pytest.mark.usefixtures("full")
@pytest.mark.parametrize("file", ["d.csv", "d.jsonl", "d.parquet"])
def test_columns_of_data(tmp_path, file):
    contract = as_json(*({"name": name, "required": True} for name in names(FIELDS)))
    assert " 0 failed" in validate(tmp_path, contract, file, wide_data(file, names(FIELDS)))
    beyond = wide_data(file, names(FIELDS + 1))
    assert "limit of 100000" in validate(tmp_path, contract, file, beyond, 2)


@pytest.mark.usefixtures("full")
def test_members_of_a_struct_in_data(tmp_path):
    members = names(FIELDS - 1)
    struct = {"name": "a", "logicalType": "object", "logicalTypeOptions": {"required": members}}
    contract = as_json(struct | {"properties": [{"name": name} for name in members]})
    row = json.dumps({"a": {name: [] for name in members}})
    assert "1 passed" in validate(tmp_path, contract, data=row)


@pytest.mark.usefixtures("full")
def test_a_key_of_every_column(tmp_path):
    columns = names(FIELDS)
    contract = json.loads(as_json(*({"name": name} for name in columns)))
    key = {"metric": "duplicateValues", "arguments": {"properties": columns}, "mustBe": 0}
    contract["schema"][0]["quality"] = [key]
    data = wide_data("d.csv", columns)
    assert "1 passed" in validate(tmp_path, json.dumps(contract), "d.csv", data)


def aliases(levels):
    """A flow mapping that stands for 2 ** levels values."""
    pairs = (f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]" for i in range(levels))
    return "{a0: &a0 x, " + ", ".join(pairs) + "}"


def merges(levels):
    pairs = (f"a{i + 1}: &a{i + 1} {{x: {{<<: *a{i}}}, y: {{<<: *a{i}}}}}" for i in range(levels))
    return "{a0: &a0 {}, " + ", ".join(pairs) + "}"


CONTRACT_OF_A = TEXTS["odcs"].wide(["a"])
SETTINGS = "formatVersion: 1\n"
LINEAGE = "SCHEMASTORE/schema-graph/lineage.json"
SUBJECT = "SCHEMASTORE/kafka/default/s/subject.json"
MANIFEST = '{"metadata": {"dbt_schema_version": "/manifest/v12", "project_name": "p"}, "x": VALUE}'
DATA = {"d.csv": "a\nx\n"}
# For each file: its text around any VALUE, and the command that reads it.
DOCUMENTS = {
    "t.odcs.yaml": (CONTRACT_OF_A + "context: VALUE\n", ["inspect", "t.odcs.yaml"]),
    "t.yaml": (TEXTS["openapi"].wide(["a"]) + "x-a: VALUE\n", ["inspect", "t.yaml"]),
    "s.yaml": ("type: object\nexamples: [VALUE]\n", ["inspect", "s.yaml"]),
    "c.yaml": (CONTRACT_OF_A + "context: VALUE\n", ["validate", "d.csv", "--contract=c.yaml"]),
    "weir.yaml": (SETTINGS + "alerts: VALUE\n", ["list"]),
    "manifest.json": (MANIFEST, ["import", "manifest.json"]),
}


@pytest.mark.parametrize("file", DOCUMENTS)
def test_levels_of_any_document(store, file):
    text, command = DOCUMENTS[file]
    files = DATA | {file: text.replace("VALUE", "[" * 100_000 + "]" * 100_000)}
    assert "limit of 200 levels" in run(store.root, files, *command, status=2)


@pytest.mark.parametrize("value", [aliases, merges])
@pytest.mark.parametrize("file", [file for file in DOCUMENTS if file.endswith(".yaml")])
def test_alias_fan_out(request, store, file, value):
    if value is merges:
        request.getfixturevalue("full")
    text, command = DOCUMENTS[file]
    if file != "weir.yaml":  # it has no place for any value
        run(store.root, DATA | {file: text.replace("VALUE", value(10))}, *command)
    error = run(store.root, DATA | {file: text.replace("VALUE", value(60))}, *command, status=2)
    assert "aliases expand beyond the limit of 2000000 values" in error


@pytest.mark.usefixtures("full")
@pytest.mark.parametrize("size", [BYTES, BYTES + 1], ids=["within", "beyond"])
@pytest.mark.parametrize("file", ["weir.yaml", LINEAGE, SUBJECT])
def test_bytes_of_the_stores_own_files(store, file, size):
    store.add("s", {"type": "string"})
    text = '{"flows": []}' if file == LINEAGE else (store.root / file).read_text()
    status = 0 if size == BYTES else 1
    report = run(store.root, {file: padded(text, size)}, "check", status=status)
    assert ("limit of 64 MiB" if status else "Passed") in report


@pytest.mark.parametrize("file", [LINEAGE, SUBJECT])
def test_levels_of_the_stores_own_files(store, file):
    store.add("s", {"type": "string"})
    text = '{"flows": ' + "[" * 100_000 + "]" * 100_000 + "}"
    assert "limit of 200 levels" in run(store.root, {file: text}, "check", status=1)


def doubling(first, link, levels=60):
    """Types T0 to T`levels`, each with two fields of the one before."""
    return [first, *(link(f"T{i + 1}", f"T{i}") for i in range(levels))]


def json_types(place):
    def link(name, inner):
        return name, {"properties": {side: {"$ref": f"#/{place}/{inner}"} for side in "ab"}}

    return dict(doubling(("T0", {"properties": {"a": {"type": "string"}}}), link))


def avro_link(name, inner):
    return {"type": "record", "name": name, "fields": [{"name": s, "type": inner} for s in "ab"]}


FAN_OUT = {
    "avro": json.dumps(doubling(avro_link("T0", "int"), avro_link)),
    "avro idl": "protocol P {"
    + "".join(doubling("record T0 { int a; }", "record {0} {{ {1} a; {1} b; }}".format))
    + "}",
    "graphql": "\n".join(doubling("type T0 { a: ID }", "type {0} {{ a: {1} b: {1} }}".format)),
    "jsonschema": json.dumps({"$ref": "#/$defs/T60", "$defs": json_types("$defs")}),
    "openapi": json.dumps(
        {"openapi": "3.1.0", "components": {"schemas": json_types("components/schemas")}}
    ),
    "protobuf": 'syntax = "proto3";'
    + "".join(
        doubling("message T0 { int32 a = 1; }", "message {0} {{ {1} a = 1; {1} b = 2; }}".format)
    ),
    "sql": "".join(
        doubling("CREATE TYPE T0 AS (a int);", "CREATE TYPE {0} AS (a {1}, b {1});".format)
    )
    + "CREATE TABLE T61 (a T60, b T60);",
}


@pytest.mark.parametrize("name", FAN_OUT)
def test_reference_fan_out(request, tmp_path, name):
    file = FORMATS[name].file
    files = {file: FAN_OUT[name]}
    source = [file] if name in ("jsonschema", "sql") else [file, "--name=T60"]
    assert len(run(tmp_path, files, "convert", *source, "--to=avro")) < MIB
    if request.config.getoption("--full"):
        assert "limit of 100000" in run(tmp_path, files, "convert", *source, "--to=spark", status=2)
        assert run(tmp_path, files, "inspect", *source).count("\n") < 2 * FIELDS
        assert "FULLY_COMPATIBLE" in run(tmp_path, files, "compare", file, *source, "--format=json")


SLOW = ["^(a+)+$", "^(a|a)*$", "^(a|aa)+$", "^(.*a){12}$", r"^(a*)*\1$"]


@pytest.mark.parametrize("pattern", SLOW)
def test_slow_patterns(tmp_path, pattern):
    almost = "a" * 80 + "!"
    text = {"name": "a", "logicalType": "string", "logicalTypeOptions": {"pattern": pattern}}
    rows = f"a\n{'a' * 20}\n" + f"{almost}\n" * 10
    assert "10 failed" in validate(tmp_path, as_json(text), "d.csv", rows, 1)
    sides = {"old.jsonschema": {"enum": [almost]}, "new.jsonschema": {"pattern": pattern}}
    files = {file: json.dumps({"type": "string"} | keys) for file, keys in sides.items()}
    run(tmp_path, files, "compare", *files, status=1)


@pytest.mark.parametrize("pattern", [r"(a|b)+\d", r"a[a-z]*\d", r"(a+)+\d"])
def test_an_unanchored_pattern_is_not_slow_from_every_start(tmp_path, pattern):
    text = {"name": "a", "logicalType": "string", "logicalTypeOptions": {"pattern": pattern}}
    matching = ["a1", "a" * 3000 + "1", "a" * 20_000 + "1", "an apple " * 20_000 + "a1"]
    rows = "\n".join(["a", "a" * 400_000 + "!", *matching])
    assert "4 passed, 1 failed" in validate(tmp_path, as_json(text), "d.csv", rows, 1)


@pytest.mark.parametrize(
    ("path", "way"),
    [("/api/v1/schemas/convert", way) for way in ("whole", "chunked", "gzip")]
    + [("/subjects/s/versions", way) for way in ("whole", "chunked")],
)
def test_requests(store, path, way):
    schema = TEXTS["avro"].wide(["a"])
    body = json.dumps({"schema": schema} | ({"to": "avro"} if "convert" in path else {})).encode()

    def post(size, status):
        data = body.ljust(size)
        data = {"whole": data, "chunked": iter([data]), "gzip": gzip.compress(data, 1)}[way]
        headers = {"Content-Type": "application/json"}
        headers |= {"Content-Encoding": "gzip"} if way == "gzip" else {}
        return server.request("POST", path, status, data=data, headers=headers).text

    with Server("--store", store.root, preexec_fn=cap) as server:
        post(REQUEST, 200)
        assert "16 MiB" in post(REQUEST + 1, 413)
