# A row of a table stays on one line.
# ruff: noqa: E501
import itertools
import re

import pytest
from google.protobuf.message_factory import GetMessageClass

from support.json_schemas import save
from support.paths import ROOT
from support.protobuf_wire import arrives, compile_files
from support.verdicts import compare

PROTO2, PROTO3, EDITION = 'syntax = "proto2";', 'syntax = "proto3";', 'edition = "2023";'


def m(body, syntax=PROTO3, beside=""):
    return f"{syntax} message M {{ {body} }} {beside}"


def m2(body, beside=""):
    return m(body, PROTO2, beside)


def pair(folder, old, new):
    return save(folder, "old/m.proto", old), save(folder, "new/m.proto", new)


A, B, C = "int32 a = 1;", "int32 b = 2;", "int32 c = 3;"
N = "message N { int32 n = 1; }"

# OLD, NEW, and the findings as "path rule" when NEW reads.
REFUSED = [
    (m(A, PROTO3 + "package p;"), m(A, PROTO3 + "package q;"), " package_changed"),
    (m(N), m(""), "M.N message_removed"),
    (m("message N { message O {} }"), m(""), "M.N message_removed"),
    (m(A), m(A).replace("M {", "Other {"), " message_removed"),
    (m2(""), m2("required " + A), "a required_field_added"),
    (m2("required " + A), m2(""), "a required_field_removed"),
    (m(A + N), m("N a = 1;" + N), "a field_kind_changed"),
    (m("map<int32, int32> a = 1;"), m("repeated " + A), "a field_kind_changed"),
    (m(A), m("sint32 b = 1;"), "b field_scalar_kind_changed"),
    (m("repeated float a = 1;"), m("repeated double a = 1;"), "a[] field_scalar_kind_changed"),
    (m("map<int32, bool> a = 1;"), m("map<string, bool> a = 1;"), "a{key} field_scalar_kind_changed"),
    (m("map<int32, bool> a = 1;"), m("map<int32, float> a = 1;"), "a{} field_scalar_kind_changed"),
    (m("N a = 1;" + N), m("M a = 1;" + N), "a field_named_type_changed"),
    (m("N a = 1;" + N), m("N a = 1;" + N.replace("int32", "float")), "a.n field_scalar_kind_changed"),
    (m("M m = 2;" + A), m("M m = 2; float a = 1;"), "a field_scalar_kind_changed"),
    (m("optional " + A), m("repeated " + A), "a field_numeric_label_changed"),
    (m2("required " + A), m2("optional " + A), "a field_numeric_label_changed"),
    (m(f"oneof o {{ {A} {B} }}"), m(f"oneof o {{ {A} }}"), "b oneof_field_removed"),
    (m(f"oneof o {{ {A} {B} }}"), m(A), "b oneof_field_removed"),
    (m(f"oneof o {{ {A} }}"), m(f"oneof o {{ {B} }}"), "a oneof_field_removed"),
    (m(A + B), m(f"oneof o {{ {A} {B} }}"), "b multiple_fields_moved_to_oneof"),
    (m(f"{A} oneof o {{ {B} }}"), m(f"oneof o {{ {A} {B} }}"), "a field_moved_to_existing_oneof"),
    (m(f"oneof o {{ {A} }} oneof p {{ {B} }}"), m(f"oneof o {{ {A} {B} }}"), "b field_moved_to_existing_oneof"),
]  # fmt: skip

