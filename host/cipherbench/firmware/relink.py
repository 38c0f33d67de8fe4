"""Compiles and links again with the very commands that built an image, and without CMake."""

import collections
import contextlib
import hashlib
import json
import os
import re
import sys
import tempfile
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cipherbench import cache, system
from cipherbench.catalogue.libraries import Library, built_in
from cipherbench.errors import Unusable
from cipherbench.firmware import build, commands, diagnosis, runtimes, selection, tuning, workshop
from cipherbench.firmware.commands import Source

_T = TypeVar("_T")
_R = TypeVar("_R")
_KEPT = re.compile(
    r"^ (\.(?:text|rodata|data|bss|ramfunc)\S*)\s+0x[0-9a-f]+ +0x0*[1-9a-f][0-9a-f]* (.+)$",
    re.MULTILINE,
)
_SHF_ALLOC = 2
_SEALER = runtimes.APP / "cmake" / "seal.py"
_STUBS = runtimes.APP / "src" / "footprint" / "stubs.c"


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
                if not zeroed:
                    flash += section["sh_size"]
                # A board may run the whole image from RAM. An application need not.
                is_copied = any(section["sh_addr"] in place for place in copied)
                if zeroed or (is_copied and section.name not in (".text", ".rodata")):
                    ram += section["sh_size"]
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

    def __init__(self, image: build.Image, folder: Path, scratch: Path) -> None:
        self.image, self.folder, self._scratch = image, folder, scratch
        found = commands.read(folder)
        self.sources, self._link = found.sources, commands.words(found.link)
        self._making: dict[str, threading.Lock] = collections.defaultdict(threading.Lock)
        self._stubs = self.recompile(self.like_the_engine(_STUBS), ["-fno-lto"])

    def tool(self, name: str) -> str:
        return re.sub(r"gcc(?=(\.exe)?$)", name, self._link[0])

    def scratch(self) -> Path:
        """Return an empty folder that lasts as long as the kit."""
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def like_the_engine(self, path: Path) -> Source:
        """Return a C file as the build would compile it, if it were the engine's."""
        table = next(s for s in self.sources if s.target == "app" and s.path.name == "offers.c")
        return Source(path, table.target, table.built.with_name(f"{path.name}.obj"), table.command)

    def _unit(self, library: Library) -> str:
        return self.image.units[library.name].name

    def of_library(self, library: Library) -> list[Source]:
        return [source for source in self.sources if source.is_of(self._unit(library), "library")]

    def of_provider(self, library: Library) -> list[Source]:
        """Return the files of a provider's folder, which call the library."""
        return [source for source in self.sources if source.is_of(self._unit(library), "provider")]

    def _sealing(self, library: Library) -> list[str]:
        file = self.folder / "units" / self._unit(library) / "sealing.txt"
        return file.read_text("utf-8").splitlines()

    def archives(self, library: Library) -> list[Path]:
        return [Path(word) for word in self._sealing(library) if not word.startswith("--")]

    def moves_sections(self, library: Library) -> bool:
        """Whether it has sections that only sealing puts in the right memory."""
        unit = self._unit(library)
        report = self.folder / "units" / unit / f"{unit}.sealed.json"
        return bool(json.loads(report.read_bytes())["moved"])

    def seal(self, library: Library, objects: Sequence[Path], sealed: Path, *options: str) -> Path:
        """Seal objects with the library, as the build sealed its own."""
        step: system.Command = [
            sys.executable,
            "-IS",
            _SEALER,
            "seal",
            "--output",
            sealed,
            *options,
        ]
        given = [word for word in self._sealing(library) if word.startswith("--")]
        self._run(
            [*step, "--first-wins", *given, *objects, *self.archives(library)],
            f"sealing {library.name}",
        )
        return sealed

    def _run(self, command: system.Command, what: str) -> str:
        done = system.capture(command, self.folder)
        diagnosis.check_fit(done.stdout, "it")
        if done.returncode:
            raise Unusable(f"{what} failed:\n{diagnosis.explain(done.stdout)}")
        return done.stdout

    def compile(self, like: Source, flags: Sequence[str], text: str) -> Path:
        """Return the object of some text, compiled as another file was."""
        file = self.scratch() / like.path.name
        file.write_text(text, "utf-8")
        output = file.with_name(f"{file.name}.obj")
        command: system.Command = [*like.words, *flags, "-w", "-g0", "-c", file, "-o", output]
        self._run(command, f"compiling {like.path.name}")
        return output

    def recompile(self, source: Source, flags: Sequence[str]) -> Path:
        """Return a file's object under more flags. Macros that do not touch it cost no compile."""
        if source.path.suffix == ".s":
            return source.built
        words, what = [*source.words, *flags, "-w", "-g0"], f"compiling {source.path.name}"
        text = self._run([*words, "-E", "-P", source.path], what)
        # What the assembler includes is not in the text.
        included = self.image.hash if re.search(r"\.inc(bin|lude)\b", text) else ""
        shaping = [word for word in words if not word.startswith(("-D", "-include"))]
        key = cache.key(shaping, hashlib.sha256(text.encode()).digest(), included)
        output = self.folder / "recompiled" / key / source.built.name
        with self._making[key]:
            if not output.exists():
                partial = self.scratch() / output.name
                self._run([*words, "-c", source.path, "-o", partial], what)
                output.parent.mkdir(parents=True, exist_ok=True)
                cache.write_whole(output, partial.read_bytes())
        return output

    def _runtime(self, library: Library | None) -> list[str]:
        """Return the link's words without the engine, or Zephyr's parts for other libraries."""
        unwanted = {target for each in built_in() for target in tuning.read(each).zephyr_targets}
        if library and not library.pinned:
            unwanted -= set(tuning.read(library).zephyr_targets)
        archives = {f"lib{target}.a" for target in (*unwanted, "app")}
        return [
            re.sub(r",--wrap=\w+", ",--no-undefined-version", word)
            for word in self._link[1:]
            if Path(word).name not in archives
            and not Path(word).is_relative_to("CMakeFiles/app.dir")
            and not word.endswith(".sealed.o")
        ]

    def link(
        self,
        inputs: Sequence[Path],
        roots: Collection[str],
        library: Library | None,
        whole: bool = True,
    ) -> Linked:
        """Link what the roots need onto the runtime, without the engine.

        An input takes the place of its namesakes in later ones. Unless `whole`, symbols may lack.
        """
        scratch = self.scratch()
        elf, listing = scratch / "linked.elf", scratch / "linked.map"
        command: system.Command = [
            self._link[0], "-Wl,--start-group", *inputs, "-Wl,--end-group", *self._runtime(library),
            self._stubs, *(f"-u{root}" for root in roots), "-o", elf, "-s",
            "-Wl,--allow-multiple-definition", "-Xlinker", f"-Map={listing}",
            # With no library, an interrupt table may still name a crypto driver's handler.
            *(() if inputs and whole else ("-Wl,--unresolved-symbols=ignore-all",)),
        ]  # fmt: skip
        self._run(command, "linking")
        text = listing.read_text("utf-8", "replace").partition("Linker script and memory map")[2]
        kept = tuple((file, section) for section, file in _KEPT.findall(text))
        return Linked(*_sizes(elf), kept)

    def link_image(self, inputs: Sequence[Path], roots: Collection[str], elf: Path) -> None:
        """Link a whole image. The inputs have a table of offers, in place of the build's."""
        command: system.Command = [
            self._link[0], *inputs, *self._link[1:], *(f"-u{root}" for root in roots), "-o", elf,
            "-Wl,--allow-multiple-definition", "-Xlinker", f"-Map={elf.with_suffix('.map')}",
        ]  # fmt: skip
        self._run(command, "linking")


@contextlib.contextmanager
def kit(image: build.Image) -> Iterator[Kit]:
    """Yield an image's kit. No other run touches its build folder meanwhile."""
    recipe, contents = image.recipe, image.contents
    assert recipe is not None
    with (
        workshop.opened(runtimes.tools(recipe)) as shop,
        tempfile.TemporaryDirectory(prefix="cipherbench-") as scratch,
    ):
        # This also restores a downloaded tree that has been edited.
        choices = [selection.choice(library, recipe.runtime) for library in contents.libraries]
        if not shop.holds(image):
            shop.build(choices, contents.offers, build.describe(recipe, contents))
            if shop.units != image.units:
                raise Unusable("its sources were edited after the image was built. Try again.")
        yield Kit(image, shop.folder, Path(scratch))
