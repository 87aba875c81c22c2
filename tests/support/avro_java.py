"""Avro's Java library as a judge. A JVM is slow to start, so give it all files at once."""

import json
import os
import subprocess
import tempfile

from support.maven import jar
from support.paths import ROOT

JARS = [
    "org.apache.avro:avro:1.12.1",
    "org.apache.avro:avro-idl:1.12.1",
    "org.antlr:antlr4-runtime:4.13.1",
    "org.apache.commons:commons-text:1.12.0",
    "org.apache.commons:commons-lang3:3.14.0",
    "com.fasterxml.jackson.core:jackson-core:2.17.2",
    "com.fasterxml.jackson.core:jackson-databind:2.17.2",
    "com.fasterxml.jackson.core:jackson-annotations:2.17.2",
    "org.slf4j:slf4j-api:2.0.13",
]


def parse_all(files):
    """For each schema, .avpr or .avdl file: its `schema` and its named `types`, or an `error`."""
    files = list(files)
    classes = os.pathsep.join(str(jar(coordinates)) for coordinates in JARS)
    with tempfile.NamedTemporaryFile("w") as listing:
        listing.write("".join(f"{file}\n" for file in files))
        listing.flush()
        program = ROOT / "tests/support/AvroSchemas.java"
        command = ["java", "-XX:TieredStopAtLevel=1", "-cp", classes, program, listing.name]
        result = subprocess.run(command, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr
    return dict(zip(files, map(json.loads, result.stdout.splitlines()), strict=True))


def refusals(files):
    """Why Avro refuses each file that it refuses."""
    return {file: read["error"] for file, read in parse_all(files).items() if "error" in read}
