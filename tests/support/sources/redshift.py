"""Redshift's Data API. The statements run on DuckDB, over tables shaped like the system views."""

import re
import uuid

import duckdb

from support.sources.aws import AwsError, AwsMock, AwsPlatform, paged

COLUMNS = """table_name text, column_name text, ordinal_position int, data_type text,
    character_maximum_length int, numeric_precision int, numeric_scale int, is_nullable text,
    column_default text, remarks text"""
# An object's oid is its name here, and a constraint's is its definition.
CATALOG = f"""
ATTACH ':memory:' AS dev; USE dev;
CREATE TABLE svv_all_tables (
    database_name text, schema_name text, table_name text, table_type text, remarks text);
CREATE TABLE svv_all_columns (database_name text, schema_name text, {COLUMNS});
CREATE TABLE svv_columns (table_catalog text, table_schema text, {COLUMNS});
CREATE TABLE pg_class (oid text, relname text, relnamespace text, relkind text);
CREATE VIEW pg_namespace AS SELECT DISTINCT relnamespace oid, relnamespace nspname FROM pg_class;
CREATE TABLE pg_constraint (oid text, conrelid text, contype text);
CREATE MACRO pg_get_constraintdef(oid) AS oid;
INSERT INTO svv_all_tables VALUES ('dev', 'pg_catalog', 'pg_class', 'TABLE', NULL),
    ('another', 'shop', 'elsewhere', 'TABLE', NULL);
"""
# data_type, character_maximum_length, numeric_precision, numeric_scale
TYPES = {
    "long": ("bigint", None, 64, 0),
    "string": ("character varying", 80, None, None),
    "decimal": ("numeric", None, 7, 3),
    "nested": ("super", None, None, None),
}


def cell(value):
    if value is None:
        return {"isNull": True}
    return {"longValue" if isinstance(value, int) else "stringValue": value}


class RedshiftMock(AwsMock):
    service = "redshift-data"

    def __init__(self, tls=None):
        super().__init__(tls)
        self.db = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
        self.db.execute(CATALOG)
        self.statements = {}
        # The states that a statement with these parameters passes through. The last one stays.
        self.course = lambda _: ["STARTED", "FINISHED"]

    def close(self):
        self.db.close()
        super().close()

    def insert(self, table, *row):
        self.db.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)

    def create(self, name, columns, schema="shop", kind="TABLE", comment=None, key=None):
        """A column is its name, a value of TYPES, is_nullable, column_default and remarks."""
        self.insert("svv_all_tables", "dev", schema, name, kind, comment)
        self.insert("pg_class", name, name, schema, "r")
        for number, (column, shape, *rest) in reversed(list(enumerate(columns, 1))):
            for view in ("svv_all_columns", "svv_columns"):
                self.insert(view, "dev", schema, name, column, number, *shape, *rest)
        if key:
            self.insert("pg_constraint", f"PRIMARY KEY ({key})", name, "p")

    def hide(self, name, views=("svv_all_tables", "svv_all_columns", "svv_columns")):
        for view in views:
            self.db.execute(f"DELETE FROM {view} WHERE table_name = ?", [name])

    def drop(self, name):
        self.hide(name)
        self.db.execute("DELETE FROM pg_class WHERE oid = ?", [name])
        self.db.execute("DELETE FROM pg_constraint WHERE conrelid = ?", [name])

    def execute_statement(self, given):
        if ("ClusterIdentifier" in given) == ("WorkgroupName" in given):
            raise AwsError("ValidationException", "Give a cluster or a workgroup")
        identity = str(uuid.uuid5(uuid.NAMESPACE_OID, given["ClientToken"]))
        parameters = {each["name"]: each["value"] for each in given.get("Parameters", [])}
        rows = self.db.execute(re.sub(r":(\w+)", r"$\1", given["Sql"]), parameters).fetchall()
        self.statements[identity] = {"rows": rows, "states": self.course(parameters)}
        return {"Id": identity}

    def describe_statement(self, given):
        statement = self.statements[given["Id"]]
        states = statement["states"]
        statement["state"] = states.pop(0) if len(states) > 1 else states[0]
        error = {"Error": "ERROR: no such catalog"} if statement["state"] == "FAILED" else {}
        return {"Id": given["Id"], "Status": statement["state"]} | error

    def cancel_statement(self, given):
        self.statements[given["Id"]]["states"] = ["ABORTED"]
        return {"Status": True}

    def get_statement_result(self, given):
        statement = self.statements[given["Id"]]
        if statement.get("state") != "FINISHED":
            raise AwsError("ResourceNotFoundException", "Query does not have result")
        return paged("Records", [list(map(cell, row)) for row in statement["rows"]], given)


class Redshift(AwsPlatform):
    type = platform = "redshift"
    keeps = frozenset({"nullability", "comments", "keys", "table_comment"})
    namespace = "dev.shop"

    def __init__(self, shared, folder, tls=None):
        self.serve(RedshiftMock(tls), database="dev", workgroup="analytics")

    def put(self, table):
        self.mock.drop(table.name)
        columns = [
            (c.name, TYPES[c.kind], "NO" if c.required else "YES", None, c.comment or None)
            for c in table.columns
        ]
        key = ", ".join(c.name for c in table.columns if c.key)
        self.mock.create(table.name, columns, comment=table.comment or None, key=key)

    def drop(self, name):
        self.mock.drop(name)

    def spoil(self, name):
        self.mock.hide(name, ("svv_all_columns", "svv_columns"))

    def fail_midway(self):
        self.mock.fails_after = 16


PLATFORMS = [Redshift]
