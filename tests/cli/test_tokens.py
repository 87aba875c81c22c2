"""keygen, tokenize and detokenize, against independent implementations and the stored tokens."""

import base64
import json
import random
import string
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes, hmac
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from support import maven
from support.cli import weir
from support.paths import WEIR

HERE = Path(__file__).parent
KEY = bytes(range(32))
SIV_KEY = bytes(range(64))
TEXTS = ["", "a", " spaced ", "x" * 15, "x" * 16, "x" * 17, "Zoë 😀", "\0", "long" * 500, ""]


def keyed(key=KEY):
    return {"WEIR_SECRET_KEY_K": key.hex(), "WEIR_KEYS": ""}


def run(command, values, key=KEY, **options):
    flags = [
        word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", value)
    ]
    if options.get("method") != "mask":
        flags += ["--key", "k"]
    lines = "".join(value + "\n" for value in values)
    return weir(command, *flags, stdin=lines, env=keyed(key)).stdout.split("\n")[:-1]


def ff1_cases():
    """Batches of values of mixed lengths, on both sides of where halves outgrow 64 bits."""
    rng = random.Random(38)
    wide = "".join(map(chr, range(0x4E00, 0x4E00 + 1000)))
    alphabets = ["01", "abc", string.digits, "0123456789abcdef", "aé-😀語"]
    alphabets += [string.digits + string.ascii_letters, wide[:256], wide]
    for alphabet in alphabets:
        shortest = next(n for n in range(2, 21) if len(alphabet) ** n >= 10**6)
        for size in (16, 24, 32):
            options = {
                "alphabet": alphabet,
                "tweak": "".join(rng.choices("tweak é", k=rng.choice([0, 3, 7, 14, 40]))),
                "keep_first": rng.choice([0, 0, 2]),
                "keep_last": rng.choice([0, 4]),
            }
            kept = options["keep_first"] + options["keep_last"]
            lengths = [*range(shortest, 140), 300, *rng.choices(range(shortest, 24), k=60)]
            rng.shuffle(lengths)
            values = ["".join(rng.choices(alphabet, k=n + kept)) for n in lengths]
            values += [alphabet[0] * (20 + kept), alphabet[-1] * (38 + kept)]
            yield rng.randbytes(size), options, values


def ff1_request(key, options, value):
    alphabet, start, end = (
        options["alphabet"],
        options["keep_first"],
        len(value) - options["keep_last"],
    )
    width = 2 if len(alphabet) > 256 else 1
    numerals = b"".join(alphabet.index(c).to_bytes(width) for c in value[start:end])
    tweak = (options["tweak"] + value[:start] + value[end:]).encode()
    return f"{len(alphabet)},{key.hex()},{tweak.hex()},{numerals.hex()}\n"


def ff1_token(options, value, reply):
    alphabet, start, end = (
        options["alphabet"],
        options["keep_first"],
        len(value) - options["keep_last"],
    )
    width = 4 if len(alphabet) > 256 else 2
    hidden = "".join(alphabet[int(reply[i : i + width], 16)] for i in range(0, len(reply), width))
    return value[:start] + hidden + value[end:]


def test_ff1_equals_bouncy_castle():
    cases = list(ff1_cases())
    jar = maven.jar("org.bouncycastle:bcprov-jdk18on:1.87")
    requests = [ff1_request(key, options, v) for key, options, values in cases for v in values]
    output = subprocess.check_output(
        ["java", "-cp", jar, HERE / "jvm" / "BouncyFf1.java"], input="".join(requests), text=True
    )
    replies = iter(output.split())
    for key, options, values in cases:
        tokens = [ff1_token(options, value, next(replies)) for value in values]
        assert run("tokenize", values, key, **options) == tokens
        assert run("detokenize", tokens, key, **options) == values


def test_ff1_leaves_punctuation_in_place_and_out_of_the_tweak():
    bare, spaced = run("tokenize", ["4111111111111111", "(4111) 1111-1111.11/11"], keep_last=4)
    assert spaced == f"({bare[:4]}) {bare[4:8]}-{bare[8:12]}.11/11"


def test_hmac_equals_cryptography():
    def token(text):
        mac = hmac.HMAC(KEY, hashes.SHA256())
        mac.update(text.encode())
        return mac.finalize().hex()

    assert run("tokenize", TEXTS, method="hmac") == [token(text) for text in TEXTS]


def test_siv_equals_cryptography():
    sealed = [AESSIV(SIV_KEY).encrypt(text.encode(), None) for text in TEXTS]
    tokens = [base64.urlsafe_b64encode(each).decode().rstrip("=") for each in sealed]
    assert run("tokenize", TEXTS, SIV_KEY, method="siv") == tokens
    assert run("detokenize", tokens, SIV_KEY, method="siv") == TEXTS


@pytest.mark.parametrize("value", ["", "secret"])
def test_siv_refuses_any_altered_token(value):
    [token] = run("tokenize", [value], SIV_KEY, method="siv")
    flipped = ("B" if token[0] == "A" else "A") + token[1:]
    for bad in (flipped, token + "=", token[:-1], token + "AAAA", "short", "!" * 22):
        stdin = f"{token}\n{bad}\n"
        result = weir(
            "detokenize", "--method=siv", "--key=k", stdin=stdin, env=keyed(SIV_KEY), status=2
        )
        assert "line 2: it is not a siv token of this key" in result.stderr


