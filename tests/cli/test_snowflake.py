"""What is particular to the Snowflake connector, against a mock of the SQL API."""

import jwt
import pytest
import sqlglot
import yaml
from cryptography.hazmat.primitives.serialization import PrivateFormat
from openapi_schema_validator import OAS30Validator
from snowflake.connector.auth.keypair import AuthByKeyPair

from support.paths import CORPUS
from support.sources.base import Connected, Table
from support.sources.cloud import bearer, pem, rsa_key
from support.sources.snowflake import Snowflake, key_rows
from support.sources.snowflake_catalog import TEXT, CatalogTable, number, structured

SPEC = CORPUS.parent / "services" / "specs" / "snowflake-sqlapi.yaml"
T = ("SHOP", "PUBLIC", "T")
KEY = "WEIR_SOURCE_SNOWFLAKE"


@pytest.fixture
def source(store, tmp_path):
    platform = Snowflake(None, tmp_path)
    platform.put(Table("t"))
    yield Connected(store, platform)
    platform.close()


def ddl(source):
    return (source.folder("t") / "v1" / "schema.sql").read_text()


def test_keeps_identities_defaults_tags_and_keys(source):
    identity = {"IS_IDENTITY": "YES", "IDENTITY_START": 5, "IDENTITY_INCREMENT": 5}
    mail = {"CHARACTER_MAXIMUM_LENGTH": 80, "COMMENT": "contact", "tags": {"kind": "pii"}}
    columns = {
        "ID": number() | identity | {"IS_NULLABLE": "NO"},
        "MAIL": TEXT | mail | {"COLLATION_NAME": "en-ci", "COLUMN_DEFAULT": "'n/a'"},
        "AT": {"DATA_TYPE": "TIMESTAMP_LTZ", "DATETIME_PRECISION": 3}
        | {"COLUMN_DEFAULT": "CURRENT_TIMESTAMP() -- now"},
    } | {f"C{n}": number(9) | {"COLUMN_DEFAULT": "-1"} for n in range(4, 12)}
    parent = {"pk_database_name": "D", "pk_schema_name": "S", "pk_table_name": "P"}
    foreign = parent | {"pk_column_name": "K", "fk_column_name": "C4", "key_sequence": 1}
    keys = {"PRIMARY": key_rows("k", "ID", "C5"), "UNIQUE": key_rows("u", "MAIL")}
    keys["IMPORTED"] = [foreign | {"fk_name": "f"}]
    row = {"TABLE_OWNER": "SALES", "IS_ICEBERG": "YES", "LAST_DDL": "1700000000.5"}
    source.platform.tables[T] = CatalogTable(columns, row, keys=keys)
    source.scan()

    fields = source.fields("t")
    assert list(fields) == list(columns)
    assert (fields["ID"]["key_position"], fields["C5"]["key_position"]) == (1, 2)
    wanted = {"length": 80, "tags": ["D.S.KIND=pii"], "doc": "contact", "default": "n/a"}
    assert wanted.items() <= fields["MAIL"].items()
    assert (fields["MAIL"]["constraints"], fields["C4"]["default"]) == ({"unique": True}, "-1")
    assert (fields["AT"]["type"], fields["AT"]["unit"]) == ("timestamptz", "millis")
    assert fields["C4"]["constraints"] == {"references": "D.S.P.K"}
    assert "AUTOINCREMENT START 5 INCREMENT 5" in ddl(source)
    assert [type(each) for each in sqlglot.parse(ddl(source), "snowflake")] == [sqlglot.exp.Create]
    metadata = source.metadata("t")
    assert metadata["governance"]["owner"] == "SALES"
    assert metadata["sourceInfo"]["tableFormat"] == "ICEBERG"
    assert metadata["sourceInfo"]["lastModified"].startswith("2023-11-14T22:13:20")


