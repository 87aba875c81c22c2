"""The verdicts of `weir validate`."""

import json
import random
import shutil
from collections import Counter

import pyarrow as pa
import pytest

from support.cli import weir
from support.validate import column, custom, failures

WARN = custom(onFail="warn")
ID = column("id", "integer")
AGE = column("age", "integer", {"minimum": 0})


def saved_as(folder, extension, rows):
    if extension == "parquet":
        return folder.save("in.parquet", pa.Table.from_pylist(rows), row_group_size=9000)
    if extension == "jsonl":
        return folder.save("in.jsonl", rows)
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    text = "".join(",".join("" if v is None else str(v) for v in line) + "\n" for line in lines)
    return folder.save("in.csv", text)


@pytest.mark.parametrize(("extension", "threads"), [("parquet", 2), ("csv", 3), ("jsonl", 2)])
def test_random_rows_get_the_verdicts_of_a_simple_model(folder, extension, threads):
    dice = random.Random(extension)

    def maybe(value):
        return None if dice.random() < 0.05 else value

    rows = [
        {
            "n": n,
            "id": maybe(dice.randrange(90_000)),
            "code": maybe(f"c{dice.randrange(200_000)}"),
            "age": maybe(dice.randrange(-5, 100)),
            "team": maybe(dice.randrange(21)),
        }
        for n in range(40_000)
    ]
    folder.contract(
        column("n", "integer"),
        column("id", "integer", primaryKey=True),
        column("code", unique=True, required=True, customProperties=WARN),
        AGE | {"quality": [{"metric": "duplicateValues", "mustBeLessThan": 10**6}]},
        column("team", "integer", relationships=[{"to": "teams.id"}]),
    )
    folder.save("teams.csv", "id\n" + "".join(f"{i}\n" for i in range(20)))

    blamed = {
        ("required", "id"): {r["n"] for r in rows if r["id"] is None},
        ("minimum", "age"): {r["n"] for r in rows if (r["age"] or 0) < 0},
        ("foreignKey", "team"): {r["n"] for r in rows if r["team"] == 20},
    }
    held = set().union(*blamed.values())

    def sharing(name):
        left = [r for r in rows if r["n"] not in held and r[name] is not None]
        sizes = Counter(r[name] for r in left)
        return {r["n"] for r in left if sizes[r[name]] > 1}

    blamed["unique", "code"], blamed["primaryKey", "id"] = sharing("code"), sharing("id")
    blamed["required", "code"] = {r["n"] for r in rows if r["code"] is None}
    held |= blamed["primaryKey", "id"]
    failed = set().union(*blamed.values())

    options = ["--parent", "teams=teams.csv", "--threads", threads]
    options += ["--output", "out.parquet", "--rejects", "bad.parquet"]
    report = folder.report(saved_as(folder, extension, rows), *options, status=1)
    assert failures(report) == {rule: len(numbers) for rule, numbers in blamed.items()}
    counts = [report[key] for key in ("rows", "passed", "failed", "held")]
    assert counts == [len(rows), len(rows) - len(failed), len(failed), len(held)]
    ages = [r["age"] for r in rows if r["age"] is not None]
    assert [r["measured"] for r in report["rules"] if "measured" in r] == [
        len(ages) - len(set(ages))
    ]
    assert folder.rows("out.parquet") == [r for r in rows if r["n"] not in held]
    assert [
        (json.loads(bad["row"]), {(why["rule"], why["column"]) for why in bad["reasons"]})
        for bad in folder.rows("bad.parquet")
    ] == [(rows[n], {rule for rule in blamed if n in blamed[rule]}) for n in sorted(held)]


def test_keys_spill_to_tmpdir_and_leave_nothing(folder, tmp_path_factory):
    folder.contract(column("id", "integer", unique=True))
    ids = pa.concat_arrays([pa.arange(0, 1_300_000), pa.array([5, 5, 1_299_999])])
    data = folder.save("in.parquet", pa.table({"id": ids}))
    scratch = tmp_path_factory.mktemp("scratch")
    assert folder.report(data, status=1, env={"TMPDIR": str(scratch)})["failed"] == 5
    assert not list(scratch.iterdir())
    assert "set TMPDIR" in folder.error(data, env={"TMPDIR": str(scratch / "absent")})


def test_a_composite_key_compares_its_parts(folder):
    folder.contract(column("a", primaryKey=True), column("b", "number", primaryKey=True))
    data = folder.save("in.csv", "a,b\nx1,1\nx,11\nx,0.0\nx,-0.0\ny,NaN\ny,NaN\n")
    assert failures(folder.report(data, status=1)) == {("primaryKey", "a, b"): 4}


def test_warnings_are_counted_written_and_exit_0(folder):
    folder.contract(ID, AGE, on_fail="warn")
    data = folder.save("in.csv", "id,age\n1,-1\n2,old\n3,3\n")
    report = folder.report(data, "--output", "out.jsonl", "--rejects", "bad.jsonl")
    assert (report["passed"], report["failed"], report["held"]) == (1, 2, 0)
    assert [row["age"] for row in folder.rows("out.jsonl")] == [-1, None, 3]
    assert folder.rows("bad.jsonl") == []


