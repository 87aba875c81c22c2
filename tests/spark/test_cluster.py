"""Two executor processes, the wheel as pip installs it, and keys from each of their three places."""

import json
import os
import subprocess
import sys
from pathlib import Path

from support.paths import ROOT
from support.spark import files_holding, write_keys
from support.tokens import KEYS, digest, ff1, siv

SPARK_HOME = Path(os.environ["SPARK_HOME"])
GOOD = [
    (number, f"777-12-{number:04}", 5, f"Canary {number}", f"canary{number}@example.com")
    for number in range(8)
]
BAD = [(8, "777-12-oops", 5, "Canary 8", None), (9, "777-12-0009", "old", "Canary 9", None)]


def hadoop_credential(store, name):
    shell = [
        "java",
        "-cp",
        f"{SPARK_HOME}/jars/*",
        "org.apache.hadoop.security.alias.CredentialShell",
    ]
    create = ["create", f"weir.key.{name}", "-value", KEYS[name].hex(), "-provider", store]
    subprocess.run([*shell, *create], check=True, capture_output=True)


def test_kernel_and_keys_load_on_executors_and_nothing_leaks(tmp_path, monkeypatch):
    monkeypatch.setenv("WEIR_KEYS", "")
    write_keys(tmp_path / "keys", ["text", "quarantine"])
    credentials = f"jceks://file{tmp_path}/keys/credentials.jceks"
    hadoop_credential(credentials, "pii")

    [wheel] = (ROOT / "build" / "dist").glob("weir_spark-*.whl")
    site = tmp_path / "site"
    subprocess.run(
        ["uv", "pip", "install", "-q", "--python", sys.executable, "--target", site, wheel],
        check=True,
    )
    assert (site / "weir_spark" / "py.typed").exists()

    # Executors work in SPARK_HOME/work, and their output is searched too.
    job = tmp_path / "job"
    (job / "arriving").mkdir(parents=True)
    (job / "home").mkdir()
    for part in ("bin", "jars", "python"):
        (job / "home" / part).symlink_to(SPARK_HOME / part)
    (job / "home" / "RELEASE").touch()
    lines = [
        "id,ssn,age,name,mail",
        *(",".join("" if value is None else str(value) for value in row) for row in GOOD + BAD),
    ]
    (job / "arriving" / "rows.csv").write_text("\n".join(lines))

    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, [site, SPARK_HOME.parent, ROOT / "tests"])),
        "SPARK_HOME": str(job / "home"),
        "SPARK_SCALA_VERSION": next(SPARK_HOME.glob("jars/scala-library-*")).name.split("-")[2][:4],
        "CREDENTIALS": credentials,
        "WEIR_SECRET_KEY_DIGEST": KEYS["digest"].hex(),
    }
    script = Path(__file__).with_name("cluster_job.py")
    run = subprocess.run(
        [sys.executable, script, job], env=environment, capture_output=True, text=True, timeout=600
    )
    assert run.returncode == 0, run.stderr
    result = json.loads(run.stdout.splitlines()[-1])

    assert result["jar"].startswith(str(site))
    assert result["rows"] == [
        [n, ff1(ssn), age, siv(name), digest(mail)] for n, ssn, age, name, mail in GOOD
    ]
    assert result["reasons"] == {"8": ["ssn pattern", "ssn protect"], "9": ["age type"]}
    assert executors_that_staged(job / "events") == {"0", "1"}
    for secret in ["777-12-", "Canary", "canary", *(key.hex() for key in KEYS.values())]:
        assert set(files_holding(job, secret)) <= {job / "arriving" / "rows.csv"}
        assert secret not in run.stderr
    assert files_holding(job / "events", "WeirGoverned MERGE")


def executors_that_staged(folder):
    events = [
        json.loads(line)
        for file in folder.rglob("*app-*")
        if file.is_file() and file.suffix != ".crc"
        for line in file.read_text().splitlines()
    ]
    staging = {
        event["Stage Info"]["Stage ID"]
        for event in events
        if event["Event"] == "SparkListenerStageCompleted"
        and event["Stage Info"]["RDD Info"][0]["Name"] == "weirStagedRows"
    }
    return {
        e["Task Info"]["Executor ID"]
        for e in events
        if e["Event"] == "SparkListenerTaskEnd" and e["Stage ID"] in staging
    }
