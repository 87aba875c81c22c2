"""What the gate judges without any policy."""

import json
import shutil

import pytest

from support.cli import weir
from support.gate import BREAKING, ORDERS, V1, V2, WHOLE, Clone, with_orders
from support.store import record

SETTINGS = f"{ORDERS}/subject.json"


@pytest.fixture
def store(tmp_path):
    return with_orders(tmp_path)


def test_a_sound_version_passes_and_is_shown_as_a_diff(store):
    store.write("next.avsc", V2)
    store.weir("add", store.root / "next.avsc", "--subject", "orders-value")
    before = store.state()
    for how in (["--base", "main"], ["--staged"], [WHOLE]):
        assert store.report(*how)["findings"] == []
    markdown = store.weir("check", "--base", "main", "--format", "markdown").stdout
    assert '+      "name": "note",' in markdown
    assert '\n       "name": "id",' in markdown
    assert store.state() == before


def test_the_bases_mode_judges(store):
    store.add("orders-value", BREAKING, "--mode", "NONE")
    found = store.finding("incompatible")
    assert (found["file"], found["version"], found["field"]) == (
        f"{ORDERS}/v2/schema.avsc",
        2,
        "total",
    )
    assert "missing_default" in found["message"]
    assert store.warnings() == ["mode_changed"]


def test_a_mode_that_main_tightened_after_the_fork_judges(store):
    store.add("orders-value", record())
    assert store.errors() == []
    store.add("orders-value", V1, "--mode", "FULL", "--branch", "main")
    assert store.errors() == ["incompatible"]


@pytest.mark.parametrize("flag", ["archivedVersions", "deletedVersions"])
def test_a_branch_cannot_retire_what_it_breaks(store, flag):
    store.add("orders-value", BREAKING, "--mode", "NONE")
    store.edit(SETTINGS, compatibilityMode="BACKWARD", **{flag: [1]})
    store.commit()
    assert (store.errors(), store.warnings()) == (["incompatible"], ["version_retired"])


def test_a_branch_cannot_pass_its_version_off_as_an_import(store):
    store.add("orders-value", BREAKING, "--mode", "NONE")
    store.edit(f"{ORDERS}/v2/metadata.json", sourceInfo={"importedAt": "2026-01-01T00:00:00Z"})
    store.commit()
    assert store.errors() == ["incompatible"]


def test_an_imported_tables_break_is_a_warning(tmp_path):
    store = Clone(tmp_path)

    def table(kind):
        schema = {"type": "struct", "schema-id": 0}
        schema["fields"] = [{"id": 1, "name": "a", "required": True, "type": kind}]
        metadata = {"format-version": 2, "table-uuid": "u", "location": "/lake/t"}
        metadata |= {"last-updated-ms": 0, "last-column-id": 1, "last-sequence-number": 0}
        metadata |= {"partition-specs": [], "default-spec-id": 0, "last-partition-id": 999}
        metadata |= {"sort-orders": [], "default-sort-order-id": 0}
        return store.file(
            metadata | {"current-schema-id": 0, "schemas": [schema]}, "t.metadata.json"
        )

    store.weir("import", table("int"))
    store.weir("import", table("string"), "--branch", "scan")
    report = ["--base", "main", "--head", "scan"]
    assert (store.errors(*report), store.warnings(*report)) == ([], ["source_broke"])


def test_each_version_of_a_branch_answers_to_those_before_it(store):
    store.add("fresh", V1, "--mode", "NONE")
    store.add("fresh", BREAKING)
    store.edit("SCHEMASTORE/kafka/default/fresh/subject.json", compatibilityMode="BACKWARD")
    store.commit()
    assert store.finding("incompatible")["subject"] == "fresh"


