"""The server does what its OpenAPI description says, and the description says all that it does."""

from contextlib import closing

import pytest
from openapi_spec_validator import validate as validate_description

from support.api import PREFIX, Api, description, json_body, operations, validate
from support.gate import Clone
from support.server import Server, token_entry
from support.sources.base import Table
from support.sources.unity import UnityOpenSource

ROLES = ["viewer", "editor", "approver", "admin"]


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    store = Clone(tmp_path_factory.mktemp("api"))
    store.settle(server={"tokens": [token_entry(role, role) for role in ROLES]})
    with Api("--store", store.root) as server:
        yield server


def example_path(path, operation):
    given = [p for p in operation["parameters"] if "example" in p]
    query = "&".join(f"{p['name']}={p['example']}" for p in given if p["in"] == "query")
    return path.format(**{p["name"]: p["example"] for p in given}) + (query and f"?{query}")


def test_the_served_description_is_the_file_and_is_valid(api):
    served = api.read("/openapi.json", token="viewer")
    assert served == description()
    validate_description(served)


def test_it_lists_the_routes_and_roles_of_the_route_table(api):
    table = api.read("/routes", token="viewer")["routes"]
    assert sorted((r["method"], r["path"], r["role"]) for r in table) == sorted(
        (method, PREFIX + path, operation["x-role"]) for method, path, operation in operations()
    )


def test_each_body_has_an_example_that_fits_its_schema():
    for method, _, operation in operations():
        assert ("requestBody" in operation) == (method == "POST")
        for holder in filter(
            None, [operation.get("requestBody"), *operation["responses"].values()]
        ):
            validate(json_body(holder)["example"], json_body(holder)["schema"])


def test_each_route_needs_its_role_and_no_more(api):
    for method, path, operation in operations():
        target = example_path(path, operation)
        api.call(method, target, 401)
        if operation["x-role"] == "none":  # it wants a signature, which no token stands in for
            api.call(method, target, 401, token="admin")
            continue
        least = ROLES.index(operation["x-role"])
        for role in ROLES[:least]:
            assert operation["x-role"] in api.call(method, target, 403, token=role)["message"]
        reply = api.request(method, PREFIX + target, token=ROLES[least])
        assert reply.status_code in (200, 201, 404, 422), reply.text


def test_each_described_parameter_is_taken_and_no_other(api):
    for method, path, operation in operations():
        target = example_path(path, operation).split("?")[0]
        assert "dryrun" in api.call(method, f"{target}?dryrun=1", 400, token="admin")["message"]
        for parameter in (p for p in operation["parameters"] if p["in"] == "query"):
            reply = api.request(method, f"{PREFIX}{target}?{parameter['name']}=1", token="admin")
            assert reply.status_code in (200, 404, 422), reply.text


def test_the_examples_work_in_their_order(tmp_path):
    store, region = Clone(tmp_path), Clone(tmp_path, "region")
    unity = UnityOpenSource(None, tmp_path)
    unity.namespace = "main.sales"
    unity.mock.schemas.add(unity.namespace)
    unity.put(Table("orders"))
    with Server("--store", region.root) as eu, closing(unity):
        store.settle(
            regions=[{"name": "eu", "url": eu.url}],
            deployment=[{"subjects": "*", "regions": ["eu"]}],
            server={"sourceHosts": ["127.0.0.1"]},
        )
        variables = {"WEIR_SOURCE_LEGACY_URL": eu.url, "WEIR_SOURCE_LEGACY_PASSWORD": "secret"}
        variables["WEIR_SOURCE_LAKEHOUSE_URL"] = unity.mock.url
        variables["WEIR_SOURCE_LAKEHOUSE_TOKEN"] = unity.mock.token
        replies = {}
        with Api("--store", store.root, env=variables) as api:
            for method, path, operation in operations():
                name = operation["operationId"]
                body = json_body(operation["requestBody"])["example"] if method == "POST" else None
                replies[name] = api.call(method, example_path(path, operation), None, body)
    # No example can hold a true signature; test_api_proposals.py and test_watch.py send some.
    failed = {name: reply for name, reply in replies.items() if "error_code" in reply}
    assert failed.pop("approve")["error_code"] == 404
    assert failed.pop("takeEvent")["error_code"] == 401
    assert failed.pop("withdrawContract")["result"] == "refused"
    for name in ("queryGraph", "syncGraph"):  # test_neo4j.py has a Neo4j
        assert "docker run" in failed.pop(name)["message"]
    assert not failed
    assert replies["allocateId"]["reserved"] == [10002, 10003]
    assert replies["compareSchemas"]["compatibility"] == "FORWARD_COMPATIBLE"
    assert replies["testRegistry"]["reachable"]
    assert replies["previewSource"]["summary"]["added"] == 1
    assert replies["deploy"]["regions"][0]["summary"]["deployed"] == 1
    assert replies["syncStatus"]["inSync"]
