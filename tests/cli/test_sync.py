"""`weir sync`. Syncing.sync also holds each case to the rule that a second one changes nothing."""

import pytest

from support.api import Api
from support.server import token_entry
from support.sources.unity import UnityDatabricks, UnityOpenSource
from support.store import field, record
from support.unity.spark_types import parse_fields
from support.unity.syncing import Syncing, struct

both = pytest.mark.parametrize("kind", [UnityDatabricks, UnityOpenSource])
ANYTHING = ("--mode", "NONE")
ID = "id BIGINT NOT NULL"


@pytest.fixture
def kind():
    return UnityDatabricks


@pytest.fixture
def source(kind, store, tmp_path):
    platform = kind(None, tmp_path)
    yield Syncing(store, platform)
    platform.close()


def synced(source, columns, **more):
    table = source.put("t", columns, **more)
    assert source.once() == {"t": "pulled"}
    return table


def names(fields):
    return [each["name"] for each in fields]


@both
def test_changes_flow_both_ways_in_one_commit(source):
    source.put("theirs", ID)
    synced_columns = f"{ID}, n INT, lines ARRAY<STRUCT<p: INT>>"
    source.put("t", synced_columns, comment="Orders")
    source.once()
    source.put("theirs", f"{ID}, added DATE")
    wanted = "id BIGINT, note VARCHAR(9) COMMENT 'It\\'s \\\\ ${x}', n BIGINT, "
    wanted += "lines ARRAY<STRUCT<p: BIGINT, q: MAP<STRING, INT>>>"
    source.propose("t", wanted, *ANYTHING)
    fresh = f"{ID}, `a b` DECIMAL(7,3)"
    source.store.add(":.unity-catalog:main.other.fresh", struct(fresh))
    plan = {"t": "altered", "theirs": "pulled", "fresh": "created"}

    before, commits = source.state(), source.store.commits()
    assert source.once("--dry-run") == plan
    shown = source.weir("sync", "src", "--dry-run").stdout
    assert "ALTER TABLE `main`.`shop`.`t` ALTER COLUMN `n` TYPE BIGINT;" in shown
    assert source.state() == before

    assert source.sync() == plan
    assert source.live("t") == parse_fields(wanted)
    assert source.mock.tables["main.other.fresh"].fields == parse_fields(fresh)
    assert names(source.stored("theirs")["fields"]) == ["id", "added"]
    metadata = source.metadata("t")
    assert (metadata["version"], metadata["discovery"]["version"]) == (2, 2)
    assert metadata["description"] == "Orders"
    assert source.store.commits() == commits + 1
    assert source.scan() == {}
    source.weir("check", "--base", "HEAD~3")
    source.store.assert_sound()


def test_one_direction_can_be_chosen(source):
    source.put("theirs", ID)
    synced_table = source.put("t", ID)
    source.once()
    source.put("theirs", f"{ID}, a INT")
    source.propose("t", f"{ID}, b INT")
    assert source.sync("--direction", "pull") == {"t": "skipped", "theirs": "pulled"}
    assert names(synced_table.fields) == ["id"]
    source.put("theirs", f"{ID}, a INT, c INT")
    assert source.sync("--direction", "push") == {"t": "altered", "theirs": "skipped"}
    assert source.metadata("theirs")["version"] == 2
    assert source.sync("--include", "*.t") == {}
    source.weir("sync", "src", "--direction", "push", "--prefer", "source", status=2)


@pytest.mark.parametrize(
    ("side", "outcome", "column"), [("git", "altered", "ours"), ("source", "pulled", "theirs")]
)
def test_a_conflict_waits_until_a_side_is_preferred(source, side, outcome, column):
    table = synced(source, ID)
    table.fields += parse_fields("theirs INT")
    source.propose("t", f"{ID}, ours INT")
    before = source.state()
    assert source.sync("--allow-drop", status=1) == {"t": "conflict"}
    assert "theirs: added in the source" in source.tables["t"]["detail"]
    assert source.sync("--prefer", "git", status=1) == {"t": "held"}
    assert source.state() == before
    assert source.sync("--prefer", side, "--allow-drop") == {"t": outcome}
    assert names(source.live("t")) == names(source.stored("t")["fields"]) == ["id", column]
    assert source.once() == {}
    source.weir("check", "--base", "HEAD~1")


