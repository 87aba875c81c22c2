"""Each kind of file as people save and type it: the same result, or a message with the cause."""

import json

import pytest
import yaml

from support.cli import weir
from support.sized_schemas import FORMATS, TEXTS
from support.validate import column, custom

NAMES = ["größe", "名前"]
ASCII_NAMES_ONLY = {
    "graphql": 'line 2: unexpected character "ö"',
    "protobuf": "line 3: only strings and comments may hold characters outside ASCII",
}
WAYS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16le and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n  \n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
UNREADABLE = {
    "windows-1252": lambda text: text.encode("cp1252", "replace"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le", "replace"),
}

CONTRACT = """apiVersion: v3.1.0
kind: DataContract
id: t
version: 1.0.0
status: active
schema:
  - name: t
    properties:
      - name: größe
        logicalType: string
        customProperties:
          - {property: protect, value: {method: mask, keepLast: 1}}
"""
SETTINGS = """formatVersion: 1
sources:
  - name: apis
    type: folder
    path: ../größe
    schedule: "*/15 * * * MON-FRI"
    fullSchedule: "@daily"
alerts:
  - name: Büro
    type: slack
    url: ${SLACK_WEBHOOK}
    minSeverity: error
neo4j:
  url: http://127.0.0.1:1
  user: zoë
  password: ${NEO4J_PASSWORD}
"""
LINEAGE = {"version": 1, "flows": [{"name": "größe", "inputs": [{"topic": "cards"}]}]}
MANIFEST = {
    "metadata": {"dbt_schema_version": "dbt/manifest/v12.json", "project_name": "shop"},
    "nodes": {"größe": {"resource_type": "model", "schema": "s", "alias": "größe"}},
}


def validate(store, name, content, status):
    files = {"c.odcs.yaml": CONTRACT.encode(), "d.csv": "größe\nZoë\n".encode(), name: content}
    for each, saved in files.items():
        (store.folder / each).write_bytes(saved)
    data = "d.csv" if name == "c.odcs.yaml" else name
    command = ["validate", data, "--contract=c.odcs.yaml", "--output=out.jsonl"]
    result = weir(*command, cwd=store.folder, status=status)
    return result.stderr if status else (store.folder / "out.jsonl").read_text()


def import_source(store, name, content, status):
    (store.folder / "größe").mkdir(exist_ok=True)
    (store.folder / "größe" / "t.avsc").write_text(TEXTS["avro"].wide(["a"]))
    (store.root / name).write_bytes(content)
    result = store.weir("import", "apis", "--dry-run", status=status)
    return result.stderr if status else result.stdout


def show_lineage(store, name, content, status):
    file = store.root / "SCHEMASTORE" / "schema-graph" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    store.git("add", file)
    store.git("commit", "-qm", "Declare")
    if status:
        return store.weir("check", status=1).stdout
    return store.weir("lineage", "cards").stdout


def import_manifest(store, name, content, status):
    (store.folder / name).write_bytes(content)
    result = store.weir("import", store.folder / name, status=status)
    if status:
        return result.stderr
    return (store.root / "SCHEMASTORE" / "schema-graph" / "lineage.json").read_text()


def pretty(value):
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


# For each file: its text, what reads it, and what shows that it was understood.
FILES = {
    "c.odcs.yaml": (CONTRACT, validate, '{"größe":"**ë"}'),
    "d.csv": ("größe\nZoë\n", validate, '{"größe":"**ë"}'),
    "d.jsonl": ('{"größe": "Zoë"}\n', validate, '{"größe":"**ë"}'),
    "weir.yaml": (SETTINGS, import_source, "apis/t.avsc"),
    "lineage.json": (pretty(LINEAGE), show_lineage, "größe"),
    "manifest.json": (pretty(MANIFEST), import_manifest, "s.größe"),
}


def inspect(file, content, status=0):
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    result = weir("inspect", file, "--format=json", status=status)
    if status:
        return result.stderr
    return [(f["path"], f["type"]) for f in json.loads(result.stdout)["schemas"][0]["fields"]]


@pytest.mark.parametrize("name", TEXTS)
def test_a_schema_is_the_same_however_it_is_saved(tmp_path, name):
    names = ["id", "Note"] if name in ASCII_NAMES_ONLY else NAMES
    text, file = TEXTS[name].wide(names), tmp_path / TEXTS[name].file
    fields = [(each, "string") for each in names]
    for way, save in WAYS.items():
        assert inspect(file, save(text)) == fields, way
    assert inspect(tmp_path / f"Büro {file.name.upper()}", text) == fields
    for way, save in UNREADABLE.items():
        assert "UTF-8" in inspect(file, save(TEXTS[name].wide(NAMES)), 2), way
    unmarked = TEXTS[name].wide(["id"]).encode("utf-16-le")
    assert "UTF-8" in inspect(file, unmarked, 2)


@pytest.mark.parametrize("name", [*ASCII_NAMES_ONLY, "avro container", "parquet"])
def test_names_outside_ascii(tmp_path, name):
    file, content = tmp_path / FORMATS[name].file, FORMATS[name].wide(NAMES)
    if name in ASCII_NAMES_ONLY:
        assert ASCII_NAMES_ONLY[name] in inspect(file, content, 2)
    else:
        assert inspect(file, content) == [(each, "string") for each in NAMES]


@pytest.mark.parametrize(
    ("name", "word", "typed", "message"),
    [
        ("avro", "string", "String", "did you mean 'string'"),
        ("avro idl", "string", "String", "did you mean 'string'"),
        ("bigquery", "STRING", "string", None),
        ("graphql", "String", "string", "did you mean 'String'"),
        ("iceberg", "string", "STRING", None),
        ("jsonschema", "string", "String", "did you mean 'string'"),
        ("jsonschema", "object", "Object", "JSON Schema type \"Object\"; did you mean 'object'"),
        ("odcs", "string", "String", "did you mean 'string'"),
        ("odcs", "id: t", "id:\u00a0t", "no-break spaces"),
        ("openapi", "string", "String", "did you mean 'string'"),
        ("protobuf", "string", "String", '"String" is not defined'),
        ("spark", "string", "STRING", "did you mean 'string'"),
        ("sql", "CREATE TABLE", "create Table", None),
    ],
)
def test_a_word_typed_another_way(tmp_path, name, word, typed, message):
    file, text = tmp_path / TEXTS[name].file, TEXTS[name].wide(["a"]).replace(word, typed)
    if message:
        assert message in inspect(file, text, 2)
    else:
        assert inspect(file, text) == [("a", "string")]


@pytest.mark.parametrize("way", WAYS | UNREADABLE)
@pytest.mark.parametrize("name", FILES)
def test_other_files_as_people_save_them(store, name, way):
    text, read, understood = FILES[name]
    if way in WAYS:
        assert understood in read(store, name, WAYS[way](text), 0)
    else:
        error = read(store, name, UNREADABLE[way](text), 2)
        assert name in error
        assert "UTF-8" in error


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("folder", None),
        ("slack", None),
        ("error", None),
        ("@daily", None),
        ("sources", "did you mean 'sources'"),
        ("fullSchedule", "did you mean 'fullSchedule'"),
        ("minSeverity", "did you mean 'minSeverity'"),
        ("neo4j", "did you mean 'neo4j'"),
        ("password", "did you mean 'password'"),
    ],
)
def test_settings_in_capitals(store, word, message):
    content = SETTINGS.replace(word, word.upper()).encode()
    output = import_source(store, "weir.yaml", content, 2 if message else 0)
    assert (message or "apis/t.avsc") in output


