"""OpenLineage events, from its own Python client."""

import gzip
import itertools
import json
import uuid

import pytest
from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import (
    DatasetEvent,
    InputDataset,
    Job,
    JobEvent,
    OutputDataset,
    Run,
    RunEvent,
    RunState,
    StaticDataset,
)
from openlineage.client.facet_v2 import (
    column_lineage_dataset as lineage,
)
from openlineage.client.facet_v2 import (
    job_type_job,
    ownership_job,
    source_code_location_job,
    sql_job,
    symlinks_dataset,
)
from openlineage.client.serde import Serde
from openlineage.client.transport.http import HttpCompression, HttpConfig, HttpTransport

from support.api import PREFIX, Api
from support.observations import ago, import_table, observed, uses, write_report
from support.server import eventually
from support.store import Store, field, record

KAFKA, UNITY = "kafka://broker:9092", "unitycatalog://uc"
ORDERS = {"topic": "orders", "platform": "kafka", "location": "broker:9092"}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("lineage"))
    store.add("clicks-value", record(field("id")))
    import_table(store, "lake.Sales.Daily")
    with Api("--store", store.root) as server:
        yield store, server


@pytest.fixture
def api(served):
    return served[1]


def emit(api, *events):
    config = HttpConfig(url=api.url, compression=HttpCompression.GZIP, session=api.session)
    client = OpenLineageClient(transport=HttpTransport(config))
    for event in events:
        client.emit(event)


def run_event(job, state="COMPLETE", second=0, run=None, facets=None, inputs=(), outputs=()):
    return RunEvent(
        eventType=RunState[state],
        eventTime=f"2026-03-01T08:30:{second:02}.123456+01:00",
        run=Run(run or str(uuid.uuid4())),
        job=Job("etl", job, facets),
        inputs=list(inputs),
        outputs=list(outputs),
    )


def topics(*names):
    return [InputDataset(KAFKA, name) for name in names]


def topics_read(api, job):
    return [each["topic"] for each in observed(api)[f"etl/{job}"]["inputs"]]


def from_orders(name, kind="DIRECT", masking=False):
    step = lineage.Transformation(kind, masking=masking)
    return lineage.InputField(KAFKA, "orders", name, [step])


def table_of(filters=(), **columns):
    fields = {name: lineage.Fields(inputs) for name, inputs in columns.items()}
    facet = lineage.ColumnLineageDatasetFacet(fields, list(filters))
    return OutputDataset(UNITY, "main.bronze.orders", facets={"columnLineage": facet})


def test_a_run_becomes_a_flow_with_its_columns_and_without_its_secrets(served):
    store, api = served
    facets = {
        "jobType": job_type_job.JobTypeJobFacet("BATCH", "AIRFLOW", "TASK"),
        "ownership": ownership_job.OwnershipJobFacet([ownership_job.Owner("team:sales")]),
        "sourceCodeLocation": source_code_location_job.SourceCodeLocationJobFacet(
            "git", "https://bot:hunter2@git.example.com/etl.git"
        ),
        "sql": sql_job.SQLJobFacet("SELECT 'hunter2'"),
    }
    table = table_of(
        [from_orders("day", "INDIRECT")],
        id=[from_orders("id"), from_orders("kind", "INDIRECT")],
        card=[from_orders("pan", masking=True)],
    )
    emit(api, run_event("load", facets=facets, inputs=topics("orders"), outputs=[table]))
    assert observed(api)["etl/load"] == {
        "name": "etl/load",
        "kind": "job",
        "type": "airflow",
        "owner": "team:sales",
        "code": "https://git.example.com/etl.git",
        "inputs": [ORDERS | {"fields": ["day", "id", "kind", "pan"]}],
        "outputs": [
            {
                "table": "main.bronze.orders",
                "platform": "unity-catalog",
                "location": "uc",
                "columns": [
                    {"to": "card", "input": "orders", "from": "pan", "protection": "masked"},
                    {"to": "id", "input": "orders", "from": "id"},
                    {"to": "id", "input": "orders", "from": "kind", "indirect": True},
                ],
            }
        ],
    }
    kept = b"".join(file.read_bytes() for file in (store.root / ".git").glob("weir-state*"))
    assert b"team:sales" in kept
    assert b"hunter2" not in kept


