"""Converting a schema, and the law that every conversion obeys: what does not come back when the
output is read again is reported as lost, at its own path or one above it."""

import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from support.paths import WEIR

DIALECTS = ["postgresql", "mysql", "snowflake", "bigquery", "redshift", "spark", "hive"]
FORMATS = ["avro", "iceberg", "spark", "protobuf", "jsonschema", "parquet", "bigquery", "odcs"]
TARGETS = FORMATS + [f"sql-{dialect}" for dialect in DIALECTS]
SUFFIXES = {"avro": "avsc", "protobuf": "proto", "parquet": "parquet", "odcs": "yaml", "sql": "sql"}

# What `inspect` shows of a field, by the kind of loss that excuses a change to it.
PROPERTIES = {
    "type": ["type", "unit", "symbols", "range", "key_type", "geometry"],
    "nullable": ["nullable"],
    "default": ["default"],
    "doc": ["doc"],
    "id": ["id"],
    "tags": ["tags"],
    "aliases": ["aliases"],
    "length": ["length", "padded"],
    "key": ["key_position"],
    "constraint": ["constraints"],
}
# After one of these the paths beneath are others.
RESHAPING = {"type", "name", "root", "map"}


def run(*args):
    return subprocess.run([WEIR, *map(str, args)], capture_output=True, timeout=120, check=False)


@dataclass
class Listing:
    """What `inspect` says: each schema's fields, by path."""

    schemas: dict
    is_cut: bool


def inspect(file, *flags):
    result = run("inspect", file, "--format", "json", *flags)
    assert result.returncode == 0, result.stderr.decode()
    schemas = json.loads(result.stdout)["schemas"]
    return Listing({s["name"]: s["fields"] for s in schemas}, b"not listed" in result.stderr)


@dataclass
class Conversion:
    label: str
    target: str
    output: Path
    refusal: str = ""
    losses: list = field(default_factory=list)
    faults: list = field(default_factory=list)

    @property
    def format(self):
        return self.target.partition("-")[0]

    @property
    def dialect(self):
        return self.target.partition("-")[2]


def convert(file, flags, target, stem, source):
    """Converts twice, reads the output back, and holds it against `source`, the file's Listing."""
    format_, _, dialect = target.partition("-")
    output = stem.with_name(f"{stem.name}_{target}.{SUFFIXES.get(format_, 'json')}")
    done = Conversion(" ".join(map(str, [file, *flags, "--to", target])), target, output)
    command = [
        "convert",
        file,
        *flags,
        "--to",
        format_,
        *(["--to-dialect", dialect] * bool(dialect)),
    ]
    losses = output.with_suffix(".losses")
    first = run(*command, "--losses", losses)
    if first.returncode != 0:
        done.refusal = f"exit {first.returncode}: {first.stderr.decode().splitlines()[-1:]}"
        return done
    output.write_bytes(first.stdout)
    done.losses = json.loads(losses.read_text())
    losses.unlink()
    if run(*command).stdout != first.stdout:
        done.faults.append("the output differs from run to run")
    try:
        back = inspect(output, "--from", format_, *(["--dialect", dialect] * bool(dialect)))
    except AssertionError as error:  # one bad output must not hide the others
        done.faults.append(str(error))
        return done
    if len(source.schemas) == 1:
        ((name, fields),) = source.schemas.items()
        returned = namesake(name, back) or next(iter(back.schemas.values()))
        done.faults += unreported(fields, returned, done.losses, source.is_cut or back.is_cut)
    return done


def namesake(name, listing):
    def plain(text):
        return re.sub(r"[\W_]", "", text.rpartition(".")[2]).lower()

    return next((rows for key, rows in listing.schemas.items() if plain(key) == plain(name)), None)


def is_within(path, outer):
    return path.startswith(outer) and (not outer or path[len(outer) :][:1] in ("", ".", "[", "{"))


def by_place(rows):
    """Rows by their path, but with a union's branches numbered, since a writer may name them."""
    places, above = {}, []
    for row in rows:
        while above and not is_within(row["path"], above[-1]["path"]):
            above.pop()
        place = row["path"]
        if above and (parent := above[-1])["type"] == "union":
            parent["seen"] += 1
            place = f"{parent['place']}|{parent['seen']}"
        elif above:
            place = parent["place"] + row["path"][len(parent["path"]) :]
        places[place] = row
        above.append({"path": row["path"], "type": row["type"], "place": place, "seen": 0})
    return places


def survives(key, before, after):
    """What the source left unsaid, the target may fill in: an id, or a null default."""
    was, now = before.get(key), after.get(key)
    if key == "type" and ({was, now} <= {"ref", "struct"} or (was, now) == ("variant", "union")):
        return True  # a cycle may be cut at another of its types
    if key == "constraints":
        return (was or {}).items() <= (now or {}).items()
    if key == "doc" and was and now:
        return " ".join(was.split()) in " ".join(now.split())
    return was is None or was == now


def unreported(before, after, losses, is_cut):
    kinds_at = {}
    for loss in losses:
        kinds_at.setdefault(loss["path"], set()).add(loss["lost"])

    def excused(path, kind):
        ends = [0, len(path), *(match.start() for match in re.finditer(r"[.\[{]", path))]
        return any(kinds_at.get(path[:end], set()) & (RESHAPING | {kind}) for end in ends)

    returned = by_place(after)
    recursions = tuple(place for place, row in returned.items() if row["type"] == "ref")
    faults = []
    for place, row in by_place(before).items():
        path, other = row["path"], returned.get(place)
        if other is None:
            if not (is_cut or place.startswith(recursions) or excused(path, "type")):
                faults.append(f"{path}: is gone")
            continue
        faults += [
            f"{path}: {key} was {row.get(key)!r:.80}, is {other.get(key)!r:.80}"
            for kind, keys in PROPERTIES.items()
            for key in keys
            if not survives(key, row, other)
            and not excused(path + "{key}" * (key == "key_type"), kind)
        ]
    return faults
