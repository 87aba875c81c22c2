"""Parsing two Avro schemas and checking both directions, against Avro Java, on each version of the
corpus's linkedin-venice and the next. One thread each, in alternating rounds of CPU time. Weir's
side is the whole comparison, with its entry for each field."""

import argparse
import os
import statistics
import subprocess
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from bench.corpus import CORPUS, ROOT, TOOLS

DRIVER = "weir_bench_compare"
AVRO = [
    "org.apache.avro:avro:1.12.1",
    "com.fasterxml.jackson.core:jackson-core:2.17.2",
    "com.fasterxml.jackson.core:jackson-databind:2.17.2",
    "com.fasterxml.jackson.core:jackson-annotations:2.17.2",
    "org.slf4j:slf4j-api:2.0.13",
    "org.slf4j:slf4j-nop:2.0.13",
]
SPEEDUP_TARGET = 2
ROUND_SECONDS = 0.1  # short, so that both sides of a round meet the same load


class Runner:
    """A process that stays warm between rounds."""

    def __init__(self, command: Sequence[str | Path]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self.verdicts = self.answer().split()

    def answer(self) -> str:
        assert self.process.stdout is not None
        line: str = self.process.stdout.readline()
        if not line:
            raise SystemExit(f"a runner ended with status {self.process.wait()}")
        return line

    def pairs_per_second(self, seconds: float) -> float:
        print(seconds, file=self.process.stdin)
        return float(self.answer())


def jar(coordinates: str) -> str:
    _, artifact, version = coordinates.split(":")
    file = TOOLS / "jars" / f"{artifact}-{version}.jar"
    if not file.exists():
        copy = ["dependency:copy", f"-Dartifact={coordinates}", f"-DoutputDirectory={file.parent}"]
        subprocess.run(["mvn", "--quiet", *copy], cwd=ROOT, check=True)
    return str(file)


def successive_versions(folder: Path) -> list[Path]:
    """An old and a new file for each pair."""
    files: list[Path] = []
    for history in sorted(folder.iterdir()):
        versions = sorted(history.glob("v*/*.avsc"), key=lambda file: int(file.parent.name[1:]))
        files += [file for pair in pairwise(versions) for file in pair]
    return files


def describe(name: str, rates: list[float]) -> str:
    spread = f"({min(rates):,.0f}-{max(rates):,.0f})"
    return f"{name:<10} {statistics.median(rates):8,.0f} pairs a second {spread}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warm-up", type=float, default=20, help="Java's, in CPU seconds")
    parser.add_argument("--rounds", type=int, default=100, help=f"of {ROUND_SECONDS} s each")
    parser.add_argument("--no-build", action="store_true", help=f"{DRIVER} is built already")
    options = parser.parse_args()
    if not CORPUS.is_dir():
        print(f"no corpus at {CORPUS}; nothing measured")
        return
    build = ROOT / "build" / "release"
    if not options.no_build:
        subprocess.run(["ninja", "--quiet", "-C", build, DRIVER], check=True)
    files = successive_versions(CORPUS / "avro" / "linkedin-venice")
    weir = Runner([build / "bin" / DRIVER, *files])
    classes = os.pathsep.join(map(jar, AVRO))
    java = Runner(["java", "-cp", classes, ROOT / "bench" / "AvroPairs.java", *files])
    with weir.process, java.process:
        if weir.verdicts != java.verdicts:
            raise SystemExit("Weir and Avro Java give different verdicts")
        java.pairs_per_second(options.warm_up)
        rounds = [
            (weir.pairs_per_second(ROUND_SECONDS), java.pairs_per_second(ROUND_SECONDS))
            for _ in range(options.rounds)
        ]
    ratio = statistics.median(ours / theirs for ours, theirs in rounds)
    print(f"Parsing and checking {len(files) // 2} pairs of Avro schemas")
    print(describe("Avro Java", [theirs for _, theirs in rounds]))
    outcome = f"target {SPEEDUP_TARGET}: {'met' if ratio >= SPEEDUP_TARGET else 'MISSED'}"
    print(describe("Weir", [ours for ours, _ in rounds]), f" {ratio:.2f} x  {outcome}")


if __name__ == "__main__":
    main()
