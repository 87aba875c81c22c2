"""Versions, ids, modes and the layout."""

import hashlib
import json
import random

import pytest
import yaml

from support.store import field, record

A = record(field("a"))
AB = record(field("a"), field("b", default=0))
SPARK = {"type": "struct", "fields": [{"name": "a", "type": "long", "nullable": True}]}


def test_first_version_has_the_documented_layout(store):
    assert store.weir("add", store.file(A), "--subject", "s").stdout == "Added s@1 (id 10001)\n"
    assert store.git("ls-files").split() == [
        "SCHEMASTORE/ids/10/10001",
        "SCHEMASTORE/kafka/default/s/subject.json",
        "SCHEMASTORE/kafka/default/s/v1/metadata.json",
        "SCHEMASTORE/kafka/default/s/v1/schema.avsc",
        "contracts/.gitkeep",
        "weir.yaml",
    ]
    version = store.root / "SCHEMASTORE/kafka/default/s/v1"
    assert (version / "schema.avsc").read_text() == json.dumps(A) + "\n"
    metadata = json.loads((version / "metadata.json").read_text())
    keys = {key: " ".join(value) for key, value in metadata.items() if isinstance(value, dict)}
    assert keys == {
        "sourceInfo": "platform catalog schema table tableFormat location provider importedAt"
        " lastModified",
        "deploymentTargets": "kafkaTopics unityTables snowflakeTables",
        "lineage": "upstreamSources downstreamTargets transformations",
        "governance": "owner classification piiFields retentionDays approvedBy approvalDate",
    }
    assert " ".join(key for key in metadata if key not in keys) == (
        "schemaId subject version context schemaType platform compatibilityMode references tags"
        " description createdAt createdBy deploymentRegions breakingChanges"
    )
    assert store.git("log", "--format=%s").splitlines() == ["Add s v1", "Start a Weir store"]
    store.assert_sound()


def test_another_spelling_is_no_new_version_and_shares_its_id(store):
    store.add("s", {"type": "long"})
    again = store.add("s", "long")
    assert (again["result"], again["version"], again["commit"]) == ("unchanged", 1, None)
    assert store.commits() == 2
    assert store.add(":.eu:t", "long")["schemaId"] == 10001
    holder = json.loads((store.root / "SCHEMASTORE/ids/10/10001").read_text())
    assert holder == {
        "context": "default",
        "subject": "s",
        "version": 1,
        "hash": hashlib.sha256(b'avro\n"long"').hexdigest(),
    }


def test_logical_types_and_defaults_count(store):
    schemas = [
        record(field("a", "long")),
        record(field("a", "long", default=1)),
        record(field("a", {"type": "long", "logicalType": "time-micros"})),
        record(field("a", {"type": "long", "logicalType": "timestamp-micros"})),
    ]
    ids = [store.add(f"s{i}", schema)["schemaId"] for i, schema in enumerate(schemas)]
    assert ids == [10001, 10002, 10003, 10004]


def test_ids_go_on_from_the_highest_into_the_next_folder(store):
    store.add("s", A)
    (store.root / "SCHEMASTORE/ids/10/10999").write_text("{}")
    store.git("add", ".")
    store.git("commit", "-m", "Take an id")
    assert store.add("s", AB)["schemaId"] == 11000
    assert (store.root / "SCHEMASTORE/ids/11/11000").is_file()


def test_a_refusal_names_field_and_version_and_changes_nothing(store):
    store.add("s", A)
    before = store.state()
    file = store.file(record(field("a"), field("extra")))
    text = store.weir("add", file, "--subject", "s", "--mode", "FULL", status=1).stdout
    assert text.startswith("Refused: s is FULL\n  against v1  extra  ")
    assert store.state() == before


@pytest.mark.parametrize(("mode", "status"), [("BACKWARD", 0), ("BACKWARD_TRANSITIVE", 1)])
def test_a_transitive_mode_looks_at_every_version(store, mode, status):
    store.add("s", record(field("k"), field("x")), "--mode", mode)
    store.add("s", record(field("k")))
    report = store.add("s", record(field("k"), field("x", "string", default="")), status=status)
    assert [(c["version"], c["field"]) for c in report["breakingChanges"]] == [(1, "x")] * status


def test_subject_json_wins_and_keeps_unknown_keys(store):
    store.add("s", A)
    path = store.root / "SCHEMASTORE/kafka/default/s/subject.json"
    settings = json.loads(path.read_text()) | {"tags": ["gold"], "x-cost": {"centre": 1.5}}
    path.write_text(json.dumps(settings), encoding="utf-16")
    store.git("commit", "-am", "Tag s")
    text = store.weir("add", store.file(A), "--subject", "s", "--mode", "none").stdout
    assert text == "Already stored as s@1 (id 10001)\nThe mode of s is now NONE\n"
    assert store.git("show", "--name-only", "--format=").split() == [
        "SCHEMASTORE/kafka/default/s/subject.json"
    ]
    assert json.loads(path.read_text()) == settings | {"compatibilityMode": "NONE"}
    shown = store.json("show", "s")
    assert (shown["tags"], shown["compatibilityMode"]) == (["gold"], "NONE")


