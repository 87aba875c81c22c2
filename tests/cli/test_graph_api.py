"""The /graph routes, on a graph that follows the store and what is observed."""

import socket
from datetime import UTC, datetime, timedelta

import pytest

from support.api import Api
from support.postgres import free_port
from support.server import eventually
from support.shop import BRONZE, LINEAGE, SILVER, names, reader
from support.store import field, record


@pytest.fixture(scope="module")
def api(shop, tmp_path_factory):
    with Api("--store", shop.copy(tmp_path_factory.mktemp("api")).root) as server:
        yield server


def fresh(api, path, **query):
    """A slow build is not waited for."""
    return eventually(lambda: not (reply := api.read(path, params=query))["stale"] and reply)


@pytest.mark.parametrize(
    ("path", "query", "command"),
    [
        ("downstream", {"subject": "orders-value"}, "impact orders-value"),
        (
            "downstream",
            {"node": f"field:schema:delta:{SILVER}#total"},
            f"impact {SILVER} --field total",
        ),
        (
            "lineage",
            {"subject": BRONZE, "depth": 2, "columns": "true"},
            f"lineage {BRONZE} --depth 2 --columns",
        ),
        ("feeds", {"topic": "alerts"}, "graph feeds alerts"),
        ("path", {"from": "orders", "to": "pager"}, "graph path orders pager"),
        ("pii", {}, "graph pii"),
        ("drift", {}, "graph drift"),
    ],
)
def test_the_api_answers_as_the_command_does(api, shop, path, query, command):
    age = {"commit": shop.git("rev-parse", "HEAD").strip(), "stale": False}
    assert (
        api.read(f"/graph/{path}", params=query) == shop.json(*command.split(), status=(0, 1)) | age
    )


def test_a_neighbourhood_says_what_it_leaves_out(api, shop):
    near = api.read("/graph/lineage?node=topic:default:orders&depth=1&direction=downstream")
    more = {node["name"]: node["more"] for node in near["nodes"]}
    assert more["orders"] == {"upstream": 1, "downstream": 0}
    assert more[BRONZE] == {"upstream": 1, "downstream": 2}
    assert not near["truncated"]
    cut = api.read("/graph/lineage?subject=orders&limit=2&direction=downstream")
    assert (len(cut["nodes"]), cut["truncated"]) == (3, True)
    drawn = shop.weir("impact", "orders", "--format", "dot").stdout
    assert api.read("/graph/downstream?subject=orders&diagram=dot")["diagram"] == drawn


def test_counts_search_and_one_node(api):
    summary = api.read("/graph/summary")
    assert [summary["nodes"][label] for label in ("Schema", "Table", "Application")] == [5, 5, 4]
    assert summary["pii"] == {"schemas": 3, "untokenized": 3, "untagged": 4}
    assert (summary["driftingLinks"], summary["neo4j"]) == (1, None)
    found = api.read("/graph/nodes?q=GOLD&label=Table&limit=1")
    assert (found["total"], len(found["nodes"])) == (3, 1)
    node = api.read(f"/graph/node?id=table:delta:{SILVER}")
    assert [each["name"] for each in node["fields"]] == ["id", "total", "contact"]


@pytest.mark.parametrize(
    ("target", "status", "message"),
    [
        ("lineage", 422, "'subject' and 'node'"),
        ("lineage?subject=nothing", 404, "'nothing'"),
        ("lineage?subject=orders&direction=up", 422, "upstream"),
        ("downstream?subject=orders&depth=-1", 422, "'depth'"),
        ("nodes?label=Tabel", 422, "did you mean 'Table'"),
        ("path?from=orders", 422, "'to'"),
    ],
)
def test_a_wrong_question_says_why(api, target, status, message):
    assert message in api.read(f"/graph/{target}", status)["message"]


def test_it_follows_commits_and_observations_and_outlasts_a_bad_commit(shop, tmp_path):
    own = shop.copy(tmp_path)
    with Api("--store", own.root) as api:

        def consumers():
            reply = fresh(api, "/graph/downstream", subject="idle-value")
            return names(reply["impacted"], "Application")

        assert consumers() == []
        own.declare([reader("declared", {"topic": "idle"})])
        assert consumers() == ["declared"]
        api.send("/usage", {"subject": "idle-value", "application": "observed"}, None)
        assert consumers() == ["declared", "observed"]

        own.write(LINEAGE, "[")
        own.commit()
        assert LINEAGE in eventually(lambda: api.read("/graph/summary")["error"])
        kept = api.read("/graph/downstream?subject=idle-value")
        assert (kept["stale"], len(kept["impacted"])) == (True, 3)
        own.declare([])
        assert consumers() == ["observed"]


def test_never_observed_is_not_unused(shop, tmp_path):
    own = shop.copy(tmp_path)
    with Api("--store", own.root) as api:
        for subject, days in (("idle-value", 40), ("orders-value", 10)):
            moment = (datetime.now(UTC) - timedelta(days=days, hours=1)).isoformat()
            api.send("/usage", {"subject": subject, "usedAt": moment}, None)
        report = api.read("/graph/unused?days=30")
        assert [(each["subject"], each["idleDays"]) for each in report["unused"]] == [
            ("idle-value", 40)
        ]
        assert [each["subject"] for each in report["unobserved"]] == [BRONZE, SILVER]
    listed = own.weir("graph", "unused", "--days", 5).stdout
    assert [line.split()[0] for line in listed.splitlines()[1:3]] == [
        "idle-value@1",
        "orders-value@2",
    ]


def test_a_neo4j_that_is_down_holds_up_nothing(shop, tmp_path):
    own = shop.copy(tmp_path)
    own.settle(neo4j={"url": f"http://127.0.0.1:{free_port()}"})
    with Api("--store", own.root) as api:
        api.add("new-value", record(field("id")))
        assert names(fresh(api, "/graph/downstream", subject="new-value")["impacted"]) == ["new"]
        assert "Neo4j" in eventually(lambda: api.read("/graph/summary")["neo4j"]["error"])
        api.send("/graph/query", {"query": "RETURN 1"}, 502)
        assert "the mirror is behind" in api.log()


def test_a_neo4j_that_hangs_does_not_keep_the_server_from_stopping(shop, tmp_path):
    own = shop.copy(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        own.settle(neo4j={"url": f"http://127.0.0.1:{silent.getsockname()[1]}"})
        with Api("--store", own.root) as api, silent.accept()[0]:
            api.add("new-value", record(field("id")))
            api.stop()
