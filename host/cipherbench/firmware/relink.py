"""Compiles and links again with the very commands that built an image, and without CMake."""

import collections
import contextlib
import hashlib
import os
import re
import shlex
import tempfile
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from cipherbench import cache, system
from cipherbench.catalogue.libraries import Library, built_in
from cipherbench.errors import Unusable
from cipherbench.firmware import build, tuning

_T = TypeVar("_T")
_R = TypeVar("_R")
_TARGET = re.compile(r"CMakeFiles[/\\]([^/\\]+)\.dir[/\\]")
_KEPT = re.compile(
    r"^ (\.(?:text|rodata|data|bss)\S*)\s+0x[0-9a-f]+ +0x0*[1-9a-f][0-9a-f]* (.+)$", re.MULTILINE
)
_SHF_ALLOC = 2


class _Step(msgspec.Struct):
    command: str
    file: str
    output: str


def _words(command: str) -> list[str]:
    """Return the compiler's words in one of CMake's commands, which may chain several."""
    if wrapped := re.fullmatch(r'\S*cmd.exe /C "(.*)"', command):
        command = wrapped[1]
    if os.name == "nt":
        command = re.sub(r'\\(?!")', "/", command)
    words = shlex.split(command)
    start = next((i for i, word in enumerate(words) if re.search(r"gcc(\.exe)?$", word)), None)
    if start is None:
        raise Unusable("only an image that GCC built can be linked again")
    words = [*words[start:], "&&"]
    kept = iter(words[: words.index("&&")])
    return [
        word
        for word in kept
        if not (word in ("-o", "-c", "-MT", "-MF") and next(kept)) and word != "-MD"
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
        return _words(self.command)


@dataclass(frozen=True)
class Linked:
    flash_bytes: int
    ram_bytes: int
    kept: tuple[tuple[str, str], ...]
    """Each section of code or data: its file, as `x.obj` or `libx.a(x.obj)`, and its name."""


def _sizes(elf: Path) -> tuple[int, int]:
    from elftools.elf.elffile import ELFFile

    with elf.open("rb") as file:
        image = ELFFile(file)
        copied = [
            range(segment["p_vaddr"], segment["p_vaddr"] + segment["p_memsz"])
            for segment in image.iter_segments("PT_LOAD")
            if segment["p_vaddr"] != segment["p_paddr"]
        ]
        flash = ram = 0
        for section in image.iter_sections():
            if section["sh_flags"] & _SHF_ALLOC:
                zeroed = section["sh_type"] == "SHT_NOBITS"
                flash += section["sh_size"] * (not zeroed)
                ram += section["sh_size"] * (zeroed or any(section["sh_addr"] in r for r in copied))
    return flash, ram


def in_parallel(function: Callable[[_T], _R], items: Iterable[_T]) -> Iterator[_R]:
    """Yield the results in order. After an error or an interruption, no more work starts."""
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)


