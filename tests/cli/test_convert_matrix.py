"""Every kind of schema to every target. Without --full, a seeded sample of the matrix."""

import os
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench.corpus import corpus_files, flags_for
from support import conversions
from support.judges import JUDGES
from support.paths import needs_corpus
from support.random_schemas import random_schema

# Why a target may be unable to hold a schema at all.
GOOD_REASONS = re.compile(
    r"exit 2: .*(recursion|choose one with --name|the limit of|needs a column)"
)


def whole_files():
    """package.json refers to files that the corpus lacks."""
    return [file for file in corpus_files() if file.name != "package.json"]


def in_parallel(function, items):
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(function, items))


def convert_file(file, flags, targets, stem):
    """The whole file and, if it has several parts, one of them, which any target can take."""
    whole = conversions.inspect(file, *flags)
    done = [conversions.convert(file, flags, target, stem, whole) for target in targets]
    if len(whole.schemas) > 1:
        flags = [*flags, "--name", random.Random(file.name).choice(list(whole.schemas))]
        part, stem = conversions.inspect(file, *flags), stem.with_name(stem.name + "_part")
        done += [conversions.convert(file, flags, target, stem, part) for target in targets]
    return done


@pytest.fixture(scope="module")
def full(pytestconfig):
    return pytestconfig.getoption("--full")


@pytest.fixture(scope="module")
def matrix(full, tmp_path_factory):
    folder = tmp_path_factory.mktemp("matrix")
    jobs = []
    for seed in range(80 if full else 4):
        name, text = random_schema(seed)
        (folder / name).write_text(text)
        jobs.append((folder / name, [], conversions.TARGETS, folder / f"r{seed}"))
    dice = random.Random(6)
    files = whole_files()
    if not full:
        small = [file for file in files if file.stat().st_size < 50_000]
        files = dice.sample(small, min(len(small), 40))
    for i, file in enumerate(files):
        targets = conversions.TARGETS if full else dice.sample(conversions.TARGETS, 3)
        jobs.append((file, flags_for(file), targets, folder / f"c{i}"))
    return [one for done in in_parallel(lambda job: convert_file(*job), jobs) for one in done]


def assert_none(problems):
    assert not problems, f"{len(problems)} in all:\n" + "\n".join(problems)


@needs_corpus
def test_every_valid_file_is_read():
    def problem(file):
        result = conversions.run("inspect", file, *flags_for(file))
        return result.stderr.decode()[-300:] if result.returncode or not result.stdout else None

    files = whole_files()
    assert len(files) > 350
    assert_none(list(filter(None, in_parallel(problem, files))))


def test_a_conversion_is_refused_only_for_a_good_reason(matrix):
    refused = [done for done in matrix if done.refusal]
    assert_none([f"{d.label}: {d.refusal}" for d in refused if not GOOD_REASONS.search(d.refusal)])
    assert len(refused) < len(matrix) / 3


def test_the_output_is_stable_and_loses_only_what_is_reported(matrix):
    assert_none([f"{done.label}: {done.faults[:3]}" for done in matrix if done.faults])


@pytest.mark.parametrize("target", JUDGES)
def test_the_formats_own_tool_accepts_the_output(matrix, target):
    written = {d.output: d.label for d in matrix if d.target == target and not d.refusal}
    assert written
    refusals = JUDGES[target](list(written))
    assert_none([f"{written[file]}: {file}: {why}" for file, why in refusals.items()])


def test_the_law_notices_a_silent_loss():
    before = [{"path": "a", "type": "struct", "nullable": True}]
    before.append({"path": "a.b", "type": "int8", "nullable": True, "doc": "x"})
    after = [before[0], {"path": "a.b", "type": "int8", "nullable": False}]
    elsewhere = [{"path": "a", "lost": "doc"}, {"path": "a.bc", "lost": "nullable"}]
    assert conversions.unreported(before, after, elsewhere, is_cut=False) == [
        "a.b: nullable was True, is False"
    ]
    assert conversions.unreported(before, after[:1], elsewhere, is_cut=False) == ["a.b: is gone"]