def test_the_events_of_a_run_merge_alike_in_any_order_and_however_often(api):
    flows = []
    for number, order in enumerate(itertools.permutations(range(3))):
        job, run = f"order{number}", str(uuid.uuid4())
        events = [
            run_event(f"{job}-unnamed", "START", 1, run, inputs=topics("orders", "rates")),
            run_event(job, "RUNNING", 2, run, outputs=[table_of(old=[from_orders("a")])]),
            run_event(job, "COMPLETE", 3, run, outputs=[table_of(new=[from_orders("b")])]),
        ]
        emit(api, *(events[i] for i in order * 2))
        assert f"etl/{job}-unnamed" not in observed(api)
        flows.append(observed(api)[f"etl/{job}"] | {"name": ""})
    assert all(flow == flows[0] for flow in flows)
    assert flows[0]["inputs"] == [ORDERS | {"fields": ["b"]}, ORDERS | {"topic": "rates"}]
    assert flows[0]["outputs"][0]["columns"] == [{"to": "new", "input": "orders", "from": "b"}]


def test_a_deleted_facet_is_gone(api):
    run = str(uuid.uuid4())
    deleted = table_of(id=[from_orders("id")])
    deleted.facets["columnLineage"]._deleted = True
    first = run_event("undo", "START", 1, run, outputs=[table_of(id=[from_orders("id")])])
    emit(
        api, run_event("undo", second=2, run=run, inputs=topics("orders"), outputs=[deleted]), first
    )
    flow = observed(api)["etl/undo"]
    assert flow["inputs"] == [ORDERS]
    assert "columns" not in flow["outputs"][0]


def test_only_a_completed_run_takes_anything_away(api):
    emit(api, run_event("moving", second=1, inputs=topics("a", "b")))
    revision = api.read("/lineage/observed")["revision"]
    emit(api, *(run_event("moving", "FAIL", 2, inputs=topics("a")) for _ in range(40)))
    emit(api, run_event("moving", second=3, inputs=topics("b", "a")))
    assert api.read("/lineage/observed")["revision"] == revision
    emit(api, run_event("moving", "START", 4, inputs=topics("c")))
    assert topics_read(api, "moving") == ["a", "b", "c"]
    emit(api, run_event("moving", second=5, inputs=topics("d")))
    emit(api, run_event("moving", second=0, inputs=topics("late")))
    assert topics_read(api, "moving") == ["d"]
    assert api.read("/lineage/observed")["revision"] > revision

    api.call("DELETE", "/lineage/observed/etl%2Fmoving", 200)
    assert "etl/moving" not in observed(api)
    api.call("DELETE", "/lineage/observed/etl%2Fmoving", 404)


def test_the_latest_job_event_holds_beside_the_runs(api):
    for days, topic in [(1, "new"), (2, "old")]:
        emit(api, JobEvent(eventTime=ago(days), job=Job("etl", "static"), inputs=topics(topic)))
    emit(api, run_event("static", inputs=topics("run")))
    assert topics_read(api, "static") == ["new", "run"]


def test_a_symlink_names_the_table_at_a_path_for_every_job(api):
    def links(namespace, name):
        identifier = symlinks_dataset.Identifier(namespace, name, "TABLE")
        return {"symlinks": symlinks_dataset.SymlinksDatasetFacet([identifier])}

    files = [InputDataset("s3a://lake", "/daily/"), InputDataset("file", "/wh/t")]
    emit(api, run_event("reader", inputs=files))
    assert observed(api)["etl/reader"]["inputs"] == [
        {"table": "/wh/t"},
        {"table": "s3://lake/daily"},
    ]
    daily = StaticDataset("s3://lake", "daily", facets=links("hive://hms:9083", "sales.daily"))
    emit(api, DatasetEvent(eventTime=ago(0), dataset=daily))
    written = OutputDataset("file", "/wh/t", facets=links("file:/wh", "default.t"))
    emit(api, run_event("writer", outputs=[written]))
    assert observed(api)["etl/reader"]["inputs"] == [
        {"table": "default.t"},
        {"table": "sales.daily", "platform": "hive", "location": "hms:9083"},
    ]
    # The store spells it with its catalog, and in other letters.
    assert uses(api.read("/analytics?unused_days=36500"))["lake.Sales.Daily"] == 1


def test_a_run_counts_as_one_use_of_its_topic(api):
    run = str(uuid.uuid4())
    emit(
        api, *(run_event("use", s, 0, run, inputs=topics("clicks")) for s in ("START", "COMPLETE"))
    )
    usage = api.read("/analytics?unused_days=36500")["usage"]["mostUsed"]
    (clicks,) = (each for each in usage if each["subject"] == "clicks-value")
    assert (clicks["uses"], clicks["lastUsedAt"]) == (1, "2026-03-01T07:30:00.123Z")


