import hmac
import json
import time

import pytest
import yaml

from support.cli import weir
from support.receivers import mail_server, self_signed, web_server
from support.reports import AWKWARD, finding, save

# aiosmtpd warns about an attribute that it sets itself.
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")

SECRET = "s3cret"
FINDINGS = [
    finding("naming", "warning", subject=":.eu:payments-value"),
    finding(message=AWKWARD),
    finding("pii", exemption="Test data only."),
]


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def alert(tmp_path):
    def run(*channels, args=(), findings=FINDINGS, status=0, head="1a2b3c4d5e6f", **variables):
        named = [{"name": f"c{i}"} | channel for i, channel in enumerate(channels)]
        config = tmp_path / "base.yaml"
        config.write_text(yaml.safe_dump({"formatVersion": 1, "alerts": named}))
        report = save(tmp_path, findings, head=head)
        env = {"SECRET": SECRET, "no_proxy": "*"} | variables
        result = weir("alert", report, "--config", config, *args, status=status, env=env)
        assert SECRET not in result.stdout + result.stderr
        return result.stdout + result.stderr

    return run


def webhook(url, **more):
    return {"type": "webhook", "url": url} | more


def mail(url, **more):
    to = ["a@example.com", "b@example.com"]
    return {"type": "email", "server": url, "from": "weir@example.com", "to": to} | more


def test_a_signed_webhook_is_sent_again_after_a_failure(alert):
    with web_server([502]) as server:
        headers = {"Authorization": "Bearer ${SECRET}"}
        channel = webhook(server.url + "/in/${SECRET}", secret="${SECRET}", headers=headers)
        said = alert(channel, args=["--link", "https://example.com/pull/1"])
    assert said == "c0  webhook  sent  2 findings\n"
    first, request = server.requests
    assert (request.path, request.headers["Authorization"]) == (f"/in/{SECRET}", f"Bearer {SECRET}")
    assert request.headers["Content-Type"] == "application/json"
    assert len(first.headers["Weir-Delivery"]) == 32
    assert first.headers["Weir-Delivery"] == request.headers["Weir-Delivery"]
    stamp = request.headers["Weir-Timestamp"]
    assert abs(int(stamp) - time.time()) < 300
    mac = hmac.new(SECRET.encode(), f"{stamp}.".encode() + request.body, "sha256")
    assert request.headers["Weir-Signature"] == "sha256=" + mac.hexdigest()
    assert json.loads(request.body) == {
        "kind": "check",
        "title": "Check of 1a2b3c4d5e: 1 error, 1 warning",
        "link": "https://example.com/pull/1",
        "errors": 1,
        "warnings": 1,
        "findings": [FINDINGS[1], FINDINGS[0]],
    }


def test_channels_choose_their_findings(alert):
    with web_server() as server:
        channels = [
            webhook(server.url, minSeverity="error"),
            webhook(server.url, subjects="payments-*"),
            webhook(server.url, subjects=[":.us:*", "other"]),
        ]
        assert "skipped" in alert(*channels).splitlines()[2]
        alert(*channels, args=["--channel", "c1"])
        assert "did you mean 'c0'" in alert(channels[0], args=["--channel", "C0"], status=2)
        assert "skipped" in alert(channels[0], findings=FINDINGS[2:])
    rules = [[each["rule"] for each in json.loads(r.body)["findings"]] for r in server.requests]
    assert rules == [["compatibility"], ["naming"], ["naming"]]


def test_a_dry_run_needs_no_variable_and_sends_nothing(alert):
    with web_server() as server:
        channels = webhook(server.url), {"type": "slack", "url": "${UNSET}"}
        said = json.loads(alert(*channels, args=["--dry-run", "--format", "json"]))
    assert [(d["status"], d["findings"]) for d in said["deliveries"]] == [("planned", 2)] * 2
    assert not server.requests


def test_failing_channels_do_not_stop_the_others(alert):
    with web_server([404, 307]) as server:
        url = server.url + "/${SECRET}"
        channels = [webhook(url), webhook(url), webhook("${UNSET}"), webhook("${SECRET}")]
        lines = alert(*channels, webhook(url), status=2).splitlines()
    reasons = ["404", "redirect", "UNSET is not set", "must start with", "sent", "4 of 5 channels"]
    assert all(reason in line for reason, line in zip(reasons, lines, strict=True)), lines
    assert [request.path for request in server.requests] == [f"/{SECRET}"] * 3


def test_certificates_are_verified(alert, tls):
    with web_server(tls=tls.context) as server:
        said = alert(webhook(f"{server.url}/{SECRET}"), status=2)
        assert f"{server.url}: SSL" in said
        assert "127.0.0.1" not in alert(webhook("${URL}"), status=2, URL=server.url)
        assert "CA file cannot be read" in alert(webhook(server.url, caFile="${SECRET}"), status=2)
        assert not server.requests
        alert(webhook(server.url, caFile=tls.file))
        alert(webhook(server.url), SSL_CERT_FILE=tls.file)
    assert len(server.requests) == 2


