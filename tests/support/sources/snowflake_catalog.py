"""Snowflake's catalog. sqlglot reads each statement as Snowflake's SQL."""

import itertools
from dataclasses import dataclass, field

import sqlglot
from sqlglot import exp

SIZES = "CHARACTER_MAXIMUM_LENGTH NUMERIC_PRECISION NUMERIC_SCALE DATETIME_PRECISION"
TYPE = f"DATA_TYPE {SIZES} DTD_IDENTIFIER"
COLUMNS_OF = {
    "SCHEMATA": "SCHEMA_NAME",
    "TABLES": "TABLE_SCHEMA TABLE_NAME TABLE_TYPE TABLE_OWNER IS_ICEBERG CREATED LAST_DDL COMMENT",
    "COLUMNS": "TABLE_SCHEMA TABLE_NAME COLUMN_NAME ORDINAL_POSITION COLUMN_DEFAULT IS_NULLABLE "
    f"COLLATION_NAME IS_IDENTITY IDENTITY_START IDENTITY_INCREMENT COMMENT {TYPE}",
    "FIELDS": f"OBJECT_SCHEMA OBJECT_NAME ROW_IDENTIFIER FIELD_NAME ORDINAL_POSITION {TYPE}",
    "ELEMENT_TYPES": f"OBJECT_SCHEMA OBJECT_NAME COLLECTION_TYPE_IDENTIFIER {TYPE}",
    "TAG_REFERENCES_ALL_COLUMNS": "TAG_DATABASE TAG_SCHEMA TAG_NAME TAG_VALUE LEVEL COLUMN_NAME",
    "PRIMARY": "table_name column_name key_sequence constraint_name",
    "UNIQUE": "table_name column_name key_sequence constraint_name",
    "IMPORTED": "pk_database_name pk_schema_name pk_table_name pk_column_name fk_table_name "
    "fk_column_name key_sequence fk_name",
    "DESCRIBE": "name type",
}
TEXT = {"DATA_TYPE": "TEXT", "CHARACTER_MAXIMUM_LENGTH": 16777216}
SECONDS = itertools.count(1_700_000_000)


class SqlError(Exception):
    """Its arguments are the code and the message."""


def number(precision=38, scale=0):
    return {"DATA_TYPE": "NUMBER", "NUMERIC_PRECISION": precision, "NUMERIC_SCALE": scale}


def structured(data_type, **members):
    """An ARRAY's one member may have any name. A MAP's are KEY and VALUE."""
    return {"DATA_TYPE": data_type, "members": members}


@dataclass
class CatalogTable:
    columns: dict  # each a row of COLUMNS, perhaps with "tags", "members" and "described"
    row: dict = field(default_factory=dict)  # of TABLES
    tags: dict = field(default_factory=dict)
    keys: dict = field(default_factory=dict)  # rows of SHOW, by PRIMARY, UNIQUE or IMPORTED
    is_broken: bool = False
    made: str = field(default_factory=lambda: f"{next(SECONDS)}.250000000")

    def rows(self, view, schema, name):
        table = {"TABLE_SCHEMA": schema, "TABLE_NAME": name}
        if view == "TABLES":
            plain = {"TABLE_TYPE": "BASE TABLE", "CREATED": self.made, "LAST_DDL": self.made}
            yield table | plain | self.row
        for row in self.keys.get(view, []):
            yield row | {"table_name": name, "fk_table_name": name}
        for position, (column, row) in enumerate(self.columns.items(), 1):
            if view == "COLUMNS":
                own = {"COLUMN_NAME": column, "ORDINAL_POSITION": position, "IS_NULLABLE": "YES"}
                yield table | own | {"DTD_IDENTIFIER": str(position)} | row
            elif view == "DESCRIBE":
                yield {"name": column, "type": row.get("described")}
            elif view == "TAG_REFERENCES_ALL_COLUMNS":
                for level, tags in ("TABLE", self.tags), ("COLUMN", row.get("tags", {})):
                    for tag, value in tags.items():
                        cells = ["D", "S", tag.upper(), value, level, column]
                        yield dict(zip(COLUMNS_OF[view].split(), cells, strict=True))
            else:
                for member in members_of(view, row, str(position)):
                    yield {"OBJECT_SCHEMA": schema, "OBJECT_NAME": name} | member


