"""The providers and their cases, read from their source so that a request is checked unbuilt."""

import fnmatch
import functools
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from cipherbench import cache
from cipherbench.cases import AUTHENTICATED_MODES, BLOCK_BYTES, KEY_BITS, MODES, OPS, Case
from cipherbench.catalogue.boards import Board
from cipherbench.errors import Unusable

FOLDER = cache.PROJECT / "app" / "src" / "providers"
MAX_SOURCE_BYTES = 16 * 1024 * 1024

_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_OFFER = re.compile(r"^[ \t]*CB_OFFER\s*\(((?:[^,;]*,){0,5})", re.MULTILINE)
_DIRECTIONS = {
    "CB_ENCRYPT": ("encrypt",),
    "CB_DECRYPT": ("decrypt",),
    "CB_BOTH": ("encrypt", "decrypt"),
}


class Release(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Where a library's source comes from, and how to tell the version of a tree."""

    version: str
    url: str
    sha256: str
    debian: str
    version_files: tuple[str, ...]
    version_pattern: str
    """Its groups, joined by dots, are the version. With no groups, a match means `version`."""
    supported: str


class Package(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The distribution's build of a library, which the desktop links."""

    pkg_config: tuple[str, ...]
    """Its names there, which differ between distributions."""
    debian: str
    least_version: str
    compiler: str = "gcc"
    soft_environment: tuple[tuple[str, str], ...] = ()
    """The variables that turn hardware AES off, for a -soft provider's process."""
    ciphers_since: tuple[tuple[str, str], ...] = ()
    """The ciphers that older versions lack, each with the first version that has it."""


class Manifest(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A provider folder's library.toml. docs/providers.md explains the keys."""

    title: str = ""
    licence: str = "not stated"
    version: str = ""
    runtimes: tuple[str, ...] = ("zephyr", "bare", "desktop")
    boards: tuple[str, ...] = ("*",)
    not_boards: tuple[str, ...] = ()
    west_module: bool = False
    engine: bool = False
    probed: bool = False
    source: Release | None = None
    source_of: str = ""
    """Another of our folders, whose source tree this one builds in its own way."""
    system: Package | None = None


@dataclass(frozen=True)
class Library:
    """A provider folder: one library or engine, with one or more providers."""

    folder: Path
    manifest: Manifest
    cases: tuple[Case, ...]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def source_name(self) -> str:
        """Its source tree's name in `--source`."""
        return self.manifest.source_of or self.name

    @property
    def symbol(self) -> str:
        """Its name in CMake variables, as app/cmake/providers.cmake makes it."""
        symbol = re.sub(rb"\W", b"_", self.name.encode()).decode().upper()
        symbol = f"_{symbol}" if symbol[:1].isdigit() else symbol
        return f"OWN_{symbol}" if self.users_own else symbol

    @property
    def users_own(self) -> bool:
        return self.folder.parent != FOLDER

    def runs_on(self, board: Board, runtime: str) -> bool:
        manifest = self.manifest
        return (
            runtime in manifest.runtimes
            and any(fnmatch.fnmatchcase(board.name, pattern) for pattern in manifest.boards)
            and not any(fnmatch.fnmatchcase(board.name, pattern) for pattern in manifest.not_boards)
            and (board.has_driver or not manifest.probed)
        )


def offer_name(case: Case) -> str:
    """Return the name of the case's offer in the build, as in `mbedtls_AES_CBC`."""
    return f"{case.provider.replace('-', '_')}_{case.cipher.upper()}_{case.mode.upper()}"


def parse_offers(text: str) -> Iterator[Case]:
    """Yield the cases in a provider's source. A bad offer raises ValueError with its line."""
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    for offer in _OFFER.finditer(text):
        try:
            yield from _cases([part.strip() for part in offer[1].split(",")[:-1]])
        except ValueError as error:
            line = text.count("\n", 0, offer.start()) + 1
            raise ValueError(f"line {line}: {error}") from None


def _cases(arguments: list[str]) -> Iterator[Case]:
    if len(arguments) != 5:
        raise ValueError("CB_OFFER takes a name, a cipher, a mode, key sizes, directions and calls")
    name, cipher, mode, keys, directions = arguments
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,15}", name):
        raise ValueError(f"{name!r} must be up to 16 small letters, digits and underscores")
    _choose(cipher, [known.upper() for known in KEY_BITS])
    cipher = cipher.lower()
    wide = BLOCK_BYTES[cipher] == 16
    _choose(mode, [known.upper() for known in MODES if wide or known not in AUTHENTICATED_MODES])
    sizes = {f"CB_{bits}": (bits,) for bits in KEY_BITS[cipher]} | {"CB_ANY_KEY": KEY_BITS[cipher]}
    key_bits = {bits for key in keys.split("|") for bits in sizes[_choose(key.strip(), sizes)]}
    ways = _DIRECTIONS[_choose(directions, _DIRECTIONS)]
    for bits in sorted(key_bits):
        for op in OPS:
            if op.endswith(ways):
                yield Case(name.replace("_", "-"), cipher, bits, mode.lower(), op)


def _choose(word: str, choices: Iterable[str]) -> str:
    if word not in choices:
        raise ValueError(f"{word[:40]!r} is none of {', '.join(choices)}")
    return word


def read(folder: Path) -> Library:
    """Read a provider folder, ours or a user's."""
    if not folder.is_dir():
        raise Unusable(f"{folder} is not a folder. A provider is a folder with a C file in it.")
    cases: list[Case] = []
    file = folder / "library.toml"
    try:
        text = file.read_text("utf-8-sig") if file.exists() else ""
        manifest = msgspec.convert(tomllib.loads(text), Manifest)
        if manifest.source_of:
            source = read(FOLDER / manifest.source_of).manifest.source
            manifest = msgspec.structs.replace(manifest, source=source)
        for file in sorted([*folder.glob("*.c"), *folder.glob("*.cpp")]):
            if file.stat().st_size > MAX_SOURCE_BYTES:
                raise ValueError(f"it is over {MAX_SOURCE_BYTES >> 20} MiB")
            cases += parse_offers(file.read_text("utf-8-sig", "replace"))
    except (ValueError, msgspec.ValidationError) as error:
        raise Unusable(f"{file}: {error}") from None
    if not cases:
        raise Unusable(
            f"no C file in {folder} has a line that starts with CB_OFFER. "
            "docs/providers.md has an example."
        )
    return Library(folder.resolve(), manifest, tuple(dict.fromkeys(cases)))


@functools.cache
def built_in() -> tuple[Library, ...]:
    return tuple(read(folder) for folder in sorted(FOLDER.iterdir()) if folder.is_dir())


def with_own(folders: Iterable[Path]) -> tuple[Library, ...]:
    """Return our libraries and the user's, whose provider names must be new."""
    libraries = list(built_in())
    for folder in dict.fromkeys(folder.resolve() for folder in folders):
        own = read(folder)
        taken = {case.provider for library in libraries for case in library.cases}
        if clash := sorted(taken & {case.provider for case in own.cases}):
            raise Unusable(f"{folder}: there is a provider named {clash[0]} already. Rename yours.")
        if own.symbol in (library.symbol for library in libraries):
            raise Unusable(f"{folder}: another --provider folder has this name. Rename one.")
        libraries.append(own)
    return tuple(libraries)