@pytest.mark.parametrize(
    ("on_fail", "age", "limit", "rejected", "status"),
    [
        ("reject", AGE, None, True, 1),
        ("quarantine", AGE, 25, False, 1),
        ("quarantine", AGE, 24, True, 1),
        ("quarantine", AGE | {"customProperties": WARN}, 0, False, 0),
        ("warn", AGE, 24, True, 1),
    ],
)
def test_a_rejection_writes_no_output(folder, on_fail, age, limit, rejected, status):
    folder.contract(age, on_fail=on_fail, max_failed=limit)
    data = folder.save("in.csv", "age\n1\n2\n-3\n4\n")
    report = folder.report(data, "--output", "out.csv", "--rejects", "bad.jsonl", status=status)
    assert report["rejected"] == rejected
    assert folder.names() == ["bad.jsonl", "c.odcs.yaml", "in.csv"] + ["out.csv"] * (not rejected)
    assert len(folder.rows("bad.jsonl")) == status


@pytest.mark.parametrize(("percent", "status"), [(50, 0), (49, 1)])
def test_a_tally_counts_each_row_once_out_of_all_rows(folder, percent, status):
    nulls = {"metric": "nullValues", "mustBeLessOrEqualTo": percent, "unit": "percent"}
    tags = column("tags", "array", items={"logicalType": "string", "quality": [nulls]})
    count = {"metric": "rowCount", "mustBe": 4}
    folder.contract(AGE, tags, quality=[count])
    rows = [{"tags": [None, None, None]}, {"tags": [None], "age": -1}, {"tags": ["a"]}, {}]
    report = folder.report(folder.save("in.jsonl", rows), status=1)
    assert [r["measured"] for r in report["rules"] if "measured" in r] == [2, 4]
    assert (report["rejected"], report["failed"]) == (bool(status), 1)


@pytest.mark.parametrize("extension", ["jsonl", "parquet"])
def test_rules_reach_nested_values_but_not_beneath_a_null(folder, extension):
    item = {"logicalType": "object", "properties": [column("sku", required=True, unique=True)]}
    folder.contract(
        column("home", "object", {"minProperties": 1}, properties=[column("zip", required=True)]),
        column("items", "array", {"maxItems": 2, "uniqueItems": True}, items=item),
    )
    rows = [
        {"home": None, "items": [None, {"sku": "a"}]},
        {"home": {"zip": None}, "items": None},
        {"home": {"zip": "1"}, "items": [{"sku": None}, {"sku": None}, {"sku": "a"}]},
        {"home": {"zip": "2"}, "items": [{"sku": "b"}]},
        {"home": {"zip": "3"}, "items": [{"sku": "c"}, {"sku": "b"}]},
    ]
    report = folder.report(saved_as(folder, extension, rows), "--output", "o.parquet", status=1)
    assert failures(report) == {
        ("minProperties", "home"): 1,
        ("required", "home.zip"): 1,
        ("maxItems", "items"): 1,
        ("uniqueItems", "items"): 1,
        ("required", "items[].sku"): 1,
        ("unique", "items[].sku"): 2,
    }
    assert folder.rows("o.parquet") == rows[:1]


@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet"])
def test_every_mismatch_is_listed_at_once(folder, extension):
    folder.contract(ID, AGE, column("name", required=True), column("optional"))
    data = saved_as(folder, extension, [{"id": 1, "age": "x", "nick": "n"}])
    report = folder.report(data, "--output", "out.csv", "--rejects", "bad.csv", status=1)
    retyped = {("retyped_column", "age")} if extension == "parquet" else set()
    assert {(m["rule"], m["column"]) for m in report["mismatches"]} == retyped | {
        ("missing_column", "name"),
        ("extra_column", "nick"),
    }
    assert folder.names() == ["c.odcs.yaml", data]


def test_rules_that_need_spark_or_a_parent_are_named(folder):
    quality = [
        {"id": "adults", "type": "custom", "engine": "weir", "implementation": "id > 0"},
        {"id": "mean", "type": "sql", "query": "SELECT avg(id) FROM {object}", "mustBe": 1},
    ]
    folder.contract(ID | {"relationships": [{"to": "hr.staff.id"}]}, quality=quality)
    data = folder.save("in.csv", "id\n1\n")
    error = folder.error(data)
    assert all(word in error for word in ("'adults'", "'mean'", "--parent hr.staff=FILE"))
    report = folder.report(data, "--skip-unrunnable")
    assert [rule["status"] for rule in report["rules"]] == ["not_run"] * 3

    staff = folder.save("staff.parquet", pa.table({"ID": pa.array([2], pa.int16())}))
    report = folder.report(data, "--skip-unrunnable", "--parent", f"staff={staff}", status=1)
    assert failures(report) == {("foreignKey", "id"): 1}


def test_a_row_may_refer_to_another_that_is_not_held(folder):
    folder.contract(ID, AGE, column("boss", "integer", relationships=[{"to": "people.id"}]))
    folder.save("old.jsonl", [{"id": 9, "other": True}])
    data = folder.save("in.csv", "id,age,boss\n1,1,9\n2,-1,1\n3,1,1\n4,1,2\n")
    passed = folder.passed(data, "--parent", "people=old.jsonl", status=1)
    assert [row["id"] for row in passed] == [1, 3]


def test_a_contract_is_found_in_the_store_by_its_id(folder, store):
    folder.contract(AGE)
    shutil.copy(folder.root / "c.odcs.yaml", store.root / "contracts/shop.people.odcs.yaml")
    command = ["validate", folder.root / folder.save("in.csv", "age\n1\n"), "--contract"]
    assert "1 passed" in weir(*command, "shop.people#people", cwd=store.root).stdout
    assert "people" in weir(*command, "shop.people#x", "--store", store.root, status=2).stderr
    assert "no contract of that id" in weir(*command, "shop", cwd=store.root, status=2).stderr