def test_a_proxy_is_verified_by_the_systems_authorities(alert, tls):
    with web_server() as server, web_server(tls=tls.context) as proxy:
        through = {"http_proxy": proxy.url, "no_proxy": "example.com"}
        alert(webhook(server.url), status=2, **through)
        alert(webhook(server.url), SSL_CERT_FILE=tls.file, **through)
    assert [request.path for request in proxy.requests] == [server.url + "/"]
    assert not server.requests


def test_slack_gets_plain_text_within_its_limits(alert):
    findings = [finding(message=AWKWARD), *[finding(message="&" * 9_000)] * 99]
    with web_server() as server:
        alert({"type": "slack", "url": "${URL}"}, findings=findings, URL=server.url, head="<!here>")
    (request,) = server.requests
    assert b"<" not in request.body
    header, *sections = [block["text"] for block in json.loads(request.body)["blocks"]]
    assert header["text"].endswith(": 100 errors")
    assert {text["type"] for text in sections} == {"plain_text"}
    assert max(len(text["text"]) for text in sections) <= 3_000
    assert (len(sections), sections[-1]["text"]) == (21, "80 more findings not shown.")


def test_mail_with_starttls_and_a_login(alert, tls):
    login = {"user": "weir", "password": "${SECRET}"}
    options = {"tls_context": tls.context, "require_starttls": True}
    with mail_server(["451 Later"], (b"weir", SECRET.encode()), **options) as server:
        trusted = mail(server.url, caFile=tls.file, **login)
        alert(trusted, head="é\r\nBcc: x")
        assert "refused the login" in alert(trusted, status=2, SECRET="wrong")
        assert "certificate" in alert(mail(server.url, **login), status=2)
    (sent,) = server.mails
    assert sent.envelope.rcpt_tos == ["a@example.com", "b@example.com"]
    assert sent.message["To"] == "a@example.com, b@example.com"
    assert sent.message["Subject"] == r"[Weir] Check of é\x0d\x0aBcc: x: 1 error, 1 warning"
    assert sent.message["Date"].datetime.timestamp() == pytest.approx(time.time(), abs=300)
    assert AWKWARD.split("\n")[0] in sent.message.get_content()


def test_mail_over_tls_from_the_start(alert, tls):
    with mail_server(ssl_context=tls.context) as server:
        alert(mail(server.url, caFile=tls.file))
    assert len(server.mails) == 1


def test_mail_is_clear_only_if_told_so(alert):
    with mail_server(["550 No such user"]) as server:
        assert "does not offer STARTTLS" in alert(mail(server.url), status=2)
        relay = mail(server.url, starttls=False)
        assert "status 550" in alert(relay, status=2)
        assert "name@example.com" in alert(relay | {"to": "a@example.com\r\nDATA"}, status=2)
        assert not server.mails
        alert(relay)
    assert len(server.mails) == 1


URL = "https://example.invalid"
SMTP = "smtp://example.invalid"


@pytest.mark.parametrize(
    ("channel", "error"),
    [
        (webhook(URL, minSeverty="error"), "did you mean 'minSeverity'?"),
        ({"type": "slak"}, "did you mean 'slack'?"),
        ({"url": URL}, "'type' is missing"),
        (webhook(URL, secret=SECRET), "'secret' is a secret"),
        (webhook(URL, headers={"X-Api-Key": SECRET}), "X-Api-Key holds a secret"),
        (webhook(f"https://me:{SECRET}@example.invalid"), "holds a credential"),
        (webhook("example.invalid"), "must start with https://"),
        (webhook(URL + "/${A-" + SECRET), "a variable is written ${NAME}"),
        (webhook(URL, to="a@example.com"), "type webhook takes no 'to'"),
        ({"type": "slack", "url": f"{URL}/{SECRET}"}, "'url' is a secret"),
        (mail(SMTP, user="me", password=SECRET), "'password' is a secret"),
        (mail(SMTP, user="me", password="${P}", starttls=False), "never sent without TLS"),
        (mail(SMTP, to=[]), "'to' is missing"),
    ],
)
def test_bad_settings(alert, channel, error):
    said = alert(channel, args=["--dry-run"], status=2)
    assert "base.yaml: line " in said
    assert error in said


def test_the_stores_own_settings_are_the_default(store, tmp_path):
    report = save(tmp_path, FINDINGS)
    assert "add 'alerts' to weir.yaml" in store.weir("alert", report, status=2).stderr
    with (store.root / "weir.yaml").open("a") as config:
        config.write("alerts:\n  - name: team\n    type: slack\n    url: ${UNSET}\n")
    assert "--config needs a file" in store.weir("alert", report, "--config", "", status=2).stderr
    assert store.weir("alert", report, "--dry-run").stdout == "team  slack  planned  2 findings\n"
