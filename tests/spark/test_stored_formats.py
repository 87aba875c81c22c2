"""What Weir 0.1 stored must work in every later release. Never rewrite data/v1.

It holds a sealed table with each protection, its quarantine and audit tables, and its contract,
after one merge of ROWS under the keys of support.tokens.
"""

import shutil
from pathlib import Path

import pytest

from support.spark import UPSERT, read_delta, settings
from support.tokens import digest, ff1, siv, unseal

V1 = Path(__file__).parent / "data" / "v1"
ROWS = """SELECT * FROM VALUES
    (1, '900-00-0001', 'Åsa', 'asa@example.com', 'Oslo', array('555-0101'), 30),
    (2, '900-00-0002', 'Bo', 'bo@example.com', 'Rome', array('555-0102'), -1)
    AS t(id, ssn, name, mail, city, phones, age)"""
FIRST = (
    1,
    ff1("900-00-0001"),
    siv("Åsa"),
    digest("asa@example.com"),
    "O***",
    [ff1("555-0101")],
    30,
)
SECOND = (2, ff1("900-00-0002"), siv("Bo"), digest("bo@example.com"), "R***", [ff1("555-0102")], -1)


@pytest.mark.quick
def test_the_first_releases_tables_open_and_take_more_writes(spark, tmp_path):
    folder = shutil.copytree(V1, tmp_path / "v1")
    table, contract = f"delta.`{folder}/people`", folder / "people.odcs.yaml"
    [quarantined] = read_delta(folder / "people_quarantine")
    assert quarantined["reasons"] == [{"rule": "minimum", "column": "age"}]
    assert unseal(quarantined["sealed"])["name"] == "Bo"

    with settings(spark, {"spark.weir.store": str(folder)}):
        assert spark.table(table).collect() == [FIRST]
        assert spark.sql(f"WEIR VERIFY {table}").collect() == []
        again = spark.sql(
            f"MERGE INTO {table} t USING ({ROWS} WHERE id = 1) s ON t.ssn = s.ssn {UPSERT}"
        )
        assert again.first().num_inserted_rows == 0
        contract.write_text(contract.read_text().replace("minimum: 0", "minimum: -1"))
        spark.sql(f"WEIR REPLAY {table}")
        assert sorted(spark.table(table).collect()) == [FIRST, SECOND]

    audit = sorted(read_delta(folder / "people_audit"), key=lambda row: row["delta_version"])
    assert [row["operation"] for row in audit] == ["ADOPT", "MERGE", "MERGE", "REPLAY"]
    assert (audit[1]["write_id"], audit[1]["rows_failed"]) == (quarantined["write_id"], 1)