E = "optional E a = 1; enum E {{ {} }}".format
EXTENDED = "extensions 1 to 9;"
LET_THROUGH = [
    (m(A), m("int32 a = 2;"), "a field_number_changed"),
    (m("int64 a = 1;"), m(A), "a field_range_narrowed"),
    (m2("optional " + A), m2(E("X = 0;")), "a field_range_narrowed"),
    (m("bytes a = 1;"), m("string a = 1;"), "a field_bytes_read_as_string"),
    (m("repeated " + A), m(A), "a field_repeated_read_as_single"),
    (m("repeated N a = 1;" + N), m("N a = 1;" + N), "a field_repeated_read_as_single"),
    (m2("optional string a = 1;"), m2("required string a = 1;"), "a field_made_required"),
    (m("", EDITION), m("int32 a = 1 [features.field_presence = LEGACY_REQUIRED];", EDITION), "a required_field_added"),
    (m2("optional A a = 1; message A {}"), m2("optional group A = 1 {}"), "a field_encoding_changed"),
    (m2("optional " + A), m2("optional int32 a = 1 [default = 5];"), "a field_default_changed"),
    (m2(E("X = 0; Y = 1;")), m2(E("Y = 1; X = 0;")), "a field_default_changed"),
    (m2(E("X = 0; Y = 1;")), m2(E("X = 0;")), "a enum_const_removed"),
    (m(E("X = 0; Y = 1;")), m(E("X = 0; Y = 2;")), "a enum_const_renumbered"),
    (m2(EXTENDED, f"extend M {{ optional {A} }}"), m2(EXTENDED, "extend M { optional float a = 1; }"), "a field_scalar_kind_changed"),
]  # fmt: skip

HARMLESS = [
    (m(A), m(A + B + N)),
    (m(A + B), m(A)),
    (m(A), m("int64 renamed = 1;")),
    (m(A), m("repeated " + A)),
    (m("optional string a = 1;"), m("repeated string a = 1;")),
    (m2("required string a = 1;"), m2("optional bytes a = 1;")),
    (m(E("X = 0; Y = 1;")), m(E("X = 0;"))),
    (m2(E("X = 0; Y = 1;")), m2(E("X = 0; Z = 1;"))),
    (m(E("X = 0;")), m("optional " + A)),
    (m(A), m(f"oneof o {{ {A} {B} }}")),
    (m(f"oneof o {{ {A} {B} }} {C}"), m(C)),
    (m(f"oneof o {{ {A} {B} }}"), m(f"oneof renamed {{ {A} }} {B}")),
    (m(A), m(A + "reserved 2; option deprecated = true;", beside="service S {}")),
]


def expected(finding):
    return {tuple(finding.split(" "))}


@pytest.mark.parametrize(("old", "new", "finding"), REFUSED)
def test_what_a_registry_refuses(tmp_path, old, new, finding):
    report = compare(*pair(tmp_path, old, new))
    assert report.findings() == expected(finding)
    assert not report.passes_registry


@pytest.mark.parametrize(("old", "new", "finding"), LET_THROUGH)
def test_what_only_breaks_meaning(tmp_path, old, new, finding):
    report = compare(*pair(tmp_path, old, new))
    assert report.findings() == expected(finding)
    assert report.passes_registry
    assert not report.passes


@pytest.mark.parametrize(("old", "new"), HARMLESS)
def test_what_is_harmless(tmp_path, old, new):
    assert compare(*pair(tmp_path, old, new)).passes


def test_each_rule_of_the_table_is_tested():
    table = (ROOT / "src/compare/protobuf/rules.cc").read_text()
    rules = set(re.findall(r'^ *\{"(\w+)",', table, re.MULTILINE))
    assert rules == {finding.split(" ")[1] for *_, finding in REFUSED + LET_THROUGH}


def test_adding_a_message_or_a_member_of_a_oneof_fails_forward(tmp_path):
    files = pair(tmp_path, m(f"oneof o {{ {A} }}"), m(f"oneof o {{ {A} {B} }} {N}"))
    report = compare(*files, "--mode", "FULL")
    assert report["wire_compatibility"] == "BACKWARD_COMPATIBLE"
    assert report.findings("FORWARD") == {("b", "oneof_field_removed"), ("M.N", "message_removed")}
    assert all("Upgrade readers first" in advice for advice in report["recommendations"])


