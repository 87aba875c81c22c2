"""Jobs, events and alerts under a running server."""

import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from support.receivers import web_server
from support.server import Server, eventually
from support.sources.base import Column, Table
from support.sources.folder import Folder
from support.sources.iceberg_rest import IcebergRest
from support.sources.postgresql import Postgres
from support.store import Store, field, record
from support.watch import Watching, alerts_of, configure

EACH_SECOND = "* * * * * *"
ID = Column("id", "long", required=True)
BEFORE, AFTER = Table("orders", [ID, Column("note")]), Table("orders", [ID])


@pytest.fixture
def platform(platform_server, tmp_path):
    with ExitStack() as stack:

        def opened(kind, *tables):
            made = kind(platform_server(kind), tmp_path)
            stack.callback(made.close)
            for table in tables:
                made.put(table)
            return made

        yield opened


@pytest.fixture
def hook():
    with web_server() as server:
        yield server


def outcomes(job):
    return {each["subject"]: each["outcome"] for each in job["objects"]}


def test_an_altered_table_gives_a_job_a_commit_a_report_and_one_alert(store, platform, hook):
    sources = {"db": platform(Postgres, BEFORE), "lake": platform(IcebergRest, BEFORE)}
    env = configure(store, sources, hook, schedule=EACH_SECOND)
    store.add("orders-value", record(field("id", "long"), field("note", ["null", "string"])))
    with Watching("--store", store.root, env=env) as server:
        for name in sources:
            server.await_quiet_scan(name)
        assert hook.requests == []
        link = {"deploymentTargets": {"icebergTables": [sources["lake"].subject("orders")]}}
        store.describe("SCHEMASTORE/kafka/default/orders-value", **link)

        for count, (name, source) in enumerate(sources.items(), 1):
            subject = source.subject("orders")
            source.put(AFTER)
            server.await_quiet_scan(name)
            job = server.finished(next(job for job in server.jobs(name) if job["commit"]))
            assert (job["trigger"], outcomes(job)) == ("schedule", {subject: "changed"})
            assert f"changed {subject} v2" in store.git("show", "--no-patch", job["commit"])
            assert len(hook.requests) == count
            findings = alerts_of(hook)[-1]["findings"]
            assert {(each["subject"], each["field"]) for each in findings} == {(subject, "note")}

        report = server.read("/schemas/drift-report")
        assert [each["status"] for each in report["sources"]] == ["in_sync", "in_sync"]
        assert [each["fields"][0]["field"] for each in report["links"]] == ["note"]
        noted = [(each["source"], each["state"]) for each in report["history"]]
        assert noted == [(None, "open"), ("lake", "recorded"), ("db", "recorded")]

        server.add("orders-value", record(field("id", "long")))
        eventually(lambda: len(hook.requests) == 3)
    assert [alert["kind"] for alert in alerts_of(hook)] == ["drift", "drift", "drift_resolved"]
    store.assert_sound()


@pytest.mark.parametrize("how", ["kill", "stop"])
def test_a_server_that_ends_in_mid_scan_loses_nothing(store, platform, hook, how):
    lake = platform(IcebergRest, Table("a"), BEFORE, Table("z"))
    env = configure(store, {"lake": lake}, hook)
    reached, go_on = threading.Event(), threading.Event()

    def stall(request):
        if request.path.endswith("/tables/orders"):
            reached.set()
            go_on.wait(60)

    with Watching("--store", store.root, env=env) as server:
        server.scan("lake")
        lake.put(AFTER)
        lake.proxy.before = stall
        job = server.send("/discovery/scan?platform=iceberg", {}, 202)
        assert reached.wait(60)
        assert server.read(f"/discovery/status/{job['job_id']}")["progress"]["expected"] > 0

        # Those that come meanwhile wait, as one.
        waiting = {server.send("/discovery/scan", {}, 202)["job_id"] for _ in range(3)}
        assert [each["status"] for each in server.jobs()] == ["queued", "running", "succeeded"]
        before = store.state()
        if how == "stop":
            threading.Timer(0.5, go_on.set).start()
        getattr(server, how)()
    go_on.set()
    assert how == "stop" or store.state() == before

    with Watching("--store", store.root, env=env) as server:
        assert outcomes(server.finished(job)) == {lake.subject("orders"): "changed"}
        assert server.finished({"job_id": waiting.pop()})["commit"] is None
        server.await_alerts()
    assert len(hook.requests) == 1
    store.assert_sound()


def test_an_alert_waits_for_its_channel_across_a_restart(store, platform):
    files = platform(Folder, BEFORE)
    with web_server(statuses=[503] * 100) as down:
        env = configure(store, {"src": files}, down)
        with Watching("--store", store.root, env=env) as server:
            server.scan("src")
            files.put(AFTER)
            server.scan("src")
            eventually(lambda: server.read("/alerts")["alerts"][0]["attempts"] > 1)
            assert "503" in server.read("/alerts")["alerts"][0]["error"]
    with web_server() as up:
        configure(store, {"src": files}, up)
        with Watching("--store", store.root, env=env) as server:
            server.await_alerts()
        assert [request.body for request in up.requests] == [down.requests[0].body]


