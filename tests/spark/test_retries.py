"""Counts stay exact, and the quarantine free of duplicates, when work is done twice."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from pyspark import TaskContext

from support.spark import PEOPLE, Table, people, refused, settings, ssn

ROWS = [(1, ssn(1), 1), (2, ssn(2), -1)]
TRANSACTION = "spark.databricks.delta.write"


class Interruption:
    """The SQL function `interrupt(value)`, whose first call runs `action` on the driver."""

    def __init__(self, spark, folder, action):
        asked, done = folder / "asked", folder / "done"

        def interrupt(value):
            import time

            asked.touch()
            deadline = time.monotonic() + 60
            while not done.exists() and time.monotonic() < deadline:
                time.sleep(0.05)
            return value

        def watch():
            while not asked.exists() and not self.stopped.wait(0.05):
                pass
            try:
                action()
            finally:
                done.touch()

        spark.udf.register("interrupt", interrupt, "int")
        self.stopped, self.watcher = threading.Event(), threading.Thread(target=watch)

    def __enter__(self):
        self.watcher.start()

    def __exit__(self, *_):
        self.stopped.set()
        self.watcher.join()


def test_counts_are_exact_when_tasks_are_retried(spark):
    """5864."""

    def flaky(number):
        if number % 5000 == 4999 and TaskContext.get().attemptNumber() == 0:
            raise RuntimeError("the first attempt fails late")
        return number

    spark.udf.register("flaky", flaky, "long")
    table = Table(spark)
    source = f"SELECT flaky(id) AS id, '{ssn(1)}' AS ssn, if(id % 100 = 0, -1, 1) AS age FROM range(0, 10000, 1, 2)"
    assert table.merge(source) == [(0, 0, 9900)]
    assert table.counts() == ("committed", 10000, 100)
    assert len(table.reasons()) == 100


@pytest.mark.quick
def test_lost_blocks_stage_again_without_doubling_the_quarantine(spark, tmp_path, folder):
    def lose_blocks():
        for rdd in dict(spark._jsc.getPersistentRDDs()).values():
            if rdd.name() == "weirStagedRows":
                spark._jvm.org.apache.spark.SparkEnv.get().blockManager().master().removeRdd(
                    rdd.id(), True
                )

    table = Table(spark, rows=[(1, ssn(1), 0)])
    # Delta evaluates this condition after the quarantine has committed, and before its last pass.
    with Interruption(spark, tmp_path, lose_blocks):
        table.merge(ROWS, on="t.id = s.id AND interrupt(t.age) = 0")
    assert "Checkpoint block rdd_" in (folder / "spark.log").read_text()
    assert table.rows("id, age") == [(1, 1)]
    assert table.reasons() == {2: ["age minimum"]}
    assert [row["operation"] for row in table.audit()] == ["APPEND", "MERGE"]


def test_a_change_of_contract_during_a_merge_fails_it_and_withdraws_its_quarantine(spark, tmp_path):
    table = Table(spark)
    alter = "ALTER TABLE {t} SET TBLPROPERTIES ('weir.contract' = 'another')"
    with (
        Interruption(spark, tmp_path, lambda: table.sql(alter)),
        pytest.raises(Exception, match=r"(?i)metadata"),
    ):
        table.merge(f"SELECT interrupt(id) AS id, ssn, age FROM ({table.query(ROWS)})")
    assert table.rows() == table.quarantine() == []
    assert table.counts() == ("failed", 2, 1)


def test_a_replayed_transaction_is_skipped_whole(spark):
    table = Table(spark)
    transaction = {
        f"{TRANSACTION}.txnAppId": "job",
        f"{TRANSACTION}.txnVersion": "7",
        f"{TRANSACTION}.txnVersion.autoReset.enabled": "true",
    }
    for _ in range(2):
        with settings(spark, transaction):
            table.merge(ROWS, "WHEN NOT MATCHED THEN INSERT *", on="false")
            assert spark.conf.get(f"{TRANSACTION}.txnVersion", None) is None
    assert table.rows("id") == [(1,)]
    assert table.reasons() == {2: ["age minimum"]}
    assert len(table.audit()) == 1


def test_a_job_that_died_after_its_quarantine_leaves_no_duplicates_when_run_again(spark):
    table = Table(spark)
    with settings(spark, {f"{TRANSACTION}.txnAppId": "job", f"{TRANSACTION}.txnVersion": "1"}):
        table.merge(ROWS)
        # As if the merge had never committed.
        for file in (table.path / "_delta_log").glob("*0001.*"):
            file.unlink()
        spark._jvm.org.apache.spark.sql.delta.DeltaLog.clearCache()
        spark.catalog.refreshTable(table.name)
        table.merge([*ROWS, (3, ssn(3), -1)])
    assert table.reasons() == {2: ["age minimum"], 3: ["age minimum"]}
    assert table.rows("id") == [(1,)]


def test_parallel_merges_keep_their_own_audit_rows(spark):
    """857."""
    table = Table(spark, PEOPLE, people(protect=None), clauses="PARTITIONED BY (id)")

    def merge(number):
        spark._jvm.SparkSession.setActiveSession(spark._jsparkSession)
        table.merge(
            [(number, ssn(1), 1)] + [(number, ssn(1), -1)] * number,
            on=f"t.id = {number} AND t.id = s.id",
        )

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(merge, [1, 2]))
    quarantined = [row["write_id"] for row in table.quarantine()]
    assert sorted(
        (row["rows_failed"], quarantined.count(row["write_id"])) for row in table.audit()
    ) == [(1, 1), (2, 2)]
    for row in table.audit():
        [added] = (table.path / "_delta_log").glob(f"*{row['delta_version']:04}.json")
        assert f'"partitionValues":{{"id":"{row["rows_failed"]}"}}' in added.read_text()


def test_an_outage_of_the_store_does_not_stop_writes_but_a_missing_contract_does(spark, folder):
    table = Table(spark)
    with (
        settings(spark, {"spark.weir.store": str(folder / "unmounted")}),
        refused("CONTRACT_UNAVAILABLE", "cannot be read"),
    ):
        table.merge(ROWS[:1])
    table.merge(ROWS[:1])
    with settings(spark, {"spark.weir.store": str(folder / "unmounted")}):
        table.merge(ROWS)
    assert table.counts() == ("committed", 2, 1)
    assert "Using the last good contract" in (folder / "spark.log").read_text()

    shutil.move(table.contract_file, table.contract_file.with_suffix(".gone"))
    with refused("CONTRACT_UNAVAILABLE", f"{table.name}.odcs.yaml"):
        table.merge(ROWS)
