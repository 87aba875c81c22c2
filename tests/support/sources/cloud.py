"""What the mocks of Snowflake, BigQuery and Purview share."""

import collections
import secrets

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from support.sources.base import Platform
from support.sources.wire import HttpMock

KEYS = collections.defaultdict(lambda: rsa.generate_private_key(65537, 2048))


def rsa_key(name="right"):
    """The same for one name throughout a run."""
    return KEYS[name]


def pem(key, passphrase=None, form=serialization.PrivateFormat.PKCS8):
    encryption = serialization.NoEncryption()
    if passphrase:
        encryption = serialization.BestAvailableEncryption(passphrase.encode())
    return key.private_bytes(serialization.Encoding.PEM, form, encryption).decode()


def bearer(request):
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


class IssuingMock(HttpMock):
    """A service that is its own OAuth server."""

    def __init__(self, tls=None):
        super().__init__(tls)
        self.tokens = set()

    def issue(self):
        token = secrets.token_hex()
        self.tokens.add(token)
        return {"access_token": token, "token_type": "Bearer", "expires_in": 3599}

    def expire_tokens(self):
        self.tokens.clear()


class MockedPlatform(Platform):
    """Subclasses set `mock`."""

    faults = ("throttle", "drop", "expire")
    has_tls = True

    def close(self):
        self.mock.close()

    def inject(self, fault):
        return self.mock.inject(fault)

    def fail_midway(self):
        self.mock.fails_after = 7
