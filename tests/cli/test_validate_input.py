"""How `weir validate` reads files."""

import datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from support.validate import column, custom, failures

CLEAN = "id,name,price,day\n1,Zoë 😀,1234.5,2024-02-13\n2,,0.25,2024-12-31\n"
ROWS = [
    {"id": 1, "name": "Zoë 😀", "price": 1234.5, "day": "2024-02-13"},
    {"id": 2, "name": None, "price": 0.25, "day": "2024-12-31"},
]
SAVED = {
    "clean": CLEAN,
    "no last newline": CLEAN.rstrip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "german": "id;name;price;day\n1;Zoë 😀;1.234,5;13.02.2024\n2;;0,25;31.12.2024\n",
    "american": 'id,name,price,day\n1.0,Zoë 😀,"1,234.50",2/13/2024\n2,,.25,12/31/2024\n',
    "title": 'sep=,\nThe "price list\n,,,\n' + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,,\n  \n\n"),
    "header case": CLEAN.replace("id,name", " ID,Name"),
    "header words": CLEAN.replace("name", "Na Me"),
    "padded": CLEAN.replace(",", ", "),
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
}


@pytest.fixture
def shop(folder):
    columns = [("id", "integer"), ("name", "string"), ("price", "number"), ("day", "date")]
    folder.contract(*(column(*each) for each in columns))
    return folder


@pytest.mark.parametrize("way", SAVED)
def test_csv_as_people_save_it(shop, way):
    assert shop.passed(shop.save("in.csv", SAVED[way])) == ROWS


