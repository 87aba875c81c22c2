"""A throw-away PostgreSQL server on loopback."""

import itertools
import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from support.paths import TOOLS

BIN = TOOLS / "servers" / "bin"
NOBODY = 65534


class Database:
    def __init__(self, env):
        self.env = env

    def tool(self, name, *args, stdin="", check=True):
        result = subprocess.run(
            [BIN / name, *args],
            input=stdin.encode(),
            env=self.env,
            capture_output=True,
            check=False,
        )
        assert not check or result.returncode == 0, result.stderr.decode()
        return result.stdout.decode()

    def run(self, script, *, check=True):
        """Runs a script as `psql -f` does. With `check`, the first error fails the test."""
        stop = f"ON_ERROR_STOP={int(check)}"
        return self.tool("psql", "-XqAt", "-v", stop, "-f", "-", stdin=script, check=check)

    def rows(self, query):
        return json.loads(self.run(f"SELECT coalesce(json_agg(r), '[]') FROM ({query}) r"))

    def dump(self, *flags):
        return self.tool("pg_dump", *flags)


class Server(Database):
    numbers = itertools.count()

    def new_database(self):
        name = f"test_{next(self.numbers)}"
        self.run(f"CREATE DATABASE {name}")
        return Database(self.env | {"PGDATABASE": name})


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def postgres_server(*more_settings, files=None):
    """`files` are copied into its data folder, by the names that they get there."""
    folder = Path(tempfile.mkdtemp(prefix="weir-postgres-"))
    port, password = str(free_port()), secrets.token_hex()
    (folder / "password").write_text(password)
    user = {}
    if os.geteuid() == 0:  # PostgreSQL refuses root
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        os.chown(folder, NOBODY, NOBODY)
    env = {key: value for key, value in os.environ.items() if not key.startswith("PG")}
    env |= {"PGHOST": "127.0.0.1", "PGPORT": port, "PGUSER": "weir", "PGPASSWORD": password}
    env |= {"PGDATABASE": "postgres", "PGCLIENTENCODING": "UTF8"}
    options = {"cwd": folder, "env": env, "stdout": subprocess.DEVNULL, **user}
    initdb = "-D db -U weir -A scram-sha-256 --pwfile=password -E UTF8 --no-locale --no-sync"
    settings = ["-h", "127.0.0.1", "-p", port, "-k", "", "-c", "fsync=off"]
    settings += [f"--{setting}" for setting in more_settings]
    try:
        subprocess.run([BIN / "initdb", *initdb.split()], check=True, **options)
        for name, file in (files or {}).items():
            copy = shutil.copy(file, folder / "db" / name)
            copy.chmod(0o600)
            os.chown(copy, folder.stat().st_uid, -1)
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen(
                [BIN / "postgres", "-D", "db", *settings], stderr=log, **options
            ) as it,
        ):
            try:
                while subprocess.run([BIN / "pg_isready", "-q"], env=env, check=False).returncode:
                    assert it.poll() is None, (folder / "log").read_text()
                    time.sleep(0.05)
                yield Server(env)
            finally:
                it.terminate()
    finally:
        shutil.rmtree(folder)
