"""The store among its users' own work in Git."""

import os
import resource
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.cli import weir
from support.paths import WEIR
from support.store import NO_GIT_CONFIG, Store, field, record

A = record(field("a"))
AB = record(field("a"), field("b", default=0))
SUBJECT = "SCHEMASTORE/kafka/default/s"


@pytest.fixture
def repository(tmp_path):
    """Someone's repository that is no store yet."""
    store = Store(tmp_path, init=False)
    (store.root / "src").mkdir(parents=True)
    (store.root / "src/job.py").write_text("one\n")
    store.git("init", "--initial-branch=trunk")
    store.git("add", ".")
    store.git("commit", "-m", "Theirs")
    return store


def test_init_needs_no_identity_and_can_be_repeated(tmp_path):
    assert weir("init", cwd=tmp_path, env=NO_GIT_CONFIG).stdout.startswith("Created")
    assert weir("init", cwd=tmp_path).stdout.startswith("There is already")
    assert (tmp_path / "contracts").is_dir()
    log = subprocess.check_output(["git", "log", "--format=%D %ae"], cwd=tmp_path, text=True)
    assert log == "HEAD -> main weir@localhost\n"


def test_a_subfolder_means_the_enclosing_repository(repository):
    inside = repository.root / "src"
    assert "weir init" in weir("list", cwd=inside, status=2).stderr
    repository.git("config", "user.name", "Test")
    repository.git("config", "user.email", "author@example.org")
    weir("init", cwd=inside)
    weir("add", repository.file(A), "--subject", "s", cwd=inside)
    assert repository.git("log", "trunk", "--format=%s") == "Add s v1\nStart a Weir store\nTheirs\n"
    assert repository.json("show", "s")["createdBy"] == "author@example.org"
    repository.assert_sound()


def test_a_named_folder_becomes_a_repository_of_its_own(repository):
    weir("init", "new/store", cwd=repository.root)
    assert (repository.root / "new/store/.git").is_dir()
    assert repository.commits() == 1


def test_a_store_that_is_not_there_is_not_the_enclosing_one(store):
    assert "no store in" in weir("list", "--store", store.root / "typo", status=2).stderr


def test_init_does_not_overwrite_a_file(repository):
    (repository.root / "weir.yaml").write_text("mine")
    assert "weir.yaml has uncommitted changes" in repository.weir("init", status=2).stderr
    assert (repository.root / "weir.yaml").read_text() == "mine"


def test_other_work_stays_out_of_the_commit_and_as_it_was(repository):
    job = repository.root / "src/job.py"
    job.write_text("staged\n")
    repository.git("add", ".")
    job.write_text("unstaged\n")
    (repository.root / "untracked").touch()
    repository.weir("init")
    repository.add("s", A)
    assert repository.git("status", "--porcelain") == "MM src/job.py\n?? untracked\n"
    assert [repository.git("show", f"{at}:src/job.py") for at in ("HEAD", "")] == [
        "one\n",
        "staged\n",
    ]


@pytest.mark.parametrize("index_version", [2, 4])
def test_the_users_next_commit_holds_only_their_work(store, index_version):
    store.add("s", A)
    store.git("commit", "--allow-empty", "-m", "Makes git cache its trees in the index")
    for name in ("staged", "intended"):
        (store.root / name).write_text(name)
    store.git("update-index", "--index-version", index_version, "--add", "staged")
    store.git("add", "--intent-to-add", "intended")
    store.add("s", AB)
    store.git("commit", "-m", "Theirs")
    assert store.git("show", "--name-only", "--format=") == "staged\n"
    assert store.git("status", "--porcelain") == " A intended\n"


def test_an_edit_as_old_as_the_index_is_still_noticed_by_git(repository):
    job = repository.root / "src/job.py"
    repository.git("config", "core.trustctime", "false")
    os.utime(job, (1e9, 1e9))
    repository.git("add", ".")
    job.write_text("two\n")
    for file in (job, repository.root / ".git/index"):
        os.utime(file, (1e9, 1e9))
    repository.weir("init")
    assert repository.git("status", "--porcelain") == " M src/job.py\n"


