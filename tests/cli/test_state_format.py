"""A state file, and the store of discovered schemas that it belongs to, as Weir 0.1.0 wrote them.
Every later release must pass: never rewrite data/state-v1."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.receivers import web_server
from support.store import Store
from support.watch import Watching, alerts_of

WRITTEN = Path(__file__).parent / "data" / "state-v1"
# Observations expire, so the copy's times are moved up to today.
REJUVENATE = """
import sqlite3, sys, time
with sqlite3.connect(sys.argv[1]) as db:
    (then,) = db.execute("SELECT max(created_at) FROM jobs").fetchone()
    days = (int(time.time() * 1000) - then) // 86_400_000
    for table, column in db.execute(
        "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c "
        "WHERE t.type = 'table' AND (c.name GLOB '*_at' OR c.name = 'day')"
    ).fetchall():
        by = days if column == "day" else days * 86_400_000
        db.execute(f"UPDATE {table} SET {column} = {column} + {by}")
"""


def python(script, file):
    subprocess.run([sys.executable, "-c", script, file], check=True)


@pytest.fixture
def old(tmp_path):
    store = Store(tmp_path, init=False)
    shutil.copytree(WRITTEN, tmp_path, dirs_exist_ok=True)
    store.git("init")
    store.git("add", ".")
    store.git("commit", "-m", "As released")
    store.state_file = (tmp_path / "weir-state.sqlite").rename(
        store.root / ".git/weir-state.sqlite"
    )
    return store


def test_all_that_it_holds_is_there_and_its_work_goes_on(old):
    python(REJUVENATE, old.state_file)
    with web_server() as hook, Watching("--store", old.root, env={"HOOK": hook.url}) as server:
        first = server.read("/discovery/status/1")
        assert (first["status"], first["summary"]["added"]) == ("succeeded", 3)
        assert server.finished({"job_id": 3})["summary"]["changed"] == 1  # it was waiting
        server.await_alerts()
        (drift,) = server.read("/alerts")["drifts"]
        assert (drift["state"], drift["fields"][0]["field"]) == ("open", "note")

        (write,) = server.read("/writes")["writes"]
        assert (write["table"], write["rowsFailed"]) == ("main.silver.customers", 3)
        flows = {flow["name"] for flow in server.read("/lineage/observed")["flows"]}
        assert flows == {"billing", "nightly/main.silver.customers", "airflow/load"}
    # The one that had not been delivered, and none for the same drift again.
    assert [alert["title"].split(":")[0] for alert in alerts_of(hook)] == [
        "Drift 1 in apis/orders.avsc"
    ]


def test_the_discovered_schemas_keep_their_ids(old):
    assert old.json("check")["findings"] == []
    formats = {old.json("show", s["subject"])["schemaType"] for s in old.json("list")["subjects"]}
    assert formats == {"AVRO", "BIGQUERY", "GRAPHQL", "ICEBERG", "OPENAPI", "SPARK", "SQL"}
    assert old.json("import", "apis", "--dry-run")["summary"]["unchanged"] == 2


@pytest.mark.parametrize(
    ("change", "said"),
    [("user_version = 999", "upgrade Weir"), ("application_id = 7", "not Weir's")],
)
def test_a_file_that_it_does_not_know_is_left_alone(old, change, said):
    script = f"import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute('PRAGMA {change}').close()"
    python(script, old.state_file)
    before = old.state_file.read_bytes()
    assert said in old.weir("serve", "--port", "0", status=2).stderr
    assert old.state_file.read_bytes() == before
