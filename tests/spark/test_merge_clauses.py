"""Only the clause that fires is judged, and a quarantined row leaves its target row alone.

A number in a test's docstring is an issue of delta-io/delta, unless it names another project.
"""

import json

import pytest

from support.spark import PEOPLE, UPSERT, Table, column, people, refused, settings, ssn
from support.tokens import ff1, unseal

BOTH_FEATURES = {"delta.enableDeletionVectors": "true", "delta.enableChangeDataFeed": "true"}


def stored(*numbers, age=10):
    return [(number, ff1(ssn(number)), age) for number in numbers]


def clear(*numbers, age=10):
    return [(number, ssn(number), age) for number in numbers]


def changes(table):
    feed = table.sql(f"SELECT id, _change_type FROM table_changes('{{t}}', {table.version()})")
    return sorted(map(tuple, feed))


@pytest.mark.quick
@pytest.mark.parametrize("properties", [{}, BOTH_FEATURES], ids=["copied rows", "deletion vectors"])
def test_a_quarantined_row_neither_changes_nor_deletes_its_target_row(spark, properties):
    table = Table(spark, rows=clear(1, 2, 3, 4, 5), properties=properties)
    # Row 2 is bad twice over, and row 3 has a bad version beside a good one.
    source = [
        (1, ssn(1), 11),
        (2, ssn(2), -1),
        (2, ssn(2), -2),
        (3, ssn(3), -3),
        (3, ssn(3), 13),
        (6, ssn(6), -4),
        (7, ssn(7), 17),
    ]
    assert table.merge(
        source, f"{UPSERT} WHEN NOT MATCHED BY SOURCE AND t.id = 4 OR t.id = 2 THEN DELETE"
    ) == [(2, 1, 1)]
    assert table.rows() == stored(1, age=11) + stored(2) + stored(3, age=13) + stored(5) + stored(
        7, age=17
    )
    assert table.counts() == ("committed", 7, 4)
    if properties:
        updates = [(number, f"update_{when}image") for number in (1, 3) for when in ("post", "pre")]
        assert changes(table) == [*updates, (4, "delete"), (7, "insert")]


def test_a_bad_join_key_rejects_a_merge_that_deletes_what_the_source_lacks(spark):
    table = Table(spark, rows=clear(1))
    with refused("WRITE_REJECTED", "join key is bad"):
        table.merge(
            [(1, "9000000-01x", 10)],
            f"{UPSERT} WHEN NOT MATCHED BY SOURCE THEN DELETE",
            on="t.ssn = s.ssn",
        )
    assert table.version() == 1


def test_not_matched_by_source_update_is_judged_and_tokenized_but_cannot_quarantine(spark):
    table = Table(spark, rows=clear(1, 2, 3))
    update = "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED BY SOURCE THEN UPDATE SET"
    with refused("WRITE_REJECTED", "minimum on age: 1 row", "NOT MATCHED BY SOURCE"):
        table.merge(clear(1), f"{update} age = 2 - t.id")
    table.merge([(1, ssn(1), 11), (2, ssn(2), -1)], f"{update} ssn = '{ssn(0)}'")
    assert table.rows() == [*stored(1, age=11), *stored(2), (3, ff1(ssn(0)), 10)]


@pytest.mark.quick
def test_tombstones_pass_and_find_their_row_by_a_tokenized_key(spark):
    """delta-rs 4527: the NULLs of a row that is not stored are not judged."""
    table = Table(spark, rows=clear(1, 2))
    source = [
        (None, ssn(1), None, "D"),
        (None, ssn(9), None, "D"),
        (None, "junk", None, "D"),
        (2, ssn(2), 12, "U"),
        (None, ssn(3), 13, "U"),
    ]
    clauses = """WHEN MATCHED AND op = 'D' THEN DELETE WHEN MATCHED THEN UPDATE SET *
                 WHEN NOT MATCHED AND op <> 'D' THEN INSERT *"""
    assert table.merge(source, clauses, on="t.ssn = s.ssn", ddl=f"{PEOPLE}, op STRING") == [
        (1, 1, 0)
    ]
    assert table.rows() == stored(2, age=12)
    assert table.reasons() == {None: ["id required"]}


def test_a_bad_row_passes_where_its_clause_does_not_write_the_bad_value(spark):
    table = Table(spark, rows=clear(1, 2, 3))
    clauses = """WHEN MATCHED AND t.id = 1 THEN UPDATE SET age = s.age
                 WHEN MATCHED AND t.id = 2 THEN UPDATE SET ssn = s.ssn WHEN NOT MATCHED THEN INSERT *"""
    table.merge([(number, "123456", 20) for number in (1, 2, 3, 4)], clauses)
    assert table.rows() == stored(1, age=20) + stored(2, 3)
    assert table.reasons() == {2: ["ssn pattern"], 4: ["ssn pattern"]}


