"""Brings results of an earlier format up to the current one."""

import re

from msgspec.structs import replace

from cipherbench.catalogue import boards
from cipherbench.results import Image, Library, Results, Row, Shard

_SUITE_NOTE = re.compile(r"Suite ([a-z]+), after ")

_FIRST_LIBRARIES = {
    "bearssl": ("MIT", "bearssl-big", "bearssl-ct", "bearssl-small"),
    "cryptopp": ("BSL-1.0", "cryptopp", "cryptopp-soft"),
    "libgcrypt": ("LGPL-2.1-or-later", "libgcrypt", "libgcrypt-soft"),
    "libtomcrypt": ("LicenseRef-Public-Domain OR WTFPL", "libtomcrypt"),
    "mbedtls": ("Apache-2.0 OR GPL-2.0-or-later", "mbedtls", "psa"),
    "nettle": ("LGPL-3.0-or-later OR GPL-2.0-or-later", "nettle"),
    "nettle-soft": ("LGPL-3.0-or-later OR GPL-2.0-or-later", "nettle-soft"),
    "nrf-ecb": ("Apache-2.0", "nrf-ecb"),
    "openssl": ("Apache-2.0", "openssl", "openssl-soft"),
    "tinycrypt": ("BSD-3-Clause", "tinycrypt"),
    "wolfcrypt": ("GPL-2.0-or-later, or commercial", "wolfcrypt"),
    "wolfcrypt-asm": ("GPL-2.0-or-later, or commercial", "wolfcrypt-asm"),
    "zephyr-driver": ("Apache-2.0", "zephyr-driver"),
}
"""The licence and providers of each library of the first release, which recorded neither."""


def _with_licences(image: Image) -> Image:
    def completed(library: Library) -> Library:
        licence, *providers = _FIRST_LIBRARIES.get(library.name, ("",))
        return replace(library, licence=licence, providers=tuple(providers))

    return replace(image, libraries=tuple(map(completed, image.libraries)))


def _shard(command: tuple[str, ...]) -> Shard | None:
    """Format 1 names a shard only in its command."""
    match = re.search(r" --shard[ =]([0-9]{1,9})/([0-9]{1,9})\b", " ".join(command))
    return Shard(index=int(match[1]), count=int(match[2]), plan="") if match else None


def from_format_1(results: Results) -> Results:
    """Format 1 left out a heap of 0, measured or not, and named a study's suite only in a note."""
    heap_was_measured = results.target.core.startswith("cortex-m")

    def with_heap(row: Row) -> Row:
        if row.heap_bytes or row.status != "ok":
            return row
        return replace(row, heap_bytes=0 if heap_was_measured else None)

    suites = (match[1] for note in results.notes if (match := _SUITE_NOTE.match(note)))
    return replace(
        results,
        target=replace(results.target, chip=boards.chip_name(results.target.board)),
        images=tuple(map(_with_licences, results.images)),
        shard=_shard(results.command),
        suite=next(suites, ""),
        rows=tuple(map(with_heap, results.rows)),
    )
