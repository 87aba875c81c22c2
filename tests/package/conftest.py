import os
import subprocess
import tarfile
from pathlib import Path

import pytest

from support.paths import ROOT

# In a mount namespace of its own, the toolchain is empty, and so is the checkout's build folder.
# A copy of the toolchain at another path stands in for the user's Java and Python.
HIDE = """
mount --rbind "$1" "$2" && mount -t tmpfs none "$1" && mount -t tmpfs none "$3" || exit 99
shift 3
exec "$@"
"""


@pytest.fixture(scope="session")
def archive(request):
    if not request.config.getoption("--packaged"):
        pytest.skip("./dev test package builds the archive")
    (file,) = ROOT.glob("build/dist/weir-*.tar.gz")
    return file


@pytest.fixture(scope="session")
def home(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked") / "é and a space"
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def toolchain():
    return Path(os.environ["WEIR_ENV"]).resolve()


@pytest.fixture
def elsewhere(home, toolchain, tmp_path):
    """Runs a command as on a machine that has the archive, but on which Weir was never built."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode != 0:
        pytest.skip("this machine allows no user namespace to hide the toolchain in")
    moved = tmp_path / "moved"
    moved.mkdir()
    base = {
        "PATH": f"{home / 'bin'}:/usr/bin:/bin",
        "HOME": str(tmp_path),
        "LANG": "C.UTF-8",
        "JAVA_HOME": str(moved / "lib" / "jvm"),
        "PYSPARK_PYTHON": str(moved / "bin" / "python"),
        "SPARK_LOCAL_IP": "127.0.0.1",
    }

    def run(*command, status=0, **env):
        hidden = [*unshare, "sh", "-c", HIDE, "sh", toolchain, moved, ROOT / "build", *command]
        result = subprocess.run(
            hidden, cwd=tmp_path, env=base | env, capture_output=True, text=True, timeout=900
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    run.python = base["PYSPARK_PYTHON"]
    return run


@pytest.fixture
def main_job(elsewhere, tmp_path):
    """Installs weir_spark from a source, and runs the demo with it and the archive's weir."""

    def run(source, **env):
        site = tmp_path / "site"
        pip = [Path(os.environ["WEIR_ENV"], "bin", "python"), "-m", "pip"]
        subprocess.run(
            [*pip, "install", "--target", site, source], env=os.environ | env, check=True
        )
        path = f"{site}:{Path(os.environ['SPARK_HOME']).parent}"
        demo = ROOT / "examples" / "demo" / "demo.py"
        said = elsewhere(elsewhere.python, demo, "demo", PYTHONPATH=path).stdout
        assert ["4", "4", "0", "0"] in [line.split() for line in said.splitlines()]
        assert "protected values: none found" in said
        return site / "weir_spark"

    return run
