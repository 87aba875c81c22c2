"""Pairs of JSON Schemas: seeded random ones, and Python's verdict on a witness."""

import copy
import json

from jsonschema import Draft7Validator
from jsonschema.validators import validator_for

from support.json_schemas import save
from support.verdicts import compare

DRAFTS = {
    4: "http://json-schema.org/draft-04/schema#",
    6: "http://json-schema.org/draft-06/schema#",
    7: "http://json-schema.org/draft-07/schema#",
    2019: "https://json-schema.org/draft/2019-09/schema",
    2020: "https://json-schema.org/draft/2020-12/schema",
}
NAMES = ["a", "b", "c", "x-1"]
PATTERNS = ["^a", "^[a-c]+$", r"^\d{2,3}$", "b$", "^x-"]
SCALARS = [None, True, False, -1, 0, 1, 2, 3, 4, 6, 10, 11, 0.5, 2.5, -0.25]
SCALARS += ["", "a", "b", "ab", "abc", "12", "123", "x-1", "abcab", "zzzzzzz"]


def validator(schema):
    return validator_for(schema, default=Draft7Validator)(schema)


def judge(folder, old, new, *flags):
    """Weir's report. Its witness, if any, has been confirmed."""
    files = save(folder, "old.json", json.dumps(old)), save(folder, "new.json", json.dumps(new))
    report = compare(*files, "--from", "jsonschema", *flags)
    if "witness" in report:
        writer, reader = (old, new) if report["witness_direction"] == "BACKWARD" else (new, old)
        assert validator(writer).is_valid(report["witness"]), (writer, report["witness"])
        assert not validator(reader).is_valid(report["witness"]), (reader, report["witness"])
    return report


