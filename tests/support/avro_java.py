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


def class_path(jars=JARS):
    return os.pathsep.join(str(jar(coordinates)) for coordinates in jars)


def run_java(program, lines, jars=JARS):
    """The lines that a program of this folder prints for a file of `lines`."""
    with tempfile.NamedTemporaryFile("w") as listing:
        listing.write("".join(f"{line}\n" for line in lines))
        listing.flush()
        source = ROOT / f"tests/support/{program}.java"
        command = ["java", "-XX:TieredStopAtLevel=1", "-cp", class_path(jars), source, listing.name]
        result = subprocess.run(command, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr
    return [line.decode() for line in result.stdout.splitlines()]


def parse_all(files):
    """For each schema, .avpr or .avdl file: its `schema` and its named `types`, or an `error`."""
    files = list(files)
    return dict(zip(files, map(json.loads, run_java("AvroSchemas", files)), strict=True))


def verdicts(pairs):
    """For each old and new schema, as `weir compare` spells it."""
    return run_java("AvroVerdicts", (json.dumps(schema) for pair in pairs for schema in pair))


def readings(jobs):
    """For each writer, reader and record's bytes: the scalars that are read, or None if refused."""
    lines = (json.dumps([writer, reader, data.hex()]) for writer, reader, data in jobs)
    return [json.loads(line) for line in run_java("AvroReadings", lines)]


def refusals(files):
    """Why Avro refuses each file that it refuses."""
    return {file: read["error"] for file, read in parse_all(files).items() if "error" in read}
