"""Each kind of rule, through Spark. The kernel's own tests cover what each rule accepts."""

import json

import pytest

from support.cli import weir
from support.spark import FF1, HMAC, SPARK_4, Table, column, people, refused, settings, ssn
from support.tokens import ff1

# Column, type, rules, a value that passes and one that fails.
TYPES = [
    ("flag", "BOOLEAN", column("", "boolean", enum=[{"value": True}]), "true", "false"),
    ("tiny", "TINYINT", column("", "integer", options={"minimum": -3}), "-3", "-4"),
    ("small", "SMALLINT", column("", "integer", options={"multipleOf": 300}), "600", "601"),
    ("big", "BIGINT", column("", "integer", options={"maximum": 2**53}), 2**53, 2**53 + 1),
    ("single", "FLOAT", column("", "number", options={"maximum": 0.1}), "0.1", "'NaN'"),
    ("real", "DOUBLE", column("", "number", options={"exclusiveMinimum": 0}), "1e-300", "0"),
    ("price", "DECIMAL(5,2)", column("", "number", options={"minimum": -1.5}), "-1.50", "-1.51"),
    ("huge", "DECIMAL(38,1)", column("", "number", options={"minimum": -(10**30)}), -(10**30), f"-{10**30}.1"),
    ("text", "VARCHAR(9)", column("", "string", options={"maxLength": 2}), "'é😀'", "'abc'"),
    ("bytes", "BINARY", column("", "string", options={"format": "binary", "minLength": 2}), "'é'", "'e'"),
    ("day", "DATE", column("", "date", options={"minimum": "1969-12-31"}), "'1969-12-31'", "'1969-12-30'"),
    ("moment", "TIMESTAMP", column("", "timestamp", options={"maximum": "2024-01-01T00:00:00Z"}), "'2024-01-01'", "'2024-01-01 00:00:00.000001'"),
    ("wall", "TIMESTAMP_NTZ", column("", "timestamp", options={"minimum": "2024-01-01T12:00:00"}), "'2024-01-01 12:00:00'", "'2024-01-01'"),
    ("list", "ARRAY<STRING>", column("", "array", options={"uniqueItems": True}), "array('a', 'b')", "array('a', 'a')"),
    ("pairs", "MAP<INT, INT>", column("", "object", options={"maxProperties": 1}), "map(1, 1)", "map(1, 1, 2, 2)"),
    ("record", "STRUCT<a: INT, b: INT>", column("", "object", options={"minProperties": 1}), "struct(1, NULL)", "struct(NULL, NULL)"),
    *([("loose", "VARIANT", column("", "object", required=True), "'1'", "NULL")] if SPARK_4 else []),
]  # fmt: skip


def predicate(name, sql, **more):
    return {"name": name, "type": "custom", "engine": "weir", "implementation": sql, **more}


@pytest.mark.quick
def test_rules_on_every_delta_type_and_on_nulls(spark):
    """deequ 565: NULL fails `required` and nothing else."""
    ddl = ", ".join(f"{name} {kind}" for name, kind, *_ in TYPES)
    columns = [column("id", "integer"), *(rules | {"name": name} for name, _, rules, *_ in TYPES)]
    table = Table(spark, f"id INT, {ddl}", columns)

    def row(number, values):
        casts = (
            f"CAST({value} AS {kind}) AS {name}"
            for (name, kind, *_), value in zip(TYPES, values, strict=True)
        )
        return f"SELECT {number} AS id, {', '.join(casts)}"

    nulls = [good if rules.get("required") else "NULL" for _, _, rules, good, _ in TYPES]
    table.merge(
        " UNION ALL ".join(
            [row(1, [t[3] for t in TYPES]), row(2, [t[4] for t in TYPES]), row(3, nulls)]
        )
    )
    assert table.rows("id") == [(1,), (3,)]
    assert [reason.split()[0] for reason in table.reasons()[2]] == sorted(
        name for name, *_ in TYPES
    )


@pytest.mark.quick
def test_unique_blames_rows_that_would_be_written_twice(spark):
    """dqx 344: NULLs are distinct."""
    columns = [
        column("id", "integer", primaryKey=True),
        column("ssn", "string", FF1, unique=True),
        people()[2],
    ]
    table = Table(spark, columns=columns)
    table.merge(
        [
            (1, ssn(1), 1),
            (2, ssn(1), 1),
            (3, None, 1),
            (4, None, 1),
            (5, ssn(5), -1),
            (5, ssn(5), 1),
        ]
    )
    assert table.rows("id") == [(3,), (4,), (5,)]
    assert table.reasons() == {1: ["ssn unique"], 2: ["ssn unique"], 5: ["age minimum"]}

    # Row 3 matches, so its ssn is not written and repeats nothing.
    table.merge(
        [(3, ssn(7), 2), (7, ssn(7), 2), (8, ssn(8), 2), (8, ssn(9), 2)],
        "WHEN MATCHED THEN UPDATE SET age = s.age WHEN NOT MATCHED THEN INSERT *",
    )
    assert table.rows("id, age") == [(3, 2), (4, 1), (5, 1), (7, 2)]
    assert table.audit()[-1]["rules"] == [
        {"rule": "primaryKey", "column": "id", "failed": 2, "action": "quarantine"}
    ]


