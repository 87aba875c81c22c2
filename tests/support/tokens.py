"""Weir's protections, written again from their specifications, to check the kernel's tokens."""

import base64
import functools
import hashlib
import hmac
import json
import math

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, AESSIV

KEYS = {
    name: hashlib.sha512(name.encode()).digest()[:size]
    for name, size in {"pii": 32, "pii2": 32, "text": 64, "digest": 32, "quarantine": 32}.items()
}


def ff1_digits(key, digits):
    """NIST SP 800-38G, algorithm 7, for radix 10, an empty tweak and up to 56 digits."""
    n = len(digits)
    u, v = n // 2, n - n // 2
    b = math.ceil(math.ceil(v * math.log2(10)) / 8)
    d = 4 * math.ceil(b / 4) + 4
    p = bytes([1, 2, 1, 0, 0, 10, 10, u % 256]) + n.to_bytes(4) + bytes(4)
    left, right = int(digits[:u]), int(digits[u:])
    for i in range(10):
        q = bytes((-b - 1) % 16) + bytes([i]) + right.to_bytes(b)
        mac = Cipher(algorithms.AES(key), modes.CBC(bytes(16))).encryptor().update(p + q)[-16:]
        left, right = right, (left + int.from_bytes(mac[:d])) % 10 ** (v if i % 2 else u)
    return f"{left:0{u}}{right:0{v}}"


def null_stays_null(protect):
    @functools.wraps(protect)
    def wrapped(value, *args):
        return None if value is None else protect(value, *args)

    return wrapped


@null_stays_null
def ff1(value, key="pii"):
    token = iter(ff1_digits(KEYS[key], "".join(filter(str.isdigit, value))))
    return "".join(next(token) if c.isdigit() else c for c in value)


@null_stays_null
def siv(value):
    token = AESSIV(KEYS["text"]).encrypt(value.encode(), None)
    return base64.urlsafe_b64encode(token).decode().rstrip("=")


@null_stays_null
def digest(value):
    return hmac.new(KEYS["digest"], value.encode(), "sha256").hexdigest()


def unseal(sealed):
    return json.loads(
        AESGCM(KEYS["quarantine"]).decrypt(bytes(sealed[:12]), bytes(sealed[12:]), None)
    )
