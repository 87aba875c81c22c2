"""Migrations on a live PostgreSQL, and the other dialects under sqlglot's parser."""

import json

import pytest
import sqlglot
from sqlglot import exp

from support.cli import weir
from support.evolutions import random_evolution
from support.postgres import postgres_server
from support.store import field, record

OTHER_DIALECTS = ["mysql", "snowflake", "bigquery", "redshift", "spark", "hive"]
# What sqlglot has no grammar for. Spark's statements are run in tests/spark.
UNPARSED = {"bigquery": "SET OPTIONS (description", "spark": "ALTER COLUMN"}

# All that a schema of the database holds, but for the order of a table's columns.
CATALOG = """
SELECT json_agg(line ORDER BY line) FROM (
  SELECT concat_ws(' ', relname, attname, format_type(atttypid, atttypmod), attnotnull, attidentity,
      pg_get_expr(adbin, adrelid), col_description(attrelid, attnum),
      CASE relkind WHEN 'c' THEN attnum END)
    FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
      LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    WHERE relnamespace = current_schema::regnamespace AND relkind IN ('r', 'c') AND attnum > 0
      AND NOT attisdropped
  UNION ALL SELECT concat_ws(' ', relname, obj_description(oid, 'pg_class')) FROM pg_class
    WHERE relnamespace = current_schema::regnamespace AND relkind = 'r'
  UNION ALL SELECT pg_get_constraintdef(oid) FROM pg_constraint
    WHERE connamespace = current_schema::regnamespace AND contype <> 'n'
  UNION ALL SELECT concat_ws(' ', typname, array_agg(enumlabel ORDER BY enumsortorder))
    FROM pg_enum JOIN pg_type ON pg_type.oid = enumtypid
    WHERE typnamespace = current_schema::regnamespace GROUP BY typname
) AS lines (line);
"""
ROWS = "SELECT coalesce(jsonb_agg(to_jsonb(t.*)), '[]') FROM t;"

OLD_SHOP = """
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE size AS ENUM ('s', 'm', 'l');
CREATE TABLE parent (id bigint PRIMARY KEY, size size);
CREATE TABLE t (
  id serial CONSTRAINT odd_name PRIMARY KEY,
  code varchar(5) NOT NULL UNIQUE,
  price numeric(6,2) DEFAULT 1.5 CHECK (price >= 0),
  low int, high int, CHECK (low <= high),
  note text, gone text NOT NULL, flag int, raw bytea, doc text, grid int[], mood mood DEFAULT 'sad',
  seen timestamp, day date, parent bigint REFERENCES parent (id), address text
);
COMMENT ON COLUMN t.note IS 'Goes.';
"""
NEW_SHOP = """
CREATE TYPE mood AS ENUM ('calm', 'sad', 'glad', 'mad');
CREATE TYPE size AS ENUM ('s', 'm', 'l');
CREATE TABLE parent (id bigint PRIMARY KEY, size size);
CREATE TABLE t (
  id serial, code varchar(9), PRIMARY KEY (code, id),
  price numeric(9,3) DEFAULT 2.000 CHECK (price > 0.000),
  low int, high bigint, CHECK (low < high), UNIQUE (low, high),
  note text NOT NULL DEFAULT 'none', flag boolean, raw text, doc jsonb, grid bigint[],
  mood mood DEFAULT 'mad', seen timestamptz, day timestamp,
  parent bigint REFERENCES parent (id) ON DELETE CASCADE, address inet,
  size size DEFAULT 'm', made date NOT NULL DEFAULT '2024-02-29',
  twice int GENERATED ALWAYS AS (low * 2) STORED
);
COMMENT ON TABLE t IS 'It''s new.';
COMMENT ON COLUMN t.price IS 'In euros.';
"""


@pytest.fixture(scope="module")
def server():
    with postgres_server() as running:
        yield running


@pytest.fixture
def migrate(tmp_path):
    def run(old, new, *args, status=0):
        files = []
        for name, schema in (("old", old), ("new", new)):
            files.append(tmp_path / (name + (".sql" if isinstance(schema, str) else ".json")))
            files[-1].write_text(schema if isinstance(schema, str) else json.dumps(schema))
        # Through a file, since a pipe read as text would turn \r into \n.
        result = weir("migrate", *files, *args, "-o", tmp_path / "out", status=status)
        result.stdout = (tmp_path / "out").read_bytes().decode() if status == 0 else ""
        return result

    return run


