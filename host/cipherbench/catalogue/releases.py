"""Which release or tree of each library a run builds: `--release` and `--source`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cipherbench.catalogue.libraries import Library, buildable_path
from cipherbench.catalogue.manifest import Release
from cipherbench.catalogue.offers import RELEASE_MARK
from cipherbench.errors import Unusable


@dataclass(frozen=True)
class _Wish:
    release: Release | None
    """None for the tree of a user's library that has no releases."""
    tree: Path | None = None


def version_in(tree: Path, release: Release) -> str:
    """Return the version that a tree states where this release does, or nothing."""
    for file in (tree / name for name in release.version_files):
        text = file.read_text("utf-8", "replace") if file.is_file() else ""
        if match := re.search(release.version_pattern, text):
            return ".".join(match.groups()) or release.version
    return ""


def release_of(tree: Path, title: str, releases: Sequence[Release]) -> Release:
    """Return the release whose recipe builds a tree."""
    versions = [version_in(tree, release) for release in releases]
    for release, version in zip(releases, versions, strict=True):
        if release.covers(version):
            return release
    series = " or ".join(release.supported for release in releases)
    if found := next(filter(None, versions), ""):
        raise Unusable(f"{tree} is {title} {found}, which is not supported. Use a {series} tree.")
    raise Unusable(
        f"{tree} is not a {title} {series} source tree: "
        f"there is no version in {releases[0].version_files[0]}"
    )


def in_workspace(libraries: Sequence[Library], topdir: Path) -> tuple[Library, ...]:
    """Return the libraries, with those that are west modules at the workspace's release."""

    def as_there(library: Library) -> Library:
        trees = topdir.glob(f"modules/*/{library.source_name}")
        for tree in trees if library.manifest.west_module else ():
            for release in library.manifest.release:
                if release.covers(version_in(tree, release)):
                    return library.at(release)
        return library

    return tuple(map(as_there, libraries))


def named(option: str, form: str, text: str, libraries: Sequence[Library]) -> tuple[Library, str]:
    """Return the library and the value in an option's LIBRARY=VALUE."""
    known = {each.source_name: each for each in reversed(libraries)}
    name, _, value = text.partition("=")
    if name not in known or not value:
        raise Unusable(
            f"{option} takes LIBRARY={form}, where LIBRARY is one of {', '.join(sorted(known))}; "
            f"not {text[:100]!r}"
        )
    return known[name], value


def _wishes(
    libraries: Sequence[Library], releases: Sequence[str], trees: Sequence[str]
) -> Iterator[tuple[str, _Wish]]:
    released = [library for library in libraries if library.release]
    for text in releases:
        library, versions = named("--release", "VERSION", text, released)
        known = library.manifest.release
        for version in versions.split(","):
            fitting = (each for each in known if f"{each.version}.".startswith(f"{version}."))
            if not (release := next(fitting, None)):
                raise Unusable(
                    f"--release {text[:100]}: {library.source_name} has "
                    f"{', '.join(each.version for each in known)}. For another, give --source."
                )
            yield library.source_name, _Wish(release)
    own = [library for library in libraries if library.users_own]
    for text in trees:
        library, folder = named("--source", "DIR", text, [*released, *own])
        if not (tree := buildable_path(Path(folder))).is_dir():
            raise Unusable(f"--source {text}: {tree} is not a folder")
        title, known = library.manifest.title or library.name, library.manifest.release
        yield library.source_name, _Wish(release_of(tree, title, known) if known else None, tree)


def _granted(library: Library, wishes: Sequence[_Wish]) -> Iterator[Library]:
    """Yield the folder once for each wish. The first keeps the providers' plain names."""
    suffixes: list[str] = []
    for wish in wishes:
        if not wish.release:
            if suffixes:
                raise Unusable(f"--source names {library.name} twice, and it has no releases")
            suffixes.append("")
            yield replace(library, tree=wish.tree)
            continue
        suffix = RELEASE_MARK + ("tree" if wish.tree else wish.release.supported)
        suffix = f"{suffix}{len(suffixes) + 1}" if suffix in suffixes else suffix
        suffixes.append(suffix if suffixes else "")
        header = wish.tree / wish.release.config if wish.tree and wish.release.config else None
        config = header if header and header.is_file() else None
        granted = library.at(wish.release, suffixes[-1])
        yield replace(granted, pinned=True, tree=wish.tree, config=config)


def choose(
    libraries: Sequence[Library], releases: Sequence[str] = (), trees: Sequence[str] = ()
) -> tuple[Library, ...]:
    """Return the libraries at the releases and trees asked for, and the rest at their defaults."""
    wishes = list(dict.fromkeys(_wishes(libraries, releases, trees)))
    chosen: list[Library] = []
    for library in libraries:
        own = [wish for name, wish in wishes if name == library.source_name]
        chosen += _granted(library, own) if own else [library]
    return tuple(library for library in chosen if library.cases)
