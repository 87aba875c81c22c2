"""The mirror and users' Cypher. What needs a real Neo4j runs with --full."""

import json
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.api import Api
from support.cli import weir
from support.cypher_docs import documented_cypher
from support.neo4j import neo4j_server
from support.postgres import free_port
from support.server import eventually
from support.shop import BRONZE, FLOWS, Shop, reader
from support.store import NO_GIT_CONFIG, field, record

CSV = "FROM 'file:///kept.csv' AS row RETURN row"
REFUSED = {
    f"LOAD CSV {CSV}": "LOAD is not allowed",
    f"WITH 1 AS a\nload /* */ csv {CSV}": "line 2: LOAD",
    f"WITH 'a\\\\' AS a LOAD CSV {CSV}": "LOAD is not allowed",
    f"WITH 1 AS a // note\rLOAD CSV {CSV}": "LOAD is not allowed",
    f"CALL {{ LOAD CSV {CSV} }} RETURN row": "LOAD is not allowed",
    f"WITH 1 AS a LO\\u0041D CSV {CSV}": "\\u is not allowed",
    f"WITH 1 AS a\u00a0LOAD CSV {CSV}": "plain ASCII",
    f"WITH 1. LOAD CSV {CSV}": "LOAD CSV is not allowed",
    "CALL db.labels() YIELD label RETURN label": "procedures",
    "CALL `db`.labels() YIELD label RETURN label": "procedures",
    "RETURN apoc . `text`.join([], '')": "functions of 'apoc.text'",
    "MATCH (n) DETACH DELETE n": "DETACH is not allowed",
    "MATCH (n) SET n.a = 1 RETURN n": "SET is not allowed",
    "SHOW TRANSACTIONS": "SHOW is not allowed",
    "TERMINATE TRANSACTIONS 'neo4j-transaction-1'": "TERMINATE is not allowed",
    "USE system RETURN 1": "USE is not allowed",
    "PROFILE RETURN 1": "a query starts with",
    "RETURN 1; RETURN 2": "only one statement",
    "RETURN 1 AS a UNION RETURN 2 AS a } RETURN a": "a bracket closes none",
    "MATCH (n)": "ends with RETURN",
    "RETURN 'a": "not closed",
    " // nothing": "empty",
}


class Mirrored(Shop):
    env = None

    def weir(self, *args, status=0):
        return weir(
            *args, "--store", self.root, status=status, env=NO_GIT_CONFIG | (self.env or {})
        )

    def rows(self, cypher, **parameters):
        given = [f"--param={name}={json.dumps(value)}" for name, value in parameters.items()]
        return self.json("query", cypher, *given)["rows"]


@pytest.fixture(scope="module")
def neo4j(request):
    if not request.config.getoption("--full"):
        pytest.skip("Neo4j takes half a minute to start; run with --full")
    with neo4j_server() as server:
        yield server


@pytest.fixture
def own(shop, neo4j, tmp_path):
    neo4j.run("MATCH (n) DETACH DELETE n")
    store = Mirrored(tmp_path, source=shop.root)
    store.env = neo4j.env
    store.settle(neo4j=neo4j.settings(batchSize=7, query={"timeoutSeconds": 120}))
    return store


def assert_mirrors(neo4j, store):
    def shown(*parts):
        *names, properties = parts
        return json.dumps([names, properties | {"weirDigest": None}], sort_keys=True)

    nodes, edges = store.export()
    held = neo4j.run("MATCH (n:Weir) RETURN [l IN labels(n) WHERE l <> 'Weir'], properties(n)")
    assert sorted(shown(*row) for row in held) == sorted(
        shown([n["label"]], n["properties"]) for n in nodes
    )
    wanted = [shown(e["from"], e["type"], e["to"], e["properties"]) for e in edges]
    wanted += [
        shown(e["to"], "CONSUMED_BY", e["from"], e["properties"])
        for e in edges
        if e["type"] in ("CONSUMES_FROM", "READS_FROM")
    ]
    held = neo4j.run("MATCH (a:Weir)-[r]->(b:Weir) RETURN a.id, type(r), b.id, properties(r)")
    assert sorted(shown(*row) for row in held) == sorted(wanted)