def members_of(view, parent, identifier):
    for position, (key, member) in enumerate(parent.get("members", {}).items(), 1):
        own = f"{identifier}_{position}"
        if view == ("ELEMENT_TYPES" if parent["DATA_TYPE"] == "ARRAY" else "FIELDS"):
            links = {"ROW_IDENTIFIER": identifier, "COLLECTION_TYPE_IDENTIFIER": identifier}
            place = {"FIELD_NAME": key, "ORDINAL_POSITION": position, "DTD_IDENTIFIER": own}
            yield member | links | place
        yield from members_of(view, member, own)


def name_of(table):
    return tuple(part.name if part.quoted else part.name.upper() for part in table.parts)


class Catalog:
    def __init__(self):
        self.tables = {}  # by database, schema and name
        self.most_tables = None  # of a query of COLUMNS

    def rows(self, view, within):
        """Last first, since nothing has asked for an order."""
        if view == "SCHEMATA":
            schemas = {name[1] for name in self.tables if name[:1] == within}
            return [[name] for name in schemas | {"INFORMATION_SCHEMA"}]
        if len(within) == 3 and self.tables[within].is_broken:
            raise SqlError("002037", "Failure during expansion of view")
        return [
            [row.get(column) for column in COLUMNS_OF[view].split()]
            for name, table in self.tables.items()
            if name[: len(within)] == within
            for row in table.rows(view, *name[1:])
        ][::-1]

    def run(self, statement, bound):
        """The names of the columns, and the rows."""
        match statement.split(" ", 5):
            case ["SHOW", "TERSE", "DATABASES"]:
                return ["name"], [[n] for n in {name[0] for name in self.tables} | {"SNOWFLAKE"}]
            case ["SHOW", view, "KEYS", "IN", "SCHEMA" | "TABLE", name]:
                pass
            case ["DESCRIBE" as view, "TABLE", *words]:
                name = " ".join(words)
            case _:
                return self.query(statement, bound)
        within = name_of(sqlglot.parse_one(name, "snowflake", into=exp.Table))
        return COLUMNS_OF[view].split(), self.rows(view, within)[:10_000]

    def query(self, statement, bound):
        """Of one SELECT, or of the UNION ALL of several."""
        [tree] = sqlglot.parse(statement, "snowflake")
        selects = list(tree.find_all(exp.Select))
        rows = [row for select in selects for row in self.select(select, bound)]
        return selects[0].named_selects, rows

    def select(self, select, bound):
        source = select.find(exp.From).this
        if call := source.find(exp.Anonymous):
            view, argument = call.name, call.expressions[0].name
            within = name_of(sqlglot.parse_one(argument, "snowflake", into=exp.Table))
        else:
            database, schema, view = name_of(source)
            assert schema == "INFORMATION_SCHEMA"
            within = (database,)
        if view == "COLUMNS" and self.most_tables and len(bound) - 1 > self.most_tables:
            raise SqlError("090030", "Information schema query returned too much data.")
        values = iter(bound)
        allowed = {
            condition.this.name: [next(values) for _ in condition.find_all(exp.Placeholder)]
            for condition in select.find_all(exp.EQ, exp.In, bfs=False)
        }
        assert next(values, None) is None
        for cells in self.rows(view, within):
            row = dict(zip(COLUMNS_OF[view].split(), cells, strict=True))
            if all(row[column] in wanted for column, wanted in allowed.items()):
                chosen = [each.unalias() for each in select.selects]
                yield [each.name if each.is_string else row[each.name] for each in chosen]
