"""Approvals, with real SSH keys."""

import json
import subprocess

import pytest

from support.gate import ORDERS, V1, V2, Clone, new_key
from support.store import field, record
from support.tables import contract, prop, table

STAGES = [
    {"stage": "owner", "approvers": ["author", "owner"]},
    {"stage": "security", "approvers": ["guard1", "guard2", "owner"], "count": 2},
]
APPROVAL = f"{ORDERS}/v2/approvals/owner/owner.json"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    return {
        name: new_key(folder, name) for name in ("author", "owner", "guard1", "guard2", "stranger")
    }


def proposal(folder, keys, stages):
    store = Clone(folder)
    store.add("orders-value", V1)
    approvers = [entry for name, (_, entry) in keys.items() if name != "stranger"]
    store.settle(approvers=approvers, policies=[{"name": "review", "approval": stages}])
    store.branch()
    store.add("orders-value", V2)

    def approve(name, *args, status=0):
        return store.weir("approve", "--key", keys[name][0], *args, status=status)

    store.approve = approve
    return store


@pytest.fixture
def store(tmp_path, keys):
    return proposal(tmp_path, keys, STAGES[:1])


def sign_by_hand(store, key, approval):
    """As docs/approvals.md describes the format."""
    signed = [approval[name] for name in ("context", "subject", "version", "hash", "stage")]
    signature = subprocess.check_output(
        ["ssh-keygen", "-q", "-Y", "sign", "-n", "weir-approval", "-f", key],
        input=json.dumps(signed, separators=(",", ":")) + "\n",
        text=True,
    )
    store.write(APPROVAL, approval | {"signature": signature})
    store.commit()


def test_stages_are_passed_in_order(tmp_path, keys):
    store = proposal(tmp_path, keys, STAGES)
    assert store.errors() == ["approval_missing"] * 2
    assert store.errors("--staged") == []
    assert "'owner' comes before 'security'" in store.approve("guard1", status=2).stderr
    assert "an author" in store.approve("author", status=2).stderr
    assert "no approver in the base" in store.approve("stranger", status=2).stderr
    assert "not up for approval" in store.approve("owner", "orders-value@1", status=2).stderr
    store.approve("owner", "orders-value@2")
    store.approve("guard1")
    assert "already approved" in store.approve("guard1", status=2).stderr
    assert "has 1 of 2" in store.finding("approval_missing")["message"]
    store.git("switch", "main")
    store.approve("guard2", "--branch", "topic", "--stage", "security")
    store.git("switch", "topic")
    assert store.report()["findings"] == []
    assert store.json("show", "orders-value")["governance"]["approvedBy"] == [
        "guard1",
        "guard2",
        "owner",
    ]


def test_approved_by_is_for_display_only(store):
    store.edit(f"{ORDERS}/v2/metadata.json", governance={"approvedBy": ["owner"]})
    store.commit()
    assert store.errors() == ["approval_missing"]


@pytest.mark.parametrize(
    ("signer", "change", "rule"),
    [
        ("owner", {}, None),
        ("stranger", {}, "approval_invalid"),
        ("guard1", {}, "approval_invalid"),
        ("author", {}, "approval_by_author"),
        ("owner", {"stage": "security"}, "approval_invalid"),
        ("owner", {"context": "eu"}, "approval_void"),
        ("owner", {"subject": "other"}, "approval_void"),
        ("owner", {"version": 3}, "approval_void"),
        ("owner", {"hash": "0" * 64}, "approval_void"),
    ],
)
def test_only_the_right_signature_counts(store, keys, signer, change, rule):
    store.approve("owner")
    sign_by_hand(store, keys[signer][0], store.read(APPROVAL) | change)
    assert store.errors() == (sorted([rule, "approval_missing"]) if rule else [])


def test_a_key_that_the_branch_lists_does_not_count(store, keys):
    store.approve("owner")
    sign_by_hand(store, keys["stranger"][0], store.read(APPROVAL))
    store.settle(approvers=[keys["stranger"][1] | {"name": "owner"}])
    assert store.errors() == ["approval_invalid", "approval_missing"]


def test_one_approval_under_two_names_counts_once(tmp_path, keys):
    store = proposal(tmp_path, keys, [STAGES[1] | {"stage": "owner"}])
    store.approve("owner")
    store.write(
        APPROVAL.replace("owner.json", "guard1.json"), store.read(APPROVAL) | {"approver": "guard1"}
    )
    store.commit()
    assert store.errors() == ["approval_missing"]


@pytest.mark.parametrize("file", ["schema.avsc", "metadata.json"])
def test_an_edit_voids_it_even_with_the_hash_written_anew(store, file):
    store.approve("owner")
    old = store.read(APPROVAL)
    store.edit(f"{ORDERS}/v2/{file}", doc="after the fact")
    store.commit()
    assert store.errors("--base", "main", "--fix") == ["approval_missing", "approval_void"]
    store.approve("owner")
    assert store.errors() == []
    store.edit(APPROVAL, signature=old["signature"])
    store.commit()
    assert store.errors() == ["approval_invalid", "approval_missing"]


def test_a_new_id_does_not_void_it(store):
    store.approve("owner")
    store.add("other", record(field("b")), "--branch", "main")
    assert store.errors("--base", "main", "--fix") == []
    assert store.json("show", "orders-value")["schemaId"] == 10003


def test_whoever_git_or_ci_names_is_an_author(store):
    store.approve("owner")
    assert "approval_by_author" in store.errors("--base", "main", "--author", "OWNER")
    store.user = "owner"
    store.edit(f"{ORDERS}/v2/schema.avsc", doc="a word from the reviewer")
    store.commit()
    store.weir("check", "--base", "main", "--fix", status=1)
    assert "an author" in store.approve("owner", status=2).stderr


def test_a_contracts_approval_is_good_for_one_change(store):
    path, approval = "contracts/t.odcs.yaml", "contracts/approvals/t/owner/owner.json"
    store.git("switch", "-C", "topic", "main")
    signed = []
    for description in ("a", "b", "a", "b"):
        store.write(path, contract(table(prop("id", "integer", description=description))))
        store.commit()
        assert store.errors() == ["approval_missing"]
        if len(signed) == 3:
            store.write(approval, signed[1])
            store.commit()
            assert store.errors() == ["approval_missing", "approval_void"]
        store.approve("owner", path)
        signed.append(store.read(approval))
        assert store.errors() == []
        store.git("branch", "-f", "main")
