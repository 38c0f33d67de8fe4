"""The catalogue of libraries: the provider folders, with their releases and their cases."""

import fnmatch
import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from cipherbench import cache, entries
from cipherbench.cases import Case
from cipherbench.catalogue import offers
from cipherbench.catalogue.boards import Board
from cipherbench.catalogue.manifest import RECIPE, Manifest, Release, numbers
from cipherbench.errors import Unusable

FOLDER = cache.PROJECT / "app" / "src" / "providers"
MAX_SOURCE_BYTES = 16 * 1024 * 1024
_SOURCE_SUFFIXES = (".c", ".cpp", ".cc", ".cxx")
# CMake takes these for lists, variables and patterns, and Ninja has no way to write the last.
_NOT_IN_PATHS = re.compile(r'[][;"$\\*?|\x00-\x1f]')


@dataclass(frozen=True)
class Library:
    """A provider folder at one release: one library or engine, with one or more providers."""

    folder: Path
    manifest: Manifest
    cases: tuple[Case, ...]
    suffix: str = ""
    """Ends its name and its providers', if the run has the same folder at another release."""
    pinned: bool = False
    """The user named the release, so no other may stand in."""
    tree: Path | None = None
    """The user's own source tree."""
    config: Path | None = None
    """A product's configuration header."""
    alias: str = ""
    """Stands for its folder's name, if another folder in the run has that too."""
    offered_in: Mapping[Case, offers.Offer] = field(default_factory=dict, compare=False, repr=False)
    """The offer of each case that the folder has at any release, without the suffix."""

    @property
    def name(self) -> str:
        return (self.alias or self.folder.name) + self.suffix

    @property
    def source_name(self) -> str:
        """Its name in `--source`, `--release` and `--config`."""
        return self.manifest.source_of or self.alias or self.folder.name

    @property
    def release(self) -> Release | None:
        return self.manifest.source

    @property
    def licence(self) -> str:
        return (self.release and self.release.licence) or self.manifest.licence

    @property
    def recipe(self) -> Path:
        return self.folder / (self.release.recipe if self.release else RECIPE)

    @property
    def symbol(self) -> str:
        """Its folder's name in Kconfig and in CMake variables."""
        symbol = re.sub(rb"\W", b"_", (self.alias or self.folder.name).encode()).decode().upper()
        symbol = f"_{symbol}" if symbol[:1].isdigit() else symbol
        return f"OWN_{symbol}" if self.users_own else symbol

    @property
    def users_own(self) -> bool:
        return self.folder.parent != FOLDER

    def unmet_need(self, board: Board) -> str:
        """Return what the library needs and the board lacks, or nothing."""
        manifest = self.manifest
        if missing := [need for need in manifest.needs if not board.has(need)]:
            return " and ".join(missing)
        return "" if any(map(board.has, manifest.needs_any)) else " or ".join(manifest.needs_any)

    def runs_on(self, board: Board, runtime: str) -> bool:
        manifest = self.manifest
        return (
            runtime in manifest.runtimes
            and not self.unmet_need(board)
            and matches(board.name, manifest.boards)
            and not matches(board.name, manifest.not_boards)
        )

    @functools.cached_property
    def case_set(self) -> frozenset[Case]:
        return frozenset(self.cases)

    def _plain(self, case: Case) -> Case:
        return (
            replace(case, provider=case.provider.removesuffix(self.suffix)) if self.suffix else case
        )

    def has_offered(self, case: Case) -> bool:
        """Whether the case is one of its own, at this release or another."""
        return case.provider.endswith(self.suffix) and self._plain(case) in self.offered_in

    def offer_of(self, case: Case) -> offers.Offer:
        return self.offered_in[self._plain(case)]

    def streams_apart(self, case: Case) -> bool:
        return matches(str(self._plain(case)), self.manifest.streams_apart)

    def at(self, release: Release, suffix: str = "") -> "Library":
        """Return the folder at a release. If it has no recipe for that one, it has no cases."""
        buildable = (self.folder / release.recipe).is_file() or (
            self.users_own and release.recipe == RECIPE
        )
        cases = tuple(
            replace(case, provider=case.provider + suffix) if suffix else case
            for case in self.offered_in
            if buildable and not matches(str(case), release.lacks)
        )
        manifest = msgspec.structs.replace(self.manifest, source=release)
        return replace(self, manifest=manifest, cases=cases, suffix=suffix)

    def older(self) -> list["Library"]:
        """Return the folder at each release that may stand in for its own, the newest first."""
        if self.pinned or not self.release:
            return []
        own = numbers(self.release.version)
        earlier = [each for each in self.manifest.release if numbers(each.version) < own]
        earlier.sort(key=lambda release: numbers(release.version), reverse=True)
        return [other for each in earlier if (other := self.at(each, self.suffix)).cases]


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


