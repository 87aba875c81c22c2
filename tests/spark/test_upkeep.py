"""Living with a governed table: REPLAY, FORGET, VERIFY and the quarantine's expiry."""

import datetime

import pytest
from deltalake import DeltaTable

from support.spark import (
    FF1,
    HMAC,
    SIV,
    Table,
    column,
    files_holding,
    people,
    read_delta,
    refused,
    session_with,
    settings,
    ssn,
)
from support.tokens import ff1


def keyed(minimum=0):
    return [*people(primaryKey=True)[:2], column("age", "integer", options={"minimum": minimum})]


@pytest.mark.quick
def test_replay_writes_what_now_passes_and_never_overwrites_unasked(spark):
    table = Table(spark, columns=keyed(), rows=[(1, ssn(1), 10)])
    source = [(1, ssn(11), "-1"), (2, ssn(2), "-2"), (3, ssn(3), "-9"), (4, ssn(4), "four")]
    clauses = """WHEN MATCHED THEN UPDATE SET ssn = trim(s.social), age = s.years
                 WHEN NOT MATCHED THEN INSERT (id, ssn, age) VALUES (s.id, s.social, s.years)"""
    table.merge(source, clauses, ddl="id INT, social STRING, years STRING")

    table.set_contract(keyed(minimum=-5))
    [first] = table.sql("WEIR REPLAY {t}")
    assert first[:3] == (1, 1, 2)
    assert table.rows() == [(1, ff1(ssn(1)), 10), (2, ff1(ssn(2)), -2)]
    assert table.reasons() == {1: ["age minimum"], 3: ["age minimum"], 4: ["age type"]}

    table.sql("UPDATE {t}_quarantine SET row = replace(row, 'four', '4')")
    [second] = table.sql(
        "WEIR REPLAY {t} OVERWRITE IF replayed.age < stored.age WHERE row NOT LIKE '%-9%'"
    )
    assert second == (2, 0, 0, None)
    assert table.rows() == [(1, ff1(ssn(11)), -1), (2, ff1(ssn(2)), -2), (4, ff1(ssn(4)), 4)]
    assert list(table.reasons()) == [3]
    assert table.audit()[-1]["operation"] == "REPLAY"


def test_replay_leaves_a_rejected_writes_sample_and_updates_only_what_was_assigned(spark):
    columns = [column("id", "integer"), column("ssn", "string", FF1, primaryKey=True), people()[2]]
    table = Table(spark, columns=columns, rows=[(1, ssn(1), 10)])
    table.merge([(7, ssn(1), -1)], "WHEN MATCHED THEN UPDATE SET age = s.age", on="t.ssn = s.ssn")
    table.set_contract(columns, on_fail="reject")
    with refused("WRITE_REJECTED"):
        table.merge([(2, ssn(2), -2)])
    table.set_contract([*columns[:2], column("age", "integer")])
    assert table.sql("WEIR REPLAY {t} OVERWRITE")[0][:3] == (1, 0, 0)
    assert table.rows() == [(1, ff1(ssn(1)), -1)]
    assert list(table.reasons()) == [2]


@pytest.mark.quick
def test_forget_erases_a_person_from_table_and_quarantine(spark):
    columns = [*keyed(), column("note", "string")]
    properties = {"delta.enableDeletionVectors": "true", "delta.dataSkippingNumIndexedCols": "0"}
    table = Table(spark, "id INT, ssn STRING, age INT, note STRING", columns, properties=properties)
    table.merge(
        [
            (1, ssn(1), 1, "theirs"),
            (2, ssn(2), 2, "other"),
            (3, ssn(1), -3, "theirs"),
            (4, ssn(4), -4, "other"),
        ]
    )
    # This one has no ssn, and is theirs by its key.
    table.merge(
        [(1, -1, "theirs")],
        "WHEN MATCHED THEN UPDATE SET age = s.age, note = s.note",
        ddl="id INT, age INT, note STRING",
    )

    [result] = table.sql(f"WEIR FORGET {{t}} WHERE ssn = '{ssn(1)}'")
    assert result[:2] == (1, 2)
    assert f"VACUUM `spark_catalog`.`default`.`{table.name}_quarantine`" in result.vacuum
    assert (table.rows("id"), list(table.reasons())) == ([(2,)], [4])
    assert (table.audit()[-1]["operation"], table.audit()[-1]["delta_version"]) == ("FORGET", 2)
    for folder in table.path.parent.glob(f"{table.name}_*"), [table.path]:
        assert not [file for each in folder for file in files_holding(each, ssn(1))]

    with settings(
        spark,
        {
            "spark.databricks.delta.retentionDurationCheck.enabled": "false",
            "spark.sql.sources.parallelPartitionDiscovery.parallelism": "1",
        },
    ):
        for name in ("{t}", "{t}_quarantine"):
            table.sql(f"VACUUM {name} RETAIN 0 HOURS")
    assert (
        files_holding(table.path, "theirs") + files_holding(f"{table.path}_quarantine", "theirs")
        == []
    )
    assert files_holding(f"{table.path}_quarantine", "other")


def test_verify_finds_bad_rows_and_the_commits_that_brought_them(spark):
    columns = [
        *people(primaryKey=True),
        column("mail", "string", HMAC),
        column("name", "string", SIV),
    ]
    table = Table(
        spark,
        "id INT, ssn STRING, age INT, mail STRING, name STRING",
        columns,
        rows=[(1, ssn(1), 1, "a@x", "Ann")],
    )
    with session_with(spark, "io.delta.sql.DeltaSparkSessionExtension") as other:
        other.sql(
            f"INSERT INTO delta.`{table.path}` VALUES (1, NULL, 1, NULL, NULL), (2, '1234567', -1, NULL, NULL)"
        )
    assert {row[:5] for row in table.sql("WEIR VERIFY {t}")} == {
        ("rule_broken", "primaryKey", "id", 2, None),
        ("rule_broken", "pattern", "ssn", 1, None),
        ("rule_broken", "minimum", "age", 1, None),
        ("commit_not_audited", None, None, None, 2),
        ("not_sealed", None, None, None, None),
    }
    DeltaTable(table.path).update({"name": "'in the clear'"})
    findings = {row.finding: row for row in table.sql("WEIR VERIFY {t}")}
    assert "not one of this key's siv tokens" in findings["rows_not_checked"].detail
    assert findings["commit_not_audited"].version == 3


def test_quarantined_rows_expire(spark):
    table = Table(spark)
    table.merge([(1, ssn(1), -1), (2, ssn(2), -2)])
    table.sql(
        "UPDATE {t}_quarantine SET failed_at = failed_at - INTERVAL 8 DAYS WHERE row LIKE '%-1%'"
    )
    table.sql("ALTER TABLE {t} SET TBLPROPERTIES ('weir.quarantine.days' = '7')")
    table.insert([(3, ssn(3), 3)])
    [left] = read_delta(f"{table.path}_quarantine")
    assert datetime.datetime.now(datetime.UTC) - left["failed_at"] < datetime.timedelta(days=1)
