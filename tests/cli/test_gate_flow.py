"""From two branches to main, with real git and a shared remote."""

import json

from support.gate import BREAKING, ORDERS, V1, V2, WHOLE, Clone, new_key
from support.store import field, record

AGAINST_MAIN = ["--base", "origin/main"]


def test_the_whole_flow(tmp_path):
    key, entry = new_key(tmp_path, "reviewer")
    own_key, own_entry = new_key(tmp_path, "second")
    admin = Clone(tmp_path, "admin")
    admin.add("orders-value", V1)
    policy = {"name": "review", "subjects": "orders-*", "approval": [{"stage": "owner"}]}
    admin.settle(approvers=[entry, own_entry], policies=[policy])
    remote = tmp_path / "remote.git"
    admin.git("clone", "--bare", ".", remote)
    first, second, reviewer, ci = (
        Clone(tmp_path, n, remote) for n in ("first", "second", "reviewer", "ci")
    )

    def pull_request(branch):
        """As a CI job does it: judge, and merge what passes."""
        ci.git("pull")
        errors = ci.errors(*AGAINST_MAIN, "--head", f"origin/{branch}")
        if not errors:
            ci.git("merge", "--no-ff", f"origin/{branch}")
            ci.git("push")
        return errors

    # Two authors take the same id on two branches, and the first is merged.
    assert (
        first.add("refunds-value", record(field("amount")), "--branch", "refunds")["schemaId"]
        == 10002
    )
    first.git("push", "origin", "refunds")
    second.weir("hooks", "install")
    second.branch("orders")
    assert second.add("orders-value", V2)["schemaId"] == 10002
    second.git("push", "-u", "origin", "orders")
    assert pull_request("refunds") == []
    assert pull_request("orders") == ["approval_missing", "id_clash"]

    second.git("fetch")
    assert second.errors(*AGAINST_MAIN, "--fix") == ["approval_missing"]
    second.git("merge", "origin/main")

    # A breaking change is refused by `add`, by the hook, and past the hook by CI.
    second.add("orders-value", BREAKING, status=1)
    second.write(f"{ORDERS}/v3/schema.avsc", BREAKING)
    second.weir("check", "--fix", status=1)
    assert "incompatible" in second.git("commit", "-m", "Require a total", status=1)
    second.commit()
    second.git("push")
    assert "incompatible" in pull_request("orders")
    second.git("revert", "HEAD")

    # The author cannot approve, nor pass for the reviewer by giving that name another key.
    assert "an author" in second.weir("approve", "--key", own_key, status=2).stderr
    forged_key, forged_entry = new_key(tmp_path, "forged")
    second.git("switch", "-c", "pretend", "origin/main")
    second.settle(approvers=[entry | {"key": forged_entry["key"]}], policies=[policy])
    second.git("switch", "orders")
    second.weir("approve", "--key", forged_key, "--base", "pretend")
    second.git("push")
    assert pull_request("orders") == ["approval_invalid", "approval_missing"]

    reviewer.git("fetch")
    reviewer.weir("approve", "orders-value@2", "--key", key, "--branch", "orders", *AGAINST_MAIN)
    reviewer.git("push", "origin", "orders")
    assert pull_request("orders") == []

    first.git("pull")
    merged = first.json("show", "orders-value")
    assert (merged["version"], merged["schemaId"], json.loads(merged["schema"])) == (2, 10003, V2)
    assert (merged["createdBy"], merged["governance"]["approvedBy"]) == (
        "second@example.org",
        ["reviewer"],
    )
    assert first.json("show", "refunds-value")["schemaId"] == 10002
    assert first.report(WHOLE)["findings"] == []
    first.assert_sound()
