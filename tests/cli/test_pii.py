import json

import pyarrow as pa
import pytest
import yaml

from support.cli import weir
from support.store import field, record
from support.validate import column, custom, protected

CUSTOMERS = """
CREATE TABLE customers (
  id bigint PRIMARY KEY, name text, work_email varchar(80), phone char(4), ssn char(11),
  first_name varchar(30), last_name varchar(100), street varchar(300), born date, peer inet,
  username varchar(20) UNIQUE, contact text, email_verified boolean, email_count int
);
COMMENT ON COLUMN customers.contact IS 'The mobile phone number of the buyer.';
"""


def found(file, *args, status=0):
    report = json.loads(weir("pii", file, "--format=json", *args, status=status).stdout)
    return {entry["path"]: entry for entry in report["fields"]}


def kinds(tmp_path, schema):
    (tmp_path / "s.json").write_text(json.dumps(schema))
    return {path: entry["kind"] for path, entry in found(tmp_path / "s.json").items()}


@pytest.fixture
def customers(tmp_path):
    (tmp_path / "customers.sql").write_text(CUSTOMERS)
    return tmp_path / "customers.sql"


def test_names_in_any_style(tmp_path):
    wanted = {"EMAILADDRESS": "email", "billingIPAddress2": "ip_address", "DOB": "birth_date"}
    wanted |= {"card_no": "card", "customerName": "name", "home_address": "address"}
    others = ["has_email", "email_subject", "hashed_ssn", "name", "table_name", "description"]
    others += ["contract_address", "ship", "server_ip"]
    fields = [field(name, "string") for name in [*wanted, *others]]
    assert kinds(tmp_path, record(*fields, field("email", "boolean"))) == wanted


def test_a_vague_name_takes_its_meaning_from_what_holds_it(tmp_path):
    def inner(name):
        return record(field("name", "string"), field("value", "string"), name=name)

    schema = record(
        field("buyer", inner("A")),
        field("product", inner("B")),
        field("staff", {"type": "map", "values": inner("Employee")}),
        field("phone", inner("Wrapper")),
        field("emails", {"type": "array", "items": "string"}),
    )
    assert kinds(tmp_path, schema) == {
        "buyer.name": "name",
        "staff{}.name": "name",
        "phone.value": "phone",
        "emails[]": "email",
    }


def test_the_sources_own_tags(tmp_path):
    schema = record(
        field("a", **{"confluent:tags": ["PII"]}),
        field("b", record(field("inside"), name="B"), pii=True),
        field("c", pii=False),
        field("d", tags=["non-pii"]),
    )
    assert kinds(tmp_path, schema) == {"a": "tagged", "b.inside": "tagged"}
    (tmp_path / "t.sql").write_text("CREATE TABLE t (x VARCHAR WITH TAG (d.s.kind='pii'), y INT);")
    assert list(found(tmp_path / "t.sql", "--dialect=snowflake")) == ["X"]


def test_proposals_fit_their_columns(customers, folder):
    fields = found(customers)
    assert {path: (entry["protect"] or {}).get("method") for path, entry in fields.items()} == {
        **dict.fromkeys(["work_email", "ssn", "username", "contact"], "ff1"),
        **dict.fromkeys(["name", "street", "peer"], "siv"),
        **dict.fromkeys(["phone", "first_name"], "mask"),
        "last_name": "hmac",
        "born": None,
    }
    assert [fields[path]["evidence"] for path in ("ssn", "peer", "contact")] == [
        "its name",
        "its type",
        "its doc",
    ]

    # Pasted from the text report, they make a contract that binds and protects.
    columns = []
    for line in weir("pii", customers).stdout.splitlines():
        if "{" in line:
            protect = yaml.safe_load(line[line.index("{") :])
            columns.append(column(line.split()[0], customProperties=custom(protect=protect)))
    folder.contract(*columns)
    after = found(customers, "--contract", folder.root / "c.odcs.yaml", status=1)
    assert [path for path, entry in after.items() if not entry["protected_by"]] == ["born"]


def test_a_contract_that_protects_everything_passes(folder):
    (folder.root / "t.sql").write_text("CREATE TABLE t (id int, SSN text);")
    command = ["pii", folder.root / "t.sql", "--contract", folder.root / "c.odcs.yaml"]
    folder.contract(column("id", "integer"), column("ssn"))
    assert "shop.people leaves 1 unprotected" in weir(*command, status=1).stdout
    folder.contract(column("id", "integer"), protected("ssn"))
    assert "protected by ff1" in weir(*command).stdout


