"""Pairs of valid Avro schemas that differ in a few places."""

import random

PRIMITIVES = ["null", "boolean", "int", "long", "float", "double", "string", "bytes"]
LOGICAL = [("int", "date"), ("long", "time-micros"), ("long", "timestamp-millis")]
DEFAULTS = {"null": None, "boolean": True, "string": "", "bytes": "", "array": [], "map": {}}
DEFAULTS |= dict.fromkeys(["int", "long", "float", "double"], 1)


def kind(schema):
    return schema if isinstance(schema, str) else schema["type"]


class Generator:
    """Each choice depends only on the seed and its place, but for a few that `variant` redraws."""

    def __init__(self, seed, variant, logical):
        self.seed, self.variant, self.logical = seed, variant, logical
        self.records = []

    def pick(self, place, options):
        redrawn = random.Random(f"{self.seed} {self.variant} {place}")
        chooser = redrawn if redrawn.random() < 0.06 else random.Random(f"{self.seed} {place}")
        return chooser.choice(options)

    def named(self, place, type_):
        name, other = self.pick(place + "name", ["AB", "AB", "BA"])
        space = self.pick(place + "space", ["x", "x", "y"])
        aliases = self.pick(place + "aliases", [[], [other + place], [f"x.{other}{place}"]])
        return {"type": type_, "name": f"{space}.{name}{place}", "aliases": aliases}

    def record(self, place, depth):
        record = self.named(place, "record")
        self.records.append(record["name"])
        count = self.pick(place + "count", [1, 2, 3])
        return record | {"fields": [self.field(f"{place}_{i}", depth + 1) for i in range(count)]}

    def field(self, place, depth):
        name, other = self.pick(place + "field", ["fg", "fg", "gf"])
        field = {"name": name + place, "type": self.any(place, depth)}
        field["aliases"] = self.pick(place + "formerly", [[], [other + place]])
        first = field["type"][0] if isinstance(field["type"], list) else field["type"]
        if kind(first) in DEFAULTS and self.pick(place + "default", [True, True, False]):
            field["default"] = DEFAULTS[kind(first)]
        return field

    def any(self, place, depth):
        count = self.pick(place + "branches", [0, 0, 0, 1, 2, 3])
        if count == 0:
            return self.single(place + "u0", depth)
        branches = {}
        for i in range(count):
            known = len(self.records)
            branch = self.single(f"{place}u{i}", depth)
            key = branch.get("name", kind(branch)) if isinstance(branch, dict) else branch
            if branches.setdefault(key, branch) is not branch:
                del self.records[known:]
        return list(branches.values())

    def single(self, place, depth):
        kinds = ["plain"] * 4 + ["enum", "fixed", "reuse"] + ["logical"] * self.logical
        match self.pick(place + "kind", kinds + ["record", "array", "map"] * (depth < 3)):
            case "record":
                return self.record(place, depth)
            case "array":
                return {"type": "array", "items": self.any(place + "e", depth + 1)}
            case "map":
                return {"type": "map", "values": self.any(place + "v", depth + 1)}
            case "enum":
                symbols = list(self.pick(place + "symbols", ["A", "AB", "AC", "CBA"]))
                default = self.pick(place + "fallback", [{}, {"default": "A"}])
                return self.named(place, "enum") | {"symbols": symbols} | default
            case "fixed":
                return self.named(place, "fixed") | {"size": self.pick(place + "size", [2, 4])}
            case "reuse":
                return self.records[self.pick(place + "which", [0, -1])]
            case "logical":
                type_, name = self.pick(place + "logical", LOGICAL)
                return {"type": type_, "logicalType": name}
        return self.pick(place + "plain", PRIMITIVES)


def random_pair(seed, logical):
    """Two schemas that are not the same."""
    before = Generator(seed, 0, logical).record("", 0)
    for variant in range(1, 1000):
        if (after := Generator(seed, variant, logical).record("", 0)) != before:
            return before, after
    raise AssertionError(f"no variant of seed {seed} differs")
