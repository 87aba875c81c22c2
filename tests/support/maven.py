import subprocess

from support.paths import ROOT


def jar(coordinates):
    """The jar of `group:artifact:version`, fetched on first use."""
    _, artifact, version = coordinates.split(":")
    folder = ROOT / ".tools" / "jars"
    file = folder / f"{artifact}-{version}.jar"
    if not file.exists():
        copy = ["dependency:copy", f"-Dartifact={coordinates}", f"-DoutputDirectory={folder}"]
        subprocess.run(["mvn", "--quiet", *copy], cwd=ROOT, check=True)
    return file
