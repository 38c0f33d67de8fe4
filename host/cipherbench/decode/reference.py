"""What the firmware should have written, by implementations that are not under test."""

import functools
import zlib
from collections.abc import Iterator

from cipherbench.cases import Case, Shape
from cipherbench.decode import implementations, inputs
from cipherbench.decode.implementations import Opener
from cipherbench.decode.implementations import anyone as anyone
from cipherbench.decode.implementations import needs as needs
from cipherbench.decode.implementations import with_botan as with_botan
from cipherbench.decode.implementations import with_cryptography as with_cryptography
from cipherbench.decode.inputs import Kind

PIECE_BYTES = 1024 * 1024


def output(
    case: Case, key: int, message: int, size: int, shape: Shape, opener: Opener | None = None
) -> Iterator[bytes]:
    """Yield, in pieces, the output and then the tag for a numbered key and message.

    Authenticated decryption starts from the message sealed, and gives it back with that tag.
    """
    update = (opener or implementations.opener(case))(
        case,
        case.decrypts and not case.authenticated,
        inputs.stream(Kind.KEY, key, case.key_bytes),
        inputs.iv(case, message, shape),
        inputs.stream(Kind.AAD, message, shape.aad),
        shape.tag,
    )
    for start in range(0, size, PIECE_BYTES):
        last = start + PIECE_BYTES >= size
        data = inputs.stream(Kind.DATA, message, min(PIECE_BYTES, size - start), start)
        out = update(data, last)
        if case.decrypts and case.authenticated:
            out = data + (out[-shape.tag :] if last else b"")
        yield out


def output_for(case: Case, key: bytes, iv: bytes, aad: bytes, data: bytes, tag_bytes: int) -> bytes:
    """Return what output() would, for a short message and a key that have no numbers."""
    decrypt = case.decrypts and not case.authenticated
    out = implementations.opener(case)(case, decrypt, key, iv, aad, tag_bytes)(data, True)
    return data + out[-tag_bytes:] if case.decrypts and case.authenticated else out


def known_answer(case: Case, question: inputs.Question, opener: Opener | None = None) -> bytes:
    shape = Shape(aad=question.aad_bytes).of(case)
    size = question.size_bytes
    return b"".join(output(case, question.key, question.message, size, shape, opener))


def digest(case: Case, size: int, shape: Shape, samples: int) -> int:
    """Return the CRC-32 of a row's timed outputs. For key setup, `size` is that of its check."""
    return _digest(anyone(case), size, shape, samples)


@functools.lru_cache(maxsize=65536)
def _digest(case: Case, size: int, shape: Shape, samples: int) -> int:
    crc = 0
    for message in range(inputs.FIRST_SAMPLE, inputs.FIRST_SAMPLE + samples):
        key = message if case.is_setkey else inputs.WARM_UP
        for piece in output(case, key, message, size, shape):
            crc = zlib.crc32(piece, crc)
    return crc
