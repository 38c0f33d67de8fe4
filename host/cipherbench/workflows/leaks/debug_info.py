"""Turns an address in an image into a function, a file and a line, or into a table's name."""

import contextlib
import functools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from elftools.elf.elffile import ELFFile

from cipherbench import cache
from cipherbench.firmware.build import Image, Recipe

_SCOPES = ("DW_TAG_subprogram", "DW_TAG_inlined_subroutine", "DW_TAG_lexical_block")


class Place(msgspec.Struct, frozen=True):
    function: str | None
    file: str | None = None
    line: int | None = None


def source_roots(recipe: Recipe, image: Image) -> list[Path]:
    """Return the folders that file names are given from, the deepest first."""
    roots = [cache.PROJECT, *(cache.root() / "sources").glob("*/tree")]
    roots += [library.tree for library in recipe.libraries if library.tree]
    roots += [library.folder for library in image.contents.libraries if library.users_own]
    if (modules := image.build_folder / "zephyr_modules.txt").exists():
        roots += map(Path, re.findall(r'^"[^"]*":"([^"]*)"', modules.read_text("utf-8"), re.M))
    return sorted((root.resolve() for root in roots), key=lambda root: -len(root.parts))


class Places:
    """An image's symbols and DWARF.

    The linker leaves the records of discarded functions at address 0, where they overlap real
    code on a chip whose flash starts there. So whatever starts at 0 is passed over.
    """

    def __init__(self, elf: Any, roots: list[Path]) -> None:
        self._roots = roots
        table = elf.get_section_by_name(".symtab")
        self._symbols = [
            (symbol.name, symbol["st_value"] & ~(kind == "STT_FUNC"), symbol["st_size"])
            for symbol in (table.iter_symbols() if table else ())
            if (kind := symbol["st_info"]["type"]) in ("STT_FUNC", "STT_OBJECT")
        ]
        self._dwarf = elf.get_dwarf_info()
        self.at = functools.cache(self._at)

    def address_of(self, name: str) -> int | None:
        return next((start for known, start, _ in self._symbols if known == name), None)

    def symbol_at(self, address: int) -> str | None:
        """Return the name without what the compiler adds to a copy, such as `.constprop.0`."""
        holders = (name for name, start, size in self._symbols if 0 <= address - start < size)
        return next((name.partition(".")[0] for name in holders), None)

    @functools.cached_property
    def _units(self) -> list[Any]:
        aranges = self._dwarf.get_aranges()
        return [entry for entry in (aranges.entries if aranges else ()) if entry.begin_addr]

    def _at(self, pc: int) -> Place:
        for entry in self._units:
            if 0 <= pc - entry.begin_addr < entry.length:
                unit = self._dwarf.get_CU_at(entry.info_offset)
                function = self._function(unit.get_top_DIE(), pc) or self.symbol_at(pc)
                return Place(function, *self._line(unit, pc))
        return Place(self.symbol_at(pc))

    def _function(self, parent: Any, pc: int) -> str | None:
        """Return the innermost function at an address, even if it was inlined."""
        for die in parent.iter_children():
            if die.tag in _SCOPES and any(0 < low <= pc < high for low, high in self._ranges(die)):
                return self._function(die, pc) or _name(die)
        return None

    def _ranges(self, die: Any) -> Iterator[tuple[int, int]]:
        low, high = (die.attributes.get(f"DW_AT_{end}_pc") for end in ("low", "high"))
        if low and high:
            yield low.value, high.value + (0 if high.form == "DW_FORM_addr" else low.value)
        elif ranges := die.attributes.get("DW_AT_ranges"):
            unit_low = die.cu.get_top_DIE().attributes.get("DW_AT_low_pc")
            base = unit_low.value if unit_low else 0
            for entry in self._dwarf.range_lists().get_range_list_at_offset(ranges.value, die.cu):
                if hasattr(entry, "base_address"):
                    base = entry.base_address
                else:
                    offset = 0 if entry.is_absolute else base
                    yield offset + entry.begin_offset, offset + entry.end_offset

    def _line(self, unit: Any, pc: int) -> tuple[str | None, int | None]:
        program = self._dwarf.line_program_for_CU(unit)
        start = before = None
        for state in (entry.state for entry in program.get_entries() if entry.state):
            start = state.address if before is None else start
            if start and before and before.address <= pc < state.address:
                return self._file(unit, program.header, before.file), before.line
            before = None if state.end_sequence else state
        return None, None

    def _file(self, unit: Any, header: Any, number: int) -> str:
        """Before DWARF 5, files count from 1, and folder 0 is left out of the list."""
        old = header.version < 5
        entry = header.file_entry[number - old]
        folder = [*[b""] * old, *header.include_directory][entry.dir_index]
        compiled_in = unit.get_top_DIE().attributes.get("DW_AT_comp_dir")
        parts = (compiled_in.value if compiled_in else b"", folder, entry.name)
        path = Path(*map(os.fsdecode, parts)).resolve()
        root = next((root for root in self._roots if path.is_relative_to(root)), path.parent)
        return path.relative_to(root).as_posix()


def _name(die: Any) -> str | None:
    if name := die.attributes.get("DW_AT_name"):
        return str(name.value.decode(errors="replace"))
    inlined = "DW_AT_abstract_origin" in die.attributes
    return _name(die.get_DIE_from_attribute("DW_AT_abstract_origin")) if inlined else None


@contextlib.contextmanager
def opened(recipe: Recipe, image: Image) -> Iterator[Places]:
    with image.elf.open("rb") as file:
        yield Places(ELFFile(file), source_roots(recipe, image))
