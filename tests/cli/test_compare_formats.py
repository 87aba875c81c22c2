"""Comparing across formats, and files of several tables or types."""

import json
import random

import pytest

from bench.corpus import corpus_files, flags_for
from support import conversions
from support.compare import Comparer, changes
from support.random_schemas import random_schema
from support.store import field, record


@pytest.fixture
def compare(tmp_path):
    return Comparer(tmp_path)


def sql(text):
    return ".sql", text


def table(columns):
    return sql(f"CREATE TABLE t ({columns});")


def mapping(report):
    return [(diff["source1_field"], diff["source2_field"]) for diff in report["field_diffs"]]


def test_a_topic_maps_to_a_snowflake_table(compare):
    topic = record(field("userId", "string"), field("size", "long"), field("gone", "int"))
    ddl = table("USER_ID VARCHAR NOT NULL PRIMARY KEY, SIZE NUMBER(19,0) NOT NULL, _GONE INT")
    dialect = ["--dialect", "snowflake"]
    assert not any(all(pair) for pair in mapping(compare.report(topic, ddl, *dialect)))
    by_case = mapping(compare.report(topic, ddl, *dialect, "--ignore-case"))
    assert [pair for pair in by_case if all(pair)] == [("size", "SIZE")]
    report = compare.report(topic, ddl, *dialect, "--ignore-naming", mode="BACKWARD")
    assert mapping(report) == [
        ("userId", "USER_ID"),
        ("size", "SIZE"),
        (None, "_GONE"),
        ("gone", None),
    ]
    assert report["field_diffs"][0]["change"] == "NONE"


def test_an_exact_name_goes_before_a_loose_one(compare):
    old = record(field("a_b", "int"), field("aB", "string"), field("Größe"))
    new = record(field("aB", "string"), field("AB", "int"), field("GRÖßE"))
    report = compare.report(old, new, "--ignore-naming")
    assert mapping(report) == [("aB", "aB"), ("a_b", "AB"), ("Größe", "GRÖßE")]
    assert report["compatibility"] == "FULLY_COMPATIBLE"
    assert report["wire_compatibility"] == "INCOMPATIBLE"


def test_renames_are_found_by_id_and_by_alias(compare):
    def column(number, name, kind):
        return {"id": number, "name": name, "type": kind, "required": True}

    inner = {"type": "struct", "fields": [column(3, "zip", "int")]}
    iceberg = {"type": "struct", "fields": [column(1, "home", inner), column(2, "mail", "string")]}
    topic = record(
        field("address", record(field("zip"), name="A"), **{"field-id": 1}),
        field("email", "string", aliases=["mail"]),
    )
    report = compare.report(iceberg, topic, mode="BACKWARD")
    assert mapping(report) == [("home", "address"), ("home.zip", "address.zip"), ("mail", "email")]
    assert changes(report) == ["address RENAMED", "email RENAMED FORWARD:missing_default"]


def test_avro_shows_a_rename_by_id_but_cannot_read_by_it(compare):
    old, new = (record(field(name, **{"field-id": 1})) for name in "ab")
    assert compare.changes(old, new) == [
        "b RENAMED BACKWARD:missing_default FORWARD:missing_default"
    ]


@pytest.mark.parametrize(
    ("old", "new", "detail", "broken"),
    [
        ("int CHECK (a >= 0)", "int CHECK (a >= 5)", "minimum 0 to 5", ["BACKWARD"]),
        ("int CHECK (a < 10)", "int", "-exclusiveMaximum 10", ["FORWARD"]),
        ("int CHECK (a > 0)", "int CHECK (a >= 1)", "+minimum 1, -exclusiveMinimum 0", []),
        ("smallint", "smallint CHECK (a <= 32767)", "+maximum 32767", []),
        ("int", "int UNIQUE", "+unique", []),
        ("int NOT NULL", "int PRIMARY KEY", "+key 1", []),
    ],
)
def test_changed_constraints_are_reported(compare, old, new, detail, broken):
    report = compare.report(table(f"a {old}"), table(f"a {new}"), "--dialect", "postgresql")
    (diff,) = report["field_diffs"]
    assert (diff["change"], diff["detail"]) == ("CONSTRAINTS_CHANGED", detail)
    assert [(found["direction"], found["rule"]) for found in diff["findings"]] == [
        (direction, "constraint_tightened") for direction in broken
    ]
    assert report["summary"]["constraints_changed"] == 1


