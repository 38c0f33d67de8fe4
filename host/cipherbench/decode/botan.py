"""Botan through its C interface: the reference for what `cryptography` lacks.

Botan's own Python binding does not serve. It is tied to one major version of the library, and
distributions install it for the system's interpreter only, out of a virtual environment's sight.
"""

import ctypes
import functools
import os
import sys
import weakref
from collections.abc import Iterator

from cipherbench import system
from cipherbench.cases import Case
from cipherbench.errors import Unusable

_NAMES = ("botan-3", "botan-2")
_FINAL = 1
_size = ctypes.c_size_t


def _paths() -> Iterator[str | None]:
    if sys.platform == "linux":
        yield "libbotan-2.so.19"  # The last of its line. Asking by name starts no program.
    if sys.platform == "darwin":
        # The loader looks in neither Homebrew's folder on Apple Silicon, nor MacPorts'.
        for prefix in (os.environ.get("HOMEBREW_PREFIX", "/opt/homebrew"), "/opt/local"):
            yield from (f"{prefix}/lib/lib{name}.dylib" for name in _NAMES)
    from ctypes.util import find_library

    yield from map(find_library, _NAMES)


def _load() -> ctypes.CDLL | None:
    for path in filter(None, _paths()):
        try:
            return ctypes.CDLL(path)
        except OSError:
            continue
    return None


NEED = system.Need(
    "Botan", _load, "libbotan-2-19", "brew install botan",
    "put botan-3.dll on PATH (vcpkg install botan)",
)  # fmt: skip


@functools.cache
def _library() -> ctypes.CDLL:
    if library := _load():
        return library
    raise Unusable(f"Botan checks some of these answers, and is missing. Next: {NEED.route()}")


def _call(name: str, *arguments: object) -> None:
    if status := getattr(_library(), f"botan_{name}")(*arguments):
        raise Unusable(f"Botan, which checks the answers, failed in {name} with error {status}")


class Message:
    """One message, in any number of pieces."""

    def __init__(
        self, case: Case, decrypt: bool, key: bytes, iv: bytes, aad: bytes, tag_bytes: int
    ) -> None:
        mode = case.mode_entry
        name = mode.botan.format(
            cipher=case.cipher_entry.botan.format(bits=case.key_bits),
            tag=tag_bytes,
            length_bytes=mode.nonce_and_length_bytes - len(iv),
        )
        self._case, self._decrypt, self._tag_bytes = case, decrypt, tag_bytes
        self._family = mode.kind if case.digests else "cipher" if mode.chained else "block_cipher"
        self._handle = ctypes.c_void_p()
        self._waiting, self._taken_bytes, self._given_bytes = b"", 0, 0
        _call(f"{self._family}_init", ctypes.byref(self._handle), name.encode(), decrypt)
        weakref.finalize(self, _call, f"{self._family}_destroy", self._handle)
        if key:
            self._do("set_key", key, _size(len(key)))
        if case.authenticated:
            self._do("set_associated_data", aad, _size(len(aad)))
        if self._family == "cipher":
            self._do("start", iv, _size(len(iv)))

    def _do(self, verb: str, *arguments: object) -> None:
        _call(f"{self._family}_{verb}", self._handle, *arguments)

    def update(self, data: bytes, last: bool) -> bytes:
        """Return the output so far. The last piece's ends with the tag."""
        if self._case.digests:
            self._do("update", data, _size(len(data)))
            out = ctypes.create_string_buffer(self._case.digest_bytes if last else 0)
            if last:
                self._do("final", out)
            return out.raw
        if self._family == "block_cipher":
            out = ctypes.create_string_buffer(len(data))
            blocks = _size(len(data) // self._case.block_bytes)
            self._do("decrypt_blocks" if self._decrypt else "encrypt_blocks", data, out, blocks)
            return out.raw
        self._taken_bytes += len(data)
        data = self._waiting + data
        if self._case.mode_entry.nonce_and_length_bytes and not last:
            self._waiting = data  # Such a mode cannot start until it has the length.
            return b""
        out = ctypes.create_string_buffer(len(data) + 32)
        written, taken = _size(), _size()
        self._do(
            "update", _FINAL if last else 0, out, _size(len(out)), ctypes.byref(written),
            data, _size(len(data)), ctypes.byref(taken),
        )  # fmt: skip
        self._waiting = data[taken.value :]
        # Where Botan makes only whole tags, a short one is the start of that.
        due_bytes = self._taken_bytes - self._given_bytes + self._tag_bytes
        self._given_bytes += written.value
        return out.raw[: min(written.value, due_bytes)]
