"""Builds the store of Fernway, a made-up company, with real commands, and serves it until stopped.

PostgreSQL and the two regions are real servers. Unity Catalog is the mock of the tests, and is
named so. It needs `weir` on PATH, and tests/ on PYTHONPATH.
"""

import argparse
import os
import shutil
import signal
import sys
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import history
import traffic
from workplace import HERE, Api, Store

from support.postgres import postgres_server
from support.unity import Databricks

MARKER = ".weir-demo"


def step(title: str) -> None:
    print(f"== {title}", flush=True)


def enter(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / MARKER).exists():
        sys.exit(f"{folder} is not empty, and is not from an earlier run")
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "keys").mkdir(parents=True)
    (folder / MARKER).touch()
    shutil.copytree(HERE / "apis", folder / "apis")
    # The user's own hooks and signing keys have no place in these commits.
    os.environ.update(WEIR_KEYS=str(folder / "keys"), GIT_CONFIG_GLOBAL=os.devnull)


def start_sources(stack: ExitStack) -> tuple[Any, Any, list[dict[str, Any]]]:
    database = stack.enter_context(postgres_server())
    database.run("CREATE DATABASE shop")
    database.env = database.env | {"PGDATABASE": "shop"}
    database.run((HERE / "shop.sql").read_text())
    catalog = Databricks()
    stack.callback(catalog.close)
    for name, table in history.LAKEHOUSE.items():
        catalog.put(name, **{key: value for key, value in table.items() if key != "topic"})
    os.environ.update(WEIR_SOURCE_SHOP=database.env["PGPASSWORD"], WEIR_SOURCE_UNITY=catalog.token)
    unity = {"url": catalog.url, "token": "${WEIR_SOURCE_UNITY}", "include": ["main"]}
    shop = {
        "url": f"postgresql://127.0.0.1:{database.env['PGPORT']}/shop",
        "user": "weir",
        "password": "${WEIR_SOURCE_SHOP}",
    }
    sources = [
        {"name": "unity-catalog-mock", "type": "unity-catalog", **unity, "schedule": "@daily"},
        {"name": "shop", "type": "postgresql", **shop, "onChange": "alert"},
        {"name": "apis", "type": "folder", "path": "../apis"},
    ]
    return database, catalog, sources


def build(folder: Path, stack: ExitStack, port: int, days: int) -> tuple[Api, str]:
    step("Starting PostgreSQL, a mock of Unity Catalog, and two regional registries")
    database, catalog, sources = start_sources(stack)
    regions = [
        {"name": name, "url": stack.enter_context(Store(folder / name).serve()).url}
        for name in ("eu-west", "us-east")
    ]

    step("Adding topics, and importing tables and APIs")
    store = Store(folder / "store")
    deployment = [
        {"subjects": "*", "regions": ["eu-west", "us-east"]},
        {"subjects": "customers-*", "regions": ["eu-west"]},
    ]
    store.configure(
        sources=sources,
        regions=regions,
        deployment=deployment,
        server={"sourceHosts": ["127.0.0.1"]},
    )
    history.add_topics(store)
    history.import_sources(store)
    history.govern(store)
    api = stack.enter_context(store.serve(port))

    step("Deploying, declaring lineage, and proposing changes")
    api.call("/deployment/deploy", {})
    bin_code = {"name": "bin", "type": "string", "default": ""}
    api.call(
        "/schemas",
        {"subject": "stock-levels-value", "schema": history.avro("stock-levels", 9, bin_code)},
    )
    api.call("/deployment/deploy", {"regions": ["eu-west"]})
    traffic.declare_lineage(api)
    traffic.propose_changes(api, store)

    step("Changing the database behind Weir's back")
    database.run("ALTER TABLE orders DROP fax, ADD channel text NOT NULL")
    store.run("weir", "import", "shop", days=5)
    database.run("ALTER TABLE products ADD colour text, ALTER price TYPE numeric(14,4)")
    for source in sources:
        traffic.scan(api, source["name"])

    step(f"Checking {days} days of rows against their contracts")
    traffic.report_writes(api, store, days)
    return api, catalog.url


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="replaces an earlier run there")
    parser.add_argument("--port", type=int, default=8081, help="0 takes a free one")
    parser.add_argument("--days", type=int, default=21, help="of governed writes")
    parser.add_argument("--no-browser", action="store_true")
    args = parser.parse_args()
    folder = args.folder.resolve()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    enter(folder)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        api, unity = build(folder, stack, args.port, args.days)
        print(
            f"\nThe store is {folder / 'store'}, and the approvers' keys are in {folder / 'keys'}."
        )
        print(f"To try the import wizard, connect to {unity} with the variable WEIR_SOURCE_UNITY.")
        print(f"Open {api.url}/ui/dashboards and stop with Ctrl-C.", flush=True)
        if not args.no_browser and {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
            webbrowser.open(f"{api.url}/ui/dashboards")
        signal.pause()


if __name__ == "__main__":
    main()
