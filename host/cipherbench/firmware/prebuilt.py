"""Images outside the cache: one that the user built, and copies of ours for them to flash."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherbench.catalogue import boards, runtimes
from cipherbench.catalogue.libraries import Library
from cipherbench.errors import Unusable
from cipherbench.firmware import build, sysbuild

_SUFFIXES = (".elf", ".hex", ".bin")


@dataclass(frozen=True)
class Prebuilt:
    elf: Path
    board: str
    runtime: str

    def image(self, libraries: Sequence[Library]) -> build.Image:
        """The firmware itself says which of the libraries' cases it lacks."""
        folder = self.elf.parents[1] if self.elf.parent.name == "zephyr" else self.elf.parent
        contents = build.Contents(tuple(libraries))
        return build.Image(contents, self.elf, build.build_id(self.elf), folder)


def read(path: Path) -> Prebuilt:
    """Read a build folder or an ELF file."""
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile
    from elftools.elf.sections import SymbolTableSection

    files = (sysbuild.images(path)[0] / name for name in build.ELF_NAMES)
    elf = next(filter(Path.is_file, files), path).resolve()
    wanted = "Give the folder that `west build` made for app/, or its zephyr.elf."
    if not elf.is_file():
        raise Unusable(f"--image {path}: there is no firmware there. {wanted}")
    try:
        with elf.open("rb") as file:
            parsed = ELFFile(file)
            symbols = parsed.get_section_by_name(".symtab")
            if not isinstance(symbols, SymbolTableSection) or not (
                named := symbols.get_symbol_by_name("cb_board")
            ):
                raise Unusable(f"--image {path} is not cipherbench's firmware. {wanted}")
            section = parsed.get_section(named[0]["st_shndx"])
            board = section.data()[named[0]["st_value"] - section["sh_addr"] :].partition(b"\0")[0]
            runtime = "zephyr" if symbols.get_symbol_by_name("z_cstart") else "bare"
    except ELFError:
        raise Unusable(f"--image {path} is not a whole ELF file. {wanted}") from None
    name = boards.canonical(board.decode("latin-1"))
    return Prebuilt(elf, name, name if runtimes.is_native(name) else runtime)


def export(images: Sequence[build.Image], folder: Path, overwrite: bool) -> list[Path]:
    """Copy the images into a folder, each of several into a numbered one, and return the files."""
    copies = {
        folder / (str(number) if len(images) > 1 else "") / source.name: source
        for number, image in enumerate(images, 1)
        for source in map(image.elf.with_suffix, _SUFFIXES)
        if source.exists()
    }
    if not overwrite and (old := next(filter(Path.exists, copies), None)):
        raise Unusable(f"{old} exists. Name another folder with -o, or add --overwrite.")
    for copy, source in copies.items():
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(source, copy)
    return list(copies)
