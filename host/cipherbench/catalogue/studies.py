"""The published studies: catalogue/studies.toml, as records."""

import functools
from typing import Literal

import msgspec

from cipherbench import cache, entries

FILE = cache.PROJECT / "catalogue" / "studies.toml"

Side = Literal["over 1", "under 1"]


class Finding(entries.Entry, frozen=True, kw_only=True):
    """The time of one operation over another's. An operation is a case id without its provider."""

    what: str
    operation: str
    other: str
    """If the two are parts of operations, the ratio is a mean over those that differ only so."""
    published: float | Side | None = None
    """If None, it follows from the study's figures."""
    smallest: bool = False
    """It is about the smallest size, and not the largest."""


class Study(entries.Entry, frozen=True, kw_only=True):
    title: str
    setting: str
    unit: Literal["MB/s", "ms", "cycles/B"] = "MB/s"
    size_bytes: int = 0
    """The message that a figure in ms is for."""
    figures: dict[str, dict[str, float]] = msgspec.field(default_factory=dict)
    """By operation, and then by provider."""
    software_aes: bool = False
    """The findings are about AES without a processor's AES instructions."""
    findings: tuple[Finding, ...]


@functools.cache
def by_suite() -> dict[str, Study]:
    return entries.read(FILE, dict[str, Study])
