"""The compile and link commands of a configured build folder."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import msgspec

from cipherbench import system
from cipherbench.errors import Unusable
from cipherbench.firmware.records import ELF_NAMES

_TARGET = re.compile(r"CMakeFiles[/\\]([^/\\]+)\.dir[/\\]")
_DRIVER = re.compile(r"(gcc|g\+\+|clang|clang\+\+|(?<![\w.])(cc|c\+\+))(-[0-9.]+)?(\.exe)?$")


class Step(msgspec.Struct, frozen=True):
    """As Ninja lists it."""

    command: str
    file: str
    output: str


def words(command: str) -> list[str]:
    """Return the compiler's words in one of CMake's commands, which may chain several."""
    if wrapped := re.fullmatch(r'\S*cmd.exe /C "(.*)"', command):
        command = wrapped[1]
    if os.name == "nt":
        command = re.sub(r'\\(?!")', "/", command)
    every = shlex.split(command)
    start = next((i for i, word in enumerate(every) if _DRIVER.search(word)), None)
    if start is None:
        raise Unusable("only what GCC or Clang built can be compiled again")
    every = [*every[start:], "&&"]
    kept = iter(every[: every.index("&&")])
    return [
        word
        for word in kept
        if not (word in ("-o", "-c", "-MT", "-MF") and next(kept))
        and word != "-MD"
        and not word.startswith("-Wa,--MD=")
    ]


@dataclass(frozen=True)
class Source:
    """One file of the image."""

    path: Path
    target: str
    """In CMake."""
    built: Path
    command: str

    @property
    def words(self) -> list[str]:
        """The compiler and its flags."""
        return words(self.command)

    def is_of(self, unit: str, part: str = "") -> bool:
        """`part` is `provider` for a folder's own files, and `library` for its library's."""
        return self.target.startswith(f"cipherbench_{unit}_{part}")


@dataclass(frozen=True)
class Commands:
    sources: tuple[Source, ...]
    link: str
    other_inputs: tuple[str, ...]
    """The files that no step makes: besides sources, link scripts and prebuilt archives."""


class _Listing(msgspec.Struct, frozen=True):
    steps: list[Step]
    leaves: list[str]


def _file(folder: Path) -> Path:
    return folder / "commands.json"


def note(folder: Path) -> None:
    """Ask Ninja for the commands, once after each run of CMake."""
    ninja: system.Command = ["ninja", "-C", folder, "-t"]
    text = system.run([*ninja, "compdb", "-x"], "ninja -t compdb")
    steps = msgspec.json.decode(text[text.index("[") :], type=list[Step])
    wanted = [step for step in steps if step.output.endswith((".obj", ".o", ".elf"))]
    leaves = system.run([*ninja, "targets", "rule"], "ninja -t targets").splitlines()
    _file(folder).write_bytes(msgspec.json.encode(_Listing(wanted, leaves)))


def read(folder: Path) -> Commands:
    listing = msgspec.json.decode(_file(folder).read_bytes(), type=_Listing)
    sources = tuple(
        Source(folder / step.file, target[1], folder / step.output, step.command)
        for step in listing.steps
        if (target := _TARGET.search(step.output))
    )
    link = next(step for step in listing.steps if Path(step.output).as_posix() in ELF_NAMES)
    return Commands(sources, link.command, tuple(listing.leaves))
