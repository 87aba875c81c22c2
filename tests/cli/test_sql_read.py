import json

import pytest

from support.cli import weir
from support.paths import CORPUS, needs_corpus


@pytest.fixture
def script(tmp_path):
    def save(text, name="schema.sql"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


def inspect(file, *flags):
    """The tables by name, each as its fields by path; and the warnings."""
    result = weir("inspect", file, "--format", "json", *flags)
    schemas = json.loads(result.stdout)["schemas"]
    return {s["name"]: {f["path"]: f for f in s["fields"]} for s in schemas}, result.stderr


def brief(field):
    length = f"({field['length']})" if "length" in field else ""
    return f"{field['type']}{length}{'' if field['nullable'] else '!'}"


def outline(file, *flags):
    tables, warnings = inspect(file, *flags)
    assert not warnings
    return {
        name: " ".join(f"{path}:{brief(field)}" for path, field in fields.items())
        for name, fields in tables.items()
    }


def as_postgres(file, *flags):
    return weir("convert", file, "--to", "sql", *flags).stdout


def test_an_index_between_tables_hides_none(script):
    file = script(
        "CREATE SCHEMA shop; CREATE TABLE shop.a (id int); CREATE INDEX i ON shop.a (id);"
        " CREATE TABLE shop.b (id int);"
    )
    assert outline(file) == {"shop.a": "id:int32", "shop.b": "id:int32"}


def test_snowflake_sequence_options_and_tags(script):
    file = script(
        "CREATE TABLE d.s.t (id NUMBER(38,0) NOT NULL AUTOINCREMENT START 5 INCREMENT 5 NOORDER,"
        " mail VARCHAR(80) WITH TAG (d.s.kind='pii') COMMENT 'contact', PRIMARY KEY (id));"
    )
    assert outline(file) == {"D.S.T": "ID:decimal(38,0)! MAIL:string(80)"}
    table = inspect(file)[0]["D.S.T"]
    assert table["ID"]["key_position"] == 1
    assert (table["MAIL"]["tags"], table["MAIL"]["doc"]) == (["D.S.KIND=pii"], "contact")
    own = weir("convert", file, "--to", "sql", "--to-dialect", "snowflake", "--strict").stdout
    assert "AUTOINCREMENT START 5 INCREMENT 5" in own


def test_commas_inside_nested_types(script):
    file = script("CREATE TABLE t (a array<struct<p:decimal(7,3),q:int>>, m map<int,decimal(7,3)>)")
    assert outline(file, "--dialect", "hive") == {
        "t": "a:list a[]:struct a[].p:decimal(7,3) a[].q:int32 m:map m{}:decimal(7,3)"
    }
    assert inspect(file)[0]["t"]["m"]["key_type"] == "int32"


TYPES = {
    "postgresql": {
        "bigserial": "int64!",
        "float": "float64",
        "float(24)": "float32",
        "numeric": "decimal",
        "numeric(3,-2)": "decimal(5,0)",
        "character varying(7)": "string(7)",
        "timestamp(3) with time zone": "timestamptz",
        "interval day to second(3)": "interval",
        "pg_catalog.int8": "int64",
        "inet": "string",
        '"char"': "string(1)",
    },
    "mysql": {
        "tinyint(1)": "boolean",
        "int(10) unsigned zerofill": "uint32",
        "float": "float32",
        "real": "float64",
        "decimal": "decimal(10,0)",
        "binary(16)": "fixed(16)",
        "timestamp": "timestamptz",
        "datetime(6)": "timestamp",
        "set('a','b')": "string",
        "enum('a','b') CHARACTER SET latin1": "enum",
    },
    "snowflake": {
        "int": "decimal(38,0)",
        "float4": "float64",
        "varchar(16777216)": "string",
        "binary(16)": "binary(16)",
        "timestamp": "timestamp",
        "timestamp_tz(9)": "timestamptz",
        "object": "variant",
    },
    "bigquery": {
        "int": "int64",
        "numeric": "decimal(38,9)",
        "bignumeric": "decimal(76,38)",
        "string(5)": "string(5)",
        "timestamp": "timestamptz",
        "datetime": "timestamp",
        "range<date>": "string",
    },
    "redshift": {"text": "string(256)", "varchar(max)": "string", "decimal": "decimal(18,0)"},
    "spark": {"long": "int64", "timestamp": "timestamptz", "timestamp_ntz": "timestamp"},
    "hive": {"timestamp": "timestamp", "uniontype<int,string>": "union", "float": "float32"},
}


@pytest.mark.parametrize("dialect", TYPES)
def test_a_type_means_what_its_dialect_says(script, dialect):
    columns = ", ".join(f"c{i} {text}" for i, text in enumerate(TYPES[dialect]))
    tables, warnings = inspect(script(f"CREATE TABLE t ({columns})"), "--dialect", dialect)
    (table,) = tables.values()
    assert dict(zip(TYPES[dialect], map(brief, table.values()), strict=True)) == TYPES[dialect]
    assert not warnings


SCRIPTS = {
    "what psql passes over": (
        r"""\restrict abc
        CREATE FUNCTION f() RETURNS void AS $x$ BEGIN CREATE TABLE no (a int); END $x$;
        CREATE FUNCTION g() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;
        /* a /* nested */ CREATE TABLE no (a int); */
        CREATE TABLE "Mixed" (Folded text DEFAULT 'C:\', "Kept" int, key text, index int[]);
        GRANT CREATE ON SCHEMA public TO x; ALTER PUBLICATION p DROP TABLE "Mixed";
        COPY "Mixed" (folded) FROM stdin;
it's; DROP TABLE "Mixed";
\.
        INSERT INTO "Mixed" VALUES (E'\'; DROP TABLE x');
        CREATE TABLE last (a int)""",
        {
            "Mixed": "folded:string Kept:int32 key:string index:list index[]:int32",
            "last": "a:int32",
        },
    ),
    "what mysql passes over": (
        r"""/*!40101 SET NAMES utf8 */;
        # it's a comment
        USE `shop`;
        DELIMITER ;;
        CREATE DEFINER=`a`@`b` PROCEDURE p() BEGIN DROP TABLE a; CREATE TABLE no (a int); END ;;
        DELIMITER ;
        CREATE TABLE `a` (`Id` int COMMENT 'it\'s', date date, KEY date (date)) ENGINE=InnoDB;
        INSERT INTO `a` VALUES ('\'); DROP TABLE a;');""",
        {"shop.a": "Id:int32 date:date"},
    ),
    "a PostgreSQL migration": (
        """SET search_path = shop, pg_catalog;
        DO $$ BEGIN CREATE TYPE s AS ENUM ('a'); EXCEPTION WHEN others THEN null; END $$;
        CREATE TABLE gone (a int); CREATE TABLE t (a int NOT NULL, b int, c int);
        ALTER TABLE t ADD COLUMN d s, DROP COLUMN b, ALTER a DROP NOT NULL,
          ALTER c TYPE numeric(5,1) USING c + f(1, 2), ALTER COLUMN c SET NOT NULL;
        ALTER TABLE t ADD COLUMN IF NOT EXISTS a text; ALTER TABLE shop.t RENAME a TO z;
        ALTER TABLE t RENAME TO u; DROP TABLE IF EXISTS never, gone CASCADE;""",
        {"shop.u": "z:int32 c:decimal(5,1)! d:enum"},
    ),
    "a MySQL migration": (
        """CREATE TABLE t (a int AUTO_INCREMENT PRIMARY KEY, b int NOT NULL, c int);
        ALTER TABLE t MODIFY a bigint, CHANGE COLUMN B bb varchar(3) FIRST, ADD d text AFTER a,
          DROP c, ADD INDEX i (d(4)), ADD (e int, f int), ALGORITHM=INPLACE;
        RENAME TABLE t TO u;""",
        {"u": "bb:string(3) a:int64! d:string e:int32 f:int32"},
    ),
    "a Spark migration": (
        """CREATE TABLE t (a INT, s STRUCT<x: INT, y: INT>) USING DELTA PARTITIONED BY (p DATE);
        ALTER TABLE t ADD COLUMNS (b STRING AFTER a, s.z LONG FIRST);
        ALTER TABLE t DROP COLUMN s.y; ALTER TABLE t RENAME COLUMN s.x TO w;
        ALTER TABLE t ALTER COLUMN s.w TYPE BIGINT; ALTER TABLE t ADD PARTITION (p = '1');""",
        {"t": "a:int32 b:string s:struct s.z:int64 s.w:int64 p:date"},
    ),
    "a Snowflake migration": (
        """USE DATABASE d; USE SCHEMA s; CREATE TRANSIENT TABLE t (a NUMBER(3), "b" STRING, x INT);
        ALTER TABLE t ADD COLUMN c DATE, e BOOLEAN; ALTER TABLE d.s.t DROP COLUMN x, e;
        ALTER TABLE t ALTER COLUMN a SET NOT NULL, COLUMN "b" SET DATA TYPE VARCHAR(9);""",
        {"D.S.T": "A:decimal(3,0)! b:string(9) C:date"},
    ),
    "tables made of others": (
        """CREATE TABLE p (a int NOT NULL) PARTITION BY RANGE (a);
        CREATE TABLE part PARTITION OF p FOR VALUES FROM (1) TO (2);
        CREATE TABLE heir (b text) INHERITS (p); CREATE TABLE alike (z date, LIKE p);
        CREATE TABLE q AS SELECT CAST(NULL AS uuid) AS u, 1::int8 n, a FROM p WHERE false;
        ALTER TABLE p ADD COLUMN late bool;""",
        {
            "p": "a:int32! late:boolean",
            "part": "a:int32! late:boolean",
            "heir": "a:int32! b:string late:boolean",
            "alike": "z:date a:int32!",
            "q": "u:uuid n:int64 a:int32",
        },
    ),
    "T-SQL without semicolons": (
        """CREATE TABLE [dbo].[a b] ([Id] [int] IDENTITY(1,1), n nvarchar(max))
        CREATE TABLE c (t tinyint)
        GO
        CREATE PROCEDURE p AS SELECT 1; DROP TABLE c;
        GO""",
        {"dbo.a b": "Id:int32! n:string", "c": "t:uint8"},
    ),
    "BigQuery's names": (
        "CREATE TABLE my-project-1.d.a (x ARRAY<INT64>,); CREATE TABLE `p.d.b` (y STRUCT<Z BOOL>)",
        {"my-project-1.d.a": "x:list! x[]:int64!", "p.d.b": "y:struct y.Z:boolean"},
    ),
}


@pytest.mark.parametrize("case", SCRIPTS)
def test_a_script_leaves_its_tables(script, case):
    text, tables = SCRIPTS[case]
    assert outline(script(text)) == tables


def test_defaults_are_in_the_models_spelling(script):
    defaults = {
        "int DEFAULT '-3'::integer": -3,
        "numeric(5,2) DEFAULT (1.5)": "1.50",
        "float DEFAULT .5": 0.5,
        "bool DEFAULT 'f'": False,
        "text DEFAULT 'it''s'::character varying NOT NULL": "it's",
        r"text DEFAULT E'a\n\u00e9'": "a\né",
        r"bytea DEFAULT '\xCAFE'": "cafe",
        "date DEFAULT DATE '2020-02-29'": "2020-02-29",
        "timestamptz DEFAULT '2020-01-01 01:30:00+02'": "2019-12-31T23:30:00+00:00",
        "text[] DEFAULT ARRAY['a'::text]": ["a"],
        "int DEFAULT 1 + 2": None,
        "smallint DEFAULT 70000": None,
        "timestamp DEFAULT now() AT TIME ZONE 'utc'": None,
    }
    columns = ", ".join(f"c{i} {text}" for i, text in enumerate(defaults))
    table = inspect(script(f"CREATE TABLE t ({columns})"))[0]["t"]
    assert {text: table[f"c{i}"]["default"] for i, text in enumerate(defaults)} == defaults


def test_constraints_follow_their_columns(script):
    text = as_postgres(
        script(
            """CREATE TABLE p (id int PRIMARY KEY);
            CREATE TABLE t (a int CHECK (a BETWEEN 1 AND 5) REFERENCES p, b int UNIQUE, c int,
              d int CHECK (d > 0), CHECK (a < b), CHECK (c < b));
            ALTER TABLE t RENAME a TO z; ALTER TABLE p RENAME id TO key; ALTER TABLE t DROP c;
            ALTER TABLE t DROP CONSTRAINT t_b_key, DROP CONSTRAINT t_d_check;"""
        ),
        "--strict",
    )
    assert text.endswith(
        'CREATE TABLE "t" (\n  "z" int CHECK ("z" >= 1 AND "z" <= 5),\n  "b" int,\n  "d" int,\n'
        '  CHECK ("z" < b)\n);\n\nALTER TABLE "t" ADD FOREIGN KEY ("z") REFERENCES "p" ("key");\n'
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("CREATE TABLE t (\n a array<struct<p:int>)", "line 2: table t, column a: expected '>'"),
        ("CREATE TABLE t (a int\n b int)", "line 2: table t, column a: expected ',' or ')'"),
        ("CREATE TABLE t (a int DEFAULT 0 b int)", "column a: expected ',' or ')', found 'b'"),
        ("CREATE TABLE t (a int;", "table t, column a: expected ',' or ')', found nothing"),
        ("CREATE TABLE t (a NOT NULL)", "table t, column a: expected a type"),
        ("CREATE TABLE t (a decimal(0))", "column a: decimal needs a precision"),
        ("CREATE TABLE t (a varchar(x))", "column a: expected a whole number"),
        ("CREATE TABLE t (a int, a text)", "the column a is named twice"),
        ("CREATE TABLE t (a int);\nSELECT 'x", "line 2: the string that starts here is never"),
        ("CREATE TABLE t AS SELECT * FROM u", "it leaves no table: line 1: table t: only a data"),
        ("CREATE TABLE t (a " + "array<" * 300, "limit of 200 levels"),
        ("CREATE TABLE t (a int" + "[]" * 300 + ")", "limit of 200 levels"),
    ],
    ids=lambda value: value[:40],
)
def test_a_malformed_script_is_refused_with_its_place(script, text, message):
    assert message in weir("inspect", script(text), status=2).stderr


