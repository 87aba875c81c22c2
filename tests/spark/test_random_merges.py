"""Random merges give the table that plain Delta writes from clean, tokenized rows.

The model below decides, in Python, which clause fires for each source row and whether the row
fails. Plain Delta is then given the same merge, with the failed rows neutralised and the values
tokenized by support.tokens.
"""

import random
import re
from typing import NamedTuple

import pytest

from support.spark import FF1, SIV, SSN_RULES, Table, column, settings, ssn
from support.tokens import ff1, siv

MERGES_PER_TABLE = 6
BASE = "id INT, ssn STRING, age INT, home STRUCT<street: STRING, zip: INT>"
EVOLVED = BASE.replace("zip: INT", "zip: INT, floor: INT") + ", card STRING"
CONTRACT = [
    column("id", "integer", required=True),
    column("ssn", "string", FF1, options=SSN_RULES),
    column("age", "integer", options={"minimum": 0}),
    column(
        "home",
        "object",
        properties=[
            column("street", "string", SIV, options={"maxLength": 6}),
            column("zip", "integer", options={"minimum": 1}),
            column("floor", "integer", options={"maximum": 9}),
        ],
    ),
    column("card", "string", FF1, options={"minLength": 8}),
]
FEATURES = {
    "delta.enableDeletionVectors": "true",
    "delta.enableChangeDataFeed": "true",
    "delta.columnMapping.mode": "name",
}


def pytest_generate_tests(metafunc):
    tables = 36 if metafunc.config.getoption("--full") else 4
    metafunc.parametrize("seed", [pytest.param(0, marks=pytest.mark.quick), *range(1, tables)])


class Source(NamedTuple):
    id: int | None
    ssn: str | None
    age: int | None
    home: tuple | None
    card: str | None


def good_ssn(value):
    return value is None or re.fullmatch(r"\d{3}-\d\d-\d{4}", value) is not None


def good_age(value):
    return value is None or value >= 0


def good_street(home):
    return home is None or home[0] is None or len(home[0]) <= 6


def good_zip(home):
    return home is None or home[1] is None or home[1] >= 1


def good_home(home):
    return good_street(home) and good_zip(home) and (home is None or len(home) < 3 or home[2] <= 9)


def good_row(s, _=None):
    good_card = s.card is None or len(s.card) >= 8
    return (
        s.id is not None and good_ssn(s.ssn) and good_age(s.age) and good_home(s.home) and good_card
    )


# SQL, and the same in Python. `t` is the target's row as it is stored.
SOURCE_CONDITIONS = {
    "s.id % 2 = 0": lambda s, t: s.id is not None and s.id % 2 == 0,
    "s.age > 20": lambda s, t: s.age is not None and s.age > 20,
    "s.home IS NULL": lambda s, t: s.home is None,
}
MATCHED_CONDITIONS = SOURCE_CONDITIONS | {
    "t.age < s.age": lambda s, t: None not in (s.age, t.age) and t.age < s.age,
    "t.ssn <> s.ssn": lambda s, t: None not in (s.ssn, t.ssn) and t.ssn != ff1(s.ssn),
    "t.ssn <=> s.ssn": lambda s, t: t.ssn == ff1(s.ssn),
    "t.ssn IS NULL": lambda s, t: t.ssn is None,
}
MATCHED_ACTIONS = {
    "DELETE": lambda s, t: True,
    "UPDATE SET *": good_row,
    "UPDATE SET age = s.age": lambda s, t: good_age(s.age),
    "UPDATE SET age = t.age + s.age": lambda s, t: None in (s.age, t.age) or t.age + s.age >= 0,
    "UPDATE SET ssn = coalesce(s.ssn, t.ssn)": lambda s, t: good_ssn(s.ssn),
    "UPDATE SET ssn = if(t.id % 2 = 0, t.ssn, s.ssn), age = 1": lambda s, t: (
        t.id % 2 == 0 or good_ssn(s.ssn)
    ),
    "UPDATE SET home.zip = s.home.zip": lambda s, t: good_zip(s.home),
    "UPDATE SET home.street = s.home.street, age = s.age": lambda s, t: (
        good_street(s.home) and good_age(s.age)
    ),
    "UPDATE SET home = s.home": lambda s, t: good_home(s.home),
}
INSERT_ACTIONS = {
    "INSERT *": good_row,
    "INSERT (id, ssn) VALUES (s.id, s.ssn)": lambda s, t: s.id is not None and good_ssn(s.ssn),
    "INSERT (id, age, home) VALUES (s.id, s.age - 10, s.home)": lambda s, t: (
        s.id is not None and (s.age is None or s.age >= 10) and good_home(s.home)
    ),
}
NOT_BY_SOURCE = [
    "AND t.id % 3 = 0 THEN DELETE",
    "THEN UPDATE SET age = t.age + 1",
    "AND t.age > 30 THEN UPDATE SET home.zip = 5",
    "THEN DELETE",
]


