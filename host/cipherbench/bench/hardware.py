"""A board at the end of a serial port: gets each image onto it, and makes it a Bench."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from cipherbench.bench import flash, probes
from cipherbench.bench.dialogue import Dialogue, Silent
from cipherbench.bench.links import Bench, Disconnected, Link
from cipherbench.bench.serial_link import Port
from cipherbench.bench.session import GREETING_S
from cipherbench.catalogue.boards import Board
from cipherbench.console import say
from cipherbench.decode.protocol import Reader
from cipherbench.errors import Unusable
from cipherbench.firmware.build import Image

GLANCE_S = 2.0
"""How long an image that is already there has to answer, before it is flashed again."""


@dataclass
class Hardware:
    board: Board
    port: Port
    flashing: bool = True
    probe_serial: str | None = None
    runner: str | None = None

    def check(self) -> None:
        """Fail before any build. With --probe, the port may be one that only the image makes."""
        if self.probe_serial and not probes.is_serial(self.probe_serial):
            raise Unusable(f"--probe takes a serial number, not {self.probe_serial[:70]!r}")
        if not self.probe_serial:
            self.port.open()

    def bench(self, image: Image) -> Bench:
        if self.flashing and sys.stderr.isatty():
            self._ask_early(image)
        prepared = False
        obstacle: list[str] = []

        @contextlib.contextmanager
        def connect() -> Iterator[Link]:
            nonlocal prepared
            if self.flashing and not prepared:
                prepared = True
                obstacle.append(self._prepare(image))
            self.port.open()
            yield self.port

        def advice() -> str:
            if obstacle and not obstacle[0]:
                return "\nIs this the port of the board that has the image?"
            why = f"It was not flashed, as {obstacle[0]}.\n" if obstacle else ""
            return (
                f"\n{why}To put the image there, {flash.by_hand(self.board, image)}"
                f"{'' if self.flashing else ', or leave out --no-flash'}. "
                "To measure another build, name its folder or ELF file with --image."
            )

        def revive() -> bool:
            if obstacle and not obstacle[0]:
                say(f"{self.port.name} is silent, so the board is flashed again to reset it")
                with contextlib.suppress(Unusable):
                    self._flash(flash.tool_for(self.board, image, self.runner))
                    return True
            if attended := sys.stderr.isatty():
                say(f"{self.port.name} is silent. Press the board's reset button now.")
            return attended

        return Bench(self.port.name, connect, None, is_board=True, revive=revive, advice=advice)

    def _ask_early(self, image: Image) -> None:
        """Settle which probe to use before a progress bar takes the terminal."""
        with contextlib.suppress(Unusable):
            if flash.tool_for(self.board, image, self.runner).uses_probe and (
                probes.attached() and not self._answers(image)
            ):
                _ = self._probes

    def _prepare(self, image: Image) -> str:
        """Flash the image unless it is there. Returns why that cannot be done, if it cannot."""
        try:
            tool = flash.tool_for(self.board, image, self.runner)
        except Unusable as obstacle:
            return str(obstacle)
        if self._answers(image):
            say(f"{self.port.name} already runs image {image.hash[:8]}, so nothing is flashed")
            return ""
        self._flash(tool)
        return ""

    def _answers(self, image: Image) -> bool:
        reader = Reader()
        dialogue = Dialogue(self.port, lambda data: reader.feed(data.decode("latin-1")))
        # With no probe in sight, flashing will most likely fail, and a slow answer is worth more.
        patience_s = GLANCE_S if self.probe_serial or probes.attached() else GREETING_S
        try:
            self.port.open()
            return dialogue.identify(patience_s) == image.hash[:8]
        except (Unusable, Silent, Disconnected):
            return False

    @cached_property
    def _probes(self) -> tuple[probes.Probe | None, bool]:
        """The one to use, and whether there are others. A person is asked once for all images."""
        attached = probes.attached()
        chosen = probes.choose(attached, self.port.name, self.probe_serial)
        return chosen, any(probe != chosen for probe in attached)

    def _flash(self, tool: flash.Tool) -> None:
        probe, several = self._probes if tool.uses_probe else (None, False)
        device = probe or ("the probe that it finds" if tool.uses_probe else self.port.name)
        try:
            steps = flash.commands(tool, probe, self.port.name, several)
            say(
                f"Flashing image {tool.image.hash[:8]} to {self.board.name} with {tool.name}, "
                f"through {device}"
            )
            self.port.close()  # A boot loader may want it, and a USB port comes back as it was.
            try:
                flash.carry_out(tool, steps)
            except Unusable:
                # The last image's watchdog may have fired while flashing.
                if not probe or (self.board.chip and not self.board.chip.watchdog_outlasts_reset):
                    raise
                flash.carry_out(tool, steps)
        except Unusable as error:
            raise Unusable(
                f"image {tool.image.hash[:8]} does not answer on {self.port.name}, and was not "
                f"flashed: {error}\nConnect the board's probe, or choose another --runner; or "
                f"{flash.by_hand(self.board, tool.image)}, and add --no-flash."
            ) from None
        self.port.open(restarting=True)