def run(server, *scripts):
    """The JSON that each query gives, in an empty schema."""
    fresh = "SET client_min_messages = error; DROP SCHEMA public CASCADE; CREATE SCHEMA public;"
    text, values = server.run("\n".join([fresh, *scripts])).strip(), []
    while text:
        value, end = json.JSONDecoder().raw_decode(text)
        values.append(value)
        text = text[end:].strip()
    return values


def insert(rows):
    return (
        f"INSERT INTO t SELECT * FROM jsonb_populate_recordset(NULL::t, $j${json.dumps(rows)}$j$);"
    )


def in_order(rows):
    return sorted(rows, key=lambda row: json.dumps(as_floats(row), sort_keys=True))


def as_floats(value):
    return json.loads(json.dumps(value), parse_int=float)


def statements(script):
    return [line for line in script.splitlines() if line and not line.startswith("--")]


def iceberg(*fields):
    listed = [{"id": i, "name": n, "type": t, "required": False} for i, n, t in fields]
    return {"type": "struct", "schema-id": 0, "fields": listed}


def test_a_table_becomes_what_new_would_create(server, migrate):
    script = migrate(OLD_SHOP, NEW_SHOP, "--name", "t", "--allow-data-loss").stdout
    row = """SET TIME ZONE 'Asia/Tokyo';
      INSERT INTO t VALUES (DEFAULT, 'ab', 3.25, 1, 2, NULL, 'x', 5, 'é', '{"a": 1}',
      '{{1,2},{3,4}}', 'glad', '2024-01-02 03:04', '2024-01-02', NULL, '10.0.0.1');"""
    catalog, rows = run(server, OLD_SHOP, row, script, "SET TIME ZONE 'UTC';", CATALOG, ROWS)
    assert [catalog] == run(server, NEW_SHOP, CATALOG)
    assert rows == [
        {"id": 1, "code": "ab", "price": 3.25, "low": 1, "high": 2, "note": "none", "flag": True}
        | {"raw": "é", "doc": {"a": 1}, "grid": [[1, 2], [3, 4]], "mood": "glad", "parent": None}
        | {"seen": "2024-01-02T03:04:00+00:00", "day": "2024-01-02T00:00:00", "size": "m"}
        | {"address": "10.0.0.1", "made": "2024-02-29", "twice": 2}
    ]


def test_what_loses_data_is_commented_out_and_the_rest_runs(server, migrate):
    result = migrate(OLD_SHOP, NEW_SHOP, "--name", "t")
    old_row = "INSERT INTO t (code, gone, flag) VALUES ('a', 'kept', 5);"
    new_row = "INSERT INTO t (code) VALUES ('long code');"
    [rows] = run(server, OLD_SHOP, old_row, result.stdout, new_row, ROWS)
    assert [(row["gone"], row["flag"], row["size"]) for row in rows] == [
        ("kept", 5, "m"),
        (None, None, "m"),
    ]
    assert '-- ALTER TABLE "t" DROP COLUMN "gone";' in result.stdout
    assert "gone: it is dropped with its values; commented out" in result.stderr
    assert "flag: not every value of int fits boolean" in result.stderr


def test_random_changes_give_new_and_its_rows(server, migrate, tmp_path, request):
    for seed in range(300 if request.config.getoption("--full") else 25):
        change = random_evolution(seed, change_maps=False)
        rows = [change.value() for _ in range(6)]
        script = migrate(change.old, change.new, "--allow-data-loss").stdout
        old, new = (
            weir("convert", tmp_path / f, "--to=sql").stdout for f in ("old.json", "new.json")
        )
        catalog, found = run(server, old, insert(rows), script, CATALOG, ROWS)
        assert [catalog] == run(server, new, CATALOG), seed
        assert in_order(found) == in_order(map(change.convert, rows)), seed

        [found] = run(server, old, insert(rows), migrate(change.old, change.new).stdout, ROWS)
        kept = {name for f in change.new["fields"] for name in [f["name"], *f.get("aliases", [])]}
        for name in rows[0].keys() - kept:
            assert in_order([r[name] for r in found]) == in_order([r[name] for r in rows]), seed


def test_ids_decide_which_column_is_which(server, migrate):
    old = iceberg((1, "a", "int"), (2, "b", "int"), (3, "c", "int"))
    new = iceberg((1, "b", "int"), (2, "a", "long"), (4, "c", "int"))
    table = "CREATE TABLE t (a int, b int, c int); INSERT INTO t VALUES (1, 2, 3);"
    assert run(server, table, migrate(old, new, "--table=t").stdout, ROWS) == [
        [{"a": 2, "b": 1, "c": None, "c_old": 3}]
    ]
    script = migrate(old, new, "--table=t", "--allow-data-loss").stdout
    assert run(server, table, script, ROWS) == [[{"a": 2, "b": 1, "c": None}]]


