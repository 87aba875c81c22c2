"""What the tests of import, plan and deploy share."""

import json
import socket
from contextlib import contextmanager

import pytest
import yaml

from support.model_registry import model_registry
from support.registries import Registry
from support.server import Server
from support.store import Store, field

# Those that honour IMPORT mode and contexts.
KINDS = ["model", "weir"]


def need_full(config):
    if not config.getoption("--full"):
        pytest.skip("needs --full")


def named(name, *fields):
    fields = [field(each, default=0) if isinstance(each, str) else each for each in fields]
    return {"type": "record", "name": name, "namespace": "shop", "fields": fields}


@contextmanager
def registry_of(kind, folder):
    if kind == "model":
        with model_registry() as registry:
            yield registry
        return
    folder.mkdir()
    with Server("--store", Store(folder).root) as server:
        yield Registry(server.url)


@contextmanager
def dead_url():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def region(name, registry, **more):
    return {"name": name, "url": registry.url, "attempts": 1, **more}


def configure(store, *regions, rules=None, **more):
    """Commits weir.yaml. `rules` maps patterns to regions; by default all go everywhere."""
    rules = rules or ({"*": [each["name"] for each in regions]} if regions else {})
    deployment = [{"subjects": pattern, "regions": names} for pattern, names in rules.items()]
    config = {"formatVersion": 1, "regions": list(regions), "deployment": deployment, **more}
    (store.root / "weir.yaml").write_text(yaml.safe_dump(config))
    store.git("commit", "-am", "Configure")


def subject_file(store, subject):
    return store.root / "SCHEMASTORE" / "kafka" / "default" / subject / "subject.json"


def edit_subject(store, subject, **settings):
    path = subject_file(store, subject)
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))
    store.git("commit", "-am", "Edit")


def clone(store, folder):
    folder.mkdir()
    copy = Store(folder, init=False)
    store.git("clone", "--quiet", store.root, copy.root)
    return copy


def by_label(rows, key):
    return {f"{row['subject']}@{row['version']}": row[key] for row in rows}


def states(report, place=0, key="state"):
    return by_label(report["regions"][place]["schemas"], key)
