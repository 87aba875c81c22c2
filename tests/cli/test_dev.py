"""./dev on a machine that has no conda-like program."""

import shutil
import subprocess

from support.paths import ROOT

BASICS = ["bash", "cat", "chmod", "dirname", "mkdir", "mv", "rm", "sha256sum", "uname"]


def test_a_micromamba_with_the_wrong_checksum_is_deleted_and_never_run(tmp_path):
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    for name in ("dev", "environment.yml"):
        shutil.copy(ROOT / name, tmp_path)
    path = tmp_path / "path"
    path.mkdir()
    for name in BASICS:
        (path / name).symlink_to(shutil.which(name))
    # Its last arguments are: -o FILE URL.
    (path / "curl").write_text('#!/bin/bash\necho "${@: -1}" >asked\necho ">ran" >"${@: -2:1}"\n')
    (path / "curl").chmod(0o755)

    run = subprocess.run(["./dev", "build"], cwd=tmp_path, env={"PATH": path}, capture_output=True)

    assert run.returncode == 2
    assert b"does not have the expected checksum" in run.stderr
    assert "mamba-org/micromamba-releases" in (tmp_path / "asked").read_text()
    assert not list((tmp_path / ".tools" / "bin").iterdir())
    assert not (tmp_path / "ran").exists()
