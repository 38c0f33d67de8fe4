"""Set the desktop's figures beside `openssl speed -evp`, for docs/reference/desktop.md.

    scripts/python scripts/openssl_speed.py

The exit status is 1 if the two differ by more than 10%.
"""

import os
import re
import sys
import tempfile
import time
from pathlib import Path

from cipherbench import system
from cipherbench.analysis import store, wording
from cipherbench.bench import cpus
from cipherbench.errors import Unusable

CIPHERS = {
    "aes-128-cbc": "aes-128",
    "camellia-128-cbc": "camellia-128",
    "sm4-cbc": "sm4-128",
    "des-ede3-cbc": "3des-168",
}
SIZE_BYTES = 16384
DEFAULT_SIZES = 6
"""Without -bytes, `openssl speed` spends as long on each of this many sizes."""
PAIRS = 3
"""Of a second each, in place of its default three seconds at once."""
TOLERANCE = 0.1


def timed(command: system.Command) -> tuple[str, float]:
    start = time.perf_counter()
    return system.run(command, " ".join(map(str, command))), time.perf_counter() - start


def ours(folder: Path) -> tuple[dict[str, float], float]:
    """Return MB/s by cipher, and the seconds that the whole command took."""
    only = [f"--only=openssl/{cipher}/cbc/encrypt" for cipher in CIPHERS.values()]
    run = ["run", "-b", "desktop", *only, f"--sizes={SIZE_BYTES}", f"-o{folder}", "--overwrite"]
    seconds = timed([sys.executable, "-m", "cipherbench", *run])[1]
    results = store.load(folder)
    return {
        row.case.split("/")[1]: wording.megabytes_per_second(row, results.target) or 0
        for row in results.rows
    }, seconds


def theirs(name: str) -> tuple[float, float]:
    said, seconds = timed(f"openssl speed -mr -seconds 1 -bytes {SIZE_BYTES} -evp {name}".split())
    return float(re.findall(r"^\+F:.*:([0-9.]+)$", said, re.MULTILINE)[0]) / 1e6, seconds


def main() -> int:
    system.ensure(system.program("openssl", "openssl", "openssl", "openssl"))
    os.sched_setaffinity(0, {cpus.quiet_cpu()})
    ratios, our_seconds, their_seconds = [], [], 0.0
    print("| 16 KiB, encrypt | `openssl speed`, MB/s | cipherbench, MB/s | Ratio |")
    print("|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        ours(Path(scratch))  # Builds it.
        for name, cipher in CIPHERS.items():
            # Each pair is taken back to back, so that drift hits both alike.
            pairs = []
            for _ in range(PAIRS):
                (rate, seconds), (rates, whole_run) = theirs(name), ours(Path(scratch))
                their_seconds += seconds
                our_seconds.append(whole_run)
                pairs.append((rates[cipher] / rate, rate, rates[cipher]))
            ratio, *middle_pair = sorted(pairs)[PAIRS // 2]
            ratios.append(ratio)
            figures = " | ".join(map(wording.figure, middle_pair))
            print(f"| {name.upper()} | {figures} | {ratio:.3f} |", flush=True)
    seconds = sum(our_seconds) / len(our_seconds)
    for what, spent in (
        ("Seconds for all four", their_seconds),
        ("The same against its default six sizes", their_seconds * DEFAULT_SIZES),
    ):
        print(f"| {what} | {spent:.1f} | {seconds:.1f} | {seconds / spent:.3f} |")
    return int(any(abs(ratio - 1) > TOLERANCE for ratio in ratios))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Unusable as error:
        sys.exit(f"error: {error}")
