import re

from support import type_tables
from support.cli import weir
from support.paths import ROOT

MANUAL = ROOT / "docs" / "schemas.md"


def test_the_type_tables_are_what_the_code_does(pytestconfig):
    page = type_tables.page()
    if pytestconfig.getoption("--update-docs"):
        type_tables.PAGE.write_text(page)
    assert type_tables.PAGE.read_text() == page, f"run {type_tables.COMMAND}"


def test_the_manuals_type_mappings_work(tmp_path):
    (tmp_path / "weir.yaml").write_text(re.search("```yaml\n(.*?)```", MANUAL.read_text(), re.S)[1])
    (tmp_path / "t.sql").write_text("CREATE TABLE t (a text, b numeric);")
    flags = ["--dialect", "postgresql", "--to", "sql", "--to-dialect", "mysql"]
    written = weir("convert", "t.sql", *flags, cwd=tmp_path).stdout.lower().replace(" ", "")
    assert "varchar(255)" in written
    assert "decimal(38,9)" in written


def test_the_manual_links_every_formats_page():
    linked = set(re.findall(r"\(formats/(\w+\.md)\)", MANUAL.read_text()))
    assert linked == {page.name for page in (ROOT / "docs" / "formats").iterdir()}