def buildable_path(path: Path) -> Path:
    """Return the absolute path, or refuse one that the build tools would misread."""
    path = path.expanduser().resolve()
    if found := _NOT_IN_PATHS.search(path.as_posix()):
        raise Unusable(
            f"the path {path} has {found[0]!r} in it, which CMake and Ninja cannot take. "
            "Rename or move the folder."
        )
    return path


def source_text(file: Path) -> str:
    """Return a source or configuration file, or refuse one that the compiler would misread."""
    if file.stat().st_size > MAX_SOURCE_BYTES:
        raise Unusable(f"{file}: it is over {MAX_SOURCE_BYTES >> 20} MiB")
    text = file.read_text("utf-8-sig", "replace")
    if "\0" in text[:100]:
        raise Unusable(f"{file} is UTF-16 or binary, which no compiler reads. Save it as UTF-8.")
    return text


def _manifest(folder: Path) -> Manifest:
    file = folder / "library.toml"
    manifest = entries.read(file, Manifest) if file.exists() else Manifest()
    if manifest.source and manifest.release:
        raise Unusable(f"{file}: source: give [source] or [[release]], and not both")
    releases = (manifest.source,) if manifest.source else manifest.release
    if manifest.source_of:
        other = FOLDER / manifest.source_of
        if other == folder or not (releases := _manifest(other).release):
            raise Unusable(f"{file}: source_of: {other.name!r} is no library with releases")
    return msgspec.structs.replace(manifest, release=releases, source=None)


def _cases(offer: offers.Offer) -> Iterator[Case]:
    """Yield each algorithm's cases, and then their key setups."""
    for _, group in itertools.groupby(offer.cases, lambda case: case.algorithm):
        cases = list(group)
        yield from (*cases, *filter(None, (case.key_setup for case in cases)))


def _offered(folder: Path) -> dict[Case, offers.Offer]:
    offered: dict[Case, offers.Offer] = {}
    for file in sorted(folder.iterdir()):
        if file.suffix in _SOURCE_SUFFIXES and not file.name.startswith(".") and file.is_file():
            try:
                for offer in offers.parse(source_text(file), file):
                    offered |= dict.fromkeys(_cases(offer), offer)
            except ValueError as error:
                raise Unusable(f"{file}: {error}") from None
    if not offered:
        raise Unusable(
            f"no C file in {folder} has a CB_OFFER, written out and not made by a macro. "
            "docs/reference/providers.md has an example."
        )
    return offered


def read(folder: Path) -> Library:
    """Read a provider folder, ours or a user's, at the first release that it can build."""
    if not folder.is_dir():
        raise Unusable(f"{folder} is not a folder. A provider is a folder with a C file in it.")
    folder = folder.resolve()
    manifest, offered = _manifest(folder), _offered(folder)
    library = Library(folder, manifest, tuple(offered), offered_in=offered)
    if not manifest.release:
        return library
    for release in manifest.release:
        if (found := library.at(release)).cases:
            return found
    recipe = manifest.release[0].recipe
    raise Unusable(f"{folder / 'library.toml'}: release[0].recipe: the folder has no {recipe}")


@functools.cache
def built_in() -> tuple[Library, ...]:
    return tuple(read(folder) for folder in sorted(FOLDER.iterdir()) if folder.is_dir())


def with_own(folders: Iterable[Path]) -> tuple[Library, ...]:
    """Return our libraries and the user's, whose provider names must be new."""
    libraries = list(built_in())
    for folder in dict.fromkeys(map(buildable_path, folders)):
        own = read(folder)
        for file in folder.iterdir():
            if file.suffix.lower() in (*_SOURCE_SUFFIXES, ".s", ".a"):
                buildable_path(file)
        taken = {case.provider for library in libraries for case in library.offered_in}
        if clash := sorted(taken & {case.provider for case in own.offered_in}):
            raise Unusable(f"{folder}: there is a provider named {clash[0]} already. Rename yours.")
        libraries.append(own)
    names = Counter(library.name for library in libraries)
    return tuple(
        replace(each, alias=f"{each.name}-{next(iter(each.offered_in)).provider}")
        if each.users_own and names[each.name] > 1
        else each
        for each in libraries
    )
