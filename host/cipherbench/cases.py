"""What can be measured: ciphers, modes, operations, and the ids that name a case."""

import functools
import re
from dataclasses import dataclass, replace

BLOCK_BYTES = {
    "aes": 16, "camellia": 16, "des": 8, "3des": 8, "aria": 16,
    "sm4": 16, "seed": 16, "serpent": 16, "twofish": 16, "blowfish": 8,
}  # fmt: skip
KEY_BITS = {
    "aes": (128, 192, 256), "camellia": (128, 192, 256), "des": (56,), "3des": (168,),
    "aria": (128, 192, 256), "sm4": (128,), "seed": (128,), "serpent": (128, 192, 256),
    "twofish": (128, 192, 256), "blowfish": (128, 192, 256, 448),
}  # fmt: skip
MODES = ("ecb", "cbc", "ctr", "cfb", "ofb", "gcm", "ccm")
AUTHENTICATED_MODES = ("gcm", "ccm")
OPS = ("encrypt", "decrypt", "setkey-encrypt", "setkey-decrypt")

UNFIT_FOR_NEW_DESIGNS = {
    "des": "a 56-bit key can be searched",
    "3des": "64-bit blocks collide",
    "blowfish": "64-bit blocks collide",
    "ecb": "equal blocks show",
}

MAX_SIZE_BYTES = 128 * 1024 * 1024
MAX_AAD_BYTES = 256
MAX_SAMPLES = 64

_ID = re.compile(r"([a-z0-9-]{1,16})/([a-z0-9]+)-([1-9][0-9]{1,2})/([a-z]+)/([a-z-]+)")


@dataclass(frozen=True, slots=True)
class Case:
    provider: str
    cipher: str
    key_bits: int
    mode: str
    op: str

    @staticmethod
    @functools.lru_cache(maxsize=16384)
    def parse(text: str) -> "Case":
        """Return the case with this id. Raises ValueError if there can be none."""
        if match := _ID.fullmatch(text):
            provider, cipher, key_bits, mode, op = match.groups()
            if int(key_bits) in KEY_BITS.get(cipher, ()) and mode in MODES and op in OPS:
                return Case(provider, cipher, int(key_bits), mode, op)
        raise ValueError(f"{text[:80]!r} is not a case id such as mbedtls/aes-128/cbc/encrypt")

    def __str__(self) -> str:
        return f"{self.provider}/{self.algorithm}/{self.op}"

    @property
    def algorithm(self) -> str:
        """The cipher, key size and mode: `aes-128/cbc`."""
        return f"{self.cipher}-{self.key_bits}/{self.mode}"

    @property
    def authenticated(self) -> bool:
        return self.mode in AUTHENTICATED_MODES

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
        return BLOCK_BYTES[self.cipher]

    @property
    def key_bytes(self) -> int:
        """DES keys carry a parity bit in each byte."""
        return self.key_bits // (7 if self.cipher in ("des", "3des") else 8)


DEFAULT_AAD_BYTES = 13
DEFAULT_TAG_BYTES = 16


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
        return Shape(self.aad, self.tag, self.nonce or (13 if case.mode == "ccm" else 12))


def misfit(case: Case, size: int, shape: Shape) -> str | None:
    """Return why the mode cannot take this size and these lengths, if it cannot."""
    mode = case.mode.upper()
    if case.mode in ("ecb", "cbc") and size % case.block_bytes:
        return f"{mode} takes whole blocks of {case.block_bytes} bytes"
    if case.mode == "gcm" and (
        shape.tag not in (4, 8, *range(12, 17)) or not 8 <= shape.nonce <= 16
    ):
        return "GCM takes a tag of 4, 8 or 12 to 16 bytes, and a nonce of 8 to 16"
    if case.mode == "ccm":
        if shape.tag not in range(4, 17, 2) or not 7 <= shape.nonce <= 13:
            return "CCM takes an even tag of 4 to 16 bytes, and a nonce of 7 to 13"
        if size >= 256 ** (15 - shape.nonce):
            return f"a CCM message this long needs a --nonce shorter than {shape.nonce} bytes"
    return None


MAX_RECORDS = 200_000
