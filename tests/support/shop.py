"""A store with lineage of every kind.

orders-value -> topic orders -> main.bronze.orders -> main.silver.orders -> job revenue
    -> main.gold.revenue (in a cycle with main.gold.forecast) -> job alerter -> topic alerts
"""

import json

from support.gate import Clone
from support.store import field, record

LINEAGE = "SCHEMASTORE/schema-graph/lineage.json"
ORDERS = "SCHEMASTORE/kafka/default/orders-value"
BRONZE, SILVER = "main.bronze.orders", "main.silver.orders"

CUSTOMER = {"type": "record", "name": "Customer", "fields": [field("tier"), field("visits")]}
ORDER_FIELDS = [
    field("id", "long"),
    field("amount"),
    field("email", "string"),
    field("customer", CUSTOMER),
]
NOTE = field("note", "string", default="")

CONTRACT = {
    "apiVersion": "v3.1.0",
    "kind": "DataContract",
    "id": SILVER,
    "version": "1.0.0",
    "status": "active",
    "schema": [
        {
            "name": "orders",
            "properties": [
                {"name": "id", "logicalType": "integer"},
                {"name": "total", "logicalType": "integer", "classification": "restricted"},
                {
                    "name": "contact",
                    "logicalType": "string",
                    "customProperties": [
                        {"property": "protect", "value": {"method": "hmac", "key": "pii"}}
                    ],
                },
            ],
        }
    ],
}


def job(name, source, target, *columns, **more):
    """Each column is (from, to) or (from, to, {more keys})."""
    links = [{"from": c[0], "to": c[1], **(c[2] if c[2:] else {})} for c in columns]
    output = target | ({"columns": links} if links else {})
    return {"name": name, "kind": "job", "inputs": [source], "outputs": [output], **more}


def reader(name, source, *fields, **more):
    source = source | ({"fields": list(fields)} if fields else {})
    return {"name": name, "kind": "application", "inputs": [source], **more}


def table(name):
    return {"table": name}


FLOWS = [
    reader("billing", {"topic": "orders"}, "amount", "customer", owner="payments"),
    reader("mailer", {"topic": "orders"}, "email", owner="growth"),
    reader("archive", {"topic": "orders"}, owner="platform"),
    reader("pager", {"topic": "alerts"}, owner="sre"),
    job(
        "revenue",
        table(SILVER),
        table("main.gold.revenue"),
        ("total", "revenue"),
        ("contact", "buyer"),
        owner="finance",
    ),
    job(
        "mailing",
        table(BRONZE),
        table("main.gold.mailing"),
        ("email", "recipient"),
        ("email", "pseudonym", {"protection": "tokenized"}),
        ("email", "batch", {"indirect": True}),
    ),
    job("forecast", table("main.gold.revenue"), table("main.gold.forecast"), ("revenue", "next")),
    job("backcast", table("main.gold.forecast"), table("MAIN.GOLD.REVENUE"), ("next", "revenue")),
    job("alerter", table("main.gold.revenue"), {"topic": "alerts"}),
]


def struct(**columns):
    fields = [
        {"name": name, "type": kind, "nullable": False, "metadata": {}}
        for name, kind in columns.items()
    ]
    return {"type": "struct", "fields": fields}


class Shop(Clone):
    def import_table(self, name, schema, **settings):
        log = self.folder / name / "_delta_log"
        log.mkdir(parents=True)
        described = {
            "id": name,
            "format": {"provider": "parquet"},
            "schemaString": json.dumps(schema),
        }
        actions = [
            {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}},
            {"metaData": described},
        ]
        (log / f"{0:020}.json").write_text("".join(json.dumps(each) + "\n" for each in actions))
        self.weir("import", log.parent, "--subject", name)
        if settings:
            self.edit(f"SCHEMASTORE/delta/{name.replace('.', '/')}/subject.json", **settings)
            self.commit()

    def declare(self, flows):
        self.write(LINEAGE, {"version": 1, "flows": flows})
        self.commit()

    def stock(self):
        self.add("orders-value", record(*ORDER_FIELDS))
        self.add("orders-value", record(*ORDER_FIELDS, NOTE))
        self.add("idle-value", record(field("id")))
        self.edit(f"{ORDERS}/subject.json", governance={"owner": "sales", "piiFields": ["email"]})
        self.commit()
        customer = struct(tier="integer", visits="integer")
        self.import_table(
            BRONZE,
            struct(id="long", amount="integer", email="string", customer=customer),
            governance={"owner": "ingest"},
            lineage={"upstreamSources": [{"type": "kafka_topic", "name": "orders"}]},
        )
        pairs = {"id": "id", "amount": "total", "email": "contact"}
        columns = [{"from": source, "to": target} for source, target in pairs.items()]
        self.import_table(
            SILVER,
            struct(id="long", total="integer", contact="string"),
            governance={"owner": "analytics"},
            lineage={"upstreamSources": [{"type": "table", "name": BRONZE, "columns": columns}]},
        )
        self.write(f"contracts/{SILVER}.odcs.yaml", CONTRACT)
        self.declare(FLOWS)
        return self

    def copy(self, folder):
        return Shop(folder, source=self.root)

    def export(self):
        self.weir("graph", "export", "-o", self.folder / "out")
        return [
            json.loads((self.folder / "out" / name).read_text())
            for name in ("nodes.json", "edges.json")
        ]


def names(nodes, *labels):
    return sorted(n["name"] for n in nodes if not labels or n["label"] in labels)


def titles(nodes):
    """With a field's holder in front."""
    return sorted(f"{n['holderName']}: {n['name']}" if "holder" in n else n["name"] for n in nodes)
