"""Last use, the history of writes, and the figures that are made of them."""

import json
import subprocess
import sys

import pytest

from support.api import Api
from support.cli import weir
from support.gate import BREAKING, ORDERS, V1, V2, Clone, with_orders
from support.observations import ago, import_table, observed, uses, write_report
from support.server import eventually, token_entry
from support.store import field, record


def test_lookups_count_for_the_subjects_that_they_mean(store):
    shared = store.add("a-value", V1)["schemaId"]
    store.add("b-value", V1)
    for name in ("c-value", ":.eu:c-value", "listed-value", "crawled-value"):
        store.add(name, V2)
    with Api("--store", store.root) as api:
        for _ in range(3):  # the later ones are answered from memory
            api.get(f"/schemas/ids/{shared}")
        eventually(lambda: "b-value" in uses(store.json("stats")))
        api.get(f"/schemas/ids/{shared}?subject=a-value")
        api.get(f"/schemas/ids/{shared}")
        api.get("/contexts/.eu/subjects/c-value/versions/latest")
        api.get("/subjects/listed-value/versions")
        api.get("/subjects/listed-value/versions/9", 404)
        api.get("/subjects/crawled-value/versions/1", headers={"User-Agent": "weir"})
    usage = store.json("stats")["usage"]
    assert [(each["context"], each["subject"], each["uses"]) for each in usage["mostUsed"]] == [
        ("default", "a-value", 5),
        ("default", "b-value", 4),
        ("eu", "c-value", 1),
    ]
    assert (usage["used"], usage["dead"], usage["neverObserved"]) == (3, 0, 3)


def test_dead_is_not_used_lately_and_never_observed_is_not_dead(store):
    for name in ("old-value", "new-value", "unseen-value"):
        store.add(name, V1)
    with Api("--store", store.root) as api:
        api.send("/usage", {"subject": "new-value", "application": "shop", "access": "write"})
        both = {"subject": ["old-value", "new-value"], "application": "audit", "usedAt": ago(100)}
        assert api.send("/usage", both) == {"recorded": 2}
        api.send("/usage", {"subject": ["unseen-value", "nobody"]}, 404)
        api.send("/usage", {"subject": "unseen-value", "application": "a\nb"}, 422)
        api.send("/usage", {"subject": "unseen-value", "usedAt": "yesterday"}, 422)
        report = api.read("/analytics")
        assert api.read("/analytics?unused_days=101")["usage"]["dead"] == 0
    assert [each["subject"] for each in report["usage"]["deadSubjects"]] == ["old-value"]
    assert (report["usage"]["used"], report["usage"]["neverObserved"]) == (1, 1)
    assert [(each["name"], each["datasets"]) for each in report["producers"]] == [("shop", 1)]
    assert [(each["name"], each["datasets"]) for each in report["consumers"]] == [("audit", 2)]
    assert store.json("stats") == report
    text = store.weir("stats").stdout
    assert "Used in the last 90 days: 1; dead 1, never observed 1" in text
    assert "old-value" in text.split("DEAD")[1].split("MOST USED")[0]


def test_writes_are_listed_once_and_add_up_to_quality(store):
    def rule(count):
        return [{"rule": "pattern", "column": "ssn", "failed": count, "action": "reject"}]

    import_table(store, "main.silver.people")
    lineage = {
        "application": "nightly",
        "inputs": [{"table": "file:/landing/people/", "fields": ["ssn"]}],
        "columns": [{"to": "ssn", "from": "ssn", "protection": "tokenized"}],
    }
    reports = [
        write_report("silver.people", 0, rowsChecked=30, rowsFailed=3, rules=rule(3), **lineage),
        write_report("silver.people", 2, outcome="rejected", rowsChecked=10, rowsFailed=7),
        write_report("silver.people", 40, rowsChecked=999, rules=rule(999), **lineage),
        write_report("t[1]", 1, rowsChecked=5, location="file:///landing/people"),
    ]
    with Api("--store", store.root) as api:
        assert [api.send("/writes", r)["recorded"] for r in [*reports, reports[0]]] == [1] * 4 + [0]
        for change in [{"rowsFailed": -1}, {"outcome": "fine"}, {"table": None}, {"row": "x"}]:
            assert next(iter(change)) in api.send("/writes", reports[1] | change, 422)["message"]

        def listed(query):
            page = api.read(f"/writes?{query}")
            ids = [report["writeId"] for report in reports]
            return page["total"], [ids.index(each["writeId"]) for each in page["writes"]]

        assert listed("") == (4, [0, 3, 1, 2])
        assert listed("table=silver.*&offset=1&limit=1") == (3, [1])
        assert listed("table=t[1]") == (1, [3])
        assert listed("outcome=rejected") == (1, [1])
        assert listed(f"since={ago(1.5)[:19]}Z") == (2, [0, 3])
        latest = api.read("/writes")["writes"][0]
        assert latest["columns"] == [lineage["columns"][0] | {"input": "/landing/people"}]
        assert latest["rules"] == rule(3)
        flow = observed(api)["nightly/silver.people"]
        assert flow["inputs"] == [{"table": "t[1]", "fields": ["ssn"]}]
        report = api.read("/analytics")
        assert len(api.read("/analytics?table=t*")["quality"]) == 1
    people, other = report["quality"]
    counts = [people[key] for key in ("writes", "rejected", "rowsChecked", "failedPercent")]
    assert counts == [2, 1, 40, 25]
    days = [(day["day"], day["failedPercent"]) for day in people["days"]]
    assert days == [(reports[1]["startedAt"][:10], 70), (reports[0]["startedAt"][:10], 10)]
    assert people["rules"] == [{"rule": "pattern", "column": "ssn", "writes": 1, "rowsFailed": 3}]
    assert (other["table"], other["failedPercent"]) == ("t[1]", 0)
    assert uses(report) == {"main.silver.people": 3}
    assert report["coverage"] == {
        "tables": 2,
        "schemas": {"tables": 1, "percent": 50, "missing": ["t[1]"]},
        "contracts": {"tables": 2, "percent": 100, "missing": []},
    }