class Merge:
    def __init__(self, rng, evolved):
        self.rng, self.evolved = rng, evolved
        self.matched = self.clauses(
            MATCHED_CONDITIONS, MATCHED_ACTIONS, rng.choice([0, 1, 2, 2, 3])
        )
        self.inserts = self.clauses(
            SOURCE_CONDITIONS, INSERT_ACTIONS, rng.choice([0, 1, 1, 2]) or int(not self.matched)
        )
        self.by_source = rng.choice(NOT_BY_SOURCE) if rng.random() < 0.35 else None
        self.key = rng.choice(["id", "id", "ssn"])
        self.rows = [self.row(number) for number in rng.sample(range(1, 40), 22)]

    def clauses(self, conditions, actions, count):
        chosen = self.rng.sample(sorted(conditions), count)
        if count and self.rng.random() < 0.7:
            chosen[-1] = None
        return [(condition, self.rng.choice(sorted(actions))) for condition in chosen]

    def row(self, number):
        def pick(good, bad):
            return self.rng.choices([good, None, bad], [7, 1, 1.5])[0]

        home = (
            pick(f"St {number}", "a long street"),
            pick(number, 0),
            self.rng.choice([1, 1, 1, 10]),
        )
        row = Source(
            id=pick(number, number),
            ssn=pick(ssn(number), f"1230{number:02}"),
            age=pick(self.rng.randrange(40), -self.rng.randrange(1, 30)),
            home=pick(*[home if self.evolved else home[:2]] * 2),
            card=pick("4000-1234", "400012") if self.evolved else None,
        )
        # Beside NOT MATCHED BY SOURCE, a bad join key rejects the whole merge.
        return (
            row._replace(**{self.key: {"id": number, "ssn": ssn(number)}[self.key]})
            if self.by_source
            else row
        )

    def fails(self, s, target):
        key = ff1(s.ssn) if self.key == "ssn" else s.id
        matches = [t for t in target if key is not None and t[self.key] == key]
        clauses, actions = (
            (self.matched, MATCHED_ACTIONS) if matches else (self.inserts, INSERT_ACTIONS)
        )
        for t in matches or [None]:
            fired = (
                action for when, action in clauses if when is None or MATCHED_CONDITIONS[when](s, t)
            )
            if not actions.get(next(fired, None), lambda *_: True)(s, t):
                return True
        return False

    def sql(self, gate=None):
        def when(condition):
            return "".join(f" AND ({part})" for part in (condition, gate) if part)

        clauses = [
            f"WHEN MATCHED{when(condition)} THEN {action}" for condition, action in self.matched
        ]
        clauses += [
            f"WHEN NOT MATCHED{when(condition)} THEN {action}" for condition, action in self.inserts
        ]
        return " ".join(
            clauses + [f"WHEN NOT MATCHED BY SOURCE {self.by_source}"] * bool(self.by_source)
        )

    def run(self, table, rows, gate=None):
        columns = rows if self.evolved else [row[:4] for row in rows]
        ddl = EVOLVED if self.evolved else BASE
        return table.merge(
            list(map(tuple, columns)), self.sql(gate), on=f"t.{self.key} = s.{self.key}", ddl=ddl
        )


def tokenized(row):
    home = row.home and (siv(row.home[0]), *row.home[1:])
    return row._replace(ssn=ff1(row.ssn), home=home, card=ff1(row.card))


def change_feed(table):
    feed = table.sql("SELECT * FROM table_changes('{t}', 0)")
    return sorted(repr(row[:-2]) for row in feed)


def test_a_governed_merge_equals_a_plain_one_of_clean_tokenized_rows(spark, seed):
    rng = random.Random(seed)
    features = {key: value for key, value in FEATURES.items() if rng.random() < 0.5}
    initial = [Source(n, ssn(n), n, rng.choice([None, ("Elm", n)]), None) for n in range(1, 40, 2)]
    governed = Table(spark, BASE, CONTRACT, rows=[row[:4] for row in initial], properties=features)
    plain = Table(
        spark,
        BASE,
        rows=[tokenized(row)[:4] for row in initial],
        properties=features,
        governed=False,
    )
    evolves_at = rng.randrange(2 * MERGES_PER_TABLE)
    target = plain.sql("SELECT * FROM {t}")

    for step in range(MERGES_PER_TABLE):
        merge = Merge(rng, evolved=step >= evolves_at)
        failed = [row for row in merge.rows if merge.fails(row, target)]
        # A failed row stays, doing nothing, only where its absence would count. The keys are then unique.
        kept = [row for row in merge.rows if merge.by_source or row not in failed]
        failed_keys = ", ".join(repr(getattr(tokenized(row), merge.key)) for row in failed)
        gate = f"s.{merge.key} NOT IN ({failed_keys})" if merge.by_source and failed else None
        with settings(
            spark, {"spark.databricks.delta.schema.autoMerge.enabled": str(merge.evolved)}
        ):
            counts = (
                merge.run(governed, merge.rows),
                merge.run(plain, list(map(tokenized, kept)), gate),
            )

        target, story = plain.sql("SELECT * FROM {t}"), f"step {step} on {merge.key}: {merge.sql()}"
        assert sorted(map(repr, governed.sql("SELECT * FROM {t}"))) == sorted(map(repr, target)), (
            story
        )
        assert counts[0] == counts[1], story
        audit = governed.audit()[-1]
        assert (
            sum(row["write_id"] == audit["write_id"] for row in governed.quarantine())
            == len(failed)
            == audit["rows_failed"]
        ), story

    # Delta's change feed cannot be read across a change of schema under column mapping.
    if "delta.enableChangeDataFeed" in features and "delta.columnMapping.mode" not in features:
        assert change_feed(governed) == change_feed(plain)