@pytest.mark.parametrize(("side", "outcome"), [("git", "created"), ("source", "matched")])
def test_a_dropped_table_comes_back_only_if_git_is_preferred(source, side, outcome):
    synced(source, ID)
    source.propose("t", f"{ID}, a INT")
    source.platform.drop("t")
    assert source.sync(status=1) == {"t": "conflict"}
    assert source.sync("--prefer", side) == {"t": outcome}
    assert source.once() == {}
    assert bool(source.mock.tables) == (side == "git")
    assert ("droppedAt" in source.metadata("t")["discovery"]) == (side == "source")


def test_a_new_subject_does_not_take_over_a_table_that_exists(source):
    source.put("t", ID)
    source.put("same", ID)
    source.propose("t", f"{ID}, a INT")
    source.propose("same", ID)
    assert source.sync(status=1) == {"t": "conflict", "same": "matched"}


@both
def test_nothing_is_dropped_unasked(source):
    synced(source, f"{ID}, old INT, s STRUCT<a: INT, b: INT>")
    source.propose("t", f"{ID}, s STRUCT<a: INT>, new INT")
    before = source.state()
    assert source.sync(status=1) == {"t": "held"}
    assert "the column s.b, the column old" in source.tables["t"]["detail"]
    assert source.state() == before
    assert source.sync("--allow-drop") == {"t": "altered"}
    assert source.live("t") == parse_fields(f"{ID}, s STRUCT<a: INT>, new INT")

    source.edit("t", deletedVersions=[1, 2])
    assert source.sync(status=1) == {"t": "held"}
    assert source.mock.tables
    assert source.sync("--allow-drop") == {"t": "dropped"}
    assert not source.mock.tables


def test_tags_and_comments_are_pushed_and_an_import_does_not_bury_them(source):
    table = synced(source, "a INT, b INT", column_tags={"a": {"pii": ""}}, tags={"tier": "gold"})
    fields = parse_fields("a INT COMMENT 'First', b INT")
    fields[1]["metadata"]["weir.tags"] = ["kind=it's"]
    source.propose("t", fields)
    assert source.scan() == {"main.shop.t": "ahead"}
    assert source.sync(status=1) == {"t": "held"}
    assert "the tag pii of a" in source.tables["t"]["detail"]
    assert source.sync("--allow-drop") == {"t": "altered"}
    assert table.column_tags == {"a": {}, "b": {"kind": "it's"}}
    assert table.fields[0]["metadata"] == {"comment": "First"}
    assert source.metadata("t")["tags"] == ["tier=gold"]


def test_a_proposal_in_the_iceberg_form_keeps_what_iceberg_cannot_say(source):
    table = synced(source, "small TINYINT, code VARCHAR(8)", column_tags={"code": {"pii": ""}})
    schema = source.stored("t", "schema.iceberg.json")
    schema["fields"].append({"id": 9, "name": "at", "required": False, "type": "timestamptz"})
    source.propose("t", schema)
    source.weir("check", "--base", "HEAD~1")
    assert source.sync() == {"t": "altered"}
    assert table.fields == parse_fields("small TINYINT, code VARCHAR(8), at TIMESTAMP")
    assert table.column_tags == {"code": {"pii": ""}}


