"""`weir convert`: against avrotize on a small schema, on schemas ten times larger, and how many
files of the corpus Weir, avrotize and datacontract-cli each read. Times are of whole processes."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from bench.corpus import CORPUS, FOLDERS, ROOT, TOOLS, corpus_files, flags_for

WEIR = ROOT / "build/bin/weir"
RIVALS = {
    "avrotize": ["avrotize==3.9.3"],
    "datacontract-cli": [
        "datacontract-cli[avro,iceberg,parquet,protobuf]==1.2.8",
        "databricks-sdk<0.154",
    ],
}
# The folders whose format a tool claims to read.
CLAIMS = {
    "avrotize": {"avro", "protobuf", "json-schema", "parquet", "openapi"},
    "datacontract-cli": set(FOLDERS) - {"graphql"},
}
# How datacontract-cli, which does not guess, spells the dialect that a path names.
DIALECTS = {"mysql": "mysql", "apollo": "mysql", "snowflake": "snowflake", "redshift": "redshift"}
DIALECTS |= {"bigquery": "bigquery", "databricks": "databricks", "spark": "spark", "hive": "spark"}
DIALECTS |= {"oracle": "oracle", "server": "sqlserver"}
TARGETS = [
    "avro",
    "iceberg",
    "spark",
    "protobuf",
    "jsonschema",
    "sql",
    "parquet",
    "bigquery",
    "odcs",
]
TYPES = ["long", "string", ["null", "double"], {"type": "int", "logicalType": "date"}]
SPEEDUP_TARGET = 5
GROWTH_TARGET = 12
BIGQUERY_GROUPS = 90  # ten times as many just fit its 10,000 columns

Command = Sequence[str | Path]


def install(tool: str) -> Path:
    """The bin folder of the tool's own environment, with its bytecode compiled."""
    folder = TOOLS / "bench" / tool
    stamp = folder / "installed"
    if not stamp.exists() or stamp.read_text().split() != RIVALS[tool]:
        subprocess.run(
            ["uv", "venv", "-q", "--clear", "--python", sys.executable, folder], check=True
        )
        add = ["uv", "pip", "install", "-q", "--compile-bytecode", "--python"]
        subprocess.run([*add, folder / "bin/python", *RIVALS[tool]], check=True)
        stamp.write_text(" ".join(RIVALS[tool]))
    return folder / "bin"


def plain_environment() -> dict[str, str]:
    return {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}


def seconds(command: Command, folder: Path) -> float:
    start = time.perf_counter()
    result = subprocess.run(
        command, cwd=folder, env=plain_environment(), capture_output=True, check=False
    )
    spent = time.perf_counter() - start
    if result.returncode != 0:
        sys.exit(f"{command} failed: {result.stderr.decode()[-500:]}")
    return spent


