"""The inputs that the firmware makes for itself (app/src/engine/input.c), and their numbering."""

import functools
import struct
from enum import IntEnum

from cipherbench.cases import Case, Shape

PERIOD_WORDS = 1021

ANSWER_BYTES = 128
ANSWERS = ((0, 0), (0, 1), (1, 13))
"""The key number and the header length of each known answer."""
WARM_UP = len(ANSWERS)
FIRST_SAMPLE = WARM_UP + 1
SETKEY_CHECK_BYTES = 16
BOOT_BYTES = 256
BOOT_SAMPLES = 3


class Kind(IntEnum):
    KEY = 1
    IV = 2
    AAD = 3
    DATA = 4


@functools.lru_cache(maxsize=1024)
def _words(kind: Kind, number: int, count: int) -> bytes:
    x = (kind << 16 | number) * 0x9E3779B9 & 0xFFFFFFFF
    words = []
    for _ in range(count):
        x ^= x << 13 & 0xFFFFFFFF
        x ^= x >> 17
        x ^= x << 5 & 0xFFFFFFFF
        words.append(x)
    return struct.pack(f"<{count}I", *words)


def stream(kind: Kind, number: int, size_bytes: int, start: int = 0) -> bytes:
    """Return part of an input."""
    period = _words(kind, number, max(1, min(PERIOD_WORDS, (start + size_bytes + 3) // 4)))
    start %= len(period)
    return (period * ((start + size_bytes) // len(period) + 1))[start : start + size_bytes]


def iv(case: Case, number: int, shape: Shape) -> bytes:
    if case.mode == "ctr":
        return stream(Kind.IV, number, case.block_bytes - 4) + bytes(4)
    return stream(Kind.IV, number, shape.nonce if case.authenticated else case.block_bytes)
