"""What cannot be committed yet is proposed on a branch, and approved there."""

import subprocess

from support.api import Api
from support.gate import BREAKING, V1, V2, Clone, new_key
from support.server import eventually, token_entry


def sign(key, message):
    command = ["ssh-keygen", "-q", "-Y", "sign", "-n", "weir-approval", "-f", key]
    return subprocess.run(command, input=message, capture_output=True, text=True, check=True).stdout


def test_a_protected_branch_gets_proposals_on_the_remote(tmp_path):
    store = Clone(tmp_path)
    store.add("orders-value", V1)
    remote = tmp_path / "remote.git"
    store.git("clone", "--bare", ".", remote)
    store.git("remote", "add", "origin", remote)
    released = store.git("ls-remote", "origin", "main")
    with Api("--store", tmp_path / "clone", "--remote", remote, "--protected") as api:
        assert api.add("orders-value", V1, 200)["branch"] is None
        assert api.add("orders-value", BREAKING, 409)["branch"] is None
        proposed = api.add("orders-value", V2, 202)
        assert store.git("ls-remote", "--heads", "origin") == (
            f"{released}{proposed['commit']}\trefs/heads/{proposed['branch']}\n"
        )
        api.read("/schemas/default/orders-value/2", 404)

        store.git("pull", "--ff-only", "origin", proposed["branch"])
        assert store.errors("--base", released.split()[0]) == []
        store.git("push", "origin", "main")
        assert api.read("/schemas/default/orders-value/2")["schemaId"] == proposed["schemaId"]


def test_only_a_listed_key_that_is_not_the_authors_approves(tmp_path):
    store = Clone(tmp_path)
    keys = {name: new_key(tmp_path, name) for name in ["maker", "steward", "stranger"]}
    store.settle(
        approvers=[keys["maker"][1], keys["steward"][1]],
        policies=[{"name": "review", "subjects": ["pay*"], "approval": [{"stage": "owner"}]}],
        server={
            "tokens": [
                token_entry("maker", "admin", email="maker@example.org"),
                token_entry("steward", "approver", email="steward@example.org"),
            ]
        },
    )
    store.git("branch", "unrelated", store.git("commit-tree", "-mx", "HEAD^{tree}").strip())
    with Api("--store", store.root) as api:
        api.add("orders-value", V1, token="maker")
        branch = api.add("payments-value", V2, 202, token="maker")["branch"]
        (waiting,) = api.read("/approvals", token="steward")["approvals"]
        assert (waiting["branch"], waiting["approved"]) == (branch, False)
        message = waiting["stages"][0]["message"]

        def approve(signer, status, text=message, **other):
            body = {"branch": branch, "item": "payments-value@1", "stage": "owner"} | other
            body["signature"] = sign(keys[signer][0], text)
            return api.send("/approvals", body, status, token="steward")

        assert "author" in approve("maker", 409)["message"]
        approve("stranger", 422)
        approve("steward", 422, text="something else")
        approve("steward", 404, branch="main")
        approve("steward", 404, item="orders-value@1")
        store.git("switch", branch)
        assert store.errors() == ["approval_missing"]
        store.git("switch", "main")

        approved = approve("steward", 201)
        assert (approved["approver"], approved["approved"]) == ("steward", True)
        assert store.git("log", "-1", "--format=%an", branch) == "steward\n"
        store.git("switch", branch)
        assert store.errors() == []
        store.git("switch", "main")
        store.git("merge", branch)
        eventually(lambda: not api.read("/approvals", token="steward")["approvals"])
        assert api.read("/schemas/default/payments-value/1", token="steward")["version"] == 1
