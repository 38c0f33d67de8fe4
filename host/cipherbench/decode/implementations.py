"""The implementations that check answers. None of them is ever under test."""

import functools
import importlib
from collections.abc import Iterable

from cryptography.exceptions import UnsupportedAlgorithm

from cipherbench import system
from cipherbench.algorithms import Algorithm
from cipherbench.cases import DEFAULT_TAG_BYTES, Case
from cipherbench.decode import botan, kinds
from cipherbench.decode.kinds import Given, Opener, Update


def with_cryptography(entry: Algorithm, given: Given) -> Update:
    return kinds.TWINS[entry.kind].with_cryptography(entry, given)


def with_botan(entry: Algorithm, given: Given) -> Update:
    if not entry.botan:
        raise UnsupportedAlgorithm(entry.title)
    if entry.kind == "kdf":
        return kinds.at_once(lambda room: botan.derive(entry, given, len(room)))
    return botan.Message(entry, given).update


def with_module(entry: Algorithm, given: Given) -> Update:
    seal = importlib.import_module(entry.module).seal
    return kinds.at_once(
        lambda data: seal(given.key, given.iv, given.header, data, given.tag_bytes)
    )


@functools.cache
def opener(entry: Algorithm) -> Opener:
    """Return the implementation that checks an algorithm."""
    if entry.module:
        return with_module
    key, iv = bytes(range(entry.key_bytes)), bytes(entry.nonce_bytes.usual or entry.iv_bytes)
    try:
        with_cryptography(entry, Given(key, iv, tag_bytes=DEFAULT_TAG_BYTES))
    except UnsupportedAlgorithm:
        return with_botan
    return with_cryptography


def needs(cases: Iterable[Case]) -> list[system.Need]:
    """Return what it takes to check these cases, so that it is there before they run."""
    return [botan.NEED] if any(opener(case.entry) is with_botan for case in cases) else []
