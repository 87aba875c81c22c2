"""Schemas, evolution, nesting, and the columns that Delta fills in."""

import json

import pytest
from delta.tables import DeltaTable, IdentityGenerator

from support.spark import (
    FF1,
    HMAC,
    PEOPLE,
    SIV,
    SSN_RULES,
    Table,
    column,
    people,
    refused,
    settings,
    ssn,
)
from support.tokens import digest, ff1, siv, unseal

EVOLVE = {"spark.databricks.delta.schema.autoMerge.enabled": "true"}
INSERT = "WHEN NOT MATCHED THEN INSERT"


def test_every_mismatch_is_listed_before_the_source_is_read(spark):
    columns = [*people(), column("tier", "string", required=True), column("vip", "boolean")]
    table = Table(spark, "id INT, ssn STRING, age STRING, note STRING, vip BOOLEAN", columns)
    source = (
        "SELECT 1 AS id, 1 AS vip FROM range(1) WHERE raise_error('the source was read') IS NULL"
    )
    expected = [
        "missing_column tier",
        "retyped_column age",
        "extra_column note",
        "missing_column id",
        "retyped_column vip",
    ]
    with refused("SCHEMA_MISMATCH", table.name, *expected):
        table.merge(source, f"{INSERT} (vip) VALUES (s.vip)")
    [audit] = table.audit()
    assert audit["outcome"] == "rejected"
    assert {f"{rule['rule']} {rule['column']}" for rule in audit["rules"]} == set(expected)


@pytest.mark.quick
def test_a_schema_evolves_only_to_what_the_contract_holds(spark):
    table = Table(spark, columns=[*people(), column("card", "string", FF1)])
    wider = f"{PEOPLE}, card STRING, secret STRING"
    row = (1, ssn(1), 5, "4000-0000", "not in the contract")
    with settings(spark, EVOLVE):
        with refused("SCHEMA_MISMATCH", "extra_column secret"):
            table.merge([row], ddl=wider)
        table.merge([row[:4]], ddl=f"{PEOPLE}, card STRING")
    # Without evolution the unknown column is not written, so it is no mismatch.
    table.merge([(2, *row[1:])], ddl=wider)
    assert table.rows() == [(number, ff1(ssn(1)), 5, ff1("4000-0000")) for number in (1, 2)]
    stamped = [
        field.name for field in spark.table(table.name).schema if "weir.protect" in field.metadata
    ]
    assert stamped == ["ssn", "card"]


@pytest.mark.quick
def test_nested_values_are_judged_and_tokenized_leaf_by_leaf(spark):
    """2248: a NULL struct stays NULL."""
    ddl = "id INT, home STRUCT<street: STRING, zip: INT>, phones ARRAY<STRUCT<n: STRING, kind: STRING>>, ids MAP<STRING, STRING>"
    columns = [
        column("id", "integer"),
        column(
            "home",
            "object",
            properties=[
                column("street", "string", SIV, required=True),
                column("zip", "integer", options={"minimum": 1}),
            ],
        ),
        column(
            "phones",
            "array",
            options={"maxItems": 2},
            items=column(
                "",
                "object",
                properties=[
                    column("n", "string", FF1),
                    column("kind", "string", options={"maxLength": 4}),
                ],
            ),
        ),
        column(
            "ids", "map", map={"key": column("", "string"), "value": column("", "string", HMAC)}
        ),
    ]
    table = Table(spark, ddl, columns)
    table.merge(
        [
            (1, ("Elm St", 7), [("555-0101", "home"), (None, None)], {"a": "x"}),
            (2, None, None, None),
            (3, ("Oak St", 0), [("555-0102", "mobile"), ("12", "home")], None),
        ]
    )
    first = (1, (siv("Elm St"), 7), [(ff1("555-0101"), "home"), (None, None)], {"a": digest("x")})
    assert table.rows() == [first, (2, None, None, None)]
    assert table.reasons() == {
        3: ["home.zip minimum", "phones[].kind maxLength", "phones[].n protect"]
    }
    assert json.loads(table.quarantine()[0]["row"]) == {"id": 3, "home": {"zip": 0}}

    # One leaf from the source beside one from the target, and a list made of both.
    clauses = "WHEN MATCHED THEN UPDATE SET home.zip = s.home.zip, phones = concat(slice(t.phones, 1, 1), s.phones)"
    table.merge([(number, (None, 8), [("555-0103", "work")], None) for number in (1, 2)], clauses)
    phones = [(ff1("555-0101"), "home"), (ff1("555-0103"), "work")]
    assert table.rows() == [(1, (siv("Elm St"), 8), phones, first[3]), (2, None, None, None)]
    assert table.reasons()[2] == ["home.street required"]


