import json
import os
import pty
import subprocess

import pytest
import yaml
from markdown_it import MarkdownIt

from support.cli import weir
from support.compare import Comparer
from support.paths import ROOT, WEIR
from support.store import field, record

TABLE = {
    "type": "struct",
    "fields": [
        {"name": "id", "type": "long", "nullable": False, "metadata": {}},
        {"name": "name", "type": "string", "nullable": True, "metadata": {}},
        {"name": "note", "type": "string", "nullable": True, "metadata": {}},
    ],
}


TOPIC = record(
    {"name": "id", "type": "int"},
    {"name": "name", "type": ["null", "string"]},
    {"name": "tier", "type": "string", "default": "basic"},
)


@pytest.fixture
def compare(tmp_path):
    return Comparer(tmp_path)


def test_a_table_against_a_topic_as_text(compare):
    assert compare(TABLE, TOPIC, status=1) == (
        "OLD  old.json (spark)\n"
        "NEW  new.json (avro)\n"
        "\n"
        "FIELD  OLD      NEW     IMPACT    CHANGE\n"
        "id     int64    int32   BREAKING  type changed\n"
        "tier   -        string  LOW       added\n"
        "note   string?  -       LOW       removed\n"
        "\n"
        "id: NEW's int32 cannot read OLD's int64. Keep the wider type. [type_narrowed, backward]\n"
        "\n"
        "FORWARD_COMPATIBLE: fails mode BACKWARD. 3 of 4 fields changed.\n"
    )


def test_a_table_against_a_topic_as_data(compare):
    report = json.loads(compare(TABLE, TOPIC, "--format", "json", status=1))
    assert report == yaml.safe_load(compare(TABLE, TOPIC, "--format", "yaml", status=1))
    assert report["comparison"]["source1"]["file"] == "old.json"
    assert report["compatibility"] == "FORWARD_COMPATIBLE"
    assert "wire_compatibility" not in report
    keys = ["field", "change", "source1_type", "source2_type", "compatible", "impact"]
    assert [[diff[key] for key in keys] for diff in report["field_diffs"]] == [
        ["id", "TYPE_CHANGED", "int64", "int32", False, "BREAKING"],
        ["name", "NONE", "string", "string", True, "NONE"],
        ["tier", "ADDED", None, "string", True, "LOW"],
        ["note", "REMOVED", "string", None, True, "LOW"],
    ]
    assert report["field_diffs"][0]["recommendation"] in report["recommendations"][0]
    summary = report["summary"]
    assert summary.pop("breaking_changes") == 1
    assert summary.pop("total_fields") == sum(summary.values()) == 4


@pytest.mark.parametrize(
    ("mode", "widening", "narrowing"),
    [
        ("NONE", 0, 0),
        ("backward", 0, 1),
        ("BACKWARD_TRANSITIVE", 0, 1),
        ("FORWARD", 1, 0),
        ("FORWARD_TRANSITIVE", 1, 0),
        ("FULL", 1, 1),
        ("FULL_TRANSITIVE", 1, 1),
    ],
)
def test_the_mode_decides_the_exit_status(compare, mode, widening, narrowing):
    compare("int", "long", "--mode", mode, status=widening)
    compare("long", "int", "--mode", mode, status=narrowing)


def test_meaning_decides_even_if_the_wire_agrees(compare):
    old, new = ({"type": "long", "logicalType": t} for t in ("timestamp-micros", "time-micros"))
    assert "INCOMPATIBLE in meaning (FULLY_COMPATIBLE on the wire)" in compare(old, new, status=1)


def test_stored_versions_compare_with_each_other_and_with_files(store):
    store.add("orders-value", record({"name": "id", "type": "int"}))
    store.add("orders-value", record({"name": "id", "type": "long"}))
    report = store.json("compare", "orders-value@1", ":.default:orders-value")
    assert report["compatibility"] == report["wire_compatibility"] == "BACKWARD_COMPATIBLE"
    source = {"platform": "kafka", "subject": "orders-value", "version": 2, "format": "avro"}
    assert report["comparison"]["source2"] == source
    text = store.weir("compare", "orders-value", store.file(TOPIC), status=1).stdout
    assert text.startswith("OLD  orders-value@2 (avro)")


def test_what_is_neither_file_nor_subject_says_both(store):
    store.add("orders", "int")
    assert (
        "no such file, and the store has no subject" in store.weir("inspect", "x", status=2).stderr
    )
    assert "no version 3" in store.weir("inspect", "orders@3", status=2).stderr


