"""What is particular to a Hive metastore. Those of its tables that Glue shares: test_glue.py."""

import json
import socket
import struct
import threading
from contextlib import closing, contextmanager, suppress

import pytest

from support.cli import weir
from support.receivers import self_signed
from support.sources.base import Connected, Table
from support.sources.hive import NOT_IN_HIVE_1, Hive, Hive4Mock, create
from support.sources.wire import LOOPBACK


@pytest.fixture
def hive(store, platform_server, tmp_path):
    with closing(Hive(platform_server(Hive), tmp_path)) as platform:
        yield Connected(store, platform)


def test_reads_each_kind_of_table_from_a_real_metastore(hive):
    metastore = hive.platform.metastore
    columns = [("a", "int"), ("b", "varchar(8)"), ("m", "map<int,decimal(7,3)>"), ("n", "date")]
    partitions = [("day", "date", "Of the sale")]
    create(metastore, "sales", columns, partitions=partitions, key="ba", required="n", owner="ann")
    create(metastore, "recent", [("a", "int")], tableType="VIRTUAL_VIEW")
    insert_only = {"transactional": "true", "transactional_properties": "insert_only"}
    create(metastore, "log", [("a", "int")], parameters=insert_only)
    field = {"name": "Id", "type": "long", "nullable": False, "metadata": {}}
    spark = {
        "spark.sql.sources.provider": "parquet",
        "spark.sql.sources.schema": json.dumps({"type": "struct", "fields": [field]}),
    }
    create(metastore, "sparks", [("col", "array<string>")], parameters=spark)

    assert list(hive.scan().values()) == ["added"] * 4
    fields = hive.fields("sales")
    assert [path for path in fields if "{" not in path] == ["a", "b", "m", "n", "day"]
    assert [fields[name].get("key_position") for name in "abn"] == [2, 1, None]
    assert [fields[name]["nullable"] for name in ("m", "n", "day")] == [True, False, True]
    assert (fields["m{}"]["type"], fields["day"]["doc"]) == ("decimal(7,3)", "Of the sale")
    metadata = hive.metadata("sales")
    info = metadata["sourceInfo"]
    assert (info["partitionColumns"], metadata["governance"]["owner"]) == (["day"], "ann")
    assert info["location"].endswith("/shop.db/sales")
    assert info["lastModified"]
    assert hive.metadata("recent")["sourceInfo"]["tableType"] == "VIEW"
    assert not hive.fields("sparks")["Id"]["nullable"]


def test_an_old_metastore_is_asked_once_for_each_call_that_it_lacks(store, tmp_path):
    with closing(Hive4Mock(None, tmp_path, lacks=NOT_IN_HIVE_1)) as platform:
        for number in range(101):
            platform.put(Table(f"t{number}"))
        assert list(Connected(store, platform).scan("--dry-run").values()) == ["added"] * 101
        counted = map(platform.metastore.calls.count, [*NOT_IN_HIVE_1, "get_table_objects_by_name"])
        assert list(counted) == [1, 1, 1, 2]


def test_a_url_needs_no_configuration(store, tmp_path):
    with closing(Hive4Mock(None, tmp_path)) as platform:
        platform.put(Table("a"))
        source = Connected(store, platform)
        report = source.json("import", platform.settings["url"])
        assert [each["subject"] for each in report["objects"]] == ["hive.shop.a"]


def test_tls_checks_the_name_and_is_suggested(store, tmp_path):
    tls = self_signed(tmp_path)
    with closing(Hive4Mock(None, tmp_path, tls)) as platform:
        url = platform.settings["url"].replace(LOOPBACK, "localhost")
        source = Connected(store, platform, url=url, caFile=tls.file, tls=None)
        assert "localhost" in source.weir("import", "src", status=2).stderr.split(": ", 3)[3]
        assert not platform.metastore.calls
        source.configure(tls=False, attempts=1)
        assert "tls: true" in source.weir("import", "src", status=2).stderr


@contextmanager
def answering(answer):
    """A server that sends these bytes to its first caller, and then nothing."""
    with socket.create_server((LOOPBACK, 0)) as listener:

        def serve():
            with suppress(OSError), listener.accept()[0] as connection:
                connection.sendall(answer)
                while connection.recv(4096):
                    pass

        threading.Thread(target=serve, daemon=True).start()
        yield f"thrift://{LOOPBACK}:{listener.getsockname()[1]}"


REPLY = struct.pack(">Ii17si", 0x80010002, 17, b"get_all_databases", 1)
NAMES = REPLY + b"\x0f\x00\x00\x0b"  # a list of strings is the result
MIB = 1 << 20
BAD_ANSWERS = {
    "http": (lambda: b"HTTP/1.1 400 Bad Request\r\n\r\n", "not a metastore's"),
    "long list": (lambda: NAMES + struct.pack(">i", 2**31 - 1), "too large"),
    "long text": (lambda: NAMES + struct.pack(">ii", 1, 2**31 - 1), "too large"),
    "long answer": (
        lambda: NAMES + struct.pack(">i", 65) + (struct.pack(">i", MIB) + bytes(MIB)) * 65,
        "limit of 64 MiB",
    ),
    "deep": (lambda: REPLY + b"\x0c\x00\x09" * 10_000, "too large"),
    "wrong type": (lambda: REPLY + b"\x08\x00\x00" + bytes(5), "of another type"),
    "unfinished": (lambda: NAMES, "no whole answer in 1000 ms"),
}


@pytest.mark.parametrize("case", BAD_ANSWERS)
def test_a_bad_answer_is_an_error(store, tmp_path, case):
    answer, message = BAD_ANSWERS[case]
    with closing(Hive4Mock(None, tmp_path)) as platform, answering(answer()) as url:
        seconds = 1 if case == "unfinished" else 60
        source = Connected(store, platform, url=url, attempts=1, timeoutSeconds=seconds)
        assert message in source.weir("import", "src", status=2).stderr


@pytest.mark.parametrize(
    "rest", ["", "ann@127.0.0.1:1", "127.0.0.1:1/db", "127.0.0.1:1,127.0.0.1:2"]
)
def test_a_url_names_one_metastore(store, rest):
    result = weir("import", f"thrift://{rest}", "--store", store.root, status=2)
    assert "thrift://host:port" in result.stderr
