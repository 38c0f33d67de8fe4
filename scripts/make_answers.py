"""scripts/python scripts/make_answers.py > app/src/engine/answers.c; a test keeps it current."""

import contextlib
import dataclasses
import zlib
from collections.abc import Iterator

from cryptography.exceptions import UnsupportedAlgorithm

from cipherbench import algorithms
from cipherbench.cases import Case, Shape
from cipherbench.decode import inputs, reference
from cipherbench.decode.inputs import Question

HEAD = """\
/*
 * Written by scripts/make_answers.py, from Botan and from pyca/cryptography, which agree wherever
 * both have the algorithm. Do not edit.
 */

#include "answers.h"

#include <cipherbench/provider.h>

/* clang-format off */"""
TAIL = """\
};
/* clang-format on */

const size_t cb_answers_count = sizeof(cb_answers) / sizeof(cb_answers[0]);"""


def answer(case: Case, question: Question) -> int:
    first = reference.known_answer(case, question)
    for opener in (reference.with_botan, reference.with_cryptography):
        with contextlib.suppress(UnsupportedAlgorithm):
            if reference.known_answer(case, question, opener) != first:
                raise SystemExit(f"the two libraries disagree on {case}")
    return zlib.crc32(first)


def digests(case: Case) -> tuple[int, ...]:
    shape, samples = Shape().of(case), inputs.BOOT_SAMPLES
    setkey = dataclasses.replace(case, op=f"setkey-{case.op}")
    return (
        reference.digest(case, inputs.BOOT_BYTES, shape, samples),
        0 if case.digests else reference.digest(setkey, inputs.SETKEY_CHECK_BYTES, shape, samples),
        *(answer(case, question) for question in inputs.questions(case)),
    )


def entries() -> Iterator[tuple[Case, str, tuple[int, ...]]]:
    """Yield a case, the directions that have its digests, and those digests."""
    for cipher, key_bits, mode in algorithms.every():
        cases = [Case("", cipher, key_bits, mode, op) for op in algorithms.MODES[mode].ops]
        found = {case: digests(case) for case in cases if not case.is_setkey}
        if len(found) == 2 and len(set(found.values())) == 1:
            yield cases[0], "CB_BOTH", found[cases[0]]
        else:
            yield from ((case, f"CB_{case.op.upper()}", each) for case, each in found.items())


def lines() -> Iterator[str]:
    lists: dict[tuple[Question, ...], str] = {}
    rows = []
    for case, directions, found in entries():
        questions = inputs.questions(case)
        name = lists.setdefault(questions, f"questions_{len(lists)}")
        algorithm = f"CB_{case.cipher.upper()}, CB_{case.mode.upper()}, {case.key_bits}"
        words = ", ".join(f"{digest:#010x}" for digest in found)
        rows.append(
            f"\t{{{algorithm}, {directions}, {len(questions)}, {name}, "
            f"(const uint32_t[]){{{words}}}}},"
        )
    yield HEAD
    for questions, name in lists.items():
        yield f"static const struct cb_question {name}[] = {{"
        for question in questions:
            yield f"\t{{{', '.join(map(str, dataclasses.astuple(question))).lower()}}},"
        yield "};\n"
    yield "const struct cb_answers cb_answers[] = {"
    yield from rows
    yield TAIL


if __name__ == "__main__":
    print("\n".join(lines()))
