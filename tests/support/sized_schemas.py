"""One struct in each format that Weir reads, with given names or to a given depth."""

import io
import json
from collections.abc import Callable
from dataclasses import dataclass

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq

CONTRACT = """apiVersion: v3.1.0
kind: DataContract
id: t
version: 1.0.0
status: active
schema:
  - name: t
    properties:
"""
OPENAPI = """openapi: 3.1.0
info: {title: t, version: '1'}
components:
  schemas:
    T:
      type: object
      properties:
"""


@dataclass(frozen=True)
class Text:
    """A format as templates, in which NAME is a field's name and NUM a number of its own."""

    file: str
    whole: str  # around FIELDS
    leaf: str
    struct: str  # a field `a`, around FIELDS
    separator: str = ",\n"
    indent: str = ""  # for each level

    def wide(self, names):
        fields = (
            # Protobuf keeps 19,000 to 19,999 for itself.
            self.leaf.replace("NUM", str(20_000 + i)).replace("NAME", name)
            for i, name in enumerate(names)
        )
        return self.whole.replace("FIELDS", self.separator.join(fields))

    def deep(self, levels):
        """Its longest path has `levels` names."""
        start, end = self.struct.split("FIELDS")
        starts = [start.replace("NUM", str(i + 2)) for i in range(levels - 1)]
        leaf = self.leaf.replace("NAME", "a").replace("NUM", "1")
        parts = [
            "".join(self.indent * level + line for line in part.splitlines(keepends=True))
            for level, part in enumerate([*starts, leaf])
        ]
        return self.whole.replace("FIELDS", "".join(parts) + end * (levels - 1))


@dataclass(frozen=True)
class Chain(Text):
    """Nests by naming the next type, in `struct`. Those types stand at MORE."""

    def wide(self, names):
        return super().wide(names).replace("MORE", "")

    def deep(self, levels):
        links = (
            self.struct.replace("NUM", str(i)).replace("NEXT", f"T{i - 1}" if i > 1 else "T")
            for i in range(1, levels)
        )
        return super().wide(["a"]).replace("MORE", "".join(links))


@dataclass(frozen=True)
class Binary:
    file: str
    wide: Callable
    deep: Callable


def _parquet(fields):
    sink = io.BytesIO()
    pq.ParquetWriter(sink, pa.schema(fields), store_schema=False).close()
    return sink.getvalue()


def _deep_parquet(levels):
    kind = pa.string()
    for _ in range(levels - 1):
        kind = pa.struct([("a", kind)])
    return _parquet([("a", kind)])


def container(schema):
    """The header of an Avro data file with no rows."""
    sink = io.BytesIO(b"Obj\x01")
    sink.seek(4)
    meta = {"avro.schema": schema.encode()}
    fastavro.schemaless_writer(sink, {"type": "map", "values": "bytes"}, meta)
    return sink.getvalue() + bytes(16)


def _json(value):
    text = json.dumps(value, indent=1)
    return text.replace('"FIELDS": 0', "FIELDS").replace('"FIELDS"', "FIELDS")


def _table(kind, **keys):
    struct = {"type": "struct", "fields": ["FIELDS"]}
    fields = [keys | {"name": "NAME", "type": "string"}, keys | {"name": "a", "type": struct}]
    leaf, nested = (_json(each).replace('"NUM"', "NUM") for each in fields)
    return Text(f"t.{kind}.json", _json(struct), leaf, nested)


_AVRO = Text(
    "t.avsc",
    _json({"type": "record", "name": "T", "fields": ["FIELDS"]}),
    '{"name": "NAME", "type": "string"}',
    # Optional, which takes the most levels of JSON.
    '{"name": "a", "type": ["null", {"type": "record", "name": "TNUM", "fields": [FIELDS]}]}',
)

TEXTS = {
    "avro": _AVRO,
    "avro idl": Chain(
        "t.avdl",
        "protocol P {\nrecord T {\nFIELDS\n}\nMORE}\n",
        "string `NAME`;",
        "record TNUM { NEXT a; }\n",
        "\n",
    ),
    "bigquery": Text(
        "t.bigquery.json",
        "[\nFIELDS\n]\n",
        '{"name": "NAME", "type": "STRING", "mode": "NULLABLE"}',
        '{"name": "a", "type": "RECORD", "mode": "NULLABLE", "fields": [FIELDS]}',
    ),
    "graphql": Chain(
        "t.graphql", "type T {\nFIELDS\n}\nMORE", "NAME: String", "type TNUM { a: NEXT }\n", "\n"
    ),
    "iceberg": _table("iceberg", id="NUM", required=False),
    "jsonschema": Text(
        "t.schema.json",
        _json({"type": "object", "properties": {"FIELDS": 0}}),
        '"NAME": {"type": "string"}',
        '"a": {"type": "object", "properties": {FIELDS}}',
    ),
    "odcs": Text(
        "t.odcs.yaml",
        CONTRACT + "FIELDS\n",
        "      - {name: NAME, logicalType: string}",
        "      - name: a\n        logicalType: object\n        properties:\nFIELDS",
        "\n",
        "  ",
    ),
    "openapi": Text(
        "t.yaml",
        OPENAPI + "FIELDS\n",
        "        NAME: {type: string}",
        "        a:\n          type: object\n          properties:\nFIELDS",
        "\n",
        "    ",
    ),
    "protobuf": Chain(
        "t.proto",
        'syntax = "proto3";\nmessage T {\nFIELDS\n}\nMORE',
        "string NAME = NUM;",
        "message TNUM { NEXT a = 1; }\n",
        "\n",
    ),
    "spark": _table("spark", nullable=True, metadata={}),
    "sql": Text(
        "t.sql", "CREATE TABLE t (\nFIELDS\n) USING delta;\n", "`NAME` string", "a struct<FIELDS>"
    ),
}
FORMATS = TEXTS | {
    "avro container": Binary(
        "t.avro", lambda names: container(_AVRO.wide(names)), lambda n: container(_AVRO.deep(n))
    ),
    "parquet": Binary(
        "t.parquet", lambda names: _parquet([(name, pa.string()) for name in names]), _deep_parquet
    ),
}