def test_what_may_not_run_is_refused_before_neo4j_is_asked(store):
    (store.root / "weir.yaml").write_text(
        f"formatVersion: 1\nneo4j: {{url: 'http://127.0.0.1:{free_port()}'}}"
    )
    for cypher, why in REFUSED.items():
        assert why in store.weir("query", cypher, status=2).stderr, cypher
    for cypher in documented_cypher().values():
        assert "Neo4j: " in store.weir("query", cypher, status=2).stderr, cypher


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("{url: 'bolt://localhost'}", "https:// or http://"),
        ("{url: 'http://localhost', user: a, password: hunter2}", "${"),
        ("{url: 'http://localhost', query: {maxrow: 1}}", "did you mean 'maxRows'"),
    ],
)
def test_wrong_settings_say_why(store, settings, message):
    (store.root / "weir.yaml").write_text(f"formatVersion: 1\nneo4j: {settings}")
    error = store.weir("graph", "sync", status=2).stderr
    assert "line 2" in error
    assert message in error
    assert "hunter2" not in error


def test_the_mirror_takes_only_what_has_changed_and_leaves_other_data(own, neo4j):
    neo4j.run("CREATE (:Table {id: 'mine'})")
    assert own.json("graph", "sync")["nodesUnchanged"] == 0
    assert_mirrors(neo4j, own)
    assert own.json("graph", "sync")["nodesWritten"] == 0

    odd = "x'}) DETACH DELETE n //`\"é"
    own.declare(
        [reader("billing", {"topic": "orders"}, "id"), reader(odd, {"topic": "idle"}), *FLOWS[2:]]
    )
    done = own.json("graph", "sync")
    assert done["nodesRemoved"] == 1
    assert 0 < done["nodesWritten"] < done["nodesUnchanged"] / 2
    assert_mirrors(neo4j, own)
    assert neo4j.run("MATCH (n {id: 'mine'}) RETURN count(n)") == [[1]]


def test_a_lost_node_comes_back_and_a_rebuild_mends_the_rest(own, neo4j):
    own.weir("graph", "sync")
    neo4j.run("MATCH (n:KafkaTopic|Application) DETACH DELETE n")
    own.weir("graph", "sync")
    assert_mirrors(neo4j, own)
    neo4j.run(
        "MATCH (n:Table)<-[r:DEFINES]-(s) SET n.name = 'edited' "
        "DELETE r CREATE (n)-[:WRITES_TO]->(s)"
    )
    own.weir("graph", "sync", "--rebuild")
    assert_mirrors(neo4j, own)


def test_the_documented_cypher_gives_the_built_in_answers(own, neo4j):
    money = {"type": "record", "name": "Money", "fields": [field("cents")]}
    own.add("Money", money)
    own.add("refunds-value", record(field("sum", "Money")))
    with Api("--store", own.root, env=neo4j.env) as api:
        for subject, days in (("idle-value", 40), (BRONZE, 10)):
            moment = (datetime.now(UTC) - timedelta(days=days)).isoformat()
            api.send("/usage", {"subject": subject, "usedAt": moment}, None)
    own.weir("graph", "sync")
    queries = documented_cypher()
    asked = set()

    def agree(heading, nodes, **parameters):
        asked.add(heading)
        ids = sorted(node["id"] for node in nodes)
        assert ids
        assert sorted(row[0] for row in own.rows(queries[heading], **parameters)) == ids

    for subject in ("orders-value", BRONZE, "Money"):
        agree("Downstream of a schema", own.json("impact", subject)["impacted"], subject=subject)
    for path in ("amount", "email", "customer"):
        traced = own.json("lineage", "orders-value", "--field", path, "--direction", "downstream")
        agree("Downstream of a field", traced["nodes"], subject="orders-value", field=path)
    agree(
        "The tables that feed a topic",
        own.json("graph", "feeds", "alerts")["tables"],
        topic="alerts",
    )
    way = own.json("graph", "path", "orders", "main.gold.forecast")["nodes"]
    agree("The path from a topic to a table", way, topic="orders", table="main.gold.forecast")
    pii = own.json("graph", "pii", status=1)
    agree("Schemas with personal data", pii["schemas"])
    for fault in ("untokenized", "untagged"):
        agree(f"Where it flows {fault}", [each for each in pii["exposures"] if each[fault]])
    agree("Unused schemas", own.json("graph", "unused", "--days", 30)["unused"], days=30)
    drifted = own.json("graph", "drift", status=1)["drifted"]
    assert (
        own.rows(queries["Links that drift"])
        == [[d["subject"], d["follows"]] for d in drifted]
        != []
    )
    assert asked | {"Links that drift"} == queries.keys()


