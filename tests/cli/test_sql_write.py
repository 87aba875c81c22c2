"""What is written is judged by a live PostgreSQL, and by sqlglot for the other dialects."""

import json

import pytest
import sqlglot
from sqlglot import exp

from support.cli import weir
from support.paths import CORPUS, needs_corpus
from support.postgres import postgres_server

OTHER_DIALECTS = ["mysql", "snowflake", "bigquery", "redshift", "spark", "hive"]
HOSTILE = "x'); DROP TABLE y; -- \"`\\ ${z} :v é\r\n\\q\n"

SHOP = r"""
CREATE SCHEMA shop;
CREATE TYPE shop.size AS ENUM ('S', 'it''s');
ALTER TYPE shop.size ADD VALUE 'M' AFTER 'S';
CREATE TYPE shop.address AS (street varchar(40), zip int[]);
CREATE DOMAIN shop.positive AS numeric(9,2) NOT NULL CHECK (VALUE > 0);
CREATE TABLE shop.customers (
  id bigint GENERATED ALWAYS AS IDENTITY (START WITH 10) PRIMARY KEY,
  "Full Name" varchar(80) NOT NULL DEFAULT 'a''b\c' CHECK (char_length("Full Name") >= 2),
  mail text UNIQUE CHECK (mail ~ '^\S+@\S+$'), home shop.address, ip inet, code char(3),
  born date DEFAULT '2000-01-02' CHECK (born >= '1900-01-01'), token uuid DEFAULT gen_random_uuid(),
  seen timestamptz(3) DEFAULT now(), since timestamp DEFAULT '2020-01-02 03:04:05.5', opens time,
  photo bytea DEFAULT '\xcafe', extra jsonb DEFAULT '{}', wait interval day to second);
CREATE TABLE shop."order" (
  id serial, line smallint CHECK (line BETWEEN -1 AND 9), price shop.positive,
  ratio real DEFAULT -0.5,
  customer bigint REFERENCES shop.customers ON DELETE CASCADE, size shop.size DEFAULT 'M',
  notes text[] DEFAULT '{}' CHECK (cardinality(notes) <= 3), paid boolean DEFAULT false,
  any_number numeric, twice int GENERATED ALWAYS AS (line * 2) STORED,
  PRIMARY KEY (line, id), UNIQUE (customer, size), CHECK (line < id));
COMMENT ON TABLE shop.customers IS 'who buys';
COMMENT ON COLUMN shop.customers.mail IS E'it''s\nprivate';
INSERT INTO shop.customers (mail) VALUES ('CREATE@TABLE''x(a);');
"""

COLUMNS = """
SELECT n.nspname || '.' || c.relname AS "table", a.attname AS name, NOT a.attnotnull
  AND NOT t.typnotnull AS nullable, col_description(c.oid, a.attnum) AS doc,
  CASE t.typtype WHEN 'd' THEN format_type(t.typbasetype, t.typtypmod) WHEN 'e' THEN 'enum'
    WHEN 'c' THEN 'struct' ELSE format_type(t.oid, a.atttypmod) END AS type,
  (SELECT array_position(conkey, a.attnum) FROM pg_constraint
    WHERE conrelid = c.oid AND contype = 'p') AS key_position
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  JOIN pg_attribute a ON a.attrelid = c.oid JOIN pg_type t ON t.oid = a.atttypid
WHERE c.relkind IN ('r', 'p') AND a.attnum > 0 AND NOT a.attisdropped
  AND n.nspname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, a.attnum"""

CATALOG_TYPES = {
    "smallint": "int16",
    "integer": "int32",
    "bigint": "int64",
    "real": "float32",
    "bytea": "binary",
    "jsonb": "variant",
    "time without time zone": "time",
    "timestamp without time zone": "timestamp",
    "timestamp with time zone": "timestamptz",
    "timestamp(3) with time zone": "timestamptz",
    "interval day to second": "interval",
} | dict.fromkeys(["text", "character", "character varying", "inet", "tsvector"], "string")


@pytest.fixture(scope="module")
def server():
    with postgres_server() as running:
        yield running


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.sql").write_text(SHOP)
    return tmp_path / "shop.sql"


def avro(tmp_path, fields):
    file = tmp_path / "row.avsc"
    file.write_text(json.dumps({"type": "record", "name": "com.acme.Row", "fields": fields}))
    return file