def damage(store, how):
    root, v2 = store.root, f"{ORDERS}/v2"
    twin = "SCHEMASTORE/kafka/default/other"
    {
        "edit a released schema": lambda: store.write(f"{ORDERS}/v1/schema.avsc", V2),
        "edit released metadata": lambda: store.edit(f"{ORDERS}/v1/metadata.json", tags=["a"]),
        "add to a released version": lambda: store.write(f"{ORDERS}/v1/schema.proto", ""),
        "remove a version": lambda: shutil.rmtree(root / ORDERS / "v1"),
        "remove subject.json": lambda: (root / SETTINGS).unlink(),
        "rename the subject": lambda: store.edit(SETTINGS, context="eu"),
        "remove an id": lambda: (root / "SCHEMASTORE/ids/10/10001").unlink(),
        "remove the new id": lambda: (root / "SCHEMASTORE/ids/10/10002").unlink(),
        "take an old id": lambda: store.edit(f"{v2}/metadata.json", schemaId=10001),
        "edit the new schema": lambda: store.write(f"{v2}/schema.avsc", V2 | {"doc": "x"}),
        "break the syntax": lambda: store.write(f"{v2}/schema.avsc", '{\n"type":\n}'),
        "break the metadata": lambda: store.write(f"{v2}/metadata.json", "[]"),
        "misstate the version": lambda: store.edit(f"{v2}/metadata.json", version=7),
        "give tags as text": lambda: store.edit(SETTINGS, tags="a"),
        "invent a mode": lambda: store.edit(SETTINGS, compatibilityMode="LAX"),
        "misplace a schema": lambda: store.write(f"{ORDERS}/V3/schema.avsc", V2),
        "misplace a contract": lambda: store.write("contracts/a.yml", ""),
        "link a schema": lambda: (root / ORDERS / "notes").symlink_to("v1"),
        "copy the subject": lambda: shutil.copytree(root / ORDERS, root / twin),
        "misspell a setting": lambda: store.write("weir.yaml", "formatVersion: 1\npolices: []"),
        "break registry.json": lambda: store.write("SCHEMASTORE/registry.json", "{"),
        "remove the settings": lambda: (root / "weir.yaml").unlink(),
    }[how]()


@pytest.mark.parametrize(
    ("how", "rule"),
    [
        ("edit a released schema", "version_changed"),
        ("edit released metadata", "version_changed"),
        ("add to a released version", "version_changed"),
        ("remove a version", "version_changed"),
        ("remove subject.json", "version_incomplete"),
        ("rename the subject", "subject_renamed"),
        ("remove an id", "id_changed"),
        ("remove the new id", "id_mismatch"),
        ("take an old id", "id_mismatch"),
        ("edit the new schema", "id_mismatch"),
        ("break the syntax", "syntax"),
        ("break the metadata", "metadata_invalid"),
        ("misstate the version", "metadata_invalid"),
        ("give tags as text", "metadata_invalid"),
        ("invent a mode", "metadata_invalid"),
        ("misplace a schema", "stray_file"),
        ("misplace a contract", "stray_file"),
        ("link a schema", "stray_file"),
        ("copy the subject", "subject_misplaced"),
        ("misspell a setting", "settings_invalid"),
        ("break registry.json", "settings_invalid"),
        ("remove the settings", "settings_invalid"),
    ],
)
def test_a_fault_is_found_alike_saved_staged_and_committed(store, how, rule):
    store.add("orders-value", V2)
    damage(store, how)
    assert rule in store.errors(WHOLE)
    assert store.errors("--staged") == store.errors() == []
    store.git("add", "-A")
    staged = store.errors("--staged")
    assert rule in staged
    store.commit()
    assert store.errors() == staged


def test_a_branch_cannot_hide_an_id_that_a_context_uses(store):
    store.add(":.eu:a", V1, "--branch", "main")
    store.add(":.eu:b", V2)
    store.write("SCHEMASTORE/ids/contexts/eu/10/10001", store.read("SCHEMASTORE/ids/10/10002"))
    store.git("rm", "SCHEMASTORE/ids/10/10002")
    store.edit("SCHEMASTORE/kafka/eu/b/v1/metadata.json", schemaId=10001)
    store.commit()
    assert store.errors() == ["id_clash"]


