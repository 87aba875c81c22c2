"""Many pairs of JSON Schemas, with Python's jsonschema library as the judge of records."""

import collections
import json
import random

from support.json_pairs import Generator, judge, validator
from support.paths import CORPUS, needs_corpus

APICURIO = CORPUS / "compatibility/apicurio/jsonschema/compatibility-test-data.json"


def counter_example(generator, writer, reader):
    allows, reads = validator(writer).is_valid, validator(reader).is_valid
    records = (generator.record(writer, writer) for _ in range(150))
    return next(([record] for record in records if allows(record) and not reads(record)), None)


def test_random_pairs(tmp_path, pytestconfig):
    tally = collections.Counter()
    for seed in range(450 if pytestconfig.getoption("--full") else 60):
        generator = Generator(random.Random(seed))
        a, b = generator.pair()
        for writer, reader in [(a, b), (b, a)]:
            report = judge(tmp_path, writer, reader)
            if "witness" in report:
                tally["let through" if report.passes_registry else "refused"] += 1
                continue
            example = counter_example(generator, writer, reader)
            assert not (report.passes and example), (seed, writer, reader, example)
            tally["compatible" if report.passes else "missed" if example else "no witness"] += 1
            if example:
                print("missed", seed, json.dumps(writer), json.dumps(reader), example, sep="\n  ")
    print(dict(tally))
    assert min(tally["compatible"], tally["refused"]) > tally.total() / 10
    assert tally["let through"] > 0
    assert tally["missed"] <= tally["refused"] / 100


# Apicurio passes these, and no record is refused. Confluent documents the rule as incompatible.
DOCUMENTED = {
    "Number: exclusiveMinimum 2": "minimum_added",
    "Number: exclusiveMinimum 3": "minimum_added",
    "Number: exclusiveMinimum 5": "minimum_added",
    "Number: exclusiveMaximum 2": "maximum_added",
    "Number: exclusiveMaximum 3": "maximum_added",
    "Number: exclusiveMaximum 5": "maximum_added",
    "Const: Enum equivalency": "type_changed",
}

# Apicurio refuses these. Confluent does not compare them, and they refuse no record: a media type
# is an annotation, and the conditions ask only for patterns such as [a-z]*, which any string has.
NOT_COMPARED = {
    "String: contentMediaType 2",
    "String: contentMediaType 3",
    "Conditional: if",
    "Conditional: then",
    "Conditional: else",
}


@needs_corpus
def test_each_difference_from_apicurio_is_justified(tmp_path):
    tally = collections.Counter()
    documented, not_compared = {}, set()
    for case in json.loads(APICURIO.read_text())["tests"]:
        old, new, verdict = case["original"], case["updated"], case["compatibility"]
        for writer, reader, passes in [
            (old, new, verdict != "none"),
            (new, old, verdict == "both"),
        ]:
            report = judge(tmp_path, writer, reader)
            tally[f"Apicurio {passes}, Weir {report.passes}, witness {'witness' in report}"] += 1
            if report.passes and not passes:
                not_compared.add(case["id"])
            elif passes and not report.passes and "witness" not in report:
                (documented[case["id"]],) = report.rules()
    print(dict(tally))
    assert documented == DOCUMENTED
    assert not_compared == NOT_COMPARED
