"""Builds firmware images in the cache, and splits a plan that is too big for one."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from cipherbench import __version__, cache, system
from cipherbench.cases import Case
from cipherbench.catalogue import libraries as catalogue
from cipherbench.catalogue import packages
from cipherbench.catalogue.boards import Board
from cipherbench.catalogue.libraries import Library, offer_name
from cipherbench.console import say
from cipherbench.errors import Unusable
from cipherbench.firmware import sources, toolchain, workspace

APP = cache.PROJECT / "app"
ZEPHYR_ELF = "zephyr/zephyr.elf"
STANDALONE_ELF = "cipherbench.elf"
ELF_NAMES = (ZEPHYR_ELF, STANDALONE_ELF)
"""Where a build folder has its image."""
HOST_GCC = system.program("gcc", "gcc libc6-dev", "gcc", "")

_LEVELS = {"size": "-Os", "speed": "-O2"}
_OVERFLOW = re.compile(r"region [`'](\w+)' overflowed by (\d+) bytes")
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
    trees: Mapping[str, sources.Tree] = field(default_factory=dict)
    """The user's own source trees, by library."""


@dataclass(frozen=True)
class Contents:
    libraries: tuple[Library, ...]
    offers: tuple[str, ...] = ()
    """If any are named, only these are linked."""

    def holds(self, case: Case) -> bool:
        in_library = any(case in library.cases for library in self.libraries)
        return in_library and (not self.offers or offer_name(case) in self.offers)


@dataclass(frozen=True)
class Image:
    contents: Contents
    elf: Path
    """A copy that no other run changes. A .bin and a .hex are beside it if the build made them."""
    hash: str
    build_folder: Path


class TooBig(Unusable):
    """The image does not fit the board."""


def needs(recipe: Recipe) -> list[system.Need]:
    """Return what the system must have for this build, so that it is asked for once."""
    compiler = [HOST_GCC] if recipe.runtime == "desktop" else toolchain.needs()
    users_toolchain = recipe.runtime == "zephyr" and os.environ.get("ZEPHYR_TOOLCHAIN_VARIANT")
    return [system.CMAKE, system.NINJA, *([] if users_toolchain else compiler)]


def _library_arguments(recipe: Recipe, contents: Contents) -> Iterator[str]:

    for library in catalogue.built_in() if recipe.runtime == "zephyr" else ():
        wanted = library in contents.libraries and library.name not in recipe.trees
        if (library.folder / "Kconfig").exists() and not wanted:
            yield f"-DCONFIG_CIPHERBENCH_{library.symbol}=n"
    for library in contents.libraries:
        variable = f"-DCIPHERBENCH_{library.symbol}"
        from_west = recipe.runtime == "zephyr" and library.manifest.west_module
        tree = recipe.trees.get(library.source_name) if not library.users_own else None
        if library.users_own:
            tree = sources.users_tree(library.folder)
        elif not tree and recipe.runtime == "desktop" and library.manifest.system:
            yield f"{variable}_PACKAGE={packages.requirement(library)}"
        elif not tree and library.manifest.source and not from_west:
            tree = sources.obtain(library)
        if tree or recipe.runtime != "zephyr" or not (library.folder / "Kconfig").exists():
            yield f"{variable}=ON"
        if tree:
            yield f"{variable}_DIR={tree.path.as_posix()}"
            yield f"{variable}_ORIGIN={tree.origin}"
            yield f"{variable}_HASH={tree.hash}"
    own = (library.folder.as_posix() for library in contents.libraries if library.users_own)
    yield f"-DCIPHERBENCH_PROVIDER_DIRS={';'.join(own)}"
    yield f"-DCIPHERBENCH_OFFERS={'|'.join(contents.offers)}"


@dataclass(frozen=True)
class _Tools:
    """How a runtime is configured, and where it leaves its image."""

    source: Path
    arguments: list[str]
    elf: str
    identity: str
    env: Mapping[str, str] = field(default_factory=dict)
    west: Sequence[str] = ()
    cwd: Path | None = None


def _tools(recipe: Recipe) -> _Tools:
    if recipe.runtime == "zephyr":
        found = workspace.obtain(recipe.board.hal)
        speed = ["-DCONFIG_SPEED_OPTIMIZATIONS=y"] if recipe.opt == "speed" else []
        return _Tools(
            APP, [*found.cmake_arguments, *speed], ZEPHYR_ELF, str(found.zephyr_base),
            found.env, found.west, found.topdir,
        )  # fmt: skip
    prefix = toolchain.prefix() if recipe.runtime == "bare" else ""
    arguments = [f"-DCIPHERBENCH_OPT={_LEVELS[recipe.opt]}"]
    if prefix:
        arguments += [f"-DBOARD={recipe.board.name}", f"-DCROSS_COMPILE={prefix}"]
    source = APP / "src" / "ports" / recipe.runtime
    # Flags from the environment would shape the code without being recorded.
    clean = {"CFLAGS": "", "CXXFLAGS": "", "ASMFLAGS": "", "LDFLAGS": "", "CMAKE_BUILD_TYPE": ""}
    return _Tools(source, arguments, STANDALONE_ELF, toolchain.version(f"{prefix}gcc"), clean)


def check_fit(linker_output: str, what: str) -> None:
    if overflow := _OVERFLOW.search(linker_output):
        raise TooBig(f"{what} needs {overflow[2]} bytes more {overflow[1]} than the board has")