def test_a_generated_column_derives_from_the_token(spark):
    """3318: Weir adds no demand for the generated column, and takes none from the source."""
    table = Table(spark, columns=[*people(), column("tail", "string")], governed=False)
    spark.sql(f"DROP TABLE {table.name}")
    builder = DeltaTable.create(spark).tableName(table.name).property("weir.contract", table.name)
    builder.addColumn("id", "INT").addColumn("ssn", "STRING").addColumn("age", "INT")
    builder.addColumn("tail", "STRING", generatedAlwaysAs="substring(ssn, -4)").execute()
    table.insert([(1, ssn(1), 1)])
    clauses = f"WHEN MATCHED THEN UPDATE SET age = s.age {INSERT} (id, ssn, age) VALUES (s.id, s.ssn, s.age)"
    table.merge([(1, None, 5), (2, ssn(2), 5)], clauses)
    table.merge([(3, ssn(3), 5, "0003")], ddl=f"{PEOPLE}, tail STRING")
    assert table.rows() == [(n, ff1(ssn(n)), 5, ff1(ssn(n))[-4:]) for n in (1, 2, 3)]


@pytest.mark.quick
def test_identity_columns_count_on_and_defaults_are_tokenized(spark):
    columns = [column("id", "integer", primaryKey=True), *people()[1:]]
    table = Table(spark, columns=columns, governed=False)
    spark.sql(f"DROP TABLE {table.name}")
    builder = DeltaTable.create(spark).tableName(table.name).property("weir.contract", table.name)
    builder.addColumn("id", "BIGINT", generatedAlwaysAs=IdentityGenerator())
    builder.addColumn("ssn", "STRING").addColumn("age", "INT")
    builder.property("delta.feature.allowColumnDefaults", "supported").execute()
    table.sql(f"ALTER TABLE {{t}} ALTER COLUMN ssn SET DEFAULT '{ssn(0)}'")
    table.merge([(1,), (-1,)], f"{INSERT} (age) VALUES (s.age)", on="false", ddl="age INT")
    table.frame([(2,)], "age INT").write.format("delta").mode("append").save(str(table.path))
    assert table.rows("ssn, age") == [(ff1(ssn(0)), 1), (ff1(ssn(0)), 2)]
    assert len({row[0] for row in table.rows()} - {None}) == 2


def test_renaming_a_column_sheds_no_rule_and_changes_no_token(spark):
    table = Table(spark, rows=[(1, ssn(1), 1)], properties={"delta.columnMapping.mode": "name"})
    table.sql("ALTER TABLE {t} RENAME COLUMN ssn TO tax")
    source = {
        "source": [(2, ssn(1), 2)],
        "on": "t.tax = s.tax",
        "ddl": "id INT, tax STRING, age INT",
    }
    with refused("SCHEMA_MISMATCH", "extra_column tax"):
        table.merge(**source)
    table.set_contract([people()[0], column("tax", "string", FF1, options=SSN_RULES), people()[2]])
    table.merge(**source)
    assert table.rows() == [(2, ff1(ssn(1)), 2)]


def test_the_quarantine_survives_a_source_whose_schema_drifts(spark):
    """spark-expectations 254."""
    table = Table(spark)
    table.merge([(1, ssn(1), -1)])
    table.merge(
        [("x", ssn(2), "old", [1.5], 2)],
        on="false",
        ddl="code STRING, ssn STRING, age STRING, extra ARRAY<DOUBLE>, id BIGINT",
    )
    assert [unseal(row["sealed"]) for row in table.quarantine()] == [
        {"id": 1, "ssn": ssn(1), "age": -1},
        {"code": "x", "ssn": ssn(2), "age": "old", "extra": [1.5], "id": 2},
    ]


def test_a_not_null_column_fails_as_one_rule_whatever_the_operation(spark):
    """1279."""
    table = Table(spark, "id INT NOT NULL, ssn STRING, age INT", on_fail="reject")
    for write in (table.merge, table.insert):
        with refused("WRITE_REJECTED", "required on id: 1 row"):
            write([(None, ssn(1), 1), (2, ssn(2), 1)], ddl=PEOPLE)
