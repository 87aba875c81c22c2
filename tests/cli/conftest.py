import shutil
from contextlib import ExitStack

import pytest

from support.shop import Shop
from support.sources.iceberg_rest import IcebergRest
from support.store import Store
from support.validate import Folder


@pytest.fixture(scope="session")
def new_store(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("new"))


@pytest.fixture
def store(tmp_path, new_store):
    """An empty store. Copying one is quicker than making one."""
    copy = Store(tmp_path, init=False)
    shutil.copytree(new_store.root, copy.root)
    copy.git("update-index", "--refresh")
    return copy


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.fixture(scope="session")
def platform_server():
    """Gives what the instances of a support.sources platform share. Each starts once a run."""
    started = {}
    with ExitStack() as stack:

        def shared(kind):
            start = kind.start.__func__
            if start not in started:
                started[start] = stack.enter_context(kind.start())
            return started[start]

        yield shared


@pytest.fixture
def lake(platform_server, tmp_path):
    """An empty namespace in an Iceberg REST catalog."""
    platform = IcebergRest(platform_server(IcebergRest), tmp_path)
    yield platform
    platform.close()


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """A store with lineage. A test that changes it takes a `copy`."""
    return Shop(tmp_path_factory.mktemp("shop")).stock()
