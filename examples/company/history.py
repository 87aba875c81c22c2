"""Fernway's store: two months of topics, its tables, and its policies."""

import json
import shutil
from typing import Any

from workplace import HERE, Store, load

TOPICS = load("topics.yaml")
LAKEHOUSE = load("lakehouse.yaml")
APPROVERS = ["team-lead", "privacy-officer"]


def avro(topic: str, version: int, *more: dict[str, Any]) -> dict[str, Any]:
    told = TOPICS[topic]
    fields = [
        {key: value for key, value in field.items() if key != "since"}
        for field in told["fields"]
        if field.get("since", 1) <= version
    ]
    names = {"name": told["record"], "namespace": "com.fernway"}
    return {"type": "record", **names, "doc": told["doc"], "fields": [*fields, *more]}


def add_topics(store: Store) -> None:
    releases = [
        (days, name, version)
        for name, topic in TOPICS.items()
        for version, days in enumerate(topic["days"], 1)
    ]
    file = store.root.parent / "schema.avsc"
    for days, name, version in sorted(releases, reverse=True):
        file.write_text(json.dumps(avro(name, version), indent=2) + "\n")
        team = TOPICS[name].get("owner", "data-platform")
        store.run("weir", "add", file, "--subject", f"{name}-value", team=team, days=days)
    for name, topic in TOPICS.items():
        governance = {
            "owner": topic.get("owner"),
            "classification": topic.get("classification", "internal"),
        }
        store.label(f"kafka/default/{name}-value", tags=topic["tags"], governance=governance)
    store.commit("Say who owns each topic")


def import_sources(store: Store) -> None:
    store.run("weir", "import", "shop", days=45)
    store.run("weir", "import", "unity-catalog-mock", days=40)
    store.run("weir", "import", "apis", days=14)
    for name, table in LAKEHOUSE.items():
        if "topic" in table:
            upstream = [{"type": "kafka_topic", "name": table["topic"]}]
            store.label(
                f"unity-catalog/{name.replace('.', '/')}", lineage={"upstreamSources": upstream}
            )
    shutil.copytree(HERE / "contracts", store.root / "contracts", dirs_exist_ok=True)
    store.commit("Link the bronze tables to their topics, and put silver under contract")


def govern(store: Store) -> None:
    approvers = []
    for name in APPROVERS:
        key = store.root.parent / "keys" / name
        store.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", key)
        public = key.with_suffix(".pub").read_text().strip()
        approvers.append({"name": name, "email": f"{name}@fernway.example", "key": public})
    store.configure(approvers=approvers, **load("governance.yaml"))
