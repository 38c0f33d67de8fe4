"""Ascon-AEAD128 of NIST SP 800-232, to check answers with. It is never timed.

`cryptography` and Botan 2 lack it, and the `ascon` package is the earlier, different Ascon-128.
"""

import struct

_WORD = (1 << 64) - 1
_INITIAL = 0x00001000808C0001
_CONSTANTS = tuple((15 - number) << 4 | number for number in range(12))
_BLOCK = struct.Struct("<2Q")

_State = tuple[int, int, int, int, int]


def _permuted(a: int, b: int, c: int, d: int, e: int, rounds: int) -> _State:
    for constant in _CONSTANTS[-rounds:]:
        a, c, e = a ^ e, c ^ b ^ constant, e ^ d
        a, b, c, d, e = a ^ ~b & c, b ^ ~c & d, c ^ ~d & e, d ^ ~e & a, e ^ ~a & b
        a, b, c, d = a ^ e, b ^ a, c ^ _WORD, d ^ c
        # With a word written twice over, a shift is a rotation.
        a, b, c, d, e = a | a << 64, b | b << 64, c | c << 64, d | d << 64, e | e << 64
        a = (a ^ a >> 19 ^ a >> 28) & _WORD
        b = (b ^ b >> 61 ^ b >> 39) & _WORD
        c = (c ^ c >> 1 ^ c >> 6) & _WORD
        d = (d ^ d >> 10 ^ d >> 17) & _WORD
        e = (e ^ e >> 7 ^ e >> 41) & _WORD
    return a, b, c, d, e


def _padded(data: bytes) -> bytes:
    return data + b"\1" + bytes(-(len(data) + 1) % _BLOCK.size)


def seal(key: bytes, nonce: bytes, aad: bytes, message: bytes, tag_bytes: int) -> bytes:
    """Return the ciphertext, and the tag after it."""
    low, high = _BLOCK.unpack(key)
    first, second = _BLOCK.unpack(nonce)
    a, b, c, d, e = _permuted(_INITIAL, low, high, first, second, 12)
    d, e = d ^ low, e ^ high
    for first, second in _BLOCK.iter_unpack(_padded(aad) if aad else b""):
        a, b, c, d, e = _permuted(a ^ first, b ^ second, c, d, e, 8)
    e ^= 1 << 63
    out = bytearray()
    for first, second in _BLOCK.iter_unpack(_padded(message)):
        if out:
            a, b, c, d, e = _permuted(a, b, c, d, e, 8)
        a, b = a ^ first, b ^ second
        out += _BLOCK.pack(a, b)
    *_, d, e = _permuted(a, b, c ^ low, d ^ high, e, 12)
    return bytes(out[: len(message)]) + _BLOCK.pack(d ^ low, e ^ high)[:tag_bytes]
