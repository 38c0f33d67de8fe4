"""Build arguments. Each takes effect, or is refused with the right spelling."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path

from cipherbench.catalogue import runtimes
from cipherbench.catalogue.libraries import buildable_path
from cipherbench.errors import Unusable

_DEFINITION = re.compile(r"-D([\w.-]+)(?::\w+)?=(.*)", re.DOTALL)
_FILE_LIST = re.compile(r"\w*CONF_FILE|\w*DTC_OVERLAY_FILE|OVERLAY_CONFIG|\w+_ROOT|\w+_MODULES")
_EVERYWHERE = """
    EXTRA_CFLAGS EXTRA_CXXFLAGS EXTRA_AFLAGS EXTRA_LDFLAGS CONFIG_MAIN_STACK_SIZE
    CONFIG_CIPHERBENCH_BOOT_CASES CONFIG_CIPHERBENCH_PIECE_BYTES
    CONFIG_CIPHERBENCH_CONTEXT_BYTES CONFIG_CIPHERBENCH_WATCHDOG
""".split()
_HARMLESS = re.compile(r"CMAKE_(EXPORT_COMPILE_COMMANDS|VERBOSE_MAKEFILE|\w+_COMPILER_LAUNCHER)")
_INSTEAD = {
    r"(CMAKE_C_FLAGS\w*|CFLAGS|CPPFLAGS)": "give -DEXTRA_CFLAGS={value}",
    r"(CMAKE_CXX_FLAGS\w*|CXXFLAGS)": "give -DEXTRA_CXXFLAGS={value}",
    r"(CMAKE_ASM_FLAGS\w*|ASFLAGS)": "give -DEXTRA_AFLAGS={value}",
    r"(CMAKE_\w+_LINKER_FLAGS\w*|LDFLAGS)": "give -DEXTRA_LDFLAGS={value}",
    r"CMAKE_\w+_COMPILER|CMAKE_TOOLCHAIN_FILE|CC": "choose the compiler with --compiler gcc or "
    "--compiler clang, and another GCC with -DCROSS_COMPILE=PREFIX",
    r"CMAKE_BUILD_TYPE|CIPHERBENCH_OPT": "give --opt, or a level in -DEXTRA_CFLAGS=-O3",
    r"CMAKE_INTERPROCEDURAL\w+": "give -DEXTRA_CFLAGS=-flto, or on Zephyr -DCONFIG_LTO=y",
    r"CMAKE_\w+": "give compiler flags in -DEXTRA_CFLAGS=...",
    r"BOARD": "choose the board with -b",
    r"(?!CONFIG_)\w+_CONFIG_FILE": "name a library's header with --config LIBRARY={value}",
    r"CIPHERBENCH_\w+_DIRS?": "give a tree with --source, and a provider with --provider",
    r"CIPHERBENCH_\w+": "choose libraries and cases with --only",
}
_KCONFIG_FOR_FLAG = {
    "-flto": "-DCONFIG_LTO=y -DCONFIG_ISR_TABLES_LOCAL_DECLARATION=y",
    "-mfloat-abi=hard": "-DCONFIG_FPU=y -DCONFIG_FP_HARDABI=y",
}


def definitions(arguments: Sequence[str]) -> dict[str, str]:
    return {found[1]: found[2] for word in arguments if (found := _DEFINITION.fullmatch(word))}


def _refuse_spelling(name: str, value: str, runtime: str, compiler: str) -> None:
    for pattern, instead in _INSTEAD.items():
        if re.fullmatch(pattern, name) and not _HARMLESS.fullmatch(name):
            raise Unusable(f"-D{name} would have no effect: {instead.format(value=value)}")
    zephyrs = _FILE_LIST.fullmatch(name) or name.startswith("CONFIG_")
    has_kconfig = runtimes.named(runtime).west
    if not has_kconfig and zephyrs and name not in _EVERYWHERE:
        if near := difflib.get_close_matches(name, _EVERYWHERE, 1, 0.9):
            raise Unusable(f"-D{name} is no setting. Did you mean -D{near[0]}?")
        raise Unusable(
            f"-D{name} is a Zephyr setting, which the {runtime} runtime would ignore. "
            "Add --runtime zephyr, or give compiler flags in -DEXTRA_CFLAGS=..."
        )
    for flag in value.split() if name == "EXTRA_CFLAGS" else ():
        if has_kconfig and flag in _KCONFIG_FOR_FLAG:
            raise Unusable(f"Zephyr sets {flag} itself: give {_KCONFIG_FOR_FLAG[flag]}")
        if compiler == "clang" and flag.startswith("-flto"):
            raise Unusable("-flto needs --compiler gcc: Clang's objects are linked by GNU ld here")
        if flag.startswith(("-Wl,", "-T", "-l", "-L")):
            raise Unusable(f"{flag} is for the linker: give it in -DEXTRA_LDFLAGS=...")


def _absolute(name: str, value: str) -> str:
    """Make a list of files relative to here, since the build runs elsewhere."""
    paths = [buildable_path(Path(each)) for each in value.split(";") if each]
    for path in paths:
        if not path.exists():
            raise Unusable(f"{name} names {path}, which does not exist")
    return ";".join(path.as_posix() for path in paths)


def checked(arguments: Sequence[str], runtime: str, compiler: str) -> tuple[str, ...]:
    """Return the arguments as CMake is to get them, or refuse one that it would pass over."""
    taken: dict[str, str] = {}
    for word in arguments:
        if not (found := _DEFINITION.fullmatch(word)):
            flag = f" A compiler flag goes in -DEXTRA_CFLAGS={word}." if word[:1] == "-" else ""
            raise Unusable(
                f"unexpected argument {word!r}. Build arguments look like -DNAME=VALUE.{flag}"
            )
        name, value = found.groups()
        _refuse_spelling(name, value, runtime, compiler)
        if _FILE_LIST.fullmatch(name):
            word = f"-D{name}={_absolute(name, value)}"
        if taken.setdefault(name, word) != word:
            raise Unusable(f"-D{name} is given twice, and only the last would count. Give it once.")
    return tuple(taken.values())


def named_files(arguments: Sequence[str]) -> dict[str, str]:
    """Return the text of the Kconfig fragments and overlays that build arguments name."""
    lists = (value for name, value in definitions(arguments).items() if _FILE_LIST.fullmatch(name))
    files = (Path(name) for value in lists for name in value.split(";"))
    return {
        file.as_posix(): file.read_text("utf-8-sig", "replace") for file in files if file.is_file()
    }


def kconfig_lines(text: str) -> dict[str, str]:
    """Return the values in a prj.conf or a .config, by their whole names."""
    text = re.sub(r"^# (CONFIG_\w+) is not set", r"\1=n", text, flags=re.MULTILINE)
    lines = re.findall(r'^[ \t]*(CONFIG_\w+)=("[^\n]*"|[^\s#]*)', text, re.MULTILINE)
    return {name: value.strip('"') for name, value in lines}


def check_effect(arguments: Sequence[str], cmake_output: str, kconfig: Path) -> None:
    """Refuse an argument that CMake never read, or whose value Kconfig did not keep."""
    unused = cmake_output.partition("variables were not used by the project:")[2].split()
    kept = kconfig_lines(kconfig.read_text("utf-8")) if kconfig.exists() else None
    for name, value in definitions(arguments).items():
        if kept is not None and name.startswith("CONFIG_"):
            if (actual := kept.get(name, "n")).lower() != value.strip('"').lower():
                raise Unusable(
                    f"-D{name}={value} would have no effect: Kconfig makes it {actual}, because of "
                    "what it depends on or what selects it. Set those too, or leave it out."
                )
        elif name in unused and not _HARMLESS.fullmatch(name):
            near = difflib.get_close_matches(name, [*_EVERYWHERE, "EXTRA_CONF_FILE"], 1, 0.8)
            step = (
                f"Did you mean -D{near[0]}?"
                if near and near[0] != name
                else f"A macro for the compiler goes in -DEXTRA_CFLAGS=-D{name}={value}"
            )
            raise Unusable(f"-D{name} would have no effect: nothing in this build reads it. {step}")
