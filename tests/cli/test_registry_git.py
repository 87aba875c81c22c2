"""A server beside other writers: people, other servers, and a remote."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.cli import weir
from support.registry import Registry, bare_copy, body, numbered
from support.server import eventually, token_entry


@pytest.fixture
def remote(store):
    return bare_copy(store, "remote")


def following(remote, name="clone", *more):
    return Registry("--store", remote.folder / name, "--remote", remote.root, *more)


def push(store, remote, *flags):
    store.git("push", *flags, remote.root, "main")


def hook(remote, name, script):
    file = remote.root / "hooks" / name
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)


def test_commits_of_others_show_without_a_restart(store, remote):
    with Registry("--store", remote.root) as direct, following(remote) as clone:
        store.add("s", numbered(1))
        push(store, remote)
        assert direct.schema(10001) == clone.schema(10001) == numbered(1)
        store.add("t", numbered(2))
        push(store, remote)
        eventually(lambda: clone.get("/subjects") == ["s", "t"])
        assert clone.register("u", numbered(2))["id"] == 10002
        assert direct.get("/schemas/ids/10002/subjects") == ["t", "u"]


def test_two_servers_never_issue_one_id_twice(remote):
    with following(remote, "a") as a, following(remote, "b") as b:

        def register(number):
            server, other = (a, b) if number % 2 else (b, a)
            done = server.register(f"s{number % 3}", numbered(number))
            assert other.schema(done["id"]) == numbered(number)
            return done

        with ThreadPoolExecutor(4) as pool:
            done = list(pool.map(register, range(12)))
    assert sorted(d["id"] for d in done) == list(range(10001, 10013))
    assert len({(d["subject"], d["version"]) for d in done}) == 12
    assert remote.git("rev-list", "--merges", "HEAD") == ""
    remote.git("fsck", "--strict")
    remote.weir("check", "--all")


def test_a_lost_race_runs_the_whole_operation_again(store, remote):
    store.add("rival", numbered(1))
    store.git("push", remote.root, "main:rival")
    move = "env -u GIT_QUARANTINE_PATH git update-ref refs/heads/main rival"
    hook(remote, "pre-receive", f'rm "$0"; {move}')
    with following(remote) as server:
        assert server.register("s", numbered(2))["id"] == 10002
    assert remote.git("log", "-2", "--format=%s") == "Add s v1\nAdd rival v1\n"


def test_nothing_is_acknowledged_that_the_remote_does_not_have(remote):
    hook(remote, "pre-receive", "echo not today; exit 1")
    with following(remote) as server:
        assert "not today" in server.register("s", numbered(1), 500)["message"]
        assert server.get("/subjects") == []
        (remote.root / "hooks/pre-receive").unlink()
        assert server.register("t", numbered(2))["id"] == 10001

    remote.root.rename(remote.folder / "away")
    with following(remote) as server:
        assert server.schema(10001) == numbered(2)
        assert server.register("t", numbered(2))["id"] == 10001
        assert server.refusal("t", numbered(3)) == 50001
        assert server.code("GET", "/schemas/ids/10002") == 50001  # it cannot know
        (remote.folder / "away").rename(remote.root)
        assert server.register("t", numbered(3))["id"] == 10002


@pytest.mark.parametrize("rewrite", ["set back", "replaced"])
def test_rewritten_history_is_refused_also_after_a_restart(store, remote, rewrite):
    with following(remote) as server:
        server.register("s", numbered(1))
    if rewrite == "replaced":
        store.add("other", numbered(2))
    push(store, remote, "--force")
    with following(remote) as server:
        assert "was rewritten" in server.register("s", numbered(3), 500)["message"]
        assert server.schema(10001) == numbered(1)
    assert remote.git("rev-parse", "HEAD") == store.git("rev-parse", "HEAD")


def test_a_protected_branch_is_read_only(store, remote):
    store.add("s", numbered(1))
    push(store, remote)
    with following(remote, "clone", "--protected") as server:
        assert server.get("/mode") == {"mode": "READONLY"}
        assert server.register("s", numbered(1))["id"] == 10001
        assert server.refusal("s", numbered(2)) == 42205
        assert server.code("PUT", "/mode", {"mode": "READWRITE"}) == 42205
        assert server.code("DELETE", "/subjects/s") == 42205
    assert remote.commits() == store.commits()


def test_a_clone_is_its_servers_alone(store, remote):
    with following(remote):
        add = ["add", store.file(numbered(1)), "--subject=s", "--store", remote.folder / "clone"]
        assert "a server's clone" in weir(*add, status=2).stderr
    serve = ["serve", "--port=0", "--remote", remote.root, "--store"]
    assert "a new folder" in weir(*serve, store.root, status=2).stderr


def test_a_remotes_password_is_in_no_message_or_file(store, tmp_path):
    with Registry("--store", store.root) as no_git_server:
        url = no_git_server.url.replace("://", "://user:hunter2@") + "/store.git"
        result = weir("serve", "--port=0", "--remote", url, "--store", tmp_path / "c", status=2)
    assert "git ls-remote" in result.stderr
    assert "hunter2" not in result.stderr
    assert subprocess.run(["grep", "-rq", "hunter2", tmp_path / "c"], check=False).returncode == 1


def test_the_caller_is_the_author(store):
    tokens = [token_entry("ci", "editor", email="ci@example.org"), token_entry("app", "viewer")]
    config = {"formatVersion": 1, "server": {"tokens": tokens}}
    (store.root / "weir.yaml").write_text(json.dumps(config))
    store.git("commit", "-am", "Add tokens")
    with Registry("--store", store.root) as server:
        server.post("/subjects/s/versions", body(numbered(1)), 403, token="app")
        server.post("/subjects/s/versions", body(numbered(1)), token="ci")
        server.post("/subjects/s", body(numbered(1)), token="app")
        server.request("PUT", "/config/s", 403, token="ci", json={"compatibility": "NONE"})
    assert store.git("log", "-1", "--format=%an %ae %ce") == "ci ci@example.org weir@localhost\n"
    assert store.json("show", "s")["createdBy"] == "ci@example.org"


def test_uncommitted_edits_are_neither_overwritten_nor_committed(store):
    store.add("s", numbered(1))
    edits = {
        "SCHEMASTORE/kafka/default/s/subject.json": "mine",
        "SCHEMASTORE/registry.json": "mine too",
        "staged.txt": "staged",
    }
    for path, text in edits.items():
        (store.root / path).write_text(text)
    store.git("add", "staged.txt")
    status = store.git("status", "--porcelain")
    with Registry("--store", store.root) as server:
        assert "uncommitted" in server.register("s", numbered(2), 422)["message"]
        assert "uncommitted" in server.delete("/subjects/s", 422)["message"]
        assert "uncommitted" in server.put("/config", 422, compatibility="NONE")["message"]
        server.register("t", numbered(2))
    assert store.git("status", "--porcelain") == status
    assert {path: (store.root / path).read_text() for path in edits} == edits
    assert set(store.git("show", "--name-only", "--format=").split()).isdisjoint(edits)


def many_imports(store, count):
    """A Protobuf file that brings `count` subjects with it."""
    for i in range(count):
        (store.folder / f"f{i}.proto").write_text(f'syntax = "proto3"; message M{i} {{}}')
    imports = "".join(f'import "f{i}.proto";' for i in range(count))
    (store.folder / "all.proto").write_text(f'syntax = "proto3"; {imports} message All {{}}')
    return store.folder / "all.proto"


def test_a_bulk_write_is_one_pack_and_its_index_is_only_a_cache(store):
    loose = store.git("count-objects")
    store.weir("add", many_imports(store, 300), "--subject", "all")
    assert store.git("count-objects") == loose
    assert len(list((store.root / ".git/objects/pack").glob("*.pack"))) == 1
    store.assert_sound()

    def id_of_copy(number):
        file = store.folder / f"f{number}.proto"
        return store.json("add", file, "--subject", f"copy{number}")["schemaId"]

    assert id_of_copy(0) == 10001
    for number, kept in enumerate([None, 999, 20, 0], 1):
        for index in ("weir-contents", "weir-subjects"):
            file = store.root / ".git" / index
            file.write_bytes(file.read_bytes()[:kept])
        assert id_of_copy(number) == store.json("show", f"f{number}.proto")["schemaId"]

    # It still holds what the branch has lost.
    store.git("reset", "--hard", store.git("rev-list", "--max-parents=0", "HEAD").strip())
    assert id_of_copy(200) == 10001
    store.weir("show", "f200.proto", status=2)
