"""Writes the release archive from what ./dev has built. docs/install.md has its layout."""

import argparse
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path

from licences import IN_BINARY, add_licences, add_web_licences

ROOT = Path(__file__).resolve().parents[1]
GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|m|dl|rt|pthread|resolv|util))\.so\.\d")

# conda writes the environment's path into libraries, which look there for settings, authorities and
# plug-ins. On another machine anyone might own that path. The first of these that matches applies.
NEW_PATHS = {
    "/etc": "/etc",
    "/ssl/certs": "/etc/ssl/certs",
    "/ssl/cert.pem": "/etc/pki/tls/cert.pem",
    "": "/opt/weir",
}


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def loaded_at_first_use() -> list[str]:
    sources = (file.read_text() for file in ROOT.glob("src/**/*.cc"))
    return [name for text in sources for name in re.findall(r'SharedLibrary::Load\("(.*?)"', text)]


def find_libraries(own: Iterable[Path], environment: Path, patchelf: Path) -> dict[str, Path]:
    """Each library that Weir needs, directly or not, by the name that the loader asks for."""

    def needed_by(file: Path) -> list[str]:
        return output_of(patchelf, "--print-needed", file).split()

    wanted = loaded_at_first_use() + [name for file in own for name in needed_by(file)]
    found: dict[str, Path] = {}
    while wanted:
        name = wanted.pop()
        if name not in found and not GLIBC.fullmatch(name):
            found[name] = (environment / "lib" / name).resolve(strict=True)
            wanted += needed_by(found[name])
    return found


def without_prefix(library: bytes, prefix: str) -> bytes:
    """Rewrites each C string that holds the prefix. Padding keeps every offset as it is."""

    def rewrite(match: re.Match[bytes]) -> bytes:
        text = match[0]
        for old, new in NEW_PATHS.items():
            text = text.replace(f"{prefix}{old}".encode(), new.encode())
        if len(text) > len(match[0]):
            sys.exit(f"{prefix} is too short a path to be replaced: use a deeper WEIR_TOOLS")
        return text.ljust(len(match[0]), b"\0")

    return re.sub(re.escape(prefix.encode()) + rb"[^\0]*", rewrite, library)


def stage(build: Path, version: str, environment: Path, patchelf: Path, top: Path) -> None:
    for name in ("bin", "lib", "jars", "python"):
        (top / name).mkdir()
    module = f"libweir_data-{version}.so"
    own = {
        build / "release" / "bin" / "weir": (top / "bin" / "weir", "$ORIGIN/../lib"),
        build / "release" / "lib" / module: (top / "lib" / module, "$ORIGIN"),
    }
    for source, (target, rpath) in own.items():
        shutil.copy(source, target)
        # Unlike a RUNPATH, an RPATH comes before LD_LIBRARY_PATH, which Hadoop's users often set.
        subprocess.run([patchelf, "--force-rpath", "--set-rpath", rpath, target], check=True)
    # conda's libraries already find each other by $ORIGIN.
    libraries = find_libraries(own, environment.resolve(), patchelf)
    for name, source in libraries.items():
        content = source.read_bytes()
        for prefix in dict.fromkeys([environment, environment.resolve()]):
            content = without_prefix(content, str(prefix))
        (top / "lib" / name).write_bytes(content)
    add_licences(IN_BINARY, libraries.values(), environment.resolve(), top / "licenses")
    add_web_licences(top / "licenses" / "web")
    for jar in build.glob(f"jars/**/*-{version}.jar"):
        shutil.copy(jar, top / "jars")
    shutil.copy(build / "dist" / f"weir_spark-{version}-py3-none-any.whl", top / "python")
    shutil.copy(ROOT / "LICENSE", top)


def owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if entry.isdir() or entry.name.startswith("bin/") else 0o644
    return entry.replace(uid=0, gid=0, uname="root", gname="root", mode=mode, deep=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--environment", type=Path, required=True)
    parser.add_argument("--patchelf", type=Path, required=True)
    arguments = parser.parse_args()
    build: Path = arguments.build
    version = output_of(build / "release" / "bin" / "weir", "--version").split()[-1]
    for earlier in build.glob("dist/weir-*.tar.gz"):
        earlier.unlink()
    target = build / "dist" / f"weir-{version}-linux-x86_64.tar.gz"
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        top, partial = Path(scratch, "top"), Path(scratch, target.name)
        top.mkdir()
        stage(build, version, arguments.environment, arguments.patchelf, top)
        with tarfile.open(partial, "w:gz", compresslevel=6) as archive:
            for entry in sorted(top.iterdir()):
                archive.add(entry, entry.name, filter=owned_by_root)
        partial.replace(target)
    print(target)


if __name__ == "__main__":
    main()
