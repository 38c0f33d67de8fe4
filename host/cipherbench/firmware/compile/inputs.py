"""The files that a build read, and whether they still hold the same. Dates are not trusted."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import msgspec

_SOURCE = re.compile(
    r"\.(c|cc|cpp|cxx|s|h|hh|hpp|a|inc|cmake|toml|conf|overlay|ld)$|^Kconfig", re.I
)
_ASSEMBLER_INCLUDE = re.compile(rb'\.inc(?:lude|bin)\s*\\?"([^"\\\0]+)')
_PREREQUISITE = re.compile(r"(?:\\[ #]|[^\s\\]|\\(?!\s))+")


class Stamp(msgspec.Struct, frozen=True, array_like=True):
    status: tuple[int, ...]
    """While this stays the same, the file need not be read. No program can set its ctime."""
    sha256: str
    """Empty if the file changed while it was in use."""


def _status(path: str) -> tuple[int, ...]:
    try:
        found = os.stat(path)  # noqa: PTH116 (a warm run asks this of a thousand files)
    except OSError:
        return ()
    return (found.st_ctime_ns, found.st_mtime_ns, found.st_size, found.st_ino)


def sha256(path: str | Path) -> str:
    """Return the hash of a file, or of the names of the sources directly in a folder."""
    try:
        if Path(path).is_dir():
            names = sorted(file.name for file in Path(path).iterdir() if _SOURCE.search(file.name))
            return hashlib.sha256(os.fsencode("\0".join(names))).hexdigest()
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def _untouched(path: str, stamp: Stamp) -> bool:
    # On Windows the ctime is when the file was made.
    return os.name != "nt" and _status(path) == stamp.status


def stamped(paths: Iterable[str], known: Mapping[str, Stamp], began_ns: int) -> dict[str, Stamp]:
    """Return the stamps of files that were read after `began_ns`, by the file system's clock."""
    stamps = {}
    for path in paths:
        if path in known and _untouched(path, known[path]):
            stamps[path] = known[path]
        else:
            digest, status = sha256(path), _status(path)
            edited = status and status[0] > began_ns and not Path(path).is_dir()
            stamps[path] = Stamp(status, "" if edited else digest)
    return stamps


def changed(stamps: Mapping[str, Stamp]) -> list[str]:
    return [
        path
        for path, stamp in stamps.items()
        if not (stamp.sha256 and (_untouched(path, stamp) or sha256(path) == stamp.sha256))
    ]


def listing(folder: Path, read: Collection[str]) -> str:
    """Return a key of the files in a folder that a build might take, or that hide one it `read`."""
    names = {path.rpartition("/")[2] for path in read}
    found = []
    for parent, folders, files in os.walk(folder):
        # Hidden folders, builds and this tool's own output hold no source.
        if parent != str(folder) and not {"CMakeCache.txt", "uart.log", ".lock"}.isdisjoint(files):
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [f"{parent}/{name}" for name in files if name in names or _SOURCE.search(name)]
    return hashlib.sha256(os.fsencode("\0".join(sorted(found)))).hexdigest()


def assembler_includes(source: Path, folder: Path) -> list[str]:
    """Return the files that a source's .include and .incbin name. Clang does not report them."""
    found: list[Path] = []
    waiting = [source]
    while waiting:
        for name in _ASSEMBLER_INCLUDE.findall(waiting.pop().read_bytes()):
            if (file := folder / os.fsdecode(name)).is_file() and file not in found:
                found.append(file)
                waiting.append(file)
    return [file.as_posix() for file in found]


def prerequisites(text: str) -> list[str]:
    """Return the files in the first rule of a compiler's or an assembler's dependency file."""
    rule = re.sub(r"\\\r?\n", " ", text).partition("\n")[0]
    words = _PREREQUISITE.findall(re.split(r":(?:\s|$)", rule, maxsplit=1)[-1])
    return [re.sub(r"\\([ #:])", r"\1", word).replace("$$", "$") for word in words]
