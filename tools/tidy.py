"""Runs clang-tidy on each library or test file that has changed since it last passed."""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UNIT_TESTS = ROOT / "tests" / "unit"
INCLUDE_ROOTS = [ROOT / "src", UNIT_TESTS, ROOT]
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
# A precompiled header serves only files that agree with it in these.
SHARED_FLAGS = ("-O2", "-fPIC", "-fvisibility=hidden", "-pthread")


@functools.cache
def direct_includes(file: Path) -> list[Path]:
    names = INCLUDE.findall(file.read_text())
    return [root / name for name in names for root in INCLUDE_ROOTS if (root / name).is_file()]


def inputs_of(source: Path) -> set[Path]:
    """The project's files that can change clang-tidy's verdict on `source`."""
    found, pending = {source}, [source]
    while pending:
        new = set(direct_includes(pending.pop())) - found
        found |= new
        pending += new
    configs = (folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT))
    return found | {config for config in configs if config.is_file()}


def digest(source: Path) -> str:
    contents = (file.read_bytes() for file in sorted(inputs_of(source)))
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def changed_since(base: str) -> set[Path]:
    commands = (["diff", "--name-only", base], ["ls-files", "--others", "--exclude-standard"])
    listings = (subprocess.check_output(["git", *args], cwd=ROOT, text=True) for args in commands)
    return {ROOT / name for listing in listings for name in listing.splitlines()}


def common_headers(source: Path) -> Path:
    return (UNIT_TESTS if source.is_relative_to(UNIT_TESTS) else ROOT / "cmake") / "pch.h"


def precompile(header: Path, build: Path) -> Path:
    """Parsing the libraries' headers is otherwise half of clang-tidy's time."""
    output = build.resolve() / f"{header.parent.name}.pch"
    flags = [*SHARED_FLAGS, "-std=c++23", "-fpch-instantiate-templates"]
    flags += ["-isystem", f"{os.environ['WEIR_ENV']}/include"]
    subprocess.run(["clang++-22", *flags, "-x", "c++-header", header, "-o", output], check=True)
    return output


def tidy(source: Path, build: Path, cache: Path, headers: Path) -> bool:
    command = ["clang-tidy", "--quiet", "-p", str(build), str(source)]
    command += [f"--extra-arg={flag}" for flag in (*SHARED_FLAGS, "-include-pch", headers)]
    command.append("--extra-arg=-Wno-unknown-warning-option")  # the commands are GCC's
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        (cache / digest(source)).touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder of compile_commands.json")
    parser.add_argument("--cache", type=Path, required=True, help="where passes are remembered")
    parser.add_argument("--base", help="check only what differs from this Git revision")
    args = parser.parse_args()

    commands = json.loads((args.build / "compile_commands.json").read_text())
    sources = sorted({Path(command["file"]).resolve() for command in commands})
    if args.base:
        changed = changed_since(args.base)
        sources = [source for source in sources if inputs_of(source) & changed]
    args.cache.mkdir(parents=True, exist_ok=True)
    due = [source for source in sources if not (args.cache / digest(source)).exists()]
    headers = {header: precompile(header, args.build) for header in set(map(common_headers, due))}

    def check(source: Path) -> bool:
        return tidy(source, args.build, args.cache, headers[common_headers(source)])

    jobs = int(os.environ.get("WEIR_JOBS", len(os.sched_getaffinity(0))))
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(check, due))
    print(f"clang-tidy: {results.count(False)} of {len(sources)} files have findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