def test_an_insert_only_merge_judges_only_the_rows_that_it_inserts(spark):
    table = Table(spark, rows=clear(1))
    assert table.merge(clear(1, 2, age=-1) + clear(3), "WHEN NOT MATCHED THEN INSERT *") == [
        (0, 0, 1)
    ]
    assert table.rows() == stored(1, 3)
    assert table.reasons() == {2: ["age minimum"]}


def test_a_delete_only_merge_allows_duplicates_and_records_one_change(spark):
    """1274."""
    table = Table(spark, rows=clear(1, 2), properties={"delta.enableChangeDataFeed": "true"})
    assert table.merge([(1, None, -1)] * 2, "WHEN MATCHED THEN DELETE") == [(0, 1, 0)]
    assert changes(table) == [(1, "delete")]
    assert table.counts() == ("committed", 2, 0)


def test_values_that_read_the_target_are_judged_as_they_will_be_written(spark):
    table = Table(spark, rows=clear(1, 2, 3))
    clauses = "WHEN MATCHED THEN UPDATE SET age = t.age + s.age, ssn = coalesce(s.ssn, t.ssn)"
    table.merge([(1, None, -10), (2, None, -11), (3, ssn(33), 1)], clauses)
    assert table.rows() == [*stored(1, age=0), *stored(2), (3, ff1(ssn(33)), 11)]
    [row] = table.quarantine()
    assert json.loads(row["row"]) == {"id": 2, "_weir_incomplete": True}
    assert unseal(row["sealed"])["age"] == -11


def test_a_random_value_is_written_as_it_was_checked(spark):
    """527: a source that changes between passes is also read once."""
    columns = [column("id", "integer"), column("code", "string", options={"pattern": "^[0-7]"})]
    table = Table(spark, "id BIGINT, code STRING", columns)
    source = "SELECT id FROM range(400) WHERE java_method('java.lang.Math', 'random') < 0.5"
    [(_, _, inserted)] = table.merge(
        source, "WHEN NOT MATCHED THEN INSERT (id, code) VALUES (s.id, uuid())"
    )
    written, quarantined = table.rows(), [json.loads(row["row"]) for row in table.quarantine()]
    assert {code[0] for _, code in written} == set("01234567")
    assert {row["code"][0] for row in quarantined} == set("89abcdef")
    assert not {number for number, _ in written} & {row["id"] for row in quarantined}
    assert table.counts() == ("committed", inserted + len(quarantined), len(quarantined))
    with refused("UNGOVERNED_WRITE", "code is random"):
        table.merge(
            source,
            "WHEN MATCHED THEN UPDATE SET code = concat(t.code, cast(rand() * t.id AS STRING), shuffle(array(t.code))[0])",
        )


@pytest.mark.quick
@pytest.mark.parametrize("policy", ["ANSI", "LEGACY"])
def test_a_failed_cast_is_the_verdict_on_its_row(spark, policy):
    table = Table(spark)
    source = [
        ("1", ssn(1), "7"),
        ("2", ssn(2), "forty"),
        ("3", ssn(3), "-1"),
        ("4", ssn(4), "99999999999"),
        ("x", ssn(5), "1"),
    ]
    with settings(spark, {"spark.sql.storeAssignmentPolicy": policy}):
        table.merge(
            source, "WHEN NOT MATCHED THEN INSERT *", ddl="id STRING, ssn STRING, age STRING"
        )
    assert table.rows() == stored(1, age=7)
    assert table.reasons() == {
        2: ["age type"],
        3: ["age minimum"],
        4: ["age type"],
        "x": ["id type"],
    }
    assert json.loads(table.quarantine()[1]["row"]) == {"id": 2, "age": "forty"}


def test_a_value_raises_only_where_its_clause_applies(spark):
    table = Table(spark, rows=clear(1, 2))
    clauses = "WHEN MATCHED AND t.id = 1 THEN UPDATE SET age = if(s.age = 0, raise_error(s.ssn), 100 DIV s.age)"
    table.merge(clear(1, age=5) + clear(2, age=0), clauses)
    assert table.rows() == stored(1, age=20) + stored(2)
    with refused("WRITE_REJECTED", "expression on age: 1 row") as error:
        table.merge(clear(1, age=0), clauses)
    assert ssn(1) not in str(error.value)


def test_a_merge_that_quarantines_every_row_commits_nothing_and_keeps_user_metadata(spark):
    """857, and dqx 1185: counts do not depend on a commit."""
    table = Table(spark, columns=people(protect=None))
    with settings(spark, {"spark.databricks.delta.commitInfo.userMetadata": "mine"}):
        table.merge(clear(1, age=-1))
        table.merge(clear(2))
    assert [(row["delta_version"], row["rows_failed"]) for row in table.audit()] == [
        (None, 1),
        (1, 0),
    ]
    assert table.sql("DESCRIBE HISTORY {t}")[0].userMetadata == "mine"
