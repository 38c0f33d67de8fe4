"""The cross compilers of the bare port."""

import functools
import shutil
from pathlib import Path

from cipherbench import system
from cipherbench.errors import Unusable
from cipherbench.firmware.fetch import sdk


def _has_cxx_headers() -> bool:
    compiler = shutil.which("arm-none-eabi-g++")
    probe = ["-E", "-xc++", "-includenew", "-"]
    return compiler is not None and not system.capture([compiler, *probe]).returncode


ARM_GCC = sdk.PACKAGED["arm"].need
ARM_CXX = system.Need(
    "the C++ headers of Arm GCC",
    _has_cxx_headers,
    "libstdc++-arm-none-eabi-dev",
    ARM_GCC.macos,
    ARM_GCC.windows,
)


def needs(architecture: str = "arm") -> list[system.Need]:
    packaged = sdk.PACKAGED.get(architecture)
    return [packaged.need] if packaged and not sdk.find(architecture) else []


def cxx_needs(architecture: str) -> list[system.Need]:
    """Return the standard C++ headers, if the compiler is one that comes without them."""
    return [ARM_CXX] if needs(architecture) == [ARM_GCC] else []


@functools.cache
def prefix(architecture: str = "arm") -> str:
    """Return what comes before `gcc`: the Zephyr SDK's when there is one, else the system's."""
    if (found := sdk.find(architecture)) and (own := found.prefix(architecture)):
        return own
    if not (packaged := sdk.PACKAGED.get(architecture)):
        raise Unusable(f"a chip with an {architecture} core needs the Zephyr SDK's compiler")
    return f"{packaged.triplet}-"


def version(gcc: str) -> str:
    return system.run([gcc, "--version"], f"{gcc} --version").partition("\n")[0]


def identity(compiler: str) -> tuple[str, int]:
    """Return what changes when a compiler is replaced, without the cost of starting it."""
    if not (found := shutil.which(compiler)):
        return compiler, 0
    path = Path(found).resolve()
    return str(path), path.stat().st_mtime_ns
