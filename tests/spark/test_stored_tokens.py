"""Statements that read tokens: comparisons keep their meaning, and nothing is tokenized twice."""

import pytest
from delta import DeltaTable

from support.spark import (
    FF1,
    HMAC,
    MASK,
    SPARK_4,
    UPSERT,
    Table,
    column,
    files_holding,
    people,
    refused,
    settings,
    ssn,
)
from support.tokens import digest, ff1

ROWS = [(number, ssn(number), 10) for number in range(1, 7)]
STORED = [(number, ff1(value), age) for number, value, age in ROWS]


@pytest.fixture(scope="module")
def unchanged(spark):
    """A table for statements that must not change it."""
    columns = [*people(), column("name", "string", MASK), column("mail", "string", HMAC)]
    table = Table(
        spark,
        "id INT, ssn STRING, age INT, name STRING, mail STRING",
        columns,
        rows=[(1, ssn(1), 1, "Ann", "a@x")],
    )
    yield table
    assert table.version() == 1


@pytest.mark.quick
def test_equality_with_a_clear_value_finds_its_token(spark):
    table = Table(spark, rows=ROWS)
    many = ", ".join(f"'{ssn(number)}'" for number in [2, *range(100, 115)])
    clauses = f"""WHEN MATCHED AND t.ssn = '{ssn(1)}' THEN UPDATE SET age = 1
                  WHEN MATCHED AND t.ssn IN ({many}) THEN UPDATE SET age = 2
                  WHEN MATCHED AND t.ssn <> s.ssn THEN UPDATE SET age = 3
                  WHEN MATCHED AND s.ssn <=> t.ssn THEN UPDATE SET age = if(t.ssn = '{ssn(4)}', 4, 0)"""
    table.merge([*ROWS[:2], (3, "no token", 0), ROWS[3], (5, None, 0)], clauses)
    assert table.rows("age, id") == [(1, 1), (10, 5), (10, 6), (2, 2), (3, 3), (4, 4)]
    assert not files_holding(table.path, ssn(1)) + files_holding(table.path, ssn(2))


@pytest.mark.parametrize(
    ("condition", "why"),
    [
        ("t.ssn > s.ssn", "greaterthan"),
        ("t.ssn LIKE '900%1'", "ssn holds tokens"),
        ("upper(t.ssn) = s.ssn", "`upper`"),
        ("t.ssn = s.id", "`cast`"),
        ("t.name = s.name", "name is masked"),
        ("t.ssn = t.mail", "another protection or key"),
    ],
)
def test_any_other_use_of_a_token_is_refused(unchanged, condition, why):
    with refused("TOKEN_MISUSE", why):
        unchanged.merge([(1, ssn(1), 1, "Ann", "a@x")], on=condition)


@pytest.mark.skipif(not SPARK_4, reason="collations came with Spark 4")
def test_a_token_is_not_compared_under_a_collation(unchanged):
    with refused("TOKEN_MISUSE"):
        unchanged.merge([(1, ssn(1), 1, "Ann", "a@x")], on="t.ssn = s.ssn COLLATE UTF8_LCASE")


@pytest.mark.parametrize(
    "ssn_column",
    [
        "coalesce(n.ssn, o.ssn) AS ssn FROM {t} o JOIN (SELECT '900-00-0002' AS ssn) n",
        "reverse(ssn) AS ssn FROM {t}",
        "ssn FROM (SELECT ssn FROM {t} UNION ALL SELECT '900-00-0002')",
        "ssn FROM (SELECT '900-00-0002' AS ssn UNION SELECT ssn FROM {t})",
        "mail AS ssn FROM {t}",
    ],
)
def test_a_source_of_mixed_or_foreign_tokens_is_refused(unchanged, ssn_column):
    with refused("TOKEN_MISUSE", "The values for ssn"):
        unchanged.merge(f"SELECT 1 AS id, {ssn_column}", "WHEN MATCHED THEN UPDATE SET ssn = s.ssn")


def test_a_source_that_reads_the_target_is_not_tokenized_again(spark):
    """482: the rows that it does not match are kept, too."""
    table = Table(spark, rows=ROWS[:3])
    handle = DeltaTable.forName(spark, table.name)
    older = handle.toDF().where("id = 1").selectExpr("id", "ssn", "age + 1 AS age")
    handle.alias("t").merge(older.alias("s"), "t.ssn = s.ssn").whenMatchedUpdateAll().execute()
    winding = """WITH packed AS (SELECT id, max(named_struct('ssn', ssn).ssn) AS ssn FROM {t} GROUP BY id)
                 SELECT 4 AS id, one AS ssn, 10 AS age FROM packed LATERAL VIEW explode(array(ssn)) AS one WHERE id = 2"""
    table.merge(winding)
    assert table.rows() == [(1, ff1(ssn(1)), 11), *STORED[1:3], (4, ff1(ssn(2)), 10)]


