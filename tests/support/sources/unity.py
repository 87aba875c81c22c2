from support.sources.base import Platform
from support.unity import Databricks, OpenSource
from support.unity.spark_types import parse_fields
from support.unity.spec import judge_databricks, judge_open_source, judged

TYPES = {"long": "BIGINT", "string": "STRING", "decimal": "DECIMAL(7,3)"}
TYPES["nested"] = "ARRAY<STRUCT<p: DECIMAL(7,3), q: INT>>"


def spark_field(column):
    [field] = parse_fields(f"c {TYPES[column.kind]}")
    metadata = {"comment": column.comment} if column.comment else {}
    return field | {"name": column.name, "nullable": not column.required, "metadata": metadata}


class UnityOpenSource(Platform):
    type = platform = "unity-catalog"
    keeps = frozenset({"nested", "nullability", "comments", "table_comment"})
    faults = ("throttle", "drop")
    has_tls = True
    namespace = "main.shop"
    table_format = "DELTA"

    def __init__(self, shared, folder, tls=None):
        self.connect(tls)
        self.mock.schemas.add(self.namespace)

    def connect(self, tls):
        self.mock = judged(OpenSource(tls), judge_open_source)
        self.env = {"WEIR_SOURCE_UC": self.mock.token}
        self.settings = {"url": self.mock.url, "token": "${WEIR_SOURCE_UC}"}

    def close(self):
        self.mock.close()

    def put(self, table):
        self.mock.put(
            self.subject(table.name),
            [spark_field(column) for column in table.columns],
            format=self.table_format,
            comment=table.comment,
            key=[column.name for column in table.columns if column.key],
            tags=dict(table.tags),
            column_tags={column.name: dict(column.tags) for column in table.columns},
        )

    def drop(self, name):
        del self.mock.tables[self.subject(name)]

    def spoil(self, name):
        self.mock.tables[self.subject(name)].fields[0]["type"] = "nonsense"
        self.mock.judge = None

    def inject(self, fault):
        return self.mock.inject(fault)

    def fail_midway(self):
        self.mock.fails_after = 5

    def refuse_credentials(self):
        self.env["WEIR_SOURCE_UC"] = "not-the-secret"


class UnityDatabricks(UnityOpenSource):
    """As a service principal."""

    keeps = UnityOpenSource.keeps | {"keys", "column_tags", "table_tags"}
    faults = ("throttle", "drop", "expire")

    def connect(self, tls):
        self.mock = judged(Databricks(tls), judge_databricks)
        self.env = {"WEIR_SOURCE_UC": self.mock.client_secret}
        self.settings = {"url": self.mock.url, "clientId": self.mock.client_id}
        self.settings["clientSecret"] = "${WEIR_SOURCE_UC}"


class UnityIceberg(UnityDatabricks):
    """With a personal token and a warehouse."""

    keeps = UnityDatabricks.keeps - {"column_tags"}
    faults = ("throttle", "drop")
    table_format = "ICEBERG"

    def connect(self, tls):
        self.mock = judged(Databricks(tls), judge_databricks)
        self.env = {"WEIR_SOURCE_UC": self.mock.token}
        self.settings = {"url": self.mock.url, "token": "${WEIR_SOURCE_UC}"}
        self.settings["warehouseId"] = self.mock.warehouse.id


class DatabricksMetastore(UnityDatabricks):
    type, platform = "databricks-metastore", "hive"
    keeps = UnityOpenSource.keeps
    namespace = "hive_metastore.shop"

    def connect(self, tls):
        super().connect(tls)
        self.settings["warehouseId"] = self.mock.warehouse.id


PLATFORMS = [UnityOpenSource, UnityDatabricks, UnityIceberg, DatabricksMetastore]
