"""Policies, exemptions and contracts at the gate."""

import re

import pytest

from support.gate import BREAKING, ORDERS, V1, V2, WHOLE, Clone, with_orders
from support.paths import ROOT
from support.store import field, record
from support.tables import contract, prop, table

SETTINGS = f"{ORDERS}/subject.json"
PEOPLE = "contracts/shop.people.odcs.yaml"
FF1 = [{"property": "protect", "value": {"method": "ff1", "key": "pii", "alphabet": "digits"}}]


def governed(folder, **policy):
    return with_orders(folder, policies=[{"name": "house"} | policy])


def people(**columns):
    fields = [{"name": n, "type": t, "nullable": True, "metadata": {}} for n, t in columns.items()]
    return {"type": "struct", "fields": fields}


def people_contract(**ssn):
    return contract(table(prop("ssn", "string", **ssn), name="people"), id="shop.people")


def test_only_new_names_answer_to_a_convention(tmp_path):
    store = Clone(tmp_path)
    store.add("Legacy", record(field("oldName")))
    naming = {"subjects": "[a-z]+-(key|value)", "fields": "snake_case"}
    store.settle(policies=[{"name": "house", "naming": naming}])
    store.branch()
    inner = {"type": "record", "name": "I", "fields": [field("zipCode"), field("city")]}
    store.add("Legacy", record(field("oldName"), field("home", ["null", inner], default=None)))
    store.add("good-value", V1)
    store.add("bad-value2", V1)
    found = [(f["subject"], f["rule"], f["field"]) for f in store.report()["findings"]]
    assert found == [
        ("Legacy", "field_naming", "home.zipCode"),
        ("bad-value2", "subject_naming", None),
    ]
    assert "call it 'zip_code'" in store.finding("field_naming")["message"]
    assert store.errors(WHOLE) == ["field_naming"] * 2 + ["subject_naming"] * 2


@pytest.mark.parametrize(
    ("mode", "passes"),
    [
        ("BACKWARD", False),
        ("FULL", False),
        ("BACKWARD_TRANSITIVE", True),
        ("FULL_TRANSITIVE", True),
    ],
)
def test_a_mode_must_be_at_least_the_required_one(tmp_path, mode, passes):
    store = governed(tmp_path, compatibility="backward_transitive")
    store.add("fresh", V1, "--mode", mode)
    assert store.errors() == ([] if passes else ["mode_required"])


def test_required_metadata(tmp_path):
    require = {"owner": True, "classification": ["public", "internal"], "tags": ["domain:*"]}
    store = governed(tmp_path, require=require)
    assert store.errors() == []
    store.add("orders-value", V2)
    assert store.errors() == ["classification_required", "owner_required", "tag_required"]
    store.edit(
        SETTINGS, governance={"owner": "shop", "classification": "secret"}, tags=["domain:a"]
    )
    store.commit()
    assert "'secret'" in store.finding("classification_required")["message"]
    store.edit(SETTINGS, governance={"owner": "shop", "classification": "public"})
    store.commit()
    assert store.errors() == []


@pytest.mark.parametrize(
    ("scope", "judged"),
    [
        ({}, [":.eu:a-value", "a-key", "shop.t"]),
        ({"platforms": "Delta"}, ["shop.t"]),
        ({"subjects": ["*-value", "shop.*"], "platforms": ["kafka"]}, [":.eu:a-value"]),
        ({"subjects": ":.default:*"}, ["a-key"]),
    ],
)
def test_scope_and_severity(tmp_path, scope, judged):
    store = governed(tmp_path, require={"owner": True}, severity="warning", **scope)
    store.add(":.eu:a-value", V1)
    store.add("a-key", V1)
    store.add("shop.t", people(a="long"))
    assert sorted(f["subject"] for f in store.report()["findings"]) == judged
    assert store.errors() == []


