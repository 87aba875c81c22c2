"""`weir check` of one changed subject, in a store of 100,000 versions and one of 1,000, against
`git status` in the large one. Times are of whole processes."""

import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from bench import large_store
from bench.corpus import ROOT

WEIR = str(ROOT / "build/bin/weir")
WORK = ROOT / "build/bench/check"
VERSIONS = 50
ROUNDS = 9
POLICIES = """formatVersion: 1
policies:
  - {name: house, naming: {fields: snake_case}, compatibility: BACKWARD, pii: true}
"""


def run(store: Path, command: Sequence[str]) -> str:
    return subprocess.run(command, cwd=store, check=True, capture_output=True, text=True).stdout


def git(store: Path, *args: str) -> None:
    who = ["-c", "user.name=Weir", "-c", "user.email=weir@localhost", "-c", "gc.auto=0"]
    run(store, ["git", *who, *args])


def store_with_a_change(subjects: int) -> Path:
    """One new version is staged on main, and also committed on the branch `topic`."""
    store = large_store.build(WORK / str(subjects), subjects, VERSIONS)
    (store / "weir.yaml").write_text(POLICIES)
    git(store, "commit", "--message=Policies", "weir.yaml")
    file = WORK / "next.avsc"
    file.write_text(json.dumps(large_store.schema(7, VERSIONS + 1)))
    subject = large_store.subject_name(7)
    run(store, [WEIR, "add", str(file), "--subject", subject, "--branch", "topic"])
    git(store, "cherry-pick", "--no-commit", "topic")
    # Git reads every file that is as new as its index, until the index is written again.
    time.sleep(1)
    git(store, "status")
    return store


def main() -> None:
    small, large = store_with_a_change(20), store_with_a_change(2000)
    checks = {"--staged": ["--staged"], "--base": ["--base", "main", "--head", "topic"]}
    commands = {("git status", large): ["git", "status"]}
    for name, flags in checks.items():
        for store in (small, large):
            report = json.loads(run(store, [WEIR, "check", *flags, "--format", "json"]))
            if [proposal["version"] for proposal in report["proposals"]] != [VERSIONS + 1]:
                raise SystemExit(f"check {name} did not judge the change")
            commands[name, store] = [WEIR, "check", *flags]

    times: dict[tuple[str, Path], list[float]] = {key: [] for key in commands}
    for _ in range(ROUNDS):
        for key, command in commands.items():
            start = time.perf_counter()
            run(key[1], command)
            times[key].append((time.perf_counter() - start) * 1000)
    median = {key: statistics.median(values) for key, values in times.items()}
    status = median["git status", large]
    print(f"git status, 100,000 versions: {status:.0f} ms")
    for name in checks:
        ratio = (median[name, large] - median[name, small]) / status
        print(
            f"check {name}: {median[name, small]:.0f} ms in 1,000 versions, "
            f"{median[name, large]:.0f} ms in 100,000; the difference is {ratio:.2f} x git status "
            f"(target 2: {'met' if ratio <= 2 else 'MISSED'})"
        )
    shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
