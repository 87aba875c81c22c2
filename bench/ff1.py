"""FF1 with AES-256 on 16 digits, on one core: Weir's tokenizer from text to text, against Bouncy
Castle on digits that are already parsed, and against the ten AES blocks that a token takes."""

import json
import os
import subprocess

from bench.corpus import ROOT

BOUNCY_CASTLE = ("org.bouncycastle", "bcprov-jdk18on", "1.87")
WORK = ROOT / "build/bench/ff1"


def output(*command: object) -> str:
    return subprocess.check_output([str(part) for part in command], cwd=ROOT, text=True)


def main() -> None:
    os.environ["WEIR_SECRET_KEY_PII"] = os.urandom(32).hex()
    output("cmake", "--build", "build/release", "--target", "weir_bench_ff1")
    artifact = f"-Dartifact={':'.join(BOUNCY_CASTLE)}"
    output("mvn", "--quiet", "dependency:copy", artifact, f"-DoutputDirectory={WORK}")
    weir = json.loads(output(ROOT / "build/release/bin/weir_bench_ff1"))
    java = output("java", "-cp", WORK / "*", ROOT / "bench/BouncyFf1Rate.java", weir["value"])
    token, bouncy = java.split()[0], int(java.split()[1])
    if token != weir["token"]:
        raise SystemExit("Weir and Bouncy Castle give different tokens")

    print(f"Bouncy Castle: {bouncy / 1e6:.2f} M/s; AES alone: {weir['ceiling'] / 1e6:.1f} M/s")
    for shape, label in (("plain", "16 digits"), ("grouped", "the same with three dashes")):
        times, share = weir[shape] / bouncy, weir[shape] / weir["ceiling"]
        print(f"{label}: {weir[shape] / 1e6:.1f} M/s, {times:.0f} x, {share:.0%} of AES alone")
        if shape == "plain":
            print(f"  targets 50 x and 45%: {'met' if times >= 50 and share >= 0.45 else 'MISSED'}")


if __name__ == "__main__":
    main()
