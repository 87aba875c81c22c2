"""The archive, unpacked outside the checkout, with the build environment out of reach."""

import datetime
import json
import re
import socket
import subprocess
import zipfile
from pathlib import Path

import pyarrow as pa
import pytest

from support.paths import ROOT
from support.receivers import self_signed, web_server
from support.reports import finding, save
from support.validate import Folder, column, failures

GLIBC = r"(ld-linux-x86-64|lib(c|m|dl|rt|pthread|resolv|util|nss_\w+))\.so\.\d"
TRACED = ["env", "LD_DEBUG=libs"]
LINES = ["3.5_2.12", "4.0_2.13", "4_2.13"]


def assert_loads_only_its_own(result, home, *expected):
    """Reads LD_DEBUG=libs, since this machine's own libraries might mask a gap."""
    loaded = [Path(path).resolve() for path in re.findall(r"calling init: (.*)", result.stderr)]
    assert {path.parent for path in loaded if not re.fullmatch(GLIBC, path.name)} == {home / "lib"}
    for name in expected:
        assert any(path.name.startswith(name) for path in loaded), name


def test_the_build_environment_is_really_hidden(elsewhere, toolchain):
    assert elsewhere("find", toolchain, ROOT / "build", "-mindepth", "1").stdout == ""


def test_the_archive_runs_the_main_job(home, main_job):
    main_job(*home.glob("python/*.whl"))


def test_doctor_passes_through_a_link_to_the_binary(elsewhere, home, tmp_path):
    (tmp_path / "weir").symlink_to(home / "bin" / "weir")
    result = elsewhere("./weir", "doctor", "--format=json", PYSPARK_PYTHON="/nonexistent")
    checks = json.loads(result.stdout)["checks"]
    assert {check["status"] for check in checks if check["area"] == "install"} == {"ok"}


def test_parquet_with_time_zones(elsewhere, home, tmp_path):
    folder = Folder(tmp_path)
    limit = {"minimum": "2024-01-01 11:00:00", "defaultTimezone": "Australia/Sydney"}
    folder.contract(column("seen", "timestamp", limit))
    midnight = datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC)
    times = [midnight - datetime.timedelta(seconds=1), midnight]
    table = pa.table({"seen": pa.array(times, pa.timestamp("us", "America/Lima"))})
    arguments = [folder.save("in.parquet", table, compression="zstd"), "--contract", "c.odcs.yaml"]
    arguments += ["--output", "out.jsonl", "--format=json"]
    result = elsewhere(*TRACED, "weir", "validate", *arguments, status=1)
    assert failures(json.loads(result.stdout)) == {("minimum", "seen"): 1}
    assert [datetime.datetime.fromisoformat(row["seen"]) for row in folder.rows("out.jsonl")] == [
        midnight
    ]
    assert_loads_only_its_own(result, home, "libweir_data", "libparquet")


def test_tls_is_verified(elsewhere, home, tmp_path):
    tls = self_signed(tmp_path)
    with web_server(tls=tls.context) as server:
        channel = {"name": "hook", "type": "webhook", "url": server.url}
        (tmp_path / "base.yaml").write_text(json.dumps({"formatVersion": 1, "alerts": [channel]}))
        alert = ["weir", "alert", save(tmp_path, [finding()]), "--config", "base.yaml"]
        elsewhere(*alert, status=2)
        result = elsewhere(*TRACED, *alert, SSL_CERT_FILE=tls.file)
    assert len(server.requests) == 1
    assert_loads_only_its_own(result, home, "libcurl", "libssl")


@pytest.mark.parametrize(("scheme", "client"), [("postgresql", "libpq"), ("mongodb", "libmongoc")])
def test_the_clients_of_databases_load(elsewhere, home, scheme, client):
    elsewhere("weir", "init", "store")
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        url = f"{scheme}://reader@127.0.0.1:{refusing.getsockname()[1]}/shop"
        result = elsewhere(*TRACED, "weir", "import", url, "--store", "store", status=2)
    assert re.search("^weir: .*refused", result.stderr, re.MULTILINE | re.IGNORECASE)
    assert_loads_only_its_own(result, home, client)


def test_no_library_looks_where_it_was_built(home, toolchain):
    readelf = next(toolchain.glob("bin/*-readelf"))
    versions = set()
    for file in [home / "bin" / "weir", *home.glob("lib/*")]:
        dynamic = subprocess.check_output([readelf, "-W", "-d", "-V", file], text=True)
        paths = ":".join(re.findall(r"R(?:UN)?PATH.*\[(.*)\]", dynamic)).split(":")
        assert all(path.startswith("$ORIGIN") for path in paths), file.name
        versions |= {(int(a), int(b)) for a, b in re.findall(r"GLIBC_(\d+)\.(\d+)", dynamic)}
        # Weir's own files name the headers that they were compiled with, in assertions.
        assert "weir" in file.name or bytes(toolchain) not in file.read_bytes(), file.name
    assert max(versions) <= (2, 17)


def test_each_package_has_its_licence(home):
    _, *rows = (home / "licenses" / "packages.tsv").read_text().splitlines()
    licences = {row.split("\t")[0]: row.split("\t")[2] for row in rows}
    assert {"libarrow", "libcurl", "libgit2", "libpq", "openssl", "cli11"} <= licences.keys()
    assert (home / "licenses/web/@codemirror/view/LICENSE").is_file()
    without_text = {name for name in licences if not any((home / "licenses" / name).rglob("*"))}
    # SQLite is in the public domain, and Boost's licence asks nothing of a binary.
    assert {licences[name] for name in without_text} <= {"blessing", "BSL-1.0"}


def test_each_jar_has_both_kernels_and_is_in_the_wheel(home):
    wheel = zipfile.ZipFile(*home.glob("python/*.whl"))
    for line in LINES:
        (jar,) = home.glob(f"jars/weir-spark-{line}-*.jar")
        assert wheel.read(f"weir_spark/jars/{jar.name}") == jar.read_bytes()
        for package in ("libopenssl-static", "pcre2-static", "yaml-cpp-static"):
            assert any(zipfile.Path(jar, f"META-INF/licenses/{package}/").iterdir())
        for machine, folder in [("amd64", "release"), ("aarch64", "arm")]:
            held = zipfile.Path(jar, f"dev/weir/spark/kernel/linux/{machine}/libweir_jni.so")
            assert held.read_bytes() == (ROOT / "build" / folder / "lib" / held.name).read_bytes()
