"""JWTs that PyJWT signs, from an issuer on loopback."""

import hashlib
import hmac
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from support.gate import V1, Clone
from support.server import Server, eventually

SCHEMAS = "/api/v1/schemas"
RSA = rsa.generate_private_key(65537, 2048)
KEYS = {f"{kind}{bits}": RSA for kind in ["RS", "PS"] for bits in [256, 384, 512]} | {
    "ES256": ec.generate_private_key(ec.SECP256R1()),
    "ES384": ec.generate_private_key(ec.SECP384R1()),
    "ES512": ec.generate_private_key(ec.SECP521R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate(),
}


class Issuer(HTTPServer):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            issuer = self.server
            issuer.requests += 1
            pages = {
                "/realm/.well-known/openid-configuration": {
                    "issuer": issuer.url,
                    "jwks_uri": f"{issuer.url}/keys",
                },
                "/realm/keys": {"keys": [{"kty": "EC", "crv": "?"}, *issuer.keys.values()]},
            }
            self.send_response(503 if issuer.is_down else 200)
            self.end_headers()
            self.wfile.write(json.dumps(pages[self.path]).encode())

        def log_message(self, *_):
            pass

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/realm"
        self.keys, self.requests, self.is_down = {}, 0, False
        for algorithm, key in KEYS.items():
            self.publish(algorithm, algorithm, key)

    def publish(self, kid, algorithm, key):
        jwk = jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True)
        self.keys[kid] = jwk | {"kid": kid}

    def token(self, algorithm="RS256", key=None, kid=None, **claims):
        usual = {"iss": self.url, "aud": "weir", "sub": "u1", "exp": time.time() + 600}
        claims = usual | {"access": {"roles": ["staff"]}} | claims
        claims = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode(claims, key or KEYS.get(algorithm), algorithm, {"kid": kid or algorithm})


@pytest.fixture
def issuer():
    with Issuer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def store(tmp_path, issuer):
    clone = Clone(tmp_path)
    roles = {"viewer": ["staff"], "editor": ["engineers"]}
    oidc = {"issuer": issuer.url, "audience": "weir", "rolesClaim": "access.roles", "roles": roles}
    clone.settle(server={"oidc": oidc})
    return clone


@pytest.fixture
def server(store):
    with Server("--store", store.root) as running:
        yield running


def test_each_algorithm_is_accepted_and_the_keys_are_fetched_once(server, issuer):
    for algorithm in KEYS:
        server.get(SCHEMAS, token=issuer.token(algorithm, aud=["other", "weir"]))
    assert issuer.requests == 2


def test_claims_give_the_role_and_the_author(server, issuer, store):
    body = {"subject": "a", "schema": V1}
    server.get(SCHEMAS, 403, token=issuer.token(access={"roles": ["admin"]}))
    server.post(SCHEMAS, body, 403, token=issuer.token())
    editor = {"access": {"roles": ["engineers", "staff"]}, "email": "u1@example.org"}
    server.post(SCHEMAS, body, 201, token=issuer.token(name="Zoë <x>\n", **editor))
    assert store.git("log", "-1", "--format=%an <%ae>") == "Zoë x <u1@example.org>\n"
    unverified = issuer.token(email_verified=False, **editor)
    server.post(SCHEMAS, body | {"subject": "b"}, 201, auth=("", unverified))
    assert store.git("log", "-1", "--format=%an") == "u1\n"
    assert "u1@example.org" not in store.git("log", "-1", "--format=%ae")


def test_tokens_that_are_not_the_issuers_own_and_current_are_refused(server, issuer):
    encode = jwt.utils.base64url_encode
    head, claims, signature = issuer.token().split(".")
    public = RSA.public_key().public_bytes(
        serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    text = encode(b'{"alg":"HS256","kid":"RS256"}') + b"." + claims.encode()
    keyed_by_public = text + b"." + encode(hmac.digest(public, text, hashlib.sha256))
    issuer.keys["PS256"]["alg"] = "PS256"
    issuer.keys["ES384"]["use"] = "enc"
    for phrase, token in [
        ("expired", issuer.token(exp=time.time() - 120)),
        ("no expiry", issuer.token(exp=None)),
        ("not valid yet", issuer.token(nbf=time.time() + 120)),
        ("another audience", issuer.token(aud="weir2")),
        ("another issuer", issuer.token(iss=issuer.url + "2")),
        ("no subject", issuer.token(sub=None)),
        ("signed", issuer.token("none")),
        ("signed", keyed_by_public.decode()),
        ("signed", issuer.token("ES256", ec.generate_private_key(ec.SECP256R1()))),
        ("signed", issuer.token("RS256", kid="PS256")),
        ("signed", issuer.token("ES384")),
        ("signed", f"{head}.{issuer.token(sub='u2').split('.')[1]}.{signature}"),
        ("signed", f"{encode(b'[' * 30_000).decode()}.{claims}.{signature}"),
        ("signed", "a.b.c"),
    ]:
        message = server.get(SCHEMAS, 401, token=token)["message"]
        assert phrase in message
        assert token not in message


def test_keys_rotate_and_outlast_an_outage(server, issuer):
    issuer.is_down = True
    assert "issuer" in server.get(SCHEMAS, 503, token=issuer.token())["message"]
    issuer.is_down = False
    eventually(lambda: server.request("GET", SCHEMAS, token=issuer.token()).ok)

    fresh = ec.generate_private_key(ec.SECP256R1())
    issuer.keys.clear()
    issuer.publish("next", "ES256", fresh)
    eventually(
        lambda: server.request("GET", SCHEMAS, token=issuer.token("ES256", fresh, "next")).ok
    )
    server.get(SCHEMAS, 401, token=issuer.token(sub="u2"))

    issuer.is_down, asked, start = True, issuer.requests, time.monotonic()
    while issuer.requests == asked:
        server.get(SCHEMAS, 401, token=issuer.token("ES256", kid="unknown"))
        time.sleep(0.05)
    server.get(SCHEMAS, 401, token=issuer.token("ES256", kid="unknown"))
    assert issuer.requests - asked <= 1 + time.monotonic() - start
    server.get(SCHEMAS, token=issuer.token("ES256", fresh, "next", sub="u3"))
