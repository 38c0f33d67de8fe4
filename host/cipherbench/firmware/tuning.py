"""A provider folder's tuning.toml: how its library is narrowed and tuned. See docs/tune.md."""

import fnmatch
import functools
import tomllib
from typing import Annotated

import msgspec

from cipherbench.cases import Case
from cipherbench.catalogue.libraries import Library
from cipherbench.errors import Unusable

_Macro = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z_]\w*(=[\w.+-]+)?\Z")]


class _Rule(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    cases: tuple[str, ...] = ("*",)
    """Patterns over case ids."""

    def covers(self, case: Case) -> bool:
        return any(fnmatch.fnmatchcase(str(case), pattern) for pattern in self.cases)


class Narrowing(_Rule, frozen=True, kw_only=True):
    """Files that bring in every configured cipher or mode, and so are compiled for each case."""

    files: tuple[str, ...]


class Setting(_Rule, frozen=True, kw_only=True):
    choices: Annotated[dict[str, tuple[_Macro, ...]], msgspec.Meta(min_length=1, max_length=16)]
    """The macros of each, by its description. The first is the default."""
    constant_time: tuple[str, ...] = ()
    """If any are named, --constant-time tries only these choices."""

    def __post_init__(self) -> None:
        if unknown := set(self.constant_time) - self.choices.keys():
            raise ValueError(f"constant_time names {min(unknown)!r}, which is not a choice")


class Tuning(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    narrow: tuple[Narrowing, ...] = ()
    setting: Annotated[tuple[Setting, ...], msgspec.Meta(max_length=8)] = ()
    zephyr_targets: tuple[str, ...] = ()
    """The CMake targets in which Zephyr itself builds the library."""
    prj_conf: tuple[str, ...] = ()
    header: str = ""
    """The library's configuration header, relative to the folder."""
    symbol_prefix: str = ""
    """What our build, and no application, puts before the library's function names."""
    never: dict[str, str] = {}
    """Providers that cannot win, each with the reason."""


@functools.cache
def read(library: Library) -> Tuning:
    file = library.folder / "tuning.toml"
    try:
        text = file.read_text("utf-8-sig") if file.exists() else ""
        return msgspec.convert(tomllib.loads(text), Tuning)
    except (ValueError, msgspec.ValidationError) as error:
        raise Unusable(f"{file}: {error}. docs/tune.md describes the file.") from None


def targets(library: Library) -> set[str]:
    """Return the CMake targets that may hold a library's own code."""
    return {f"cipherbench_{library.symbol.lower()}", *read(library).zephyr_targets}


def narrowing_macros(case: Case) -> list[str]:
    """Return the macros of app/include/cipherbench/narrowing.h that leave only this case."""
    only = (case.cipher.upper(), case.mode.upper(), f"PROVIDER_{case.provider.replace('-', '_')}")
    return ["CB_NARROWED", *(f"CB_ONLY_{name}" for name in only)]
