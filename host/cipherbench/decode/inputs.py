"""The inputs that the firmware makes for itself (app/src/harness/input.c), and their numbering."""

import functools
import struct
from dataclasses import dataclass, replace
from enum import IntEnum

from cipherbench.cases import Case, Shape
from cipherbench.decode import kinds

PERIOD_WORDS = 1021

BASIC_ANSWERS = 3
BASIC_BYTES = 128
WARM_UP = BASIC_ANSWERS
FIRST_SAMPLE = WARM_UP + 1
SETKEY_CHECK_BYTES = 16
BOOT_BYTES = 256
BOOT_SAMPLES = 3

_FURTHER_MESSAGES = 0x100
"""Past the number of any sample."""


class Part(IntEnum):
    KEY = 1
    IV = 2
    AAD = 3
    DATA = 4


@functools.lru_cache(maxsize=1024)
def _words(part: Part, number: int, count: int) -> bytes:
    x = (part << 16 | number) * 0x9E3779B9 & 0xFFFFFFFF
    words = []
    for _ in range(count):
        x ^= x << 13 & 0xFFFFFFFF
        x ^= x >> 17
        x ^= x << 5 & 0xFFFFFFFF
        words.append(x)
    return struct.pack(f"<{count}I", *words)


def stream(part: Part, number: int, size_bytes: int, start: int = 0) -> bytes:
    """Return part of an input."""
    period = _words(part, number, max(1, min(PERIOD_WORDS, (start + size_bytes + 3) // 4)))
    start %= len(period)
    return (period * ((start + size_bytes) // len(period) + 1))[start : start + size_bytes]


def iv(case: Case, number: int, shape: Shape) -> bytes:
    """Return the IV, nonce or salt."""
    counter_bytes = case.entry.counter_bytes
    size_bytes = shape.nonce or case.entry.iv_bytes
    return stream(Part.IV, number, size_bytes - counter_bytes) + bytes(counter_bytes)


def header(case: Case, number: int, shape: Shape) -> bytes:
    """Return an AEAD's header, or a KDF's info."""
    return stream(Part.AAD, number, shape.aad or case.entry.info_bytes)


@dataclass(frozen=True)
class Question:
    """The input of one known answer."""

    size_bytes: int
    message: int
    key: int = 1
    aad_bytes: int = 0
    misaligned: bool = False
    """Its buffers have the least alignment that the provider allows."""
    in_pieces: bool = False
    """A provider that streams gets two pieces of 128 bytes, and then the rest."""
    carries: bool = False
    """The mode's counter passes 255."""
    spare: bool = False
    """It is asked only of a provider that cannot take the one before."""


def questions(case: Case) -> tuple[Question, ...]:
    """Return the known answers' inputs, in the order in which the firmware asks them."""
    found = [
        Question(BASIC_BYTES, 0, key=0),
        Question(BASIC_BYTES, 1, key=0, aad_bytes=1),
        Question(BASIC_BYTES, 2, aad_bytes=13, misaligned=True),
    ]
    for place, size in enumerate(kinds.of(case).awkward_sizes(case.entry)):
        aad_bytes = 47 if place else 32
        found.append(
            Question(size, _FURTHER_MESSAGES + place, aad_bytes=aad_bytes, misaligned=True)
        )
    first_count = case.entry.first_count
    carries = first_count is not None
    least = 3 * BASIC_BYTES if first_count is None else (257 - first_count) * case.entry.block_bytes
    even = -(-least // BASIC_BYTES) * BASIC_BYTES
    odd = even - (case.entry.block_bytes if case.entry.whole_blocks else 2)
    long = Question(odd, 2 * _FURTHER_MESSAGES - 1, aad_bytes=13, in_pieces=True, carries=carries)
    found += [long, replace(long, size_bytes=even, spare=True)]
    return tuple(found)