def test_reads_structured_types(source):
    described = "MAP(VARCHAR, ARRAY(NUMBER(7,3) NOT NULL))"
    columns = {
        "M": structured("MAP", KEY=TEXT, VALUE=structured("ARRAY", of=number(7, 3)))
        | {"described": described},
        "ODD": structured("OBJECT", **{"a DATE, b": TEXT})
        | {"described": "OBJECT(a DATE, b VARCHAR)"},
        "BARE": {"DATA_TYPE": "OBJECT"},
        "V": {"DATA_TYPE": "VECTOR", "described": "VECTOR(INT, 3)"},
    }
    source.platform.tables[T] = CatalogTable(columns)
    source.scan()
    assert {path: (f["type"], f["nullable"]) for path, f in source.fields("t").items()} == {
        "M": ("map", True),
        "M{}": ("list", True),
        "M{}[]": ("decimal(7,3)", False),
        "ODD": ("struct", True),
        "ODD.a DATE, b": ("string", True),
        "BARE": ("variant", True),
        "V": ("list", True),
        "V[]": ("int32", False),
    }


def test_names_stay_text(source):
    odd = "x\"; it's \\ -- ?"
    table = CatalogTable(
        {odd: structured("OBJECT", **{odd: TEXT}) | {"tags": {"k": odd}}},
        keys={"PRIMARY": key_rows("k", odd)},
    )
    source.platform.tables.clear()
    source.platform.tables[odd, odd, odd] = table
    subject = ".".join([odd] * 3)
    assert source.scan() == {subject: "added"}
    fields = source.json("inspect", subject)["schemas"][0]["fields"]
    assert [field["path"] for field in fields] == [odd, f"{odd}.{odd}"]
    assert fields[0]["tags"] == [f"D.S.K={odd}"]


@pytest.mark.parametrize(
    "row",
    [
        {"DATA_TYPE": "DATE, EXTRA DATE"},
        {"DATA_TYPE": "DATE NOT NULL"},
        TEXT | {"COLUMN_DEFAULT": "1), EXTRA DATE DEFAULT (2"},
    ],
)
def test_a_type_or_a_default_cannot_leave_its_column(source, row):
    source.platform.tables[T] = CatalogTable({"C": row})
    assert source.scan(status=1) == {"SHOP.PUBLIC.T": "failed"}
    assert source.report["objects"][0]["detail"].startswith("column C: the ")


def test_an_incremental_scan_reads_only_tables_with_a_new_last_ddl(source):
    platform, mock = source.platform, source.platform.mock
    platform.put(Table("other"))
    source.scan()
    platform.tables[T].columns["NEW"] = TEXT
    mock.statements.clear()
    assert source.scan("--incremental") == {}
    assert len(mock.statements) == 3  # databases, schemas, tables

    platform.tables[T].row["LAST_DDL"] = "1800000000.0"
    assert source.scan("--incremental") == {"SHOP.PUBLIC.T": "changed"}
    assert not [statement for statement in mock.statements if "OTHER" in statement]


def test_asks_for_many_tables_at_once_and_for_fewer_if_that_is_too_much(source):
    platform, mock = source.platform, source.platform.mock
    for n in range(59):
        platform.put(Table(f"t{n}"))
    assert list(source.scan("--dry-run").values()) == ["added"] * 60
    assert len(mock.statements) == 10
    mock.catalog.most_tables = 20
    assert list(source.scan("--dry-run").values()) == ["added"] * 60


def test_finds_a_key_beyond_the_rows_that_show_gives(source):
    tables = source.platform.tables
    tables[T].keys["UNIQUE"] = key_rows("u", "ID")
    tables["SHOP", "PUBLIC", "BIG"] = CatalogTable({}, keys={"UNIQUE": key_rows("u", "C") * 10_000})
    source.scan("--exclude", "*.BIG")
    assert source.fields("t")["ID"]["constraints"] == {"unique": True}


def test_tags_can_be_left_out(source):
    source.platform.spoil("t")
    source.scan(status=1)
    assert "tags: false" in source.report["objects"][0]["detail"]
    source.configure(tags=False)
    assert source.scan() == {"SHOP.PUBLIC.T": "added"}