def test_each_table_of_a_file_answers_to_its_namesake(compare):
    old = sql("CREATE TABLE s.a (x bigint); CREATE TABLE s.b (y int); CREATE TABLE s.c (z int);")
    new = sql("CREATE TABLE s.d (z int); CREATE TABLE s.b (y int); CREATE TABLE s.a (x int);")
    assert compare.changes(old, new, "--dialect", "postgresql") == [
        "s.d ADDED FORWARD:type_missing",
        "s.a.x TYPE_CHANGED BACKWARD:type_narrowed",
        "s.c REMOVED BACKWARD:type_missing",
    ]
    compare(old, sql("CREATE TABLE s.b (y int);"), "--dialect", "postgresql", status=1)
    compare(old, new, "--dialect", "postgresql", "--name", "b")


def test_across_formats_a_short_name_finds_a_table(compare):
    tables = sql("CREATE TABLE s.a (x int NOT NULL); CREATE TABLE s.b (y int NOT NULL);")
    types = ".avdl", "protocol P { record B { int y; } record A { long x; } }"
    report = compare.report(tables, types, "--dialect", "postgresql", mode="BACKWARD")
    assert mapping(report) == [("s.b.y", "B.y"), ("s.a.x", "A.x")]
    assert compare.changes(tables, record(field("y"), name="B"), "--dialect", "postgresql") == []
    compare(tables, record(field("y")), status=2)


def test_a_type_that_is_only_nested_now_is_not_missing(compare):
    listed = ".avdl", "protocol P { record A { int x; } record R { A a; } }"
    nested = record(field("a", record(field("x"), name="A")))
    assert compare.changes(listed, nested) == []


def test_a_witness_names_its_type_among_several(compare):
    old, new = (
        (".avdl", f"protocol P {{ record A {{ int x; }} record B {{ {kind} y; }} }}")
        for kind in ("long", "int")
    )
    report = compare.report(old, new, mode="BACKWARD", status=1)
    assert (report["witness_type"], report["witness"]) == ("B", {"y": 2**32})


def changes_after_converting(file, flags, target, folder):
    """None unless the conversion reports no loss."""
    format_, _, dialect = target.partition("-")
    output = folder / f"converted.{conversions.SUFFIXES.get(format_, 'json')}"
    command = ["convert", file, *flags, "--to", format_, "-o", output, "--losses", folder / "lost"]
    if conversions.run(*command, *["--to-dialect", dialect] * bool(dialect)).returncode:
        return None
    if json.loads((folder / "lost").read_text()):
        return None
    dialects = ["--dialect", dialect] * bool(dialect)
    result = conversions.run("compare", file, output, *flags, *dialects, "--format", "json")
    return changes(json.loads(result.stdout)) if result.stdout else [result.stderr.decode()]


def test_a_lossless_conversion_is_no_difference(pytestconfig, tmp_path):
    full = pytestconfig.getoption("--full")
    dice = random.Random(7)
    files = [file for file in corpus_files() if file.stat().st_size < 50_000]
    files = files if full else dice.sample(files, min(len(files), 25))
    for seed in range(200 if full else 12):
        name, text = random_schema(seed)
        files.append(tmp_path / name)
        files[-1].write_text(text)
    results = {}
    for file in files:
        # One --dialect serves both sides.
        targets = conversions.FORMATS if file.suffix == ".sql" else conversions.TARGETS
        for target in targets if full else dice.sample(targets, 4):
            found = changes_after_converting(file, flags_for(file), target, tmp_path)
            if found is not None:
                results[f"{file} to {target}"] = found
    assert len(results) > 10
    differences = [f"{label}: {found[:3]}" for label, found in results.items() if found]
    assert not differences, "\n".join(differences)
