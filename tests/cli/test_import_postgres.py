"""What is particular to PostgreSQL, and the rules of an import that one source can show."""

import json
import subprocess
from urllib.parse import quote

import pytest

from support.postgres import postgres_server
from support.receivers import self_signed
from support.sources.base import Column, Connected, Table
from support.sources.postgresql import Postgres

SHOP = r"""
CREATE TYPE shop.mood AS ENUM ('calm', 'it''s \ fine');
CREATE DOMAIN shop.code AS varchar(8) NOT NULL CHECK (VALUE ~ '^[A-Z]+$');
CREATE TYPE shop.wrapped AS (mood shop.mood, lines shop.line[]);
CREATE TABLE shop.customers (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, mail text UNIQUE);
CREATE TABLE shop.orders (
    region shop.code, id serial, gone int, customer int REFERENCES shop.customers,
    at timestamptz(3) DEFAULT '2020-01-02 03:04:05+01', wrapped shop.wrapped, doc jsonb, ip inet,
    twice int GENERATED ALWAYS AS (customer * 2) STORED CHECK (twice > 0),
    PRIMARY KEY (id, region)) PARTITION BY LIST (region);
ALTER TABLE shop.orders DROP COLUMN gone;
CREATE TABLE shop.orders_eu PARTITION OF shop.orders FOR VALUES IN ('EU');
CREATE VIEW shop.mails AS SELECT o.id, c.mail FROM shop.orders o JOIN shop.customers c ON true;
CREATE TABLE shop.nothing ();
"""
ODD_NAMES = ['a"; DROP TABLE x; --', "../../up", "dotted.name", "v1", "Case", "case", "名前", "t@2"]


@pytest.fixture
def source(store, platform_server, tmp_path):
    platform = Postgres(platform_server(Postgres), tmp_path)
    yield Connected(store, platform)
    platform.close()


def test_types_keys_views_and_partitions(source):
    source.platform.database.run(SHOP)
    names = ("customers", "mails", "nothing", "orders")
    assert source.scan() == {source.platform.subject(name): "added" for name in names}

    orders = source.fields("orders")
    assert {path: each["type"] for path, each in orders.items() if path != "ip"} == {
        "region": "string",
        "id": "int32",
        "customer": "int32",
        "at": "timestamptz",
        "wrapped": "struct",
        "wrapped.mood": "enum",
        "wrapped.lines": "list",
        "wrapped.lines[]": "struct",
        "wrapped.lines[].p": "decimal(7,3)",
        "wrapped.lines[].q": "int32",
        "doc": "variant",
        "twice": "int32",
    }
    assert orders["wrapped.mood"]["symbols"] == ["calm", "it's \\ fine"]
    assert (orders["id"]["key_position"], orders["region"]["key_position"]) == (1, 2)
    assert orders["customer"]["constraints"]["references"].startswith("shop.customers")

    view = source.metadata("mails")
    assert view["sourceInfo"]["tableType"] == "VIEW"
    read = [each["name"] for each in view["lineage"]["upstreamSources"]]
    assert read == [source.platform.subject("customers"), source.platform.subject("orders")]


def test_the_stored_ddl_makes_the_same_table_again(source, platform_server):
    source.platform.database.run(SHOP)
    source.scan()
    copy = platform_server(Postgres).new_database()
    copy.run("CREATE SCHEMA shop; CREATE SEQUENCE shop.orders_id_seq")
    for table in ("customers", "orders"):
        copy.run((source.folder(table) / "v1" / "schema.sql").read_text())
    columns = """SELECT table_name, column_name, udt_name, is_nullable, column_default, is_identity,
        generation_expression, datetime_precision FROM information_schema.columns
        WHERE table_name IN ('customers', 'orders') ORDER BY table_name, ordinal_position"""
    assert copy.rows(columns) == source.platform.database.rows(columns)


def test_names_stay_names(source):
    for name in ODD_NAMES:
        source.platform.put(Table(name, [Column(name, comment=name)]))
    subjects = source.scan()
    assert len(subjects) == len(ODD_NAMES)
    shown = [source.json("inspect", subject)["schemas"][0]["fields"][0] for subject in subjects]
    assert sorted(field["doc"] for field in shown) == sorted(ODD_NAMES)
    assert source.scan() == {}
    source.weir("check", "--base", "HEAD~1")
    source.store.assert_sound()


