"""Puts an image on a board, erasing no more than the image covers."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherbench import cache, system
from cipherbench.bench import probes
from cipherbench.bench.probes import Probe
from cipherbench.catalogue.boards import Board
from cipherbench.errors import Unusable
from cipherbench.firmware import sysbuild
from cipherbench.firmware.build import Image
from cipherbench.firmware.fetch import workspace
from cipherbench.firmware.fetch.workspace import Workspace

TIMEOUT_S = 300

_SELECTORS = {
    "nrfutil": "--dev-id={serial}",
    "nrfjprog": "--dev-id={serial}",
    "jlink": "--dev-id={serial}",
    "pyocd": "--dev-id={serial}",
    "silabs_commander": "--dev-id={serial}",
    "probe-rs": "--dev-id={usb_id}:{serial}",
    "linkserver": "--probe={serial}",
    "openocd": "--cmd-pre-init=adapter serial {serial}",
    "stm32cubeprogrammer": "--conn-modifiers=sn={serial}",
}
# pyOCD would unlock a protected chip by erasing it, and would wait for a probe for ever.
_PYOCD_GUARDS = ("-Oauto_unlock=false", "--no-wait")
# The runners that, as Zephyr 4.3 calls them, erase sectors only and leave a protected chip alone.
_CAUTIOUS = ("nrfutil", "pyocd", "openocd", "probe-rs", "stm32cubeprogrammer", "esp32")
_RISKS = {
    "nrfjprog": "erases an nRF52's UICR as well",
    "jlink": "may unlock a protected chip by erasing all of it",
}
_ERASES_ALL = re.compile(r"--(erase|recover)$|--(ext-)?erase-mode=all|.*(-e[= ]?|--erase[= ])chip")


@dataclass(frozen=True)
class Tool:
    """A way to flash one image."""

    name: str
    image: Image
    workspace: Workspace | None = None
    """Where west runs it. With none, it is called directly."""
    pyocd_target: str = ""

    @property
    def uses_probe(self) -> bool:
        return self.name != "esp32"


def _hex(image: Image) -> Path:
    return image.build_folder / "cipherbench.hex"  # Unlike the copy, this outlasts the run.


def _runners(folder: Path) -> Path:
    return folder / "zephyr" / "runners.yaml"


def by_hand(board: Board, image: Image) -> str:
    """Return what a person does to get this image onto a board."""
    if _runners(image.build_folder).exists():
        folder = shlex.quote(str(sysbuild.top(image.build_folder)))
        return f"run `west flash -d {folder}` in its workspace"
    if board.bare and board.bare.by_hand:
        elf = _hex(image).with_suffix(".elf") if _hex(image).exists() else image.elf
        return board.bare.by_hand.replace("{elf}", shlex.quote(str(elf)))
    return f"flash {_hex(image) if _hex(image).exists() else 'it'} with your own tool"


def tool_for(board: Board, image: Image, runner: str | None) -> Tool:
    """Raises Unusable, with the reason, if there is no safe way."""
    if _runners(image.build_folder).exists():
        name = _west_runner(_runners(image.build_folder), runner)
        # Sysbuild's other images, such as a boot loader, are flashed with it.
        others = map(_runners, sysbuild.images(sysbuild.top(image.build_folder)))
        for file in filter(Path.exists, others):
            _west_runner(file, name)
        if outdated := _outdated(name):
            raise Unusable(outdated)
        # A user's own build needs the workspace that made it, and not a new one from us.
        ours = image.build_folder.is_relative_to(cache.root())
        if not (found := workspace.obtain(board.hal) if ours else workspace.current()):
            raise Unusable("`west flash` needs a west workspace, and this folder is in none")
        return Tool(name, image, found)
    if not (board.bare and board.bare.flashers) or not _hex(image).exists():
        raise Unusable("west has no runner for this image")
    unusable = ""
    for name in board.bare.flashers:
        if runner in (None, name) and shutil.which(name) and not (unusable := _outdated(name)):
            return Tool(name, image, pyocd_target=board.bare.pyocd_target)
    flashers = " or ".join(board.bare.flashers)
    raise Unusable(unusable or f"the bare runtime is flashed by {flashers}, on PATH")


def _outdated(name: str) -> str:
    """Return why a program on PATH is not the tool of that name, if it is not."""
    if name != "nrfutil" or not (program := shutil.which(name)):
        return ""
    # pip's is a script, or on Windows a launcher that ends in one, which imports this package.
    if b"nordicsemi.__main__" not in Path(program).read_bytes():
        return ""
    return (
        f"{program} is the old Python nrfutil, which cannot flash through a probe. Put Nordic's "
        "nRF Util before it on PATH and run `nrfutil install device`, or use --runner pyocd"
    )


def _west_runner(file: Path, asked: str | None) -> str:
    import yaml

    try:
        settings = yaml.safe_load(file.read_bytes())
        known, name = list(settings["runners"]), str(asked or settings.get("flash-runner"))
        arguments = [str(word) for word in settings["args"].get(name) or ()]
    except (yaml.YAMLError, KeyError, TypeError, AttributeError):
        raise Unusable(f"{file} names no runner") from None
    if name not in known:
        raise Unusable(f"--runner takes one of this board's runners: {', '.join(known)}")
    if erasing := next(filter(_ERASES_ALL.match, arguments), None):
        raise Unusable(f"Zephyr gives this board's {name} runner {erasing}, a mass erase")
    if not asked and name not in _CAUTIOUS:
        risk = _RISKS.get(name, "is not known to leave the rest of the flash alone")
        others = "".join(f", or --runner {other}" for other in known if other in _CAUTIOUS)
        raise Unusable(f"the {name} runner {risk} (--runner {name} accepts that{others})")
    return name


def commands(tool: Tool, probe: Probe | None, port: str, several: bool) -> list[system.Command]:
    """`several` says that other probes are attached, so that the tool must be told which."""
    serial = probe.serial if probe else ""
    if probe and probe.usb_id.startswith(probes.SEGGER):
        serial = serial.lstrip("0")  # USB pads it, and the tools do not.
    if probe and not (probes.is_serial(serial) and (tool.name in _SELECTORS)):
        if several:
            raise Unusable(f"{tool.name} cannot be told to use {probe}: unplug the other probes")
        serial = ""
    if not tool.workspace:
        return _direct_commands(tool, serial)
    folder = sysbuild.top(tool.image.build_folder)
    command = [*tool.workspace.west, "flash", "-d", str(folder), "--no-rebuild", "-r", tool.name]
    if probe and serial:
        command.append(_SELECTORS[tool.name].format(serial=serial, usb_id=probe.usb_id))
    if tool.name == "pyocd":
        command += [f"--flash-opt={guard}" for guard in _PYOCD_GUARDS]
    if tool.name == "esp32":
        command.append(f"--esp-device={port}")
    return [command]


def _direct_commands(tool: Tool, serial: str) -> list[system.Command]:
    """The bare runtime has no west, so these do what its runners would."""
    file = _hex(tool.image)
    if tool.name == "pyocd":
        which = ["-u", serial] if serial else []
        target = ["-t", tool.pyocd_target] if tool.pyocd_target else []
        return [["pyocd", "flash", *target, "-e", "sector", *_PYOCD_GUARDS, *which, file]]
    if not serial:  # nrfutil would program every kit that it finds.
        raise Unusable("no debug probe is attached (--probe SERIAL names one that we cannot see)")
    options = "chip_erase_mode=ERASE_RANGES_TOUCHED_BY_FIRMWARE,verify=VERIFY_READ"
    which = ["--serial-number", serial]
    return [
        ["nrfutil", "device", "program", "--firmware", file, "--options", options, *which],
        ["nrfutil", "device", "reset", "--reset-kind", "RESET_SYSTEM", *which],
    ]


def carry_out(tool: Tool, steps: Sequence[system.Command]) -> None:
    cwd, env = (tool.workspace.topdir, tool.workspace.env) if tool.workspace else (None, {})
    for step in steps:
        with system.started(
            step, cwd=cwd, env=os.environ | env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as process:
            try:
                said = process.communicate(timeout=TIMEOUT_S)[0].decode(errors="replace")
            except subprocess.TimeoutExpired:
                raise Unusable(f"{tool.name} did not finish within {TIMEOUT_S} s") from None
        if process.returncode:
            last_words = "".join(f"\n  {line[:200]}" for line in said.splitlines()[-8:])
            raise Unusable(f"{tool.name} failed:{last_words}")