def test_a_borrowed_schema_does_not_pass_clear_values_off_as_tokens(spark, tmp_path):
    table = Table(spark, rows=ROWS[:1])
    (tmp_path / "rows.csv").write_text(f"2,{ssn(2)},10\n")
    spark.read.schema(spark.table(table.name).schema).csv(str(tmp_path)).createOrReplaceTempView(
        "borrowed"
    )
    with refused("TOKEN_MISUSE", "spark.weir.taggedInput"):
        table.merge("SELECT * FROM borrowed")
    with settings(spark, {"spark.weir.taggedInput": "clear"}):
        table.merge("SELECT * FROM borrowed")
    assert table.rows() == STORED[:2]


@pytest.mark.parametrize(
    ("protect", "why"),
    [
        (FF1 | {"key": "pii2"}, "but the contract and key give"),
        (FF1 | {"tweak": "x"}, '"tweak":"x"'),
        (None, "no longer protects"),
    ],
)
def test_a_change_of_protection_refuses_the_write(unchanged, protect, why):
    original = unchanged.contract_file.read_text()
    unchanged.set_contract(
        [*people(protect), column("name", "string", MASK), column("mail", "string", HMAC)]
    )
    try:
        with refused("PROTECTION_CHANGED", why, "WEIR ADOPT"):
            unchanged.merge([(1, ssn(1), 1, "Ann", "a@x")])
    finally:
        unchanged.contract_file.write_text(original)


def test_tokens_are_not_written_beside_clear_values(spark):
    table = Table(spark, rows=ROWS[:1], governed=False)
    table.sql(f"ALTER TABLE {{t}} SET TBLPROPERTIES ('Weir.Contract' = '{table.name}')")
    with refused("PROTECTION_CHANGED", "ssn is to be protected, but holds clear values"):
        table.merge(ROWS[1:2], UPSERT)


@pytest.mark.quick
def test_update_and_delete_find_tokens_by_clear_literals(spark):
    table = Table(spark, rows=ROWS)
    table.sql(f"DELETE FROM {{t}} WHERE ssn = '{ssn(1)}' OR ssn IN ('{ssn(2)}', 'junk')")
    table.sql(f"UPDATE {{t}} SET ssn = '{ssn(33)}' WHERE ssn <=> '{ssn(3)}'")
    DeltaTable.forName(spark, table.name).delete(f"ssn <> '{ssn(4)}' AND id = 6")
    assert table.rows() == [(3, ff1(ssn(33)), 10), *STORED[3:5]]
    assert not files_holding(table.path, "900-00-")
    for statement in [
        "DELETE FROM {t} WHERE ssn LIKE '900%'",
        "UPDATE {t} SET age = 1 WHERE ssn < '9'",
        "UPDATE {t} SET age = length(ssn)",
    ]:
        with refused("TOKEN_MISUSE", "ssn holds tokens"):
            table.sql(statement)


@pytest.mark.quick
def test_sql_functions_tokenize_and_detokenize(unchanged):
    arguments = f"'{unchanged.name}', 'ssn'"
    [row] = (
        unchanged.sql(f"""SELECT weir_detokenize(ssn, {arguments}), weir_tokenize(concat('900-00-000', id), {arguments}),
                                     weir_tokenize('a@x', '{{t}}', 'MAIL'), weir_tokenize(NULL, {arguments})
                              FROM {{t}} WHERE ssn = weir_tokenize('{ssn(1)}', {arguments})""")
    )
    assert tuple(row) == (ssn(1), ff1(ssn(1)), digest("a@x"), None)
    with refused("TOKEN_MISUSE", "cannot be reversed"):
        unchanged.sql("SELECT weir_detokenize(mail, '{t}', 'mail') FROM {t}")


def test_detokenizing_needs_the_key(unchanged, folder):
    key = folder / "keys" / "pii"
    hidden = key.rename(key.with_name("hidden"))
    try:
        with refused("KEY_UNAVAILABLE", "'pii'"):
            unchanged.sql("SELECT weir_detokenize(ssn, '{t}', 'ssn') FROM {t}")
        with refused("KEY_UNAVAILABLE", "WEIR_SECRET_KEY_PII"):
            unchanged.merge([(1, ssn(1), 1, "Ann", "a@x")])
        unchanged.sql("DELETE FROM {t} WHERE id = 99")
    finally:
        hidden.rename(key)


def test_a_value_from_weir_tokenize_is_not_tokenized_again(spark):
    table = Table(spark, rows=ROWS[:2])
    table.sql(f"INSERT INTO {{t}} SELECT 3, weir_tokenize('{ssn(3)}', '{{t}}', 'ssn'), 10")
    table.sql(
        f"DELETE FROM {{t}} WHERE ssn = weir_tokenize('{ssn(1)}', '{{t}}', 'ssn') OR weir_detokenize(ssn, '{{t}}', 'ssn') LIKE '%02'"
    )
    assert table.rows() == STORED[2:3]
