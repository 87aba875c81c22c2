"""A store whose source `src` is one of the mocks, for tests of `weir sync`."""

import json

from support.sources.base import Connected
from support.unity.spark_types import parse_fields, plain


def struct(columns):
    return {
        "type": "struct",
        "fields": parse_fields(columns) if isinstance(columns, str) else columns,
    }


class Syncing(Connected):
    def __init__(self, store, platform, **settings):
        self.mock = platform.mock
        self.defaults = {"attempts": 1, "storageRoot": "s3://lake/new", "lineage": False}
        if hasattr(self.mock, "warehouse"):
            self.defaults["warehouseId"] = self.mock.warehouse.id
        super().__init__(store, platform, **settings)

    def configure(self, root=None, **settings):
        super().configure(root, **self.defaults | settings)

    def put(self, table, columns, **more):
        return self.mock.put(self.platform.subject(table), columns, **more)

    def live(self, table):
        return plain(self.mock.tables[self.platform.subject(table)].fields)

    def propose(self, table, schema, *args):
        """`schema` is a whole one, or Spark's fields, or as in CREATE TABLE."""
        schema = schema if isinstance(schema, dict) else struct(schema)
        subject = f":.unity-catalog:{self.platform.subject(table)}"
        return self.store.add(subject, schema, *args)

    def stored(self, table, file="schema.spark.json"):
        files = self.folder(table).glob(f"v*/{file}")
        return json.loads(max(files, key=lambda file: int(file.parent.name[1:])).read_text())

    def link(self, subject, *tables):
        file = self.store.root / "SCHEMASTORE/kafka/default" / subject / "subject.json"
        targets = {"deploymentTargets": {"unityTables": [*map(self.platform.subject, tables)]}}
        file.write_text(json.dumps(json.loads(file.read_text()) | targets))
        self.store.git("commit", "-qam", "Deploy a subject to tables")

    def state(self):
        """It differs after any write to either side."""
        return self.store.state(), {name: t.updated_at for name, t in self.mock.tables.items()}

    def once(self, *args, status=0):
        """The outcome of each table that is not unchanged. Each one's entry is in `tables`."""
        self.report = self.json("sync", "src", *args, status=status)
        self.tables = {each["table"].split(".")[-1]: each for each in self.report["tables"]}
        return {name: each["outcome"] for name, each in self.tables.items()}

    def sync(self, *args, status=0):
        """The same, and a second sync must change nothing."""
        outcomes = self.once(*args, status=status)
        before = self.state()
        again = self.json("sync", "src", *args, status=status)
        assert self.state() == before
        waiting = {"skipped", "held", "manual", "conflict", "failed"}
        assert {each["outcome"] for each in again["tables"]} <= waiting
        return outcomes
