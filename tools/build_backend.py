"""Lets pip install a checkout or a Git URL: a PEP 517 backend that has ./dev build the wheel.

It runs in the user's Python, which may be as old as 3.9.
"""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


class UnsupportedOperation(Exception):
    """PEP 517's name for a hook that a backend declines."""


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    # pip isolates this process through these, which would also blind the Pythons that ./dev runs.
    isolation = ("PYTHONPATH", "PYTHONNOUSERSITE")
    environment = {name: value for name, value in os.environ.items() if name not in isolation}
    status = subprocess.call(["bash", ROOT / "dev", "build", "wheel"], env=environment)
    if status != 0:
        raise SystemExit(status)
    wheel = max(ROOT.glob("build/dist/weir_spark-*.whl"), key=os.path.getmtime)
    shutil.copy(wheel, wheel_directory)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("Weir's source is its Git repository: build a wheel from that")
