"""Where the connectors to AWS take their keys and their endpoint from."""

from contextlib import closing

import pytest

from support.api import Api
from support.sources.aws import KEY_ID, SECRET, TOKEN
from support.sources.base import Connected, Table
from support.sources.glue import Glue

NO_KEYS = dict.fromkeys(("accessKeyId", "secretAccessKey", "sessionToken"))
VARIABLES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")


@pytest.fixture
def file(tmp_path, monkeypatch):
    for name in (*VARIABLES, "AWS_PROFILE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "credentials"))
    return tmp_path / "credentials"


@pytest.fixture
def glue(store, tmp_path, file):
    with closing(Glue(None, tmp_path)) as platform:
        platform.put(Table("a"))
        yield Connected(store, platform, **NO_KEYS)


def profile(name, key_id):
    keys = f"aws_access_key_id={key_id}\r\nAWS_Secret_Access_Key = {key_id}-secret\r\n"
    return f"[{name}]\r\n# aws_access_key_id = old\r\n{keys}"


def signer(glue):
    mock = glue.platform.mock
    assert list(glue.scan("--dry-run").values()) == ["added"]
    return mock.requests[-1].headers["Authorization"].split("=")[1].split("/")[0]


def test_takes_settings_then_variables_then_the_file(glue, file, monkeypatch):
    assert "no AWS credentials" in glue.weir("import", "src", status=2).stderr
    assert not glue.platform.mock.requests
    glue.platform.mock.keys |= {key: (f"{key}-secret", None) for key in ("USUAL", "WORK", "VAR")}
    file.write_text(profile("default", "USUAL") + profile("work", "WORK"), encoding="utf-8-sig")
    assert signer(glue) == "USUAL"
    monkeypatch.setenv("AWS_PROFILE", "work")
    assert signer(glue) == "WORK"
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "VAR")
    assert "AWS_SECRET_ACCESS_KEY" in glue.weir("import", "src", status=2).stderr
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "VAR-secret")
    assert signer(glue) == "VAR"
    glue.configure(**NO_KEYS, profile="default")
    assert signer(glue) == "USUAL"
    glue.configure()
    assert signer(glue) == KEY_ID
    glue.configure(secretAccessKey=None)
    assert "'secretAccessKey'" in glue.weir("import", "src", status=2).stderr


def test_reads_the_file_again_when_its_keys_expire(glue, file):
    mock = glue.platform.mock
    mock.keys["NEW"] = ("NEW-secret", None)
    keys = f"aws_access_key_id={KEY_ID}\naws_secret_access_key={SECRET}\naws_session_token={TOKEN}"
    file.write_text(f"[default]\n{keys}")
    mock.expired.add(KEY_ID)
    assert "ExpiredTokenException" in glue.weir("import", "src", status=2).stderr
    mock.before = lambda _: file.write_text(profile("default", "NEW"))
    assert signer(glue) == "NEW"


def test_a_token_from_the_machine_is_never_quoted(glue, monkeypatch):
    for name, value in zip(VARIABLES, (KEY_ID, "wrong", TOKEN), strict=True):
        monkeypatch.setenv(name, value)
    error = glue.weir("import", "src", status=2).stderr
    assert "InvalidSignatureException" in error
    assert TOKEN not in error


def test_refuses_what_would_leave_its_place_in_a_request(glue):
    for region in ("eu-west-1.example", "eu-west-1/x-1", "eu:west-1", "EU-WEST-1", "-1", "x@a-1"):
        glue.configure(region=region)
        assert "'region'" in glue.weir("import", "src", status=2).stderr
    glue.configure(accessKeyId="A\r\nX-Other: 1")
    assert "holds a space" in glue.weir("import", "src", status=2).stderr
    assert not glue.platform.mock.requests


def test_a_source_from_the_api_gets_none_of_the_machine_s_keys(glue, file):
    platform = glue.platform
    file.write_text(profile("default", "USUAL"))
    glue.configure(root={"sources": [], "server": {"sourceHosts": ["127.0.0.1"]}})
    env = platform.env | dict(zip(VARIABLES, (KEY_ID, SECRET, TOKEN), strict=True))
    entry = {"name": "new", "type": "glue"} | platform.settings
    bare = {key: value for key, value in entry.items() if key not in NO_KEYS}
    with Api("--store", glue.store.root, env=env) as api:
        for phrase, given in (
            ("'accessKeyId'", bare),
            ("only in Git", bare | {"profile": "default"}),
        ):
            assert phrase in api.send("/sources/test", given, 422)["message"]
        assert not platform.mock.requests
        assert api.send("/sources/test", entry)["children"] == ["glue"]
    assert set(platform.mock.operations()) == {"GetDatabases"}