def medians(commands: Sequence[Command], folder: Path, runs: int) -> list[float]:
    """The commands take turns, after a round that is not counted."""
    rounds = [[seconds(command, folder) for command in commands] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def record(name: str, fields: Sequence[object]) -> dict[str, object]:
    return {"type": "record", "name": name, "fields": fields}


def avro(groups: int) -> str:
    """`groups` records of nine fields, fifty to a section: a table has only so many columns."""
    leaves = [{"name": f"f{i}", "type": TYPES[i % 4], "doc": f"Field {i}."} for i in range(9)]
    members = [{"name": f"g{i}", "type": record(f"G{i}", leaves)} for i in range(groups)]
    sections = [
        {"name": f"s{i}", "type": record(f"S{i}", members[i : i + 50])}
        for i in range(0, groups, 50)
    ]
    return json.dumps(record("Row", sections))


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def small(folder: Path, runs: int) -> None:
    (folder / "small.avsc").write_text(avro(2))
    other = install("avrotize") / "avrotize"
    print(f"A schema of 21 fields, median of {runs} runs")
    print(f"{'Avro to':14}{'weir ms':>10}{'avrotize ms':>14}{'times faster':>14}")
    ratios = []
    for target, verb in [("jsonschema", "a2j"), ("protobuf", "a2p")]:
        ours: Command = [WEIR, "convert", "small.avsc", "--to", target, "-o", f"weir-{target}"]
        theirs: Command = [other, verb, "small.avsc", "--out", f"avrotize-{target}"]
        weir, rival = medians([ours, theirs], folder, runs)
        ratios.append(rival / weir)
        print(f"{target:14}{weir * 1e3:10.1f}{rival * 1e3:14.1f}{ratios[-1]:14.1f}")
    print(f"at least {SPEEDUP_TARGET} times faster: {verdict(min(ratios) >= SPEEDUP_TARGET)}\n")


def write_sources(folder: Path, groups: int) -> None:
    """The same schema in every format, in files named after both."""
    (folder / f"{groups}.avro").write_text(avro(groups))
    for target in TARGETS[1:]:
        if target == "bigquery" and groups > 10 * BIGQUERY_GROUPS:
            continue
        seconds(
            [WEIR, "convert", f"{groups}.avro", "--to", target, "-o", f"{groups}.{target}"], folder
        )
    types = json.loads(
        (folder / f"{groups}.jsonschema").read_text().replace("#/$defs/", "#/components/schemas/")
    )
    schemas = types.pop("$defs", {}) | {"Row": types}
    api = {
        "openapi": "3.1.0",
        "info": {"title": "t", "version": "1"},
        "components": {"schemas": schemas},
    }
    (folder / f"{groups}.openapi").write_text(json.dumps(api))
    members = " ".join(f"f{i}: String" for i in range(9))
    row = " ".join(f"g{i}: G{i}!" for i in range(groups))
    sdl = f"type Row {{ {row} }}\n" + "".join(f"type G{i} {{ {members} }}\n" for i in range(groups))
    (folder / f"{groups}.graphql").write_text(sdl)


def scaling(folder: Path, runs: int, groups: int) -> None:
    sizes = [groups, 10 * groups]
    capped = [min(groups, BIGQUERY_GROUPS) * factor for factor in (1, 10)]
    for size in {*sizes, *capped}:
        write_sources(folder, size)
    print(f"About {10 * sizes[0]:,} fields against {10 * sizes[1]:,}, median of {runs} runs")
    print(f"BigQuery: {10 * capped[0]:,} against {10 * capped[1]:,}")
    print(f"{'':26}{'ms':>10}{'ms':>10}{'ratio':>8}")
    pairs = [("avro", target) for target in TARGETS]
    pairs += [(source, "avro") for source in [*TARGETS[1:], "openapi", "graphql"]]
    ratios = []
    for source, target in pairs:
        flags = ["--from", source, "--to", target]
        used = capped if "bigquery" in flags else sizes
        less, more = medians(
            [[WEIR, "convert", f"{n}.{source}", *flags] for n in used], folder, runs
        )
        ratios.append(more / less)
        print(f"{source + ' to ' + target:26}{less * 1e3:10.1f}{more * 1e3:10.1f}{ratios[-1]:8.1f}")
    print(f"at most {GROWTH_TARGET} times as long: {verdict(max(ratios) <= GROWTH_TARGET)}\n")


def kind_of(file: Path) -> str:
    return file.relative_to(CORPUS).parts[0]


def read_by(tool: str, files: list[Path], folder: Path) -> dict[Path, str]:
    """Why the tool does not read each file of a format that it claims; empty if it does."""
    files = [file for file in files if kind_of(file) in CLAIMS[tool]]
    jobs = ""
    for file in files:
        place = file.relative_to(CORPUS)
        dialect = next(
            (d for word, d in DIALECTS.items() if word in str(place).lower()), "postgres"
        )
        options = {"root": str(CORPUS.joinpath(*place.parts[:2])), "dialect": dialect}
        jobs += json.dumps([kind_of(file), str(file), options]) + "\n"
    command: Command = [install(tool) / "python", ROOT / "bench/convert_readers.py", tool]
    result = subprocess.run(
        command,
        input=jobs,
        cwd=folder,
        env=plain_environment(),
        capture_output=True,
        text=True,
        check=True,
    )
    return dict(zip(files, map(json.loads, result.stdout.splitlines()), strict=True))


def coverage(folder: Path, verbose: bool) -> None:
    if not CORPUS.is_dir():
        print(f"no corpus at {CORPUS}; nothing counted")
        return
    files = corpus_files()
    problems: dict[str, dict[Path, str]] = {"weir": {}}
    for file in files:
        command: Command = [WEIR, "inspect", file, *flags_for(file)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        problems["weir"][file] = result.stderr if result.returncode else ""
    problems |= {tool: read_by(tool, files, folder) for tool in RIVALS}
    print("Corpus files read without an error (-: the tool does not claim the format)")
    print(f"{'':14}{'files':>6}" + "".join(f"{tool:>18}" for tool in problems))
    for kind in [*FOLDERS, "all"]:
        row = [file for file in files if kind in ("all", kind_of(file))]
        tried = [[not found[file] for file in row if file in found] for found in problems.values()]
        print(f"{kind:14}{len(row):6}" + "".join(f"{sum(t) if t else '-':>18}" for t in tried))
    for tool, found in problems.items() if verbose else []:
        print("".join(f"{tool}: {file}: {why}\n" for file, why in found.items() if why), end="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["small", "scaling", "corpus"])
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--fields", type=int, default=5000, help="of the smaller schema in scaling")
    parser.add_argument("--verbose", action="store_true", help="say why each file was not read")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.only in (None, "small"):
            small(folder, 4 * options.runs)
        if options.only in (None, "scaling"):
            scaling(folder, options.runs, options.fields // 10)
        if options.only in (None, "corpus"):
            coverage(folder, options.verbose)


if __name__ == "__main__":
    main()
