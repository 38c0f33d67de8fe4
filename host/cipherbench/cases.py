"""Cases, the ids that name them, and the lengths that each can take."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cipherbench import algorithms
from cipherbench.algorithms import CIPHERS, Cipher, Kind, Mode

UNFIT_FOR_NEW_DESIGNS = {
    name: entry.unfit
    for table in (CIPHERS, algorithms.MODES)
    for name, entry in table.items()
    if entry.unfit
}

MAX_SIZE_BYTES = 128 * 1024 * 1024
MAX_AAD_BYTES = 256
MAX_SAMPLES = 64
MAX_RECORDS = 200_000
MAX_PROVIDER_LETTERS = 32
DEFAULT_AAD_BYTES = 13
DEFAULT_TAG_BYTES = 16

_ID = re.compile(
    rf"([a-z0-9.@-]{{1,{MAX_PROVIDER_LETTERS}}})/([a-z0-9]{{1,16}})-([1-9][0-9]{{1,3}})"
    r"/([a-z0-9][a-z0-9-]{0,15})/([a-z][a-z-]{0,23})"
)


@dataclass(frozen=True, slots=True)
class Case:
    """One provider's way of doing one thing. Stored results may name an unknown algorithm."""

    provider: str
    cipher: str
    key_bits: int
    mode: str
    op: str

    @staticmethod
    @functools.lru_cache(maxsize=16384)
    def parse(text: str) -> "Case":
        """Return the case with this id, which may not be `known`. Raises ValueError."""
        if match := _ID.fullmatch(text):
            provider, cipher, key_bits, mode, op = match.groups()
            return Case(provider, cipher, int(key_bits), mode, op)
        raise ValueError(f"{text[:80]!r} is not a case id such as mbedtls/aes-128/cbc/encrypt")

    def __str__(self) -> str:
        return f"{self.provider}/{self.algorithm}/{self.op}"

    @property
    def known(self) -> bool:
        """Whether this release has the algorithm and the op. A later one may have more."""
        return (
            algorithms.goes_with(self.cipher, self.mode)
            and self.key_bits in self.cipher_entry.key_bits
            and self.op in self.mode_entry.ops
        )

    @property
    def cipher_entry(self) -> Cipher:
        """For a known case only, as are the lengths below."""
        return CIPHERS[self.cipher]

    @property
    def mode_entry(self) -> Mode:
        return algorithms.MODES[self.mode]

    @property
    def kind(self) -> Kind | None:
        """None for a mode that this release does not know."""
        return self.mode_entry.kind if self.mode in algorithms.MODES else None

    @property
    def algorithm(self) -> str:
        """The cipher, key size and mode: `aes-128/cbc`."""
        return f"{self.cipher}-{self.key_bits}/{self.mode}"

    @property
    def title(self) -> str:
        """The algorithm as its standard writes it: `AES-128-GCM`, `ChaCha20-Poly1305`."""
        if not algorithms.goes_with(self.cipher, self.mode):
            return self.algorithm
        mode = self.mode_entry
        return mode.full_title.format(
            cipher=self.cipher_entry.title, bits=self.key_bits, mode=mode.title
        )

    @property
    def order(self) -> tuple[int, str, int, int, str]:
        """Sorts algorithms as the catalogue lists them, with unknown ones last."""
        cipher = [*CIPHERS, self.cipher].index(self.cipher)
        mode = [*algorithms.MODES, self.mode].index(self.mode)
        return cipher, self.cipher, self.key_bits, mode, self.mode

    @property
    def authenticated(self) -> bool:
        return self.kind == "aead"

    @property
    def digests(self) -> bool:
        """Whether it is a MAC or a hash, whose only output is a digest."""
        return self.op == "digest"

    @property
    def unfit(self) -> str:
        """Why a new design should not use this case, or nothing."""
        reasons = (UNFIT_FOR_NEW_DESIGNS.get(part) for part in (self.cipher, self.mode))
        return ", and ".join(filter(None, reasons))

    @property
    def is_setkey(self) -> bool:
        return self.op.startswith("setkey")

    @property
    def message_case(self) -> "Case":
        """The case itself, or for a key setup the one that uses that key."""
        return replace(self, op=self.op.removeprefix("setkey-"))

    @property
    def decrypts(self) -> bool:
        return self.op.endswith("decrypt")

    @property
    def block_bytes(self) -> int:
        return self.cipher_entry.block_bytes

    @property
    def key_bytes(self) -> int:
        """With any parity bits. A hash has none."""
        bits = self.cipher_entry.bits_in_a_key_byte
        return self.key_bits // bits if bits else 0

    @property
    def digest_bytes(self) -> int:
        """The length of a MAC or a hash, and 0 for any other kind."""
        if self.kind == "hash":
            return self.key_bits // 8
        return self.block_bytes if self.kind == "mac" else 0


@dataclass(frozen=True, slots=True)
class Shape:
    """The header, tag and nonce lengths of an authenticated message."""

    aad: int = DEFAULT_AAD_BYTES
    tag: int = DEFAULT_TAG_BYTES
    nonce: int = 0
    """0 asks for the mode's usual length."""

    def of(self, case: Case) -> "Shape":
        """Return what these lengths come to in a case's mode."""
        if not case.authenticated:
            return Shape(0, 0, 0)
        return Shape(self.aad, self.tag, self.nonce or case.mode_entry.nonce_bytes[0])


def _choices(lengths: Sequence[int]) -> str:
    """Return lengths as in `4, 8 or 12 to 16`."""
    spans: list[list[int]] = []
    for length in sorted(lengths):
        if spans and spans[-1][-1] == length - 1:
            spans[-1].append(length)
        else:
            spans.append([length])
    *others, last = (f"{span[0]} to {span[-1]}" if span[1:] else str(span[0]) for span in spans)
    return f"{', '.join(others)} or {last}" if others else last


def misfit(case: Case, size: int, shape: Shape) -> str | None:
    """Return why the mode cannot take this size and these lengths, if it cannot."""
    mode = case.mode_entry
    name = case.title if mode.ciphers else mode.title
    if mode.whole_blocks and size % case.block_bytes:
        return f"{name} takes whole blocks of {case.block_bytes} bytes"
    if case.authenticated and not (shape.tag in mode.tag_bytes and shape.nonce in mode.nonce_bytes):
        tags, nonces = _choices(mode.tag_bytes), _choices(mode.nonce_bytes)
        return f"{name} takes a tag of {tags} bytes, and a nonce of {nonces}"
    if mode.nonce_and_length_bytes and size >= 256 ** (mode.nonce_and_length_bytes - shape.nonce):
        return f"a {name} message this long needs a --nonce shorter than {shape.nonce} bytes"
    return None
