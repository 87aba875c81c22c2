import json
import os
import subprocess
from collections import Counter
from itertools import pairwise

import pytest
import yaml

from support.cli import weir
from support.maven import jar
from support.paths import CORPUS, ROOT, needs_corpus
from support.random_avro import random_pair
from support.store import record

AVRO_JAVA = [
    "org.apache.avro:avro:1.12.0",
    "com.fasterxml.jackson.core:jackson-core:2.17.2",
    "com.fasterxml.jackson.core:jackson-databind:2.17.2",
    "com.fasterxml.jackson.core:jackson-annotations:2.17.2",
    "org.slf4j:slf4j-api:2.0.13",
]

TABLE = {
    "type": "struct",
    "fields": [
        {"name": "id", "type": "long", "nullable": False, "metadata": {}},
        {"name": "name", "type": "string", "nullable": True, "metadata": {}},
        {"name": "note", "type": "string", "nullable": True, "metadata": {}},
    ],
}


TOPIC = record(
    {"name": "id", "type": "int"},
    {"name": "name", "type": ["null", "string"]},
    {"name": "tier", "type": "string", "default": "basic"},
)


@pytest.fixture
def compare(tmp_path):
    def run(old, new, *flags, status=0):
        (tmp_path / "old.json").write_text(json.dumps(old))
        (tmp_path / "new.json").write_text(json.dumps(new))
        return weir("compare", "old.json", "new.json", *flags, status=status, cwd=tmp_path).stdout

    return run


@pytest.fixture
def verdicts(compare):
    def run(old, new):
        report = json.loads(compare(old, new, "--mode", "NONE", "--format", "json"))
        return report["wire_compatibility"], report["compatibility"]

    return run


def java_verdicts(pairs, folder):
    listing = folder / "pairs.jsonl"
    listing.write_text("".join(json.dumps(schema) + "\n" for pair in pairs for schema in pair))
    classes = os.pathsep.join(str(jar(coordinates)) for coordinates in AVRO_JAVA)
    command = ["java", "-cp", classes, ROOT / "tests/support/AvroVerdicts.java", listing]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def test_a_table_against_a_topic_as_text(compare):
    assert compare(TABLE, TOPIC, status=1) == (
        "OLD  old.json (spark)\n"
        "NEW  new.json (avro)\n"
        "\n"
        "FIELD  OLD      NEW     IMPACT    CHANGE\n"
        "id     int64    int32   BREAKING  type changed\n"
        "tier   -        string  LOW       added\n"
        "note   string?  -       LOW       removed\n"
        "\n"
        "id: NEW's int32 cannot read OLD's int64. Keep the wider type.\n"
        "\n"
        "FORWARD_COMPATIBLE: fails mode BACKWARD. 3 of 4 fields changed.\n"
    )


def test_a_table_against_a_topic_as_data(compare):
    report = json.loads(compare(TABLE, TOPIC, "--format", "json", status=1))
    assert report == yaml.safe_load(compare(TABLE, TOPIC, "--format", "yaml", status=1))
    assert report["comparison"]["source1"]["file"] == "old.json"
    assert report["compatibility"] == "FORWARD_COMPATIBLE"
    assert "wire_compatibility" not in report
    keys = ["field", "change", "source1_type", "source2_type", "compatible", "impact"]
    assert [[diff[key] for key in keys] for diff in report["field_diffs"]] == [
        ["id", "TYPE_CHANGED", "int64", "int32", False, "BREAKING"],
        ["name", "NONE", "string", "string", True, "NONE"],
        ["tier", "ADDED", None, "string", True, "LOW"],
        ["note", "REMOVED", "string", None, True, "LOW"],
    ]
    assert report["field_diffs"][0]["recommendation"] in report["recommendations"][0]
    summary = report["summary"]
    assert summary.pop("breaking_changes") == 1
    assert summary.pop("total_fields") == sum(summary.values()) == 4


@pytest.mark.parametrize(
    ("mode", "widening", "narrowing"),
    [
        ("NONE", 0, 0),
        ("backward", 0, 1),
        ("BACKWARD_TRANSITIVE", 0, 1),
        ("FORWARD", 1, 0),
        ("FORWARD_TRANSITIVE", 1, 0),
        ("FULL", 1, 1),
        ("FULL_TRANSITIVE", 1, 1),
    ],
)
def test_the_mode_decides_the_exit_status(compare, mode, widening, narrowing):
    compare("int", "long", "--mode", mode, status=widening)
    compare("long", "int", "--mode", mode, status=narrowing)


def test_meaning_decides_even_if_the_wire_agrees(compare):
    old, new = ({"type": "long", "logicalType": t} for t in ("timestamp-micros", "time-micros"))
    assert "INCOMPATIBLE in meaning (FULLY_COMPATIBLE on the wire)" in compare(old, new, status=1)


def test_stored_versions_compare_with_each_other_and_with_files(store):
    store.add("orders-value", record({"name": "id", "type": "int"}))
    store.add("orders-value", record({"name": "id", "type": "long"}))
    report = store.json("compare", "orders-value@1", ":.default:orders-value")
    assert report["compatibility"] == report["wire_compatibility"] == "BACKWARD_COMPATIBLE"
    source = {"platform": "kafka", "subject": "orders-value", "version": 2, "format": "avro"}
    assert report["comparison"]["source2"] == source
    text = store.weir("compare", "orders-value", store.file(TOPIC), status=1).stdout
    assert text.startswith("OLD  orders-value@2 (avro)")


def test_what_is_neither_file_nor_subject_says_both(store):
    store.add("orders", "int")
    assert (
        "no such file, and the store has no subject" in store.weir("inspect", "x", status=2).stderr
    )
    assert "no version 3" in store.weir("inspect", "orders@3", status=2).stderr


def test_random_pairs_agree_with_avro_java(verdicts, tmp_path):
    count = int(os.environ.get("WEIR_RANDOM_PAIRS", "80"))
    pairs = [random_pair(seed, logical=seed % 2) for seed in range(count)]
    expected = java_verdicts(pairs, tmp_path)
    assert sum(times > count / 40 for times in Counter(expected).values()) == 4
    for seed, (pair, java) in enumerate(zip(pairs, expected, strict=True)):
        wire, meaning = verdicts(*pair)
        assert wire == java, seed
        if "logicalType" in json.dumps(pair):
            assert wire in (meaning, "FULLY_COMPATIBLE") or meaning == "INCOMPATIBLE", seed
        else:
            assert meaning == java, seed


@needs_corpus
def test_production_histories_agree_with_avro_java(verdicts, tmp_path):
    files = sorted((CORPUS / "avro/linkedin-venice").rglob("*.avsc"))
    pairs = list(pairwise(json.loads(file.read_text()) for file in files))
    assert len(pairs) == 30
    for pair, java in zip(pairs, java_verdicts(pairs, tmp_path), strict=True):
        assert verdicts(*pair) == (java, java)
