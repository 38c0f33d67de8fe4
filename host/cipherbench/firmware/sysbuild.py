"""A folder that sysbuild made. It has a build folder for each image, such as a boot loader."""

from pathlib import Path

import msgspec

from cipherbench.errors import Unusable

_LISTING = "domains.yaml"


class _Domain(msgspec.Struct):
    name: str


class _Domains(msgspec.Struct):
    default: str
    domains: list[_Domain]


def images(folder: Path) -> list[Path]:
    """Return each image's build folder, the application's first. A plain build has only itself."""
    if not (file := folder / _LISTING).is_file():
        return [folder]
    try:
        listed = msgspec.yaml.decode(file.read_bytes(), type=_Domains)
    except msgspec.DecodeError as error:
        raise Unusable(f"{file} is damaged, so build again: {error}") from None
    # By name, since the paths in the file are those of the machine that built it.
    names = [listed.default, *(domain.name for domain in listed.domains)]
    return [folder / name for name in dict.fromkeys(names)]


def top(folder: Path) -> Path:
    """Return what `west flash` takes for an image's build folder: an image may need the others."""
    return folder.parent if folder in images(folder.parent) else folder
