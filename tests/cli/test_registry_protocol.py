"""Confluent's protocol, against its description. Tests share a server, but no subject."""

import json

import pytest

from support.registry import Registry, bare_copy, body, numbered, path_of
from support.store import Store, field, record

MONEY = {"type": "record", "name": "Money", "fields": [field("cents", "long")]}
ORDER = record(field("total", "Money"))


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return bare_copy(Store(tmp_path_factory.mktemp("protocol")))


@pytest.fixture(scope="module")
def registry(bare):
    with Registry("--store", bare.root) as server:
        yield server
    bare.git("fsck", "--strict")
    bare.weir("check", "--all")


@pytest.fixture
def fresh(store):
    with Registry("--store", store.root) as server:
        yield server


def test_a_registration_is_a_commit_that_the_command_line_reads(registry, bare):
    first = registry.register("a/b c", numbered(1))
    assert bare.git("log", "-1", "--format=%s") == "Add a/b c v1\n"
    shown = bare.json("show", "a/b c")
    assert (shown["schemaId"], json.loads(shown["schema"])) == (first["id"], numbered(1))
    assert registry.get(path_of("a/b c") + "/versions/1") == first
    assert registry.get(path_of("a/b c") + "/versions/1/schema") == numbered(1)
    assert registry.get(f"/schemas/ids/{first['id']}/schema") == numbered(1)
    assert registry.get(f"/schemas/guids/{first['guid']}")["schema"] == first["schema"]
    ids = registry.get(f"/schemas/guids/{first['guid']}/ids")
    assert ids == [{"context": ".", "id": first["id"]}]
    reply = registry.request("GET", "/schemas/types", 200)
    assert reply.headers["content-type"] == "application/vnd.schemaregistry.v1+json"


def test_known_content_keeps_its_id_and_its_version(registry, bare):
    first = registry.register("again", numbered(2))
    registry.register("again", numbered(3))
    commits = bare.commits()
    assert registry.register("again", numbered(2)) == first
    assert registry.post("/subjects/again", body(numbered(2))) == first
    assert bare.commits() == commits
    assert registry.code("POST", "/subjects/again", body(numbered(4))) == 40403
    assert registry.code("POST", "/subjects/nobody", body(numbered(2))) == 40401
    assert registry.register("again-too", numbered(2))["id"] == first["id"]
    assert registry.get(f"/schemas/ids/{first['id']}/subjects") == ["again", "again-too"]
    holders = registry.get(f"/schemas/ids/{first['id']}/versions?offset=1")
    assert holders == [{"subject": "again-too", "version": 1}]


def test_case_6_a_change_of_meaning_is_refused_and_has_another_id(registry):
    def timed(kind):
        return record(field("t", {"type": "long", "logicalType": kind}))

    first = registry.register("meaning", timed("timestamp-micros"))
    refusal = registry.register("meaning", timed("time-micros"), 409)
    assert "the bytes can be read, but their meaning changes" in refusal["message"]
    registry.put("/config/meaning", compatibility="NONE")
    assert registry.register("meaning", timed("time-micros"))["id"] != first["id"]


def test_case_11_a_transitive_level_names_the_old_version(registry):
    registry.put("/config/eleven", compatibility="BACKWARD_TRANSITIVE")
    registry.register("eleven", record(field("k"), field("x")))
    registry.register("eleven", record(field("k")))
    candidate = record(field("k"), field("x", "string", default=""))
    assert "version 1" in registry.register("eleven", candidate, 409)["message"]
    path = "/compatibility/subjects/eleven/versions"
    verdict = registry.post(path + "?verbose=true", body(candidate))
    assert verdict["is_compatible"] is False
    assert "version 1" in verdict["messages"][0]
    assert registry.post(path + "/latest", body(candidate)) == {"is_compatible": True}
    assert registry.post(path + "/1", body(candidate))["is_compatible"] is False


def test_case_12_two_spellings_are_one_version(registry):
    first = registry.register("twelve", {"type": "long"})
    assert registry.register("twelve", '"long"') == first
    assert registry.get("/subjects/twelve/versions") == [1]
    assert registry.get(f"/schemas/ids/{first['id']}")["schema"] == '"long"'


