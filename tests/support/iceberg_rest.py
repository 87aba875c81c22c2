"""Iceberg's reference REST catalog on loopback, with its tables in memory."""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from support.apicurio import JAVA, QUICK_START
from support.maven import class_path

JARS = (
    "org.apache.iceberg:iceberg-core:1.12.0",
    "org.apache.iceberg:iceberg-core:1.12.0:tests",
    "org.eclipse.jetty.ee10:jetty-ee10-servlet:12.1.15",
)


@contextmanager
def iceberg_rest_server():
    """Yields its port."""
    options = ["-Xmx256m", "-Djava.net.preferIPv4Stack=true", *QUICK_START]
    source = Path(__file__).with_name("IcebergRest.java")
    command = [JAVA, *options, "-cp", class_path("iceberg-rest", JARS), source]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as server,
    ):
        try:
            port = server.stdout.readline()
            log.seek(0)
            assert port, log.read()
            yield int(port)
        finally:
            server.kill()
