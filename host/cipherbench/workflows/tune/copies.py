"""Copies of the files that a tuned build compiles, so that it needs nothing of this machine."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from cipherbench import system
from cipherbench.firmware.compile import inputs
from cipherbench.firmware.compile.commands import Source

FOLDER = "tuned-src"
_TERMS = re.compile(r"LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)


def read_by(source: Source, flags: Sequence[str], build_folder: Path) -> list[Path]:
    """Return a source and all that it includes, each by the path that the compiler took."""
    command: system.Command = [*source.words, *flags, "-w", "-M", source.path]
    rule = system.run(command, f"listing what {source.path.name} includes", build_folder)
    names = [
        *inputs.prerequisites(rule),
        *inputs.assembler_includes(source.path, source.path.parent),
    ]
    return [source.path, *map(Path, names)]


class Copies:
    def __init__(self, read: Iterable[Path]) -> None:
        self._read = set(read)
        self.texts: dict[str, str] = {}
        """By their names in the output folder. Bytes that are not UTF-8 are escaped."""

    def of(self, tree: Path, name: str) -> str:
        """Copy what was read of a tree, with its licence. Returns the copy, as CMake names it."""
        files = {Path(os.path.normpath(file)) for file in self._read if file.is_relative_to(tree)}
        files |= {file for file in tree.iterdir() if _TERMS.match(file.name) and file.is_file()}
        # An include may have gone up out of the tree.
        top = os.path.commonpath([tree, *files])
        for file in sorted(files):
            copy = Path(FOLDER, name, file.relative_to(top)).as_posix()
            self.texts[copy] = file.read_bytes().decode(errors="surrogateescape")
        inside = Path(FOLDER, name, tree.relative_to(top)).as_posix()
        return f"${{CMAKE_CURRENT_LIST_DIR}}/{inside}"
