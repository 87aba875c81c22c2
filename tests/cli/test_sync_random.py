"""After random changes to both sides, a sync does no harm, and a second one nothing."""

import copy
import random

from support.sources.unity import UnityDatabricks, UnityOpenSource
from support.store import field, record
from support.unity.spark_types import parse_fields, plain
from support.unity.syncing import Syncing

TABLES = ["a", "b", "c"]
TYPES = ["INT", "STRING", "DECIMAL(7,3)", "ARRAY<INT>", "STRUCT<p: INT, q: STRING>"]
OPTIONS = [
    [],
    [],
    ["--direction", "pull"],
    ["--direction", "push"],
    ["--prefer", "git"],
    ["--prefer", "source"],
]


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(30 if metafunc.config.getoption("--full") else 2))


def changed(fields, dice):
    fields = copy.deepcopy(fields)
    members = dice.choice(
        [fields, fields, *(f["type"]["fields"] for f in fields if "fields" in f["type"])]
    )
    one, name = dice.choice(members), f"c{dice.randrange(6)}"
    match dice.choice(["add", "add", "drop", "retype", "null", "comment", "move"]):
        case "add" if name not in [each["name"] for each in members]:
            members.insert(
                dice.randint(0, len(members)), *parse_fields(f"{name} {dice.choice(TYPES)}")
            )
        case "drop" if len(members) > 1:
            members.remove(one)
        case "retype":
            one["type"] = dice.choice(["long", "long", "string"])
        case "null":
            one["nullable"] = not one["nullable"]
        case "move":
            dice.shuffle(members)
        case _:
            one["metadata"]["comment"] = name
    return fields


def columns_of(mock):
    return {(name, each["name"]) for name, table in mock.tables.items() for each in table.fields}


class World:
    def __init__(self, source, dice):
        self.source, self.dice = source, dice
        self.proposed = {}  # since the last sync that settled the table
        self.linked = False

    def current(self, table):
        is_there = self.source.platform.subject(table) in self.source.mock.tables
        return self.source.live(table) if is_there else parse_fields("id BIGINT NOT NULL, n INT")

    def change_source(self, table):
        stored = self.source.mock.tables.get(name := self.source.platform.subject(table))
        if stored is None:
            formats = ["DELTA", "ICEBERG"] if hasattr(self.source.mock, "warehouse") else ["DELTA"]
            self.source.put(table, self.current(table), format=self.dice.choice(formats))
        elif self.dice.random() < 0.15:
            del self.source.mock.tables[name]
        else:
            stored.fields = changed(stored.fields, self.dice)
            stored.touch()

    def change_git(self, table):
        self.proposed[table] = changed(self.proposed.get(table) or self.current(table), self.dice)
        self.source.propose(table, self.proposed[table], "--mode", "NONE")

    def change_topic(self, _):
        names = self.dice.sample(["n", "c0", "c1", "t0", "t1"], 2)
        fields = [field(name, self.dice.choice(["int", "long"])) for name in names]
        self.source.store.add("topic-value", record(*fields), "--mode", "NONE")
        if not self.linked:
            self.source.link("topic-value", TABLES[-1])
            self.linked = True

    def sync(self):
        source, dice = self.source, self.dice
        options = dice.choice(OPTIONS) + ["--allow-drop"] * dice.randrange(2)
        columns, (_, tables) = columns_of(source.mock), source.state()
        outcomes = source.sync(*options, status=(0, 1))
        assert "failed" not in outcomes.values(), source.report
        if "--allow-drop" not in options:
            assert columns <= columns_of(source.mock)
        now = source.state()[1]
        for table in TABLES:
            name, outcome = source.platform.subject(table), outcomes.get(table)
            assert (now.get(name) != tables.get(name)) == (outcome in ("created", "altered"))
            if outcome in ("created", "altered") and table in self.proposed and table != TABLES[-1]:
                assert top(source.live(table)) == top(self.proposed[table])
            if outcome in ("created", "altered", "matched"):
                self.proposed.pop(table, None)


def top(fields):
    return [
        (
            f["name"],
            f["nullable"],
            f["metadata"].get("comment", ""),
            isinstance(f["type"], str) and f["type"],
        )
        for f in plain(fields)
    ]


def test_a_second_sync_changes_nothing(store, tmp_path, seed):
    dice = random.Random(seed)
    platform = [UnityDatabricks, UnityOpenSource][seed % 2](None, tmp_path)
    world = World(Syncing(store, platform, tags=False), dice)
    changes = [world.change_source] * 2 + [world.change_git] * 2 + [world.change_topic]
    try:
        for _ in range(8):
            for change in dice.choices(changes, k=3):
                change(dice.choice(TABLES))
            world.sync()
        store.assert_sound()
    finally:
        platform.close()
