"""What `weir validate` writes."""

import contextlib
import csv
import json
import os
import pty
import subprocess
import uuid

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from support.cli import weir
from support.paths import WEIR
from support.validate import KEYS, column, protected

SSN = "078-05-1120"
AGE = column("age", "integer", {"minimum": 0})


def token(value):
    options = ["--method", "ff1", "--key", "pii", "--alphabet", "digits"]
    return weir("tokenize", *options, stdin=value + "\n", env=KEYS).stdout.strip()


def unseal(sealed):
    cipher = AESGCM(bytes.fromhex(KEYS["WEIR_SECRET_KEY_QUARANTINE"]))
    return json.loads(cipher.decrypt(sealed[:12], sealed[12:], None))


def test_protected_values_are_tokenized_or_sealed_at_any_depth(folder):
    folder.contract(
        AGE,
        protected("ssn"),
        column("kin", "object", properties=[column("name"), protected("ssn")]),
        column("old", "array", items=protected("item")),
    )

    def row(age, ssn):
        return {"age": age, "ssn": ssn, "kin": {"name": "Al", "ssn": ssn}, "old": [ssn, None]}

    bad = [row("young", SSN), row(1, SSN + "x"), row(2, None) | {"ssn": [SSN], "kin": SSN}]
    data = folder.save("in.jsonl", [*bad, row(3, SSN), row(4, None)])
    result = folder.run(data, "--output", "out.jsonl", "--rejects", "bad.parquet", status=1)
    assert folder.rows("out.jsonl") == [row(3, token(SSN)), row(4, None)]

    rejects = folder.rows("bad.parquet")
    assert [json.loads(r["row"]) for r in rejects] == [
        {"age": "young", "kin": {"name": "Al"}},
        {"age": 1, "kin": {"name": "Al"}},
        {"age": 2, "kin": None},
    ]
    assert [unseal(r["sealed"]) for r in rejects] == bad
    assert rejects[0]["reasons"] == [{"rule": "type", "column": "age"}]
    assert SSN not in result.stdout + result.stderr + repr(rejects)


def test_rejects_have_the_columns_of_the_quarantine_table(folder):
    folder.contract(AGE)
    folder.run(folder.save("in.csv", "age\n-1\n"), "--rejects", "bad.parquet", status=1, env={})
    table = pq.read_table(folder.root / "bad.parquet")
    text = pa.string()
    assert [(field.name, field.type) for field in table.schema] == [
        *((name, text) for name in ("write_id", "table", "contract", "contract_version")),
        ("failed_at", pa.timestamp("us", "UTC")),
        ("reasons", pa.list_(pa.struct([("rule", text), ("column", text)]))),
        ("row", text),
        ("sealed", pa.binary()),
    ]
    [row] = table.to_pylist()
    assert uuid.UUID(row["write_id"]).version == 4
    about = [row[key] for key in ("table", "contract", "contract_version", "sealed")]
    assert about == ["people", "shop.people", "1.2.0", None]


def test_a_key_is_needed_only_for_the_file_that_uses_it(folder):
    folder.contract(protected("ssn"))
    data = folder.save("in.csv", "ssn\n12\n")
    assert folder.report(data, status=1, env={})["failed"] == 1
    assert "WEIR_SECRET_KEY_PII" in folder.error(data, "--output", "o.csv", env={})
    assert "WEIR_SECRET_KEY_QUARANTINE" in folder.error(data, "--rejects", "r.csv", env={})
    assert folder.names() == ["c.odcs.yaml", "in.csv"]

    folder.contract(protected("ssn"), on_fail="reject")
    folder.run(data, "--rejects", "r.jsonl", status=1, env={})
    assert [(r["row"], r["sealed"]) for r in folder.rows("r.jsonl")] == [("{}", None)]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.parquet"])
