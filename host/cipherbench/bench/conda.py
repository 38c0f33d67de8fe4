"""A program that installs conda packages in FOLDER/prefix: conda.py CHANNEL FOLDER PACKAGE..."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(channel: str, folder: Path, wanted: list[str]) -> None:
    downloads = folder / "downloads"
    packages = await rattler.solve(
        [channel],
        wanted,
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, folder / "prefix", cache_dir=downloads, show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1], Path(sys.argv[2]), sys.argv[3:]))
    except Exception as error:  # rattler's exceptions have no base class of their own
        sys.exit(str(error))