def test_an_iceberg_table_is_renamed_by_id_and_recorded_with_its_own_ids(source):
    table = synced(source, "a INT, b STRING", format="ICEBERG")
    schema = source.stored("t", "schema.iceberg.json")
    first, second = schema["fields"]
    first |= {"name": "b", "type": "long"}
    second["name"] = "a"
    schema["fields"].append({"id": 77, "name": "c", "required": False, "type": "date"})
    source.propose("t", schema)
    source.propose("fresh", schema)
    assert source.sync() == {"t": "altered", "fresh": "created"}
    recorded = source.stored("t", "schema.iceberg.json")["fields"]
    assert [(f["id"], f["name"]) for f in recorded] == [(1, "b"), (2, "a"), (3, "c")]
    assert source.metadata("fresh")["sourceInfo"]["tableFormat"] == "ICEBERG"

    source.propose("t", "b BIGINT, a STRING, c DATE, d INT")
    assert source.sync() == {"t": "altered"}
    assert (names(table.fields), table.properties) == (["b", "a", "c", "d"], {})


def test_an_earlier_version_can_be_proposed_again(source):
    table = synced(source, "a INT COMMENT 'Right'")
    source.put("t", "a INT COMMENT 'Wrong'")
    source.once()
    source.propose("t", table.fields)
    assert source.sync() == {"t": "altered"}
    assert source.live("t") == table.fields


def test_without_a_warehouse_it_prints_sql_that_does_the_job(source):
    synced(source, ID)
    source.configure(warehouseId=None)
    source.propose("t", f"{ID}, a INT NOT NULL", *ANYTHING)
    source.propose("fresh", ID)
    assert source.sync(status=1) == {"t": "manual", "fresh": "manual"}
    assert "warehouseId" in source.tables["t"]["detail"]
    for statement in source.tables["t"]["statements"] + source.tables["fresh"]["statements"]:
        source.mock.warehouse.run(statement)
    assert source.sync() == {"t": "matched", "fresh": "matched"}
    assert source.live("t") == parse_fields(f"{ID}, a INT NOT NULL")


@pytest.mark.parametrize(
    ("kind", "more", "wanted", "reason"),
    [
        (UnityDatabricks, {}, "a STRING", "rewrites no rows"),
        (UnityDatabricks, {"type": "VIEW"}, "a BIGINT", "definition"),
        (UnityOpenSource, {"format": "PARQUET"}, "a BIGINT", "PARQUET"),
        (UnityOpenSource, {"properties": {"delta.columnMapping.mode": "name"}}, "a BIGINT", "log"),
        (UnityOpenSource, {}, "a BIGINT", "does not let"),
    ],
)
def test_what_the_service_cannot_do_is_left_to_a_person(source, more, wanted, reason):
    synced(source, "a INT", **more)
    source.mock.has_delta_routes = bool(more)
    source.propose("t", wanted, *ANYTHING)
    before = source.state()
    assert source.once("--allow-drop", status=1) == {"t": "manual"}
    assert reason in source.tables["t"]["detail"]
    assert source.tables["t"]["statements"]
    assert source.state() == before


def test_a_push_that_fails_midway_is_taken_up_again(source):
    table = synced(source, ID)
    source.propose("t", f"{ID}, a INT, b INT NOT NULL", *ANYTHING)
    source.propose("z", ID)
    source.mock.warehouse.fails_on = "SET NOT NULL"
    assert source.sync(status=1) == {"t": "failed", "z": "created"}
    assert source.tables["t"]["detail"].startswith("statement 3 of 3: [INSUFFICIENT")
    source.mock.warehouse.fails_on = None
    assert source.sync() == {"t": "altered"}
    assert table.fields == parse_fields(f"{ID}, a INT, b INT NOT NULL")


@both
def test_a_table_that_changes_during_the_sync_is_left_alone(source):
    table = synced(source, ID)
    source.propose("t", f"{ID}, ours INT")

    def meddle(request):
        if request.path.endswith("/schemas/main.shop"):
            table.fields[1:] = parse_fields("theirs INT")

    source.mock.before = meddle
    assert source.once(status=1) == {"t": "failed"}
    assert names(table.fields) == ["id", "theirs"]


def test_a_version_that_is_added_during_the_sync_is_not_buried(source):
    table = synced(source, ID)
    source.propose("t", f"{ID}, a INT")

    def meddle(request):
        if b"ADD COLUMN `a`" in request.body:
            source.propose("t", f"{ID}, a INT, b INT")

    source.mock.before = meddle
    assert source.once(status=1) == {"t": "failed"}
    assert source.sync() == {"t": "altered"}
    assert names(table.fields) == ["id", "a", "b"]


