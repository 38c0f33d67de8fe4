"""scripts/python scripts/make_answers.py > app/src/engine/answers.c; a test keeps it current."""

import contextlib
import zlib
from collections.abc import Iterator

from cryptography.exceptions import UnsupportedAlgorithm

from cipherbench.cases import AUTHENTICATED_MODES, BLOCK_BYTES, KEY_BITS, MODES, Case, Shape
from cipherbench.decode import inputs, reference

HEAD = """\
/*
 * Written by scripts/make_answers.py, from Botan and from pyca/cryptography, which agree wherever
 * both have the cipher and mode. Do not edit.
 */

#include "answers.h"

#include <cipherbench/provider.h>

/* clang-format off */
const struct cb_answers cb_answers[] = {"""
TAIL = """\
};
/* clang-format on */

const size_t cb_answers_count = sizeof(cb_answers) / sizeof(cb_answers[0]);"""


def answer(case: Case, index: int) -> int:
    first = reference.known_answer(case, index, reference.with_botan)
    with contextlib.suppress(UnsupportedAlgorithm):
        if reference.known_answer(case, index, reference.with_cryptography) != first:
            raise SystemExit(f"the two libraries disagree on {case}")
    return zlib.crc32(first)


def digests(cipher: str, key_bits: int, mode: str, op: str) -> str:
    case = Case("", cipher, key_bits, mode, op)
    setkey = Case("", cipher, key_bits, mode, f"setkey-{op}")
    shape = Shape().of(case)
    answers = ", ".join(f"{answer(case, i):#010x}" for i in range(len(inputs.ANSWERS)))
    message = reference.digest(case, inputs.BOOT_BYTES, shape, inputs.BOOT_SAMPLES)
    key = reference.digest(setkey, inputs.SETKEY_CHECK_BYTES, shape, inputs.BOOT_SAMPLES)
    return f"{{{{{answers}}}, {message:#010x}, {key:#010x}}}"


def lines() -> Iterator[str]:
    yield HEAD
    for cipher, key_sizes in KEY_BITS.items():
        for key_bits in key_sizes:
            for mode in MODES:
                if mode not in AUTHENTICATED_MODES or BLOCK_BYTES[cipher] == 16:
                    both = (digests(cipher, key_bits, mode, op) for op in ("encrypt", "decrypt"))
                    name = f"CB_{cipher.upper()}, CB_{mode.upper()}, {key_bits}"
                    yield f"\t{{{name}, {', '.join(both)}}},"
    yield TAIL


if __name__ == "__main__":
    print("\n".join(lines()))
