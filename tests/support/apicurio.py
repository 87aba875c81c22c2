"""A throw-away Apicurio Registry on loopback, with its data in memory."""

import os
import subprocess
import tarfile
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from support.paths import ROOT, TOOLS
from support.postgres import free_port

VERSION = "3.3.3"
JAVA = TOOLS / "servers" / "bin" / "java"
# Halves the time to start. A benchmark must leave these out.
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


def installed():
    """The server's jar, fetched and unpacked on first use."""
    folder = TOOLS / "jars" / f"apicurio-{VERSION}"
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as work:
            artifact = f"-Dartifact=io.apicurio:apicurio-registry-app:{VERSION}:tar.gz:all"
            copy = ["mvn", "--quiet", "dependency:copy", artifact, f"-DoutputDirectory={work}"]
            subprocess.run(copy, cwd=ROOT, check=True)
            with tarfile.open(next(Path(work).glob("*.tar.gz"))) as archive:
                archive.extractall(Path(work) / "app", filter="data")
            (Path(work) / "app").rename(folder)
    return next(folder.rglob("quarkus-run.jar"))


def answers(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(url, timeout=30):
            return True
    except OSError:
        return False


@contextmanager
def apicurio_server(java_options=QUICK_START):
    """Yields the URL of its Confluent-style API."""
    port = free_port()
    properties = {
        "java.net.preferIPv4Stack": "true",
        "quarkus.http.host": "127.0.0.1",
        "quarkus.http.port": port,
        "quarkus.management.host": "127.0.0.1",
        "quarkus.management.port": free_port(),
        "quarkus.otel.sdk.disabled": "true",
        "apicurio.usage.telemetry.enabled": "false",
        "apicurio.rest.deletion.artifact.enabled": "true",
        "apicurio.rest.deletion.artifact-version.enabled": "true",
    }
    defines = [f"-D{key}={value}" for key, value in properties.items()]
    command = [JAVA, "-Xmx512m", *java_options, *defines, "-jar", installed()]
    url = f"http://127.0.0.1:{port}/apis/ccompat/v7"
    env = {key: value for key, value in os.environ.items() if key != "JAVA_HOME"}
    with tempfile.TemporaryDirectory(prefix="weir-apicurio-") as folder:
        log = Path(folder) / "log"
        with (
            log.open("w") as out,
            subprocess.Popen(command, cwd=folder, env=env, stdout=out, stderr=out) as server,
        ):
            try:
                deadline = time.monotonic() + 300
                while not answers(url + "/subjects"):
                    assert server.poll() is None, log.read_text()
                    assert time.monotonic() < deadline, log.read_text()
                    time.sleep(0.2)
                yield url
            finally:
                server.kill()