def test_a_table_that_cannot_be_seen_is_not_created(source):
    table = synced(source, ID)
    source.propose("t", f"{ID}, a INT")
    table.hidden = True
    assert source.sync("--prefer", "git", status=1) == {"t": "failed"}
    assert not [each for each in source.mock.warehouse.statements if "SELECT" not in each]


@both
def test_a_table_follows_the_subjects_that_are_deployed_to_it(source):
    def version(*fields):
        source.store.add("orders-value", record(field("id", "long"), *fields), *ANYTHING)

    version(field("n"))
    source.link("orders-value", "t")
    assert source.sync() == {"t": "created"}
    assert source.live("t") == parse_fields(f"{ID}, n INT NOT NULL")

    source.mock.tables["main.shop.t"].fields += parse_fields("loaded_at TIMESTAMP")
    version(field("note", "string"), field("n", "long"))
    assert source.sync() == {"t": "altered"}
    assert source.live("t") == parse_fields(
        f"{ID}, n BIGINT NOT NULL, loaded_at TIMESTAMP, note STRING"
    )
    assert source.metadata("t")["syncedFrom"] == {":.default:orders-value": 2}

    version(field("n", "long"))
    assert source.sync(status=1) == {"t": "held"}
    assert source.sync("--allow-drop") == {"t": "altered"}
    assert names(source.live("t")) == ["id", "n", "loaded_at"]

    source.mock.tables["main.shop.t"].fields += parse_fields("day DATE")
    version(field("n", "long"), field("day", "string"), field("more"))
    assert source.sync(status=1) == {"t": "conflict"}
    assert source.sync("--prefer", "source") == {"t": "altered"}
    assert source.live("t")[3:] == parse_fields("day DATE, more INT")

    source.platform.drop("t")
    assert source.sync() == {"t": "pulled"}
    assert not source.mock.tables


def test_names_that_cannot_be_tables_are_refused(source):
    assert "catalog.schema.table" in source.store.add_error(":.unity-catalog:t", struct(ID))
    assert "Spark or Iceberg" in source.store.add_error(":.unity-catalog:a.b.c", record())
    source.propose("Upper", ID)
    source.propose("odd", "`${x}` INT")
    source.store.add(":.unity-catalog:none.shop.t", struct(ID))
    assert source.sync(status=1) == {"Upper": "failed", "odd": "failed", "t": "failed"}
    assert "no catalog none" in source.tables["t"]["detail"]
    assert not source.mock.tables
    source.weir("sync", source.mock.url, status=2)


def test_a_source_with_a_context_of_its_own_gets_its_new_tables(source):
    source.configure(context="lake")
    source.store.add(":.lake:main.shop.t", struct(ID))
    assert source.sync() == {"t": "created"}


def test_the_route_plans_for_an_editor_and_applies_for_an_admin(source):
    table = synced(source, ID)
    source.propose("t", f"{ID}, a INT")
    tokens = [token_entry(role, role) for role in ("editor", "approver", "admin")]
    source.configure({"server": {"tokens": tokens}})
    route = "/unity-catalog/sync"
    with Api("--store", source.store.root, env=source.platform.env) as api:
        assert api.send(route, {"dryRun": True}, token="editor")["summary"]["altered"] == 1
        api.send(route, {}, 403, token="approver")
        api.send(route, {"source": source.mock.url}, 404, token="admin")
        for wrong in {"dry_run": True}, {"prefer": "ours"}, {"include": []}:
            api.send(route, wrong, 422, token="admin")
        assert names(table.fields) == ["id"]
        done = api.send(route, {"source": "src"}, token="admin")
        assert done["commit"] == source.store.git("rev-parse", "HEAD").strip()
        assert names(table.fields) == ["id", "a"]
        again = api.send(route, {}, token="admin")
        assert (again["tables"], again["commit"]) == ([], None)
