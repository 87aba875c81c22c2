"""Finding what a schema refers to, and choosing among the tables or types of one file."""

import json
import os
import pty
import resource
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.cli import weir
from support.json_schemas import inspect, only, outline, save
from support.paths import WEIR
from support.store import field, record

TABLES = "CREATE TABLE shop.orders (id int); CREATE TABLE shop.people (name text);"


def proto(message, *imports):
    return 'syntax = "proto3";\n' + "".join(f'import "{path}";\n' for path in imports) + message


def holder(target):
    return {"type": "object", "properties": {"x": {"$ref": target}}, "required": ["x"]}


def test_protobuf_imports_start_at_a_folder_above_the_file(tmp_path):
    a = save(tmp_path, "acme/v1/a.proto", proto("message A { B b = 1; }", "acme/b.proto"))
    save(tmp_path, "acme/b.proto", proto("message B { C c = 1; }", "c.proto"))
    error = weir("inspect", a, status=2).stderr
    assert "c.proto" in error
    assert "b.proto" in error
    save(tmp_path, "vendor/c.proto", proto("message C { string v = 1; }"))
    assert only(a, "-I", tmp_path / "acme", "-I", tmp_path / "vendor")["b.c.v"]["type"] == "string"


def test_protobuf_imports_prefer_a_named_folder_as_protoc_does(tmp_path):
    a = save(tmp_path, "a.proto", proto("message A { B b = 1; }", "b.proto"))
    save(tmp_path, "b.proto", proto("message B { bool near = 1; }"))
    save(tmp_path, "lib/b.proto", proto("message B { bool named = 1; }"))
    assert "b.near" in only(a)
    assert "b.named" in only(a, "-I", tmp_path / "lib")


def test_protobuf_imports_do_not_leave_the_repository(tmp_path):
    a = save(tmp_path, "repo/a.proto", proto("message A { B b = 1; }", "b.proto"))
    save(tmp_path, "b.proto", proto("message B {}"))
    (tmp_path / "repo/.git").mkdir()
    assert "b.proto" in weir("inspect", a, status=2).stderr


def test_a_ref_is_relative_to_the_file_that_has_it(tmp_path):
    a = save(tmp_path, "v1/a.json", holder("../common/b.json"))
    save(tmp_path, "common/b.json", holder("c.json"))
    save(tmp_path, "common/c.json", {"type": "boolean"})
    save(tmp_path, "v1/c.json", {"type": "string"})
    assert outline(only(a)) == "x:struct x.x:boolean"


@pytest.mark.parametrize("key", ["$id", "id"])
def test_an_id_is_found_under_a_named_folder(tmp_path, key):
    address = "https://example.org/flag"
    a = save(tmp_path, "a.json", holder(address))
    save(tmp_path, "lib/deep/1-0-0", {key: address + "#", "type": "boolean"})
    save(tmp_path, "lib/broken.json", "{")
    assert "-I" in weir("inspect", a, status=2).stderr
    assert outline(only(a, "-I", tmp_path / "lib")) == "x:boolean"
    save(tmp_path, "lib/rival.json", {key: address, "type": "string"})
    assert "both define" in weir("inspect", a, "-I", tmp_path / "lib", status=2).stderr


def test_an_avro_name_is_found_beside_the_file(tmp_path):
    a = save(tmp_path, "a.avsc", record(field("home", "geo.Address")))
    save(tmp_path, "other.avsc", record(field("zip"), name="Address", namespace="geo"))
    assert outline(only(a)) == "home:struct home.zip:int32"


def test_only_regular_files_are_imported(tmp_path):
    a = save(tmp_path, "a.json", holder("pipe.json"))
    os.mkfifo(tmp_path / "pipe.json")
    assert "pipe.json was not found" in weir("inspect", a, "-I", tmp_path, status=2).stderr
    assert "no such folder" in weir("inspect", a, "-I", tmp_path / "none", status=2).stderr


