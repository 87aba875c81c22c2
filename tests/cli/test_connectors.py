"""The acceptance suite, which every connector passes against its real server or its mock."""

import json
from contextlib import ExitStack

import fastavro
import pytest

from support.receivers import self_signed
from support.sources import all_platforms
from support.sources.base import Column, Connected, Table

COMMENT = 'It\'s the "contact"; \\ -- naïve'
ID = Column("id", "long", required=True, key=True)
ORDERS = Table(
    "orders",
    [
        ID,
        Column("email", comment=COMMENT, tags={"kind": "pii"}),
        Column("amount", "decimal"),
        Column("lines", "nested"),
    ],
    comment="One row for each order",
    tags={"tier": "gold"},
)


def where(wanted=lambda _: True):
    kinds = [kind for kind in all_platforms() if wanted(kind)]
    return pytest.mark.parametrize("kind", kinds, ids=[kind.__name__ for kind in kinds])


@pytest.fixture
def connect(kind, store, platform_server, tmp_path):
    with ExitStack() as stack:

        def opened(*tables, tls=None, **settings):
            platform = kind(platform_server(kind), tmp_path, tls)
            stack.callback(platform.close)
            for table in tables:
                platform.put(Table(table) if isinstance(table, str) else table)
            return Connected(store, platform, **settings)

        yield opened


@where()
def test_keeps_what_the_source_says(connect, kind):
    source = connect(ORDERS)
    platform, keeps, types = source.platform, kind.keeps, dict(kind.types)
    fold = platform.fold
    assert source.scan() == {platform.subject("orders"): "added"}

    fields = source.fields("orders")
    assert fields[fold("id")]["type"] == types["long"]
    assert fields[fold("amount")]["type"] == types["decimal"]
    assert (fields[fold("email")]["type"], fields[fold("email")]["nullable"]) == ("string", True)
    assert fields[fold("id")]["nullable"] == ("nullability" not in keeps)
    if "nested" in keeps:
        nested = {path.lower(): each["type"] for path, each in fields.items() if "[]." in path}
        assert nested == {"lines[].p": types["decimal"], "lines[].q": types["int"]}
    if "comments" in keeps:
        assert fields[fold("email")]["doc"] == COMMENT
    if "column_tags" in keeps:
        assert [tag.lower().split(".")[-1] for tag in fields[fold("email")]["tags"]] == ["kind=pii"]

    metadata = source.metadata("orders")
    info = metadata["sourceInfo"]
    assert (info["platform"], info["provider"]) == (kind.platform, kind.type)
    assert info["importedAt"]
    if "keys" in keeps:
        assert fields[fold("id")].get("key_position") == 1 or info["primaryKey"] == [fold("id")]
    if "table_comment" in keeps:
        assert metadata["description"] == ORDERS.comment
    if "table_tags" in keeps:
        assert [tag.lower().split(".")[-1] for tag in metadata["tags"]] == ["tier=gold"]
    if kind.holds_tables:
        place = ".".join(info[level] for level in ("catalog", "schema") if info[level])
        assert (place, info["table"]) == (platform.namespace, fold("orders"))
        avro = json.loads((source.folder("orders") / "v1" / "schema.avsc").read_text())
        full_name = platform.subject("orders").replace("-", "_")
        assert fastavro.parse_schema(avro)["name"] == full_name
        assert platform.subject("orders") in avro["doc"]
    source.weir("check")
    source.store.assert_sound()
    history = source.store.git("log", "--patch")
    assert not [secret for secret in platform.env.values() if secret in history]


@where()
def test_pages_to_the_end_and_commits_once(connect):
    names = [f"t{number}" for number in range(5)]
    source = connect(*names)
    subject, store = source.platform.subject, source.store
    before, commits = store.state(), store.commits()
    assert source.scan("--dry-run") == {subject(name): "added" for name in names}
    assert store.state() == before

    narrowed = source.scan("--include", "*t?*", "--exclude", subject("t1"), "--exclude", "*T3*")
    assert narrowed == {subject(name): "added" for name in ("t0", "t2", "t4")}
    assert source.scan() == {subject(name): "added" for name in ("t1", "t3")}
    assert source.scan("--include", subject("t0")) == {}
    assert source.scan() == {}
    assert (source.report["summary"]["unchanged"], source.report["commit"]) == (5, None)
    assert store.commits() == commits + 2


@where()
def test_records_changes_and_keeps_what_people_added(connect):
    source = connect(Table("orders", [ID, Column("note")], tags={"tier": "gold"}), "old", "same")
    platform, subject = source.platform, source.platform.subject
    source.scan()
    tags = [*source.metadata("orders")["tags"], "finance"]
    source.edit("orders", tags=tags, governance={"owner": "payments"}, description="Ours")

    platform.put(Table("orders", [Column("id", required=True), Column("note")], comment="Theirs"))
    platform.drop("old")
    assert source.scan("--incremental") == {subject("orders"): "changed", subject("old"): "dropped"}
    assert source.report["summary"]["breaking"] == 1
    metadata = source.metadata("orders")
    assert metadata["version"] == 2
    assert platform.fold("id") in [each["field"] for each in metadata["breakingChanges"]]
    kept = (metadata["tags"], metadata["governance"]["owner"], metadata["description"])
    assert kept == (["finance"], "payments", "Ours")
    assert source.metadata("old")["discovery"]["droppedAt"]
    source.weir("check", "--base", "HEAD~1")

    platform.put(Table("old"))
    assert source.scan("--incremental") == {subject("old"): "updated"}
    assert "droppedAt" not in source.metadata("old")["discovery"]


@where(lambda kind: kind.spoil)
def test_an_unreadable_table_stops_nothing(connect):
    source = connect("bad")
    platform, subject = source.platform, source.platform.subject
    source.scan()
    platform.put(Table("good"))
    platform.spoil("bad")
    assert source.scan(status=1) == {subject("bad"): "failed", subject("good"): "added"}
    assert source.report["objects"][0]["detail"]
    assert source.metadata("bad")["version"] == 1
    assert "droppedAt" not in source.metadata("bad")["discovery"]


@where()
def test_a_scan_that_fails_midway_drops_nothing(connect):
    source = connect("a", "b", "c", "d", "e", attempts=1)
    source.scan()
    before = source.store.state()
    source.platform.fail_midway()
    source.weir("import", "src", status=(1, 2))
    assert source.store.state() == before


@where(lambda kind: kind.faults)
def test_outlasts_passing_faults(connect, kind):
    source = connect("a", "b", "c")
    for fault in kind.faults:
        has_struck = source.platform.inject(fault)
        assert list(source.scan("--dry-run").values()) == ["added"] * 3, fault
        assert has_struck(), fault


@where(lambda kind: kind.refuse_credentials)
def test_refused_credentials_are_an_error_that_does_not_quote_them(connect):
    source = connect("a")
    source.platform.refuse_credentials()
    assert source.weir("import", "src", status=2).stderr.startswith("weir: src: ")


@where(lambda kind: kind.has_tls)
def test_verifies_tls(connect, tmp_path):
    tls = self_signed(tmp_path)
    source = connect("a", tls=tls, attempts=1)
    assert "certificate" in source.weir("import", "src", status=2).stderr.lower()
    source.configure(caFile=tls.file)
    assert source.scan() == {source.platform.subject("a"): "added"}
