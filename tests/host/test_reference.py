"""The independent answers, on which every figure rests."""

import runpy
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherbench.algorithms import MODES
from cipherbench.cases import Case, Shape
from cipherbench.decode import inputs, reference
from cipherbench.decode.inputs import Kind
from conftest import ROOT


def test_firmware_has_the_answers_that_the_generator_makes():
    lines = runpy.run_path(str(ROOT / "scripts/make_answers.py"))["lines"]
    assert "\n".join([*lines(), ""]) == (ROOT / "app/src/engine/answers.c").read_text()


@pytest.mark.parametrize("mode", [name for name, mode in MODES.items() if not mode.ciphers])
@pytest.mark.parametrize("op", ["encrypt", "decrypt"])
def test_both_libraries_agree_on_a_message_of_several_pieces(mode, op):
    case = Case("", "aes", 192, mode, op)
    size = 2 * reference.PIECE_BYTES + (48 if mode in ("ecb", "cbc") else 45)
    shape = Shape(5, 12, 11).of(case)
    first, second = (
        b"".join(reference.output(case, 1, 2, size, shape, opener))
        for opener in (reference.with_botan, reference.with_cryptography)
    )
    assert (len(first), zlib.crc32(first)) == (size + shape.tag, zlib.crc32(second))


@given(st.integers(0, 9000), st.integers(0, 9000))
def test_part_of_an_input_is_that_part_of_the_whole(start, size):
    whole = inputs.stream(Kind.DATA, 4, 18000)
    assert inputs.stream(Kind.DATA, 4, size, start) == whole[start : start + size]
