"""Type mappings in weir.yaml, and --naming."""

import io
import json

import fastavro
import pytest

from support.cli import weir
from support.json_schemas import inspect, only, outline, save
from support.store import field, record


@pytest.fixture
def convert(tmp_path):
    """Converts in a folder whose weir.yaml has `mappings`. Gives the output and its losses."""

    def run(source, target, *mappings, flags=()):
        save(tmp_path, "weir.yaml", {"formatVersion": 1, "typeMappings": list(mappings)})
        text = source.startswith("CREATE") if isinstance(source, str) else False
        file = save(tmp_path, "in.sql" if text else "in", source)
        weir("convert", file, "--to", target, "-o", "out", "--losses", "lost", *flags, cwd=tmp_path)
        losses = json.loads((tmp_path / "lost").read_text())
        return tmp_path / "out", {f"{loss['path']} {loss['lost']}" for loss in losses}

    return run


@pytest.mark.parametrize(
    ("column", "written", "default", "narrows"),
    [
        ("int DEFAULT 7", "int64", 7, False),
        ("bigint DEFAULT 7", "int32", 7, True),
        ("int DEFAULT 7", "float64", 7, False),
        ("bigint DEFAULT 7", "float64", 7, True),
        ("int DEFAULT 7", "decimal(12,2)", "7.00", False),
        ("int DEFAULT 7", "decimal(11,2)", "7.00", True),
        ("numeric(5,2) DEFAULT 1.25", "decimal(9,1)", None, True),
        ("numeric(5,2) DEFAULT 1.25", "string", "1.25", False),
        ("bigint DEFAULT 5000000000", "int32", None, True),
        ("date DEFAULT '2024-02-29'", "timestamp", "2024-02-29T00:00:00", False),
        (
            "timestamp DEFAULT '2024-02-29 01:02:03'",
            "timestamptz",
            "2024-02-29T01:02:03+00:00",
            True,
        ),
        ("uuid", "string", None, False),
        ("bytea", "string", None, True),
    ],
)
def test_a_mapping_carries_the_default_and_says_if_it_narrows(
    convert, column, written, default, narrows
):
    mapping = {
        "from": "sql",
        "sourceType": column.split()[0].partition("(")[0].upper(),
        "as": written,
    }
    output, losses = convert(
        f"CREATE TABLE t (c {column});", "avro", mapping, flags=["--dialect", "postgresql"]
    )
    c = only(output)["c"]
    assert (c["type"], c.get("default"), "c type" in losses) == (written, default, narrows)
    assert ("c default" in losses) == ("DEFAULT" in column and default is None)


def test_the_first_mapping_whose_conditions_hold_is_taken(convert):
    mappings = [
        {"from": "protobuf", "type": "int32", "as": "boolean"},
        {"toDialect": "mysql", "type": "int32", "as": "string(11)"},
        {"to": "spark", "type": "int32", "as": "float64"},
        {"type": "int32", "as": "int64"},
    ]
    source = record(field("n"))
    assert outline(only(convert(source, "spark", *mappings)[0])) == "n:float64"
    assert "bigint" in convert(source, "sql", *mappings)[0].read_text().lower()
    output, _ = convert(source, "sql", *mappings, flags=["--to-dialect", "mysql"])
    assert "varchar(11)" in output.read_text().lower()


@pytest.mark.parametrize(
    "target",
    ["avro", "iceberg", "spark", "protobuf", "jsonschema", "sql", "parquet", "bigquery", "odcs"],
)
def test_a_mapping_also_holds_within_one_format(convert, tmp_path, target):
    source = record(field("n", "long"), field("ns", {"type": "array", "items": "long"}))
    own = convert(source, target)[0].rename(tmp_path / "own")
    save(
        tmp_path,
        "weir.yaml",
        {"formatVersion": 1, "typeMappings": [{"type": "int64", "as": "string"}]},
    )
    weir("convert", own, "--to", target, "-o", "again", cwd=tmp_path)
    fields = only(tmp_path / "again")
    assert (fields["n"]["type"], fields["ns[]"]["type"]) == ("string", "string")


