"""Install everything that the tests need, or give the one command that does."""

import sys

import browsers
from cipherbench import system
from cipherbench.bench import renode
from cipherbench.catalogue import packages
from cipherbench.decode import botan
from cipherbench.errors import Unusable
from cipherbench.firmware import build
from cipherbench.firmware.configure import runtimes
from cipherbench.firmware.fetch import toolchain

try:
    system.ensure(
        system.CMAKE,
        system.NINJA,
        system.GIT,
        system.QEMU,
        *([system.program("qemu-x86_64", "qemu-user", "", "")] if sys.platform == "linux" else []),
        *browsers.NEEDS,
        build.HOST_GCC,
        runtimes.CLANG,
        toolchain.ARM_CXX,
        toolchain.ARM_GCC,
        *toolchain.needs("riscv"),
        botan.NEED,
        *map(packages.need, packages.libraries()),
    )
    renode.obtain()
    browsers.geckodriver()
except Unusable as error:
    sys.exit(f"error: {error}")
