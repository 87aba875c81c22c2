"""Avro's verdicts and witnesses, against Avro Java and fastavro."""

import json
import os
import re
from collections import Counter
from itertools import pairwise

import pytest

from support import avro_java
from support.avro_records import AvroSchema
from support.compare import Comparer
from support.paths import CORPUS, needs_corpus
from support.random_avro import random_pair
from support.store import field, record

# What a witness holds where it means to show something: all else is null, zero or empty.
TELLING = re.compile(r"2024-01-01.*|12:00|1|4294967296|0\.[15]|a|[9.]+")


def logical(plain, name, **more):
    return {"type": plain, "logicalType": name, **more}


def decimal(precision, scale):
    return logical("bytes", "decimal", precision=precision, scale=scale)


@pytest.fixture
def compare(tmp_path):
    return Comparer(tmp_path)


@pytest.fixture(scope="module")
def random_reports(pytestconfig, tmp_path_factory):
    default = 5000 if pytestconfig.getoption("--full") else 150
    count = int(os.environ.get("WEIR_RANDOM_PAIRS", default))
    compare = Comparer(tmp_path_factory.mktemp("pairs"))
    pairs = [random_pair(seed, logical=seed % 2) for seed in range(count)]
    return [(old, new, compare.under_full(old, new)) for old, new in pairs]


def unconfirmed(cases):
    """The numbers of the (old, new, report) cases whose witness does not show what it claims."""
    jobs, refused = [], []
    for old, new, report in cases:
        writer, reader = (old, new) if report["witness_direction"] == "BACKWARD" else (new, old)
        data = AvroSchema(writer).write(report)
        jobs += [(writer, writer, data), (writer, reader, data)]
        refused.append(AvroSchema(reader).refuses(AvroSchema(writer), data))
    readings = avro_java.readings(jobs)
    wrong = []
    for i, (old, new, report) in enumerate(cases):
        meant, read = readings[2 * i : 2 * i + 2]
        assert meant is not None, i
        if meant is False or read is False:
            assert any(AvroSchema(side).has_endless_record() for side in (old, new)), i
            if report["witness_kind"] == "UNREADABLE" and not refused[i]:
                wrong.append(i)
            continue
        # Java's decoder does not check a record's name, and fastavro promotes more than Java.
        shown = read is None or refused[i]
        if report["witness_kind"] == "MISREAD" and not shown:
            shown = any(TELLING.fullmatch(scalar) and scalar not in read for scalar in meant)
        if not shown:
            wrong.append(i)
    return wrong


def only_an_alias_in_another_namespace(old, new, report):
    """A registry refuses such a root, but no decoder does: Java's ignores its name, and fastavro
    ignores the namespace of an alias."""
    writer, reader = (old, new) if report["witness_direction"] == "BACKWARD" else (new, old)
    rules = {found["rule"] for diff in report["field_diffs"] for found in diff["findings"]}
    return rules == {"name_mismatch"} and writer["name"].split(".")[-1] in reader["aliases"]


def test_random_pairs_agree_with_avro_java(random_reports):
    expected = avro_java.verdicts((old, new) for old, new, _ in random_reports)
    assert sum(times > len(expected) / 40 for times in Counter(expected).values()) == 4
    for seed, ((old, new, report), java) in enumerate(zip(random_reports, expected, strict=True)):
        wire, meaning = report["wire_compatibility"], report["compatibility"]
        assert wire == java, seed
        if "logicalType" in json.dumps([old, new]):
            assert wire in (meaning, "FULLY_COMPATIBLE") or meaning == "INCOMPATIBLE", seed
        else:
            assert meaning == java, seed


def test_the_findings_on_the_wire_are_those_that_a_registry_refuses(random_reports):
    verdicts = {
        frozenset(): "FULLY_COMPATIBLE",
        frozenset({"FORWARD"}): "BACKWARD_COMPATIBLE",
        frozenset({"BACKWARD"}): "FORWARD_COMPATIBLE",
        frozenset({"BACKWARD", "FORWARD"}): "INCOMPATIBLE",
    }
    for seed, (_, _, report) in enumerate(random_reports):
        findings = [found for diff in report["field_diffs"] for found in diff["findings"]]
        refused = frozenset(found["direction"] for found in findings if found["on_wire"])
        assert verdicts[refused] == report["wire_compatibility"], seed
        assert verdicts[frozenset(f["direction"] for f in findings)] == report["compatibility"]


def test_the_witnesses_of_random_pairs_are_confirmed(random_reports):
    seeds = [seed for seed, (_, _, report) in enumerate(random_reports) if "witness" in report]
    assert len(seeds) > len(random_reports) / 3
    for i in unconfirmed([random_reports[seed] for seed in seeds]):
        assert only_an_alias_in_another_namespace(*random_reports[seeds[i]]), seeds[i]
    for seed, (old, new, report) in enumerate(random_reports):
        if report["compatible"] == ("witness" in report):
            assert not report["compatible"], seed
            assert any(AvroSchema(side).has_endless_record() for side in (old, new)), seed