def test_case_13_error_codes(registry):
    registry.register("thirteen", numbered(1))
    registry.register("thirteen", numbered(2))
    assert registry.get("/subjects/thirteen/versions/-1")["version"] == 2
    for path, code in {
        "/subjects/thirteen/versions/9": 40402,
        "/subjects/none/versions": 40401,
        "/schemas/ids/999": 40403,
        "/schemas/ids/x": 40403,
        "/schemas/guids/x": 40403,
        "/subjects/thirteen/versions/0": 42202,
        "/subjects/thirteen/versions/2147483648": 42202,
        "/subjects/__GLOBAL/versions": 42208,
        "/subjects/a%07/versions": 42208,
        "/config/thirteen": 40408,
        "/mode/thirteen": 40409,
    }.items():
        assert registry.code("GET", path) == code, path


def test_case_14_nothing_to_compare_with(registry):
    path = "/compatibility/subjects/fresh/versions"
    assert registry.post(path + "/latest", body(numbered(1))) == {"is_compatible": True}
    assert registry.code("POST", path + "/1", body(numbered(1))) == 40402


@pytest.mark.parametrize(
    ("schema", "more", "code"),
    [
        ("{", {}, 42201),
        ("", {}, 42201),
        (record(field("a", "intt")), {}, 42201),
        ("protocol P { record R { int a; } }", {}, 42201),
        ({"protocol": "P", "types": [numbered(1)]}, {}, 42201),
        ("type: object", {"schemaType": "JSON"}, 42201),
        ("message {", {"schemaType": "PROTOBUF"}, 42201),
        ("AAAA", {"schemaType": "PROTOBUF"}, 42201),
        (numbered(1), {"schemaType": "SPARK"}, 42201),
        (ORDER, {}, 42201),
        (ORDER, {"references": [{"name": "Money", "subject": "none", "version": 1}]}, 42201),
        (numbered(1), {"version": 2}, 42201),
        (numbered(1), {"id": 5}, 42205),
        (numbered(1), {"ruleSet": {"domainRules": [{"name": "encrypt"}]}}, 42210),
    ],
)
def test_a_bad_registration_changes_nothing(registry, schema, more, code):
    assert registry.refusal("bad", schema, **more) == code
    assert registry.code("GET", "/subjects/bad/versions?deleted=true") == 40401


def test_a_subject_holds_one_format(registry):
    registry.register("one-format", numbered(1))
    assert registry.refusal("one-format", {"type": "object"}, schemaType="JSON") == 409


def test_references_are_pinned_and_keep_their_target(registry):
    registry.register("money", MONEY)
    reference = {"name": "Money", "subject": "money", "version": -1}
    order = registry.register("order", ORDER, references=[reference])
    assert order["references"] == [reference | {"version": 1}]
    assert registry.schema(order["id"]) == ORDER
    [total] = registry.schema(order["id"], "?format=resolved")["fields"]
    assert total["type"]["fields"] == MONEY["fields"]
    assert registry.get("/subjects/money/versions/1/referencedby") == [order["id"]]
    assert registry.code("DELETE", "/subjects/money") == 42206
    registry.delete("/subjects/order")
    registry.delete("/subjects/money")
    assert registry.code("DELETE", "/subjects/money?permanent=true") == 42206
    assert registry.refusal("order", ORDER, references=[reference | {"version": 1}]) == 42201


