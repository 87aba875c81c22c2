"""Random Avro records, changed at random, with what each change must make of a row."""

import random
from collections.abc import Callable
from dataclasses import dataclass

NAMES = ["id", "order", "select", "Total", "a_b", "x", "e1", "value", "key", "user", "element"]


def decimal(precision, scale):
    return {"type": "bytes", "logicalType": "decimal", "precision": precision, "scale": scale}


# A type, a value, a default, and what it may become.
SCALARS = [
    ("int", 7, 3, ["long", "double", "string", decimal(14, 2)]),
    ("long", -9, 4, ["int", "string", decimal(22, 1)]),
    ("float", 1.5, 0.25, ["double"]),
    ("double", -2.25, 0.5, ["float"]),
    ("boolean", True, False, []),
    ("string", "it's", "o'k \\ \"--", []),
    (decimal(6, 2), 12.25, None, [decimal(9, 3), decimal(5, 2)]),
]


@dataclass
class Evolution:
    old: object
    new: object
    value: Callable  # makes one of `old`
    convert: Callable = lambda value: value
    default: object = None  # one of `new`, or None


class Generator:
    def __init__(self, seed, change_maps):
        self.dice = random.Random(seed)
        self.change_maps = change_maps
        self.count = 0

    def chance(self, share):
        return self.dice.random() < share

    def name(self):
        self.count += 1
        return f"T{self.count}"

    def scalar(self):
        old, value, default, targets = self.dice.choice(SCALARS)
        if not targets or self.chance(0.5):
            return Evolution(old, old, lambda: value, default=default)
        new = self.dice.choice(targets)
        return Evolution(old, new, lambda: value, str if new == "string" else lambda v: v)

    def enum(self):
        old = {"type": "enum", "name": self.name(), "symbols": ["A", "B", "C"]}
        symbols = self.dice.choice(["ABC", "ZAYBCX", "CBA", "AC"])
        new = old | {"symbols": list(symbols), "default": "A"}
        return Evolution(
            old, new, lambda: self.dice.choice("ABC"), lambda v: v if v in symbols else "A", "C"
        )

    def array(self, depth):
        item = self.dice.choice([self.scalar, self.enum, lambda: self.record(depth + 1)])()
        return Evolution(
            {"type": "array", "items": item.old},
            {"type": "array", "items": item.new},
            lambda: [item.value() for _ in range(self.dice.randrange(3))],
            lambda values: [item.convert(value) for value in values],
            [] if item.default is None else [item.default],
        )

    def map(self, depth):
        item = self.any(depth + 1) if self.change_maps else Evolution("int", "int", lambda: 1)
        return Evolution(
            {"type": "map", "values": item.old},
            {"type": "map", "values": item.new},
            lambda: {key: item.value() for key in self.dice.sample("pq", self.dice.randrange(3))},
            lambda values: {key: item.convert(value) for key, value in values.items()},
            {} if item.default is None else {"k": item.default},
        )

    def any(self, depth):
        nested = [self.record, self.array, self.map, self.record]
        if depth < 3 and self.chance(0.4):
            return self.dice.choice(nested)(depth + 1)
        return self.enum() if self.chance(0.2) else self.scalar()

    def record(self, depth=0, width=None):
        names = self.dice.sample(NAMES, width or self.dice.randint(2, 5))
        old, new, makers, sources = [], [], {}, {}
        for index, name in enumerate(names):
            kind = self.any(depth)
            fate = self.dice.choice(["keep"] * 3 + ["rename", "add", "drop"]) if index else "keep"
            was_optional = fate == "add" or self.chance(0.6)
            # A field that may be null can become required only if it has a default.
            has_default = kind.default is not None and self.chance(0.5)
            is_optional = not has_default and (was_optional or self.chance(0.3))
            if fate != "add":
                old.append(field(name, kind.old, was_optional))
                makers[name] = (kind.value, was_optional)
            if fate == "drop":
                continue
            entry = field(name, kind.new, is_optional)
            if fate == "rename":
                entry |= {"name": f"{name}_2", "aliases": [name]}
            if has_default:
                entry["default"] = kind.default
            if self.chance(0.2):
                entry["doc"] = "It's \\ new."
            new.append(entry)
            sources[entry["name"]] = (name, kind.convert, entry.get("default"))
        if self.chance(0.3):
            self.dice.shuffle(new)

        def value():
            return {
                name: None if is_optional and self.chance(0.4) else make()
                for name, (make, is_optional) in makers.items()
            }

        def convert(row):
            return {
                name: default if row.get(source) is None else change(row[source])
                for name, (source, change, default) in sources.items()
            }

        head = {"type": "record", "name": self.name() if depth else "t"}
        return Evolution(head | {"fields": old}, head | {"fields": new}, value, convert)


def field(name, kind, is_optional):
    if is_optional:
        return {"name": name, "type": ["null", kind], "default": None}
    return {"name": name, "type": kind}


def random_evolution(seed, *, change_maps, width=None):
    return Generator(seed, change_maps).record(width=width)
