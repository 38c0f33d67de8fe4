"""The catalogue of algorithms: catalogue/algorithms.toml, as records."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec

from cipherbench import cache, entries
from cipherbench.errors import Unusable

FILE = cache.PROJECT / "catalogue" / "algorithms.toml"

Kind = Literal["mode", "aead", "mac", "hash"]
"""`mode` encrypts, and `aead` encrypts and authenticates."""

_Length = Annotated[int, msgspec.Meta(ge=1, le=16)]
_Bits = Annotated[int, msgspec.Meta(ge=10, le=512)]


class Cipher(entries.Entry, frozen=True, kw_only=True):
    """The first part of an algorithm's name: a block cipher, or another primitive."""

    title: str
    key_bits: Annotated[tuple[_Bits, ...], msgspec.Meta(min_length=1)]
    bits_in_a_key_byte: Literal[0, 7, 8] = 8
    """7 where each byte has a parity bit, and 0 where there is no key."""
    block_bytes: Annotated[int, msgspec.Meta(ge=8, le=128)]
    block_cipher: bool = True
    """If not, it has only the modes that name it."""
    botan: str = ""
    cryptography: str = ""
    """Its names in the two libraries that check answers, where {bits} is the key size."""
    cryptography_key_copies: int = 1
    unfit: str = ""
    """Why a new design should not use it."""


class Mode(entries.Entry, frozen=True, kw_only=True):
    """The second part of an algorithm's name, which says what kind of thing it does."""

    title: str
    full_title: str = "{cipher}-{bits}-{mode}"
    kind: Kind
    ciphers: tuple[str, ...] = ()
    """If none is named, it goes with every block cipher."""
    block_bytes: int = 0
    """If not 0, only with the ciphers that have such blocks."""
    whole_blocks: bool = False
    inverse: bool = False
    """Decryption runs the block cipher backwards."""
    chained: bool = True
    """If not, it has no IV, and each piece of a message stands alone."""
    counter_bytes: int = 0
    """So many bytes at the end of the IV are a counter, which starts at zero."""
    first_count: int | None = None
    """If it counts blocks, the number of a message's first. A known answer counts past 255."""
    nonce_bytes: tuple[_Length, ...] = ()
    tag_bytes: tuple[_Length, ...] = ()
    """The lengths that an AEAD takes, the usual one first."""
    nonce_and_length_bytes: int = 0
    """If not 0, what the nonce leaves of so many bytes must hold the message's length."""
    botan: str = ""
    cryptography: str = ""
    """As for a cipher, where {cipher} is the cipher's name in that library."""
    module: str = ""
    """A Python module of ours that checks answers, where neither library does."""
    unfit: str = ""

    def __post_init__(self) -> None:
        if (self.kind == "aead") != bool(self.nonce_bytes and self.tag_bytes):
            raise ValueError("an aead, and only an aead, has nonce_bytes and tag_bytes")
        if not (self.botan or self.cryptography or self.module):
            raise ValueError("nothing checks its answers: give botan, cryptography or module")

    @property
    def ops(self) -> tuple[str, ...]:
        if self.kind in ("mac", "hash"):
            return ("digest",)
        return ("encrypt", "decrypt", "setkey-encrypt", "setkey-decrypt")


_E = TypeVar("_E", Cipher, Mode)


class _File(entries.Entry, frozen=True):
    cipher: dict[str, object]
    mode: dict[str, object]


def _named(tables: dict[str, object], kind: type[_E], file: Path) -> dict[str, _E]:
    under = kind.__name__.lower()
    for name in tables:
        if not re.fullmatch(r"[a-z0-9]{1,16}", name):
            raise Unusable(f"{file}: {under}.{name}: a name is up to 16 small letters and digits")
    return {
        name: entries.convert(table, kind, file, f"{under}.{name}")
        for name, table in tables.items()
    }


def read(file: Path) -> tuple[dict[str, Cipher], dict[str, Mode]]:
    tables = entries.read(file, _File)
    ciphers, modes = _named(tables.cipher, Cipher, file), _named(tables.mode, Mode, file)
    for name, mode in modes.items():
        if unknown := set(mode.ciphers) - ciphers.keys():
            raise Unusable(f"{file}: mode.{name}.ciphers: there is no cipher {min(unknown)!r}")
    return ciphers, modes


CIPHERS, MODES = read(FILE)


def goes_with(cipher: str, mode: str) -> bool:
    """Whether the two are in the catalogue, and make an algorithm together."""
    if cipher not in CIPHERS or mode not in MODES:
        return False
    if named := MODES[mode].ciphers:
        return cipher in named
    entry = CIPHERS[cipher]
    return entry.block_cipher and MODES[mode].block_bytes in (0, entry.block_bytes)


def every() -> Iterator[tuple[str, int, str]]:
    """Yield the cipher, key size and mode of each algorithm."""
    for cipher, entry in CIPHERS.items():
        for key_bits in entry.key_bits:
            for mode in MODES:
                if goes_with(cipher, mode):
                    yield cipher, key_bits, mode
