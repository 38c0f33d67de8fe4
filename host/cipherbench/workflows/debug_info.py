"""Turns addresses in an image into functions, files and lines, or into a table's name."""

import bisect
import functools
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

import msgspec
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from cipherbench import cache, system
from cipherbench.firmware.build import Image, Recipe


class Place(msgspec.Struct, frozen=True):
    function: str | None
    """The innermost, even if it was inlined."""
    file: str | None = None
    """From the top of its library's tree, or of its provider's folder."""
    line: int | None = None
    path: str | None = None
    """Where the file is on this machine."""


def _source_roots(recipe: Recipe, image: Image) -> list[Path]:
    """Return the folders that file names are given from, the deepest first."""
    roots = [cache.PROJECT, *(cache.root() / "sources").glob("*/tree")]
    roots += [library.tree for library in recipe.libraries if library.tree]
    roots += [library.folder for library in image.contents.libraries if library.users_own]
    if (modules := image.build_folder / "zephyr_modules.txt").exists():
        roots += map(Path, re.findall(r'^"[^"]*":"([^"]*)"', modules.read_text("utf-8"), re.M))
    return sorted((root.resolve() for root in roots), key=lambda root: -len(root.parts))


def _plain(symbol: str) -> str:
    """Return a name without what the compiler adds to a copy, such as `.constprop.0`."""
    return symbol.partition(".")[0]


class DebugInfo:
    """An image's symbols, and what its own toolchain's addr2line says of it."""

    def __init__(self, recipe: Recipe, image: Image) -> None:
        self._image = image
        self._roots = _source_roots(recipe, image)
        self._file = functools.cache(self._name_of_file)
        with image.elf.open("rb") as file:
            table = ELFFile(file).get_section_by_name(".symtab")
            symbols = table.iter_symbols() if isinstance(table, SymbolTableSection) else ()
            self._symbols = sorted(
                (symbol["st_value"] & ~(kind == "STT_FUNC"), symbol["st_size"], symbol.name)
                for symbol in symbols
                if (kind := symbol["st_info"]["type"]) in ("STT_FUNC", "STT_OBJECT")
            )
        self._names = {"??", *(_plain(name) for _, _, name in self._symbols)}

    def address_of(self, name: str) -> int | None:
        return next((start for start, _, known in self._symbols if known == name), None)

    def symbol_at(self, address: int) -> str | None:
        before = self._symbols[: bisect.bisect(self._symbols, (address + 1,))]
        holders = (name for start, size, name in reversed(before) if address < start + size)
        return next(map(_plain, holders), None)

    def places(self, addresses: Iterable[int]) -> dict[int, Place]:
        """Return the place of each address of code."""
        asked = sorted(set(addresses))
        answers = self._addr2line(asked) if asked else []
        return {
            address: self._place(address, answer.splitlines())
            for address, answer in zip(asked, answers, strict=True)
        }

    def _addr2line(self, addresses: list[int]) -> list[str]:
        settings = (self._image.build_folder / "CMakeCache.txt").read_text("utf-8")
        (program,) = re.findall(r"^CMAKE_ADDR2LINE:\w+=(.*)", settings, re.M)
        with tempfile.TemporaryDirectory(prefix="cipherbench-") as folder:
            Path(folder, "addresses").write_text("\n".join(map(hex, addresses)), "utf-8")
            command = [program, "-afi", "-e", str(self._image.elf.resolve()), "@addresses"]
            said = system.run(command, "looking up source lines", Path(folder))
        return re.split(r"^0x[0-9a-f]+\r?\n", said, flags=re.M)[1:]

    def _place(self, address: int, lines: list[str]) -> Place:
        """`lines` has a function and FILE:LINE for each level of inlining, innermost first."""
        symbol = self.symbol_at(address)
        where = re.match(r"(.+):([1-9]\d*)", lines[1]) if len(lines) > 1 else None
        # The linker leaves the records of discarded functions at 0, where some chips have code.
        if not where or _plain(lines[-2]) not in self._names:
            return Place(symbol)
        path = where[1]
        function = symbol if lines[0] == "??" else _plain(lines[0])
        return Place(function, self._file(path), int(where[2]), path)

    def _name_of_file(self, name: str) -> str:
        path = Path(name).resolve()
        root = next((root for root in self._roots if path.is_relative_to(root)), path.parent)
        return path.relative_to(root).as_posix()
