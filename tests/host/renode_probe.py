"""Builds and talks to renode_probe.c."""

import contextlib
import struct
from pathlib import Path

from cipherbench import system
from cipherbench.bench import renode
from cipherbench.firmware.fetch import toolchain


def build(variant, folder):
    system.ensure(toolchain.ARM_GCC)
    flash = 0x08000000 if variant.startswith("stm32") else 0
    elf = folder / f"{variant}.elf"
    command = [
        *["arm-none-eabi-gcc", "-mcpu=cortex-m0plus", "-Os", "-nostdlib", f"-D{variant}"],
        *["-e", "boot", "-o", elf],
        f"-Wl,-n,--section-start=.vectors={flash:#x},-Ttext={flash + 0x100:#x}",
        Path(__file__).with_suffix(".c"),
    ]
    system.run(command, "building the probe")
    return elf


class Probe:
    def __init__(self, link):
        link.settimeout(30)
        self.link = link
        self.stream = link.makefile("rb")

    def send(self, command, *words):
        self.link.sendall(command + struct.pack(f"<{len(words)}I", *words))

    def reply(self):
        word, end = struct.unpack("<Ic", self.stream.read(5))
        assert end == b"\n"
        return word

    def read(self, address):
        self.send(b"r", address)
        return self.reply()

    def write(self, address, *words):
        for index, word in enumerate(words):
            self.send(b"w", address + 4 * index, word)

    def write_and_hang(self, address, word):
        self.send(b"h", address, word)

    def wait_for(self, address, mask, value):
        assert any(self.read(address) & mask == value for _ in range(100))


@contextlib.contextmanager
def running(variant, folder, extra=()):
    with renode.board(variant.partition("_")[0], build(variant, folder), extra) as link:
        probe = Probe(link)
        with probe.stream:
            assert probe.reply() == 1
            yield probe
