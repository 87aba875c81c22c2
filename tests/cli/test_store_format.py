"""A store that Weir 0.1.0 wrote. Every later release must pass: never rewrite data/store-v1."""

import shutil
from pathlib import Path

import pytest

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
