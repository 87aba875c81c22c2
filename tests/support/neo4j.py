"""A throw-away Neo4j Community server on loopback."""

import os
import secrets
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import requests

from support.apicurio import JAVA, QUICK_START, answers
from support.maven import class_path
from support.postgres import free_port

VERSION = "5.26.30"
JARS = (f"org.neo4j:neo4j:{VERSION}", f"org.neo4j.app:neo4j-server:{VERSION}")
OPENED = ("java.nio", "java.io", "sun.nio.ch")


class Neo4j:
    def __init__(self, port, home):
        self.url = f"http://127.0.0.1:{port}"
        self.home = home
        self.password = secrets.token_hex()
        self.env = {"NEO4J_PASSWORD": self.password}
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.auth = ("neo4j", "neo4j")

    def settings(self, **more):
        """For `neo4j` in weir.yaml."""
        return {"url": self.url, "user": "neo4j", "password": "${NEO4J_PASSWORD}", **more}

    def run(self, statement, database="neo4j", **parameters):
        """The rows, with none of Weir's limits."""
        body = {"statement": statement, "parameters": parameters}
        reply = self.session.post(f"{self.url}/db/{database}/query/v2", json=body).json()
        assert "errors" not in reply, reply
        return reply["data"]["values"]


@contextmanager
def neo4j_server(java_options=("-Xmx1g", *QUICK_START), page_cache="128m"):
    port = free_port()
    settings = {
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "server.bolt.telemetry.enabled": "false",
        "server.default_listen_address": "127.0.0.1",
        "server.http.listen_address": f"127.0.0.1:{port}",
        "server.bolt.enabled": "true",  # the Query API runs on it
        "server.bolt.listen_address": f"127.0.0.1:{free_port()}",
        "dbms.security.auth_enabled": "true",
        # So that only Weir stands between a query and the files in import/.
        "dbms.security.allow_csv_import_from_file_urls": "true",
        "server.directories.import": "import",
        "server.memory.pagecache.size": page_cache,
        "db.tx_log.preallocate": "false",
    }
    env = {key: value for key, value in os.environ.items() if key != "JAVA_HOME"}
    with tempfile.TemporaryDirectory(prefix="weir-neo4j-") as folder:
        home = Path(folder)
        (home / "import").mkdir()
        (home / "neo4j.conf").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
        command = [JAVA, "-Djava.net.preferIPv4Stack=true", *java_options]
        command += [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED]
        command += ["-cp", class_path("neo4j", JARS), "org.neo4j.server.CommunityEntryPoint"]
        command += [f"--home-dir={home}", f"--config-dir={home}"]
        log = home / "log"
        with (
            log.open("w") as out,
            subprocess.Popen(command, cwd=home, env=env, stdout=out, stderr=out) as process,
        ):
            try:
                server = Neo4j(port, home)
                deadline = time.monotonic() + 600
                while not answers(server.url):
                    assert process.poll() is None, log.read_text()
                    assert time.monotonic() < deadline, log.read_text()
                    time.sleep(0.2)
                change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $new"
                server.run(change, "system", new=server.password)
                server.session.auth = ("neo4j", server.password)
                yield server
            finally:
                process.kill()
