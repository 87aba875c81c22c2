import json
import sys

import pytest

from support.cli import weir
from support.postgres import free_port
from support.store import NO_GIT_CONFIG

CONTRACT = """apiVersion: v3.1.0
kind: DataContract
id: c
version: 1.0.0
status: active
customProperties: [{property: onFail, value: quarantine}]
schema:
  - name: c
    properties:
      - name: ssn
        logicalType: string
        customProperties: [{property: protect, value: {method: ff1, key: pii, alphabet: digits}}]
      - name: mail
        logicalType: string
        customProperties: [{property: protect, value: {method: siv, key: mail}}]
"""
NO_SPARK = NO_GIT_CONFIG | {"PYSPARK_PYTHON": "/nonexistent", "SPARK_HOME": ""}


def doctor(*args, status=0, cwd=None, **env):
    result = weir("doctor", "--format=json", *args, status=status, cwd=cwd, env=NO_SPARK | env)
    assert not [key for name, key in env.items() if "SECRET" in name and key in result.stdout]
    return {(each["area"], each["name"]): each for each in json.loads(result.stdout)["checks"]}


def statuses(checks, area):
    return {name: each["status"] for (of, name), each in checks.items() if of == area}


def test_outside_a_store_it_checks_the_install(tmp_path):
    checks = doctor(cwd=tmp_path)
    assert set(statuses(checks, "install").values()) == {"ok"}
    assert statuses(checks, "store") == {"weir.yaml": "skipped"}
    assert statuses(doctor("--store", tmp_path, status=1), "store") == {"weir.yaml": "failed"}


def test_it_tries_each_source_and_each_key(store):
    (store.folder / "apis").mkdir()
    (store.root / "contracts/c.odcs.yaml").write_text(CONTRACT)
    (store.root / "weir.yaml").write_text(f"""formatVersion: 1
sources:
  - {{name: apis, type: folder, path: ../apis}}
  - {{name: down, type: registry, url: "http://127.0.0.1:{free_port()}"}}
""")
    store.git("add", "--all")
    store.git("commit", "-qm", "Set up")
    keys = {"WEIR_SECRET_KEY_PII": "ab" * 32, "WEIR_SECRET_KEY_MAIL": "cd" * 16}
    checks = doctor("--store", store.root, status=1, **keys)
    assert statuses(checks, "source") == {"apis": "ok", "down": "failed"}
    assert statuses(checks, "key") == {"pii": "ok", "mail": "failed", "quarantine": "warning"}
    offline = doctor("--store", store.root, "--offline")
    assert set(statuses(offline, "source").values()) == {"skipped"}


@pytest.mark.parametrize(
    ("jar", "settings", "status", "said"),
    [
        ("weir-spark-4_2.13-0.1.0.jar", "", "ok", "Spark 4.2.0 loads Weir"),
        ("weir-spark-4_2.13-0.1.0.jar", "#", "warning", "must bring dev.weir.spark.WeirExtension"),
        ("weir-spark-3.5_2.12-0.1.0.jar", "", "failed", "needs weir-spark-4_2.13"),
    ],
)
def test_it_reads_a_spark_folder(tmp_path, jar, settings, status, said):
    for folder in ("jars", "conf"):
        (tmp_path / folder).mkdir()
    for name in ("spark-core_2.13-4.2.0.jar", "delta-spark_4.2_2.13-4.4.1.jar", jar):
        (tmp_path / "jars" / name).touch()
    (tmp_path / "conf/spark-defaults.conf").write_text(
        f"{settings}spark.sql.extensions dev.weir.spark.WeirExtension\nspark.weir.store /store\n"
    )
    checks = doctor(cwd=tmp_path, status=int(status == "failed"), SPARK_HOME=str(tmp_path))
    found = checks["spark", str(tmp_path)]
    assert (found["status"], said in found["detail"]) == (status, True)


def test_it_says_when_pyspark_lacks_the_wheel(tmp_path):
    (tmp_path / "pyspark.py").write_text('__version__ = "4.2.0"')
    checks = doctor(cwd=tmp_path, PYSPARK_PYTHON=sys.executable, PYTHONPATH=str(tmp_path))
    assert "weir_spark wheel" in checks["spark", "PySpark"]["detail"]