def test_a_branch_cannot_loosen_what_judges_it(tmp_path):
    store = governed(tmp_path, require={"owner": True})
    store.add("orders-value", BREAKING, "--mode", "NONE")
    store.settle(
        exemptions=[{"rule": "incompatible", "subject": "*", "reason": "mine"}],
        severities={"incompatible": "warning"},
    )
    for how in (["--base", "main"], [WHOLE]):
        assert store.errors(*how) == ["incompatible", "owner_required"]
    assert store.warnings() == ["mode_changed", "settings_changed"]


@pytest.mark.parametrize(
    ("keys", "waived"),
    [
        ({}, True),
        ({"version": 2, "field": "tot*", "expires": "2999-01-01"}, True),
        ({"version": 3}, False),
        ({"field": "id"}, False),
        ({"subject": "other"}, False),
        ({"rule": "syntax"}, False),
        ({"expires": "2020-01-01"}, False),
    ],
)
def test_an_exemption_is_recorded_and_narrow(tmp_path, keys, waived):
    exemption = {"rule": "incompatible", "subject": "orders-*", "reason": "No readers yet"} | keys
    store = with_orders(tmp_path, exemptions=[exemption])
    store.add("orders-value", BREAKING, "--mode", "NONE")
    assert store.finding("incompatible")["exemption"] == ("No readers yet" if waived else None)


def test_pii_needs_a_contract_that_protects_it(tmp_path):
    store = governed(tmp_path, pii={"protected": True, "recorded": True})
    store.add("shop.people", people(id="long", ssn="string"))
    assert store.errors() == ["pii_unprotected", "pii_unrecorded"]
    store.write(PEOPLE, people_contract())
    store.edit("SCHEMASTORE/delta/shop/people/subject.json", governance={"piiFields": ["ssn"]})
    store.commit()
    assert store.finding("pii_unprotected")["field"] == "ssn"
    store.write(PEOPLE, people_contract(customProperties=FF1))
    store.commit()
    assert "pii_unprotected" not in store.errors()


@pytest.fixture
def contracted(tmp_path):
    store = Clone(tmp_path)
    store.add("shop.people", people(ssn="string"), "--mode", "NONE")
    store.write(PEOPLE, people_contract(customProperties=FF1))
    store.commit()
    store.branch()
    assert store.errors(WHOLE) == []
    return store


@pytest.mark.parametrize(
    ("ssn", "rule"),
    [
        ({}, "protection_removed"),
        (
            {"customProperties": [FF1[0] | {"value": {"method": "hmac", "key": "k"}}]},
            "protection_changed",
        ),
        ({"customProperties": FF1, "required": True}, "contract_rule_added"),
        ({"customProperties": FF1, "options": {"pattern": r"^\d{4}$"}}, "ff1_domain_too_small"),
        ({"customProperties": [{"property": "protect", "value": {"method": "rot13"}}]}, "syntax"),
    ],
)
def test_a_contracts_edit_is_judged(contracted, ssn, rule):
    contracted.write(PEOPLE, people_contract(**ssn))
    contracted.commit()
    assert contracted.finding(rule)["file"] == PEOPLE


def test_a_contract_that_is_moved_away_is_removed(contracted):
    contracted.git("mv", PEOPLE, "contracts/other.odcs.yaml")
    contracted.commit()
    assert contracted.errors() == ["contract_misnamed", "contract_removed", "protection_removed"]


def test_a_table_that_leaves_its_contract_behind_is_found(contracted):
    contracted.add("shop.people", people(ssn="long"))
    found = contracted.report()["findings"]
    assert {(f["file"], f["field"], f["severity"]) for f in found} == {(PEOPLE, "ssn", "error")}


def test_a_store_chooses_a_rules_severity(tmp_path):
    store = with_orders(tmp_path, severities={"mode_changed": "error"})
    store.add("orders-value", V1, "--mode", "NONE")
    assert store.errors() == ["mode_changed"]


