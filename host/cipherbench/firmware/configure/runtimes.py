"""How each runtime is configured."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cipherbench import __version__, cache, system
from cipherbench.catalogue.boards import Board
from cipherbench.firmware.configure.arguments import definitions
from cipherbench.firmware.fetch import toolchain, workspace
from cipherbench.firmware.records import STANDALONE_ELF, ZEPHYR_ELF, Recipe

APP = cache.PROJECT / "app"
HOST_GCC = system.program("gcc", "gcc libc6-dev", "gcc", "")
CLANG = system.program("clang", "clang", "llvm", "LLVM.LLVM")

_LEVELS = {"size": "-Os", "speed": "-O2"}
# Flags from the environment would shape the code without being recorded.
_CLEAN = dict.fromkeys(("CFLAGS", "CXXFLAGS", "ASMFLAGS", "LDFLAGS", "CMAKE_BUILD_TYPE"), "")


def needs(recipe: Recipe) -> list[system.Need]:
    """Return what the system must have for this build, so that it is asked for once."""
    # A Zephyr workspace chooses its own compiler, and a user's prefix names one.
    compiler = [HOST_GCC] if recipe.abilities.native else []
    if recipe.abilities.own_toolchain and "CROSS_COMPILE" not in definitions(recipe.arguments):
        compiler = toolchain.needs(recipe.board.architecture)
    return [system.CMAKE, system.NINJA, *compiler, *([CLANG] if recipe.compiler == "clang" else [])]


@dataclass(frozen=True)
class Tools:
    recipe: Recipe
    source: Path
    arguments: tuple[str, ...]
    elf: str
    """Where a build folder has its image."""
    identity: str
    """Changes with the compiler or the workspace."""
    env: Mapping[str, str] = field(default_factory=dict)
    zephyr: workspace.Workspace | None = None

    @property
    def key(self) -> str:
        """Images that have the same one are built in the same folder, and share its objects."""
        recipe = self.recipe
        given = (self.arguments, recipe.arguments, os.environ.get("CIPHERBENCH_WERROR"))
        return cache.key(__version__, APP, recipe.board.name, self.identity, given)

    def configure(self, folder: Path, *more: str) -> system.Command:
        arguments = ["-GNinja", *self.arguments, *more, *self.recipe.arguments]
        if not self.zephyr:
            python = f"-DPYTHON_EXECUTABLE={Path(sys.executable).as_posix()}"
            return ["cmake", "-S", self.source, "-B", folder, python, *arguments]
        return self.zephyr.configure(self.recipe.board.zephyr, self.source, folder, arguments)


def _bare_board(board: Board) -> dict[str, str]:
    """Return what the bare port's CMakeLists.txt is told of a board."""
    bare, chip = board.bare, board.chip
    assert bare is not None and chip is not None
    memory = ("flash_start", "flash_bytes", "ram_start", "ram_bytes")
    told = {
        "BOARD": [board.name],
        "ARCHITECTURE": [chip.architecture],
        "CORE_FLAGS": bare.flags or [f"-mcpu={chip.core}", "-mthumb", "-mabi=aapcs"],
        "BOARD_SOURCES": [name for name in bare.sources if not name.endswith(".ld")],
        "BOARD_DEFINES": bare.defines,
        "LINK_SCRIPT": [name for name in bare.sources if name.endswith(".ld")],
        "MEMORY": [f"cb_{name}={getattr(bare, name):#x}" for name in memory],
    }
    return {f"CIPHERBENCH_{name}": ";".join(values) for name, values in told.items() if values}


def _zephyr(recipe: Recipe) -> Tools:
    from cipherbench.firmware.configure import facts

    board = recipe.board
    found = workspace.obtain(board.hal)
    arguments = [*found.arguments_for(board.architecture), *facts.board_arguments(board)]
    if board.name != board.zephyr:
        arguments.append(f"-DCIPHERBENCH_BOARD={board.name}")
    if recipe.opt == "speed":
        arguments.append("-DCONFIG_SPEED_OPTIMIZATIONS=y")
    prefix = definitions([*arguments, *recipe.arguments]).get("CROSS_COMPILE", "")
    identity = cache.key(
        found.zephyr_base,
        found.cmake_arguments,
        board.zephyr,
        sorted(found.topdir.glob("modules/*/*")),
        os.environ.get("ZEPHYR_TOOLCHAIN_VARIANT"),
        prefix and toolchain.identity(f"{prefix}gcc"),
    )
    return Tools(recipe, APP, tuple(arguments), ZEPHYR_ELF, identity, found.env, found)


def tools(recipe: Recipe) -> Tools:
    if recipe.abilities.west:
        return _zephyr(recipe)
    told = {"CIPHERBENCH_OPT": _LEVELS[recipe.opt]}
    compilers = [os.environ.get("CC") or "gcc"]
    if recipe.abilities.own_toolchain:
        prefix = definitions(recipe.arguments).get("CROSS_COMPILE")
        prefix = prefix or toolchain.prefix(recipe.board.architecture)
        told |= _bare_board(recipe.board) | {"CROSS_COMPILE": prefix}
        compilers = [f"{prefix}gcc"]
    if recipe.compiler == "clang":
        told["CIPHERBENCH_CLANG"] = "clang"
        compilers.append("clang")
    arguments = tuple(f"-D{name}={value}" for name, value in told.items())
    identity = cache.key([toolchain.identity(compiler) for compiler in compilers])
    source = APP / "src" / "ports" / recipe.runtime
    return Tools(recipe, source, arguments, STANDALONE_ELF, identity, _CLEAN)