def test_an_incremental_scan_loads_no_table_that_has_not_changed(store, platform):
    lake = platform(IcebergRest, BEFORE, Table("same"))
    with Watching("--store", store.root, env=configure(store, {"lake": lake})) as server:
        server.scan("lake")
        lake.put(AFTER)
        lake.proxy.requests.clear()
        job = server.scan("lake", mode="incremental")
    assert (outcomes(job), job["summary"]["unchanged"]) == ({lake.subject("orders"): "changed"}, 1)
    (asked,) = [each for each in lake.proxy.requests if each.path.endswith("/tables/same")]
    assert asked.headers["If-None-Match"]


def test_a_signed_event_rescans_only_what_it_names(store, platform):
    db = platform(Postgres, BEFORE, Table("other"), Table("old"))
    with Watching("--store", store.root, env=configure(store, {"db": db})) as server:
        server.scan("db")
        db.put(AFTER)
        db.put(Table("other", [ID, Column("more")]))
        db.drop("old")
        event = {"source": "db", "subjects": [db.subject(name) for name in ("orders", "old", "no")]}

        refusals = [
            server.event(event, 401, secret="a guess"),
            server.event(event, 401, age=600),
            server.event(event | {"source": "nowhere"}, 401),
            server.send("/discovery/events", event, 401),
        ]
        assert len({refusal["message"] for refusal in refusals}) == 1
        assert "subjects" in server.event({"source": "db"}, 422)["message"]
        assert len(server.jobs()) == 1

        job = server.finished(server.event(event))
    assert outcomes(job) == {db.subject("old"): "dropped", db.subject("orders"): "changed"}
    assert job["trigger"] == "event"


def test_a_job_lists_what_it_could_not_read_and_no_policy_stops_it(store, platform):
    files = platform(Folder, BEFORE, Table("bad"))
    files.spoil("bad")
    env = configure(store, {"src": files})
    with (store.root / "weir.yaml").open("a") as settings:
        settings.write("policies: [{name: house, compatibility: FULL}]\n")
    store.git("commit", "-qam", "A policy")
    with Watching("--store", store.root, env=env) as server:
        job = server.scan("src")
        assert (job["status"], job["summary"]["added"]) == ("partial", 1)
        assert [error["subject"] for error in job["errors"]] == [files.subject("bad")]
        files.fail_midway()
        job = server.scan("src")
        assert (job["status"], "no schema files" in job["error"]) == ("failed", True)
        server.read("/discovery/status/99", 404)
        server.send("/discovery/scan?platform=snowflake", {}, 404)


def test_where_git_is_the_truth_a_change_is_drift_until_it_is_undone(store, platform, hook):
    files = platform(Folder, BEFORE)
    env = configure(store, {"src": files}, hook, onChange="alert")
    store.weir("import", "src")
    commits = store.commits()
    with Watching("--store", store.root, env=env) as server:
        for table in (AFTER, AFTER, BEFORE, BEFORE):
            files.put(table)
            server.scan("src")
            server.await_alerts()
    assert [alert["kind"] for alert in alerts_of(hook)] == ["drift", "drift_resolved"]
    assert store.commits() == commits


def test_on_a_protected_branch_a_scan_proposes(store, platform):
    env = configure(store, {"src": platform(Folder, BEFORE)})
    commits = store.commits()
    with Watching("--store", store.root, "--protected", env=env) as server:
        job = server.scan("src")
        assert server.scan("src")["commit"] is None
    assert store.commits() == commits
    assert store.git("rev-parse", job["branch"]).strip() == job["commit"]


def test_a_registry_is_watched_like_any_source(store, tmp_path, hook):
    (tmp_path / "theirs").mkdir()
    theirs = Store(tmp_path / "theirs")
    theirs.add("orders-value", record(field("id")))

    with Server("--store", theirs.root) as registry:
        source = SimpleNamespace(type="registry", settings={"url": registry.url}, env={})
        env = configure(store, {"kafka": source}, hook)
        with Watching("--store", store.root, env=env) as server:
            assert outcomes(server.scan("kafka")) == {"orders-value": "added"}
            theirs.add("orders-value", record(field("id", "string")), "--mode", "NONE")
            (drift,) = eventually(lambda: server.read("/schemas/drift-report")["drifts"])
            assert drift["fields"][0]["actual"] == "string"
            job = server.finished(server.event({"source": "kafka", "subjects": ["orders-value"]}))
            assert outcomes(job) == {"orders-value": "changed"}
            server.await_alerts()
    assert len(hook.requests) == 1