def test_a_misspelt_mode_is_never_taken_for_none(store):
    store.add("s", A)
    path = store.root / "SCHEMASTORE/kafka/default/s/subject.json"
    path.write_text(path.read_text().replace("BACKWARD", "BACKWARDS"))
    store.git("commit", "-am", "Slip")
    assert "subject.json: 'BACKWARDS' is not a compatibilityMode" in store.add_error("s", AB)


def test_any_name_stays_a_name(store):
    names = ["../../x", ".git", "v1", "-rf", "a b*[", "заказы", "Case", "case", "x" * 101, "ж" * 50]
    tables = ["t", "t.v1", "t.v1.u", "T.u", "a.b.subject.json", "a..b"]
    for name in names:
        store.add(name, A)
    for name in tables:
        store.add(name, SPARK)
    store.add(":.t:v1.u", SPARK)
    listed = [entry["subject"] for entry in store.json("list")["subjects"]]
    assert listed == sorted([*names, *tables, "v1.u"])
    folders = [path.lower() for path in store.git("ls-files", "*/subject.json").splitlines()]
    assert len(set(folders)) == len(listed)
    digest = hashlib.sha256(b"x" * 101).hexdigest()[:12]
    assert f"/{'x' * 80}~{digest}/" in store.json("show", "x" * 101)["path"]
    store.assert_sound()


def test_names_come_from_the_metadata_and_not_from_paths(store):
    store.add("s", A)
    store.git("mv", "SCHEMASTORE/kafka/default/s", "SCHEMASTORE/kafka/default/moved")
    store.git("commit", "-m", "Move")
    assert store.add("s", AB)["version"] == 2
    assert "/moved/v2/" in store.json("show", "s")["path"]


def test_the_context_is_needed_only_where_it_decides(store):
    store.add(":.eu:s", A)
    assert store.add("s", AB)["context"] == "eu"
    store.add(":.us:s", A)
    assert "say :.eu:s or :.us:s" in store.weir("show", "s", status=2).stderr
    assert "say :.eu:s or :.us:s" in store.add_error("s", A)
    assert store.json("show", ":.eu:s@1")["versions"] == [1, 2]


def test_mistakes_are_explained(store):
    store.add("orders", A)
    assert "did you mean 'orders'?" in store.weir("show", "ordres", status=2).stderr
    assert "no version 3; its latest is 1" in store.weir("show", "orders@3", status=2).stderr
    assert "names a version" in store.add_error("orders@2", AB)
    assert "holds avro schemas and this one is spark" in store.add_error("orders", SPARK)
    assert "schema.json: line 1" in store.add_error("orders", record(field("a", "intt")))


def test_reports_agree_in_every_format(store):
    store.add("s", A)
    for command in (["list"], ["show", "s"]):
        assert yaml.safe_load(store.weir(*command, "--format", "yaml").stdout) == store.json(
            *command
        )
    assert store.weir("list").stdout.split()[6:] == [
        "s",
        "default",
        "1",
        "10001",
        "avro",
        "BACKWARD",
    ]
    assert json.loads(store.weir("show", "s").stdout.split("\n\n")[1]) == A


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_stored_like_a_clean_one(store, encoding):
    text = json.dumps(record(field("a", doc="größe")), indent=2, ensure_ascii=False) + "\n"
    file = store.folder / "windows.avsc"
    file.write_text(text, encoding=encoding, newline="\r\n")
    store.weir("add", file, "--subject", "s")
    assert (store.root / store.json("show", "s")["path"]).read_bytes() == text.encode()


def allows(mode, history, new):
    """Schemas are sets of field names, and only the capitals have defaults."""

    def reads(reader, writer):
        return all(name.isupper() for name in reader - writer)

    judges = history if mode.endswith("TRANSITIVE") else history[-1:]
    backward = mode.startswith(("BACKWARD", "FULL"))
    forward = mode.startswith(("FORWARD", "FULL"))
    return all(
        (not backward or reads(new, old)) and (not forward or reads(old, new)) for old in judges
    )


def test_random_commands_agree_with_a_model(store):
    rng = random.Random(3)
    all_modes = ["NONE"] + [
        m + t for m in ("BACKWARD", "FORWARD", "FULL") for t in ("", "_TRANSITIVE")
    ]
    histories, modes, ids, commits, seen = {}, {}, {}, 1, set()
    for _ in range(60):
        subject = rng.choice([":.:s", ":.:S", ":.eu:s", ":.:a/b"])
        names = frozenset(rng.sample("abXYZ", rng.randint(1, 3)))
        schema = record(*(field(n, default=0) if n.isupper() else field(n) for n in sorted(names)))
        old_mode = modes.get(subject, "BACKWARD")
        mode = rng.choice(all_modes) if rng.random() < 0.3 else None
        history = histories.setdefault(subject, [])
        fits = allows(mode or old_mode, history, names)
        expected = "unchanged" if names in history else "added" if fits else "refused"

        flags = ["--mode", mode] if mode else []
        report = store.add(subject, schema, *flags, status=int(expected == "refused"))
        assert report["result"] == expected
        seen.add(expected)
        if expected == "refused":
            continue
        if expected == "added":
            history.append(names)
        modes[subject] = mode or old_mode
        commits += expected == "added" or modes[subject] != old_mode
        assert report["version"] == history.index(names) + 1
        assert report["schemaId"] == ids.setdefault(names, 10001 + len(ids))
    assert len(seen) == 3
    assert store.commits() == commits
    store.assert_sound()
