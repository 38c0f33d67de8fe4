"""`--config`: a product's own configuration header, or its Kconfig settings."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cipherbench.catalogue import releases, runtimes
from cipherbench.catalogue.boards import Board
from cipherbench.catalogue.libraries import Library, buildable_path, matches, source_text
from cipherbench.console import say
from cipherbench.errors import Unusable
from cipherbench.firmware.configure import product_kconfig
from cipherbench.firmware.configure.product_kconfig import Product

_SHAPING = (
    ("SIZE_OPTIMIZATIONS*", "SPEED_OPTIMIZATIONS", "DEBUG_OPTIMIZATIONS", "NO_OPTIMIZATIONS"),
    (
        "MINIMAL_LIBC",
        "MINIMAL_LIBC_OPTIMIZE_STRING_FOR_SIZE",
        "NEWLIB_LIBC",
        "NEWLIB_LIBC_NANO",
        "PICOLIBC",
        "COMPILER_FREESTANDING",
    ),
    ("FPU", "FP_*ABI"),
    ("LTO", "ISR_TABLES_LOCAL_DECLARATION"),
    ("STACK_CANARIES*",),
    ("FORTIFY_SOURCE_*",),
    ("FRAME_POINTER", "OMIT_FRAME_POINTER", "OVERRIDE_FRAME_POINTER_DEFAULT"),
    ("COMPILER_OPT",),
    ("ASSERT",),
    ("NRF_ENABLE_ICACHE",),
)
"""Zephyr's options that shape every library's code. Those of a group are chosen together."""
_OFTEN_ON = ("PICOLIBC", "FPU", "NRF_ENABLE_ICACHE", "MINIMAL_LIBC_OPTIMIZE_STRING_FOR_SIZE")
"""Those of them that our application or a board may have on, where the product has them off."""
_LAYERED = tuple(
    f"PSA_WANT_ALG_{name}"
    for name in ("STREAM_CIPHER", "CTR", "?FB", "ECB_*", "CBC_[NP]*", "CCM_STAR*")
)
"""For these Mbed TLS turns its cipher layer on by itself, and GCM and CCM then go through it."""
_ZEPHYRS_HEADERS = ("config-mbedtls.h", "config-tls-generic.h")
_MARK = "-DCONFIG_CIPHERBENCH_PRODUCT=y"
"""Withdraws each default of ours that is not Zephyr's."""


def _file(name: str) -> Path:
    if not (file := buildable_path(Path(name))).is_file():
        raise Unusable(f"--config names {file}, which is not a file")
    source_text(file)
    return file


def _is_conf(text: str) -> bool:
    return "=" not in text or Path(text).exists()


def _conf(text: str) -> Path:
    return buildable_path(Path(text)) if Path(text).is_dir() else _file(text)


def absolute(text: str) -> str:
    """Return a value of --config that means the same from any folder."""
    name, _, file = text.partition("=")
    return str(_conf(text)) if _is_conf(text) else f"{name}={_file(file)}"


def _header_of(product: Product, option: str) -> Path:
    name = product.values[option]
    found = [Path(name)] if Path(name).is_absolute() else sorted(product.folder.rglob(name))
    if len(found) != 1:
        raise Unusable(
            f"{product.file}: CONFIG_{option} names {name}, and there are {len(found)} such files "
            f"in {product.folder}. Add --config LIBRARY=HEADER."
        )
    return _file(str(found[0]))


def _spelt(value: str) -> str:
    """Return a value as Kconfig reads it."""
    return value if re.fullmatch(r"[ynm]|-?\d+|0[xX][0-9a-fA-F]+", value) else f'"{value}"'


def _shaping(values: dict[str, str], given: Sequence[str]) -> dict[str, str]:
    groups = (group for group in _SHAPING if not any(matches(name, group) for name in given))
    patterns = [pattern for group in groups for pattern in group]
    return {
        name: value
        for name, value in values.items()
        if matches(name, patterns) and value and (value != "n" or name in _OFTEN_ON)
    }


def _taken(
    product: Product, libraries: Sequence[Library], headers: dict[str, Path], given: Sequence[str]
) -> list[str]:
    """Return the values that bear on the timed code as build arguments, and add to `headers`."""
    values, taken = product.values, _shaping(product.values, given)
    for library in libraries:
        if release := library.release:
            if own := {name: values[name] for name in values if matches(name, release.kconfig)}:
                taken |= own | dict.fromkeys(release.kconfig_needs, "y")
            for option in release.kconfig_headers:
                named = values.get(option, "") not in ("", *_ZEPHYRS_HEADERS)
                if named and library.source_name not in headers:
                    headers[library.source_name] = _header_of(product, option)
    if taken.get("MINIMAL_LIBC") == "y":
        # It has no heap by default, and some libraries need one.
        taken["COMMON_LIBC_MALLOC_ARENA_SIZE"] = "-1"
    wanted = (name for name, value in values.items() if value == "y")
    if values.get("MBEDTLS_PSA_CRYPTO_C") == "y" and any(matches(n, _LAYERED) for n in wanted):
        taken["MBEDTLS_CIPHER"] = "y"
    taken = {name: value for name, value in taken.items() if name not in given}
    on = [name for name, value in taken.items() if value != "n"]
    say(f"From {product.file}, with Zephyr's defaults: {', '.join(on) or 'nothing'}")
    words = (f"-DCONFIG_{name}={_spelt(value)}" for name, value in taken.items())
    return [_MARK, *words]


def configured(
    libraries: Sequence[Library],
    configs: Sequence[str],
    runtime: str,
    board: Board,
    given: Sequence[str] = (),
) -> tuple[tuple[Library, ...], list[str]]:
    """Return the libraries with the product's headers, and build arguments for its Kconfig.

    `given` names the variables that the command line sets, which outrank the product's.
    """
    headers: dict[str, Path] = {}
    confs = list(filter(_is_conf, configs))
    compiled = [each for each in libraries if each.release or each.users_own]
    for text in (text for text in configs if text not in confs):
        library, name = releases.named("--config", "HEADER", text, compiled)
        if library.source_name in headers:
            raise Unusable(f"--config names {library.source_name} twice. Give it one header.")
        from_system = runtimes.named(runtime).system_libraries and library.manifest.system
        if from_system and not library.pinned:
            raise Unusable(f"the desktop links the system's {library.name}: add --source for it")
        headers[library.source_name] = _file(name)
    if confs and not runtimes.named(runtime).west:
        raise Unusable(
            f"--config {confs[0]}: a prj.conf or a build folder needs --runtime zephyr. "
            "For a header, give --config LIBRARY=HEADER."
        )
    words = []
    if confs:
        product = product_kconfig.read([_conf(text) for text in confs], board)
        words = _taken(product, libraries, headers, [n.removeprefix("CONFIG_") for n in given])
    return tuple(
        replace(each, config=headers[each.source_name]) if each.source_name in headers else each
        for each in libraries
    ), words
