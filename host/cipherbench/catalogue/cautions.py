"""What to know before shipping a case: catalogue/cautions.toml, as records."""

import functools

from cipherbench import cache, entries
from cipherbench.algorithms import Kind
from cipherbench.catalogue.libraries import matches

FILE = cache.PROJECT / "catalogue" / "cautions.toml"


class _Caution(entries.Entry, frozen=True):
    cases: tuple[str, ...]
    text: str


class _File(entries.Entry, frozen=True):
    caution: tuple[_Caution, ...]
    kind: dict[Kind, str]


@functools.cache
def _read() -> _File:
    return entries.read(FILE, _File)


def of_case(case: str) -> tuple[str, ...]:
    """Return clauses about one provider's code: `wolfSSL calls its Ascon experimental`."""
    return tuple(one.text for one in _read().caution if matches(case, one.cases))


def of_kind(kind: Kind) -> str:
    """Return what holds of every algorithm of a kind, as in `authenticates nothing`, or nothing."""
    return _read().kind.get(kind, "")