def test_a_count_becomes_its_logical_type_and_what_has_no_cast_starts_anew(server, migrate):
    old = record(field("at", "long"), field("day"), field("x", ["null", "int"]))
    new = record(
        field("at", {"type": "long", "logicalType": "timestamp-millis"}),
        field("day", {"type": "int", "logicalType": "date"}),
        field("x", ["null", {"type": "array", "items": "int"}]),
    )
    table = "CREATE TABLE t (at bigint, day int, x int); INSERT INTO t VALUES (86400001, 2, 3);"
    result = migrate(old, new, "--table=t")
    assert run(server, table, result.stdout, "SET TIME ZONE 'UTC';", ROWS) == [
        [{"at": "1970-01-02T00:00:00.001+00:00", "day": "1970-01-03", "x": None, "x_old": 3}]
    ]
    assert "x: no cast leads from int32 to list" in result.stderr


def test_a_format_without_keys_removes_none(server, migrate):
    old = """CREATE TABLE t (id int PRIMARY KEY, userid int UNIQUE CHECK (userid > 0) DEFAULT 4);
      COMMENT ON COLUMN t.id IS 'Stays.';"""
    new = record(
        field("id", ["null", "long"]), field("userId", ["null", "int"]), field("n", default=1)
    )
    wanted = old.replace("id int PRIMARY", "n int NOT NULL DEFAULT 1, id bigint PRIMARY")
    script = migrate(old, new, "--to-dialect=postgresql", "--dialect=postgresql").stdout
    assert run(server, old, script, CATALOG) == run(server, wanted, CATALOG)


def test_names_stay_names_even_in_comments(server, migrate):
    names = ["a\nDROP TABLE t; --", "b\\", "c'\"$$\\"]
    columns = ", ".join('"{}" text UNIQUE'.format(name.replace('"', '""')) for name in names)
    old, new = f"CREATE TABLE t (id int, {columns});", "CREATE TABLE t (id int);"
    row = "INSERT INTO t VALUES (1, 'a', 'b', 'c');"
    kept = {"id": 1} | dict(zip(names, "abc", strict=True))
    for flags, wanted in (([], kept), (["--allow-data-loss"], {"id": 1})):
        script = migrate(old, new, "--dialect=postgresql", *flags).stdout
        assert run(server, old, row, script, ROWS) == [[wanted]]


def test_a_carriage_return_does_not_end_a_comment(migrate):
    def table(*names):
        fields = [{"name": n, "type": "long", "nullable": True, "metadata": {}} for n in names]
        return {"type": "struct", "fields": fields}

    script = migrate(table("id", "a\rDROP TABLE t;"), table("id")).stdout
    assert "DROP COLUMN `a\r" in script
    assert statements(script) == []


def test_a_value_that_does_not_fit_undoes_everything(server, migrate):
    old, new = "CREATE TABLE t (a text);", "CREATE TABLE t (b int, a varchar(2));"
    run(server, old, "INSERT INTO t VALUES ('long');")
    script = migrate(old, new, "--dialect=postgresql", "--allow-data-loss").stdout
    server.run(script, check=False)
    assert server.rows("SELECT * FROM t") == [{"a": "long"}]


@pytest.mark.parametrize(
    ("dialect", "old", "new", "verdict"),
    [
        ("postgresql", "int", "INTEGER", "same"),
        ("postgresql", "timestamp(3)", "timestamp(0)", "lossy"),
        ("postgresql", "bigint", "double precision", "lossy"),
        ("postgresql", "json", "jsonb", "safe"),
        ("postgresql", "citext", "text", "safe"),
        ("mysql", "longtext", "tinytext", "lossy"),
        ("mysql", "varchar(80)", "text", "safe"),
        ("mysql", "int", "mediumint", "lossy"),
        ("mysql", "int", "int unsigned", "lossy"),
        ("snowflake", "INT", "NUMBER(38,0)", "same"),
    ],
)
def test_which_changes_of_type_lose_data(migrate, dialect, old, new, verdict):
    tables = (f"CREATE TABLE t (a {kind});" for kind in (old, new))
    result = migrate(*tables, f"--dialect={dialect}")
    is_lossy, changes = "not every value" in result.stderr, "ALTER" in result.stdout
    assert ("lossy" if is_lossy else "safe" if changes else "same") == verdict
    assert any("ALTER" in line for line in statements(result.stdout)) == (verdict == "safe")