def test_a_finding_has_rule_path_direction_and_recommendation(compare):
    report = compare.report(record(field("a", "long")), record(field("a")), mode="FULL", status=1)
    assert report["field_diffs"][0]["findings"] == [
        {
            "rule": "type_narrowed",
            "path": "a",
            "direction": "BACKWARD",
            "on_wire": True,
            "detail": "NEW's int32 cannot read OLD's int64",
            "recommendation": "Keep the wider type.",
        }
    ]
    text = compare(record(field("a", "long")), record(field("a")), status=1)
    assert 'A record that OLD can write and NEW cannot read:\n  {"a":4294967296}\n' in text


def test_a_transitive_mode_names_the_earlier_version_that_fails(store):
    store.add("s", record(field("k"), field("x")))
    store.add("s", record(field("k")))
    store.add("s", record(field("k", "long")))
    new = store.file(record(field("k", "long"), field("x", "string", default="")))
    assert "earlier_versions" not in store.json("compare", "s", new)
    transitive = ["compare", "s", new, "--mode", "BACKWARD_TRANSITIVE"]
    report = store.json(*transitive, status=1)
    assert (report["compatible"], report["compatibility"]) == (False, "INCOMPATIBLE")
    assert [(v["version"], v["compatible"]) for v in report["earlier_versions"]] == [
        (2, True),
        (1, False),
    ]
    assert report["failed_versions"] == [report["witness_version"]] == [1]
    assert report["recommendations"][0].startswith("With s@1 as OLD: x: ")
    assert "With s@1 as OLD:\nx: " in store.weir(*transitive, status=1).stdout
    assert "With `s@1` as OLD" in store.weir(*transitive, "--format", "markdown", status=1).stdout


def test_a_transitive_mode_counts_no_later_version(store):
    store.add("s", "int", "--mode", "NONE")
    store.add("s", "long")
    store.add("s", "string")
    store.weir("compare", "s@2", store.file("long"), "--mode", "BACKWARD_TRANSITIVE")
    for mode in ["FORWARD_TRANSITIVE", "FULL_TRANSITIVE"]:
        report = store.json("compare", "s@2", store.file("long"), "--mode", mode, status=1)
        assert report["failed_versions"] == [1]


def test_colour_is_for_a_terminal(compare, tmp_path):
    def on_terminal(*flags, **variables):
        ours, theirs = pty.openpty()
        env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
        command = [WEIR, "compare", "old.json", "new.json", *flags]
        subprocess.run(command, stdout=theirs, cwd=tmp_path, env=env, check=False)
        os.close(theirs)
        with open(ours, "rb") as terminal:
            return terminal.read1().decode()

    assert "\x1b" not in compare(TABLE, TOPIC, status=1)
    assert "\x1b[31mid " in compare(TABLE, TOPIC, "--color", "always", status=1)
    assert "\x1b[31mid " in on_terminal()
    assert "\x1b" not in on_terminal(NO_COLOR="1") + on_terminal("--color", "never")
    assert "\x1b" not in on_terminal("--color", "always", "--format", "json")


def test_names_stay_text_in_markdown(compare):
    names = ["a|b", "<img src=x>", "[x](y)", "*b*", "``", "two\nlines", "@all", "a\\|b"]
    old = {"type": "struct", "fields": []}
    new = old | {"fields": [{"name": n, "type": "long", "nullable": False} for n in names]}
    text = compare(old, new, "--format", "markdown", status=1)
    html = MarkdownIt("commonmark").enable("table").render(text)
    assert html.count("<td>") == 5 * len(names)
    assert html.count("<li>") == html.count("<strong>BREAKING") == len(names)
    assert "<code>a|b</code>" in html
    assert not any(markup in html for markup in ["<img", "<a ", "<em>", "for @all"])


def test_rules_can_be_looked_up():
    (rule,) = json.loads(weir("rules", "missing_symbol", "--format", "json").stdout)["rules"]
    assert rule["forward_recommendation"] in weir("rules", "general").stdout
    assert "did you mean 'missing_symbol'" in weir("rules", "mising_symbol", status=2).stderr


def test_the_rule_reference_is_what_the_tables_hold(pytestconfig):
    page, text = ROOT / "docs/rules.md", weir("rules", "--format", "markdown").stdout
    if pytestconfig.getoption("--update-docs"):
        page.write_text(text)
    assert page.read_text() == text, "run ./dev test cli -k rule_reference --update-docs"