def test_what_is_written_reads_back_the_same(folder, name):
    kinds = ["string", "number", "boolean", "date", "timestamp", "time", "array", "object"]
    folder.contract(*(column(kind, kind) for kind in kinds), column("b", physicalType="binary"))
    values = ['a,"b"\n\t', 1.234, True, "2024-01-02", "2024-01-02T03:04:05.000006Z"]
    values += ["01:02:03.000000", [1, "x"], {"k": [None]}, "+/8="]
    names = [*kinds, "b"]
    rows = [dict(zip(names, values, strict=True)), dict.fromkeys(names) | {"string": ""}]
    folder.run(folder.save("in.jsonl", rows), "--output", name)
    assert folder.passed(name) == rows


def cells(folder, name):
    with (folder.root / name).open(newline="") as file:
        return list(csv.reader(file))[1:]


def test_csv_holds_no_formula_but_those_of_the_data(folder):
    folder.contract(column("note"), AGE)
    data = folder.save("in.csv", "note,age\n=1+1,1\n" + "@x,-1\n" * 300)
    folder.run(data, "--output", "out.csv", "--rejects", "bad.csv", status=1)
    assert cells(folder, "out.csv") == [["=1+1", "1"]]
    assert not [cell for row in cells(folder, "bad.csv") for cell in row if cell[0] in "=+-@"]
    assert unseal(bytes.fromhex(cells(folder, "bad.csv")[0][-1])) == {"note": "@x", "age": -1}


def test_tokens_that_look_like_formulas_need_a_choice(folder):
    folder.contract(protected("name", "siv"))
    data = folder.save("in.csv", "name\n" + "".join(f"n{i}\n" for i in range(500)))
    assert "--formulas escape or keep" in folder.error(data, "--output", "out.csv")
    folder.run(data, "--output", "kept.csv", "--formulas", "keep")
    folder.run(data, "--output", "safe.csv", "--formulas", "escape")
    kept = [cell for [cell] in cells(folder, "kept.csv")]
    assert any(cell[0] == "-" for cell in kept)
    assert cells(folder, "safe.csv") == [["'" * (cell[0] == "-") + cell] for cell in kept]


@pytest.mark.parametrize(
    "options",
    [
        ["--output", "./in.csv"],
        ["--rejects", "link.csv"],
        ["--output", "hard.csv"],
        ["--output", "a.csv", "--rejects", "./a.csv"],
    ],
)
def test_the_input_is_never_overwritten(folder, options):
    folder.contract(AGE)
    data = folder.save("in.csv", "age\n-1\n")
    (folder.root / "link.csv").symlink_to(data)
    (folder.root / "hard.csv").hardlink_to(folder.root / data)
    assert "would overwrite" in folder.error(data, *options)
    assert (folder.root / data).read_text() == "age\n-1\n"


def test_an_earlier_output_outlives_a_rejection_and_keeps_its_permissions(folder):
    folder.contract(AGE, on_fail="reject")
    output = folder.root / folder.save("out.csv", "earlier")
    output.chmod(0o600)
    folder.run(folder.save("in.csv", "age\n-1\n"), "--output", output, status=1)
    assert output.read_text() == "earlier"
    folder.run(folder.save("in.csv", "age\n1\n"), "--output", output)
    assert (cells(folder, "out.csv"), output.stat().st_mode & 0o777) == ([["1"]], 0o600)


def test_progress_shows_only_on_a_terminal(folder):
    folder.contract(AGE)
    assert folder.run(folder.save("in.csv", "age\n1\n")).stderr == ""
    screen, terminal = pty.openpty()
    command = [WEIR, "validate", "in.csv", "--contract", "c.odcs.yaml", "--format", "json"]
    with subprocess.Popen(command, cwd=folder.root, stdout=subprocess.PIPE, stderr=terminal) as run:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # how a terminal ends
            while more := os.read(screen, 4096):
                shown += more
        assert json.load(run.stdout)["rows"] == 1
    os.close(screen)
    assert b"checking" in shown
