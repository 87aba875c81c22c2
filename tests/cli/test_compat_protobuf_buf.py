"""Weir against buf, on buf's own cases. buf compares modules, so each type is compared by name."""

import itertools
import json
import os
import re
import subprocess

import pytest
from google.protobuf.message_factory import GetMessageClass

from support.paths import CORPUS, needs_corpus
from support.protobuf_wire import arrives, compile_files, fields_of, samples
from support.verdicts import compare

CASES = CORPUS / "compatibility/buf"
pytestmark = needs_corpus

# What Confluent documents as incompatible, even where every value arrives.
DOCUMENTED = {"field_kind_changed", "field_named_type_changed", "field_numeric_label_changed"}


def buf_findings(case, scratch):
    """As (a type's short name, number)."""
    config = json.dumps({"version": "v2", "breaking": {"use": ["WIRE"]}})
    command = ["buf", "breaking", CASES / "current" / case, "--against", CASES / "previous" / case]
    result = subprocess.run(
        [*command, "--config", config, "--error-format", "json"],
        env=os.environ | {"BUF_CACHE_DIR": str(scratch)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode in (0, 100), result.stderr
    texts = [json.loads(line)["message"] for line in result.stdout.splitlines()]
    return {
        (
            re.search(r'(?:on message|on enum|^Message) "([\w.]+)"', text)[1].split(".")[-1],
            int(re.search(r'"(\d+)"', text)[1]),
        )
        for text in texts
    }


def weir_findings(case, old, new):
    """For the type's own fields: the rule and direction of each finding, by number."""
    sides = [("previous", old), ("current", new)]
    files = [CASES / side / case / declared.file.name for side, declared in sides]
    report = compare(*files, "--name", old.full_name)
    if not hasattr(old, "fields"):
        renumbered = {
            value.number: {("enum_const_renumbered", "BACKWARD")}
            for value in old.values
            if new.values_by_name.get(value.name, value).number != value.number
        }
        assert report.rules() == ({"enum_const_renumbered"} if renumbered else set())
        return renumbered
    # A name is NEW's if both have it. Of two extensions with one name, the first keeps it.
    numbers = {
        field.name: number
        for side in (old, new)
        for number, field in sorted(fields_of(side).items(), reverse=True)
    }
    found = {}
    for direction in ("BACKWARD", "FORWARD"):
        for path, rule in report.findings(direction):
            if own := re.fullmatch(r"(\w+)(\[\]|\{\w*\})?", path):
                found.setdefault(numbers[own[1]], set()).add((rule, direction))
    return found


def stay_together(writer, reader, number):
    """Whether the field arrives beside any other scalar that the writer can set with it."""
    field = fields_of(writer)[number]
    for other in writer.fields if field in writer.fields and is_plain(field) else []:
        if is_plain(other) and other.number in reader.fields_by_number:
            values = {f.name: samples(f)[0] for f in (other, field)}
            if other.containing_oneof and other.containing_oneof == field.containing_oneof:
                values = {field.name: samples(field)[0]}
            data = GetMessageClass(writer)(**values).SerializePartialToString()
            if GetMessageClass(reader).FromString(data).ByteSize() != len(data):
                return False
    return True


def is_plain(field):
    return not field.is_repeated and not field.message_type


def loses_nothing(old, new, number):
    return all(
        arrives(writer, reader, number) and stay_together(writer, reader, number)
        for writer, reader in itertools.permutations([old, new])
        if number in fields_of(writer)
    )


def shows_loss(writer, reader, number, rule):
    if rule != "field_number_changed":
        return not arrives(writer, reader, number)
    fields = [fields_of(side).get(number) for side in (writer, reader)]
    # Each side has the name, under a number of its own.
    names = {f.name for f in fields if f} & set(writer.fields_by_name) & set(reader.fields_by_name)
    return any(writer.fields_by_name[n].number != reader.fields_by_name[n].number for n in names)


@pytest.mark.parametrize("case", sorted(folder.name for folder in CASES.glob("previous/*")))
def test_each_difference_from_buf_is_justified(case, tmp_path):
    olds, news = (compile_files(CASES / side / case, tmp_path) for side in ("previous", "current"))
    by_buf = buf_findings(case, tmp_path)
    tally = {"both": 0, "buf alone": 0, "Weir alone": 0}
    for name in olds.keys() & news.keys():
        old, new = olds[name], news[name]
        found = weir_findings(case, old, new)
        flagged = {number for short_name, number in by_buf if short_name == old.name}
        by_buf -= {(old.name, number) for number in flagged}
        tally["both"] += len(flagged & found.keys())
        for number in flagged - found.keys():
            tally["buf alone"] += 1
            # An open enum keeps numbers that it has no name for.
            assert loses_nothing(old, new, number) if hasattr(old, "fields") else not new.is_closed
        for number in found.keys() - flagged:
            tally["Weir alone"] += 1
            for rule, direction in found[number]:
                writer, reader = (old, new) if direction == "BACKWARD" else (new, old)
                assert rule in DOCUMENTED or shows_loss(writer, reader, number, rule), (name, rule)
    print(case, tally)
    # Custom options describe no data.
    assert {short_name for short_name, _ in by_buf} <= {"FieldOptions"}


def test_removed_messages_are_found():
    files = [
        CASES / side / "breaking_message_no_delete/1.proto" for side in ("previous", "current")
    ]
    report = compare(*files)
    removed = ["a.Two", "a.Three.Four.Five", "a.Three.Seven"]
    assert report.findings() == {(name, "message_removed") for name in removed}
