"""What people see of a write: the error, the audit row, logs, alerts, metrics and EXPLAIN."""

import getpass
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.spark import SPARK_4, Table, column, people, read_delta, refused, settings, ssn
from support.tokens import KEYS


@pytest.fixture
def webhook():
    """A server that records what is posted to it, and fails requests for /broken."""
    posts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.append(
                (self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            )
            self.send_response(500 if self.path.startswith("/broken") else 200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", posts
        server.shutdown()


def logged(folder, table):
    lines = re.findall(r"^\w+ dev\.weir: (.*)", (folder / "spark.log").read_text(), re.MULTILINE)
    return [event for event in map(json.loads, lines) if event["table"] == f"default.{table.name}"]


@pytest.mark.quick
def test_a_rejection_says_what_failed_and_how_to_find_a_sample(spark):
    """pgstream 464: and it says no value."""
    table = Table(spark, on_fail="reject")
    rows = [(1, ssn(1), 1), *((number, f"55500{number}", -1) for number in range(2, 6))]
    expected = [
        f"{table.name} 1.0.0",
        f"default.{table.name}",
        "4 of 5 rows",
        "pattern on ssn: 4 rows",
        "minimum on age: 4 rows",
    ]
    with (
        settings(spark, {"spark.weir.rejectSample": "3"}),
        refused("WRITE_REJECTED", *expected) as error,
    ):
        table.merge(rows)
    assert (
        error.value.getCondition() if SPARK_4 else error.value.getErrorClass()
    ) == "WEIR_WRITE_REJECTED"
    assert "55500" not in str(error.value)
    assert table.version() == 0
    assert not list(table.path.glob("*.parquet"))

    query = re.search(r"SELECT \* FROM .*'", str(error.value))[0]
    key = KEYS["quarantine"].hex()
    sample = (
        spark.sql(query)
        .selectExpr("size(reasons)", f"string(aes_decrypt(sealed, unhex('{key}')))")
        .collect()
    )
    assert [(reasons, json.loads(row)["ssn"][:5]) for reasons, row in sample] == [(2, "55500")] * 3
    assert table.counts() == ("rejected", 5, 4)


def test_without_the_quarantine_key_a_sample_is_not_sealed_and_quarantine_is_refused(spark, folder):
    table = Table(spark, on_fail="reject")
    key = folder / "keys" / "quarantine"
    hidden = key.rename(key.with_name("hidden"))
    try:
        with refused("WRITE_REJECTED"):
            table.merge([(1, ssn(1), -1)])
        table.set_contract(people())
        with refused("KEY_UNAVAILABLE", "'quarantine'"):
            table.merge([(1, ssn(1), 1)])
    finally:
        hidden.rename(key)
    assert [(row["row"], row["sealed"]) for row in table.quarantine()] == [
        ('{"id":1,"age":-1}', None)
    ]


@pytest.mark.quick
def test_the_audit_row_the_log_the_alerts_and_the_sql_tab_agree(spark, folder, webhook):
    url, posts = webhook
    columns = [
        *people()[:2],
        column(
            "age", "integer", quality=[{"name": "<!channel>", "metric": "nullValues", "mustBe": 0}]
        ),
    ]
    table = Table(spark, columns=columns)
    with settings(
        spark,
        {"spark.weir.alerts.webhook": f"{url}/json", "spark.weir.alerts.slack": f"{url}/slack"},
    ):
        table.merge([(1, ssn(1), 1)])
        assert posts == []
        table.merge([(2, ssn(2), 1), (3, ssn(3), None)])

    audit, [quarantined] = table.audit()[-1], table.quarantine()
    assert audit.pop("duration_ms") > 0
    assert audit.pop("started_at") <= quarantined["failed_at"]
    assert audit == {
        "write_id": quarantined["write_id"],
        "table": f"default.{table.name}",
        "operation": "MERGE",
        "contract": table.name,
        "contract_version": "1.0.0",
        "delta_version": 2,
        "user": getpass.getuser(),
        "outcome": "committed",
        "rows_checked": 2,
        "rows_failed": 1,
        "rules": [{"rule": "<!channel>", "column": "age", "failed": 1, "action": "quarantine"}],
        "message": f"Quarantined rows: SELECT * FROM `spark_catalog`.`default`.`{table.name}_quarantine` WHERE write_id = '{audit['write_id']}'",
    }
    events = logged(folder, table)
    assert [event["event"] for event in events] == ["table_not_sealed", "write"] * 2
    assert events[-1].items() >= audit.items()
    assert dict(posts)["/json"] == events[-1]
    assert "1 of 2 rows failed" in dict(posts)["/slack"]["text"]
    assert "&lt;!channel&gt; on age: 1 row" in dict(posts)["/slack"]["text"]
    assert (
        sql_tab(spark).items()
        >= {
            "weir: rows checked": "2",
            "weir: rows quarantined": "1",
            "number of inserted rows": "1",
        }.items()
    )


def sql_tab(spark):
    """The metrics of the last governed statement, as the UI gets them."""
    spark._jsc.sc().listenerBus().waitUntilEmpty()
    store = spark._jsparkSession.sharedState().statusStore()
    executions = store.executionsList()
    for execution in map(executions.apply, reversed(range(executions.size()))):
        values, metrics = store.executionMetrics(execution.executionId()), execution.metrics()
        by_id = dict(re.findall(r"(\d+) -> ([^|]*)", values.mkString("|")))
        named = {
            m.name(): by_id.get(str(m.accumulatorId()))
            for m in map(metrics.apply, range(metrics.size()))
        }
        if named.get("weir: rows checked"):
            return named
    return {}


def test_an_alert_or_audit_row_that_cannot_be_written_does_not_fail_the_write(
    spark, folder, webhook
):
    url, posts = webhook
    other = Table(spark, governed=False)
    table = Table(spark, properties={"weir.audit": other.name})
    with settings(
        spark,
        {
            "spark.weir.alerts.webhook": f"{url}/broken/s3cret",
            "spark.weir.alerts.slack": "not a url s3cret",
        },
    ):
        assert table.merge([(1, ssn(1), 1), (2, ssn(2), -1)]) == [(0, 0, 1)]
    events = [event["event"] for event in logged(folder, table)]
    assert (events.count("alert_not_sent"), events.count("audit_not_written"), len(posts)) == (
        2,
        1,
        1,
    )
    assert "s3cret" not in (folder / "spark.log").read_text()
    assert other.version() == 0


def test_the_side_tables_can_be_a_name_or_a_path_and_a_bad_quarantine_fails_the_write(
    spark, tmp_path
):
    table = Table(
        spark, properties={"weir.audit": "shared_audit", "weir.quarantine": tmp_path / "q"}
    )
    table.merge([(1, ssn(1), -1)])
    assert spark.table("shared_audit").first().write_id == read_delta(tmp_path / "q")[0]["write_id"]
    table.sql("ALTER TABLE {t} SET TBLPROPERTIES ('weir.quarantine' = 'shared_audit')")
    with refused("INVALID_SETTING", "does not have the columns"):
        table.merge([(1, ssn(1), -1), (2, ssn(2), 1)])
    assert table.rows() == []


def test_explain_shows_the_contract_and_changes_nothing(spark):
    table = Table(spark)
    [(plan,)] = table.sql("EXPLAIN " + table.merge_sql([(1, ssn(1), -1)]))
    assert (
        f"WeirGoverned MERGE default.{table.name} (not sealed), contract {table.name} 1.0.0, onFail quarantine"
        in plan
    )
    assert "protects [ssn: ff1 with key pii]" in plan
    assert ssn(1) not in plan
    assert sorted(path.name for path in table.path.parent.glob(f"{table.name}_*")) == []
    assert not (table.path / "_weir").exists()
