"""Reports of writes, and stores with tables, for the tests of lineage and analytics."""

import uuid
from datetime import UTC, datetime, timedelta


def ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def write_report(table, days_ago=0, **more):
    return {
        "writeId": str(uuid.uuid4()),
        "table": table,
        "operation": "MERGE",
        "outcome": "committed",
        "startedAt": ago(days_ago),
    } | more


def table_metadata(name, **columns):
    """Of an Iceberg table. By default it has the column `id`."""
    fields = [
        {"id": number, "name": column, "type": kind, "required": False}
        for number, (column, kind) in enumerate((columns or {"id": "long"}).items(), 1)
    ]
    return {
        "format-version": 2,
        "table-uuid": str(uuid.uuid5(uuid.NAMESPACE_DNS, name)),
        "location": f"s3://lake/{name}",
        "last-updated-ms": 0,
        "last-sequence-number": 0,
        "last-column-id": len(fields),
        "last-partition-id": 999,
        "default-spec-id": 0,
        "partition-specs": [{"spec-id": 0, "fields": []}],
        "default-sort-order-id": 0,
        "sort-orders": [{"order-id": 0, "fields": []}],
        "current-schema-id": 0,
        "schemas": [{"type": "struct", "schema-id": 0, "fields": fields}],
    }


def import_table(store, name, **columns):
    metadata = table_metadata(name, **columns)
    store.weir("import", store.file(metadata, "v1.metadata.json"), "--subject", name)


def observed(api):
    return {flow["name"]: flow for flow in api.read("/lineage/observed")["flows"]}


def uses(report):
    """How often each subject that is not dead was used."""
    return {each["subject"]: each["uses"] for each in report["usage"]["mostUsed"]}
