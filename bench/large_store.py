"""Stores of any size, written with `git fast-import` as `weir add` would have left them."""

import hashlib
import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FIRST_ID = 10001
MODE = "BACKWARD"


def subject_name(subject: int) -> str:
    return f"topic-{subject:05}-value"


def schema(subject: int, version: int) -> dict[str, Any]:
    """Ten fields. Each version reads all others, and no two in a store are equal."""
    fields: list[dict[str, Any]] = [{"name": f"field_{i}", "type": "long"} for i in range(9)]
    fields.append({"name": f"added_in_{version}", "type": "string", "default": ""})
    return {"type": "record", "name": f"Event{subject}", "fields": fields}


def files(subjects: int, versions: int, per_context: int = 0) -> Iterator[tuple[str, str]]:
    """`git fast-import` is quadratic in a folder's size, which `per_context` bounds."""
    yield "weir.yaml", "formatVersion: 1\n"
    for subject in range(subjects):
        team = subject // per_context if per_context else 0
        context = f"team-{team}" if team else "default"
        name = {"subject": subject_name(subject), "context": context}
        settings = name | {"platform": "kafka", "compatibilityMode": MODE}
        folder = f"SCHEMASTORE/kafka/{context}/{subject_name(subject)}"
        yield f"{folder}/subject.json", json.dumps(settings, indent=2) + "\n"
        for version in range(1, versions + 1):
            schema_id = FIRST_ID + subject * versions + version - 1
            tree = schema(subject, version)
            normalized = json.dumps(tree, sort_keys=True, separators=(",", ":"))
            digest = hashlib.sha256(f"avro\n{normalized}".encode()).hexdigest()
            metadata = {"schemaId": schema_id, "version": version, "schemaType": "AVRO"}
            metadata |= settings | {"references": [], "createdAt": "2026-01-01T00:00:00Z"}
            for path, content in (
                (f"{folder}/v{version}/schema.avsc", tree),
                (f"{folder}/v{version}/metadata.json", metadata),
                (
                    f"SCHEMASTORE/ids/{schema_id // 1000}/{schema_id}",
                    name | {"version": version, "hash": digest},
                ),
            ):
                yield path, json.dumps(content, indent=2) + "\n"


def build(folder: Path, subjects: int, versions: int, *, bare: bool = False) -> Path:
    return store_of(folder, files(subjects, versions), bare=bare)


def store_of(folder: Path, contents: Iterator[tuple[str, str]], *, bare: bool = False) -> Path:
    """Replaces `folder` with a store of one commit on main."""
    shutil.rmtree(folder, ignore_errors=True)
    init = ["git", "init", "--quiet", "--initial-branch=main", *["--bare"] * bare, str(folder)]
    subprocess.run(init, check=True)
    stream = ["commit refs/heads/main\ncommitter Weir <weir@localhost> 0 +0000\ndata 5\nStore\n"]
    stream += (f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in contents)
    git = ["git", "-C", str(folder)]
    subprocess.run([*git, "fast-import", "--quiet"], input="".join(stream).encode(), check=True)
    if not bare:
        subprocess.run([*git, "reset", "--quiet", "--hard"], check=True)
    return folder
