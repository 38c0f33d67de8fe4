"""What the firmware should have written, by implementations that are not under test."""

import dataclasses
import functools
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.decrepit.ciphers import algorithms as old_algorithms
from cryptography.hazmat.decrepit.ciphers import modes as old_modes
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESCCM

from cipherbench import system
from cipherbench.cases import Case, Shape
from cipherbench.decode import botan, inputs
from cipherbench.decode.inputs import Kind

PIECE_BYTES = 1024 * 1024

Update = Callable[[bytes, bool], bytes]
"""Takes a piece and whether it is the last. The last piece's output ends with the tag."""
Opener = Callable[[Case, bool, bytes, bytes, bytes, int], Update]

_ALGORITHMS = {
    "aes": algorithms.AES, "camellia": old_algorithms.Camellia, "sm4": algorithms.SM4,
    "des": lambda key: old_algorithms.TripleDES(key * 3), "3des": old_algorithms.TripleDES,
    "seed": old_algorithms.SEED, "blowfish": old_algorithms.Blowfish,
}  # fmt: skip
_MODES = {
    "ecb": lambda iv: modes.ECB(), "cbc": modes.CBC, "ctr": modes.CTR,
    "cfb": old_modes.CFB, "ofb": old_modes.OFB, "gcm": modes.GCM,
}  # fmt: skip


def with_cryptography(
    case: Case, decrypt: bool, key: bytes, iv: bytes, aad: bytes, tag_bytes: int
) -> Update:
    """Raises UnsupportedAlgorithm for a cipher or mode that the package lacks."""
    if (case.cipher, case.mode) == ("aes", "ccm"):
        return lambda data, _: AESCCM(key, tag_bytes).encrypt(iv, data, aad)
    if case.cipher not in _ALGORITHMS or case.mode not in _MODES:
        raise UnsupportedAlgorithm(case.algorithm)
    cipher: Any = Cipher(_ALGORITHMS[case.cipher](key), _MODES[case.mode](iv))
    context = cipher.decryptor() if decrypt else cipher.encryptor()
    if case.authenticated:
        context.authenticate_additional_data(aad)

    def update(data: bytes, last: bool) -> bytes:
        out: bytes = context.update(data) + (context.finalize() if last else b"")
        return out + (context.tag[:tag_bytes] if last and case.authenticated else b"")

    return update


def with_botan(
    case: Case, decrypt: bool, key: bytes, iv: bytes, aad: bytes, tag_bytes: int
) -> Update:
    return botan.Cipher(case, decrypt, key, iv, aad, tag_bytes).update


@functools.cache
def _opener(case: Case) -> Opener:
    key = inputs.stream(Kind.KEY, 0, case.key_bytes)
    try:
        with_cryptography(case, False, key, inputs.iv(case, 0, Shape().of(case)), b"", 16)
    except UnsupportedAlgorithm:
        return with_botan
    return with_cryptography


def anyone(case: Case) -> Case:
    """Every provider must give the same bytes, so they share the cached answers."""
    return dataclasses.replace(case, provider="")


def needs(cases: Iterable[Case]) -> list[system.Need]:
    """Return what it takes to check these cases, so that it is there before they run."""
    return [botan.NEED] if any(_opener(anyone(case)) is with_botan for case in cases) else []


def output(
    case: Case, key: int, message: int, size: int, shape: Shape, opener: Opener | None = None
) -> Iterator[bytes]:
    """Yield, in pieces, the output and then the tag for a numbered key and message.

    Authenticated decryption starts from the message sealed, and gives it back with that tag.
    """
    update = (opener or _opener(anyone(case)))(
        case,
        case.decrypts and not case.authenticated,
        inputs.stream(Kind.KEY, key, case.key_bytes),
        inputs.iv(case, message, shape),
        inputs.stream(Kind.AAD, message, shape.aad),
        shape.tag,
    )
    step = size if case.mode == "ccm" else PIECE_BYTES
    for start in range(0, size, step):
        last = start + step >= size
        data = inputs.stream(Kind.DATA, message, min(step, size - start), start)
        out = update(data, last)
        if case.decrypts and case.authenticated:
            out = data + (out[-shape.tag :] if last else b"")
        yield out


def output_for(case: Case, key: bytes, iv: bytes, aad: bytes, data: bytes, tag_bytes: int) -> bytes:
    """Return what output() would, for a short message and a key that have no numbers."""
    decrypt = case.decrypts and not case.authenticated
    out = _opener(anyone(case))(case, decrypt, key, iv, aad, tag_bytes)(data, True)
    return data + out[-tag_bytes:] if case.decrypts and case.authenticated else out


def known_answer(case: Case, index: int, opener: Opener | None = None) -> bytes:
    key, aad_bytes = inputs.ANSWERS[index]
    shape = Shape(aad=aad_bytes).of(case)
    return b"".join(output(case, key, index, inputs.ANSWER_BYTES, shape, opener))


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