@pytest.fixture
def every_type(tmp_path):
    point = {
        "type": "record",
        "name": "point",
        "fields": [{"name": "x", "type": "int", "doc": "d"}],
    }
    types = [
        *["boolean", "int", "long", "float", "double", "bytes", "string", "null", point],
        {"type": "fixed", "name": "F", "size": 4},
        {"type": "enum", "name": "text", "symbols": ["a", "A"]},
        {"type": "record", "name": "Empty", "fields": []},
        {"type": "string", "logicalType": "uuid"},
        {"type": "long", "logicalType": "timestamp-nanos"},
        {"type": "long", "logicalType": "local-timestamp-millis"},
        {"type": "int", "logicalType": "time-millis"},
        {"type": "bytes", "logicalType": "decimal", "precision": 70, "scale": 35},
        {"type": "array", "items": {"type": "array", "items": "point"}},
        {"type": "array", "items": ["null", "point"]},
        {"type": "map", "values": "long"},
        ["null", "int", "string"],
    ]
    fields = [{"name": f"c{i}", "type": type} for i, type in enumerate(types)]
    fields += [{"name": name, "type": "int"} for name in ("xmin", "Id", "id", "n" * 400, "n" * 401)]
    fields.append({"name": "tags", "type": {"type": "array", "items": "string"}, "default": ["a"]})
    return avro(tmp_path, fields)


def convert(file, tmp_path, dialect="postgresql"):
    output, losses = tmp_path / "output.sql", tmp_path / "losses.json"
    weir("convert", file, "--to", "sql", "--to-dialect", dialect, "-o", output, "--losses", losses)
    return output, json.loads(losses.read_text())


def tables_of(file):
    schemas = json.loads(weir("inspect", file, "--format", "json").stdout)["schemas"]
    return {schema["name"]: schema["fields"] for schema in schemas}


def catalog_columns(database):
    """The catalog's columns, in the model's words."""
    tables = {}
    for row in database.rows(COLUMNS):
        head, _, size = row["type"].partition("(")
        length = int(size[:-1]) if head.startswith("character") else None
        type = CATALOG_TYPES.get(head if length else row["type"], row["type"])
        type = "list" if type.endswith("[]") else type.replace("numeric", "decimal")
        column = (row["name"], type, length, row["nullable"], row["key_position"], row["doc"])
        tables.setdefault(row["table"], []).append(column)
    return tables


def read_columns(file):
    keys = ("path", "type", "length", "nullable", "key_position", "doc")
    return {
        name: [tuple(map(f.get, keys)) for f in fields if not set(".[{") & set(f["path"])]
        for name, fields in tables_of(file).items()
    }


def test_a_real_dump_is_read_as_the_catalog_has_it_and_restored(server, shop, tmp_path):
    original, copy = server.new_database(), server.new_database()
    original.run(SHOP)
    dump = tmp_path / "dump"
    dump.write_text(original.dump())
    assert read_columns(dump) == read_columns(shop) == catalog_columns(original)

    output, losses = convert(dump, tmp_path)
    assert losses == []
    copy.run(output.read_text())
    assert catalog_columns(copy) == catalog_columns(original)
    rules = """SELECT pg_get_constraintdef(oid) AS rule FROM pg_constraint
        WHERE connamespace = 'shop'::regnamespace AND contype <> 'n' ORDER BY 1"""
    expected = [
        str(row).replace("VALUE > (0)::numeric", "price > 0.00") for row in original.rows(rules)
    ]
    assert sorted(map(str, copy.rows(rules))) == sorted(expected)
    defaults = """INSERT INTO shop.customers DEFAULT VALUES
        RETURNING "Full Name", born, since, photo, extra;
        INSERT INTO shop."order" (line, price) VALUES (0, 1) RETURNING *"""
    assert copy.run(defaults) == original.run(defaults)


@needs_corpus
def test_pagila_is_read_as_the_catalog_has_it(server):
    file = CORPUS / "sql/pagila/pagila-schema.sql"
    database = server.new_database()
    database.run(file.read_text(), check=False)  # its owner and its extension are not here
    catalog, read = catalog_columns(database), read_columns(file)
    assert len(catalog) >= 70
    assert {name: read[name] for name in catalog} == catalog


@needs_corpus
@pytest.mark.parametrize(
    "name",
    [
        "sql/pagila/pagila-schema.sql",
        "sql/sakila/mysql-sakila-schema.sql",
        "sql/datacontract-cli/snowflake/import/ddl.sql",
        "sql/sqlfluff/hive/create_table_datatypes.sql",
    ],
)
def test_real_files_run_on_postgres(server, tmp_path, name):
    database = server.new_database()
    database.run(convert(CORPUS / name, tmp_path)[0].read_text())
    widths = sorted(map(len, catalog_columns(database).values()))
    assert widths == sorted(map(len, read_columns(CORPUS / name).values()))