class Kit:
    """A build folder's objects and commands. What it makes is cached there, by content."""

    def __init__(self, image: build.Image, scratch: Path) -> None:
        self.image, self._folder, self._scratch = image, image.build_folder, scratch
        listing = system.run(["ninja", "-C", self._folder, "-t", "compdb", "-x"], "ninja -t compdb")
        steps = msgspec.json.decode(listing[listing.index("[") :], type=list[_Step])
        self.sources = tuple(
            Source(self._folder / step.file, target[1], self._folder / step.output, step.command)
            for step in steps
            if step.output.endswith(".obj") and (target := _TARGET.search(step.output))
        )
        final = next(step for step in steps if Path(step.output).as_posix() in build.ELF_NAMES)
        if build.build_id(self._folder / final.output) != image.hash:
            raise Unusable("another run has built this image again from edited sources. Try again.")
        self._link = _words(final.command)
        self._making: dict[str, threading.Lock] = collections.defaultdict(threading.Lock)
        self._archives = {
            f"lib{target}.a" for library in built_in() for target in tuning.targets(library)
        }

    def tool(self, name: str) -> str:
        return re.sub(r"gcc(?=(\.exe)?$)", name, self._link[0])

    def scratch(self) -> Path:
        """Return an empty folder that lasts as long as the kit."""
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def of_library(self, library: Library) -> list[Source]:
        targets = tuning.targets(library)
        return [source for source in self.sources if source.target in targets]

    def of_provider(self, library: Library) -> list[Source]:
        """Return the files of a provider's folder, which call the library."""
        return [source for source in self.sources if source.path.parent == library.folder]

    def compile(self, like: Source, flags: Sequence[str], text: str) -> Path:
        """Return the object of some C text, compiled as another file was."""
        file = self.scratch() / f"{like.path.stem}.c"
        file.write_text(text, "utf-8")
        output = file.with_suffix(".c.obj")
        system.run(
            [*like.words, *flags, "-w", "-g0", "-c", file, "-o", output],
            f"compiling {like.path.name}",
            self._folder,
        )
        return output

    def recompile(self, source: Source, flags: Sequence[str]) -> Path:
        """Return a file's object under more flags. Macros that do not touch it cost no compile."""
        words, what = [*source.words, *flags, "-w", "-g0"], f"compiling {source.path.name}"
        text = system.run([*words, "-E", "-P", source.path], what, self._folder)
        shaping = [word for word in words if not word.startswith("-D")]
        key = cache.key(shaping, hashlib.sha256(text.encode()).digest())
        output = self._folder / "recompiled" / key / source.built.name
        with self._making[key]:
            if not output.exists():
                partial = self.scratch() / output.name
                system.run([*words, "-c", source.path, "-o", partial], what, self._folder)
                output.parent.mkdir(parents=True, exist_ok=True)
                cache.write_whole(output, partial.read_bytes())
        return output

    def link(
        self,
        objects: Sequence[Path],
        roots: Collection[str],
        library: Library | None,
        engine_into: Path | None = None,
    ) -> Linked:
        """Link what the roots need onto the runtime, with no library but one.

        The objects take the place of their namesakes. The engine is left out, unless `engine_into`
        names a file for the whole image.
        """
        unwanted = self._archives - {
            f"lib{t}.a" for t in (tuning.targets(library) if library else ())
        }
        rest = self._link[1:]
        if not engine_into:
            rest = [
                word
                for word in rest
                if Path(word).name not in {*unwanted, "libapp.a"}
                and not Path(word).is_relative_to("CMakeFiles/app.dir")
            ]
        scratch = self.scratch()
        elf, listing = engine_into or scratch / "linked.elf", scratch / "linked.map"
        command: system.Command = [
            self._link[0], *objects, *rest, *(f"-u{root}" for root in roots), "-o", elf,
            "-Wl,--allow-multiple-definition", "-Xlinker", f"-Map={listing}",
            *(() if engine_into else ("-s",)),
            # With no library, an interrupt table may still name a crypto driver's handler.
            *(() if objects else ("-Wl,--unresolved-symbols=ignore-all",)),
        ]  # fmt: skip
        done = system.capture(command, self._folder)
        build.check_fit(done.stdout, "it")
        if done.returncode:
            raise Unusable("linking failed:\n" + "\n".join(done.stdout.splitlines()[-10:]))
        text = listing.read_text("utf-8", "replace").partition("Linker script and memory map")[2]
        kept = tuple((file, section) for section, file in _KEPT.findall(text))
        return Linked(*_sizes(elf), kept)


@contextlib.contextmanager
def kit(image: build.Image) -> Iterator[Kit]:
    """Yield an image's kit. No other run touches its build folder meanwhile."""
    with (
        cache.locked(f"builds/{image.build_folder.name}"),
        tempfile.TemporaryDirectory(prefix="cipherbench-") as scratch,
    ):
        yield Kit(image, Path(scratch))
