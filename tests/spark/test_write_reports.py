import socket

import pytest

from support.api import Api
from support.server import eventually
from support.spark import FF1, MASK, Table, column, files_holding, refused, settings, ssn
from support.store import Store


def links(write):
    return {
        (link["input"], link["from"], link["to"], link.get("protection", link.get("indirect")))
        for link in write["columns"]
    }


@pytest.mark.newest
def test_writes_are_reported_with_their_lineage_and_without_values(spark, tmp_path):
    ddl = "id INT, ssn STRING, home STRUCT<street: STRING, zip: STRING>, age INT"
    home = column("home", "object", properties=[column("street", "string", MASK), column("zip")])
    age = column("age", "integer", on_fail="reject", options={"minimum": 0})
    table = Table(spark, ddl, [column("id"), column("ssn", "string", FF1), home, age])
    spark.sql(
        f"CREATE TABLE {table.name}_raw USING parquet AS SELECT 1 AS key, '{ssn(77)}' AS tax, "
        "named_struct('street', 'Elm', 'zip', '12') AS place, 30 AS years, true AS known, "
        "'eu' AS region, 0 AS unread"
    )
    raw = f"default.{table.name}_raw"
    source = (
        f"WITH kept AS (SELECT * FROM {raw} WHERE region = 'eu') SELECT key AS id, "
        "trim(tax) AS ssn, place AS home, CASE WHEN known THEN years END AS age FROM kept"
    )
    store = Store(tmp_path)
    with Api("--store", store.root) as api, settings(spark, {"spark.weir.reportTo": api.url}):
        table.merge(source)
        with refused("WRITE_REJECTED"):
            table.sql(
                f"INSERT INTO {{t}} SELECT key, '{ssn(78)}', NULL, -years FROM {raw} "
                f"UNION ALL SELECT unread, NULL, NULL, 1 FROM {raw}"
            )
        eventually(lambda: api.read("/writes")["total"] == 2)
        rejected, merged = api.read("/writes")["writes"]
    assert (merged["table"], merged["writeId"]) == (
        f"default.{table.name}",
        table.audit()[0]["write_id"],
    )
    assert (merged["operation"], merged["outcome"], merged["deltaVersion"]) == (
        "MERGE",
        "committed",
        1,
    )
    fields = ["key", "known", "place.street", "place.zip", "region", "tax", "years"]
    assert merged["inputs"] == [{"table": raw, "fields": fields}]
    assert links(merged) == {
        (raw, "key", "id", None),
        (raw, "tax", "ssn", "tokenized"),
        (raw, "place.street", "home.street", "masked"),
        (raw, "place.zip", "home.zip", None),
        (raw, "years", "age", None),
        (raw, "known", "age", True),
    }
    assert (rejected["outcome"], rejected["rowsChecked"], rejected["rowsFailed"]) == (
        "rejected",
        2,
        1,
    )
    assert rejected["rules"] == [
        {"rule": "minimum", "column": "age", "failed": 1, "action": "reject"}
    ]
    assert {link[1:3] for link in links(rejected)} == {
        ("key", "id"),
        ("unread", "id"),
        ("years", "age"),
    }
    assert files_holding(tmp_path, "900-00-") == []


@pytest.mark.newest
def test_a_write_does_not_wait_for_the_servers_answer(spark):
    table = Table(spark)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with settings(spark, {"spark.weir.reportTo": url}):
            table.insert([(1, ssn(1), 30)])
        assert table.counts() == ("committed", 1, 0)
        silent.settimeout(60)
        # Had the write waited, each try would have been given up by now. One is still open.
        is_waiting = False
        while not is_waiting:
            with silent.accept()[0] as connection:
                connection.settimeout(0.2)
                try:
                    while connection.recv(1 << 16):
                        pass
                except TimeoutError:
                    is_waiting = True
                    connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