@pytest.mark.parametrize(
    ("namespace", "name", "expected"),
    [
        ("postgres://me:p;w@db:5432", "a.b.c", ("table", "a.b.c", "postgresql", "db:5432")),
        ("snowflake://org-acct", "A.B.C", ("table", "A.B.C", "snowflake", "org-acct")),
        ("bigquery", "p.d.t", ("table", "p.d.t", "bigquery")),
        ("redshift://c.eu:5439", "a.b.c", ("table", "a.b.c", "redshift", "c.eu:5439")),
        ("arn:aws:glue:eu:1", "table/db/t", ("table", "db.t", "glue", "arn:aws:glue:eu:1")),
        ("sqlserver://h;password=p@w", "a.b", ("table", "a.b", "sqlserver", "h")),
        ("abfss://box@acct.example", "/a", ("table", "abfss://box@acct.example/a")),
        ("dbfs", "/mnt/a", ("table", "dbfs:/mnt/a")),
        ("pubsub", "topic:p:t", ("topic", "topic:p:t", "pubsub")),
    ],
)
def test_names_become_the_stores(api, namespace, name, expected):
    job = str(uuid.uuid4())
    emit(api, run_event(job, inputs=[InputDataset(namespace, name)]))
    keys = (expected[0], "platform", "location")
    assert observed(api)[f"etl/{job}"]["inputs"] == [dict(zip(keys, expected[1:], strict=False))]


def test_a_batch_keeps_its_good_events_and_says_what_is_wrong_with_the_others(api):
    good = Serde.to_dict(run_event("batch", inputs=topics("a")))
    faults = {
        "an event is an object": 7,
        "'eventTime'": good | {"eventTime": "2026-02-30T00:00:00Z"},
        "'eventType'": good | {"eventType": "DONE"},
        "run: 'runId'": good | {"run": {}},
        "job: 'name'": good | {"job": {"namespace": "etl"}},
        "'job' or a 'dataset'": {"eventTime": ago(0)},
        "'outputs' must be a list": good | {"outputs": {}},
        "inputs[1]: name: a name holds no control": good
        | {"inputs": [{"namespace": KAFKA, "name": name} for name in ("b", "\x1b[2J")]},
    }
    reply = api.send("/lineage/batch", [*faults.values(), good])
    assert (reply["status"], reply["summary"]["successful"]) == ("partial_success", 1)
    for failure, (phrase, event) in zip(reply["failed_events"], faults.items(), strict=True):
        assert phrase in failure["reason"]
        api.send("/lineage", event, 422 if isinstance(event, dict) else 400)
    assert topics_read(api, "batch") == ["a"]


def test_gzip_is_checked_and_bounded(api):
    def post(data, status, encoding="gzip"):
        headers = {"Content-Encoding": encoding}
        return api.request("POST", f"{PREFIX}/lineage", status, data=data, headers=headers).text

    text = json.dumps(Serde.to_dict(run_event("zipped"))).encode()
    post(gzip.compress(text[:9]) + gzip.compress(text[9:]), 200)
    assert "cut short" in post(gzip.compress(text)[:-3], 400)
    assert "damaged" in post(text, 400)
    assert "only Content-Encoding" in post(text, 400, "br")
    assert "16 MiB" in post(gzip.compress(b" " * (17 << 20) + text, 1), 413)


def test_a_field_is_followed_through_a_run_and_a_governed_write(store):
    store.add("orders-value", record(field("pan"), field("note")))
    import_table(store, "main.bronze.orders", card="string", note="string")
    import_table(store, "main.silver.Cards", token="string", note="string")
    bronze = table_of(card=[from_orders("pan")], note=[from_orders("note")])
    write = write_report(
        "silver.cards",
        inputs=[{"table": "bronze.orders", "fields": ["card", "note"]}],
        columns=[{"from": "card", "to": "token"}, {"from": "note", "to": "note"}],
    )
    with Api("--store", store.root) as api:
        emit(api, run_event("load", inputs=topics("orders"), outputs=[bronze]))
        api.send("/writes", write)

        def reached():
            impacted = api.read("/graph/downstream?subject=orders-value&field=pan")["impacted"]
            return {each["name"]: each["columns"] for each in impacted if each["label"] == "Table"}

        eventually(lambda: len(reached()) == 2)
        assert reached() == {"main.bronze.orders": ["card"], "main.silver.Cards": ["token"]}
