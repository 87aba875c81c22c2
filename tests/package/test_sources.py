"""The other ways to get Weir from its repository."""

import subprocess

from support.paths import ROOT, TOOLS


def test_pip_installs_the_last_commit_from_a_git_url(main_job):
    package = main_job(f"git+{ROOT.as_uri()}", WEIR_TOOLS=str(TOOLS))
    assert len(list(package.glob("jars/*.jar"))) == 3


def test_the_workflows_are_well_formed(archive):
    files = [*ROOT.glob(".github/workflows/*.yml"), ROOT / "examples/ci/github-actions.yml"]
    subprocess.run([TOOLS / "packaging" / "bin" / "actionlint", *files], check=True)