def test_a_repeated_key_is_found_among_more_rows_than_the_driver_takes(spark, request):
    if not request.config.getoption("--full"):
        pytest.skip("needs --full")
    table = Table(spark, "id BIGINT", [column("id", "integer", primaryKey=True)])
    table.sql("INSERT INTO {t} SELECT id % 2100000 FROM range(0, 2100001, 1, 3)")
    assert table.counts() == ("committed", 2100001, 2)


def test_foreign_keys_match_tokens_clear_values_list_elements_and_the_same_write(spark):
    parent = Table(spark, rows=[(1, ssn(1), 1), (2, ssn(2), 1)])
    columns = [
        column("id", "integer"),
        column("owner", "string", FF1, relationships=[{"to": f"default.{parent.name}.ssn"}]),
        column(
            "friends",
            "array",
            items=column("", "integer", relationships=[{"to": f"{parent.name}.id"}]),
        ),
        column("boss", "integer", options={"minimum": 0}),
    ]
    table = Table(spark, "id INT, owner STRING, friends ARRAY<INT>, boss INT", columns)
    table.set_contract([*columns[:3], columns[3] | {"relationships": [{"to": f"{table.name}.id"}]}])
    table.merge([(1, ssn(1), [1, 2], None), (2, None, None, 1), (3, ssn(3), [2, 3], -9)])
    assert table.rows("id") == [(1,), (2,)]
    assert table.reasons() == {
        3: ["boss foreignKey", "boss minimum", "friends[] foreignKey", "owner foreignKey"]
    }


def test_predicates_see_clear_values_and_call_the_teams_functions(spark):
    spark.udf.register("is_even", lambda number: number is None or number % 2 == 0, "boolean")
    rules = [
        predicate("even", "is_even(age)"),
        predicate("same_tail", "CAST(right(ssn, 4) AS INT) <= age"),
    ]
    table = Table(spark, quality=rules, rows=[(4, ssn(4), 4), (5, ssn(5), 6)])
    table.merge([(1, ssn(1), 2), (2, ssn(2), 3), (3, ssn(9), 4), (6, None, None)])
    assert table.reasons() == {2: ["None even"], 3: ["None same_tail"]}
    # Here the ssn is not assigned, so the rule needs its stored token reversed.
    table.merge([(4, None, 8), (5, None, 2)], "WHEN MATCHED THEN UPDATE SET age = s.age")
    assert table.rows("id, age") == [(1, 2), (4, 8), (5, 6), (6, None)]


@pytest.mark.skipif(not SPARK_4, reason="functions in SQL came with Spark 4")
def test_a_predicate_can_call_a_function_written_in_sql(spark):
    spark.sql("CREATE TEMPORARY FUNCTION is_adult(age INT) RETURNS BOOLEAN RETURN age >= 18")
    table = Table(spark, quality=[predicate("adult", "is_adult(age + 1)")])
    table.merge([(1, ssn(1), 17), (2, ssn(2), 16)])
    assert table.reasons() == {2: ["None adult"]}


def test_a_rule_that_cannot_be_run_is_an_error(spark):
    table = Table(spark, columns=people(HMAC), rows=[(1, ssn(1), 1)])
    broken = [
        (predicate("r", "no_such_function(age)"), "no_such_function"),
        (predicate("r", "age + 1"), "must be a deterministic condition"),
        (predicate("r", "max(age) > 1"), "on one row"),
        ({"type": "custom", "engine": "soda", "implementation": "x"}, "soda"),
        ({"type": "sql", "query": "SELECT 'text' FROM {object}", "mustBe": 0}, "one number"),
    ]
    for rule, why in broken:
        table.set_contract(people(HMAC), quality=[rule])
        with refused("CONTRACT_INVALID", why):
            table.merge([(2, ssn(2), 1)])
    table.set_contract(people(HMAC), quality=[predicate("r", "length(ssn) > age")])
    with pytest.raises(Exception, match="the clear value of ssn is needed"):
        table.merge([(1, None, 2)], "WHEN MATCHED THEN UPDATE SET age = s.age")
    assert table.version() == 1


def test_thresholds_measure_the_rows_that_the_merge_writes(spark):
    def contract(limit):
        columns = people()
        columns[2]["quality"] = [
            {"metric": "nullValues", "mustBeLessOrEqualTo": 25 * limit, "unit": "percent"},
            {"metric": "duplicateValues", "mustBeLessThan": limit + 1},
        ]
        quality = [
            {"metric": "rowCount", "mustBeBetween": [1, 3 + limit]},
            {
                "name": "total",
                "type": "sql",
                "query": "SELECT sum(age) FROM {object} WHERE ssn LIKE '900%'",
                "mustBeLessThan": 10 + limit,
            },
        ]
        table.set_contract(columns, quality=quality)

    table = Table(spark, rows=[(9, ssn(9), 9)])
    # Row 9 is not inserted, and counts towards nothing.
    source = [(1, ssn(1), None), (2, ssn(2), 5), (3, ssn(3), 5), (4, ssn(4), 0), (9, ssn(9), None)]
    contract(0)
    with refused(
        "WRITE_REJECTED",
        "nullValues on age: a count of 1",
        "duplicateValues on age: a count of 1",
        "rowCount: a count of 4",
        "total: the result is not < 10",
    ):
        table.merge(source, "WHEN NOT MATCHED THEN INSERT *")
    contract(1)
    assert table.merge(source, "WHEN NOT MATCHED THEN INSERT *") == [(0, 0, 4)]


