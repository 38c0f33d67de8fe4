"""Cross compilers: the Zephyr SDK's, or else the distribution's."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from cipherbench import system

_PARENTS = ("~", "~/.local", "~/.local/opt", "~/bin", "/opt", "/usr", "/usr/local")
_SDK_TRIPLETS = {
    "arm": "arm-zephyr-eabi",
    "arm64": "aarch64-zephyr-elf",
    "riscv": "riscv64-zephyr-elf",
    "x86": "x86_64-zephyr-elf",
}
"""For any other architecture, they start with its name."""


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"[0-9]+", version)[:3])


@dataclass(frozen=True)
class Sdk:
    folder: Path
    version: str

    def prefix(self, architecture: str) -> str | None:
        """Return what comes before `gcc`, if it has a compiler for this architecture."""
        pattern = _SDK_TRIPLETS.get(architecture, f"{architecture}*zephyr-*")
        # From 1.0 on they are under gnu/.
        for parent in (self.folder, self.folder / "gnu"):
            for found in sorted(parent.glob(pattern)):
                return (found / "bin" / f"{found.name}-").as_posix()
        return None

    def suits(self, wanted: str) -> bool:
        """Whether a Zephyr that names the `wanted` version in its SDK_VERSION can use this."""
        ours, theirs = _numbers(self.version), _numbers(wanted)
        return not theirs or (ours[:1] == theirs[:1] and ours[:2] >= theirs[:2])


def installed() -> list[Sdk]:
    """Return the SDKs in the places where Zephyr looks, the newest first."""
    chosen = os.environ.get("ZEPHYR_SDK_INSTALL_DIR")
    parents = [Path(parent).expanduser() for parent in ([chosen] if chosen else _PARENTS)]
    folders = [*parents, *(sdk for parent in parents for sdk in parent.glob("zephyr-sdk*"))]
    if not chosen:
        registered = Path.home().glob(".cmake/packages/Zephyr-sdk/*")
        folders += [Path(entry.read_text("utf-8").strip()).parent for entry in registered]
    found = []
    for folder in dict.fromkeys(folders):
        if (file := folder / "sdk_version").is_file():
            found.append(Sdk(folder, file.read_text("utf-8").strip()))
        elif folder.is_dir() and folder.name.startswith("zephyr-sdk-"):
            found.append(Sdk(folder, folder.name.removeprefix("zephyr-sdk-")))
    return sorted(found, key=lambda sdk: _numbers(sdk.version), reverse=True)


def find(architecture: str, wanted: str = "") -> Sdk | None:
    """Return the best SDK with a compiler for an architecture, or for any if none is named."""
    usable = [
        sdk
        for sdk in installed()
        if sdk.suits(wanted) and (not architecture or sdk.prefix(architecture))
    ]
    return next((sdk for sdk in usable if sdk.version == wanted), next(iter(usable), None))


def passed_over(architecture: str, wanted: str) -> list[str]:
    """Return why each installed SDK does not serve, for when none does."""
    return [
        f"the SDK in {sdk.folder} has no compiler for {architecture} (its setup.sh adds one)"
        if sdk.suits(wanted)
        else f"the SDK in {sdk.folder} is {sdk.version}, and this Zephyr wants {wanted}"
        for sdk in installed()
    ]


@dataclass(frozen=True)
class Packaged:
    """A distribution's GCC with picolibc."""

    title: str
    triplet: str

    def _present(self) -> bool:
        """GCC prints the bare name of a file that it cannot find."""
        gcc, name = f"{self.triplet}-gcc", "picolibc.specs"
        return bool(shutil.which(gcc)) and (
            system.capture([gcc, f"-print-file-name={name}"]).stdout.strip() != name
        )

    @property
    def need(self) -> system.Need:
        route = f"install the Zephyr SDK with its {self.title} toolchain, which includes picolibc"
        packages = f"gcc-{self.triplet} picolibc-{self.triplet}"
        return system.Need(f"{self.title} GCC with picolibc", self._present, packages, route, route)


PACKAGED = {
    "arm": Packaged("Arm", "arm-none-eabi"),
    "riscv": Packaged("RISC-V", "riscv64-unknown-elf"),
}
"""By architecture."""