class Generator:
    """Draws from few names and values, so that records often meet a schema's edges."""

    def __init__(self, random):
        self.random = random
        self.draft = random.choice(list(DRAFTS))

    def pair(self):
        old = self.schema(3, "object")
        old["definitions"] = {"D": self.schema(2, "object")}
        new = copy.deepcopy(old)
        while new == old:
            for _ in range(self.random.choice([1, 1, 2])):
                self.mutate(new)
        # Without any keyword, the root would be that of a file of definitions.
        head = {"$schema": DRAFTS[self.draft], "properties": {}}
        return (head | schema for schema in (old, new))

    def schema(self, depth, kind=None):
        pick = self.random.choice
        kinds = ["string", "integer", "number", "boolean", "null", "enum"]
        kind = kind or pick(kinds + ["object", "object", "array", "choice"] * (depth > 0))
        if kind == "enum":
            return {"enum": self.values()}
        if kind == "choice":
            branches = [self.schema(depth - 1) for _ in range(pick([1, 2, 2, 3]))]
            return {pick(["anyOf", "anyOf", "oneOf", "allOf"]): branches}
        schema = {"type": [kind, "null"] if kind != "null" and pick(range(7)) == 0 else kind}
        if kind == "object":
            schema["properties"] = {name: self.member(depth) for name in self.names()}
        for _ in range(pick([0, 1, 1, 2])):
            schema |= self.keyword(kind, depth)
        return schema

    def member(self, depth):
        is_reference = self.random.random() < 0.1
        return {"$ref": "#/definitions/D"} if is_reference else self.schema(depth - 1)

    def names(self):
        return self.random.sample(NAMES, self.random.choice([1, 1, 2, 3]))

    def values(self):
        # Without booleans, since to Python True is 1.
        return self.random.sample(SCALARS[:1] + SCALARS[3:], self.random.choice([1, 2, 4]))

    def keyword(self, kind, depth):
        """One keyword that suits the kind, or several that go together."""
        pick = self.random.choice
        count, bound = pick(range(4)), pick([0, 1, 2.5, 3, 10])
        side = pick(["min", "max"])

        def inner():
            return self.schema(depth - 1)

        def others():
            return pick([False, False, True, inner()])

        def condition():
            test = {"properties": {pick(NAMES): inner()}}
            return {"if": test, pick(["then", "else"]): {"required": self.names()}}

        numbers = [
            (4, lambda: {f"{side}imum": bound}),
            (6, lambda: {f"exclusive{side.title()}imum": bound}),
            (4, lambda: {"multipleOf": pick([2, 3, 6, 0.5])}),
        ]
        tuple_keyword = "prefixItems" if self.draft == 2020 else "items"
        rest_keyword = "items" if self.draft == 2020 else "additionalItems"
        needs = "dependencies" if self.draft < 2019 else "dependentRequired"
        by_kind = {
            "integer": numbers,
            "number": numbers,
            "string": [
                (4, lambda: {f"{side}Length": count}),
                (4, lambda: {"pattern": pick(PATTERNS)}),
            ],
            "array": [
                (4, lambda: {"items": self.member(depth)}),
                (4, lambda: {tuple_keyword: [inner() for _ in range(pick([1, 2]))]}),
                (4, lambda: {tuple_keyword: [inner()], rest_keyword: others()}),
                (4, lambda: {f"{side}Items": count}),
                (4, lambda: {"uniqueItems": True}),
                (6, lambda: {"contains": inner()}),
                (2019, lambda: {"contains": inner(), f"{side}Contains": count}),
                (2020, lambda: {"unevaluatedItems": others()}),
            ],
            "object": [
                *[(4, lambda: {"required": self.names()})] * 2,
                *[(4, lambda: {"additionalProperties": others()})] * 3,
                (4, lambda: {"patternProperties": {pick(PATTERNS): inner()}}),
                (4, lambda: {f"{side}Properties": count}),
                (4, lambda: {needs: {pick(NAMES): self.names()}}),
                (6, lambda: {"propertyNames": self.keyword("string", 0)}),
                (7, condition),
                (2020, lambda: {"unevaluatedProperties": others()}),
            ],
        }
        general = [(4, lambda: {"default": 1}), (4, lambda: {"not": self.schema(0)})]
        makers = by_kind.get(kind, []) * 4 + general
        return pick([make for since, make in makers if since <= self.draft])()

    def mutate(self, root):
        pick = self.random.choice
        schema = pick(list(subschemas(root)))
        kind = schema.get("type", "")
        kind = kind[0] if isinstance(kind, list) else kind
        lists = [key for key in ("anyOf", "oneOf", "allOf") if key in schema]
        droppable = [key for key in schema if key != "definitions"]
        action = pick(["add", "add", "drop", "member", "member", "replace"])
        if action == "drop" and droppable:
            del schema[pick(droppable)]
        elif action == "member" and "properties" in schema:
            if schema["properties"].pop(name := pick(NAMES), None) is None:
                schema["properties"][name] = self.schema(1)
        elif action == "member" and lists:
            schema[pick(["anyOf", lists[0]])] = [*schema.pop(lists[0]), self.schema(1)]
        elif action == "member" and "enum" in schema:
            schema["enum"] = list(dict.fromkeys(schema["enum"] + self.values()))
        elif action == "replace" and schema is not root:
            schema.clear()
            schema |= self.schema(1)
        elif "$ref" not in schema:
            schema |= self.keyword(kind, 1)

    def record(self, schema, root, depth=4):
        """A value that often suits the schema."""
        pick = self.random.choice
        if not isinstance(schema, dict) or depth == 0 or pick(range(12)) == 0:
            return pick([*SCALARS, [], {}, [1], {"a": 1}])
        if "$ref" in schema:
            return self.record(root["definitions"]["D"], root, depth - 1)
        for key in ("anyOf", "oneOf", "allOf"):
            if key in schema:
                return self.record(pick(schema[key]), root, depth)
        if "enum" in schema:
            return pick(schema["enum"])
        kind = schema.get("type", pick(["object", "array", "string", "number"]))
        kind = pick(kind) if isinstance(kind, list) else kind
        if kind == "object":
            declared = schema.get("properties", {})
            names = [*schema.get("required", []), *(n for n in declared if pick([0, 1]))]
            names += pick([[], [], [pick([*NAMES, "12", "zzzzzzz"])]])
            rest = [
                schema.get("additionalProperties"),
                *schema.get("patternProperties", {}).values(),
            ]
            return {n: self.record(declared.get(n, pick(rest)), root, depth - 1) for n in names}
        if kind == "array":
            items = schema.get("prefixItems", schema.get("items"))
            rest = [items, schema.get("additionalItems"), schema.get("contains")]
            items = (items if isinstance(items, list) else []) + [pick(rest) for _ in range(4)]
            return [self.record(item, root, depth - 1) for item in items[: pick(range(5))]]
        types = {"string": str, "boolean": bool, "null": type(None), "integer": int}
        return pick([v for v in SCALARS if type(v) is types.get(kind, pick([int, float]))] or [0.5])


def subschemas(schema):
    if not isinstance(schema, dict):
        return
    yield schema
    for key, value in schema.items():
        if key in ("properties", "patternProperties", "definitions"):
            inner = value.values()
        elif key in ("dependencies", "dependentRequired", "enum"):
            inner = []
        else:
            inner = value if isinstance(value, list) else [value]
        for child in inner:
            yield from subschemas(child)