def test_breaks_are_counted_once_wherever_they_were_stopped(tmp_path):
    store = with_orders(tmp_path, server={"tokens": [token_entry("ci", "editor")]})
    store.add("orders-value", BREAKING, "--mode", "NONE")
    store.edit(f"{ORDERS}/subject.json", compatibilityMode="BACKWARD")
    store.commit()
    saved = store.file(store.report(), "check.json")
    store.git("switch", "main")
    import_table(store, "a.b.c", id="long")
    import_table(store, "a.b.c", id="boolean")
    with Api("--store", store.root) as api:
        assert "WEIR_TOKEN" in weir("report", saved, "--post", api.url, status=2).stderr
        for _ in range(2):
            weir("report", saved, "--post", api.url, env={"WEIR_TOKEN": "ci"})
            api.add("orders-value", BREAKING, 409, token="ci")
            for schema in (BREAKING, record(field("id", "boolean"))):
                body = {"schema": json.dumps(schema)}
                api.post("/subjects/orders-value/versions", body, 409, token="ci")
        breaks = api.read("/analytics?days=14", token="ci")["breaks"]
    sources = {"imported": 1, "api": 1, "registry": 2, "gate": 1}
    assert {key: breaks[key] for key in sources} == sources
    assert {key: sum(day[key] for day in breaks["days"]) for key in sources} == sources
    assert (breaks["total"], breaks["perWeek"], len(breaks["days"])) == (5, 2.5, 14)
    assert breaks["subjects"] == [
        {"subject": "orders-value", "breaks": 4},
        {"subject": "a.b.c", "breaks": 1},
    ]


def test_the_figures_follow_each_commit_as_a_fresh_count_would(tmp_path):
    store = Clone(tmp_path)
    cache = store.root / ".git/weir-census-1.json"

    def stats():
        followed = store.json("stats")
        cache.write_text(cache.read_text()[:-5])
        assert store.json("stats") == followed
        return followed

    assert stats()["totals"] == {"subjects": 0, "versions": 0, "contracts": 0, "flows": 0}
    store.add("orders-value", V1)
    store.edit(f"{ORDERS}/v1/metadata.json", createdAt=ago(31))
    store.commit()
    import_table(store, "a.b.covered")
    import_table(store, "a.b.bare")
    store.weir("declare", "app", "--reads=table:A.B.BARE", "--reads=table:x.y.z")
    assert stats()["coverage"]["schemas"] == {"tables": 2, "percent": 66.67, "missing": ["x.y.z"]}

    store.branch()
    store.add("orders-value", V2)
    contract = {"apiVersion": "v3.1.0", "kind": "DataContract", "version": "1.0.0"}
    contract |= {"id": "a.b.covered", "status": "active", "schema": [{"name": "covered"}]}
    store.write("contracts/a.b.covered.odcs.yaml", contract)
    store.commit()
    report = stats()
    assert report["platforms"] == [
        {"platform": "iceberg", "subjects": 2, "versions": 2},
        {"platform": "kafka", "subjects": 1, "versions": 2},
    ]
    evolution = report["evolution"]
    assert (evolution["newSubjects"], evolution["newVersions"], evolution["perWeek"]) == (
        2,
        1,
        0.23,
    )
    assert [each["subject"] for each in evolution["subjects"]] == ["orders-value"]
    assert report["coverage"]["contracts"]["missing"] == ["a.b.bare", "x.y.z"]

    store.edit(f"{ORDERS}/subject.json", deletedVersions=[1, 2])
    store.git("rm", "-r", "contracts/a.b.covered.odcs.yaml")
    store.commit()
    assert stats()["totals"] == {"subjects": 2, "versions": 2, "contracts": 0, "flows": 1}
    store.git("switch", "main")
    assert stats()["totals"] == {"subjects": 3, "versions": 3, "contracts": 0, "flows": 1}
    assert not list((store.root / ".git").glob("weir-state*"))


@pytest.mark.parametrize(
    ("option", "phrase"),
    [("--days=0", "from 1 to 400"), ("--days=401", "from 1 to 400"), ("--limit=1001", "most 1000")],
)
def test_a_range_that_cannot_be_answered_is_refused(store, option, phrase):
    assert phrase in store.weir("stats", option, status=2).stderr


def in_state(store, sql):
    """In a process of its own: sqlite3 needs a newer libstdc++ than some wheels load first."""
    command = [sys.executable, "-m", "sqlite3", store.root / ".git/weir-state.sqlite", sql]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def test_old_observations_expire_but_a_subjects_last_use_stays(store):
    store.add("old-value", V1)
    with Api("--store", store.root) as api:
        api.send("/usage", {"subject": "old-value", "application": "gone", "usedAt": ago(900)})
        api.send("/writes", write_report("old", 401, inputs=[{"table": "/files/2020"}]))
        api.send("/writes", write_report("new", 399))
    in_state(store, "UPDATE flow_parts SET seen_at = 0 WHERE flow != 'spark/new'")
    with Api("--store", store.root) as api:
        eventually(lambda: api.read("/writes")["total"] == 1)
        assert list(observed(api)) == ["spark/new"]
    assert store.json("stats")["usage"]["dead"] == 1
    assert in_state(store, "SELECT table_name FROM write_days") == "('new',)"
    assert in_state(store, "SELECT count(*) FROM write_lineage") == "(1,)"
    assert in_state(store, "SELECT * FROM uses WHERE name LIKE '/%'") == ""