def _step(command: system.Command, tools: _Tools, folder: Path, what: str) -> None:
    done = system.capture(command, tools.cwd, tools.env)
    if done.returncode == 0:
        return
    check_fit(done.stdout, what)
    log = folder / "build.log"
    log.write_text(done.stdout, "utf-8")
    lines = [line[:300] for line in done.stdout.splitlines() if not line.startswith(("[", "-- "))]
    trouble = re.compile(r"error[: ]|undefined reference|multiple definition|No board", re.I)
    first = next((i for i, line in enumerate(lines) if trouble.search(line)), len(lines) - 20)
    shown = "\n".join(lines[max(first - 1, 0) :][:20])
    raise Unusable(f"building {what} failed:\n{shown}\nThe whole log is {log}")


def image(recipe: Recipe, contents: Contents, keep_in: Path) -> Image:
    """Build one image, or find it built, and copy it into a new folder under `keep_in`."""
    system.ensure(*needs(recipe))
    tools = _tools(recipe)
    arguments = [*tools.arguments, *_library_arguments(recipe, contents), *recipe.arguments]
    # An edited tree is rebuilt in the same folder, where the rest of the image is still built.
    lasting = [word for word in arguments if not re.match(r"-D\w+_(ORIGIN|HASH)=", word)]
    key = cache.key(__version__, APP, recipe.board.name, tools.identity, lasting)
    what = f"{', '.join(library.name for library in contents.libraries)} for {recipe.board.name}"
    with cache.locked(f"builds/{recipe.runtime}-{key}") as folder:
        configured, running = folder / ".configured", folder / ".running"
        if running.exists():  # A build that was cut off may have left half a file with a new date.
            shutil.rmtree(folder)
        folder.mkdir(exist_ok=True)
        running.touch()
        try:
            if not configured.exists() or configured.read_text("utf-8") != repr(arguments):
                say(f"Building {what} ({recipe.runtime})")
                configured.unlink(missing_ok=True)
                _step(_configure(recipe, tools, folder, arguments), tools, folder, what)
                configured.write_text(repr(arguments), "utf-8")
            _step(["ninja", "-C", folder], tools, folder, what)
        except Unusable:
            running.unlink()
            raise
        running.unlink()
        copy = Path(tempfile.mkdtemp(dir=keep_in)) / "cipherbench.elf"
        for suffix in (".elf", ".bin", ".hex"):
            if (built := (folder / tools.elf).with_suffix(suffix)).exists():
                shutil.copy(built, copy.with_suffix(suffix))
    return Image(contents, copy, build_id(copy), folder)


def _configure(recipe: Recipe, tools: _Tools, folder: Path, arguments: list[str]) -> system.Command:
    if not tools.west:
        return ["cmake", "-GNinja", "-S", tools.source, "-B", folder, *arguments]
    build: system.Command = ["build", "--cmake-only", "-b", recipe.board.name, "-d", folder]
    return [*tools.west, *build, tools.source, "--", "-GNinja", *arguments]


def build_id(elf: Path) -> str:
    """Return the hash that the image will give as its own."""
    from elftools.elf.elffile import ELFFile

    note = b"\x04\0\0\0\x14\0\0\0\x03\0\0\0GNU\0"
    with elf.open("rb") as file:
        for segment in ELFFile(file).iter_segments("PT_LOAD"):
            if (start := (data := segment.data()).find(note)) >= 0:
                return str(data[start + _NOTE_HEADER_BYTES :][:_BUILD_ID_BYTES].hex())
    raise Unusable("the image has no build id: remove --build-id from the build arguments")


def _halves(contents: Contents, cases: Sequence[Case]) -> list[Contents]:
    """Return smaller images that hold the same cases: one for each library, then fewer offers."""
    if len(contents.libraries) > 1:
        return [Contents((library,)) for library in contents.libraries]
    offers = tuple(dict.fromkeys(offer_name(case) for case in cases if contents.holds(case)))
    if not contents.offers:
        return [Contents(contents.libraries, offers)]
    parts = (offers[: len(offers) // 2], offers[len(offers) // 2 :]) if len(offers) > 1 else ()
    return [Contents(contents.libraries, part) for part in parts]


def _fitting(
    recipe: Recipe, contents: Contents, cases: Sequence[Case], keep_in: Path
) -> list[Image]:
    known = cache.root() / "builds" / f"too-big-{cache.key(__version__, recipe, contents)}"
    smaller = _halves(contents, cases)
    if not (smaller and known.exists()):
        try:
            return [image(recipe, contents, keep_in)]
        except TooBig as error:
            if not smaller:
                raise TooBig(f"{error}, with {contents.offers[0]} alone. Leave it out.") from None
            say(f"{error}, so it is split into several images")
            known.touch()
    return [built for part in smaller for built in _fitting(recipe, part, cases, keep_in)]


@contextmanager
def images(
    recipe: Recipe, libraries: Sequence[Library], cases: Sequence[Case]
) -> Iterator[list[Image]]:
    """Yield as few images as hold these cases. Their files last until the block ends."""
    with tempfile.TemporaryDirectory(prefix="cipherbench-") as name:
        yield _fitting(recipe, Contents(tuple(libraries)), cases, Path(name))