def test_deleting_softly_and_then_for_good(registry):
    one, two = record(field("gone")), record(field("gone", "string"))
    first = registry.register("gone", one)
    assert registry.code("DELETE", "/subjects/gone/versions/1?permanent=true") == 40407
    assert registry.code("DELETE", "/subjects/gone?permanent=true") == 40405
    assert registry.delete("/subjects/gone/versions/latest") == 1
    assert registry.code("DELETE", "/subjects/gone/versions/1") == 40406
    assert registry.code("DELETE", "/subjects/gone") == 40404
    assert registry.get("/subjects?subjectPrefix=gone") == []
    assert registry.get("/subjects?subjectPrefix=gone&deletedOnly=true") == ["gone"]
    assert registry.get("/subjects/gone/versions/1?deleted=true")["deleted"] is True
    assert registry.schema(first["id"]) == one

    assert registry.register("gone", two)["version"] == 2  # it need not fit a deleted version
    assert registry.get("/subjects/gone/versions?deleted=true&deletedAsNegative=true") == [-1, 2]
    registry.put("/config/gone", compatibility="FULL")
    assert registry.delete("/subjects/gone") == [2]
    assert registry.delete("/subjects/gone?permanent=true") == [1, 2]
    assert registry.code("GET", f"/schemas/ids/{first['id']}") == 40403
    assert registry.code("GET", "/config/gone") == 40408

    back = registry.register("gone", one)
    assert (back["id"], back["version"]) == (first["id"], 3)
    assert registry.schema(first["id"]) == one


def test_an_archived_version_is_served_but_judges_nothing(fresh, store):
    store.add("s", record(field("a")), "--mode", "NONE")
    store.add("s", record(field("a", "string")))
    file = store.root / "SCHEMASTORE/kafka/default/s/subject.json"
    edit = {"archivedVersions": [1], "compatibilityMode": "FULL_TRANSITIVE"}
    file.write_text(json.dumps(json.loads(file.read_text()) | edit))
    store.git("commit", "-am", "Archive")
    assert fresh.register("s", record(field("a")))["version"] == 1
    assert fresh.register("s", record(field("a", "string"), doc="More"))["version"] == 3
    assert fresh.get("/subjects/s/versions") == [1, 2, 3]


def test_levels_are_inherited_also_by_weir_add(fresh, store):
    def level(path):
        return fresh.get(f"/config/{path}?defaultToGlobal=true")["compatibilityLevel"]

    assert fresh.get("/config") == {"compatibilityLevel": "BACKWARD"}
    fresh.register("s", record(field("a")))
    assert fresh.put("/config", compatibility="none") == {"compatibility": "NONE"}
    assert (level("s"), level(":.eu:s")) == ("NONE", "BACKWARD")
    assert store.add("s", record(field("a", "string")))["version"] == 2
    fresh.put("/config/:.__GLOBAL:", compatibility="FULL")
    fresh.put("/contexts/.us/config", compatibility="FORWARD")
    fresh.put("/config/s", compatibility="BACKWARD")
    assert [level(s) for s in ("s", "t", ":.eu:s", ":.us:s")] == [
        "BACKWARD",
        "NONE",
        "FULL",
        "FORWARD",
    ]
    assert fresh.delete("/config/s") == {"compatibilityLevel": "BACKWARD"}
    assert fresh.code("DELETE", "/config/s") == 40401
    assert fresh.code("PUT", "/config", {"compatibility": "SIDEWAYS"}) == 42203
    assert fresh.code("PUT", "/config/s", {"alias": "t"}) == 42205
    store.assert_sound()


def test_read_only_mode_still_answers_for_known_content(registry):
    first = registry.register(":.frozen:s", numbered(1))
    registry.put("/mode/:.frozen:", mode="READONLY")
    assert registry.register(":.frozen:s", numbered(1)) == first
    assert registry.refusal(":.frozen:s", numbered(2)) == 42205
    assert registry.code("DELETE", "/subjects/:.frozen:s") == 42205
    assert registry.code("PUT", "/config/:.frozen:s", {"compatibility": "NONE"}) == 42205
    assert registry.code("PUT", "/mode", {"mode": "SOME"}) == 42204
    assert registry.delete("/mode/:.frozen:") == {"mode": "READONLY"}
    assert registry.register(":.frozen:s", numbered(2))["version"] == 2


