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
from cipherbench.algorithms import Algorithm
from cipherbench.decode.kinds import Given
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


_ON_WINDOWS = "put botan-3.dll on PATH (vcpkg install botan)"
NEED = system.Need("Botan", _load, "libbotan-2-19", "brew install botan", _ON_WINDOWS)


@functools.cache
def _library() -> ctypes.CDLL:
    if library := _load():
        return library
    raise Unusable(f"Botan checks some of these answers, and is missing. Next: {NEED.route()}")


def _call(name: str, *arguments: object) -> None:
    if status := getattr(_library(), f"botan_{name}")(*arguments):
        raise Unusable(f"Botan, which checks the answers, failed in {name} with error {status}")


def _span(data: bytes) -> tuple[bytes, ctypes.c_size_t]:
    return data, _size(len(data))


def derive(entry: Algorithm, given: Given, size_bytes: int) -> bytes:
    out = ctypes.create_string_buffer(size_bytes)
    spans = (*_span(given.key), *_span(given.iv), *_span(given.header))
    _call("kdf", entry.botan.encode(), out, _size(size_bytes), *spans)
    return out.raw


class Message:
    """One message, in any number of pieces."""

    def __init__(self, entry: Algorithm, given: Given) -> None:
        name = entry.botan.format(
            tag=given.tag_bytes, length_bytes=entry.nonce_and_length_bytes - len(given.iv)
        )
        self._entry, self._decrypt, self._tag_bytes = entry, given.decrypt, given.tag_bytes
        ciphers = "cipher" if entry.chained else "block_cipher"
        self._family = entry.kind if entry.digest_bytes else ciphers
        self._handle = ctypes.c_void_p()
        self._waiting, self._taken_bytes, self._given_bytes = b"", 0, 0
        _call(f"{self._family}_init", ctypes.byref(self._handle), name.encode(), given.decrypt)
        weakref.finalize(self, _call, f"{self._family}_destroy", self._handle)
        if given.key:
            self._do("set_key", *_span(given.key))
        if entry.kind == "aead":
            self._do("set_associated_data", *_span(given.header))
        if self._family == "cipher":
            self._do("start", *_span(given.iv))

    def _do(self, verb: str, *arguments: object) -> None:
        _call(f"{self._family}_{verb}", self._handle, *arguments)

    def update(self, data: bytes, last: bool) -> bytes:
        """Return the output so far. The last piece's ends with the tag."""
        if self._entry.digest_bytes:
            self._do("update", *_span(data))
            out = ctypes.create_string_buffer(self._entry.digest_bytes if last else 0)
            if last:
                self._do("final", out)
            return out.raw
        if self._family == "block_cipher":
            out = ctypes.create_string_buffer(len(data))
            blocks = _size(len(data) // self._entry.block_bytes)
            self._do("decrypt_blocks" if self._decrypt else "encrypt_blocks", data, out, blocks)
            return out.raw
        self._taken_bytes += len(data)
        data = self._waiting + data
        if self._entry.nonce_and_length_bytes and not last:
            self._waiting = data  # Such a mode cannot start until it has the length.
            return b""
        out = ctypes.create_string_buffer(len(data) + 32)
        written, taken = _size(), _size()
        output = (out, _size(len(out)), ctypes.byref(written))
        self._do("update", _FINAL if last else 0, *output, *_span(data), ctypes.byref(taken))
        self._waiting = data[taken.value :]
        # Where Botan makes only whole tags, a short one is the start of that.
        due_bytes = self._taken_bytes - self._given_bytes + self._tag_bytes
        self._given_bytes += written.value
        return out.raw[: min(written.value, due_bytes)]
