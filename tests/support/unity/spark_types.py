"""Spark's StructType JSON, read from SQL and written in each of the services' spellings."""

import re

SQL_NAMES = {"byte": "tinyint", "short": "smallint", "integer": "int", "long": "bigint"}
JSON_NAMES = {sql: name for name, sql in SQL_NAMES.items()}
ICEBERG_NAMES = {"byte": "int", "short": "int", "integer": "int"}
ICEBERG_NAMES |= {"timestamp": "timestamptz", "timestamp_ntz": "timestamp"}
VARCHAR = "__CHAR_VARCHAR_TYPE_STRING"
TOKEN = re.compile(r"`(?:[^`]|``)*`|'(?:[^'\\]|\\.)*'|\w+|\S", re.DOTALL)


class SqlError(Exception):
    pass


class Words:
    """A statement's tokens."""

    def __init__(self, text):
        self.rest = TOKEN.findall(text)

    def take(self, phrase):
        words = phrase.split()
        found = [word.upper() for word in self.rest[: len(words)]] == words
        if found:
            del self.rest[: len(words)]
        return found

    def need(self, is_there):
        if not is_there:
            raise SqlError(f"[PARSE_SYNTAX_ERROR] Syntax error at or near {self.rest[:3]}")

    def expect(self, phrase):
        self.need(self.take(phrase))

    def name(self):
        self.need(self.rest and re.match(r"`.|\w", self.rest[0], re.DOTALL))
        word = self.rest.pop(0)
        return word[1:-1].replace("``", "`") if word[0] == "`" else word

    def string(self):
        self.need(self.rest and re.match(r"'.", self.rest[0], re.DOTALL))
        escapes = {"n": "\n", "r": "\r", "u0024": "$"}
        return re.sub(r"\\(u0024|.)", lambda m: escapes.get(m[1], m[1]), self.rest.pop(0)[1:-1])

    def several(self, read, between=","):
        items = [read()]
        while self.take(between):
            items.append(read())
        return items

    def within(self, opening, read, closing):
        self.expect(opening)
        items = self.several(read)
        self.expect(closing)
        return items

    def dotted(self):
        return self.several(self.name, ".")

    def type(self):
        name = self.name().lower()
        if name == "struct":
            return {"type": "struct", "fields": self.within("<", self.field, ">")}
        if name == "array":
            [element] = self.within("<", self.type, ">")
            return {"type": "array", "elementType": element, "containsNull": True}
        if name == "map":
            key, value = self.within("<", self.type, ">")
            return {"type": "map", "keyType": key, "valueType": value, "valueContainsNull": True}
        if self.rest[:1] == ["("]:
            return f"{name}({','.join(self.within('(', self.name, ')'))})"
        return JSON_NAMES.get(name, name)

    def field(self, name=None):
        field = {"name": name or self.name(), "type": None, "nullable": True, "metadata": {}}
        self.take(":")
        set_type(field, self.type())
        field["nullable"] = not self.take("NOT NULL")
        if self.take("COMMENT"):
            field["metadata"]["comment"] = self.string()
        return field


def set_type(field, kind):
    field["type"] = kind
    field["metadata"].pop(VARCHAR, None)
    if isinstance(kind, str) and "char(" in kind:
        field["type"], field["metadata"][VARCHAR] = "string", kind


def parse_fields(text):
    words = Words(text)
    fields = words.several(words.field)
    words.need(not words.rest)
    return fields


def type_name(kind):
    name = kind.split("(")[0] if isinstance(kind, str) else kind["type"]
    return {"integer": "INT", "void": "NULL"}.get(name, name.upper())


def type_text(kind):
    match kind:
        case {"fields": fields}:
            return f"struct<{','.join(f['name'] + ':' + type_text(f['type']) for f in fields)}>"
        case {"elementType": element}:
            return f"array<{type_text(element)}>"
        case {"keyType": key, "valueType": value}:
            return f"map<{type_text(key)},{type_text(value)}>"
    return SQL_NAMES.get(kind, kind)


def described(kind):
    """As DESCRIBE ... AS JSON spells it."""
    match kind:
        case {"fields": fields}:
            return {"name": "struct", "fields": [described_field(field) for field in fields]}
        case {"elementType": element, "containsNull": null}:
            return {"name": "array", "element_type": described(element), "element_nullable": null}
        case {"keyType": key, "valueType": value, "valueContainsNull": null}:
            types = {"key_type": described(key), "value_type": described(value)}
            return {"name": "map", **types, "value_nullable": null}
    name, *numbers = re.findall(r"\w+", kind)
    keys = ("precision", "scale") if name == "decimal" else ("length",)
    spelt = (SQL_NAMES | {"timestamp": "timestamp_ltz"}).get(name, name)
    return {"name": spelt} | dict(zip(keys, map(int, numbers), strict=False))


def described_field(field):
    metadata = field["metadata"]
    own = {"name": field["name"], "type": described(metadata.get(VARCHAR, field["type"]))}
    own["nullable"] = field["nullable"]
    return own | {key: metadata[key] for key in ["comment"] if key in metadata}


def iceberg(kind, ids):
    """Ids come from `ids` and stay in `kind`, under keys that start with "_"."""

    def own(holder, key):
        if key not in holder:
            holder[key] = next(ids)
        return holder[key]

    match kind:
        case {"fields": fields}:
            members = [{"id": own(f, "_id"), "name": f["name"]} for f in fields]
            for member, field in zip(members, fields, strict=True):
                member |= {"required": not field["nullable"], "type": iceberg(field["type"], ids)}
                if field["metadata"].get("comment"):
                    member["doc"] = field["metadata"]["comment"]
            return {"type": "struct", "fields": members}
        case {"elementType": element, "containsNull": null}:
            head = {"type": "list", "element-id": own(kind, "_id"), "element-required": not null}
            return head | {"element": iceberg(element, ids)}
        case {"keyType": key, "valueType": value, "valueContainsNull": null}:
            head = {"type": "map", "key-id": own(kind, "_key"), "value-id": own(kind, "_id")}
            head["value-required"] = not null
            return head | {"key": iceberg(key, ids), "value": iceberg(value, ids)}
    return ICEBERG_NAMES.get(kind, kind)


def with_keys(tree, rename):
    """A copy whose keys, but for those of metadata, are renamed. None leaves one out."""
    if isinstance(tree, list):
        return [with_keys(item, rename) for item in tree]
    if not isinstance(tree, dict):
        return tree
    return {
        rename(key): dict(value) if key == "metadata" else with_keys(value, rename)
        for key, value in tree.items()
        if rename(key)
    }


def plain(tree):
    return with_keys(tree, lambda key: None if key.startswith("_") else key)


def kebab(tree):
    """As the open-source server's Delta routes spell it."""
    return with_keys(tree, lambda key: re.sub("[A-Z]", lambda m: "-" + m[0].lower(), key))


def camel(tree):
    return with_keys(tree, lambda key: re.sub("-(.)", lambda m: m[1].upper(), key))
