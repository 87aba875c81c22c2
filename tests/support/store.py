import json
import os
import subprocess

from support.cli import weir

# No identity and no settings, whoever runs the tests.
NO_GIT_CONFIG = {"HOME": "/nonexistent", "XDG_CONFIG_HOME": "/nonexistent"}


def record(*fields, **more):
    return {"type": "record", "name": "R", "fields": list(fields), **more}


def field(name, kind="int", **more):
    return {"name": name, "type": kind, **more}


class Store:
    """A store in `folder`/store, driven through the binary and inspected with real git."""

    def __init__(self, folder, init=True):
        self.folder = folder
        self.root = folder / "store"
        if init:
            self.weir("init")

    def weir(self, *args, status=0):
        return weir(*args, "--store", self.root, status=status, env=NO_GIT_CONFIG)

    def json(self, *args, status=0):
        return json.loads(self.weir(*args, "--format", "json", status=status).stdout)

    def file(self, schema, name="schema.json"):
        path = self.folder / name
        path.write_text(json.dumps(schema))
        return path

    def add(self, subject, schema, *args, status=0):
        return self.json("add", self.file(schema), f"--subject={subject}", *args, status=status)

    def add_error(self, subject, schema, *args):
        """The message of an add that cannot run. It must leave no trace."""
        before = self.state()
        result = self.weir("add", self.file(schema), f"--subject={subject}", *args, status=2)
        assert self.state() == before
        return result.stderr

    def git(self, *args):
        return subprocess.run(
            ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *map(str, args)],
            cwd=self.root,
            env=os.environ | NO_GIT_CONFIG,
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    def describe(self, folder, **keys):
        """Commits keys to a subject's subject.json, as a person would."""
        file = self.root / folder / "subject.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | keys, indent=2))
        self.git("commit", "-qm", "Describe a subject", file)

    def commits(self):
        return int(self.git("rev-list", "--count", "HEAD"))

    def state(self):
        tree = [p for p in self.root.rglob("*") if ".git" not in p.relative_to(self.root).parts]
        return (
            self.git("rev-parse", "HEAD"),
            self.git("ls-files", "--stage"),
            {path: path.read_bytes() if path.is_file() else None for path in tree},
            sorted(path.name for path in (self.root / ".git").glob("*.lock")),
        )

    def assert_sound(self):
        self.git("fsck", "--strict")
        # First, because unlike status it trusts the file times in the index.
        assert self.git("diff-index", "--name-only", "HEAD") == ""
        assert self.git("status", "--porcelain", "--ignored") == ""
