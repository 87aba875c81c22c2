"""A store whose graph has 2,000 nodes and 20,500 edges for each of its domains.

A domain has ten topics and four layers of ten tables, all of 30 fields. A job fills each table from
two datasets of the layer before, with column lineage, and 360 applications each read 12 fields of
three datasets. Each domain's first job also reads the topic `shared`.
"""

import json
import random
from collections.abc import Iterator
from typing import Any

from bench.large_store import FIRST_ID

LAYERS, WIDTH, APPLICATIONS = 5, 10, 360
FIELDS = [f"column_{number}" for number in range(30)]
SHARED = {"topic": "shared"}

Dataset = dict[str, Any]


def dataset(domain: int, layer: int, place: int) -> Dataset:
    if layer == 0:
        return {"topic": f"domain{domain}-events{place}"}
    return {"table": f"domain{domain}.layer{layer}.table{place}"}


def subject_files(end: Dataset, schema_id: int) -> Iterator[tuple[str, str]]:
    if "topic" in end:
        subject = {"subject": f"{end['topic']}-value", "context": "default", "platform": "kafka"}
        folder = f"SCHEMASTORE/kafka/default/{subject['subject']}"
        fields = [{"name": name, "type": "long"} for name in FIELDS]
        kind, file = "AVRO", "schema.avsc"
        text = json.dumps({"type": "record", "name": f"Event{schema_id}", "fields": fields})
    else:
        subject = {"subject": end["table"], "context": "delta", "platform": "delta"}
        folder = "SCHEMASTORE/delta/" + end["table"].replace(".", "/")
        columns = [{"name": name, "type": "long", "nullable": True} for name in FIELDS]
        kind, file = "SPARK", "schema.spark.json"
        text = json.dumps({"type": "struct", "fields": columns})
    owned = subject | {"compatibilityMode": "BACKWARD", "governance": {"owner": "data-platform"}}
    yield f"{folder}/subject.json", json.dumps(owned)
    metadata = subject | {"schemaId": schema_id, "version": 1, "schemaType": kind}
    yield f"{folder}/v1/metadata.json", json.dumps(metadata)
    yield f"{folder}/v1/{file}", text


def flows(domain: int, chance: random.Random) -> Iterator[dict[str, Any]]:
    owner = {"owner": f"team-{domain}"}
    for layer in range(1, LAYERS):
        for place in range(WIDTH):
            others = (place, (place + chance.randrange(1, WIDTH)) % WIDTH)
            inputs = [dataset(domain, layer - 1, other) for other in others]
            links = [{"to": name, "input": i, "from": name} for name in FIELDS for i in (0, 1)]
            if (layer, place) == (1, 0):
                inputs.append(SHARED)
            output = dataset(domain, layer, place) | {"columns": links}
            ends = {"inputs": inputs, "outputs": [output]}
            yield {"name": f"load {output['table']}", "kind": "job", **ends, **owner}
    for number in range(APPLICATIONS):
        inputs = [
            dataset(domain, *divmod(read, WIDTH)) | {"fields": chance.sample(FIELDS, 12)}
            for read in chance.sample(range(LAYERS * WIDTH), 3)
        ]
        yield {"name": f"domain{domain}-app{number}", "inputs": inputs, **owner}


def files(domains: int, settings: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "weir.yaml", json.dumps({"formatVersion": 1} | settings)
    places = [(layer, place) for layer in range(LAYERS) for place in range(WIDTH)]
    ends = [SHARED, *(dataset(domain, *place) for domain in range(domains) for place in places)]
    for number, end in enumerate(ends):
        yield from subject_files(end, FIRST_ID + number)
    chance = random.Random(0)
    declared = [flow for domain in range(domains) for flow in flows(domain, chance)]
    yield "SCHEMASTORE/schema-graph/lineage.json", json.dumps({"version": 1, "flows": declared})
