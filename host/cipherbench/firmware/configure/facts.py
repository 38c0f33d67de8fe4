"""What Zephyr knows of a board that has no entry in the catalogue."""

import dataclasses
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from cipherbench import cache, entries, system
from cipherbench.catalogue.boards import Board
from cipherbench.console import say
from cipherbench.errors import Unusable
from cipherbench.firmware.compile import diagnosis
from cipherbench.firmware.configure import emulation
from cipherbench.firmware.fetch import workspace

APP = cache.PROJECT / "app" / "facts"

_FEATURES = cache.PROJECT / "catalogue" / "features.toml"
_SHAPES_THE_BOARD = re.compile(r"-D(\w+_ROOT|\w*_MODULES|\w*DTC_OVERLAY_FILE|SHIELD|SNIPPET)\b")


def settings(text: str) -> dict[str, str]:
    """Return the values in a .config file, without their prefix and quotes."""
    lines = re.findall(r"^(?:CONFIG_)?(\w+)=(.*?)\r?$", text, re.MULTILINE)
    return {name: value.strip('"') for name, value in lines}


def obstacle(config: Mapping[str, str]) -> str:
    """Return why the firmware cannot work on a board, if it cannot."""
    if config.get("ARCH") == "posix":
        return (
            "its simulated time stands still while code runs. To time this machine, use -b desktop"
        )
    if config.get("BIG_ENDIAN") == "y":
        return "it is big-endian, and the firmware's inputs are defined as little-endian words"
    if config.get("SERIAL_HAS_DRIVER") != "y":
        return "it has no UART or USB serial port enabled. Give it one in an overlay"
    return ""


def described(board: Board, config: Mapping[str, str], runs: Mapping[str, str]) -> Board:
    """Return a board with what its Kconfig output and its emulators' commands say."""
    if reason := obstacle(config):
        raise Unusable(f"cipherbench cannot run on {board.name}: {reason}.")
    enabled = [name for name, value in config.items() if value == "y"]
    symbols = entries.read(_FEATURES, dict[str, set[str]])
    features = [feature for feature in symbols if symbols[feature].intersection(enabled)]
    nodes = [match[1] for name in enabled if (match := re.fullmatch(r"DT_HAS_(\w+)_ENABLED", name))]
    found = dataclasses.replace(
        board, architecture=config["ARCH"], features=frozenset([*features, *nodes])
    )
    return found if board.emulator else emulation.with_emulator(found, config, runs)


def _read(file: Path) -> dict[str, str]:
    return settings(file.read_text("utf-8")) if file.exists() else {}


def _complaint(board: Board, said: str, log: Path) -> Unusable:
    log.write_text(said, "utf-8")
    if "No board named" in said or "Board qualifiers" in said:
        lines = re.search(
            r"^ *(No board named|Board qualifiers).*?(?=^Call Stack|\Z)", said, re.M | re.S
        )
        hint = " ".join(lines[0].split())[:300] if lines else ""
        return Unusable(f"Zephyr has no board {board.zephyr}: `west boards` lists them. {hint}")
    return Unusable(
        f"Zephyr cannot configure even an empty application for {board.zephyr}:\n"
        f"{diagnosis.explain(said)}\nThe whole log is {log}"
    )


def learn(board: Board, build_arguments: Sequence[str] = ()) -> Board:
    """Return a board with its facts. Zephyr is asked once, and again if its files change."""
    space = workspace.obtain(board.hal)
    arguments = [*board_arguments(board), *filter(_SHAPES_THE_BOARD.match, build_arguments)]
    key = cache.key(APP, space.zephyr_base, space.cmake_arguments, board.zephyr, arguments)
    with cache.workplace(f"builds/facts-{key}") as folder:
        config, configured = folder / "zephyr" / ".config", folder / ".configured"
        regenerate: system.Command = ["ninja", "-C", folder, "build.ninja"]
        if configured.exists() and not system.capture(regenerate, env=space.env).returncode:
            return described(board, _read(config), emulation.commands(folder))
        say(f"Asking Zephyr about {board.zephyr}")
        # Kconfig has run by the time that a compiler is found to be for the wrong architecture.
        tried = board.architecture
        while True:
            shutil.rmtree(folder, ignore_errors=True)
            cmake = ["-GNinja", *space.arguments_for(tried), *arguments]
            command = space.configure(board.zephyr, APP, folder, cmake)
            done = system.capture(command, space.topdir, space.env)
            if done.returncode == 0:
                configured.touch()
                return described(board, _read(config), emulation.commands(folder))
            if _read(config) and obstacle(_read(config)):
                return described(board, _read(config), {})
            if (architecture := _read(config).get("ARCH", tried)) == tried:
                raise _complaint(board, done.stdout, folder.with_suffix(".log"))
            tried = architecture


def board_arguments(board: Board) -> list[str]:
    """Return what tells CMake about a board that has a folder."""
    if not board.folder:
        return []
    return [f"-DCIPHERBENCH_BOARD_DIR={board.folder.as_posix()}"]
