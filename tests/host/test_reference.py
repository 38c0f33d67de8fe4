"""The independent answers, on which every figure rests."""

import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherbench.algorithms import MODES
from cipherbench.cases import Case, Shape
from cipherbench.decode import implementations, inputs, reference
from cipherbench.decode.inputs import Part


@pytest.mark.parametrize("mode", [name for name, mode in MODES.items() if not mode.ciphers])
@pytest.mark.parametrize("op", ["encrypt", "decrypt"])
def test_both_libraries_agree_on_a_message_of_several_pieces(mode, op):
    case = Case("", f"aes-192/{mode}", op)
    size = 2 * reference.PIECE_BYTES + (48 if mode in ("ecb", "cbc") else 45)
    shape = Shape(5, 12, 11).of(case)
    first, second = (
        b"".join(reference.output(case, 1, 2, size, shape, opener))
        for opener in (implementations.with_botan, implementations.with_cryptography)
    )
    assert (len(first), zlib.crc32(first)) == (size + shape.tag, zlib.crc32(second))


@given(st.integers(0, 9000), st.integers(0, 9000))
def test_part_of_an_input_is_that_part_of_the_whole(start, size):
    whole = inputs.stream(Part.DATA, 4, 18000)
    assert inputs.stream(Part.DATA, 4, size, start) == whole[start : start + size]
