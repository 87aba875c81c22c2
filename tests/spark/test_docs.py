"""The demo and the manual do what they say."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.paths import ROOT
from support.spark import PEOPLE, Table, column, people, ssn
from support.tokens import ff1

# Spark's defaults are for large tables, and would only make this slow.
DEFAULTS = """
spark.sql.shuffle.partitions 1
spark.databricks.delta.snapshotPartitions 1
spark.ui.enabled false
spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m
"""


def run(*command, **options):
    result = subprocess.run(
        [sys.executable, *command], capture_output=True, text=True, timeout=900, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.mark.newest
def test_the_demo_runs_the_main_job_in_two_screens(tmp_path):
    result = run(ROOT / "examples" / "demo" / "demo.py", tmp_path / "demo")
    lines = [line.split() for line in result.stdout.splitlines()]
    assert result.stderr == ""
    assert len(lines) <= 80
    assert max(map(len, result.stdout.splitlines())) <= 120
    assert any("age" in line and "BREAKING" in line for line in lines)
    assert ["4", "4", "0", "0"] in lines  # the second merge inserts nothing
    assert [line for line in lines if line[1:2] == ["committed"]][1:] == [
        ["MERGE", "committed", str(version), "7", "3"] for version in (2, 3)
    ]
    assert "none found" in result.stdout


def test_the_tutorial_and_then_the_readme(tmp_path):
    (tmp_path / "spark-defaults.conf").write_text(DEFAULTS)
    pages = [ROOT / "docs" / "tutorial.md", ROOT / "README.md"]
    result = run(
        Path(__file__).with_name("run_docs.py"),
        *pages,
        cwd=tmp_path,
        env=os.environ | {"SPARK_CONF_DIR": str(tmp_path)},
    )
    assert result.stdout.count("tutorial.md text") == 2
    assert result.stdout.endswith("README.md python\n")


def test_the_statements_of_rolling_out_replaying_erasing_and_releasing(spark):
    def columns(youngest):
        age = column("age", "integer", options={"minimum": youngest})
        return [*people(primaryKey=True)[:2], age, column("updated_at", "integer")]

    def statements(page):
        text = (ROOT / "docs" / page).read_text()
        blocks = "".join(re.findall(r"^ *```sql\n(.*?)```", text, re.MULTILINE | re.DOTALL))
        own = re.sub(r"(shop\.)?customers", table.name, blocks)
        return [line.strip() for line in own.splitlines()]

    rows = [(1, ssn(1), 30, 0), (2, "900-11-2201", 40, 0), (3, ssn(3), -1, 0)]
    table = Table(spark, f"{PEOPLE}, updated_at INT", columns(0), rows=rows, governed=False)
    observe, review, adopt, release = statements("rollout.md")
    table.sql(observe)
    table.insert([(4, "none", 50, 0)])
    assert len(table.sql(review)) == 1
    assert table.sql(adopt)[0].rows_quarantined == 2
    table.set_contract(columns(-1))
    for statement in [*statements("rejected-writes.md"), *statements("erasure.md"), release]:
        table.sql(statement)
    assert table.rows("id, ssn") == [(1, ff1(ssn(1))), (3, ff1(ssn(3)))]
    assert table.audit()[-1]["operation"] == "RELEASE"