def test_every_change_of_scalar_is_judged_as_python_decodes_it(tmp_path):
    groups = [
        "int32 int64 uint32 uint64 bool Flag Signed",
        "sint32 sint64",
        "string bytes",
        "fixed32 sfixed32",
        "fixed64 sfixed64",
        "float",
        "double",
    ]
    group_of = {name: group for group in groups for name in group.split()}
    changes = list(enumerate(itertools.product(group_of, repeat=2), 1))
    enums = "enum Flag { OFF = 0; ON = 1; } enum Signed { ZERO = 0; LOW = -1; HIGH = 2; }"
    old, new = (
        m(" ".join(f"{types[side]} f{n} = {n};" for n, types in changes), beside=enums)
        for side in (0, 1)
    )
    rules = dict(compare(*pair(tmp_path, old, new)).findings())
    writer, reader = (compile_files(tmp_path / side, tmp_path)["M"] for side in ("old", "new"))
    for number, (written, read) in changes:
        rule = rules.get(f"f{number}")
        assert (rule == "field_scalar_kind_changed") == (group_of[written] != group_of[read])
        if group_of[written] == group_of[read]:
            assert (rule is None) == arrives(writer, reader, number), (written, read)


@pytest.mark.parametrize(("syntax", "is_kept"), [(PROTO2, False), (PROTO3, True)])
def test_only_a_closed_enum_loses_a_removed_constant(tmp_path, syntax, is_kept):
    files = pair(tmp_path, m(E("X = 0; Y = 1;"), syntax), m(E("X = 0;"), syntax))
    writer, reader = (compile_files(file.parent, tmp_path)["M"] for file in files)
    decoded = GetMessageClass(reader).FromString(GetMessageClass(writer)(a=1).SerializeToString())
    assert (decoded.a == 1) == is_kept
    assert compare(*files).passes == is_kept


def test_a_change_in_an_import_is_laid_at_each_field_that_leads_to_it(tmp_path):
    for side, scalar in [("old", "string"), ("new", "int32")]:
        save(tmp_path, f"{side}/c.proto", f"{PROTO3} package c; message C {{ {scalar} v = 1; }}")
        save(tmp_path, f"{side}/b.proto", f'{PROTO3} import "c.proto"; message B {{ c.C c = 1; }}')
    top = m("B b = 1;", f'{PROTO3} import "b.proto";')
    assert compare(*pair(tmp_path, top, top)).findings() == {
        ("b.c.v", "field_scalar_kind_changed"),
        ("b.c", "field_named_type_changed"),
        ("b", "field_named_type_changed"),
    }


def test_an_imported_message_may_change_its_package(tmp_path):
    for side in ("old", "new"):
        save(tmp_path, f"{side}/n.proto", f"{PROTO3} package {side}.v1; {N}")
    old, new = (m(f"{side}.v1.N a = 1;", f'{PROTO3} import "n.proto";') for side in ("old", "new"))
    assert compare(*pair(tmp_path, old, new))["compatibility"] == "FULLY_COMPATIBLE"


def test_a_name_narrows_the_verdict_to_that_message(tmp_path):
    files = pair(tmp_path, m(A, beside=N), m(A, beside=N.replace("int32", "string")))
    assert compare(*files, "--name", "M").passes
    assert compare(*files, "--name", "N").findings() == {("n", "field_scalar_kind_changed")}


def test_all_messages_of_a_file_are_judged(tmp_path):
    files = pair(
        tmp_path, m(A, beside=N + "message O {}"), m(A, beside=N.replace("int32", "float"))
    )
    assert compare(*files).findings() == {
        ("N.n", "field_scalar_kind_changed"),
        ("O", "message_removed"),
    }


def test_fan_out_takes_no_time(tmp_path):
    def file(leaf):
        levels = (f"message L{i} {{ L{i + 1} a = 1; L{i + 1} b = 2; }}" for i in range(60))
        return f"{PROTO3} {' '.join(levels)} message L60 {{ {leaf} v = 1; }}"

    report = compare(*pair(tmp_path, file("int64"), file("int32")), "--name", "L0")
    assert ("a." * 60 + "v", "field_range_narrowed") in report.findings()
