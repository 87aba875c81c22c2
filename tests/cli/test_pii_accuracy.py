"""The figures of docs/pii.md: precision and recall on fields that the detector was not tuned on.

The labels are model-labelled. Tune only on files that are not `is_held_out`.
"""

import hashlib
import json
from collections import Counter
from functools import cache
from pathlib import Path

from bench.corpus import flags_for
from support.cli import weir
from support.paths import CORPUS, ROOT, needs_corpus

LABELS = Path(__file__).parent / "data" / "pii_labels.jsonl"


def is_held_out(file):
    return hashlib.sha256(file.encode()).digest()[0] % 2 == 1


@cache
def detected(file):
    output = weir("pii", CORPUS / file, "--format=json", *flags_for(CORPUS / file)).stdout
    return {(field["part"], field["path"]) for field in json.loads(output)["fields"]}


@needs_corpus
def test_the_documented_figures_hold():
    counts = Counter()
    for entry in map(json.loads, LABELS.read_text().splitlines()):
        assert is_held_out(entry["file"])
        found = {path for part, path in detected(entry["file"]) if part in (None, entry["part"])}
        for label in ("personal", "other"):
            counts.update((label, path in found) for path in entry[label])
    right, wrong, missed = (
        counts["personal", True],
        counts["other", True],
        counts["personal", False],
    )
    rows = [
        f"| Fields | {counts.total():,}, of which {right + missed} are personal |",
        f"| Precision | {right / (right + wrong):.0%} ({right} of {right + wrong}) |",
        f"| Recall | {right / (right + missed):.0%} ({right} of {right + missed}) |",
    ]
    assert "\n".join(rows) in (ROOT / "docs" / "pii.md").read_text(), rows
