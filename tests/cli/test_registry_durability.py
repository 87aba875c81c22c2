"""An acknowledged write survives a kill, and a full disk leaves the store valid."""

import itertools
import os
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from support.registry import Registry, bare_copy, numbered
from support.store import Store

WRITERS = 4


def assert_nothing_lost(server, store, acknowledged):
    """`acknowledged` has each schema's number and the reply that it got."""
    assert len({reply["id"] for _, reply in acknowledged}) == len(acknowledged)
    for number, reply in acknowledged:
        assert server.schema(reply["id"]) == numbered(number)
        assert server.get(f"/subjects/{reply['subject']}/versions/{reply['version']}") == reply
    store.git("fsck", "--strict", "--full")
    store.weir("check", "--all")  # every id's file, against its holder and its hash
    if (store.root / ".git").exists():
        store.assert_sound()


def write_until_killed(server, numbers, acknowledged, has_written):
    try:
        for number in numbers:
            acknowledged.append((number, server.register(f"s{number % 10}", numbered(number))))
            has_written.set()
    except requests.RequestException:
        pass
    finally:
        has_written.set()


@pytest.mark.parametrize("kind", ["bare", "working tree", "remote"])
def test_kills_under_concurrent_writers(store, kind, request):
    kills = 200 if request.config.getoption("--full") else 4
    store.git("config", "gc.autoDetach", "false")
    truth = store if kind == "working tree" else bare_copy(store)
    arguments = ["--store", truth.root]
    if kind == "remote":
        arguments = ["--store", store.folder / "clone", "--remote", truth.root]
    numbers, acknowledged, chance = itertools.count(), [], random.Random(9)
    for _ in range(kills):
        before, has_written = len(acknowledged), threading.Event()
        with Registry(*arguments) as server, ThreadPoolExecutor(WRITERS) as pool:
            writers = [
                pool.submit(write_until_killed, server, numbers, acknowledged, has_written)
                for _ in range(WRITERS)
            ]
            has_written.wait(60)
            threading.Event().wait(chance.uniform(0, 0.15))
            server.process.kill()
            server.process.wait()
            for writer in writers:
                writer.result()
        assert len(acknowledged) > before, "it did not recover by itself"
    with Registry(*arguments) as server:
        number = next(numbers)
        acknowledged.append((number, server.register("s0", numbered(number))))
        assert_nothing_lost(server, truth, acknowledged)
    print(f"{kind}: {kills} kills, {len(acknowledged)} acknowledged, {truth.commits()} commits")


@pytest.mark.parametrize(
    ("mark", "lock"),
    [("weir-locks-reference", "refs/heads/main.lock"), ("weir-locks-index", "index.lock")],
)
def test_a_killed_writers_lock_is_cleared(store, mark, lock):
    for name in (mark, lock):
        (store.root / ".git" / name).touch()
        os.utime(store.root / ".git" / name, (0, 0))
    assert store.add("s", numbered(1))["schemaId"] == 10001
    store.assert_sound()


def fill_disk(disk, bare):
    """With ever more room, so that a write fails at each of its steps in turn."""
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk], check=True)
    store = bare_copy(Store(disk)) if bare else Store(disk)
    ballast, acknowledged, failures = disk / "ballast", [], 0
    with Registry("--store", store.root) as server:
        acknowledged.append((0, server.register("s", numbered(0))))
        for pages in itertools.count():
            space = os.statvfs(disk)
            ballast.write_bytes(bytes((space.f_bavail - pages) * space.f_frsize))
            offer = {"schema": acknowledged[0][1]["schema"].replace("f0", f"f{pages + 1}")}
            reply = server.request("POST", "/subjects/s/versions", json=offer)
            assert server.get("/subjects/s/versions") == [1, 2][: 1 + reply.ok]
            ballast.unlink()
            if reply.ok:
                acknowledged.append((pages + 1, reply.json()))
                break
            assert "No space left" in reply.json()["message"], reply.text
            store.git("fsck", "--strict")
            failures += 1
        assert failures > 10
        assert_nothing_lost(server, store, acknowledged)


@pytest.mark.parametrize("bare", [True, False])
def test_a_full_disk_leaves_the_store_valid(tmp_path, bare):
    apart = ["unshare", "--map-root-user", "--mount"]
    probe = [*apart, "mount", "-t", "tmpfs", "tmpfs", tmp_path]
    if subprocess.run(probe, capture_output=True, check=False).returncode != 0:
        pytest.skip("this system lets no test mount a small disk of its own")
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([*apart, sys.executable, __file__, tmp_path, str(bare)], env=env, check=True)


if __name__ == "__main__":
    fill_disk(Path(sys.argv[1]), sys.argv[2] == "True")