def test_copies_count_towards_the_limit(script):
    wide = ", ".join(f"c{i} int" for i in range(1000))
    copies = "".join(f"CREATE TABLE t{i} (LIKE t);" for i in range(100))
    result = weir("inspect", script(f"CREATE TABLE t ({wide}); {copies}"), status=2)
    assert "limit of 100000" in result.stderr


def test_what_cannot_be_known_is_a_warning(script):
    tables, warnings = inspect(
        script("CREATE TABLE t (a mystery);\nCREATE TABLE u (LIKE v, b int);")
    )
    assert list(tables) == ["t"]
    assert "table t, column a: the type mystery is unknown" in warnings
    assert "line 2: table u: it takes columns from v" in warnings


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_saved_on_windows_under_any_name_is_the_same(script, encoding):
    text = "-- é\nCREATE TABLE t (a int);\nCOMMENT ON COLUMN t.a IS 'two\nlines';\n"
    saved = script("", "export.txt")
    saved.write_text(text, encoding=encoding, newline="\r\n")
    assert as_postgres(saved) == as_postgres(script(text))


@needs_corpus
@pytest.mark.parametrize(
    ("name", "dialect", "tables"),
    [
        ("sakila/mysql-sakila-schema.sql", "mysql", 16),
        ("sakila/oracle-sakila-schema.sql", "oracle", 16),
        ("sakila/sql-server-sakila-schema.sql", "sqlserver", 16),
        ("sakila/sqlite-sakila-schema.sql", "sqlite", 16),
        ("apache-gravitino/postgresql/schema-0.7.0-postgresql.sql", "postgresql", 17),
        ("apache-gravitino/mysql/schema-0.7.0-mysql.sql", "mysql", 17),
        ("redshift-tpc/Cloud-DWB-Derived-from-TPCH/3TB/ddl.sql", "redshift", 8),
        *[
            (f"omop-cdm/OMOPCDM_{dialect}_5.4_ddl.sql", dialect, 39)
            for dialect in ("postgresql", "snowflake", "bigquery", "redshift", "spark", "hive")
        ],
    ],
)
def test_real_files_are_guessed_and_read_whole(name, dialect, tables):
    result = weir("inspect", CORPUS / "sql" / name, "--format", "json")
    formats = [schema["format"] for schema in json.loads(result.stdout)["schemas"]]
    assert (formats, result.stderr) == ([f"sql:{dialect}"] * tables, "")
