"""The implementations that check answers. None of them is ever under test."""

import dataclasses
import functools
import importlib
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.decrepit.ciphers import algorithms as old_algorithms
from cryptography.hazmat.decrepit.ciphers import modes as old_modes
from cryptography.hazmat.primitives import cmac, hashes
from cryptography.hazmat.primitives.ciphers import Cipher, aead, algorithms, modes

from cipherbench import system
from cipherbench.cases import Case, Shape
from cipherbench.decode import botan

Update = Callable[[bytes, bool], bytes]
"""Takes a piece and whether it is the last. Output may be held back until the last piece, whose
output ends with the tag. A MAC or a hash gives only its digest."""
Opener = Callable[[Case, bool, bytes, bytes, bytes, int], Update]
"""Takes a case, whether to decrypt, the key, IV and header, and the tag's length. An AEAD is
only ever asked to encrypt."""


def _at_once(seal: Callable[[bytes], bytes]) -> Update:
    pieces = []

    def update(data: bytes, last: bool) -> bytes:
        pieces.append(data)
        return seal(b"".join(pieces)) if last else b""

    return update


def _digesting(context: Any) -> Update:
    def update(data: bytes, last: bool) -> bytes:
        context.update(data)
        return context.finalize() if last else b""

    return update


def _found(name: str, *places: ModuleType) -> Any:
    for place in places:
        if hasattr(place, name):
            return getattr(place, name)
    raise UnsupportedAlgorithm(name)


def with_cryptography(
    case: Case, decrypt: bool, key: bytes, iv: bytes, aad: bytes, tag_bytes: int
) -> Update:
    """Raises UnsupportedAlgorithm for a cipher or mode that the package lacks."""
    entry = case.mode_entry
    cipher_name = case.cipher_entry.cryptography.format(bits=case.key_bits)
    name = entry.cryptography.format(cipher=cipher_name)
    if case.kind == "hash":
        return _digesting(hashes.Hash(_found(name, hashes)()))
    if case.authenticated and hasattr(aead, name):
        lengths = [tag_bytes] if len(entry.tag_bytes) > 1 else []
        sealer = getattr(aead, name)(key, *lengths)
        return _at_once(lambda data: sealer.encrypt(iv, data, aad))
    key *= case.cipher_entry.cryptography_key_copies
    algorithm = _found(cipher_name, old_algorithms, algorithms)(key)
    if case.kind == "mac":
        return _digesting(_found(name, cmac)(algorithm))
    mode = _found(name, old_modes, modes)
    cipher: Any = Cipher(algorithm, mode(iv) if entry.chained else mode())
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
    """Raises UnsupportedAlgorithm where the catalogue has no name for it in Botan."""
    if not (case.cipher_entry.botan and case.mode_entry.botan):
        raise UnsupportedAlgorithm(case.algorithm)
    return botan.Message(case, decrypt, key, iv, aad, tag_bytes).update


def with_module(
    case: Case, decrypt: bool, key: bytes, iv: bytes, aad: bytes, tag_bytes: int
) -> Update:
    module = importlib.import_module(case.mode_entry.module)
    return _at_once(lambda data: module.seal(key, iv, aad, data, tag_bytes))


def anyone(case: Case) -> Case:
    """Every provider must give the same bytes, so they share what is cached."""
    return dataclasses.replace(case, provider="")


@functools.cache
def _first_choice(case: Case) -> Opener:
    if case.mode_entry.module:
        return with_module
    shape = Shape().of(case)
    key, iv = bytes(range(case.key_bytes)), bytes(shape.nonce or case.block_bytes)
    try:
        with_cryptography(case, False, key, iv, b"", shape.tag)
    except UnsupportedAlgorithm:
        return with_botan
    return with_cryptography


def opener(case: Case) -> Opener:
    """Return the implementation that checks a case."""
    return _first_choice(anyone(case))


def needs(cases: Iterable[Case]) -> list[system.Need]:
    """Return what it takes to check these cases, so that it is there before they run."""
    return [botan.NEED] if any(opener(case) is with_botan for case in cases) else []
