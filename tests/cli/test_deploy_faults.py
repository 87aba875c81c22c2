"""deploy through a proxy that fails, lies, redirects and kills."""

import base64
import itertools
import json
import os
import signal
import subprocess

import pytest

from support.cli import weir
from support.deployment import (
    KINDS,
    clone,
    configure,
    named,
    need_full,
    region,
    registry_of,
    states,
)
from support.model_registry import model_registry
from support.paths import WEIR
from support.registries import loopback, proxy_for
from support.store import NO_GIT_CONFIG, field

IDS = {"money@1": 10001, "orders@1": 10002}
FORMER = {"money": "READONLY", "orders": None}
QUICK = [("weir", signal.SIGKILL), ("model", "refusal"), ("model", signal.SIGINT)]
FAILURE = 500, {"error_code": 50001, "message": "Error in the backend data store"}


@pytest.fixture
def shop(store):
    store.add("money", named("Money", "cents"))
    store.add("orders", named("Order", field("total", "shop.Money")))
    configure(store, {"name": "eu", "url": "${EU}", "attempts": 1})
    return store


@pytest.fixture
def proxy():
    with model_registry() as registry, proxy_for(registry) as it:
        yield it


def start(store, url, *args):
    return subprocess.Popen(
        [WEIR, *args, "--store", store.root],
        env=os.environ | NO_GIT_CONFIG | {"EU": url},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def run(store, url, *args, status=0):
    process = start(store, url, *args)
    output = process.communicate(timeout=60)[0]
    assert process.returncode == status, output
    return output


def deploy_with_fault(store, proxy, fault, place):
    """Strikes at the write of that number. Returns None if there were fewer."""
    struck = []

    def meddle(call, forward):
        if struck and fault == "outage":
            return None
        if call.method == "GET" or len(proxy.writes()) != place:
            return forward(call)
        struck.append(call)
        reply = FAILURE if fault == "refusal" else forward(call)
        if isinstance(fault, signal.Signals):
            process.send_signal(fault)
        return None if fault in ("lost answer", "outage") else reply

    proxy.meddle = meddle
    process = start(store, proxy.url, "deploy")
    process.communicate(timeout=60)
    return process.returncode if struck else None


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "fault",
    ["refusal", "lost answer", "outage", signal.SIGINT, signal.SIGTERM, signal.SIGKILL],
    ids=lambda fault: getattr(fault, "name", fault),
)
def test_modes_come_back_after_a_fault_at_any_write(shop, tmp_path, pytestconfig, kind, fault):
    if (kind, fault) not in QUICK:
        need_full(pytestconfig)
    fresh = clone(shop, tmp_path / "fresh")
    left_in_import = 0
    # The fourth write puts the first subject in IMPORT mode.
    for place in itertools.count(1) if pytestconfig.getoption("--full") else [4]:
        with registry_of(kind, tmp_path / str(place)) as registry, proxy_for(registry) as proxy:
            registry.set_mode("money", "READONLY")
            status = deploy_with_fault(shop, proxy, fault, place)
            if status is None:
                break
            touched = {call.parts[1] for call in proxy.writes() if call.parts[0] == "mode"}
            modes = {subject: registry.mode(subject) for subject in FORMER}
            if fault in (signal.SIGKILL, "outage"):
                left_in_import += "IMPORT" in modes.values()
            else:
                assert modes == FORMER, place
            if modes != FORMER:
                assert "A run has not finished" in run(fresh, registry.url, "plan", status=1)
            assert status != 0 or registry.ids() == IDS, place

            run(fresh, registry.url, "deploy")
            assert registry.ids(deleted=True) == IDS
            assert {s: registry.mode(s) for s in touched} == {s: FORMER.get(s) for s in touched}
    assert place >= 4
    assert (left_in_import > 0) == (fault in (signal.SIGKILL, "outage"))


def test_a_signal_stops_the_run_and_says_so(shop, proxy):
    assert deploy_with_fault(shop, proxy, signal.SIGTERM, 5) == 2
    assert proxy.registry.ids() == {"money@1": 10001}


def json_report(store, proxy, status):
    env = NO_GIT_CONFIG | {"EU": proxy.url}
    result = weir("deploy", "--format=json", "--store", store.root, status=status, env=env)
    return json.loads(result.stdout)


def test_a_renumbering_stops_the_region(shop, proxy):
    def renumber(call, forward):
        if call.registers:
            call.body["id"] = 4
        return forward(call)

    proxy.meddle = renumber
    report = json_report(shop, proxy, status=2)
    assert states(report) == {"money@1": "conflict", "orders@1": "missing"}
    assert states(report, key="detail")["money@1"] == "the region gave it the id 4"
    assert "give the region 'ids: registry'" in report["regions"][0]["error"]
    assert proxy.registered() == ["money"]
    assert proxy.registry.mode("money") is None


def test_what_reads_back_as_something_else_is_a_conflict(shop, proxy):
    def mangle(call, forward):
        if call.registers:
            call.body["schema"] = call.body["schema"].replace('"int"', '"long"')
        return forward(call)

    proxy.meddle = mangle
    assert states(json_report(shop, proxy, status=1)) == {
        "money@1": "conflict",
        "orders@1": "missing",
    }


def test_a_write_that_shows_late_is_waited_for_and_one_that_is_lost_fails(shop, proxy):
    late = [(404, {"error_code": 40402})]

    def lag(call, forward):
        if call.registers == "orders":
            return 200, {"id": 10002}
        return late.pop() if late and call.parts[-2:] == ["versions", "1"] else forward(call)

    proxy.meddle = lag
    report = json_report(shop, proxy, status=2)
    assert states(report) == {"money@1": "in_sync", "orders@1": "missing"}
    assert report["regions"][0]["error"].startswith("orders@1: reading it back: HTTP 404")


@pytest.mark.parametrize("answer", [(200, b"<html>Sign in</html>"), (200, {}), (404, b""), None])
def test_what_is_no_registry_is_unreachable(shop, proxy, answer):
    proxy.meddle = lambda *_: answer
    assert json_report(shop, proxy, status=2)["regions"][0]["status"] == "unreachable"


def test_credentials_go_to_their_own_host_alone(shop, proxy):
    secrets = {"EU": proxy.url, "PASSWORD": "hunter2", "TOKEN": "sesame"}
    elsewhere = []
    with (
        proxy_for(proxy.registry) as other,
        loopback(lambda call: elsewhere.append(call) or (200, [])) as foreign,
    ):
        basic = {"user": "me", "password": "${PASSWORD}", "headers": {"target-sr-cluster": "c1"}}
        configure(shop, region("eu", proxy, **basic), region("us", other, token="${TOKEN}"))
        error = shop.weir("plan", status=2).stderr
        assert "eu: the variable PASSWORD is not set" in error
        assert proxy.calls == []

        weir("deploy", "--store", shop.root, env=secrets)
        assert {
            (c.headers["Authorization"], c.headers["target-sr-cluster"]) for c in proxy.calls
        } == {("Basic " + base64.b64encode(b"me:hunter2").decode(), "c1")}
        assert {call.headers["Authorization"] for call in other.calls} == {"Bearer sesame"}

        proxy.meddle = lambda call, _: (307, b"", {"Location": foreign + call.target})
        other.meddle = lambda call, _: (500, {"message": call.headers["Authorization"]})
        result = weir("deploy", "--store", shop.root, env=secrets, status=2)
    assert "a redirect that is not followed" in result.stderr
    assert elsewhere == []
    assert "sesame" not in result.stdout + result.stderr
