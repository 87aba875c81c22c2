"""Reads what `weir compare --format json` says."""

import json
import subprocess

from support.paths import WEIR

BACKWARD = {"FULLY_COMPATIBLE", "BACKWARD_COMPATIBLE"}


class Report(dict):
    @property
    def passes(self):
        """Whether NEW reads OLD's data, by meaning."""
        return self["compatibility"] in BACKWARD

    @property
    def passes_registry(self):
        return self["wire_compatibility"] in BACKWARD

    def findings(self, direction="BACKWARD"):
        """As (path, rule)."""
        return {
            (finding["path"], finding["rule"])
            for row in self["field_diffs"]
            for finding in row["findings"]
            if finding["direction"] == direction
        }

    def rules(self, direction="BACKWARD"):
        return {rule for _, rule in self.findings(direction)}


def compare(old, new, *flags):
    command = [WEIR, "compare", old, new, "--format", "json", *flags]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode in (0, 1), result.stderr
    report = Report(json.loads(result.stdout))
    assert result.returncode == (not report["compatible"])
    return report