def test_waits_for_a_statement_and_counts_its_rows(source):
    source.configure(attempts=1)
    mock = source.platform.mock
    mock.polls = [202, 429, 202]
    assert source.scan() == {"SHOP.PUBLIC.T": "added"}
    assert not mock.polls

    source.platform.put(Table("a"))
    source.platform.put(Table("b"))
    mock.loses_a_row = True
    assert source.scan(status=1) == {"SHOP.PUBLIC": "failed"}
    assert source.report["objects"][0]["detail"] == "the answer has 2 of its 3 rows"


@pytest.mark.skipif(not SPEC.exists(), reason=f"no specification at {SPEC}")
def test_requests_and_replies_follow_the_specification(source):
    spec, mock = yaml.safe_load(SPEC.read_text()), source.platform.mock
    source.configure(warehouse="XS", role="READER")
    source.platform.put(Table("bad"))
    source.platform.spoil("bad")
    mock.polls = [202, 202]
    source.scan(status=1)

    def validate(body, described):
        schema = described["content"]["application/json"]["schema"]
        OAS30Validator(schema | {"components": spec["components"]}).validate(body)
        return schema

    for request, reply in mock.replies:
        path = "/api/v2/statements" + "/{statementHandle}" * (request.method == "GET")
        operation = spec["paths"][path][request.method.lower()]
        responses = {str(status): each for status, each in operation["responses"].items()}
        validate(reply.body, responses[str(reply.status)])
        if request.method == "POST":
            known = validate(request.json, operation["requestBody"])["properties"]
            assert request.json.keys() <= known.keys()
            assert (request.json["warehouse"], request.json["role"]) == ("XS", "READER")
    assert {reply.status for _, reply in mock.replies} == {200, 202, 422}


@pytest.mark.parametrize("account", ["my_org-shop", "xy123.eu-central-1.aws", "ab-cd.global"])
def test_the_jwt_is_what_snowflakes_own_connector_makes(source, account):
    theirs = AuthByKeyPair(rsa_key()).prepare(account=account, user="weir")
    wanted = jwt.decode(theirs, rsa_key().public_key(), ["RS256"])
    mock = source.platform.mock
    mock.subject = wanted["sub"]
    source.configure(account=account)
    source.scan("--dry-run")
    ours = bearer(mock.requests[0])
    claims = jwt.decode(ours, rsa_key().public_key(), ["RS256"])
    assert (claims.keys(), claims["iss"]) == (wanted.keys(), wanted["iss"])
    assert jwt.get_unverified_header(ours) == jwt.get_unverified_header(theirs)


def test_takes_a_key_as_people_keep_it(source):
    env = source.platform.env
    old_style = pem(rsa_key(), form=PrivateFormat.TraditionalOpenSSL)
    for env[KEY] in old_style.replace("\n", "\r\n"), pem(rsa_key()).replace("\n", "\\n"):
        assert source.scan("--dry-run")
    env[KEY] = pem(rsa_key(), "open sesame")
    assert "passphrase is missing" in source.weir("import", "src", status=2).stderr
    source.configure(passphrase="${WORDS}")
    env["WORDS"] = "open barley"
    assert "passphrase is wrong" in source.weir("import", "src", status=2).stderr
    env["WORDS"] = "open sesame"
    assert source.scan("--dry-run")


@pytest.mark.parametrize(("kind", "oauth"), [("PROGRAMMATIC_ACCESS_TOKEN", None), ("OAUTH", True)])
def test_takes_a_token(source, kind, oauth):
    source.platform.env["TOKEN"] = source.platform.mock.tokens[kind] = "a-long-token"
    source.configure(privateKey=None, user=None, token="${TOKEN}", oauth=oauth)
    assert source.scan() == {"SHOP.PUBLIC.T": "added"}


@pytest.mark.parametrize("account", ["a/b", "a#", "a@b", "a:1", "a.snowflakecomputing.com"])
def test_an_account_cannot_change_the_url(source, account):
    source.configure(account=account)
    assert "'account'" in source.weir("import", "src", status=2).stderr
    assert not source.platform.mock.requests
