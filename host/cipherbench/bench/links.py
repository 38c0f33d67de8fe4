"""Ways to reach running firmware: an emulator or a process here, and a board in serial_link.py."""

import contextlib
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from cipherbench import system
from cipherbench.cases import Case
from cipherbench.catalogue.boards import Board
from cipherbench.errors import Unusable

QEMU_START_TIMEOUT_S = 30
_SLOWEST_EMULATED_HZ = 3_000_000


class Disconnected(Exception):
    """The other end has gone."""


class Link(Protocol):
    def receive(self, timeout_s: float) -> bytes:
        """Return what has arrived, or nothing after the time-out. Raises Disconnected."""

    def send(self, data: bytes) -> None:
        """Raises Disconnected."""


def _no_remedy() -> bool:
    return False


@dataclass(frozen=True)
class Bench:
    """Somewhere to run one image."""

    name: str
    connect: Callable[[], AbstractContextManager[Link]]
    """Starts the image afresh, if that can be done, and connects to it."""
    slowest_hz: int | None
    """The fewest cycles that a second of our time buys; None if the board's own clock says."""
    crashes_with_case: bool = False
    """A disconnection is the running case's fault, as in a process that a bad pointer kills."""
    apart: Callable[[Case], "Bench | None"] = lambda case: None
    """Gives the bench of a case that must run in another instance of the image."""
    runs_twice: bool = False
    """It is slow, and a second instance can run beside the first."""
    is_board: bool = False
    """It runs on between connections, and its line may lose bytes, fall silent or be unplugged."""
    revive: Callable[[], bool] = _no_remedy
    """Has a silent board reset, and returns whether there was a way to."""
    advice: Callable[[], str] = str
    """What to do if the right image does not answer."""


@dataclass(frozen=True)
class SocketLink:
    peer: socket.socket

    def receive(self, timeout_s: float) -> bytes:
        self.peer.settimeout(timeout_s)
        try:
            data = self.peer.recv(65536)
        except TimeoutError:
            return b""
        except ConnectionError:
            data = b""
        if not data:
            raise Disconnected
        return data

    def send(self, data: bytes) -> None:
        try:
            self.peer.sendall(data)
        except (ConnectionError, TimeoutError):
            raise Disconnected from None


@contextlib.contextmanager
def _renode(platform: str, elf: Path, extra: Sequence[str]) -> Iterator[Link]:
    from cipherbench.bench import renode

    with renode.board(platform, elf, extra) as peer:
        yield SocketLink(peer)


@contextlib.contextmanager
def _qemu(machine: str, elf: Path) -> Iterator[Link]:
    with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.TemporaryFile() as log:
        # Where it can be arranged, even a killed host takes QEMU with it.
        tied = ["setpriv", "--pdeathsig", "KILL"] if shutil.which("setpriv") else []
        # At a reset QEMU would clear an ELF file's RAM segments, and the run's state with them.
        command: system.Command = [
            *tied, "qemu-system-arm", "-machine", machine, "-kernel", elf.with_suffix(".bin"),
            "-icount", "shift=7,align=off,sleep=off", "-display", "none", "-monitor", "none",
            "-nic", "none", "-serial", f"tcp:127.0.0.1:{listener.getsockname()[1]},nodelay=on",
        ]  # fmt: skip
        with system.started(command, stdout=log, stderr=subprocess.STDOUT):
            listener.settimeout(QEMU_START_TIMEOUT_S)
            try:
                peer = listener.accept()[0]
            except TimeoutError:
                log.seek(0)
                raise Unusable(
                    f"QEMU did not start: {log.read().decode(errors='replace')}"
                ) from None
            with peer:
                peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                yield SocketLink(peer)


def needs(board: Board) -> list[system.Need]:
    return [system.QEMU] if board.qemu else []


def simulated(board: Board, elf: Path, renode_lines: Sequence[str] = ()) -> Bench:
    """Return the bench for a board that is not there."""
    if board.renode:
        from cipherbench.bench import renode

        return Bench(
            f"Renode {renode.version()}",
            lambda: _renode(board.renode, elf, renode_lines),
            _SLOWEST_EMULATED_HZ,
            runs_twice=True,
        )
    if board.qemu:
        said = system.run(["qemu-system-arm", "--version"], "QEMU").split()
        return Bench(f"QEMU {said[3]}", lambda: _qemu(board.qemu, elf), _SLOWEST_EMULATED_HZ)
    from cipherbench.bench import desktop

    return desktop.bench(elf)
