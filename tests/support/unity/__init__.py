"""Mocks of Unity Catalog, open source and on Databricks. They need only the standard library.

mock = Databricks()  # or OpenSource()
mock.put("main.sales.orders", "id BIGINT NOT NULL, lines ARRAY<STRUCT<sku: STRING>>")
source = {"name": "uc", "type": "unity-catalog", "url": mock.url, "token": "${TOKEN}"}
...  # with TOKEN=mock.token
mock.close()
"""

from support.unity.databricks import Databricks
from support.unity.open_source import OpenSource

__all__ = ["Databricks", "OpenSource"]
