"""Running `weir compare` on schemas that a test spells out."""

import json

from support import conversions
from support.cli import weir


class Comparer:
    """A schema is JSON, or a file's suffix and text: (".sql", "CREATE ...")."""

    def __init__(self, folder):
        self.folder = folder

    def save(self, side, schema):
        suffix, text = schema if isinstance(schema, tuple) else (".json", json.dumps(schema))
        (self.folder / f"{side}{suffix}").write_text(text)
        return f"{side}{suffix}"

    def __call__(self, old, new, *flags, status=0):
        files = self.save("old", old), self.save("new", new)
        return weir("compare", *files, *flags, status=status, cwd=self.folder).stdout

    def report(self, old, new, *flags, mode="NONE", status=0):
        return json.loads(self(old, new, *flags, "--mode", mode, "--format", "json", status=status))

    def under_full(self, old, new):
        """The report for the mode FULL, whether that holds or not."""
        files = (self.folder / self.save(*side) for side in [("old", old), ("new", new)])
        result = conversions.run("compare", *files, "--mode", "FULL", "--format", "json")
        assert result.stdout, result.stderr
        report = json.loads(result.stdout)
        assert result.returncode == (not report["compatible"])
        return report

    def changes(self, old, new, *flags):
        return changes(self.report(old, new, *flags))


def changes(report):
    """For each field that changed: a TYPE_CHANGED BACKWARD:type_narrowed."""
    return [
        " ".join([diff["field"], diff["change"]])
        + "".join(f" {found['direction']}:{found['rule']}" for found in diff["findings"])
        for diff in report["field_diffs"]
        if diff["change"] != "NONE"
    ]
