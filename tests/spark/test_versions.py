"""Weir subclasses Spark's and Delta's internals, so it runs only where it has been tested."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pyspark
import pytest
import weir_spark

from support.paths import ROOT
from support.spark import SPARK_4, refused

pytestmark = pytest.mark.quick
DELTA, SCALA = {
    "3.5": ("3.3.1", "2.12.18"),
    "4.0": ("4.0.0", "2.13.16"),
    "4.2": ("4.4.0", "2.13.17"),
}[pyspark.__version__[:3]]


def test_every_call_in_the_jar_links_on_this_pair():
    """Shows whether an existing jar could serve a new pair, without running all of its code."""
    class_path = f"{os.environ['SPARK_HOME']}/jars/*:{weir_spark.jar()}"
    command = [
        "java",
        "-cp",
        class_path,
        Path(__file__).with_name("Linkage.java"),
        weir_spark.jar(),
    ]
    assert re.fullmatch(
        r"\d{3} classes\n", output := subprocess.check_output(command, text=True)
    ), output


def test_a_vendors_suffix_is_accepted_and_another_pair_is_not(spark):
    versions, minor = spark._jvm.dev.weir.spark.Versions, pyspark.__version__[:3]
    versions.check(f"{minor}.5-amzn-1", f"{DELTA}-amzn-0", SCALA)
    for pair in [(f"{minor}.0", "3.2.0"), ("4.3.0", DELTA), ("3.4.1", DELTA)]:
        with refused(
            "UNSUPPORTED_VERSION",
            f"Spark {pair[0]} with Delta {pair[1]}",
            "Spark 3.5 with Delta 3.3",
            "Spark 4.2 with Delta 4.4",
        ):
            versions.check(*pair, SCALA)


def test_the_other_lines_jar_stops_the_session_rather_than_being_ignored(tmp_path):
    [wrong] = (ROOT / "build" / "jars").glob("weir-spark-3.5*" if SPARK_4 else "weir-spark-4*")
    settings = {
        "spark.jars": str(wrong),
        "spark.sql.extensions": "dev.weir.spark.WeirExtension",
        "spark.ui.enabled": "false",
    }
    job = f"from pyspark.sql import SparkSession; SparkSession.builder.config(map={settings}).getOrCreate()"
    run = subprocess.run([sys.executable, "-c", job], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode != 0
    assert "[WEIR_UNSUPPORTED_VERSION]" in run.stderr