def test_a_mapped_type_that_the_target_lacks_gets_its_stand_in(convert):
    source = {
        "type": "struct",
        "fields": [{"id": 1, "name": "n", "required": True, "type": "long"}],
    }
    output, losses = convert(source, "iceberg", {"type": "int64", "as": "int8"})
    assert (outline(only(output)), losses) == ("n:int32", {"n type"})


def test_avro_can_be_asked_for_local_timestamps(convert):
    table = (
        "CREATE TABLE t (at timestamp(3) NOT NULL DEFAULT '1970-01-01 00:00:01', z timestamptz);"
    )
    output, losses = convert(
        table, "avro", {"to": "avro", "type": "timestamp", "as": "local-timestamp"}
    )
    at, zoned = json.loads(output.read_text())["fields"]
    assert (at["type"], at["default"]) == (
        {"type": "long", "logicalType": "local-timestamp-millis"},
        1000,
    )
    assert zoned["type"][1]["logicalType"] == "timestamp-micros"
    assert not losses


def test_mapping_recursion_away_lets_a_table_hold_the_schema(convert):
    output, losses = convert(
        record(field("next", ["null", "R"])), "spark", {"type": "ref", "as": "variant"}
    )
    assert (outline(only(output)), losses) == ("next:variant?", {"next type"})


def test_branches_that_become_alike_are_merged(convert):
    source = record(
        field("u", ["int", "long", "null"]),
        field("l", {"type": "array", "items": "float"}, default=[0.5]),
    )
    output, _ = convert(
        source, "avro", {"type": "int32", "as": "int64"}, {"type": "float32", "as": "string"}
    )
    u, strings = fastavro.parse_schema(json.loads(output.read_text()))["fields"]
    assert (u["type"], strings["default"]) == (["long", "null"], ["0.5"])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{typ: uuid, as: string}", "line 3: unknown key 'typ'; did you mean 'type'?"),
        ("{type: uuid, as: strng}", "unknown type 'strng'; did you mean 'string'?"),
        ("{to: avr, type: uuid, as: string}", "did you mean 'avro'?"),
        ("{to: mysql, type: uuid, as: string}", "write toDialect"),
        ("{toDialect: postgres, type: uuid, as: string}", "did you mean 'postgresql'?"),
        ("{type: uuid, as: decimal(9,2)}", "quote a type that holds a comma"),
        ("{type: uuid, as: 'decimal(2,9)'}", "wrong parameters"),
        ("{type: uuid, as: struct}", "nothing can be written as 'struct'"),
        ("{type: timestamp, as: local-timestamp}", "goes with 'to: avro'"),
        ("{as: string}", "'type' or 'sourceType'"),
    ],
)
def test_a_slip_in_a_mapping_is_an_error(tmp_path, entry, message):
    save(tmp_path, "weir.yaml", f"formatVersion: 1\ntypeMappings:\n  - {entry}\n")
    file = save(tmp_path, "a.avsc", record())
    assert message in weir("convert", file, "--to", "avro", cwd=tmp_path, status=2).stderr


def test_the_stores_mappings_apply_from_anywhere_in_it(store):
    save(store.root, "weir.yaml", "formatVersion: 1\ntypeMappings: [{type: int32, as: int64}]")
    command = ["convert", store.file(record(field("n"))), "--to", "spark"]
    assert '"long"' in store.weir(*command).stdout
    assert '"long"' in weir(*command, cwd=store.root / "contracts").stdout
    assert '"integer"' in weir(*command, cwd=store.folder).stdout


