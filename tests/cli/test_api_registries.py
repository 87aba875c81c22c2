"""Defining, testing and deploying to registries through /api/v1."""

import pytest
import yaml

from support.api import Api
from support.gate import V1, V2, Clone
from support.server import Server, token_entry

SECRETS = {"WEIR_SOURCE_EU": "eu-secret", "WEIR_SOURCE_SPARE": "spare-secret", "OTHER": "mine"}


@pytest.fixture
def region(tmp_path):
    store = Clone(tmp_path, "region")
    store.settle(server={"tokens": [token_entry("eu-secret", "admin")]})
    with Server("--store", store.root, "--log-requests") as server:
        yield server


@pytest.mark.parametrize(
    "layout",
    [
        "# One\nformatVersion: 1 # two\n{server}",
        "formatVersion: 1\nregions: []\n# One\n{server}# two",
        "formatVersion: 1\r\nregions:\r\n- name: us # One\r\n  url: {url}\r\n\r\n# two\r\n{server}",
        "formatVersion: 1\nregions:\n    # One\n    - {{name: us, url: '{url}'}}\n{server}# two\n",
    ],
)
def test_a_definition_changes_nothing_else_in_weir_yaml(tmp_path, layout):
    store, url = Clone(tmp_path), "http://127.0.0.1:1"
    text = layout.format(url=url, server="server: {sourceHosts: [127.0.0.1]}\n")
    store.write("weir.yaml", text)
    store.commit()
    entry = {"name": "eu", "url": url, "headers": {"X-Note": "a: # '"}}
    with Api("--store", store.root) as api:
        api.send("/registries", entry, 201)
        api.send("/registries", entry, 200)
        api.send("/registries", entry | {"attempts": 1}, 409)
        api.send("/registries", entry | {"name": "x", "server": {"tokens": []}}, 422)
        assert api.read("/registries")["registries"][-1]["name"] == "eu"
    before, after = yaml.safe_load(text), (store.root / "weir.yaml").read_text()
    assert yaml.safe_load(after) == before | {"regions": [*before.get("regions", []), entry]}
    assert "# One" in after
    assert "# two" in after


def test_a_registry_must_be_on_the_allow_list_and_use_only_its_own_variables(tmp_path, region):
    store = Clone(tmp_path)
    with Server("--store", Clone(tmp_path, "other").root, "--log-requests") as other:
        by_name = f"http://localhost:{other.port}"
        store.settle(
            regions=[
                {"name": "eu", "url": region.url, "token": "${WEIR_SOURCE_EU}"},
                {"name": "unlisted", "url": by_name},
            ],
            server={"sourceHosts": [f"127.0.0.1:{region.port}", f"127.0.0.1:{other.port}"]},
        )
        before = store.state()
        with Api("--store", store.root, env=SECRETS) as api:
            for status, phrase, entry in [
                (403, "sourceHosts", {"url": by_name}),
                (403, "sourceHosts", {"url": f"{by_name}/127.0.0.1:{other.port}"}),
                (403, "WEIR_SOURCE_*", {"url": other.url, "token": "${OTHER}"}),
                (403, "WEIR_SOURCE_*", {"url": other.url + "/${OTHER}"}),
                (403, "WEIR_SOURCE_*", {"url": other.url, "headers": {"A": "${OTHER}"}}),
                (403, "another host", {"url": other.url, "token": "${WEIR_SOURCE_EU}"}),
                (422, "${", {"url": other.url, "token": "in-the-clear"}),
                (422, "caFile", {"url": other.url, "caFile": str(tmp_path)}),
                (422, "http", {"url": tmp_path.as_uri()}),
            ]:
                for path in ["/registries", "/registries/test"]:
                    message = api.send(path, {"name": "new"} | entry, status)["message"]
                    assert phrase in message
                    assert not any(secret in message for secret in SECRETS.values())
            api.send("/registries/test", {"name": "unlisted"}, 403)
            api.send("/registries/test", {"name": "nobody"}, 404)
            assert (other.log(), store.state()) == ("", before)

            assert api.send("/registries/test", {"name": "eu"})["mode"] == "READWRITE"
            wrong = {"name": "new", "url": region.url, "token": "${WEIR_SOURCE_SPARE}"}
            assert "401" in api.send("/registries/test", wrong)["error"]


@pytest.mark.parametrize("ids", ["weir", "registry"])
def test_deploying_brings_a_region_into_sync(tmp_path, region, ids):
    store = Clone(tmp_path)
    store.settle(
        regions=[{"name": "eu", "url": region.url, "token": "${WEIR_SOURCE_EU}", "ids": ids}],
        deployment=[{"subjects": "gdpr-*", "regions": ["eu"]}],
    )
    with Api("--store", store.root, env=SECRETS) as api:
        api.add("local-value", V1)
        api.add("gdpr-value", V2)
        assert api.read("/health/sync-status")["regions"][0]["summary"]["missing"] == 1
        api.send("/deployment/deploy?dry_run=yes", None, 422)
        api.send("/deployment/deploy", {"regions": []}, 422)
        api.send("/deployment/deploy", {"regions": ["us"]}, 404)
        assert not api.send("/deployment/deploy?dry_run=true", None)["inSync"]
        assert region.get("/subjects", token="eu-secret") == []

        report = api.send("/deployment/deploy", None)
        assert (report["inSync"], report["unrouted"]) == (True, ["local-value"])
        deployed = region.get("/subjects/gdpr-value/versions/1", token="eu-secret")
        assert deployed["id"] == {"weir": 10002, "registry": 10001}[ids]
        assert (report["regionalIds"] or {}).get("result") == {"registry": "committed"}.get(ids)
        assert api.read("/health/sync-status")["inSync"]
        assert api.send("/deployment/deploy", None)["regionalIds"] is None
