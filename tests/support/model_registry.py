"""A model of what Confluent's registry is documented to do and Apicurio does not.

It has contexts, modes and a `/schemas` that stops at 1,000 rows, it prints JSON anew, and a subject
loses its mode and level with its last live version. It judges no compatibility.
"""

import json
from contextlib import contextmanager

from support.registries import Registry, loopback

MOST_ROWS = 1000


class RefusalError(Exception):
    pass


def context_of(subject):
    return subject.split(":")[1] if subject.startswith(":.") else "."


def qualified(subject, referrer):
    if subject.startswith(":.") or context_of(referrer) == ".":
        return subject.removeprefix(":.:")
    return f":{context_of(referrer)}:{subject}"


class Model:
    def __init__(self):
        self.rows = {}  # by subject and version
        self.deleted = set()
        self.settings = {"mode": {"": "READWRITE"}, "config": {"": "BACKWARD"}}

    def put(self, subject, version, schema_id, schema, **more):
        place = {"subject": subject, "version": version, "id": schema_id}
        self.rows[subject, version] = place | {"schema": schema, **more}

    def answer(self, call):
        try:
            return 200, self.route(call)
        except RefusalError as refusal:
            code, message = refusal.args
            return code // 100, {"error_code": code, "message": message}

    def route(self, call):
        query = call.query
        keys = sorted(
            self.rows.keys() - (set() if query.get("deleted") == "true" else self.deleted)
        )
        match [call.method, *call.parts]:
            case ["GET", "subjects"]:
                return self.page(sorted({subject for subject, _ in keys}), query, len(keys))
            case ["GET", "schemas"]:
                everywhere = query.get("subjectPrefix") == ":*:"
                rows = [self.rows[k] for k in keys if everywhere or context_of(k[0]) == "."]
                return self.page(rows, query, MOST_ROWS)
            case ["GET", "subjects", subject, "versions"]:
                if versions := [version for name, version in keys if name == subject]:
                    return self.page(versions, query, len(versions))
            case ["GET", "subjects", subject, "versions", number] if (subject, int(number)) in keys:
                return self.rows[subject, int(number)]
            case ["DELETE", "subjects", name, "versions", number] if (name, int(number)) in keys:
                return self.delete(name, int(number))
            case ["POST", "subjects", subject, "versions"]:
                return {"id": self.register(subject, call.body)}
            case ["POST", "subjects", subject]:
                if row := self.holder(subject, self.content(subject, call.body)):
                    return row
            case [method, "mode" | "config" as kind, *subject]:
                return self.setting(method, kind, "".join(subject), call)
        raise RefusalError(40401, "Not found")

    @staticmethod
    def page(items, query, most):
        start = int(query.get("offset", 0))
        return items[start : start + min(int(query.get("limit", most)), most)]

    def setting(self, method, kind, subject, call):
        values = self.settings[kind]
        if method == "PUT":
            if call.body.get("mode") == "IMPORT" and call.query.get("force") != "true":
                raise RefusalError(42205, "Cannot import since found existing subjects")
            (values[subject],) = call.body.values()
            return call.body
        if subject not in values and call.query.get("defaultToGlobal") != "true":
            raise RefusalError(40401, "The subject has no setting of its own")
        value = values.pop(subject) if method == "DELETE" else values.get(subject, values[""])
        return {"mode" if kind == "mode" else "compatibilityLevel": value}

    def content(self, subject, body):
        kind, text = body.get("schemaType", "AVRO"), body["schema"]
        for needed in body.get("references", []):
            key = qualified(needed["subject"], subject), needed["version"]
            if key not in self.rows or key in self.deleted:
                raise RefusalError(42201, f"Invalid schema: no reference {key}")
        if kind != "PROTOBUF":
            text = json.dumps(json.loads(text), sort_keys=True)
        content = {key: body.get(key) for key in ("references", "metadata", "ruleSet")}
        content |= {"schema": text, "schemaType": kind != "AVRO" and kind}
        return {key: value for key, value in content.items() if value}

    @staticmethod
    def holds(row, content):
        return {k: v for k, v in row.items() if k not in ("subject", "version", "id")} == content

    def holder(self, subject, content):
        own = (
            row for key, row in self.rows.items() if key[0] == subject and key not in self.deleted
        )
        return next((row for row in own if self.holds(row, content)), None)

    def register(self, subject, body):
        mode = self.settings["mode"].get(subject, self.settings["mode"][""])
        if mode != ("IMPORT" if "id" in body else "READWRITE"):
            raise RefusalError(42205, f"Subject {subject} is in {mode} mode")
        content = self.content(subject, body)
        if known := self.holder(subject, content):
            return known["id"]
        near = [r for r in self.rows.values() if context_of(r["subject"]) == context_of(subject)]
        next_id = max((row["id"] for row in near), default=0) + 1
        schema_id = body.get("id") or next(
            (r["id"] for r in near if self.holds(r, content)), next_id
        )
        if any(row["id"] == schema_id and not self.holds(row, content) for row in near):
            raise RefusalError(42205, f"Overwrite new schema with id {schema_id} is not permitted")
        last = max((version for name, version in self.rows if name == subject), default=0)
        self.put(subject, body.get("version", last + 1), schema_id, **content)
        return schema_id

    def delete(self, subject, version):
        self.deleted.add((subject, version))
        if all(key in self.deleted for key in self.rows if key[0] == subject):
            for values in self.settings.values():
                values.pop(subject, None)
        return version


@contextmanager
def model_registry():
    model = Model()
    with loopback(model.answer) as url:
        registry = Registry(url)
        registry.model = model
        yield registry
