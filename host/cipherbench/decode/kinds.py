"""The host's twin of each kind under app/src/kinds: its reference, and where it tends to break."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.decrepit.ciphers import algorithms as old_algorithms
from cryptography.hazmat.decrepit.ciphers import modes as old_modes
from cryptography.hazmat.primitives import cmac, hashes, hmac
from cryptography.hazmat.primitives.ciphers import Cipher, aead, algorithms, modes
from cryptography.hazmat.primitives.kdf import hkdf

from cipherbench.algorithms import Algorithm, Kind
from cipherbench.cases import Case


@dataclass(frozen=True)
class Given:
    """All that a call takes but the message. The key is the secret, and the rest is public."""

    key: bytes
    iv: bytes = b""
    """Or the nonce, or the salt."""
    header: bytes = b""
    """Or a KDF's info."""
    tag_bytes: int = 0
    decrypt: bool = False
    """An AEAD is only ever asked to encrypt."""


Update = Callable[[bytes, bool], bytes]
"""Takes a piece and whether it is the last. Output may be held back until the last piece, whose
output ends with the tag. A MAC or a hash gives only its digest, and a KDF a byte for each byte."""
Opener = Callable[[Algorithm, Given], Update]
"""Starts a message. Raises UnsupportedAlgorithm if its library lacks the algorithm."""


def at_once(whole: Callable[[bytes], bytes]) -> Update:
    pieces = []

    def update(data: bytes, last: bool) -> bytes:
        pieces.append(data)
        return whole(b"".join(pieces)) if last else b""

    return update


def _found(name: str, *places: ModuleType) -> Any:
    for place in places:
        if hasattr(place, name):
            return getattr(place, name)
    raise UnsupportedAlgorithm(name)


def _cipher(entry: Algorithm, given: Given) -> Any:
    return _found(entry.primitive, old_algorithms, algorithms)(given.key * entry.key_copies)


def _digesting(context: Any) -> Update:
    def update(data: bytes, last: bool) -> bytes:
        context.update(data)
        return context.finalize() if last else b""

    return update


def _in_mode(entry: Algorithm, given: Given) -> Any:
    mode = _found(entry.cryptography, old_modes, modes)
    cipher: Any = Cipher(_cipher(entry, given), mode(given.iv) if entry.chained else mode())
    return cipher.decryptor() if given.decrypt else cipher.encryptor()


def _mode(entry: Algorithm, given: Given) -> Update:
    context = _in_mode(entry, given)
    return lambda data, last: context.update(data) + (context.finalize() if last else b"")


def _aead(entry: Algorithm, given: Given) -> Update:
    if not hasattr(modes, entry.cryptography):
        lengths = [given.tag_bytes] if len(entry.tag_bytes) > 1 else []
        sealer = _found(entry.primitive + entry.cryptography, aead)(given.key, *lengths)
        return at_once(lambda data: sealer.encrypt(given.iv, data, given.header))
    context = _in_mode(entry, given)
    context.authenticate_additional_data(given.header)

    def update(data: bytes, last: bool) -> bytes:
        out: bytes = context.update(data)
        return out + context.finalize() + context.tag[: given.tag_bytes] if last else out

    return update


def _mac(entry: Algorithm, given: Given) -> Update:
    if entry.cryptography == "HMAC":
        return _digesting(hmac.HMAC(given.key, _found(entry.primitive, hashes)()))
    return _digesting(_found(entry.cryptography, cmac)(_cipher(entry, given)))


def _hash(entry: Algorithm, given: Given) -> Update:
    return _digesting(hashes.Hash(_found(entry.primitive, hashes)()))


def _kdf(entry: Algorithm, given: Given) -> Update:
    kdf, digest = _found(entry.cryptography, hkdf), _found(entry.primitive, hashes)()
    return at_once(lambda room: kdf(digest, len(room), given.iv, given.header).derive(given.key))


def _tails(entry: Algorithm) -> list[int]:
    return [entry.block_bytes, 7 * entry.block_bytes] if entry.whole_blocks else [3, 61]


def _paddings(entry: Algorithm) -> list[int]:
    """Return the sizes at which the padding just fits a block, and just does not."""
    block = entry.block_bytes
    length_bytes = max(8, block // 8)
    return sorted({3, 61, block - length_bytes - 1, block - length_bytes, block - 1, block})


def _rounds(entry: Algorithm) -> list[int]:
    return [3, entry.block_bytes - 1, entry.block_bytes, entry.block_bytes + 1]


@dataclass(frozen=True)
class Twin:
    with_cryptography: Opener
    awkward_sizes: Callable[[Algorithm], list[int]]
    """Those of the known answers that follow the basic ones."""


TWINS: dict[Kind, Twin] = {
    "mode": Twin(_mode, _tails),
    "aead": Twin(_aead, _tails),
    "mac": Twin(_mac, _paddings),
    "hash": Twin(_hash, _paddings),
    "kdf": Twin(_kdf, _rounds),
}


def of(case: Case) -> Twin:
    return TWINS[case.entry.kind]
