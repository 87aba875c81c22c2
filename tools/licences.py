"""Gathers the licences of what Weir ships. As a program, those of the kernel in the jars."""

import argparse
import json
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# Packages whose code is compiled into Weir's own files, so that no shared library names them.
IN_KERNEL = ["libopenssl-static", "nlohmann_json", "pcre2-static", "utfcpp", "yaml-cpp-static"]
IN_BINARY = [*IN_KERNEL, "cli11", "indicators", "jwt-cpp", "libboost-headers", "xxhash"]


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    folder: Path
    files: frozenset[str]


def read_packages(environment: Path) -> list[Package]:
    records = (json.loads(file.read_text()) for file in environment.glob("conda-meta/*.json"))
    return [
        Package(
            record["name"],
            record["version"],
            record.get("license", ""),
            Path(record["link"]["source"]),
            frozenset(record["files"]),
        )
        for record in records
    ]


def add_licences(
    names: list[str], libraries: Iterable[Path], environment: Path, folder: Path
) -> None:
    """Those of the named packages, and of the packages that hold the libraries."""
    files = {str(library.relative_to(environment)) for library in libraries}
    packages = [p for p in read_packages(environment) if p.name in names or p.files & files]
    folder.mkdir()
    rows = ["package\tversion\tlicence"]
    for package in sorted(packages, key=lambda package: package.name):
        if not (package.folder / "info").is_dir():
            sys.exit(f"{package.folder} is gone, with its licence: install {environment} afresh")
        if (texts := package.folder / "info" / "licenses").is_dir():
            shutil.copytree(texts, folder / package.name)
        for file in package.files:
            if file.startswith("share/licenses/"):
                (folder / package.name).mkdir(exist_ok=True)
                shutil.copy(environment / file, folder / package.name)
        rows.append(f"{package.name}\t{package.version}\t{package.licence}")
    (folder / "packages.tsv").write_text("\n".join(rows) + "\n")


def add_web_licences(folder: Path) -> None:
    """Those of the npm packages in the web UI, which the binary embeds."""
    web = ROOT / "web"
    for path, package in json.loads((web / "package-lock.json").read_text())["packages"].items():
        if path and not package.get("dev") and not package.get("devOptional"):
            for text in (web / path).glob("licen[cs]e*", case_sensitive=False):
                target = folder / path.removeprefix("node_modules/")
                target.mkdir(parents=True, exist_ok=True)
                shutil.copy(text, target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    shutil.rmtree(arguments.folder, ignore_errors=True)
    add_licences(IN_KERNEL, [], arguments.environment, arguments.folder)


if __name__ == "__main__":
    main()
