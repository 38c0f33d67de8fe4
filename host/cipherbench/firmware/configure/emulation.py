"""How Zephyr would emulate a board: the commands behind `west build -t run_qemu` and its like."""

import dataclasses
import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from cipherbench import system
from cipherbench.catalogue.boards import Board, Qemu, StockRenode

_PROGRAM = re.compile(r"qemu-system-([\w-]+)(?:\.exe)?$|^QEMU-NOTFOUND$")
# We connect the console and set the clock ourselves, and a fault must reboot the board.
_DROPPED = ("-nographic", "-no-reboot")
_DROPPED_WITH_VALUE = re.compile(
    r"-(pidfile|chardev|serial|mon|monitor|icount|rtc|net|nic|display|semihosting-config)"
)
_SYSTEMS = {"arm64": "aarch64", "riscv": "riscv32", "x86": "i386", "mips": "mipsel"}


def commands(folder: Path) -> dict[str, str]:
    """Return the command for each emulator that a configured build can run in."""
    ninja: system.Command = ["ninja", "-C", folder, "-t"]
    targets = system.run([*ninja, "targets", "all"], "ninja -t targets")
    return {
        name: system.run([*ninja, "commands", f"run_{name}"], "ninja -t commands").splitlines()[-1]
        for name in re.findall(r"^run_(\w+): phony", targets, re.MULTILINE)
    }


def _system(config: Mapping[str, str]) -> str:
    """Name the QEMU that is not installed yet, and so is missing from Zephyr's command."""
    if config["ARCH"] == "riscv" and config.get("64BIT") == "y":
        return "riscv64"
    return _SYSTEMS.get(config["ARCH"], config["ARCH"])


def _qemu(command: str, config: Mapping[str, str]) -> Qemu | None:
    """A board that needs several images, such as one with TF-M, is left to Twister."""
    if wrapped := re.fullmatch(r'\S*cmd.exe /C "(.*)"', command):
        command = wrapped[1]
    words = iter(shlex.split(command.replace(os.sep, "/")))
    if not (program := next(filter(None, map(_PROGRAM.search, words)), None)):
        return None
    arguments: list[str] = []
    for word in words:
        if word == "&&":
            break
        if _DROPPED_WITH_VALUE.fullmatch(word):
            next(words)
        elif word not in _DROPPED:
            is_image = arguments[-1:] == ["-kernel"] and word.endswith("/zephyr/zephyr.elf")
            arguments.append("{elf}" if is_image else word)
    if "{elf}" not in arguments or any(word.startswith("loader,") for word in arguments):
        return None
    return Qemu(system=program[1] or _system(config), arguments=tuple(arguments))


def _renode(command: str) -> StockRenode | None:
    """The console is the UART that the script shows."""
    if not (included := re.search(r"include @(.+?\.resc)", command)):
        return None
    script = Path(included[1])
    shown = re.search(r"^\s*showAnalyzer (?:sysbus\.)?(\w+)", script.read_text("utf-8"), re.M)
    return StockRenode(script, f"sysbus.{shown[1]}") if shown else None


def with_emulator(board: Board, config: Mapping[str, str], runs: Mapping[str, str]) -> Board:
    """Return the board with the emulator among `runs` that we can start, or else their names."""
    if machine := _qemu(runs.get("qemu", ""), config):
        return dataclasses.replace(board, qemu=machine)
    if script := _renode(runs.get("renode", "")):
        return dataclasses.replace(board, stock_renode=script)
    return dataclasses.replace(board, other_emulators=tuple(runs))