@pytest.mark.parametrize("how", ["saved", "staged", "ignored"])
@pytest.mark.parametrize(
    "path",
    [
        f"{SUBJECT}/subject.json",
        f"{SUBJECT}/v1/schema.avsc",
        f"{SUBJECT}/v2/schema.avsc",
        "SCHEMASTORE/ids/10/10002",
    ],
)
def test_uncommitted_edits_in_the_way_are_refused(store, path, how):
    store.add("s", A)
    (store.root / path).parent.mkdir(exist_ok=True)
    (store.root / path).write_text("mine")
    if how == "staged":
        store.git("add", ".")
    if how == "ignored":
        (store.root / ".gitignore").write_text("*")
    assert f"{path} has uncommitted changes" in store.add_error("s", AB)


def test_a_version_begun_by_hand_is_not_mixed_with_another(store):
    store.add("s", A)
    (store.root / SUBJECT / "v2").mkdir()
    (store.root / SUBJECT / "v2/schema.proto").touch()
    assert "v2/schema.proto has uncommitted changes" in store.add_error("s", AB)


def test_an_edit_of_another_subject_is_not_in_the_way(store):
    store.add("s", A)
    (store.root / SUBJECT / "subject.json").write_text("mine")
    assert store.add("s2", AB)["result"] == "added"


def test_a_link_is_not_followed_out_of_the_store(store):
    (store.folder / "outside").mkdir()
    (store.root / "SCHEMASTORE").symlink_to(store.folder / "outside")
    assert "SCHEMASTORE must be a folder" in store.add_error("s", A)
    assert list((store.folder / "outside").iterdir()) == []


@pytest.mark.parametrize(
    ("file", "cause"),
    [("index.lock", "git is at work"), ("refs/heads/main.lock", "lock"), ("MERGE_HEAD", "merge")],
)
def test_git_at_work_is_not_disturbed(store, file, cause):
    (store.root / ".git" / file).write_text(store.git("rev-parse", "HEAD"))
    assert cause in store.add_error("s", A)
    (store.root / ".git" / file).unlink()
    assert store.add("s", A)["schemaId"] == 10001


def test_a_full_disk_leaves_nothing_half_written(store):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    # Compressed, it fits into Git's objects; in the working tree it does not.
    file = store.file(record(doc="a" * 10_000))
    before = store.state()
    command = [WEIR, "add", file, "--subject", "s", "--store", store.root]
    result = subprocess.run(command, preexec_fn=limit_file_size, capture_output=True, text=True)
    assert result.returncode == 2
    assert "schema.avsc: File too large" in result.stderr
    assert store.state() == before


def test_concurrent_writers_never_share_an_id_or_a_version(store):
    def add(i):
        file = store.file(record(field(f"f{i}", default=0)), f"{i}.avsc")
        return store.json("add", file, "--subject", f"s{i % 2}")

    with ThreadPoolExecutor(12) as pool:
        reports = list(pool.map(add, range(12)))
    assert sorted(report["schemaId"] for report in reports) == list(range(10001, 10013))
    assert sorted(report["version"] for report in reports) == sorted([*range(1, 7)] * 2)
    assert store.commits() == 13
    store.assert_sound()


def test_two_branches_that_take_one_id_conflict(store):
    store.git("branch", "other")
    store.add("s", A)
    store.git("switch", "other")
    store.add("t", AB)
    with pytest.raises(subprocess.CalledProcessError):
        store.git("merge", "main")
    assert store.git("diff", "--name-only", "--diff-filter=U") == "SCHEMASTORE/ids/10/10001\n"


def test_works_in_a_packed_repository_with_windows_line_ends_and_a_linked_worktree(store):
    store.add("s", A)
    store.git("gc")
    store.git("config", "core.autocrlf", "true")
    store.git("worktree", "add", "--detach", "../linked")
    store.root = store.folder / "linked"
    assert store.add("s", AB, "--mode", "FULL")["version"] == 2
    store.assert_sound()


def test_a_bare_clone_can_be_read_and_written(store):
    store.add("s", A)
    store.git("clone", "--bare", ".", "../bare")
    store.root = store.folder / "bare"
    assert store.json("show", "s")["schemaId"] == 10001
    assert store.add("s", AB)["version"] == 2
    store.git("fsck", "--strict")
    assert store.commits() == 3


def test_a_slip_in_weir_yaml_stops_every_command(store):
    (store.root / "weir.yaml").write_text("formatversion: 1\n")
    message = "weir.yaml: line 1: unknown key 'formatversion'; did you mean 'formatVersion'?"
    assert message in store.weir("list", status=2).stderr
    assert message in store.add_error("s", A)
