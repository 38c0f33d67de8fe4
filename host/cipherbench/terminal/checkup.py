"""What `cipherbench doctor` looks at."""

import os
import platform
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from cipherbench import __version__, cache, system
from cipherbench.bench import renode
from cipherbench.catalogue import libraries as catalogue
from cipherbench.catalogue import packages
from cipherbench.decode import botan
from cipherbench.errors import EXIT_UNUSABLE, Unusable
from cipherbench.firmware import sources, toolchain, workspace
from cipherbench.terminal import table


@dataclass(frozen=True)
class Check:
    name: str
    found: bool
    detail: str
    required: bool = False
    """A first run fails without it, and cannot get it by itself."""


def _need(need: system.Need, purpose: str, required: bool = True) -> Check:
    found = bool(need.present())
    return Check(need.name, found, purpose if found else f"{purpose}: {need.route()}", required)


def _renode() -> Check:
    found = renode.find()
    detail = found.version if found else "the first run installs it into the cache"
    return Check("Renode", bool(found), ". ".join(filter(None, [detail, renode.passed_over()])))


def _zephyr() -> Check:
    try:
        found = workspace.current()
    except Unusable as error:
        return Check("Zephyr", False, str(error), required=True)
    outside = "no west workspace here: runs use the bare runtime, and --runtime zephyr makes one"
    return Check("Zephyr", bool(found), str(found.zephyr_base) if found else outside)


def _cache() -> Check:
    folder = cache.root()
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    writable = existing.is_dir() and os.access(existing, os.W_OK)
    advice = "" if writable else " cannot be written: set CIPHERBENCH_CACHE"
    return Check("cache", writable, f"{folder}{advice}", required=True)


def checks() -> Iterator[Check]:
    from serial.tools import list_ports

    yield _cache()
    yield _need(system.CMAKE, "configures builds")
    yield _need(system.NINJA, "runs builds")
    sdk = workspace.sdk()
    yield (
        Check("Zephyr SDK", True, str(sdk))
        if sdk
        else _need(toolchain.ARM_GCC, "compiles firmware")
    )
    yield _need(botan.NEED, "checks the ciphers and modes that `cryptography` lacks")
    yield _renode()
    yield _need(system.QEMU, "runs mps2/an385", required=False)
    yield _zephyr()
    for library in catalogue.built_in():
        if release := library.manifest.source:
            present = sources.is_present(library)
            detail = release.version + ", downloaded on first use" * (not present)
            yield Check(library.manifest.title, present, detail)
    for library in packages.libraries() if sys.platform == "linux" else ():
        need, version = packages.need(library), packages.version(library)
        detail = version or f"-b desktop leaves out its rows: {need.route()}"
        yield Check(need.name, bool(version), detail)
    ports = ", ".join(port.device for port in list_ports.comports() if port.vid)
    yield Check("USB serial ports", bool(ports), ports or "none: needed only for a real board")


def show() -> int:
    out = table.console()
    out.print(
        f"cipherbench {__version__}, Python {platform.python_version()}, {platform.platform()}\n"
    )
    found = list(checks())
    shown = table.plain_table(["", "what", "detail"])
    for check in found:
        state = "ok" if check.found else "MISSING" if check.required else "-"
        shown.add_row(state, check.name, check.detail)
    out.print(shown, "", soft_wrap=False)
    samples = shlex.quote(str(cache.PROJECT / "examples" / "results" / "nrf52840dk"))
    out.print(f"To see a report with no toolchain: cipherbench report {samples} -o sample.html")
    if missing := [check.name for check in found if check.required and not check.found]:
        out.print(f"Get {', '.join(missing)} as shown above.")
        return EXIT_UNUSABLE
    out.print("Ready. Next: cipherbench run")
    return 0
