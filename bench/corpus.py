"""The corpus's valid schema files. The tests convert them, and a benchmark counts them."""

import os
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = Path(os.environ.get("WEIR_TOOLS", ROOT / ".tools"))
CORPUS = Path(os.environ.get("WEIR_CORPUS", ROOT.parent / "shared" / "corpus"))

FOLDERS = ["avro", "protobuf", "json-schema", "openapi", "graphql", "sql"]
FOLDERS += ["iceberg", "delta", "parquet", "bigquery", "odcs"]

# Files that are invalid, or hold no schema of their own.
NO_SCHEMA = re.compile(
    r"""TableMetadata(Unsupported|V1MissingSchemaType|V2CurrentSchemaNot|V2Missing)
    | weather\.json | \.bin$ | \.txt$ | _last_checkpoint | uniform_encryption
    | spec/parameters\.yaml | _5\.4_(constraints|primary_keys)\.sql""",
    re.VERBOSE,
)


def holds_schema(file: Path) -> bool:
    if "_delta_log" in file.parts and file.suffix == ".json":
        return "schemaString" in file.read_text()
    return file.is_file() and not NO_SCHEMA.search(str(file))


def corpus_files() -> list[Path]:
    files = [file for folder in FOLDERS for file in sorted((CORPUS / folder).rglob("*"))]
    return [file for file in files if holds_schema(file)]


def flags_for(file: Path) -> list[str]:
    """A .proto file's import root is its origin's folder."""
    if file.suffix != ".proto":
        return []
    return ["-I", str(CORPUS.joinpath(*file.relative_to(CORPUS).parts[:2]))]
