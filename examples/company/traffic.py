"""What Fernway's teams and jobs ask of the running server."""

import csv
import json
import random
import subprocess
import time
import uuid
from collections.abc import Callable
from typing import Any

from history import TOPICS, avro
from workplace import Api, Store, days_ago, load

Row = dict[str, object]


def person(number: int) -> str:
    return f"customer{number}@example.com"


# For each table: a good row, and the faults that some rows have.
FEEDS: dict[str, tuple[Callable[[int], Row], list[Row]]] = {
    "main.silver.orders": (
        lambda n: {
            "order_id": n,
            "customer_id": n % 97,
            "email": person(n),
            "total": n % 300,
            "currency": "EUR",
        },
        [{"email": "unknown"}, {"email": "n/a"}, {"total": -1}, {"currency": "euro"}],
    ),
    "main.silver.customers": (
        lambda n: {
            "customer_id": n,
            "full_name": f"Customer {n}",
            "email": person(n),
            "country": "NL",
            "phone": "",
        },
        [{"country": "Holland"}, {"country": "nl"}, {"email": ""}],
    ),
    "main.silver.payments": (
        lambda n: {
            "payment_id": f"p{n}",
            "order_id": n,
            "amount": n % 300,
            "card_number": f"4000{n:012}",
        },
        [{"amount": -5}, {"order_id": ""}],
    ),
}


def scan(api: Api, source: str) -> None:
    job = api.call(f"/discovery/scan?source={source}", {})["job_id"]
    while api.call(f"/discovery/status/{job}")["status"] in ("queued", "running"):
        time.sleep(0.05)


def declare_lineage(api: Api) -> None:
    for flow in load("flows.yaml"):
        api.call("/lineage/declared", flow)
    for topic in TOPICS:
        used = days_ago(140 if topic == "cart-events" else 0.1)
        api.call("/usage", {"subject": f"{topic}-value", "usedAt": used})


def propose_changes(api: Api, store: Store) -> None:
    required = {"name": "channel", "type": "string"}
    for topic in ("orders", "shipments"):
        api.call(
            "/schemas",
            {"subject": f"{topic}-value", "schema": avro(topic, 9, required)},
            refused=True,
        )

    def propose(topic: str, name: str, doc: str) -> Any:
        # With a reserved id, the branch clashes with no other change.
        reserved = api.call("/schema-ids/allocate", {})["schemaId"]
        schema = avro(
            topic, 9, {"name": name, "type": ["null", "string"], "default": None, "doc": doc}
        )
        return api.call(
            "/schemas", {"subject": f"{topic}-value", "schema": schema, "schemaId": reserved}
        )

    propose("customers", "language", "For messages")
    branch = propose("payments", "iban", "Of a bank transfer")["branch"]
    (item,) = api.call(f"/approvals?branch={branch}")["approvals"]
    key = store.root.parent / "keys" / "team-lead"
    sign = ["ssh-keygen", "-q", "-Y", "sign", "-n", "weir-approval", "-f", str(key)]
    signature = subprocess.check_output(sign, input=item["stages"][0]["message"], text=True)
    api.call(
        "/approvals",
        {"branch": branch, "item": item["item"], "stage": "owner", "signature": signature},
    )


def report_writes(api: Api, store: Store, days: int) -> None:
    """`weir validate` runs Spark's kernel, and its counts are posted as Spark's would be."""
    chance = random.Random(7)
    file = store.root.parent / "batch.csv"
    for key, method in (("email", "siv"), ("cards", "ff1"), ("quarantine", "ff1")):
        store.run("weir", "keygen", "--key", key, "--method", method)
    for day in reversed(range(days)):
        for place, (table, (good, faults)) in enumerate(FEEDS.items()):
            is_bad_day = (table, day) == ("main.silver.orders", min(4, days - 1))
            share = 0.07 if is_bad_day else chance.uniform(0.002, 0.02 / (place + 1))
            rows = [
                good(number) | (chance.choice(faults) if chance.random() < share else {})
                for number in range(chance.randint(800, 2000))
            ]
            with file.open("w") as out:
                writer = csv.DictWriter(out, list(rows[0]))
                writer.writeheader()
                writer.writerows(rows)
            report = json.loads(
                store.run("weir", "validate", file, "--contract", table, "--format", "json")
            )
            write = {
                "writeId": str(uuid.uuid4()),
                "table": table,
                "contract": table,
                "operation": "VALIDATE",
                "application": "etl",
                "outcome": "rejected" if report["rejected"] else "committed",
                "startedAt": days_ago(day + 0.01 * (place + 1)),
                "rowsChecked": report["rows"],
                "rowsFailed": report["failed"],
                "rules": [
                    {key: rule[key] for key in ("rule", "column", "failed", "action")}
                    for rule in report["rules"]
                    if rule["failed"]
                ],
            }
            api.call("/writes", write)
