"""The boards that we know. Any other Zephyr board can be built, and run through a port."""

import re
from dataclasses import dataclass

from cipherbench.errors import Unusable

DEFAULT = "nrf52840dk/nrf52840"
DESKTOP = "desktop"


@dataclass(frozen=True)
class Board:
    name: str
    runtimes: tuple[str, ...] = ("zephyr",)
    hal: str | None = None
    """The west project with the chip's HAL; "" for none, None if not known."""
    renode: str = ""
    """The platform under renode/."""
    qemu: str = ""
    """The machine's name."""
    has_driver: bool = True
    """False if Zephyr is known to have no AES driver for it."""
    unreachable_engines: tuple[str, ...] = ()

    @property
    def emulator(self) -> str:
        return "Renode" if self.renode else "QEMU" if self.qemu else ""


KNOWN = (
    Board(
        DEFAULT,
        ("zephyr", "bare"),
        "hal_nordic",
        renode="nrf52840",
        unreachable_engines=(
            "CryptoCell 310 (AES-128 in several modes), which has no Zephyr crypto driver",
            "the radio's CCM engine (Bluetooth packets only), which has no Zephyr crypto driver",
        ),
    ),
    Board("nrf52833dk/nrf52833", hal="hal_nordic", renode="nrf52833"),
    Board(
        "nucleo_f439zi",
        hal="hal_stm32",
        renode="stm32f439",
        unreachable_engines=(
            "CRYP's GCM, CCM, DES and 3DES, which Zephyr's driver does not offer",
        ),
    ),
    Board("nucleo_g071rb", hal="hal_stm32", renode="stm32g071", has_driver=False),
    Board("mps2/an385", ("zephyr", "bare"), "", qemu="mps2-an385", has_driver=False),
    Board(DESKTOP, (DESKTOP,), "", has_driver=False),
)
_ALIASES = {
    "nucleo_f439zi/stm32f439xx": "nucleo_f439zi",
    "nucleo_g071rb/stm32g071xx": "nucleo_g071rb",
}


def canonical(name: str) -> str:
    """Return one name for a board, whether it was given with its SoC or as its Renode variant."""
    name = name.removesuffix("/renode")
    return _ALIASES.get(name, name)


def named(name: str) -> Board:
    if not re.fullmatch(r"\w[\w.@/-]{0,99}", name, re.ASCII):
        raise Unusable(f"{name[:100]!r} is not a Zephyr board name such as {DEFAULT}")
    name = canonical(name)
    return next((board for board in KNOWN if board.name == name), Board(name))


def unreachable_engines(name: str) -> tuple[str, ...]:
    """Return the crypto engines that a board's chip has and that no provider can use."""
    return next((board.unreachable_engines for board in KNOWN if board.name == name), ())
