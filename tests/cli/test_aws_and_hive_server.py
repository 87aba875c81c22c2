"""The server browses these catalogs, and reads just the objects that an event names."""

from contextlib import closing

import pytest

from support.sources.base import Column, Table
from support.sources.glue import Glue, GlueSchemas
from support.sources.hive import Hive4Mock
from support.sources.redshift import Redshift
from support.watch import Watching, configure


@pytest.mark.parametrize("kind", [Glue, GlueSchemas, Hive4Mock, Redshift])
def test_browses_and_takes_events(store, tmp_path, kind):
    with closing(kind(None, tmp_path)) as platform:
        for name in ("changed", "dropped", "unnamed"):
            platform.put(Table(name))
        subject = platform.subject
        with Watching("--store", store.root, env=configure(store, {"src": platform})) as server:
            parent = ""
            for part in subject("unnamed").split("."):
                children = server.read(f"/sources/src/children?parent={parent}")["children"]
                parent = f"{parent}.{part}".lstrip(".")
                assert parent in [child["path"] for child in children]

            assert server.scan("src")["summary"]["added"] == 3
            for name in ("changed", "unnamed"):
                platform.put(Table(name, [Column("other")]))
            platform.drop("dropped")
            named = [subject(name) for name in ("changed", "dropped", "UNNAMED", "none")]
            job = server.finished(server.event({"source": "src", "subjects": [*named, "x"]}))
    outcomes = {each["subject"]: each["outcome"] for each in job["objects"]}
    assert outcomes == {subject(name): name for name in ("changed", "dropped")}