def test_every_type_runs_on_postgres(server, every_type, tmp_path):
    database = server.new_database()
    database.run(convert(every_type, tmp_path)[0].read_text())
    types = [column[1] for column in catalog_columns(database)["public.Row"]]
    assert types[8:13] == ["struct", "binary", "enum", "struct", "uuid"]
    assert types[16:21] == ["decimal(70,35)", "variant", "list", "variant", "variant"]


def spark_table(tmp_path, name, comment):
    field = {"name": name, "type": "string", "nullable": True, "metadata": {"comment": comment}}
    (tmp_path / "t.json").write_text(json.dumps({"type": "struct", "fields": [field]}))
    return tmp_path / "t.json"


def test_users_text_stays_text_on_postgres(server, tmp_path):
    database = server.new_database()
    name = HOSTILE.partition("\r")[0]
    for file in (
        spark_table(tmp_path, name, HOSTILE),
        avro(tmp_path, [{"name": "select", "type": "string", "default": HOSTILE}]),
    ):
        database.run(convert(file, tmp_path)[0].read_text())
    database.run('INSERT INTO "Row" DEFAULT VALUES')
    assert database.rows('SELECT * FROM "Row"') == [{"select": HOSTILE}]
    assert catalog_columns(database)["public.t"] == [(name, "string", None, True, None, HOSTILE)]


@pytest.mark.parametrize("dialect", OTHER_DIALECTS)
def test_users_text_stays_text(tmp_path, dialect):
    comment = HOSTILE.replace("${z}", "")
    output, _ = convert(spark_table(tmp_path, HOSTILE, comment), tmp_path, dialect)
    statements = sqlglot.parse(output.read_text(), read=dialect)
    assert len(list(statements[0].find_all(exp.ColumnDef))) == 1
    assert not any(isinstance(statement, exp.Drop) for statement in statements)
    assert comment in [text.this for s in statements for text in s.find_all(exp.Literal)]


@pytest.mark.parametrize("dialect", ["postgresql", *OTHER_DIALECTS])
@pytest.mark.parametrize("source", ["shop", "every_type"])
def test_a_round_trip_loses_only_what_it_reports(request, tmp_path, source, dialect):
    file = request.getfixturevalue(source)
    output, losses = convert(file, tmp_path, dialect)
    before, after = tables_of(file), tables_of(output)
    if dialect != "postgresql":
        parsed = sqlglot.parse(output.read_text(), read=dialect)
        assert sum(isinstance(s, exp.Create) and s.kind == "TABLE" for s in parsed) == len(before)
    keys = ("type", "nullable", "length", "unit", "symbols", "key_position", "default", "doc")
    for (name, old), new in zip(before.items(), after.values(), strict=True):
        lost = {loss["path"].removeprefix(f"{name}.") for loss in losses}
        written = {field["path"]: field for field in new}
        for field in old:
            path = field["path"]
            if not any(
                path[:i] in lost for i in range(1, len(path) + 1) if path[i : i + 1] in ".[{"
            ):
                assert [written[path].get(key) for key in keys] == list(map(field.get, keys)), path


def test_source_types_are_kept_only_in_their_own_dialect(tmp_path):
    file = tmp_path / "t.sql"
    file.write_text("CREATE TABLE `t` (a mediumint unsigned, b float, c timestamp) ENGINE=InnoDB")
    own, losses = convert(file, tmp_path, "mysql")
    assert ("`a` mediumint unsigned" in own.read_text(), losses) == (True, [])
    other = convert(file, tmp_path)[0].read_text()
    assert '"a" bigint,\n  "b" real,\n  "c" timestamptz(3)\n' in other


@pytest.mark.parametrize("dialect", ["postgresql", "mysql", "spark"])
def test_recursion_is_refused(tmp_path, dialect):
    file = avro(tmp_path, [{"name": "kids", "type": {"type": "map", "values": "Row"}}])
    result = weir("convert", file, "--to", "sql", "--to-dialect", dialect, status=2)
    assert "field kids" in result.stderr
    assert "a table cannot hold recursion" in result.stderr


def test_another_formats_attribute_is_never_taken_for_sql(tmp_path):
    file = avro(tmp_path, [{"name": "a", "type": "int", "defaultExpression": "1); DROP TABLE x"}])
    output, losses = convert(file, tmp_path)
    assert "DROP" not in output.read_text()
    assert [(loss["path"], loss["lost"]) for loss in losses] == [("a", "attributes")]
