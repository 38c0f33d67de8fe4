"""What `cipherbench doctor` looks at."""

import os
import platform
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from cipherbench import __version__, cache, system
from cipherbench.bench import renode
from cipherbench.catalogue import boards, libraries, packages
from cipherbench.decode import botan
from cipherbench.errors import EXIT_UNUSABLE, Unusable
from cipherbench.firmware.fetch import sdk, sources, workspace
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


def _zephyr() -> Iterator[Check]:
    try:
        found = workspace.current()
    except Unusable as error:
        yield Check("Zephyr", False, str(error), required=True)
        return
    outside = "no west workspace here: runs use the bare runtime, and --runtime zephyr makes one"
    yield Check("Zephyr", bool(found), str(found.zephyr_base) if found else outside)
    wanted = found.wanted_sdk if found else ""
    if found and not sdk.installed():
        yield Check("Zephyr SDK", False, f"none. This Zephyr wants {wanted}, or the system's GCC.")
    for each in sdk.installed():
        detail = f"{each.version} in {each.folder}"
        if not each.suits(wanted):
            detail += f" is passed over: this Zephyr wants {wanted}"
        yield Check("Zephyr SDK", each.suits(wanted), detail)
    if found:
        lacking = workspace.lacking_for_twister(found)
        detail = f"its Python lacks {', '.join(lacking)}: docs/guide/zephyr.md" if lacking else ""
        yield Check("Twister", not lacking, detail)


def _compilers() -> Iterator[Check]:
    usual = boards.named(boards.DEFAULT).architecture
    for architecture, packaged in sdk.PACKAGED.items():
        if found := sdk.find(architecture):
            yield Check(f"{packaged.title} GCC", True, f"from the Zephyr SDK {found.version}")
        else:
            purpose = f"compiles for {packaged.title} boards"
            yield _need(packaged.need, purpose, required=architecture == usual)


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
    yield from _compilers()
    yield _need(botan.NEED, "checks the ciphers and modes that `cryptography` lacks")
    yield _renode()
    yield _need(system.QEMU, "runs boards without a timing model", required=False)
    yield from _zephyr()
    for library in libraries.built_in():
        if (release := library.release) and not library.manifest.source_of:
            present = sources.is_present(library)
            detail = release.version if present else f"{release.version}, downloaded on first use"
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
    samples = shlex.quote(str(min((cache.PROJECT / "examples" / "results").iterdir())))
    out.print(f"To see a report with no toolchain: cipherbench report {samples} -o sample.html")
    if missing := [check.name for check in found if check.required and not check.found]:
        out.print(f"Get {', '.join(missing)} as shown above.")
        return EXIT_UNUSABLE
    out.print("Ready. Next: cipherbench run")
    return 0
