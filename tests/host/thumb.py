"""Assembles the tests' own Thumb code."""

import subprocess

from cipherbench import system
from cipherbench.firmware.fetch import toolchain

CHIP_LAYOUT = ("-Wl,-Ttext=0x08000000", "-Wl,-Tdata=0x20000000")
PRELUDE = """
.syntax unified
.thumb
.macro function name
.balign 16
.global \\name
.thumb_func
\\name:
.endm
"""


def assemble(path, source, flags=CHIP_LAYOUT):
    """Link for the largest core: a test's sequence decides which instructions it uses."""
    system.ensure(toolchain.ARM_GCC)
    target = ["-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=softfp", "-nostdlib", "-Wl,-e0"]
    command = ["arm-none-eabi-gcc", *target, *flags, "-x", "assembler", "-", "-o", path]
    subprocess.run(command, input=f"{PRELUDE}{source}\n", text=True, check=True)
    return path