def test_each_rule_has_its_own_action_and_too_many_failures_reject(spark):
    columns = [*people()[:2], column("age", "integer", on_fail="warn", options={"minimum": 0})]
    table = Table(spark, columns=columns, max_failed=25)
    rows = [(1, ssn(1), -1), (2, ssn(2), -1), (3, "123456", -1), (4, ssn(4), 1)]
    with refused("WRITE_REJECTED", "above maxFailedPercent"):
        table.merge(rows[1:])
    table.merge(rows)
    assert table.rows("id") == [(1,), (2,), (4,)]
    assert table.counts() == ("committed", 4, 3)
    assert {(r["rule"], r["failed"], r["action"]) for r in table.audit()[-1]["rules"]} == {
        ("pattern", 1, "quarantine"),
        ("minimum", 3, "warn"),
    }


def test_under_warn_a_value_that_cannot_be_protected_or_cast_is_still_not_written(spark):
    table = Table(spark, on_fail="warn")
    with refused("WRITE_REJECTED", "protect on ssn: 1 row"):
        table.merge([(1, "short", 1)])
    with refused("WRITE_REJECTED", "expression on age: 1 row"):
        table.merge([(1, ssn(1), "x")], ddl="id INT, ssn STRING, age STRING")
    table.merge([(1, "123456", -1)])
    assert table.rows() == [(1, ff1("123456"), -1)]


def test_a_null_that_a_lenient_cast_makes_under_warn_is_still_judged(spark):
    columns = [*people()[:2], column("age", "integer", on_fail="reject", required=True)]
    table = Table(spark, columns=columns, on_fail="warn")
    with (
        settings(spark, {"spark.sql.storeAssignmentPolicy": "LEGACY"}),
        refused("WRITE_REJECTED", "required on age"),
    ):
        table.merge([(1, ssn(1), "x")], ddl="id INT, ssn STRING, age STRING")


def test_weir_validate_gives_the_rows_and_reasons_that_spark_gives(spark, tmp_path):
    lines = [
        "id,ssn,age",
        f"1,{ssn(1)},7",
        "2,,",
        f"x,{ssn(3)},-1",
        "4,12,old",
        ",123456,1",
        f"6,{ssn(6)},1",
        f"6,{ssn(7)},2",
        f"1,{ssn(8)},-2",
    ]
    data, passed, failed = (
        tmp_path / name for name in ("rows.csv", "passed.jsonl", "failed.jsonl")
    )
    data.write_text("\n".join(lines))
    table = Table(spark, columns=people(primaryKey=True))
    spark.read.csv(str(data), header=True).createOrReplaceTempView("same_rows")
    table.merge("SELECT * FROM same_rows")
    weir(
        "validate",
        data,
        "--contract",
        table.contract_file,
        "--output",
        passed,
        "--rejects",
        failed,
        status=1,
    )

    def verdicts(rows):
        return sorted(
            (row["row"], sorted(tuple(reason.values()) for reason in row["reasons"]))
            for row in rows
        )

    assert verdicts(map(json.loads, failed.read_text().splitlines())) == verdicts(
        table.quarantine()
    )
    assert [
        tuple(json.loads(line).values()) for line in passed.read_text().splitlines()
    ] == table.rows()
    assert len(table.rows()) == 2


def test_batches_of_many_rows_and_partitions_keep_verdicts_with_their_rows(spark):
    columns = [column("id", "integer", unique=True), *people()[1:]]
    table = Table(spark, columns=columns)
    source = """SELECT if(id = 9000, 1, id) AS id, format_string('900-00-%04d', id % 10000) AS ssn,
                       if(id % 1000 = 7, -1, 5) AS age FROM range(0, 12000, 1, 3)"""
    with settings(
        spark,
        {
            "spark.sql.shuffle.partitions": "3",
            "spark.sql.codegen.wholeStage": "true",
            "spark.sql.adaptive.enabled": "true",
        },
    ):
        table.merge(source, "WHEN NOT MATCHED THEN INSERT *")
    assert table.counts() == ("committed", 12000, 14)
    expected = {
        number: ff1(ssn(number % 10000))
        for number in range(12000)
        if number % 1000 != 7 and number not in (1, 9000)
    }
    assert dict(table.rows("id, ssn")) == expected

    # Every row's verdict now needs its target row.
    table.merge(
        "SELECT id FROM range(0, 12000, 1, 2)",
        "WHEN MATCHED THEN UPDATE SET age = t.age - if(s.id % 500 = 3, 6, 1)",
    )
    assert dict(table.rows("id, age")) == {
        number: 5 if number % 500 == 3 else 4 for number in expected
    }
