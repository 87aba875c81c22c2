"""Weir's Avro witnesses, as fastavro writes and reads them."""

import io

import fastavro
from fastavro.read import SchemaResolutionError

NAMED = ("record", "enum", "fixed")


class AvroSchema:
    def __init__(self, source):
        self.names = {}
        self.parsed = fastavro.parse_schema(source, self.names)

    def resolve(self, schema):
        if isinstance(schema, list):
            return {"type": "union", "branches": schema}
        return self.names.get(schema, {"type": schema}) if isinstance(schema, str) else schema

    def tag(self, branch):
        branch = self.resolve(branch)
        return branch["name"] if branch["type"] in NAMED else branch["type"]

    def decode(self, schema, value, bare):
        """From Avro's JSON encoding to what fastavro takes or, if `bare`, to plain JSON."""
        schema = self.resolve(schema)
        match schema["type"]:
            case "union" if value is not None:
                ((tag, inner),) = value.items()
                (branch,) = (branch for branch in schema["branches"] if self.tag(branch) == tag)
                inner = self.decode(branch, inner, bare)
                return inner if bare else (tag, inner)
            case "record":
                assert list(value) == [field["name"] for field in schema["fields"]]
                types = {field["name"]: field["type"] for field in schema["fields"]}
                return {key: self.decode(types[key], item, bare) for key, item in value.items()}
            case "array":
                return [self.decode(schema["items"], item, bare) for item in value]
            case "map":
                return {key: self.decode(schema["values"], v, bare) for key, v in value.items()}
            case "bytes" | "fixed" if not bare:
                return value.encode("latin-1")
        return value

    def write(self, report):
        """The bytes of a report's witness, whose two spellings must agree."""
        encoded = report["witness_avro_json"]
        assert self.decode(self.parsed, encoded, bare=True) == report["witness"]
        datum = self.decode(self.parsed, encoded, bare=False)
        out = io.BytesIO()
        fastavro.schemaless_writer(out, self.parsed, datum)
        return out.getvalue()

    def refuses(self, writer, data):
        try:
            fastavro.schemaless_reader(io.BytesIO(data), writer.parsed, self.parsed)
        except SchemaResolutionError:
            return True
        except KeyError as missing:  # how it refuses an enum or record whose namesake is none
            return missing.args[0] in ("symbols", "fields")
        return False

    def has_endless_record(self):
        """Whether some record must contain itself, and so has no value."""
        records = {name: one for name, one in self.names.items() if one["type"] == "record"}
        endless = set(records)

        def ends(schema):
            branches = schema if isinstance(schema, list) else [schema]
            return any(self.tag(branch) not in endless for branch in branches)

        while done := {n for n in endless if all(ends(f["type"]) for f in records[n]["fields"])}:
            endless -= done
        return bool(endless)
