"""Databricks' Statement Execution API, with the queries that a scan makes."""

import json
import re

from support.unity.catalog import error
from support.unity.ddl import run_ddl
from support.unity.spark_types import SqlError, Words, described_field

ROUTE = "/api/2.0/sql/statements"
ROWS_IN_CHUNK = 2
TAGS_QUERY = re.compile(
    r"SELECT schema_name, table_name, '', tag_name, tag_value FROM (`.+`)\.information_schema"
    r"\.table_tags UNION ALL SELECT schema_name, table_name, column_name, tag_name, tag_value "
    r"FROM \1\.information_schema\.column_tags"
)


class Warehouse:
    id = "wh-1"

    def __init__(self, workspace):
        self.workspace, self.statements, self.results = workspace, [], []
        self.is_awake = False  # until it is, a statement must be polled for
        self.is_stuck = False
        self.cancelled = []
        self.has_json_form = True
        self.fails_on = None  # statements that hold this

    def route(self, request, rest):
        match request.method, rest:
            case "POST", [] | [""]:
                if request.json["warehouse_id"] != self.id:
                    return error(404, "NOT_FOUND", "The warehouse was not found.")
                assert re.fullmatch(
                    "(0|[5-9]|[1-4][0-9]|50)s", request.json.get("wait_timeout", "5s")
                )
                self.statements.append(statement := request.json["statement"])
                try:
                    self.results.append(self.run(statement))
                except SqlError as failure:
                    self.results.append(failure)
                return self.status(len(self.results) - 1)
            case "GET", [number]:
                self.is_awake = not self.is_stuck
                return self.status(int(number))
            case "GET", [number, "result", "chunks", index]:
                return self.chunk(int(number), int(index))
            case "POST", [number, "cancel"]:
                self.cancelled.append(number)
                return {}
        raise AssertionError(request.target)

    def status(self, number):
        answer, result = {"statement_id": str(number)}, self.results[number]
        if not self.is_awake:
            return answer | {"status": {"state": "PENDING"}}
        if isinstance(result, SqlError):
            failure = {"error_code": "BAD_REQUEST", "message": str(result)}
            return answer | {"status": {"state": "FAILED", "error": failure}}
        answer["manifest"] = {"format": "JSON_ARRAY", "total_row_count": len(result)}
        return answer | {"status": {"state": "SUCCEEDED"}, "result": self.chunk(number, 0)}

    def chunk(self, number, index):
        rows = self.results[number][index * ROWS_IN_CHUNK :]
        chunk = {"chunk_index": index, "data_array": rows[:ROWS_IN_CHUNK]} if rows else {}
        if len(rows) > ROWS_IN_CHUNK:
            chunk["next_chunk_index"] = index + 1
            chunk["next_chunk_internal_link"] = f"{ROUTE}/{number}/result/chunks/{index + 1}"
        return chunk

    def run(self, statement):
        """Its rows. Tests also call this, to change a table as a user would."""
        if self.fails_on and self.fails_on in statement:
            raise SqlError("[INSUFFICIENT_PERMISSIONS] Insufficient privileges")
        if query := TAGS_QUERY.fullmatch(statement):
            return self.tags(Words(query[1]).name())
        words, tables = Words(statement), self.workspace.tables
        if words.take("SHOW DATABASES IN"):
            prefix = words.name() + "."
            names = sorted(name for name in self.workspace.schemas if name.startswith(prefix))
            rows = [[name.removeprefix(prefix)] for name in names]
        elif words.take("SHOW TABLES IN"):
            prefix = ".".join(words.dotted()) + "."
            names = sorted(n for n in tables if n.startswith(prefix) and not tables[n].hidden)
            rows = [[*name.split(".")[1:], "false"] for name in names] + [["", "scratch", "true"]]
        elif words.take("DESCRIBE TABLE EXTENDED"):
            table = self.table(words.dotted())
            as_json = self.has_json_form and words.take("AS JSON")
            rows = [[json.dumps(self.description(table))]] if as_json else self.plain_rows(table)
        else:
            run_ddl(self, words)
            rows = []
        words.need(not words.rest)
        return rows

    def table(self, parts):
        name = ".".join(parts).lower()
        if name not in self.workspace.tables:
            raise SqlError(f"[TABLE_OR_VIEW_NOT_FOUND] The table or view {name} cannot be found.")
        if self.workspace.tables[name].hidden:
            raise SqlError("[INSUFFICIENT_PERMISSIONS] Insufficient privileges")
        return self.workspace.tables[name]

    def tags(self, catalog):
        return [
            [*name.split(".")[1:], column, key, value]
            for name, table in self.workspace.tables.items()
            if name.startswith(catalog + ".")
            for column, tags in ({"": table.tags} | table.column_tags).items()
            for key, value in tags.items()
        ]

    @staticmethod
    def details(table):
        details = {"type": table.type, "provider": table.format.lower(), "owner": table.owner}
        return details | {"location": table.location, "comment": table.comment}

    def description(self, table):
        return self.details(table) | {"columns": [*map(described_field, table.fields)]}

    def plain_rows(self, table):
        rows = [[c["name"], c["type_text"], c.get("comment")] for c in table.column_infos()]
        rows += [["", "", ""], ["# Detailed Table Information", "", ""]]
        return rows + [[key.title(), value, ""] for key, value in self.details(table).items()]