def test_a_change_of_meaning_comes_with_a_record_that_is_misread(compare):
    micros = logical("long", "timestamp-micros")
    changes = [
        (logical("long", "timestamp-millis"), micros),
        (micros, logical("long", "time-micros")),
        (micros, logical("long", "local-timestamp-micros")),
        (["null", logical("int", "date")], ["null", "int"]),
        (decimal(9, 2), decimal(10, 3)),
    ]
    pairs = [[record(field("n", "string"), field("a", kind)) for kind in pair] for pair in changes]
    cases = [(old, new, compare.report(old, new, mode="BACKWARD", status=1)) for old, new in pairs]
    for _, _, report in cases:
        assert report["compatibility"] == "INCOMPATIBLE"
        assert report["wire_compatibility"] == "FULLY_COMPATIBLE"
        assert report["witness_kind"] == "MISREAD"
    assert unconfirmed(cases) == []
    old, _, report = cases[0]
    assert unconfirmed([(old, old, report)]) == [0]


def test_a_narrower_decimal_comes_with_a_value_beyond_it(compare):
    report = compare.report(decimal(5, 2), decimal(4, 2), mode="BACKWARD", status=1)
    assert int.from_bytes(report["witness"].encode("latin-1"), signed=True) == 99999


def test_a_witness_is_not_built_beyond_reason(compare):
    def doubling(leaf):
        schema = record(field("a", leaf), name="R0")
        for i in range(1, 60):
            schema = record(field("a", schema), field("b", f"R{i - 1}"), name=f"R{i}")
        return schema

    text = compare(doubling("long"), doubling("int"), "--format", "markdown", status=1)
    assert "A record" not in text
    assert len(text) < 65_536
    huge = field("f", {"type": "fixed", "name": "F", "size": 2**31 - 1})
    old, new = record(huge, field("a", "long")), record(huge, field("a"))
    assert "witness" not in compare.report(old, new, mode="BACKWARD", status=1)


def test_constraints_are_nothing_to_a_registry(compare):
    old, new = (record(field("a", "string", constraints={"maxLength": n})) for n in (9, 5))
    report = compare.report(old, new)
    assert report["compatibility"] == "FORWARD_COMPATIBLE"
    assert report["wire_compatibility"] == "FULLY_COMPATIBLE"


def test_a_new_symbol_needs_a_default_in_the_old_enum(compare):
    old = {"type": "enum", "name": "E", "symbols": ["ON", "OFF"]}
    new = old | {"symbols": ["ON", "OFF", "IDLE"]}
    report = compare.report(old, new, mode="FULL", status=1)
    assert (report["compatibility"], report["witness"]) == ("BACKWARD_COMPATIBLE", "IDLE")
    assert compare.report(old | {"default": "ON"}, new)["compatibility"] == "FULLY_COMPATIBLE"


@pytest.mark.parametrize("kind", [["null", "int"], "null"])
def test_an_absent_default_is_not_null(compare, kind):
    old = record(field("a"))
    compare(old, record(field("a"), field("b", kind, default=None)), "--mode", "FULL")
    report = compare.report(old, record(field("a"), field("b", kind)), mode="FULL", status=1)
    assert (report["compatibility"], report["witness"]) == ("FORWARD_COMPATIBLE", {"a": 0})


def test_another_logical_type_takes_another_id(store):
    first = store.add("a", logical("long", "timestamp-micros"))
    assert store.add("b", logical("long", "time-micros"))["schemaId"] != first["schemaId"]


@needs_corpus
def test_production_histories_agree_with_avro_java(compare):
    files = sorted((CORPUS / "avro/linkedin-venice").rglob("*.avsc"))
    pairs = list(pairwise(json.loads(file.read_text()) for file in files))
    assert len(pairs) == 30
    cases = [(old, new, compare.under_full(old, new)) for old, new in pairs]
    for (_, _, report), java in zip(cases, avro_java.verdicts(pairs), strict=True):
        assert report["compatibility"] == report["wire_compatibility"] == java
    assert unconfirmed([case for case in cases if not case[2]["compatible"]]) == []


@needs_corpus
def test_apicurios_verdicts_hold(compare):
    names = {"both": "FULLY_COMPATIBLE", "backward": "BACKWARD_COMPATIBLE", "none": "INCOMPATIBLE"}
    file = CORPUS / "compatibility/apicurio/avro/compatibility-test-data.json"
    cases = json.loads(file.read_text())["tests"]
    assert len(cases) == 4
    for case in cases:
        report = compare.report(case["original"], case["updated"])
        assert report["wire_compatibility"] == names[case["compatibility"]], case["id"]