NAMES = ["userID", "HTTPStatus", "order-line-2", "_id", "userIDs", "ÜberGröße", "名前", "utf8Text"]


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("snake_case", "user_id http_status order_line_2 _id user_ids über_größe 名前 utf8_text"),
        ("camelCase", "userId httpStatus orderLine2 _id userIds überGröße 名前 utf8Text"),
        ("PascalCase", "UserId HttpStatus OrderLine2 _Id UserIds ÜberGröße 名前 Utf8Text"),
        ("lower", "userid httpstatus order-line-2 _id userids übergröße 名前 utf8text"),
        ("upper", "USERID HTTPSTATUS ORDER-LINE-2 _ID USERIDS ÜBERGRÖẞE 名前 UTF8TEXT"),
    ],
)
def test_names_are_respelt(convert, style, expected):
    source = {"type": "object", "properties": {name: {"type": "string"} for name in NAMES}}
    output, _ = convert(source, "spark", flags=["--naming", style])
    fields = json.loads(output.read_text())["fields"]
    assert " ".join(f["name"] for f in fields) == expected
    assert [f["metadata"].get("original-name", f["name"]) for f in fields] == NAMES


def test_renamed_avro_reads_old_data_and_no_names_collide(convert):
    inner = record(field("zipCode"), name="Address")
    source = record(
        field("userId"),
        field("user_id"),
        field("UserID"),
        field("homeAddress", inner, default={"zipCode": 1}),
    )
    output, losses = convert(source, "avro", flags=["--naming", "snake_case"])
    renamed = json.loads(output.read_text())
    assert (renamed["fields"][3]["default"], losses) == ({"zip_code": 1}, set())
    data = io.BytesIO()
    fastavro.writer(
        data, source, [{"userId": 1, "user_id": 2, "UserID": 3, "homeAddress": {"zipCode": 4}}]
    )
    data.seek(0)
    assert list(fastavro.reader(data, renamed)) == [
        {"user_id_2": 1, "user_id": 2, "user_id_3": 3, "home_address": {"zip_code": 4}}
    ]


def test_tables_keys_and_references_follow(convert):
    tables = """CREATE TABLE "SalesPerson" (person_id int, "personId" int PRIMARY KEY);
        CREATE TABLE "OrderLine" ("soldBy" int REFERENCES "SalesPerson" ("personId"));"""
    output, _ = convert(tables, "sql", flags=["--naming", "snake_case", "--dialect", "postgresql"])
    assert '-- "sold_by" was "soldBy"' in output.read_text()
    read = inspect(output, "--from", "sql")
    assert read["sales_person"]["person_id_2"]["key_position"] == 1
    assert read["order_line"]["sold_by"]["constraints"] == {
        "references": "sales_person.person_id_2"
    }


def test_keys_of_several_columns_follow_and_a_stale_check_is_a_loss(convert):
    tables = """CREATE TABLE "A" ("xOne" int, "yOne" int,
            UNIQUE ("xOne", "yOne"), CHECK ("xOne" < "yOne"));
        CREATE TABLE "B" ("P" int, "Q" int,
            FOREIGN KEY ("P", "Q") REFERENCES "A" ("xOne", "yOne"));"""
    output, losses = convert(
        tables, "sql", flags=["--naming", "snake_case", "--dialect", "postgresql"]
    )
    written = output.read_text().replace('"', "")
    assert "UNIQUE (x_one, y_one)" in written
    assert "FOREIGN KEY (p, q) REFERENCES a (x_one, y_one)" in written
    assert "CHECK" not in written
    assert "A attributes" in losses


def test_a_shared_type_is_edited_once(convert):
    type_ = "int"
    for i in range(60):
        type_ = record(
            field("leftSide", type_), field("rightSide", f"T{i - 1}" if i else "int"), name=f"T{i}"
        )
    output, _ = convert(
        type_, "avro", {"type": "int32", "as": "int64"}, flags=["--naming", "snake_case"]
    )
    assert (output.read_text().count("right_side"), output.read_text().count('"long"')) == (60, 2)
