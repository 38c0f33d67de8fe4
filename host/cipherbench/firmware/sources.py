"""Library source trees: the official release, Debian's copy of it, or the user's own."""

import functools
import hashlib
import json
import platform
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cipherbench import cache, system
from cipherbench.catalogue.libraries import Library, Release
from cipherbench.console import say
from cipherbench.errors import Unusable

DEBIAN_SUITE = "trixie"
DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
DOWNLOAD_TIMEOUT_S = 20
SOURCE_SUFFIXES = (".c", ".h", ".cpp", ".S", ".s", ".inc", ".asm")


@dataclass(frozen=True)
class Tree:
    path: Path
    origin: str
    hash: str


def _name(library: Library) -> str:
    return f"sources/{library.source_name}-{cache.key(library.manifest.source)}"


def is_present(library: Library) -> bool:
    return (cache.root() / _name(library) / ".ready").exists()


def obtain(library: Library) -> Tree:
    """Return the library's pinned source, downloading it once."""
    folder = cache.once(_name(library), lambda folder: _download(library, folder))
    about = json.loads((folder / "origin.json").read_bytes())
    return Tree(folder / "tree", about["origin"], about["hash"])


def _download(library: Library, folder: Path) -> None:
    release = library.manifest.source
    assert release is not None
    system.ensure(system.CMAKE)
    say(f"Getting {library.manifest.title} {release.version}")
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        try:
            archive, origin = _official(release, scratch), release.url
        except OSError as error:
            try:
                archive, origin = _debian(release, scratch)
                cause = getattr(error, "reason", error)
                say(f"Using the {origin}, as the official download failed: {cause}")
            except Unusable as second:
                raise Unusable(
                    f"could not get {release.url}: {error}\n{second}\n"
                    f"Check the network, or unpack it and pass --source {library.source_name}=DIR."
                ) from None
        unpacked = scratch / "unpacked"
        unpacked.mkdir()
        system.run(["cmake", "-E", "tar", "xf", archive], f"unpacking {archive.name}", unpacked)
        next(path for path in unpacked.iterdir() if path.is_dir()).rename(folder / "tree")
        version(library, folder / "tree")
        about = {"origin": origin, "hash": f"sha256:{_sha256(archive)}"}
    (folder / "origin.json").write_text(json.dumps(about), "utf-8")


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _official(release: Release, scratch: Path) -> Path:
    import http.client
    import urllib.request

    archive = scratch / release.url.rpartition("/")[2]
    try:
        with (
            urllib.request.urlopen(release.url, timeout=DOWNLOAD_TIMEOUT_S) as response,
            archive.open("wb") as file,
        ):
            shutil.copyfileobj(response, file)
            if response.length:
                raise OSError(
                    f"it ended after {file.tell()} of {file.tell() + response.length} bytes"
                )
    except http.client.HTTPException as error:
        raise OSError(repr(error)) from None
    if (found := _sha256(archive)) != release.sha256:
        raise OSError(f"its SHA-256 is {found}, and should be {release.sha256}")
    return archive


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


def _debian(release: Release, scratch: Path) -> tuple[Path, str]:
    """Fetch the upstream archive in Debian 13's source package. apt checks Debian's signature."""
    line = f"deb-src [signed-by={DEBIAN_KEYRING}] {_debian_mirror()} {DEBIAN_SUITE} main\n"
    with cache.locked("sources/apt") as state:
        (state / "lists" / "partial").mkdir(parents=True, exist_ok=True)
        (state / "sources.list").write_text(line, "utf-8")
        options = {
            "Dir::Etc::SourceList": state / "sources.list",
            "Dir::Etc::SourceParts": "/dev/null",
            "Dir::State::Lists": state / "lists",
            "Dir::Cache": state,
        }
        apt = ["apt-get", *(f"-o{name}={value}" for name, value in options.items())]
        fetch = [*apt, "source", "--download-only", "--only-source", release.debian]
        # One list serves every library, until the mirror no longer has what it names.
        if system.capture(fetch, scratch).returncode:
            system.run([*apt, "update", "--error-on=any"], "Reading Debian 13's list of sources")
            system.run(fetch, f"apt-get source {release.debian}", scratch)
    archive = min(scratch.glob("*.orig.tar.*"), key=lambda path: len(path.name))
    return archive, f"Debian 13 source package {archive.name}"


def version(library: Library, tree: Path) -> str:
    """Return the version of a tree, if it is this library at a version that we can build."""
    release, title = library.manifest.source, library.manifest.title
    assert release is not None
    for file in (tree / name for name in release.version_files):
        text = file.read_text("utf-8", "replace") if file.is_file() else ""
        if match := re.search(release.version_pattern, text):
            found = ".".join(match.groups()) or release.version
            if not f"{found}.".startswith(f"{release.supported}."):
                raise Unusable(
                    f"{tree} is {title} {found}, which is not supported. "
                    f"Use a {release.supported} tree."
                )
            return found
    raise Unusable(
        f"{tree} is not a {title} {release.supported} source tree: "
        f"there is no version in {release.version_files[0]}"
    )


def users_tree(tree: Path) -> Tree:
    """Describe a folder of the user's: its commit, and a hash that sees uncommitted edits."""
    tree = tree.resolve()
    digest = hashlib.sha256()
    for file in sorted(tree.rglob("*")):
        if file.suffix in SOURCE_SUFFIXES and file.is_file():
            digest.update(f"{file.relative_to(tree).as_posix()} {_sha256(file)}\n".encode())
    origin = "local tree"
    if shutil.which("git"):
        git = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", str(tree)]
        tracked = system.capture([*git, "ls-files", "--error-unmatch", "."]).returncode == 0
        commit = system.capture([*git, "rev-parse", "HEAD"])
        if tracked and commit.returncode == 0:
            edited = system.capture([*git, "status", "--porcelain", "."]).stdout.strip()
            origin += f" at commit {commit.stdout.strip()}" + (" with edits" if edited else "")
    return Tree(tree, origin, f"sha256:{digest.hexdigest()}")
