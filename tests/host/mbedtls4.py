"""conda-forge's build of Mbed TLS 4.1 for the desktop, installed once into the cache."""

import asyncio
import shutil

import rattler

from cipherbench import cache


def _install(folder):
    async def install():
        downloads = folder / "downloads"
        packages = await rattler.solve(
            ["conda-forge"],
            ["mbedtls 4.1.*"],
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        own = [package for package in packages if package.name.normalized == "mbedtls"]
        await rattler.install(own, folder / "prefix", cache_dir=downloads, show_progress=False)
        shutil.rmtree(downloads)

    asyncio.run(install())


def prefix():
    return cache.once("tests/mbedtls-4.1", _install) / "prefix"
