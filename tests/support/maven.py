"""Jars from Maven Central, fetched on first use and kept in .tools/jars."""

import contextlib
import hashlib
import subprocess
import tempfile
from pathlib import Path

from support.paths import ROOT, TOOLS

JARS = TOOLS / "jars"

# A POM can name other repositories.
ONLY_CENTRAL = """<settings><mirrors><mirror>
  <id>central</id><mirrorOf>*,!central</mirrorOf><url>https://repo.maven.apache.org/maven2</url>
</mirror></mirrors></settings>"""

POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.weir</groupId><artifactId>class-path</artifactId><version>0</version>
  <dependencies>{}</dependencies>
</project>"""


def jar(coordinates):
    """The jar of `group:artifact:version`."""
    _, artifact, version = coordinates.split(":")
    file = JARS / f"{artifact}-{version}.jar"
    if not file.exists():
        copy = ["dependency:copy", f"-Dartifact={coordinates}", f"-DoutputDirectory={JARS}"]
        subprocess.run(["mvn", "--quiet", *copy], cwd=ROOT, check=True)
    return file


def elements(coordinates):
    names = ("groupId", "artifactId", "version", "classifier")
    parts = zip(names, coordinates.split(":"), strict=False)
    return "".join(f"<{name}>{part}</{name}>" for name, part in parts)


def class_path(name, coordinates, without=()):
    """For `java -cp`: each `group:artifact:version[:classifier]`, with what it needs to run.

    `without` holds `group:artifact`, of which either may be `*`.
    """
    exclusions = "".join(f"<exclusion>{elements(each)}</exclusion>" for each in without)
    dependency = f"<dependency>{{}}<exclusions>{exclusions}</exclusions></dependency>"
    pom = POM.format("".join(dependency.format(elements(each)) for each in coordinates))
    folder = JARS / f"{name}-{hashlib.sha256(pom.encode()).hexdigest()[:8]}"
    if not folder.exists():
        JARS.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=JARS) as temporary:
            work = Path(temporary)
            (work / "pom.xml").write_text(pom)
            (work / "settings.xml").write_text(ONLY_CENTRAL)
            copy = [
                "dependency:copy-dependencies",
                "-DincludeScope=runtime",
                "-DoutputDirectory=lib",
            ]
            mvn = ["mvn", "--quiet", "--global-settings", "settings.xml", *copy]
            subprocess.run(mvn, cwd=work, check=True)
            with contextlib.suppress(OSError):  # another run was quicker
                (work / "lib").rename(folder)
    return str(folder / "*")
