"""Stores that Weir 0.1.0 wrote. Every later release must pass: never rewrite data/store-v1*."""

import shutil
from pathlib import Path

import pytest

from support.gate import ORDERS, WHOLE, Clone
from support.store import Store, field, record

WRITTEN = Path(__file__).parent / "data" / "store-v1"
IDS = {
    ":.default:orders-value@1": 10001,
    ":.default:orders-value@2": 10002,
    ":.default:Orders-value@1": 10001,
    ":.eu:v1@1": 10003,
    ":.delta:main.silver.customers@1": 10004,
    ":.delta:main.silver.customers@2": 10005,
    ":.iceberg:sales.orders@1": 10006,
}


@pytest.fixture
def old(tmp_path):
    store = Store(tmp_path, init=False)
    shutil.copytree(WRITTEN, store.root)
    store.git("init")
    store.git("add", ".")
    store.git("commit", "-m", "As released")
    return store


def test_it_is_read(old):
    listed = old.json("list")["subjects"]
    assert [(s["subject"], s["compatibilityMode"], s["breaking"]) for s in listed] == [
        ("Orders-value", "BACKWARD", False),
        ("main.silver.customers", "BACKWARD", True),
        ("orders-value", "FULL_TRANSITIVE", False),
        ("sales.orders", "BACKWARD", False),
        ("v1", "BACKWARD", False),
    ]
    assert {name: old.json("show", name)["schemaId"] for name in IDS} == IDS


def test_its_schemas_keep_their_ids(old):
    for i, (name, schema_id) in enumerate(IDS.items()):
        file = old.root / old.json("show", name)["path"]
        assert old.json("add", file, "--subject", f"copy{i}")["schemaId"] == schema_id


def test_it_is_written_to_and_its_files_stay_as_they_are(old):
    old.add("orders-value", record(field("other")), status=1)
    report = old.add(":.eu:v1", ["null", "string", "long"])
    assert (report["version"], report["schemaId"]) == (2, 10007)
    assert old.git("diff", "--name-only", "--diff-filter=a", "HEAD~") == ""
    old.assert_sound()


def test_the_gate_passes_it(old):
    assert old.json("check")["findings"] == []


@pytest.fixture
def governed(tmp_path):
    """It has policies and an archived version, and on a branch what has been approved."""
    store = Clone(tmp_path)
    shutil.copytree(WRITTEN.with_name("store-v1-governed"), store.root, dirs_exist_ok=True)
    store.git("add", ".")
    store.git("reset", "--", f"{ORDERS}/v3", "SCHEMASTORE/ids/10/10006", "contracts")
    store.git("commit", "-m", "As released")
    store.branch()
    store.commit()
    return store


def test_its_approvals_and_exemptions_hold(governed):
    report = governed.report()
    assert [proposal["subject"] for proposal in report["proposals"]] == ["t", "orders-value"]
    assert [finding["exemption"] for finding in report["findings"]] == ["Kept for an audit"]
    assert governed.errors(WHOLE) == []
    governed.git("rm", "-r", f"{ORDERS}/v3/approvals", "contracts/approvals")
    governed.commit()
    assert governed.errors() == ["approval_missing"] * 2


def test_its_ids_and_references_resolve(governed):
    shown = [governed.json("show", "--id", schema_id) for schema_id in range(10001, 10007)]
    assert [f"{version['subject']}@{version['version']}" for version in shown] == [
        *("orders-value@1", "orders-value@2", "money.proto@1"),
        *("refunds-value@1", "clicks-value@1", "orders-value@3"),
    ]
    assert shown[0]["archivedVersions"] == [1]
    assert "total.cents" in governed.weir("inspect", "refunds-value").stdout