def test_neo4j_alone_would_read_the_file_and_harmless_words_pass(own, neo4j):
    (neo4j.home / "import/kept.csv").write_text("kept\n")
    assert neo4j.run(f"LOAD CSV {CSV}") == [[["kept"]]]
    assert "kept" not in own.weir("query", f"LOAD CSV {CSV}", status=2).stdout
    harmless = (
        "WITH {load: 'LOAD CSV', call: 1} AS `set` "
        "RETURN `set`.load, date.truncate('year', date('2020-05-01')); // CREATE"
    )
    assert own.rows(harmless) == [["LOAD CSV", "2020-01-01"]]
    assert "SyntaxError" in own.weir("query", "MATCH (n RETURN n) RETURN n", status=2).stderr
    assert "by zero" in own.weir("query", "UNWIND [1, 0] AS i RETURN 1 / i", status=2).stderr


@pytest.mark.parametrize("cypher", [f"CALL {{ LOAD CSV {CSV} }} RETURN row", "CALL db.labels()"])
def test_the_plan_would_stop_what_the_text_did_not_show(own, neo4j, cypher):
    """No text is known to get that far, so a stand-in answers with the real plan of another."""
    real = neo4j.session.post(
        f"{neo4j.url}/db/neo4j/query/v2", json={"statement": f"EXPLAIN {cypher}"}
    )
    asked = []

    class Planner(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(real.status_code)
            self.end_headers()
            self.wfile.write(real.content)

    with HTTPServer(("127.0.0.1", 0), Planner) as planner:
        threading.Thread(target=planner.serve_forever, daemon=True).start()
        own.settle(neo4j={"url": f"http://127.0.0.1:{planner.server_port}"})
        error = own.weir("query", "RETURN 1", status=2).stderr
        planner.shutdown()
    assert "is not allowed" in error
    assert [(body["statement"].split()[0], body["accessMode"]) for body in asked] == [
        ("EXPLAIN", "READ")
    ]


@pytest.mark.parametrize(
    ("ending", "rows", "truncated"),
    [
        ("RETURN i", [1, 2, 3], True),
        ("RETURN i SKIP 1 LIMIT 3 // all", [2, 3, 4], False),
        ("RETURN i LIMIT $many * 2", [1, 2, 3], True),
        ("WITH i LIMIT 5 RETURN i AS limit ORDER BY i DESC", [5, 4, 3], True),
        ("WITH i LIMIT 9 RETURN i / 5 AS `a``b` UNION RETURN 7 AS `a``b`", [0, 1, 7], False),
    ],
)
def test_rows_are_limited_in_neo4j(own, neo4j, ending, rows, truncated):
    own.settle(neo4j=neo4j.settings(query={"maxRows": 3, "timeoutSeconds": 120}))
    result = own.json(
        "query", f"UNWIND range(1, 1000000000) AS i {ending}", "--param=many=1000000000"
    )
    assert ([row[0] for row in result["rows"]], result["truncated"]) == (rows, truncated)


def test_a_slow_query_is_ended_in_neo4j(own, neo4j):
    own.settle(neo4j=neo4j.settings(query={"timeoutSeconds": 2}))
    endless = "UNWIND range(1, 1000000000) AS i UNWIND range(1, i) AS j RETURN sum(j % 2)"
    neo4j.run("EXPLAIN " + endless)
    error = own.weir("query", endless, status=2).stderr
    assert "more than 2 s" in error
    assert "still be running" not in error
    running = "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery CONTAINS $text RETURN *"
    eventually(lambda: not neo4j.run(running, text=endless), 60)


def test_a_wrong_password_is_not_shown(own):
    own.env = {"NEO4J_PASSWORD": "not-the-password"}
    error = own.weir("query", "RETURN 1", status=2).stderr
    assert "Unauthorized" in error
    assert "not-the-password" not in error


def test_the_server_keeps_the_mirror_up_to_date(own, neo4j):
    def count(api):
        query = {
            "query": "MATCH (s:Schema {subject: $s}) RETURN count(s)",
            "parameters": {"s": "new-value"},
        }
        return api.send("/graph/query", query)["rows"][0][0]

    def is_mirrored(api):
        status = api.read("/graph/summary")["neo4j"]
        return not status["pending"] and status["commit"] == own.git("rev-parse", "HEAD").strip()

    with Api("--store", own.root, env=neo4j.env) as api:
        assert count(api) == 0
        api.add("new-value", record(field("id")))
        eventually(lambda: count(api) == 1, 120)
        eventually(lambda: is_mirrored(api), 120)
        neo4j.run("MATCH ()-[r]->() DELETE r")
        assert api.send("/graph/sync", {"rebuild": True}, 202)["neo4j"]["pending"]
        eventually(lambda: is_mirrored(api), 120)
    assert_mirrors(neo4j, own)
