"""The catalogue of chips: one file for each in catalogue/chips. docs/boards.md has the keys."""

import functools
from pathlib import Path

import msgspec

from cipherbench import cache, entries
from cipherbench.errors import Unusable

FOLDER = cache.PROJECT / "catalogue" / "chips"
PLATFORMS = cache.PROJECT / "renode"


class Caches(entries.Entry, frozen=True, kw_only=True):
    """What can make the time of a data access depend on its address, by name; "" for nothing."""

    flash_data: str = ""
    ram_data: str = ""


class Chip(entries.Entry, frozen=True, kw_only=True):
    title: str
    core: str
    architecture: str
    """As Zephyr names it: arm, riscv."""
    features: tuple[str, ...] = ()
    """What a library may need: instruction sets, and the devicetree compatibles of engines."""
    counter: str = ""
    memory: str = ""
    """The timing model's memory profile."""
    caches: Caches | None = None
    """None if they are not known."""
    renode: str = ""
    """Its platform: a .repl file beside the entry, or under renode/. Absolute once read."""
    unreachable_engines: tuple[str, ...] = ()
    watchdog_outlasts_reset: bool = False
    """A debugger's reset leaves the watchdog running, so it may fire once while flashing."""


def find_file(name: str, entry: Path, key: str, *folders: Path) -> Path:
    """Return the file that an entry's key names, from beside the entry or from `folders`."""
    for folder in (entry.parent, *folders):
        if (folder / name).is_file():
            return (folder / name).resolve()
    raise Unusable(f"{entry}: {key}: there is no file {name!r} beside it")


def read(file: Path) -> Chip:
    chip = entries.read(file, Chip)
    if not chip.renode:
        return chip
    platform = find_file(chip.renode, file, "renode", PLATFORMS)
    return msgspec.structs.replace(chip, renode=str(platform))


def names() -> list[str]:
    return sorted(file.stem for file in FOLDER.glob("*.toml"))


@functools.cache
def named(name: str) -> Chip | None:
    return read(FOLDER / f"{name}.toml") if name in names() else None