def test_siv_warns_of_a_value_that_spans_lines():
    token = base64.urlsafe_b64encode(AESSIV(SIV_KEY).encrypt(b"a\nb", None)).decode().rstrip("=")
    result = weir("detokenize", "--method=siv", "--key=k", stdin=token, env=keyed(SIV_KEY))
    assert result.stdout == "a\nb\n"
    assert "line 1: its value spans lines" in result.stderr


def test_mask_counts_code_points_and_always_hides_something():
    values = ["Zoë-😀é", "abcd", "abc", ""]
    assert run("tokenize", values, method="mask", keep_first=1, keep_last=2) == [
        "Z***😀é",
        "a*cd",
        "***",
        "",
    ]


@pytest.mark.parametrize("case", json.loads((HERE / "golden_tokens.json").read_text()))
def test_tokens_never_change(case):
    """Tables hold these tokens. If this fails, the code is wrong: do not edit the file."""
    key, tokens = bytes.fromhex(case["key"]), case["tokens"]
    assert run("tokenize", tokens.keys(), key, **case["options"]) == list(tokens.values())


@pytest.mark.parametrize(
    "saved",
    [
        b"123456\n654321",
        b"123456\r654321\r  \r",
        b"\xef\xbb\xbf123456\r\n654321\r\n\r\n",
        "123456\r\n654321\r\n".encode("utf-16"),
    ],
)
def test_input_and_key_file_as_editors_save_them(saved, tmp_path):
    (tmp_path / "k").write_bytes(f"{KEY.hex().upper()}\r\n".encode("utf-16"))
    output = subprocess.check_output(
        [WEIR, "tokenize", "--key=k"], input=saved, env={"WEIR_KEYS": tmp_path}
    )
    assert output.decode().split() == run("tokenize", ["123456", "654321"])


@pytest.mark.parametrize(
    ("value", "cause"), [("98765", "at least 6 characters"), ("987654x", "not in the alphabet")]
)
def test_a_bad_value_is_named_by_its_line_and_nothing_is_printed(value, cause):
    result = weir("tokenize", "--key=k", stdin="123456\n" * 5000 + value, env=keyed(), status=2)
    assert "line 5001: " in result.stderr
    assert cause in result.stderr
    assert "9876" not in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    ("arguments", "key", "cause"),
    [
        ("tokenize", KEY.hex(), "ff1 needs --key NAME"),
        ("tokenize --key=other", KEY.hex(), "set WEIR_SECRET_KEY_OTHER"),
        ("tokenize --key=../k", KEY.hex(), "a key's name is"),
        (f"tokenize --key={KEY.hex()}", KEY.hex(), "not the key itself"),
        ("tokenize --key=k", KEY.hex()[:40], "16, 24 or 32 bytes, not 20"),
        ("tokenize --key=k", KEY.hex() + "zz", "WEIR_SECRET_KEY_K: the key holds something other"),
        ("tokenize --key=k --method=hmac", KEY.hex()[:30], "16 bytes or more"),
        ("tokenize --key=k --method=hmac --tweak=t", KEY.hex(), "hmac takes no tweak"),
        ("detokenize --key=k --method=hmac", KEY.hex(), "hmac is one-way"),
        ("keygen --method=mask", "", "mask needs no key"),
        ("keygen --key=/tmp/k", "", "a key's name is"),
    ],
)
def test_refusals_never_quote_a_key(arguments, key, cause):
    result = weir(*arguments.split(), env={"WEIR_SECRET_KEY_K": key, "WEIR_KEYS": ""}, status=2)
    assert cause in result.stderr
    assert KEY.hex()[:16] not in result.stderr


def test_the_variable_comes_before_the_file(tmp_path):
    (tmp_path / "k").write_text("not a key")
    folder = {"WEIR_KEYS": str(tmp_path)}
    weir("tokenize", "--key=k", env=keyed() | folder)
    assert str(tmp_path / "k") in weir("tokenize", "--key=k", env=folder, status=2).stderr


@pytest.mark.parametrize(("method", "size"), [("ff1", 32), ("hmac", 32), ("SIV", 64)])
def test_keygen_prints_a_fresh_key_that_works(method, size):
    first, second = (bytes.fromhex(weir("keygen", "--method", method).stdout) for _ in range(2))
    assert len(first) == size
    assert run("tokenize", ["1" * 20], first, method=method) != run(
        "tokenize", ["1" * 20], second, method=method
    )


def test_keygen_saves_a_private_file_and_never_replaces_it(tmp_path):
    file = tmp_path / "new" / "pii"
    env = {"WEIR_KEYS": str(file.parent)}
    result = weir("keygen", "--key", "pii", env=env)
    key = file.read_text()
    assert key.strip() not in result.stdout + result.stderr
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert "exists" in weir("keygen", "--key", "pii", env=env, status=2).stderr
    assert file.read_text() == key
    token = weir("tokenize", "--key", "pii", stdin="123456", env=env).stdout
    assert [token.strip()] == run("tokenize", ["123456"], bytes.fromhex(key))
