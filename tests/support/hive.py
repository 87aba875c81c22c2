"""A throw-away Hive metastore on loopback, with its data in memory."""

import subprocess
import tempfile
import zlib
from contextlib import contextmanager
from pathlib import Path

from support.paths import ROOT, TOOLS

# Only what the server loads, and nothing that those ask for in turn.
JARS = """
    org.apache.hive:hive-standalone-metastore:3.1.3 org.apache.hive:hive-storage-api:2.7.0
    org.apache.thrift:libthrift:0.9.3 org.apache.thrift:libfb303:0.9.3
    org.apache.hadoop:hadoop-common:3.1.0 org.apache.hadoop:hadoop-auth:3.1.0
    org.apache.derby:derby:10.14.1.0 com.zaxxer:HikariCP:2.6.1 com.jolbox:bonecp:0.8.0.RELEASE
    org.datanucleus:datanucleus-api-jdo:4.2.4 org.datanucleus:datanucleus-core:4.1.17
    org.datanucleus:datanucleus-rdbms:4.1.19 org.datanucleus:javax.jdo:3.2.0-m3
    javax.transaction:transaction-api:1.1 org.antlr:antlr-runtime:3.5.2
    com.google.guava:guava:19.0 com.google.re2j:re2j:1.1 io.dropwizard.metrics:metrics-core:3.1.0
    com.fasterxml.woodstox:woodstox-core:5.0.3 org.codehaus.woodstox:stax2-api:3.1.4
    commons-cli:commons-cli:1.2 commons-collections:commons-collections:3.2.2
    commons-io:commons-io:2.5 commons-lang:commons-lang:2.6 commons-logging:commons-logging:1.1.3
    org.apache.commons:commons-configuration2:2.1.1 org.apache.commons:commons-lang3:3.9
    org.apache.htrace:htrace-core4:4.1.0-incubating org.slf4j:slf4j-api:1.7.25
    org.slf4j:slf4j-simple:1.7.25 com.fasterxml.jackson.core:jackson-core:2.12.0
    com.fasterxml.jackson.core:jackson-databind:2.12.0
    com.fasterxml.jackson.core:jackson-annotations:2.12.0
    commons-dbcp:commons-dbcp:1.4 commons-pool:commons-pool:1.5.4
"""
POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>test</groupId><artifactId>hive</artifactId><version>1</version>
<dependencies>{}</dependencies></project>"""
DEPENDENCY = """<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>
<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
</dependency>"""


def installed():
    """The folder of the server's jars, fetched on first use."""
    folder = TOOLS / "jars" / f"hive-{zlib.crc32(JARS.encode()):08x}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as work:
            pom = Path(work) / "pom.xml"
            listed = [DEPENDENCY.format(*jar.split(":")) for jar in JARS.split()]
            pom.write_text(POM.format("".join(listed)))
            copy = ["dependency:copy-dependencies", f"-DoutputDirectory={work}/lib"]
            subprocess.run(["mvn", "--quiet", "--file", pom, *copy], cwd=ROOT, check=True)
            (Path(work) / "lib").rename(folder)
    return folder


@contextmanager
def hive_server():
    """Yields its port."""
    options = ["-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    options += ["-Dorg.slf4j.simpleLogger.defaultLogLevel=error"]
    options += ["-Djava.net.preferIPv4Stack=true", "-cp", installed() / "*"]
    with tempfile.TemporaryDirectory(prefix="weir-hive-") as folder:
        command = ["java", *options, Path(__file__).with_name("HiveMetastore.java"), folder]
        log = Path(folder) / "log"
        with (
            log.open("w") as errors,
            subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=errors) as server,
        ):
            try:
                port = server.stdout.readline().strip()
                assert port.isdigit(), log.read_text()
                yield int(port)
            finally:
                server.kill()
