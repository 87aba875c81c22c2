"""What the acceptance suite needs of a platform, real or mocked."""

import json
from contextlib import contextmanager
from dataclasses import dataclass, field

import yaml

from support.cli import weir
from support.store import NO_GIT_CONFIG


@dataclass
class Column:
    name: str
    kind: str = "string"  # or long, decimal: (7,3), or nested: a list of {p: decimal(7,3), q: int}
    required: bool = False
    comment: str = ""
    key: bool = False
    tags: dict = field(default_factory=dict)


@dataclass
class Table:
    name: str
    columns: list = field(default_factory=lambda: [Column("id", "long", required=True)])
    comment: str = ""
    tags: dict = field(default_factory=dict)


class Platform:
    """An empty catalog and schema on a server. It ignores what it cannot hold of a Table.

    A mock's listings give at most two items a page, and always an empty page on the way.
    """

    type = ""  # of the source
    platform = ""  # in the store
    holds_tables = True
    # What it can say, of: nested nullability comments keys column_tags table_comment table_tags
    keeps = frozenset()
    faults = ()  # of: throttle drop expire
    has_tls = False
    types = (("long", "int64"), ("int", "int32"), ("decimal", "decimal(7,3)"))  # as they read back
    namespace = ""  # "catalog.schema"
    # Methods, where the platform allows them.
    spoil = None  # leaves a table listed, and unreadable
    refuse_credentials = None  # has those in `env` be wrong

    @classmethod
    @contextmanager
    def start(cls):
        """What its instances share, for the whole run."""
        yield None

    def __init__(self, shared, folder, tls=None):
        """`tls` is receivers.self_signed, if it has_tls."""
        self.settings = {}  # of the source, without name and type
        self.env = {}  # the secrets

    def close(self):
        pass

    def subject(self, table):
        return f"{self.namespace}.{self.fold(table)}"

    def fold(self, name):
        """A name as the platform keeps it."""
        return name

    def put(self, table):
        """Creates or replaces it."""
        raise NotImplementedError

    def drop(self, name):
        raise NotImplementedError

    def inject(self, fault):
        """Has the next scan meet the fault. Returns a function that says whether it has."""
        raise NotImplementedError

    def fail_midway(self):
        """From now on it fails for good after the start of a scan."""
        raise NotImplementedError


class Connected:
    """A store with the platform as its source `src`."""

    def __init__(self, store, platform, **settings):
        self.store, self.platform = store, platform
        self.configure(**settings)

    def configure(self, root=None, **settings):
        source = {"name": "src", "type": self.platform.type} | self.platform.settings | settings
        source = {key: value for key, value in source.items() if value is not None}
        config = {"formatVersion": 1, "sources": [source]} | (root or {})
        (self.store.root / "weir.yaml").write_text(yaml.safe_dump(config))
        self.store.git("commit", "--allow-empty", "-qam", "Configure the source")

    def weir(self, *args, status=0):
        env = NO_GIT_CONFIG | self.platform.env
        result = weir(*args, "--store", self.store.root, status=status, env=env)
        for secret in self.platform.env.values():
            assert secret not in result.stdout + result.stderr
        return result

    def json(self, *args, status=0):
        return json.loads(self.weir(*args, "--format", "json", status=status).stdout)

    def scan(self, *args, status=0):
        """The outcome of each subject that is not unchanged. The whole report is in `report`."""
        self.report = self.json("import", "src", *args, status=status)
        return {each["subject"]: each["outcome"] for each in self.report["objects"]}

    def folder(self, table):
        wanted = self.platform.subject(table)
        files = (self.store.root / "SCHEMASTORE").rglob("subject.json")
        return next(f.parent for f in files if json.loads(f.read_text())["subject"] == wanted)

    def metadata(self, table):
        """Of the latest version, with subject.json laid over it."""
        folder = self.folder(table)
        latest = max(folder.glob("v*/metadata.json"), key=lambda file: int(file.parent.name[1:]))
        return json.loads(latest.read_text()) | json.loads((folder / "subject.json").read_text())

    def edit(self, table, **keys):
        self.store.describe(self.folder(table), **keys)

    def fields(self, table):
        schemas = self.json("inspect", self.platform.subject(table))["schemas"]
        return {each["path"]: each for each in schemas[0]["fields"]}
