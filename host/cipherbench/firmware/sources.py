"""Library source trees: the official release, Debian's copy of it, or the user's own."""

import functools
import json
import platform
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from cipherbench import cache, system
from cipherbench.catalogue import releases
from cipherbench.catalogue.libraries import Library
from cipherbench.catalogue.manifest import Release
from cipherbench.console import say
from cipherbench.errors import Unusable
from cipherbench.firmware import inputs

DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
DOWNLOAD_TIMEOUT_S = 20
RETRY_AFTER_S = 24 * 3600
"""While an older release stands in, one that could not be had is not asked for again."""


@dataclass(frozen=True)
class Tree:
    path: Path
    origin: str
    hash: str


def _release(library: Library) -> Release:
    assert library.release is not None
    return library.release


def _name(library: Library) -> str:
    return f"sources/{library.source_name}-{cache.key(_release(library).sha256)}"


def _cached(library: Library) -> Path | None:
    """Return the folder of the release, or of the same version from another archive."""
    own, release = cache.root() / _name(library), _release(library)
    if (own / ".ready").exists():
        return own
    others = (ready.parent for ready in own.parent.glob(f"{library.source_name}-*/.ready"))
    same = (one for one in others if releases.version_in(one / "tree", release) == release.version)
    return next(same, None)


def is_present(library: Library) -> bool:
    return _cached(library) is not None


def obtain(library: Library) -> Tree:
    """Return the source of the library's release, downloading it once."""
    folder = _cached(library) or cache.once(_name(library), lambda new: _download(library, new))
    about = json.loads((folder / "origin.json").read_bytes())
    return Tree(folder / "tree", about["origin"], about["hash"])


def obtainable(library: Library) -> Library:
    """Return the library with its source at hand: at an older release, if its own cannot be had."""
    if is_present(library):
        return library
    if not (older := library.older()):
        obtain(library)
        return library
    failed = cache.root() / f"{_name(library)}.failed"
    recent = failed.exists() and 0 <= time.time() - failed.stat().st_mtime < RETRY_AFTER_S
    if not (recent and is_present(older[0])):
        try:
            obtain(library)
        except Unusable as error:
            failed.write_text(str(error), "utf-8")
        else:
            return library
    return obtainable(older[0])


def stand_in_note(asked: Library, used: Library) -> str:
    wanted, title = _release(asked), asked.manifest.title or asked.name
    return (
        f"{title} {wanted.version} could not be downloaded, so {_release(used).version} stands in. "
        f"--release {asked.source_name}={wanted.supported} tries again, and says why it fails."
    )


def _routes(release: Release) -> Iterator[tuple[str, Callable[[Path], Path]]]:
    for url in (release.url, *release.mirrors):
        yield url, functools.partial(_official, url, release.sha256)
    for suite in release.debian_suites if release.debian else ():
        yield f"Debian {suite} source package", functools.partial(_debian, release, suite)


def _download(library: Library, folder: Path) -> None:
    release, title = _release(library), library.manifest.title or library.name
    system.may_install(f"the source of {title} {release.version}")
    system.ensure(system.CMAKE)
    say(f"Getting {title} {release.version}")
    failures: list[str] = []
    for origin, fetch in _routes(release):
        with tempfile.TemporaryDirectory(dir=folder) as name:
            try:
                archive = fetch(Path(name))
                tree = _unpack(archive)
                releases.release_of(tree, title, [release])
            except Unusable as error:
                failures.append(f"{origin}: {error}")
                continue
            origin = origin if "://" in origin else f"{origin} {archive.name}"
            about = {"origin": origin, "hash": f"sha256:{inputs.sha256(archive)}"}
            tree.rename(folder / "tree")
        (folder / "origin.json").write_text(json.dumps(about), "utf-8")
        if failures:
            say(f"Using {origin}, as {release.url} failed")
        return
    raise Unusable(
        "\n".join([f"could not get {title} {release.version}:", *failures])
        + f"\nCheck the network, or unpack it and pass --source {library.source_name}=DIR."
    )


def _unpack(archive: Path) -> Path:
    (unpacked := archive.with_name("unpacked")).mkdir()
    system.run(["cmake", "-E", "tar", "xf", archive], f"unpacking {archive.name}", unpacked)
    folders = [path for path in unpacked.iterdir() if path.is_dir()]
    return folders[0] if len(folders) == 1 else unpacked


def _official(url: str, sha256: str, scratch: Path) -> Path:
    import pooch

    pooch.get_logger().disabled = True
    downloader = pooch.HTTPDownloader(timeout=DOWNLOAD_TIMEOUT_S)
    try:
        return Path(pooch.retrieve(url, sha256, "archive", scratch, downloader=downloader))
    except (OSError, ValueError) as error:
        raise Unusable(str(error)[:300]) from None


@functools.cache
def _debian_mirror() -> str:
    if sys.platform == "linux" and shutil.which("apt-get") and Path(DEBIAN_KEYRING).exists():
        codename = platform.freedesktop_os_release().get("VERSION_CODENAME", "")
        indexes = system.capture(["apt-get", "update", "--print-uris"]).stdout
        suite = f"(?:{re.escape(codename)}|stable|oldstable|testing|sid)"
        for mirror in re.findall(rf"^'(\S+)/dists/{suite}/main/binary", indexes, re.MULTILINE):
            if "debian" in mirror:
                return str(mirror)
    raise Unusable("This machine has no Debian mirror to fall back on.")


def _debian(release: Release, suite: str, scratch: Path) -> Path:
    """Fetch the upstream archive in Debian's source package. apt checks Debian's signature."""
    line = f"deb-src [signed-by={DEBIAN_KEYRING}] {_debian_mirror()} {suite} main\n"
    with cache.locked(f"sources/apt-{suite}") as state:
        (state / "lists" / "partial").mkdir(parents=True, exist_ok=True)
        (state / "sources.list").write_text(line, "utf-8")
        options = {
            "Dir::Etc::SourceList": state / "sources.list",
            "Dir::Etc::SourceParts": "/dev/null",
            "Dir::State::Lists": state / "lists",
            "Dir::Cache": state,
        }
        apt = ["apt-get", *(f"-o{name}={value}" for name, value in options.items())]
        fetch = [*apt, "source", "--download-only", "--tar-only", "--only-source", release.debian]
        # One list serves every library, until the mirror no longer has what it names.
        if system.capture(fetch, scratch).returncode:
            system.run([*apt, "update", "--error-on=any"], f"Reading Debian {suite}'s sources")
            system.run(fetch, f"apt-get source {release.debian}", scratch)
    if not (archives := list(scratch.glob("*.orig.tar.*"))):
        raise Unusable(f"Debian's {release.debian} has no upstream archive")
    return min(archives, key=lambda path: len(path.name))


def origin_of(tree: Path) -> str:
    """Describe a folder of the user's: its commit, and whether it has edits."""
    if not shutil.which("git") or not any((top / ".git").exists() for top in (tree, *tree.parents)):
        return "local tree"
    git = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", str(tree)]
    commit = system.capture([*git, "rev-parse", "HEAD"])
    if commit.returncode or system.capture([*git, "ls-files", "--error-unmatch", "."]).returncode:
        return "local tree"
    edited = system.capture([*git, "status", "--porcelain", "."]).stdout.strip()
    return f"local tree at commit {commit.stdout.strip()}" + (" with edits" if edited else "")
