"""Puts Weir into a PySpark session."""

from __future__ import annotations

import contextlib
import importlib.metadata
import os
import re
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

__all__ = ["configure", "jar"]

_EXTENSIONS = ["io.delta.sql.DeltaSparkSessionExtension", "dev.weir.spark.WeirExtension"]
_EXTENSION_KEY = "spark.sql.extensions"
_CATALOG = "spark.sql.catalog.spark_catalog"

# For each version of Spark: the line of Weir's jar, and Delta's artifact and version.
_PAIRS = {
    "3.5": ("3.5", "delta-spark_2.12", "3.3.3"),
    "4.0": ("4.0", "delta-spark_2.13", "4.0.1"),
    "4.2": ("4", "delta-spark_4.2_2.13", "4.4.1"),
}


def jar() -> Path:
    """Weir's jar for the installed PySpark."""
    line, _, _ = _pair()
    found = sorted((Path(__file__).parent / "jars").glob(f"weir-spark-{line}_*.jar"))
    if not found:
        raise FileNotFoundError(f"this build of weir_spark has no jar for Spark {line}")
    return found[-1]


def configure(builder: SparkSession.Builder, store: str | os.PathLike[str]) -> SparkSession.Builder:
    """Adds Weir to a builder, and Delta too unless Spark has it. Its other settings stay.

    `store` is a Weir store or a folder of contracts, on any Hadoop file system, or the URL of
    `weir serve`.
    """
    if "PYSPARK_GATEWAY_PORT" in os.environ:
        pyspark.SparkContext._ensure_initialized()  # spark-submit has started the JVM
    _require_loadable()
    given = {**_launch_settings(), **builder._options}

    def append(key: str, values: list[str]) -> None:
        present = [item.strip() for item in str(given.get(key, "")).split(",") if item.strip()]
        builder.config(key, ",".join(dict.fromkeys(present + values)))

    append(_EXTENSION_KEY, _EXTENSIONS)
    if pyspark.SparkContext._gateway is None:
        append("spark.jars", [str(jar())])
        if not _has_delta(given):
            append("spark.jars.packages", [_delta_package()])
    if _CATALOG not in given:
        builder.config(_CATALOG, "org.apache.spark.sql.delta.catalog.DeltaCatalog")
    location = os.fspath(store)
    is_uri = re.match(r"[A-Za-z][A-Za-z0-9+.-]*:/", location)
    return builder.config("spark.weir.store", location if is_uri else os.path.abspath(location))


def _pair() -> tuple[str, str, str]:
    minor = ".".join(pyspark.__version__.split(".")[:2])
    if minor not in _PAIRS:
        raise RuntimeError(f"Weir supports PySpark {', '.join(_PAIRS)}, not {pyspark.__version__}")
    return _PAIRS[minor]


def _delta_package() -> str:
    """The jar must match the Python package delta-spark, if that is installed."""
    _, artifact, version = _pair()
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        version = importlib.metadata.version("delta-spark")
    return f"io.delta:{artifact}:{version}"


def _spark_home() -> Path:
    return Path(os.environ.get("SPARK_HOME") or Path(pyspark.__file__).parent)


def _has_delta(settings: dict[str, str]) -> bool:
    keys = ("spark.jars", "spark.jars.packages", "spark.driver.extraClassPath")
    named = any("delta" in str(settings.get(key, "")) for key in keys)
    return named or any((_spark_home() / "jars").glob("delta-spark*.jar"))


def _launch_settings() -> dict[str, str]:
    """What spark-submit or spark-defaults.conf has set, which the builder would override."""
    if pyspark.SparkContext._gateway is not None:
        return dict(pyspark.SparkConf().getAll())
    defaults = Path(os.environ.get("SPARK_CONF_DIR", _spark_home() / "conf"), "spark-defaults.conf")
    lines = defaults.read_text().splitlines() if defaults.is_file() else []
    entries = (re.match(r"\s*(spark\.[^\s=]+)[\s=]+(.*\S)", line) for line in lines)
    return {entry[1]: entry[2] for entry in entries if entry}


def _require_loadable() -> None:
    """Spark carries on without an extension that comes too late, so that must be an error here."""
    jvm, context = pyspark.SparkContext._jvm, pyspark.SparkContext._active_spark_context
    if context is not None and _EXTENSIONS[1] not in context.getConf().get(_EXTENSION_KEY, ""):
        raise RuntimeError("Spark is already running without Weir: call configure before that")
    loader = jvm.Thread.currentThread().getContextClassLoader() if jvm is not None else None
    if loader is not None and loader.getResource("dev/weir/spark/WeirExtension.class") is None:
        raise RuntimeError(f"Spark's JVM started without Weir: give spark-submit --jars {jar()}")
