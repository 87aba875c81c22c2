"""Writes docs/type-mapping.md, by converting a field of each type and reading the result back."""

import json
import tempfile
from pathlib import Path

from support.cli import weir
from support.conversions import TARGETS
from support.paths import ROOT

PAGE = ROOT / "docs" / "type-mapping.md"
COMMAND = "./dev test cli -k type_tables --update-docs"

# No format has them all, so a type mapping supplies them.
WORDS = """boolean int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 decimal(9,2)
    decimal(50,2) decimal string string(80) binary fixed(16) uuid date time(millis) time time(nanos)
    timestamp(millis) timestamp timestamp(nanos) timestamptz(millis) timestamptz timestamptz(nanos)
    interval variant geometry"""
SCALARS = WORDS.split()
OTHERS = {
    "enum": {"type": "enum", "name": "Size", "symbols": ["S", "L"]},
    "struct": {"type": "record", "name": "Point", "fields": [{"name": "x", "type": "string"}]},
    "list": {"type": "array", "items": "string"},
    "map": {"type": "map", "values": "string"},
    "union": ["long", "string"],
}
TITLES = {"jsonschema": "JSON Schema", "bigquery": "BigQuery", "odcs": "ODCS"}
TITLES |= {"postgresql": "PostgreSQL", "mysql": "MySQL"}
GROUPS = {
    "Messages": ["avro", "protobuf", "jsonschema"],
    "Tables": ["iceberg", "spark", "parquet", "bigquery"],
    "Contracts": ["odcs"],
    "SQL": [target for target in TARGETS if target.startswith("sql-")],
}
HEAD = f"""# Type mapping

What `weir convert` writes for a required field of each type. An entry in bold is a stand-in, which
is reported as a loss. After an arrow is the type that Weir reads it back as, if that is another.
[`weir.yaml`](schemas.md#type-mappings) can choose other types.

`{COMMAND}` generates this page by running the writers and readers.
"""


def spelling(field):
    detail = field.get("length") or field.get("unit", "micros")
    return field["type"] + (f"({detail})" if detail != "micros" else "")


def column(target, folder):
    """A cell for each type."""
    format_, _, dialect = target.partition("-")
    flags = ["--to", format_, *["--to-dialect", dialect] * bool(dialect)]
    weir("convert", "all.avsc", *flags, "-o", "out", "--losses", "lost", cwd=folder)
    flags = ["--from", format_, *["--dialect", dialect] * bool(dialect), "--name", "Types"]
    if format_ in ("iceberg", "spark", "parquet", "bigquery"):  # these keep no name
        flags = flags[:-2]
    (back,) = json.loads(weir("inspect", "out", *flags, "--format", "json", cwd=folder).stdout)[
        "schemas"
    ]
    fields = {field["path"].lower(): field for field in back["fields"]}
    lost = {
        loss["path"]
        for loss in json.loads((folder / "lost").read_text())
        if loss["lost"] in ("type", "length") and "weir.yaml" not in loss["why"]
    }
    cells = []
    for i, name in enumerate([*SCALARS, *OTHERS]):
        field = fields[f"f{i}"]
        text = "`{}`".format(field.get("source_type", field["type"]).replace("|", "\\|"))
        text = f"**{text}**" if f"f{i}" in lost else text
        cells.append(text if spelling(field) == name else f"{text} → {spelling(field)}")
    return cells


def table(targets, folder):
    names = [target.removeprefix("sql-") for target in targets]
    rows = [["Type", *(TITLES.get(name, name.title()) for name in names)]]
    rows.append(["---"] * len(rows[0]))
    labels = [f"`{name}`" for name in [*SCALARS, *OTHERS]]
    rows += zip(labels, *(column(target, folder) for target in targets), strict=True)
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def page():
    types = [{"type": "fixed", "name": f"F{i}", "size": i + 1} for i in range(len(SCALARS))]
    fields = [{"name": f"f{i}", "type": t} for i, t in enumerate([*types, *OTHERS.values()])]
    mappings = [{"type": f"fixed({i + 1})", "as": name} for i, name in enumerate(SCALARS)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "all.avsc").write_text(
            json.dumps({"type": "record", "name": "Types", "fields": fields})
        )
        (folder / "weir.yaml").write_text(
            json.dumps({"formatVersion": 1, "typeMappings": mappings})
        )
        return HEAD + "".join(
            f"\n## {title}\n\n{table(targets, folder)}" for title, targets in GROUPS.items()
        )