def test_findings_name_file_line_and_cause(store):
    store.add("orders-value", V2)
    damage(store, "break the syntax")
    damage(store, "misspell a setting")
    store.edit(SETTINGS, governence={})
    store.commit()
    found = store.finding("syntax")
    assert (found["file"], found["line"]) == (f"{ORDERS}/v2/schema.avsc", 3)
    found = store.finding("settings_invalid")
    assert (found["file"], found["line"]) == ("weir.yaml", 2)
    assert "did you mean 'policies'?" in found["message"]
    assert "did you mean 'governance'?" in store.finding("metadata_misspelt")["message"]


def test_without_options_it_judges_what_is_released_too(store):
    store.git("switch", "main")
    store.add("orders-value", BREAKING, "--mode", "NONE")
    assert store.errors(WHOLE) == []
    store.edit(f"{ORDERS}/v2/metadata.json", compatibilityMode="BACKWARD")
    store.write(f"{ORDERS}/v1/schema.avsc", V1 | {"doc": "edited"})
    store.commit()
    assert store.errors() == []
    assert (
        store.errors(WHOLE)
        == store.errors("--base", "main", "--all")
        == ["id_mismatch", "incompatible"]
    )


def test_edits_of_one_file_on_both_sides_merge_as_in_git(store):
    store.git("switch", "main")
    store.edit(SETTINGS, a=1, b=2, c=3, d=4)
    store.commit()
    store.git("switch", "-C", "topic")
    store.edit(SETTINGS, d=5)
    store.commit()
    for keys, errors in (({"a": 0}, []), ({"d": 6}, ["merge_conflict"])):
        store.git("switch", "main")
        store.edit(SETTINGS, **keys)
        store.commit()
        assert store.errors("--base", "main", "--head", "topic") == errors


def test_files_as_windows_saves_them_pass(store):
    store.add("orders-value", V2)
    for name, encoding in (("schema.avsc", "utf-16"), ("metadata.json", "utf-8-sig")):
        file = store.root / ORDERS / "v2" / name
        file.write_text(
            json.dumps(json.loads(file.read_text()), indent=1), encoding, newline="\r\n"
        )
    assert store.report(WHOLE)["findings"] == []


def test_it_runs_in_a_bare_clone(store, tmp_path):
    store.add("orders-value", BREAKING, "--mode", "NONE")
    store.git("clone", "--bare", ".", tmp_path / "bare")
    done = weir(
        "check", "--store", tmp_path / "bare", "--base", "main", "--head", "topic", status=1
    )
    assert "incompatible" in done.stdout


@pytest.mark.parametrize(("base", "cause"), [("nope", "'nope' is no commit"), ("", "--base needs")])
def test_a_base_that_is_none_is_no_pass(store, base, cause):
    assert cause in store.weir("check", "--base", base, status=2).stderr


def test_a_shallow_clone_is_told_to_fetch(store, tmp_path):
    store.add("orders-value", V2)
    store.add("other", V2, "--branch", "main")
    store.git("clone", "--depth=1", "--no-single-branch", store.root.as_uri(), tmp_path / "ci")
    done = weir("check", "--store", tmp_path / "ci", "--base", "origin/main", status=2)
    assert "git fetch --unshallow" in done.stderr


def test_add_commits_to_a_branch_and_leaves_the_working_tree(store):
    store.write(SETTINGS, "half an edit")
    before = store.state()
    first = store.add("orders-value", V2, "--branch", "team/next")
    second = store.add("other", record(), "--branch", "team/next")
    assert (first["version"], second["schemaId"]) == (2, 10003)
    assert store.state() == before
    assert store.git("rev-list", "HEAD..team/next").split() == [second["commit"], first["commit"]]
    assert "cannot be the name" in store.add_error("other", V1, "--branch", "a..b")
    store.git("worktree", "add", store.folder / "elsewhere", "team/next")
    assert "another working tree" in store.add_error("other", V1, "--branch", "team/next")
