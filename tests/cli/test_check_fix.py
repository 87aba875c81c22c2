"""`weir check --fix`, held to what real git makes of its result."""

import json
import random
import shutil

import pytest

from support.gate import BREAKING, ORDERS, V1, V2, WHOLE, Clone, with_orders
from support.store import field, record

OTHER_V2 = record(field("id"), field("paid", "boolean", default=False))


@pytest.fixture
def store(tmp_path):
    return with_orders(tmp_path)


def ids(store, *names):
    return [store.json("show", name)["schemaId"] for name in names]


def merge_into_main(store):
    assert store.errors() == []
    store.git("switch", "main")
    store.git("merge", "--no-edit", "topic")
    assert store.report(WHOLE)["findings"] == []
    store.assert_sound()


def test_a_clash_of_ids_is_renumbered(store):
    store.add("mine", record(field("a")))
    store.add("theirs", record(field("b")), "--branch", "main")
    assert store.errors() == ["id_clash"]
    done = store.weir("check", "--base", "main", "--fix")
    assert "Renumbered mine@1 (id 10002) to mine@1 (id 10003)" in done.stderr
    commits = store.commits()
    store.weir("check", "--base", "main", "--fix")
    assert store.commits() == commits
    merge_into_main(store)
    assert ids(store, "theirs", "mine") == [10002, 10003]


def test_an_id_that_main_has_set_aside_is_given_up(store):
    store.add("mine", record(field("a")))
    store.git("switch", "main")
    store.write("SCHEMASTORE/reserved-ids/10/10002", {})
    store.commit()
    store.git("switch", "topic")
    assert store.errors() == ["id_clash"]
    assert store.errors("--base", "main", "--fix") == []
    assert ids(store, "mine") == [10003]


def test_equal_content_comes_to_share_the_bases_id(store):
    store.add("mine", record(field("a")))
    store.add("theirs", record(field("a")), "--branch", "main")
    store.weir("check", "--base", "main", "--fix")
    merge_into_main(store)
    assert ids(store, "theirs", "mine") == [10002, 10002]


def test_a_version_that_both_added_is_dropped(store):
    store.add("orders-value", V2)
    store.user = "other"
    store.add("orders-value", V2, "--branch", "main")
    assert "Dropped orders-value@2" in store.weir("check", "--base", "main", "--fix").stderr
    merge_into_main(store)
    assert store.json("show", "orders-value")["versions"] == [1, 2]


def test_a_moved_version_takes_its_metadata_and_its_referrers_along(store):
    store.add("orders-value", V2)
    store.edit(f"{ORDERS}/v2/metadata.json", description="mine", ticket=7)
    store.commit()
    (store.folder / "schema.json").unlink()
    store.add("a-batch", {"type": "record", "name": "Batch", "fields": [field("first", "R")]})
    store.add("orders-value", OTHER_V2, "--branch", "main")
    assert {"id_clash", "version_clash"} <= set(store.errors())
    store.weir("check", "--base", "main", "--fix")
    merge_into_main(store)
    moved = store.json("show", "orders-value@3")
    assert (json.loads(moved["schema"]), moved["description"], moved["ticket"]) == (V2, "mine", 7)
    assert store.json("show", "a-batch")["references"][0]["version"] == 3


def test_a_moved_version_is_judged_against_its_new_neighbour(store):
    store.add("orders-value", V2)
    store.add("orders-value", record(field("id"), field("note", default=0)), "--branch", "main")
    assert store.errors("--base", "main", "--fix") == ["incompatible"]


@pytest.mark.parametrize(
    ("switch", "start", "finish"),
    [
        ("topic", ["merge", "main"], ["commit"]),
        ("main", ["merge", "topic"], ["commit"]),
        ("topic", ["rebase", "main"], ["rebase", "--continue"]),
    ],
)
def test_a_conflict_that_git_has_stopped_at_is_settled(store, switch, start, finish):
    store.add("orders-value", V2)
    store.add("orders-value", OTHER_V2, "--branch", "main")
    store.weir("hooks", "install")
    store.git("switch", switch)
    assert "CONFLICT" in store.git(*start, status=1)
    assert store.errors(WHOLE) == ["id_clash", "version_clash"]
    assert store.errors("--fix") == []
    store.git(*finish)
    assert ids(store, "orders-value@2", "orders-value@3") == [10002, 10003]
    assert json.loads(store.json("show", "orders-value@2")["schema"]) == OTHER_V2
    assert store.report(WHOLE)["findings"] == []
    store.assert_sound()