def test_a_url_needs_no_configuration_and_its_password_is_kept_nowhere(source, platform_server):
    platform, password = source.platform, "p@ss/w%rd:${X}"
    role = f"reader_{platform.name}"
    platform.database.run(f"CREATE ROLE {role} LOGIN PASSWORD '{password}'")
    platform.put(Table("orders"))
    platform.env = {"NOT_USED": quote(password, safe="")}
    url = f"postgresql://{role}:{quote(password, safe='')}@{platform.address}"
    shown = source.weir("import", url).stdout
    assert shown.startswith(f"postgresql://{platform.address}: 1 added\n")
    assert "w%" not in source.store.git("log", "--patch")

    for wrong in (
        url.replace(role, "nobody"),
        f"postgresql://{role}:{password}@{platform.address}",
    ):
        assert "rd:" not in source.weir("import", wrong, status=2).stderr


def test_a_password_in_the_settings_is_refused(source):
    source.configure(url="postgresql://me:hunter2@127.0.0.1/db")
    error = source.weir("import", "src", status=2).stderr
    assert "holds a password" in error
    assert "hunter2" not in error


def test_tls_is_verified_with_a_ca_file(store, tmp_path):
    trusted, other = self_signed(tmp_path), tmp_path / "other"
    other.mkdir()
    files = {"server.crt": tmp_path / "ca.pem", "server.key": tmp_path / "key.pem"}
    with postgres_server("ssl=on", files=files) as server:
        platform = Postgres(server, tmp_path)
        platform.put(Table("orders"))
        source = Connected(store, platform, caFile=self_signed(other).file)
        assert "certificate" in source.weir("import", "src", status=2).stderr
        source.configure(caFile=trusted.file)
        assert list(source.scan().values()) == ["added"]
        platform.close()


def test_another_source_does_not_take_over_a_subject_unasked(source):
    platform = source.platform
    platform.put(Table("orders"))
    source.scan()
    env = platform.database.env
    elsewhere = f"postgresql://weir:{env['PGPASSWORD']}@127.0.0.1:{env['PGPORT']}/{platform.name}"
    (found,) = source.json("import", elsewhere, status=1)["objects"]
    assert (found["outcome"], "from src" in found["detail"]) == ("conflict", True)
    (found,) = source.json("import", elsewhere, "--context", "replica")["objects"]
    assert found["subject"] == f":.replica:{platform.subject('orders')}"
    assert source.json("import", elsewhere, "--adopt")["summary"]["updated"] == 1


def test_a_version_that_was_added_in_git_is_not_buried(source):
    platform, subject = source.platform, source.platform.subject("orders")
    platform.put(Table("orders"))
    source.scan()
    proposal = source.folder("orders") / "v2" / "schema.sql"
    proposal.parent.mkdir()
    proposal.write_text("CREATE TABLE shop.orders (id bigint NOT NULL, wanted text);")
    source.store.git("add", "--all")
    source.weir("check", "--staged", "--fix")
    source.store.git("commit", "-qam", "Propose a column")
    assert source.scan() == {subject: "ahead"}

    platform.database.run("ALTER TABLE shop.orders ADD other text")
    assert source.scan(status=1) == {subject: "conflict"}
    platform.database.run("ALTER TABLE shop.orders RENAME other TO wanted")
    assert source.scan() == {subject: "updated"}
    assert source.metadata("orders")["discovery"]["version"] == 2


def test_uncommitted_edits_hold_back_only_their_table(source):
    names = [f"t{number:02}" for number in range(12)]
    for name in names:
        source.platform.put(Table(name))
    source.scan()
    source.platform.database.run(";".join(f"ALTER TABLE shop.{n} ADD more text" for n in names))
    edited = source.folder("t11") / "subject.json"
    edited.write_text(json.dumps(json.loads(edited.read_text()) | {"tags": ["unsaved"]}))
    assert list(source.scan(status=1).values()) == ["changed"] * 11 + ["failed"]
    assert "unsaved" in edited.read_text()


def test_many_tables_are_one_pack(source):
    script = (f"CREATE TABLE shop.t{number} (c{number} int);" for number in range(60))
    source.platform.database.run("".join(script))
    source.scan()
    counts = subprocess.check_output(
        ["git", "count-objects", "-v"], cwd=source.store.root, text=True
    )
    assert "\npacks: 1\n" in counts
    assert int(counts.split()[1]) < 20
    assert len({each["schemaId"] for each in source.json("list")["subjects"]}) == 60
    source.store.assert_sound()