@pytest.mark.parametrize("dialect", OTHER_DIALECTS)
def test_other_dialects_parse(migrate, dialect):
    changes = [random_evolution(seed, change_maps=True) for seed in range(8)]
    parsed = []
    for change in changes:
        script = migrate(
            change.old, change.new, "--to-dialect", dialect, "--allow-data-loss"
        ).stdout
        parsed += sqlglot.parse(script, read=dialect)
    parsed = [s for s in parsed if s is not None and not isinstance(s, exp.Semicolon)]
    assert any(isinstance(statement, exp.Alter) for statement in parsed)
    # sqlglot keeps what it does not know as a Command.
    unknown = [s.sql() for s in parsed if isinstance(s, exp.Command)]
    assert [text for text in unknown if UNPARSED.get(dialect, "\0") not in text] == []


def test_the_statements_of_each_dialect(migrate):
    old = record(field("a"), field("b", ["null", "string"]), field("c", "string"), name="t")
    new = record(
        field("a", "long"),
        field("d", "string", aliases=["b"], default="-"),
        field("e", default=1),
        name="t",
    )
    found = {d: migrate(old, new, "--to-dialect", d) for d in OTHER_DIALECTS}
    assert statements(found["mysql"].stdout) == [
        "ALTER TABLE `t` RENAME COLUMN `b` TO `d`;",
        "ALTER TABLE `t` MODIFY COLUMN `a` BIGINT NOT NULL;",
        "ALTER TABLE `t` MODIFY COLUMN `d` LONGTEXT DEFAULT ('-') NULL;",
        "UPDATE `t` SET `d` = ('-') WHERE `d` IS NULL;",
        "ALTER TABLE `t` MODIFY COLUMN `d` LONGTEXT DEFAULT ('-') NOT NULL;",
        "ALTER TABLE `t` ADD COLUMN `e` INT DEFAULT 1 NOT NULL AFTER `d`;",
        "ALTER TABLE `t` MODIFY COLUMN `c` LONGTEXT NULL;",
    ]
    assert 'ALTER COLUMN "a" SET DATA TYPE NUMBER(19,0);' in found["snowflake"].stdout
    assert "UPDATE `t` SET `e` = 1 WHERE TRUE;" in found["bigquery"].stdout
    assert 'UPDATE "t" SET "weir_copy" = CAST("a" AS BIGINT);' in found["redshift"].stdout
    assert "CHANGE COLUMN `a` `a` BIGINT;" in found["hive"].stdout
    for dialect, limit in {
        "snowflake": "d: Snowflake cannot set the default",
        "bigquery": "d: BigQuery cannot make a column NOT NULL",
        "hive": "c: Hive cannot drop a column",
    }.items():
        assert limit in found[dialect].stderr
        assert f"-- {limit}" in found[dialect].stdout


def test_what_no_statement_can_mend_is_a_warning(migrate):
    old = record(field("m", {"type": "map", "values": "int"}), field("n", ["null", "int"]))
    new = record(field("m", {"type": "map", "values": "string"}), field("n"), field("o"))
    warnings = migrate(old, new).stderr
    assert "m: it is stored as JSON, whose content stays" in warnings
    assert "n: NEW requires it and has no default" in warnings
    assert "o: NEW requires it and has no default" in warnings


def test_stored_versions_and_no_change(store):
    store.add("orders-value", record(field("a")))
    store.add("orders-value", record(field("a", "long")))
    script = store.weir("migrate", "orders-value@1", "orders-value", "--table=shop.orders").stdout
    assert 'ALTER TABLE "shop"."orders" ALTER COLUMN "a" TYPE bigint' in script
    assert statements(store.weir("migrate", "orders-value", "orders-value").stdout) == []


def test_refusals(migrate, tmp_path):
    plain = record(field("a"), name="t")
    recursive = record(field("next", ["null", "t"]), name="t")
    assert "cannot hold recursion" in migrate(plain, recursive, status=2).stderr
    assert "choose one with --name" in migrate(OLD_SHOP, NEW_SHOP, status=2).stderr
    flags = ["--to=pyspark", "--to-dialect=hive"]
    assert "goes with --to sql" in migrate(plain, plain, *flags, status=2).stderr
    assert not (tmp_path / "out").exists()
    file = tmp_path / "old.json"
    assert "would overwrite" in weir("migrate", file, file, "-o", file, status=2).stderr