def test_import_keeps_ids_and_numbers(fresh, store):
    fresh.register("old", numbered(0))
    assert fresh.code("PUT", "/mode", {"mode": "IMPORT"}) == 42205
    fresh.put("/mode?force=true", mode="IMPORT")
    assert fresh.refusal("s", numbered(1)) == 42205
    for number, schema_id, schema in [
        (7, 3, numbered(7)),
        (9, 20000, record(field("breaks"))),
        (2, 1, numbered(2)),
        (10, 4, numbered(7)),
    ]:
        for _ in range(2):
            done = fresh.register("s", schema, id=schema_id, version=number)
            assert (done["id"], done["version"]) == (schema_id, number)
    assert fresh.refusal("s", numbered(8), id=3, version=8) == 42205
    assert fresh.refusal("s", numbered(8), id=8, version=7) == 42205
    assert fresh.refusal("s", numbered(7), id=8, version=7) == 42205
    fresh.delete("/subjects/s/versions/2")
    fresh.register("s", numbered(2), id=1, version=2)
    fresh.put("/mode", mode="READWRITE")
    assert fresh.get("/subjects/s/versions") == [2, 7, 9, 10]
    after = fresh.register("s", numbered(11))
    assert (after["id"], after["version"]) == (20001, 11)
    store.assert_sound()


def test_an_imported_id_resolves_only_in_its_context(fresh):
    assert fresh.register("s", numbered(1))["id"] == 10001
    assert fresh.register(":.eu:shared", numbered(2))["id"] == 10002
    assert fresh.schema(10001, "?subject=:.eu:") == numbered(1)
    fresh.put("/mode/:.eu:s", mode="IMPORT")
    assert fresh.refusal(":.eu:s", numbered(3), id=10002) == 42205  # eu relies on that one
    fresh.register(":.eu:s", numbered(3), id=10001)
    fresh.register(":.eu:s", numbered(4), id=10005)
    assert fresh.schema(10001) == numbered(1)
    assert fresh.schema(10001, "?subject=:.eu:s") == numbered(3)
    assert fresh.get("/contexts/.eu/schemas/ids/10001/subjects") == [":.eu:s"]
    assert fresh.code("GET", "/schemas/ids/10005") == 40403

    # In eu, 10001 means something else, and a new id is above eu's own.
    assert fresh.register(":.eu:t", numbered(1))["id"] == 10006
    assert fresh.register(":.eu:u", numbered(4))["id"] == 10005
    assert fresh.register("u", numbered(4))["id"] == 10007
    assert fresh.get("/contexts") == [".", ".eu"]
    assert fresh.get("/contexts/.eu/subjects?limit=2") == [":.eu:s", ":.eu:shared"]
    assert fresh.get("/contexts/.eu/subjects/s/versions") == [1, 2]
    assert [row["subject"] for row in fresh.get("/schemas")] == ["s", "u"]
    assert len(fresh.get("/schemas?subjectPrefix=:*:&latestOnly=true")) == 6
    assert fresh.code("DELETE", "/contexts/.eu") == 42211


def test_metadata_is_kept_and_inherited(registry):
    metadata = {"properties": {"major": "1"}}
    registry.register("meta", numbered(21), metadata=metadata)
    assert registry.register("meta", numbered(22))["metadata"] == metadata
    registry.register("meta", numbered(23), metadata={"properties": {"major": "2"}})
    assert registry.get("/subjects/meta/metadata?key=major&value=1")["version"] == 2
    assert registry.refusal("meta", numbered(23), metadata=metadata) == 42205


def test_policies_reject_as_at_the_gate(fresh, store):
    policy = {"name": "names", "naming": {"subjects": "^[a-z]+-value$"}}
    (store.root / "weir.yaml").write_text(json.dumps({"formatVersion": 1, "policies": [policy]}))
    store.git("commit", "-am", "Name subjects")
    before = store.state()
    assert "policies refuse it" in fresh.register("Orders", numbered(1), 422)["message"]
    assert store.state() == before
    assert fresh.register("orders-value", numbered(1))["id"] == 10001


def test_a_table_is_not_the_protocols(fresh, store):
    column = {"name": "a", "type": "long", "nullable": True, "metadata": {}}
    table = store.add("main.t", {"type": "struct", "fields": [column]})
    assert fresh.get("/subjects") == []
    assert fresh.code("GET", f"/schemas/ids/{table['schemaId']}") == 40403
    assert fresh.refusal(":.delta:main.t", numbered(1)) == 409