@pytest.mark.parametrize(
    ("text", "place", "option", "expected"),
    [
        ("id;price\n\n1;1.234\n", "line 3, column price", ["--decimal", "comma"], 1234),
        ("id;price\n1;1.234\n", "line 2, column price", ["--decimal", "point"], 1.234),
        ('id,price\n1,"1,234"\n', "line 2, column price", ["--decimal", "comma"], 1.234),
        (
            'name,day\n"a\nb",\nc,01/02/2024\n',
            "line 4, column day",
            ["--date-order", "dmy"],
            "2024-02-01",
        ),
        ("day\n01/02/2024\n", "line 2, column day", ["--date-order", "mdy"], "2024-01-02"),
    ],
)
def test_what_is_ambiguous_needs_an_option(shop, text, place, option, expected):
    error = shop.error(shop.save("in.csv", text))
    assert f"in.csv: {place}: " in error
    assert option[0] in error
    assert shop.passed("in.csv", *option)[-1][place.split()[-1]] == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", "id,name\n1,a\n\n2,SECRET,c\n", "line 4: the header has 2 fields"),
        ("in.csv", 'id,name\n1,a\n2,"SECRET\n3,c\n', "line 3: a quote is never closed"),
        ("in.csv", "1,SECRET\n2,b\n", "no header"),
        ("in.csv", "id,name,NAME\n", "line 1: columns 2 and 3 have the same name"),
        ("in.csv", "id,name,\n1,a,SECRET\n", "line 2: column 3 has a value"),
        ("in.csv", "id,name\n1,SECRET é\n".encode("cp1252"), "line 2: not UTF-8"),
        ("in.csv", "", "the file is empty"),
        ("in.jsonl", '{"id": 1}\n\n{"name": SECRET}\n', "line 3: not valid JSON"),
        ("in.jsonl", '["SECRET"]\n', "line 1: this is a"),
        ("in.jsonl", '{"name": "SECRET", "NAME": "b"}\n', "line 1: the key 'NAME' is there twice"),
        ("in.parquet", "id\nSECRET and more\n", "Parquet magic bytes not found"),
        ("in.txt", "id\n", "the name must end in"),
    ],
)
def test_bad_input_is_named_without_its_values(shop, name, content, message):
    error = shop.error(shop.save(name, content), "--output", "out.csv", "--rejects", "bad.csv")
    assert f"{name}: {message}" in error
    assert "SECRET" not in error
    assert shop.names() == ["c.odcs.yaml", name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_rows_and_lines_survive_the_edges_of_blocks(shop, encoding):
    names = [f"{'😀' * (i % 50)}\r\n{i}" for i in range(12_000)]
    text = "id,name\r\n" + "".join(f'{i},"{name}"\r\n' for i, name in enumerate(names))
    passed = shop.passed(shop.save("in.csv", text.encode(encoding)))
    assert [row["name"] for row in passed] == names
    assert "line 24002: " in shop.error(shop.save("in.csv", (text + "1\r\n").encode(encoding)))


def test_columns_are_written_in_the_contracts_order_and_spelling(shop):
    assert list(shop.passed(shop.save("in.csv", "DAY,name,Id\n,a,1\n"))[0]) == ["id", "name", "day"]


def test_only_an_empty_unquoted_field_is_null(shop):
    data = shop.save("in.csv", 'id,name\n1,\n2,""\n3,NULL\n4,"NULL"\n5, a \n')
    assert [row["name"] for row in shop.passed(data)] == [None, "", "NULL", "NULL", " a "]
    assert [row["name"] for row in shop.passed(data, "--null", "NULL")][2:4] == [None, "NULL"]


MONEY = {"customProperties": custom(precision=4, scale=2)}
ZONE = {"defaultTimezone": "Europe/Berlin"}


@pytest.mark.parametrize(
    ("declared", "fitting", "unfit"),
    [
        (
            column("v", "integer", {"format": "i8"}),
            {"-128": -128, "+7.0": 7},
            ["128", "1.5", "--1"],
        ),
        (column("v", "integer"), {"9223372036854775807": 2**63 - 1}, ["9223372036854775808"]),
        (
            column("v", "number"),
            {"1e3": 1000, "(2.5)": -2.5, "3-": -3, "-inf": "-Infinity"},
            ["1e999", "5%", "1 2", "+-1"],
        ),
        (column("v", "number", **MONEY), {"-1.005": -1.01, "0.004": 0}, ["99.995", "1e40", "--1"]),
        (column("v", "boolean"), {"TRUE": True, "n": False}, ["2"]),
        (column("v", "date"), {"2 Jan 2024": "2024-01-02"}, ["2023-02-29", "2024-01-02 10:00"]),
        (
            column("v", "date", {"format": "dd/MM/yyyy"}),
            {"01/02/2024": "2024-02-01"},
            ["12/31/2024"],
        ),
        (
            column("v", "timestamp", ZONE),
            {
                "2024-07-01 12:00": "2024-07-01T10:00:00.000000Z",
                "7/13/2024 1:05 PM": "2024-07-13T11:05:00.000000Z",
                "1969-12-31T23:59:59.5Z": "1969-12-31T23:59:59.500000Z",
            },
            ["noon"],
        ),
        (column("v", "time"), {"9:05": "09:05:00.000000"}, ["25:00"]),
        (column("v", None, physicalType="array<map<string,int>>"), {"[{}]": [{}]}, ["[1]", "["]),
    ],
)
def test_a_value_that_does_not_fit_fails_the_rule_type(folder, declared, fitting, unfit):
    folder.contract(declared)
    data = folder.save("in.csv", "\n".join(["v", *unfit, *fitting]))
    report = folder.report(data, "--output", "out.jsonl", "--rejects", "bad.jsonl", status=1)
    assert failures(report) == {("type", "v"): len(unfit)}
    assert [row["v"] for row in folder.rows("out.jsonl")] == list(fitting.values())
    assert [bad["row"] for bad in folder.rows("bad.jsonl")] == [f'{{"v":"{v}"}}' for v in unfit]


def test_json_values_of_which_the_contract_says_nothing_stay_as_they_are(folder):
    folder.contract(column("id", "integer"), column("any", None), column("bag", "object"))
    rows = [
        {"id": 1, "any": [1, {"a": None}], "bag": {"x": 12345678901234567890123, "y": "z"}},
        {"id": 2, "any": "text", "bag": None},
    ]
    assert folder.passed(folder.save("in.jsonl", [*rows, {"id": [3]}]), status=1) == rows


def test_parquet_in_any_of_arrows_layouts(folder):
    noon = datetime.datetime(2024, 1, 2, 12, tzinfo=datetime.UTC)
    longest = {"maxLength": 1}
    columns = {
        "category": (pa.array(["a", "bb"]).dictionary_encode(), "string", longest),
        "large": (pa.array(["a", "bb"], pa.large_string()), "string", longest),
        "view": (pa.array(["a", "bb"], pa.string_view()), "string", longest),
        "list": (pa.array([[1], []], pa.large_list(pa.int8())), "array", {"minItems": 1}),
        "big": (pa.array([1, 2**64 - 1], pa.uint64()), "integer", {"maximum": 2**63}),
        "money": (
            pa.array([Decimal(1), Decimal(-1)], pa.decimal64(9, 2)),
            "number",
            {"minimum": 0},
        ),
        "int96": (pa.array([noon, noon.replace(2030)]), "timestamp", {"maximum": "2025-01-01"}),
    }
    table = pa.table({name: values for name, (values, *_) in columns.items()})
    table = table.append_column("nothing", pa.nulls(2))
    declared = [column(name, *rest) for name, (_, *rest) in columns.items()]
    folder.contract(*declared, column("nothing", "date"))
    data = folder.save("in.parquet", table, use_deprecated_int96_timestamps=True)
    report = folder.report(data, "--output", "out.parquet", status=1)
    assert {name: count for (_, name), count in failures(report).items()} == dict.fromkeys(
        columns, 1
    )
    assert folder.rows("out.parquet") == table.to_pylist()[:1]


@pytest.mark.parametrize(
    ("name", "content"),
    [("in.csv", "id\n"), ("in.jsonl", ""), ("in.parquet", pa.table({"id": pa.array([], "int64")}))],
)
def test_a_file_without_rows(folder, name, content):
    folder.contract(column("id", "integer", primaryKey=True))
    assert folder.report(folder.save(name, content), "--output", "out.parquet")["rows"] == 0
    assert folder.rows("out.parquet") == []
