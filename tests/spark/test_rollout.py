"""From a plain table to a sealed one and back: observe, CHECK, ADOPT and RELEASE."""

import json

import pytest

from support.spark import FF1, HMAC, SIV, Table, files_holding, people, refused, settings, ssn
from support.tokens import digest, ff1, siv

ROWS = [(1, ssn(1), 10), (2, ssn(2), -1)]


def adopt(table, options=""):
    return table.sql(f"WEIR ADOPT {{t}} CONTRACT '{table.name}' {options};")[0]


def test_observe_audits_what_would_happen_and_changes_nothing(spark):
    table = Table(spark, on_fail="reject", properties={"weir.mode": "observe"}, rows=ROWS[:1])
    table.merge([(9, ssn(1), -5), ROWS[1]], on="t.ssn = s.ssn")
    table.sql("DELETE FROM {t} WHERE ssn LIKE '%2'")
    table.contract_file.unlink()
    table.insert([(3, "junk", 3)])
    assert table.rows() == [(3, "junk", 3), (9, ssn(1), -5)]
    assert table.quarantine() == []
    audit = [
        (
            row["outcome"],
            row["delta_version"],
            row["rows_failed"],
            [r["rule"] for r in row["rules"]],
        )
        for row in table.audit()
    ]
    assert audit == [
        ("observed", 1, 0, []),
        ("observed", 2, 2, ["minimum"]),
        ("observed", 3, 0, ["WEIR_TOKEN_MISUSE"]),
        ("observed", 4, 0, ["WEIR_CONTRACT_UNAVAILABLE"]),
    ]
    assert table.audit()[1]["message"].startswith("It would fail: The contract")


def test_observe_is_refused_on_a_table_that_holds_tokens_and_settings_are_spelt_right(spark):
    table = Table(spark, rows=ROWS[:1])
    with refused("UNGOVERNED_WRITE", "holds tokens"):
        table.sql("ALTER TABLE {t} SET TBLPROPERTIES ('weir.mode' = 'OBSERVE')")
    for setting in [
        "'weir.mode' = 'obsreve'",
        "'weir.contrakt' = 'x'",
        "'weir.quarantine.days' = '-1'",
    ]:
        with refused("INVALID_SETTING"):
            table.sql(f"ALTER TABLE {{t}} SET TBLPROPERTIES ({setting})")
    for statement in [
        "WEIR ADOPT {t}",
        "weir release {t} reason ''",
        "WEIR FORGET {t}",
        "WEIR CHECK SELECT 1",
    ]:
        with refused("INVALID_COMMAND"):
            table.sql(statement)
    with refused("INVALID_SETTING", "must be an id"):
        table.sql("WEIR ADOPT {t} CONTRACT '../elsewhere'")


def test_check_is_a_dry_run(spark):
    table = Table(spark, rows=ROWS[:1])
    [merge] = table.sql(
        "-- first\nweir check "
        + table.merge_sql([*ROWS, (3, ssn(3), -1)], "WHEN NOT MATCHED THEN INSERT *")
    )
    assert merge[:4] == (True, 3, 2, [("minimum", "age", 2, "quarantine")])
    table.set_contract(people(), on_fail="reject")
    [update] = table.sql("WEIR CHECK UPDATE {t} SET age = -age")
    assert update[:3] == (False, 1, 1)
    [insert] = table.sql("WEIR CHECK INSERT INTO {t} (age) VALUES (1)")
    assert (insert.would_commit, insert.rules[0].rule) == (False, "missing_column")
    assert not table.sql("WEIR CHECK RESTORE TABLE {t} TO VERSION AS OF 0")[0].would_commit
    assert (table.version(), len(table.audit()), table.quarantine()) == (1, 1, [])


@pytest.mark.quick
def test_adopt_tokenizes_and_seals_and_vacuum_removes_the_rest(spark):
    properties = {"weir.mode": "observe", "delta.dataSkippingNumIndexedCols": "0"}
    table = Table(spark, on_fail="reject", rows=ROWS, properties=properties)
    with refused("WRITE_REJECTED", "minimum on age"):
        adopt(table)
    table.set_contract(people())
    result = adopt(table)
    assert result[:5] == (2, 2, 1, True, True)
    assert "1 old files" in result.vacuum
    assert table.rows() == [(1, ff1(ssn(1)), 10)]
    assert table.sql("WEIR VERIFY {t}") == []
    assert files_holding(table.path, ssn(1))
    with settings(
        spark,
        {
            "spark.databricks.delta.retentionDurationCheck.enabled": "false",
            "spark.sql.sources.parallelPartitionDiscovery.parallelism": "1",
        },
    ):
        table.sql("VACUUM {t} RETAIN 0 HOURS")
    assert not files_holding(table.path, ssn(1))
    assert (table.path / "_weir" / table.contract_file.name).exists()


def test_adopt_again_retokenizes_where_that_is_reversible(spark):
    table = Table(
        spark, governed=False, rows=ROWS[:1], properties={"delta.columnMapping.mode": "name"}
    )
    assert not adopt(table, "NO SEAL").sealed
    assert not adopt(table, "NO SEAL").rewritten

    table.set_contract(people(FF1 | {"key": "pii2"}))
    with refused("KEY_UNAVAILABLE", "OLD KEY"):
        adopt(table)
    adopt(table, "OLD KEY 'absent', 'pii'")
    assert table.rows("ssn") == [(ff1(ssn(1), "pii2"),)]
    table.set_contract(people(HMAC))
    adopt(table, "OLD KEY 'pii2'")
    assert table.rows("ssn") == [(digest(ssn(1)),)]

    table.set_contract(people(SIV))
    with refused("PROTECTION_CHANGED", "cannot be reversed"):
        adopt(table)


def test_release_is_audited_and_its_tokens_are_not_trusted_afterwards(spark):
    table = Table(spark, columns=people(SIV), rows=ROWS[:1])
    adopt(table)
    [released] = table.sql(r"WEIR RELEASE {t} REASON 'moving; it\'s agreed'")
    assert released == (3, ["ssn"])
    audit = table.audit()[-1]
    assert (audit["operation"], audit["delta_version"], audit["message"]) == (
        "RELEASE",
        3,
        "moving; it's agreed",
    )
    assert (
        json.dumps("moving; it's agreed")[1:-1]
        in (table.path / "_delta_log" / f"{3:020}.json").read_text()
    )

    table.insert([(2, None, -1)])
    with refused("UNGOVERNED_WRITE", "WEIR ADOPT"):
        table.sql(f"ALTER TABLE {{t}} SET TBLPROPERTIES ('weir.contract' = '{table.name}')")
    with refused("TOKEN_MISUSE", "spark.weir.taggedInput"):
        adopt(table)
    with settings(spark, {"spark.weir.taggedInput": "tokens"}):
        adopt(table)
    assert table.rows() == [(1, siv(ssn(1)), 10)]
