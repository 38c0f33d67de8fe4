"""What is asked of a build, and what comes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from cipherbench.cases import Case
from cipherbench.catalogue.boards import Board
from cipherbench.catalogue.libraries import Library
from cipherbench.catalogue.offers import offer_name
from cipherbench.errors import Unusable

ZEPHYR_ELF = "zephyr/zephyr.elf"
STANDALONE_ELF = "cipherbench.elf"
ELF_NAMES = (ZEPHYR_ELF, STANDALONE_ELF)
"""Where a build folder has its image."""

_NOTE_HEADER_BYTES = 16
_BUILD_ID_BYTES = 20


@dataclass(frozen=True)
class Recipe:
    """Everything about a build but which libraries are in it."""

    board: Board
    runtime: str
    opt: str = "size"
    arguments: tuple[str, ...] = ()
    """For CMake."""
    compiler: str = "gcc"
    libraries: tuple[Library, ...] = ()
    """Those to choose from, at the releases, trees and configurations that the user gave."""

    @property
    def trees(self) -> dict[str, Library]:
        return {each.name: each for each in self.libraries if each.tree or each.pinned}


@dataclass(frozen=True)
class Contents:
    libraries: tuple[Library, ...]
    offers: tuple[str, ...] = ()
    """If any are named, only these are linked."""

    def holds(self, case: Case) -> bool:
        in_library = any(case in library.case_set for library in self.libraries)
        return in_library and (not self.offers or offer_name(case) in self.offers)


class Unit(msgspec.Struct, frozen=True, kw_only=True):
    """What became of one library in a build."""

    name: str
    """In the build folder."""
    absent: str = ""
    """Why it is not in the image, if it is not."""
    offers: tuple[str, ...] = ()
    """Those that the compiler made."""
    key: str = ""
    """Changes with whatever its code or the runtime's was made from."""
    macros: dict[str, str] = {}
    """Its settings, as the compiler saw them."""


@dataclass(frozen=True)
class Image:
    contents: Contents
    elf: Path
    """A copy that no other run changes. A .bin and a .hex are beside it if the build made them."""
    hash: str
    build_folder: Path
    """It outlasts the run, and has what `west flash` reads."""
    recipe: Recipe | None = None
    """None for an image that the user built."""
    units: Mapping[str, Unit] = field(default_factory=dict)
    """By the library's name."""


class TooBig(Unusable):
    """The image does not fit the board."""


def build_id(elf: Path) -> str:
    """Return the hash that the image will give as its own."""
    from elftools.elf.elffile import ELFFile

    note = b"\x04\0\0\0\x14\0\0\0\x03\0\0\0GNU\0"
    with elf.open("rb") as file:
        for segment in ELFFile(file).iter_segments("PT_LOAD"):
            if (start := (data := segment.data()).find(note)) >= 0:
                return str(data[start + _NOTE_HEADER_BYTES :][:_BUILD_ID_BYTES].hex())
    raise Unusable("the image has no build id: remove --build-id from the build arguments")
