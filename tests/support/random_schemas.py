"""Valid schemas with what formats disagree about: odd names, defaults, docs, keys and rules."""

import json
import random

from support.random_avro import Generator

NAMES = ["id", "Id", "order", "a b", "a.b", "a_b", "1st", "größe", "名前", "it's", 'q"q', "type"]
DOCS = ["", "", "Plain.", 'It\'s "quoted", with \\ and */ and --;', "Two\nlines", "größe 😀"]

JSON_SCALARS = [
    {"type": "boolean", "default": True},
    {"type": "integer", "minimum": 0, "exclusiveMaximum": 100, "default": 7},
    {"type": "number", "multipleOf": 0.5},
    {"type": "string", "maxLength": 12, "default": "it's"},
    {"type": "string", "minLength": 2, "pattern": "^[a-z]+$"},
    {"type": "string", "format": "email"},
    {"type": "string", "format": "uuid"},
    {"type": "string", "format": "date", "default": "2024-02-29"},
    {"type": "string", "format": "date-time"},
    {"enum": ["new", "in progress", "1"], "default": "new"},
    {"type": ["string", "integer"]},
    {},
]
SQL_TYPES = [
    "smallint DEFAULT 1",
    "bigint UNIQUE",
    "integer CHECK ({} >= 0)",
    "numeric(9,2) DEFAULT 1.50",
    "numeric(60,10)",
    "numeric",
    "real",
    "char(3)",
    "varchar(20) DEFAULT 'a''b'",
    "bytea",
    "uuid",
    "date DEFAULT '2024-02-29'",
    "time",
    "timestamp(3)",
    "timestamptz DEFAULT now()",
    "interval",
    "jsonb",
    "text[]",
]
ICEBERG_SCALARS = ["int", "decimal(38, 0)", "fixed[3]", "time", "timestamp_ns", "uuid", "geometry"]


def json_type(dice, depth):
    kind = (
        dice.choice(["scalar"] * 4 + ["object", "array", "map"] * (depth < 3))
        if depth
        else "object"
    )
    if kind == "object":
        names = dice.sample(NAMES, dice.randint(1, 5))
        members = {name: json_type(dice, depth + 1) for name in names}
        schema = {"type": "object", "properties": members, "required": names[::2]}
    elif kind == "array":
        rules = dice.choice([{}, {"minItems": 1, "uniqueItems": True}])
        schema = {"type": "array", "items": json_type(dice, depth + 1), **rules}
    elif kind == "map":
        schema = {"type": "object", "additionalProperties": json_type(dice, depth + 1)}
    else:
        schema = dict(dice.choice(JSON_SCALARS))
    return schema | ({"description": doc} if (doc := dice.choice(DOCS)) else {})


def json_schema(dice):
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | json_type(dice, 0))


def sql(dice):
    names = ['"{}"'.format(name.replace('"', '""')) for name in dice.sample(NAMES, 6)]
    columns = [
        f"{name} {dice.choice(SQL_TYPES).format(name)}{dice.choice(['', ' NOT NULL'])}"
        for name in names[1:]
    ]
    text = f"CREATE TABLE t ({names[0]} int PRIMARY KEY, {', '.join(columns)});\n"
    for name in names:
        if doc := dice.choice(DOCS).replace("'", "''"):
            text += f"COMMENT ON COLUMN t.{name} IS '{doc}';\n"
    return text


def iceberg(dice):
    ids = iter(range(1, 10_000))

    def any_type(depth):
        required = dice.random() < 0.5
        match (
            dice.choice(["scalar"] * 3 + ["struct", "list", "map"] * (depth < 3))
            if depth
            else "struct"
        ):
            case "struct":
                fields = [
                    {"id": next(ids), "name": name, "required": dice.random() < 0.5}
                    | {"type": any_type(depth + 1), "doc": dice.choice(DOCS)}
                    for name in dice.sample(NAMES, dice.randint(1, 4))
                ]
                return {"type": "struct", "fields": fields}
            case "list":
                element = {"element-id": next(ids), "element": any_type(depth + 1)}
                return {"type": "list", **element, "element-required": required}
            case "map":
                key = {"key-id": next(ids), "key": dice.choice(["string", "int", "date"])}
                value = {"value-id": next(ids), "value": any_type(depth + 1)}
                return {"type": "map", **key, **value, "value-required": required}
        return dice.choice(ICEBERG_SCALARS)

    return json.dumps(any_type(0))


def avro(dice):
    return json.dumps(Generator(dice.random(), 0, logical=True).record("", 0))


def random_schema(seed):
    """A file's name and its text. The formats take turns."""
    make, suffix = [(avro, "avsc"), (json_schema, "json"), (sql, "sql"), (iceberg, "json")][
        seed % 4
    ]
    return f"random{seed}.{suffix}", make(random.Random(seed))