def test_retention_archives_old_versions_whose_ids_still_resolve(tmp_path):
    store = governed(tmp_path, retention={"keepVersions": 2, "days": 30})
    store.git("switch", "main")
    store.add("orders-value", V2, "--mode", "BACKWARD_TRANSITIVE")
    store.add("orders-value", record())
    store.add("orders-value", record(field("x", default=0)))
    assert store.json("archive") == {"archived": [], "commit": None}
    # v1 gave way long ago, and v2 only now.
    store.edit(f"{ORDERS}/v2/metadata.json", createdAt="2020-01-01T00:00:00Z")
    store.commit()
    assert store.warnings(WHOLE) == ["retention_due"]
    assert store.json("archive", "--dry-run")["commit"] is None
    assert store.json("archive", "--branch", "tidy")["archived"][0]["versions"] == [1]
    assert store.report("--base", "main", "--head", "tidy")["findings"] == []
    store.git("merge", "tidy")
    shown = store.json("show", "--id", 10001)
    assert (shown["version"], shown["archivedVersions"]) == (1, [1])
    assert store.report(WHOLE)["findings"] == []
    refused = store.add("orders-value", record(field("id", "string", default="")), status=1)
    assert [change["version"] for change in refused["breakingChanges"]] == [2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("policies: [{name: a, namng: {}}]", "did you mean 'naming'?"),
        ("policies: [{name: a, naming: {field: x}}]", "did you mean 'fields'?"),
        ("policies: [{name: a, naming: {fields: snake_cse}}]", "did you mean 'snake_case'?"),
        ("policies: [{name: a, naming: {fields: '(a'}}]", "'fields'"),
        ("policies: [{name: a, require: {ownr: true}}]", "did you mean 'owner'?"),
        ("policies: [{name: a, pii: {protectd: true}}]", "did you mean 'protected'?"),
        ("policies: [{name: a, pii: true, severity: eror}]", "did you mean 'error'?"),
        ("policies: [{name: a, pii: true, platforms: kafak}]", "did you mean 'kafka'?"),
        ("policies: [{name: a, retention: {keepVersion: 1}}]", "did you mean 'keepVersions'?"),
        ("policies: [{name: a, approval: [{stage: s, approvers: x}]}]", "'x' is not under"),
        ("policies: [{name: a, approval: [{stage: s}]}]", "needs 1 approvers and has 0"),
        ("policies: [{name: a}]", "demands nothing"),
        ("policies: [{name: a, pii: true}, {name: a, pii: true}]", "twice"),
        ("approvers: [{name: a, email: a@example.org, key: nonsense}]", "the key of 'a'"),
        (
            "exemptions: [{rule: incompatibel, subject: a, reason: b}]",
            "did you mean 'incompatible'?",
        ),
        ("exemptions: [{rule: syntax, subject: a}]", "'reason' is missing"),
        ("exemptions: [{rule: syntax, subject: a, reason: b, expires: soon}]", "must be a date"),
        ("severities: {sintax: warning}", "did you mean 'syntax'?"),
    ],
)
def test_a_slip_in_weir_yaml_is_never_ignored(tmp_path, text, cause):
    store = Clone(tmp_path)
    store.write("weir.yaml", f"formatVersion: 1\n{text}\n")
    assert cause in store.finding("settings_invalid", WHOLE)["message"]
    store.commit()
    assert cause in store.weir("check", status=2).stderr


def test_the_manuals_settings_are_valid_and_it_lists_every_rule(tmp_path):
    store = Clone(tmp_path)
    blocks = re.findall("```yaml\n(.*?)```", (ROOT / "docs/policies.md").read_text(), re.S)
    store.write("weir.yaml", "formatVersion: 1\n" + "".join(blocks))
    assert store.errors(WHOLE) == []
    rows = re.findall(r'"(\w+)", k(Error|Warning),', (ROOT / "src/policy/rules.cc").read_text())
    listed = re.findall(
        r"^\| `(\w+)` \| (error|warning) \|", (ROOT / "docs/check.md").read_text(), re.M
    )
    assert listed == [(rule, severity.lower()) for rule, severity in rows]
