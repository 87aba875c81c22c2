import re

from support.paths import ROOT


def documented_cypher():
    """The queries of docs/neo4j.md, by their headings."""
    text = (ROOT / "docs/neo4j.md").read_text()
    return dict(
        re.findall(r"^### ([^\n]+)\n\n(?:[^#`][^\n]*\n+)*```cypher\n(.*?)```", text, re.M | re.S)
    )