def test_every_table_is_listed_and_name_takes_one(tmp_path):
    file = save(tmp_path, "shop.sql", TABLES)
    assert list(inspect(file)) == ["shop.orders", "shop.people"]
    for name in ["shop.people", "people", "PEOPLE"]:
        assert list(inspect(file, "--name", name)) == ["shop.people"]
    assert "did you mean 'people'" in weir("inspect", file, "--name", "peple", status=2).stderr


def test_a_target_for_one_table_needs_a_name(tmp_path):
    file = save(tmp_path, "shop.sql", TABLES)
    command = ["convert", file, "--to", "iceberg"]
    assert "--name: shop.orders, shop.people" in weir(*command, status=2).stderr
    weir(*command, "--name", "orders")
    assert weir("convert", file, "--to", "sql").stdout.count("CREATE TABLE") == 2


def test_the_type_that_no_other_uses_is_taken(tmp_path):
    text = proto("message Line { int32 n = 1; } message Order { map<string, Line> lines = 1; }")
    result = weir("convert", save(tmp_path, "o.proto", text), "--to", "spark")
    assert "took Order" in result.stderr
    assert json.loads(result.stdout)["fields"][0]["name"] == "lines"


def test_the_bound_on_paths_is_shared_and_spares_every_types_own_fields(tmp_path):
    members = " ".join(f"f{i}: T{i}" for i in range(30))
    file = save(tmp_path, "a.graphql", "".join(f"type T{i} {{ {members} }}\n" for i in range(30)))
    result = weir("inspect", file)
    assert "more than 100000 paths" in result.stderr
    paths = [line.split()[0] for line in result.stdout.splitlines() if line.startswith(" ")]
    assert 100_000 <= len(paths) < 100_030
    assert sum("." not in path for path in paths) == 30 * 30
    assert max(path.count(".") for path in paths) == 2


def test_inspect_shows_constraints(tmp_path):
    rules = {"minLength": 2, "pattern": "^a"}
    file = save(
        tmp_path, "a.json", {"type": "object", "properties": {"s": {"type": "string"} | rules}}
    )
    assert only(file)["s"]["constraints"] == rules
    assert "minLength 2, pattern ^a" in weir("inspect", file).stdout


def test_a_huge_parquet_file_is_not_loaded(tmp_path):
    file = tmp_path / "huge.parquet"
    pq.write_table(pa.table({"n": [1]}), file)
    small = file.read_bytes()
    with file.open("wb") as sparse:
        sparse.write(b"PAR1")
        sparse.seek(8 << 30)
        sparse.write(small[4:])

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    assert b"int64" in subprocess.check_output([WEIR, "inspect", file], preexec_fn=limit)


def test_parquet_is_not_written_to_a_terminal(tmp_path):
    command = [WEIR, "convert", save(tmp_path, "a.avsc", record(field("n"))), "--to", "parquet"]
    ends = pty.openpty()
    result = subprocess.run(command, stdout=ends[1], stderr=subprocess.PIPE, check=False)
    for end in ends:
        os.close(end)
    assert (result.returncode, b"-o" in result.stderr) == (2, True)
    assert subprocess.check_output(command).startswith(b"PAR1")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("notes", b"hello world", "none that Weir knows; name it with --from"),
        ("a.xsd", b'<a b="c: d: e"/>', "none that Weir knows (line 1"),
        ("a.json", b'{"a": 1}', "none that Weir knows"),
        ("a.json", b'{"a":\n,', "line 2: not valid JSON"),
        ("a.orc", b"ORC\0\xff", "binary, but neither Parquet nor"),
    ],
)
def test_a_file_of_no_known_format_is_called_that(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert message in weir("inspect", tmp_path / name, status=2).stderr


def test_a_dialect_goes_with_sql(tmp_path):
    file = save(tmp_path, "a.avsc", record())
    result = weir("convert", file, "--to", "avro", "--to-dialect", "mysql", status=2)
    assert "--to sql" in result.stderr