MASK = {"method": "mask"}
RULE = {"metric": "rowCount", "mustBe": 1}
# Each gives the contract `keys` at one place.
PLACES = {
    "contract": lambda keys: keys,
    "object": lambda keys: {"schema": [{"name": "t", **keys}]},
    "rule": lambda keys: {"schema": [{"name": "t", "quality": [RULE | keys]}]},
    "property": lambda keys: holding(**keys),
    "member": lambda keys: holding(properties=[column("b", **keys)]),
    "items": lambda keys: holding(items=keys),
    "map key": lambda keys: holding(map={"key": keys}),
    "map value": lambda keys: holding(map={"value": keys}),
    "relationship": lambda keys: holding(relationships=[{"to": "p.id", **keys}]),
}
UNREAD_PLACES = {
    "enum": lambda keys: holding(enum=[{"value": "x", **keys}]),
    "description": lambda keys: {"description": keys},
    "servers": lambda keys: {"servers": [{"server": "s", "roles": [{"role": "r", **keys}]}]},
    "team": lambda keys: {"team": {"members": [{"username": "u", **keys}]}},
}


def holding(**keys):
    return {"schema": [{"name": "t", "properties": [{"name": "a", **keys}]}]}


def judge(folder, keys, status=2):
    folder.save("c.odcs.yaml", yaml.safe_dump(yaml.safe_load(CONTRACT) | keys))
    return folder.run(folder.save("d.csv", "größe\nZoë\n"), status=status).stderr


@pytest.mark.parametrize("place", PLACES | UNREAD_PLACES)
def test_a_misspelt_property_is_an_error_wherever_it_stands(folder, place):
    put = (PLACES | UNREAD_PLACES)[place]
    for typed, meant in [("protct", "protect"), ("onfail", "onFail")]:
        error = judge(folder, put({"customProperties": custom(**{typed: "warn"})}))
        assert f"'{typed}'" in error
        assert f"'{meant}'" in error
    if place in PLACES:
        assert "'protect', under customProperties" in judge(folder, put({"protct": MASK}))
    else:
        error = judge(folder, put({"customProperties": custom(protect=MASK)}))
        assert f"no effect under '{place}'" in error


@pytest.mark.parametrize(
    ("typed", "value", "meant"),
    [
        ("on_failure", "warn", "onFail"),
        ("weir.onFail", "warn", "onFail"),
        ("x-weir-protect", "mask", "protect"),
        ("protection", "ff1", "protect"),
        ("tokenize", {"method": "FF1"}, "protect"),
        ("maxFailedPct", 5, "maxFailedPercent"),
        ("max_failure_percentage", 5, "maxFailedPercent"),
        ("protect", {"methd": "mask"}, "method"),
        ("protect", {"method": "Mask"}, "mask"),
        *(
            ("protect", {"method": "ff1", key.swapcase(): 1}, key)
            for key in ["key", "alphabet", "tweak", "keepFirst", "keepLast"]
        ),
    ],
)
def test_a_slip_gets_a_suggestion(folder, typed, value, meant):
    error = judge(folder, holding(customProperties=custom(**{typed: value})))
    assert f"did you mean '{meant}'?" in error


def test_other_tools_keep_their_properties(folder):
    theirs = custom(onCall="Zoë", project="p", protection="gdpr", protocol="https")
    server = {"server": "s", "customProperties": theirs + custom(protected=True)}
    judge(folder, {"customProperties": theirs, "servers": [server]}, status=0)
