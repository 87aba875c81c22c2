import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ.get("WEIR_TOOLS", ROOT / ".tools"))
WEIR = Path(os.environ.get("WEIR_BINARY", ROOT / "build" / "bin" / "weir"))
CORPUS = Path(os.environ.get("WEIR_CORPUS", ROOT.parent / "shared" / "corpus"))

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason=f"no corpus at {CORPUS}")