@pytest.mark.parametrize("state", ["saved", "staged", "committed"])
def test_a_bare_schema_file_is_completed(store, state):
    text = json.dumps(V2, indent=3)
    store.write(f"{ORDERS}/v2/schema.avsc", text)
    store.write("SCHEMASTORE/kafka/eu/a%2Fb/v1/schema.proto", 'syntax = "proto3"; message M {}')
    store.write(
        "SCHEMASTORE/delta/main/gold/t/v1/schema.spark.json", {"type": "struct", "fields": []}
    )
    store.write("notes.txt", "not Weir's")
    how = {"saved": [WHOLE], "staged": ["--staged"], "committed": ["--base", "main"]}[state]
    if state != "saved":
        store.git("add", "SCHEMASTORE")
    if state == "committed":
        store.git("commit", "-m", "Bare")
    assert store.errors(*how) == ["version_incomplete"] * 3
    assert store.errors(*how, "--fix") == []
    if state != "committed":
        store.git("commit", "-m", "Completed")
    assert store.git("status", "--porcelain") == "?? notes.txt\n"
    assert (store.root / ORDERS / "v2/schema.avsc").read_text() == text
    assert (store.root / "SCHEMASTORE/delta/main/gold/t/v1/schema.avsc").exists()
    assert sorted(ids(store, "orders-value@2", ":.eu:a/b", "main.gold.t")) == [10002, 10003, 10004]
    assert store.add("copy", V2)["schemaId"] == ids(store, "orders-value@2")[0]


def test_a_bare_files_imports_are_pinned(store):
    store.write("SCHEMASTORE/kafka/default/batch/v1/schema.avsc", {"type": "array", "items": "R"})
    store.commit()
    assert store.errors("--base", "main", "--fix") == []
    reference = {"name": "R", "subject": "orders-value", "version": 1}
    assert store.json("show", "batch")["references"] == [reference]


def test_a_copied_and_edited_folder_is_mended_but_not_excused(store):
    shutil.copytree(store.root / ORDERS / "v1", store.root / ORDERS / "v2")
    store.write(f"{ORDERS}/v2/schema.avsc", BREAKING)
    assert store.errors("--fix") == ["incompatible"]
    assert store.read(f"{ORDERS}/v2/metadata.json")["schemaId"] == 10002


def test_it_overwrites_no_edit_and_mends_nothing_by_halves(store):
    store.write(f"{ORDERS}/v2/schema.avsc", V2)
    store.git("add", "-A")
    store.write(f"{ORDERS}/v2/schema.avsc", OTHER_V2)
    before = store.state()
    assert "not staged" in store.weir("check", "--staged", "--fix", status=2).stderr
    assert store.state() == before
    store.write(f"{ORDERS}/v3/schema.avsc", "{")
    before = store.state()
    assert "v3/schema.avsc: line 1" in store.weir("check", "--fix", status=2).stderr
    assert store.state() == before


@pytest.mark.parametrize("seed", range(3))
def test_random_branches_merge_after_the_mend_and_lose_nothing(tmp_path, seed):
    rng = random.Random(seed)
    store = Clone(tmp_path)
    store.add("a", V1)
    store.branch()
    added = {"main": [], "topic": []}
    for _ in range(10):
        branch, subject = rng.choice(list(added)), rng.choice("abc")
        schema = record(field("id"), field(f"f{rng.randrange(4)}", default=0))
        added[branch].append((subject, schema, store.add(subject, schema, "--branch", branch)))
    store.weir("check", "--base", "main", "--fix")
    merge_into_main(store)
    for subject, schema, report in added["main"] + added["topic"]:
        again = store.add(subject, schema)
        assert again["result"] == "unchanged"
        assert again["schemaId"] == store.add(f"x{subject}", schema)["schemaId"]
        if (subject, schema, report) in added["main"]:
            assert ids(store, f"{subject}@{report['version']}") == [report["schemaId"]]
