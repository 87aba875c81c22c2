"""The gate as Git and pre-commit run it."""

import re
import subprocess

import pytest
import yaml

from support.gate import BREAKING, ORDERS, V2, identity, with_orders
from support.paths import ROOT


@pytest.fixture
def store(tmp_path):
    return with_orders(tmp_path)


@pytest.mark.parametrize("how", [[], ["-a"], [f"{ORDERS}/v1/schema.avsc"]])
def test_the_hook_sees_what_would_be_committed(store, how):
    store.weir("hooks", "install")
    store.write(f"{ORDERS}/v1/schema.avsc", V2)
    store.git("commit", "--allow-empty", "-m", "The edit is not in this one")
    if not how:
        store.git("add", "-A")
    assert "version_changed" in store.git("commit", "-m", "Edit", *how, status=1)


def test_a_fault_that_is_committed_stops_the_merge_but_no_other_commit(store):
    store.weir("hooks", "install")
    store.add("orders-value", BREAKING, "--mode", "NONE")
    store.write("README.md", "Notes")
    store.git("add", "-A")
    store.git("commit", "-m", "Notes")
    store.git("switch", "main")
    assert "incompatible" in store.git("merge", "--no-ff", "topic", status=1)


def test_another_hook_is_left_alone(store):
    store.git("config", "core.hooksPath", "my hooks")
    store.weir("hooks", "install", "--base", "it's $(main)")
    assert "'it's $(main)' is no commit" in store.git(
        "commit", "--allow-empty", "-m", "x", status=1
    )
    store.weir("hooks", "install")
    store.write("my hooks/pre-commit", "#!/bin/sh\n")
    assert "another program's hook" in store.weir("hooks", "install", status=2).stderr
    store.weir("hooks", "uninstall")
    assert [hook.name for hook in (store.root / "my hooks").iterdir()] == ["pre-commit"]


def test_the_pre_commit_definition_works(store, tmp_path):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    store.write(".pre-commit-config.yaml", {"repos": [{"repo": "local", "hooks": hooks}]})
    store.commit()
    store.git("rm", "-r", f"{ORDERS}/v1")
    env = identity("author") | {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
    done = subprocess.run(
        ["pre-commit", "run"], cwd=store.root, env=env, capture_output=True, text=True
    )
    assert (done.returncode, "version_changed" in done.stdout) == (1, True), done.stderr


def test_the_workflows_commands_run(store, tmp_path):
    store.add("orders-value", BREAKING, "--mode", "NONE")
    store.git("update-ref", "refs/remotes/origin/main", "main")
    workflow = yaml.safe_load((ROOT / "examples/ci/github-actions.yml").read_text())
    env = identity("author") | {"BASE": "origin/main", "AUTHOR": "login"}
    env |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    steps = [
        s["run"]
        for s in workflow["jobs"]["check"]["steps"]
        if re.match("weir (check|report)", s.get("run", ""))
    ]
    ran = [
        subprocess.run(["sh", "-ec", s], cwd=store.root, env=env, capture_output=True, text=True)
        for s in steps
    ]
    assert [done.returncode for done in ran] == [1, 0]
    assert f"::error file={ORDERS}/v2/schema.avsc" in ran[0].stdout
    assert "```diff" in (tmp_path / "summary").read_text()
