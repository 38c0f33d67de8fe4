"""`--config`: a product's own configuration header, or its prj.conf."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cipherbench.catalogue import releases
from cipherbench.catalogue.libraries import Library, buildable_path, matches, source_text
from cipherbench.console import say
from cipherbench.errors import Unusable
from cipherbench.firmware import arguments

_SHAPING = (
    "*_OPTIMIZATIONS", "COMPILER_OPT", "LTO", "ISR_TABLES_LOCAL_DECLARATION", "FPU", "FP_*ABI",
    "MINIMAL_LIBC", "NEWLIB_LIBC", "NEWLIB_LIBC_NANO", "PICOLIBC", "STACK_CANARIES*",
    "COMPILER_FREESTANDING", "ASSERT",
)  # fmt: skip
"""Zephyr's options that shape every library's code."""


def _file(name: str) -> Path:
    if not (file := buildable_path(Path(name))).is_file():
        raise Unusable(f"--config names {file}, which is not a file")
    source_text(file)
    return file


def _is_conf(text: str) -> bool:
    return "=" not in text or Path(text).is_file()


def absolute(text: str) -> str:
    """Return a value of --config that means the same from any folder."""
    name, equals, file = ("", "", text) if _is_conf(text) else text.partition("=")
    return f"{name}{equals}{_file(file)}"


def _header_beside(conf: Path, option: str, name: str) -> Path:
    found = [conf.parent / name] if Path(name).is_absolute() else sorted(conf.parent.rglob(name))
    if len(found) != 1:
        raise Unusable(
            f"{conf}: {option} names {name}, and there are {len(found)} such files in its folder. "
            "Add --config LIBRARY=HEADER."
        )
    return _file(str(found[0]))


def _from_conf(conf: Path, libraries: Sequence[Library], headers: dict[str, Path]) -> list[str]:
    """Return the lines that bear on the timed code as build arguments, and add to `headers`."""
    if not (lines := arguments.kconfig_lines(source_text(conf))):
        raise Unusable(f"{conf} has no CONFIG_ line. For a header, give --config LIBRARY=HEADER.")
    patterns = list(_SHAPING)
    for library in libraries:
        if release := library.release:
            patterns += [*release.kconfig, *release.kconfig_needs]
            if any(matches(name.removeprefix("CONFIG_"), release.kconfig) for name in lines):
                lines |= {f"CONFIG_{name}": "y" for name in release.kconfig_needs}
            for option in (f"CONFIG_{name}" for name in release.kconfig_headers):
                if lines.get(option) and library.source_name not in headers:
                    headers[library.source_name] = _header_beside(conf, option, lines[option])
    taken = {n: value for n, value in lines.items() if matches(n.removeprefix("CONFIG_"), patterns)}
    say(f"From {conf.name}: {', '.join(taken) or 'no line bears on the timed code'}")
    return [
        f"-D{name}={value}"
        if re.fullmatch(r"[ynm]|(0x)?[0-9a-fA-F]+", value)
        else f'-D{name}="{value}"'
        for name, value in taken.items()
    ]


def configured(
    libraries: Sequence[Library], configs: Sequence[str], runtime: str
) -> tuple[tuple[Library, ...], list[str]]:
    """Return the libraries with the product's headers, and build arguments for its prj.conf."""
    headers: dict[str, Path] = {}
    confs = list(filter(_is_conf, configs))
    compiled = [each for each in libraries if each.release or each.users_own]
    for text in (text for text in configs if text not in confs):
        library, name = releases.named("--config", "HEADER", text, compiled)
        if library.source_name in headers:
            raise Unusable(f"--config names {library.source_name} twice. Give it one header.")
        if runtime == "desktop" and library.manifest.system and not library.pinned:
            raise Unusable(f"the desktop links the system's {library.name}: add --source for it")
        headers[library.source_name] = _file(name)
    if confs and runtime != "zephyr":
        raise Unusable(
            f"--config {confs[0]}: a prj.conf needs --runtime zephyr. "
            "For a header, give --config LIBRARY=HEADER."
        )
    words = [word for text in confs for word in _from_conf(_file(text), libraries, headers)]
    return tuple(
        replace(each, config=headers[each.source_name]) if each.source_name in headers else each
        for each in libraries
    ), words
