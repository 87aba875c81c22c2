"""Contracts and data files for the tests of `weir validate`."""

import json

import pyarrow.parquet as pq

from support.cli import weir

KEYS = {
    "WEIR_SECRET_KEY_PII": "2b" * 32,
    "WEIR_SECRET_KEY_WIDE": "5a" * 32 + "a5" * 32,
    "WEIR_SECRET_KEY_QUARANTINE": "7e" * 32,
}


def custom(**properties):
    return [{"property": name, "value": value} for name, value in properties.items()]


def column(name, logical_type="string", options=None, **rest):
    found = {"name": name, "logicalType": logical_type, "logicalTypeOptions": options}
    return {key: value for key, value in found.items() if value} | rest


def protected(name, method="ff1", **rest):
    how = {"ff1": {"key": "pii", "alphabet": "digits"}, "siv": {"key": "wide"}, "mask": {}}[method]
    return column(name, customProperties=custom(protect={"method": method} | how), **rest)


class Folder:
    """Holds one contract, and the files that it is applied to."""

    def __init__(self, root):
        self.root = root

    def contract(self, *columns, on_fail="quarantine", max_failed=None, **of_object):
        limit = {} if max_failed is None else {"maxFailedPercent": max_failed}
        document = {
            "apiVersion": "v3.1.0",
            "kind": "DataContract",
            "id": "shop.people",
            "version": "1.2.0",
            "status": "active",
            "customProperties": custom(onFail=on_fail, **limit),
            "schema": [{"name": "people", "properties": list(columns), **of_object}],
        }
        (self.root / "c.odcs.yaml").write_text(json.dumps(document))

    def save(self, name, content, **options):
        """`content` is text, bytes, a list of rows for JSON Lines, or an Arrow table."""
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        if isinstance(content, str | bytes):
            (self.root / name).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        else:
            pq.write_table(content, self.root / name, **options)
        return name

    def run(self, data, *args, status=0, env=KEYS):
        command = ["validate", data, "--contract", "c.odcs.yaml", *args]
        return weir(*command, status=status, cwd=self.root, env=env)

    def report(self, data, *args, **options):
        return json.loads(self.run(data, "--format", "json", *args, **options).stdout)

    def error(self, data, *args, **options):
        return self.run(data, *args, status=2, **options).stderr

    def rows(self, name):
        if name.endswith(".parquet"):
            return pq.read_table(self.root / name).to_pylist()
        return [json.loads(line) for line in (self.root / name).read_bytes().splitlines()]

    def passed(self, data, *args, status=0):
        self.run(data, "--output", "out.jsonl", *args, status=status)
        return self.rows("out.jsonl")

    def names(self):
        return sorted(path.name for path in self.root.iterdir())


def failures(report):
    return {
        (r["rule"], r["column"]): r["failed"] for r in report["rules"] if r["status"] == "failed"
    }
