"""Who may call `weir serve`."""

import base64
import hashlib
import json

import pytest
import requests
import yaml

from support.cli import weir
from support.gate import V1, Clone
from support.receivers import self_signed
from support.server import Server, eventually, token_entry

SCHEMAS = "/api/v1/schemas"


def test_a_page_of_another_origin_is_refused(store):
    body = json.dumps({"subject": "a", "schema": V1})
    with Server("--store", store.root) as server:
        assert server.url.startswith("http://127.0.0.1:")
        rebound = f"pages.example:{server.port}"
        before = store.state()
        for headers in [
            {"Origin": "https://pages.example"},
            {"Origin": "null"},
            {"Origin": f"http://127.0.0.1:{server.port + 1}"},
            {"Sec-Fetch-Site": "cross-site"},
            {"Sec-Fetch-Site": "same-site"},
            {"Host": rebound, "Origin": f"http://{rebound}", "Sec-Fetch-Site": "same-origin"},
            {"Host": "127.0.0.1.pages.example"},
            {"Host": "localhost.pages.example"},
        ]:
            server.request("POST", SCHEMAS, 403, headers=headers, data=body)
            for method, path in [("GET", "/subjects"), ("GET", "/healthz"), ("OPTIONS", SCHEMAS)]:
                reply = server.request(method, path, 403, headers=headers)
                assert "Access-Control-Allow-Origin" not in reply.headers
        assert store.state() == before
        for headers in [
            {"Origin": server.url, "Sec-Fetch-Site": "same-origin"},
            {"Sec-Fetch-Site": "none"},
            {"Host": f"LOCALHOST:{server.port}"},
            {"Host": "[::1]"},
        ]:
            server.get(SCHEMAS, headers=headers)


def test_off_loopback_it_will_not_start_without_authentication(store):
    # The missing certificate would stop it too, so that this test can never listen off loopback.
    tls = ["--tls-cert", store.folder / "missing", "--tls-key", store.folder / "missing"]
    for host in ["0.0.0.0", "::"]:
        refusal = store.weir("serve", "--host", host, "--port=0", *tls, status=2)
        assert "needs authentication" in refusal.stderr
    assert "certificate" in store.weir("serve", "--port=0", *tls, status=2).stderr


def test_a_new_token_works_as_bearer_and_basic_and_only_its_hash_is_kept(tmp_path):
    printed = weir("token", "Build bot", "--role=editor", "--email=bot@example.org").stdout
    token, _, section = printed.split("\n\n")
    settings = yaml.safe_load(section)
    assert settings["server"]["tokens"][0]["sha256"] == hashlib.sha256(token.encode()).hexdigest()
    assert token != json.loads(weir("token", "x", "--format=json").stdout)["token"]
    store = Clone(tmp_path)
    store.settle(**settings)
    with Server("--store", store.root, "--log-requests") as server:
        server.get(SCHEMAS, token=token)
        server.get(SCHEMAS, auth=("anyone", token))
        server.get(SCHEMAS, auth=(token, ""))
        hashed = settings["server"]["tokens"][0]["sha256"]
        for value in [
            f"Bearer {hashed}",
            f"Bearer {token[:-1]}",
            f"Digest {token}",
            "Bearer",
            "Basic !",
            "Basic " + base64.b64encode(token.encode()).decode(),
        ]:
            server.get(SCHEMAS, 401, headers={"Authorization": value})
        for path in ["/subjects", "/metrics", "/nothing", f"{SCHEMAS}?access_token={token}"]:
            assert "Basic" in server.request("GET", path, 401).headers["WWW-Authenticate"]
        assert server.get("/healthz") == {"status": "ok"}

        server.post("/subjects/a/versions", {"schema": json.dumps(V1)}, token=token)
        assert store.git("log", "-1", "--format=%an <%ae>") == "Build bot <bot@example.org>\n"
        last = json.loads(server.log().splitlines()[-1])
        assert (last["caller"], last["path"]) == ("token:Build bot", "/subjects/a/versions")
        assert token not in server.log()


def test_settings_apply_without_a_restart_and_never_open_the_server(store):
    file = store.folder / "access.yaml"

    def settle(*tokens, **more):
        partial = file.with_suffix(".new")
        partial.write_text(json.dumps({"formatVersion": 1, "server": {"tokens": tokens, **more}}))
        partial.replace(file)

    old = token_entry("old", "admin", expires="2020-02-29")
    settle(token_entry("a", "viewer", expires="2999-01-01"), old, hostNames=["*.corp.example"])
    with Server("--store", store.root, "--config", file) as server:
        server.get(SCHEMAS, token="a", headers={"Host": "Weir.corp.example"})
        assert "expired" in server.get(SCHEMAS, 401, token="old")["message"]
        settle(misspelt=True)
        eventually(lambda: "keeps its last settings" in server.log())
        assert "weir_settings_current 0" in server.request("GET", "/metrics", token="a").text
        settle()
        eventually(lambda: server.request("GET", SCHEMAS, token="a").status_code == 401)
        server.get(SCHEMAS, 401)


@pytest.mark.parametrize(
    ("section", "phrase"),
    [
        ({"tokens": [token_entry("a", "admin") | {"sha256": "weir_secret"}]}, "64 hex digits"),
        ({"tokens": [token_entry("a", "root")]}, "viewer"),
        ({"tokens": [token_entry("a", "admin", expires="2030-02-30")]}, "must be a day"),
        ({"tokens": [token_entry("a <b>", "admin")]}, "author"),
        ({"tokens": [token_entry("a", "viewer"), token_entry("a", "admin")]}, "earlier one"),
        ({"oidc": {"issuer": "https://issuer.example"}}, "audience"),
        ({"oidc": {"issuer": "http://issuer.example", "audience": "a"}}, "must use https"),
        ({"limit": {}}, "did you mean 'limits'"),
    ],
)
def test_wrong_settings_stop_the_start(store, section, phrase):
    (store.root / "weir.yaml").write_text(yaml.safe_dump({"formatVersion": 1, "server": section}))
    message = store.weir("serve", "--port=0", status=2).stderr
    assert phrase in message
    assert "weir_secret" not in message


def test_tls(store):
    trusted = self_signed(store.folder).file
    files = ["--tls-cert", trusted, "--tls-key", store.folder / "key.pem"]
    with Server("--store", store.root, *files) as server:
        assert server.url.startswith("https://")
        with pytest.raises(requests.ConnectionError):
            server.session.get(f"http://127.0.0.1:{server.port}/healthz", timeout=60)
        large = V1 | {"doc": "x" * 600_000}
        server.post(SCHEMAS, {"subject": "a", "schema": large}, 201, verify=trusted)
        served = server.get(f"{SCHEMAS}/default/a/1", verify=trusted)
        assert json.loads(served["schema"]) == large
    files[3] = trusted
    assert "not the certificate's key" in store.weir("serve", "--port=0", *files, status=2).stderr
