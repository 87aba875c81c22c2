from contextlib import contextmanager

from support.postgres import postgres_server
from support.sources.base import Platform
from support.sources.wire import TcpProxy

TYPES = {"long": "bigint", "string": "text", "decimal": "numeric(7,3)", "nested": "shop.line[]"}


def literal(text):
    return "'" + text.replace("'", "''") + "'"


def name(text):
    return '"' + text.replace('"', '""') + '"'


class Postgres(Platform):
    type = platform = "postgresql"
    keeps = frozenset({"nested", "nullability", "comments", "keys", "table_comment"})
    faults = ("drop",)

    @classmethod
    @contextmanager
    def start(cls):
        with postgres_server() as server:
            yield server

    def __init__(self, shared, folder, tls=None):
        self.database = shared.new_database()
        self.database.run("CREATE SCHEMA shop; CREATE TYPE shop.line AS (p numeric(7,3), q int)")
        env = self.database.env
        self.proxy = TcpProxy(int(env["PGPORT"]))
        self.name = env["PGDATABASE"]
        self.namespace = f"{self.name}.shop"
        self.address = f"127.0.0.1:{self.proxy.port}/{self.name}"
        self.env = {"WEIR_SOURCE_PG": env["PGPASSWORD"]}
        self.settings = {
            "url": f"postgresql://{self.address}",
            "user": "weir",
            "password": "${WEIR_SOURCE_PG}",
        }

    def close(self):
        self.proxy.close()

    def put(self, table):
        full = f"shop.{name(table.name)}"
        columns = [
            f"{name(c.name)} {TYPES[c.kind]}{' NOT NULL' * c.required}{' PRIMARY KEY' * c.key}"
            for c in table.columns
        ]
        script = [f"DROP TABLE IF EXISTS {full}", f"CREATE TABLE {full} ({', '.join(columns)})"]
        script.append(f"COMMENT ON TABLE {full} IS {literal(table.comment)}")
        for c in table.columns:
            script.append(f"COMMENT ON COLUMN {full}.{name(c.name)} IS {literal(c.comment)}")
        self.database.run(f"BEGIN; {';'.join(script)}; COMMIT")

    def drop(self, table):
        self.database.run(f"DROP TABLE shop.{name(table)}")

    def inject(self, fault):
        return self.proxy.cut(after=900)

    def fail_midway(self):
        self.proxy.cut(after=900, times=1000)

    def refuse_credentials(self):
        self.env["WEIR_SOURCE_PG"] = "not-the-password"


PLATFORMS = [Postgres]
