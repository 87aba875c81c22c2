"""A store with branches, people and their SSH keys, for the tests of the gate."""

import json
import os
import subprocess

import yaml

from support.cli import weir
from support.paths import WEIR
from support.store import NO_GIT_CONFIG, Store, field, record

ORDERS = "SCHEMASTORE/kafka/default/orders-value"
V1 = record(field("id"))
V2 = record(field("id"), field("note", "string", default=""))
BREAKING = record(field("id"), field("total"))


def identity(name):
    email = f"{name}@example.org"
    return NO_GIT_CONFIG | {
        "GIT_AUTHOR_NAME": name,
        "GIT_AUTHOR_EMAIL": email,
        "GIT_COMMITTER_NAME": name,
        "GIT_COMMITTER_EMAIL": email,
        "GIT_EDITOR": "true",
        "PATH": f"{WEIR.parent}:{os.environ['PATH']}",
    }


def new_key(folder, name):
    """The private key's file, and its entry under `approvers`."""
    key = folder / f"{name}.key"
    if not key.exists():
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", key], check=True
        )
    public = (folder / f"{name}.key.pub").read_text().strip()
    return key, {"name": name, "email": f"{name}@example.org", "key": public}


class Clone(Store):
    """A working tree in which one person works."""

    def __init__(self, folder, user="author", source=None):
        self.user = user
        self.folder = folder
        self.root = folder / user
        if source:
            subprocess.run(
                ["git", "clone", "-q", source, self.root], env=identity(user), check=True
            )
        else:
            self.weir("init")

    def weir(self, *args, status=0):
        return weir(*args, "--store", self.root, status=status, env=identity(self.user))

    def git(self, *args, status=0):
        done = subprocess.run(
            ["git", *map(str, args)],
            cwd=self.root,
            env=os.environ | identity(self.user),
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + (done.stderr if status else "")

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str):
            dump = yaml.safe_dump if path.endswith(".yaml") else json.dumps
            content = dump(content, indent=2, sort_keys=False)
        file.write_text(content)

    def read(self, path):
        return json.loads((self.root / path).read_text())

    def edit(self, path, **keys):
        self.write(path, self.read(path) | keys)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "--no-verify", "-m", "Edit by hand")

    def settle(self, **settings):
        self.write("weir.yaml", {"formatVersion": 1} | settings)
        self.commit()

    def branch(self, name="topic"):
        self.git("switch", "-c", name)

    def report(self, *args):
        """By default of the branch against main. The exit status must follow the errors."""
        command = [WEIR, "check", *(args or ["--base", "main"]), "--format", "json"]
        done = subprocess.run(
            [arg for arg in command if arg],
            cwd=self.root,
            env=identity(self.user),
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode in (0, 1), done.stderr
        report = json.loads(done.stdout)
        assert done.returncode == bool(counted(report, "error"))
        return report

    def errors(self, *args):
        return counted(self.report(*args), "error")

    def warnings(self, *args):
        return counted(self.report(*args), "warning")

    def finding(self, rule, *args):
        (found,) = (f for f in self.report(*args)["findings"] if f["rule"] == rule)
        return found


WHOLE = ""  # `weir check` without options


def counted(report, severity):
    found = report["findings"]
    return sorted(f["rule"] for f in found if f["severity"] == severity and not f["exemption"])


def with_orders(folder, **settings):
    """A store whose main has orders-value@1, on a new branch."""
    store = Clone(folder)
    store.add("orders-value", V1)
    if settings:
        store.settle(**settings)
    store.branch()
    return store
