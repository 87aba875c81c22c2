import json
import shutil

from support.sources.base import Platform

DECIMAL = {"type": "bytes", "logicalType": "decimal", "precision": 7, "scale": 3}
LINE = [{"name": "p", "type": DECIMAL}, {"name": "q", "type": "int"}]
NESTED = {"type": "array", "items": {"type": "record", "name": "line", "fields": LINE}}
TYPES = {"long": "long", "string": "string", "decimal": DECIMAL, "nested": NESTED}


def avro_of(table):
    fields = [
        {"name": c.name, "type": TYPES[c.kind] if c.required else ["null", TYPES[c.kind]]}
        | ({} if c.required else {"default": None})
        | ({"doc": c.comment} if c.comment else {})
        for c in table.columns
    ]
    return {"type": "record", "name": table.name, "fields": fields}


class Folder(Platform):
    type, platform = "folder", "files"
    holds_tables = False
    keeps = frozenset({"nested", "nullability", "comments"})

    def __init__(self, shared, folder, tls=None):
        self.root = folder / "schemas"
        (self.root / "shop").mkdir(parents=True)
        self.settings, self.env = {"path": str(self.root)}, {}

    def subject(self, table):
        return f"src/shop/{table}.avsc"

    def put(self, table):
        (self.root / "shop" / f"{table.name}.avsc").write_text(json.dumps(avro_of(table)))

    def drop(self, name):
        (self.root / "shop" / f"{name}.avsc").unlink()

    def spoil(self, name):
        (self.root / "shop" / f"{name}.avsc").write_text('{"type": "record", "fields": [')

    def fail_midway(self):
        shutil.rmtree(self.root / "shop")


PLATFORMS = [Folder]