def test_record_adds_to_what_people_wrote(store, customers):
    store.add("people", record(field("email", "string"), field("ssn", "string"), field("note")))
    [settings] = store.root.rglob("subject.json")
    governance = {"owner": "crm", "piiFields": ["note", "ssn"], "ticket": 7}
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"governance": governance}))
    assert "uncommitted" in store.weir("pii", "people", "--record", status=2).stderr
    store.git("commit", "-am", "Add governance")

    assert store.json("pii", "people", "--record")["recorded"] == ["email"]
    governance["piiFields"].append("email")
    assert json.loads(settings.read_text())["governance"] == governance
    store.assert_sound()
    state = store.state()
    assert store.json("pii", "people", "--record")["recorded"] == []
    assert store.state() == state
    assert "takes a stored subject" in store.weir("pii", customers, "--record", status=2).stderr


# Test numbers and reserved ranges, which belong to nobody.
VALUES = {
    "email": ["a.b@example.com", "Write to <c@mail.example.org>.", "d+e@example.net"],
    "phone": ["+44 20 7946 0958", "(202) 555-0143", "030 23125 000"],
    "card": ["4111111111111111", "5555 5555 5555 4444", "3782-822463-10005"],
    "iban": ["GB82 WEST 1234 5698 7654 32", "DE89370400440532013000", "NL91ABNA0417164300"],
    "ssn": ["078-05-1120", "219-09-9999", "123 45 6789"],
    "ip_address": ["192.0.2.17", "2001:db8::8a2e:370:7334", "203.0.113.200"],
    "device_id": ["00:00:5e:00:53:01", "00-00-5E-00-53-AF", "00:00:5e:00:53:ff"],
}
LOOKALIKES = [
    ["4111111111111112", "5555555555554445", "378282246310006"],
    ["GB83WEST12345698765432", "000-05-1120", "666-05-1120"],
    ["2024-02-29", "01-02-2024", "01/02/2024"],
    ["1.2.0.4", "10.1.0.3", "2.0.0.1"],
    ["logo@2x.png", "git@example.com:a/b.git", "postgres://me@db.example.com/x"],
    ["1700000000", "+12.345678901", "12:30:45"],
]


def test_sampled_values_show_their_kind_and_never_themselves(folder):
    columns = dict(enumerate([*VALUES.values(), *LOOKALIKES]))
    folder.contract(*(column(f"c{i}") for i in columns))
    data = folder.save(
        "d.jsonl", [{f"c{i}": v[row] for i, v in columns.items()} for row in range(3)]
    )
    result = folder.run(data, "--format=json")
    assert json.loads(result.stdout)["pii"] == [
        {"column": f"c{i}", "kind": kind, "matched": 3, "sampled": 3}
        for i, kind in enumerate(VALUES)
    ]
    assert "c0: 100% of 3 sampled values look like personal data (email)" in result.stderr
    shown = result.stdout + result.stderr
    assert not [value for values in VALUES.values() for value in values if value in shown]


def test_nested_values_and_integers_in_parquet(folder):
    folder.contract(column("who", "array"), column("n", "integer"), column("id", "integer"))
    table = {
        "who": [[{"at": "a@example.com"}, None], None, [{"at": None}, {"at": "-"}]] * 100,
        "n": [4111111111111111] * 300,
        "id": range(4_000_000_000_000_000, 4_000_000_000_000_300),  # a tenth pass Luhn
    }
    assert folder.report(folder.save("d.parquet", pa.table(table)))["pii"] == [
        {"column": "who[].at", "kind": "email", "matched": 100, "sampled": 200},
        {"column": "n", "kind": "card", "matched": 300, "sampled": 300},
    ]


def test_warn_reject_off_and_protected(folder):
    data = folder.save("d.csv", "x\n078-05-1120\n")
    folder.contract(column("x"))
    assert folder.run(data, "--pii=off").stderr == ""
    result = folder.run(data, "--pii=reject", "--output=out.csv", status=1)
    assert "Rejected: the contract leaves personal data unprotected" in result.stdout
    assert "out.csv" not in folder.names()
    assert folder.passed(data) == [{"x": "078-05-1120"}]
    folder.contract(protected("x"))
    assert folder.report(data, "--pii=reject")["pii"] == []


def test_the_sample_is_bounded(folder):
    folder.contract(column("early"), column("late"))
    rows = "a@example.com,\n" * 10_000 + "a@example.com,b@example.com\n"
    assert folder.report(folder.save("d.csv", "early,late\n" + rows))["pii"] == [
        {"column": "early", "kind": "email", "matched": 1000, "sampled": 1000}
    ]
